"""A language's values query, and which of its patterns describes each node."""

from functools import cache
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from tree_sitter import Node

from bridge.syntax import grammars
from bridge.syntax.patterns import Match, Matches, Patterns, Properties


class ValueSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The first five are node types."""

    names: frozenset[str] = frozenset()
    nothing: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()
    literals: frozenset[str] = frozenset()
    text_pieces: frozenset[str] = frozenset()
    include: tuple[str, ...] = ()
    assignment_declares: bool = False
    """Assigning to a name makes it a variable of that function."""
    functions_parse_alone: bool = False
    inserts: dict[str, Literal["last", "keyed", "all"]] = {}
    """Methods that put into a container their last argument, that under their first, or all that it holds."""


class Form(NamedTuple):
    kind: str
    properties: Properties
    match: Match

    def node(self, capture: str) -> Node | None:
        return self.match[capture][0] if capture in self.match else None


def forms_of(found: Matches, *kinds: str) -> dict[int, Form]:
    """By node. The first pattern that captures a node as one of the kinds wins."""
    groups = sorted(((group, kind) for kind in kinds for group in found.groups(kind)), key=lambda pair: -pair[0].rank)
    return {
        match[kind][0].id: Form(kind, group.properties, match)
        for group, kind in groups
        for match in reversed(group.matches)
        if kind in match
    }


def has_values(dialect: str) -> bool:
    return dialect in grammars.query_names("values")


@cache
def value_query(dialect: str) -> tuple[ValueSettings, Patterns]:
    own = _text(dialect)
    texts = [own, *map(_text, msgspec.convert(grammars.front_matter(own), ValueSettings).include)]
    settings = {key: value for text in reversed(texts) for key, value in grammars.front_matter(text).items()}
    return msgspec.convert(settings, ValueSettings), Patterns(grammars.language_of(dialect), "\n".join(texts), {})


def _text(name: str) -> str:
    return grammars.query_text(name, "values")
