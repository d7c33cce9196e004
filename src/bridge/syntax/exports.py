"""A convention's query file: its settings, and the marks that its patterns find in a file."""

from functools import cache
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from bridge.syntax import grammars
from bridge.syntax.parsing import Budget, OutOfTime, parse
from bridge.syntax.patterns import Matches, Patterns, Properties, Span

MarkRole = Literal["export", "detail", "exported", "inline", "module"]
_ROLES: tuple[MarkRole, ...] = ("export", "detail", "exported", "inline", "module")


class Convention(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The TOML on the lines of a query file that start with `;!`. docs/boundaries.md describes each key."""

    file: str
    name: str
    through: Literal["ffi", "task"] = "ffi"
    languages: tuple[str, ...]
    signs: tuple[str, ...]
    words: tuple[str, ...] = ()
    hint: str = ""
    every_function: bool = False
    spelling: str = "{name}"
    entrance: str = ""
    users: tuple[str, ...]
    user_signs: tuple[str, ...] = ()
    by_name: bool = True
    declared_by_users: bool = False
    receivers: str = ""
    askers: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    dotted: bool = False
    senders: tuple[str, ...] = ()
    takers: tuple[str, ...] = ()


class Mark(NamedTuple):
    role: MarkRole
    span: Span
    name: str
    """What `@as` captured."""
    properties: Properties


@cache
def conventions() -> list[Convention]:
    return [
        msgspec.convert(grammars.front_matter(grammars.query_text(name, "exports")) | {"file": name}, Convention)
        for name in grammars.query_names("exports")
    ]


def marks_in(convention: Convention, language: str, path: str, data: bytes) -> list[Mark]:
    dialect = grammars.dialect_of(language, path, data) or language
    budget, found = Budget(len(data)), Matches(data)
    try:
        root = parse(grammars.language_of(dialect), data, budget)
    except OutOfTime:  # The index refused the file too, and that is already a gap.
        return []
    found.search(patterns_of(convention.file, dialect), root)
    return [
        Mark(role, match[role][0].byte_range, found.unquoted_text(match["as"][0]) if "as" in match else "", properties)
        for role in _ROLES
        for properties, match in found.each(role)
    ]


@cache
def patterns_of(file: str, dialect: str) -> Patterns:
    return Patterns(grammars.language_of(dialect), grammars.query_text(file, "exports"), {})
