"""A name that a framework will look up, and what comes of that."""

import re
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bridge.base.facts.expressions import Applied, CodeScope, Expression
from bridge.base.facts.templates import HelperCall, Inclusion, Term
from bridge.index.document import Document, Entity
from bridge.languages.frameworks.lookups import NameFramework, NameKind, NameRule

_SHORTEST_MISSPELT = 4
_LETTERS_FOR_TWO_SLIPS = 12


class InCode(NamedTuple):
    framework: NameFramework
    rule: NameRule
    scope: CodeScope
    call: Applied | None = None
    value: Expression | None = None
    """What a declaration gives the name."""


class Resolved(NamedTuple):
    """The place of a use that knows how to look itself up."""

    resolve: "Callable[[Use], Awaitable[list[Lookup]]]"
    declares: bool = False


class Use(NamedTuple):
    document: Document
    offset: int
    name: str
    kind: NameKind
    place: InCode | Term | HelperCall | Inclusion | Resolved | None = None
    """A term ends with this name."""

    @property
    def end(self) -> int:
        return self.offset + len(self.name.encode())

    @property
    def words(self) -> list[str]:
        """The names that it is put together from. A file's may have two underscores in it."""
        return re.split(r"\W" if self.kind == "template" else r"__|\W", self.name)

    @property
    def word_starts(self) -> set[int]:
        """A longer word is accounted for at its start."""
        return {self.document.word_start(at) for at in range(self.offset, self.end + 1)}

    def part(self, start: int, name: str) -> "Use":
        """`start` counts characters."""
        return self._replace(offset=self.offset + len(self.name[:start].encode()), name=name)

    def means(self, found: Iterable[Entity], *, is_sure: bool = True) -> "Lookup":
        """With nothing, it surely names something that is no symbol of the tree."""
        return Lookup(self, tuple(dict.fromkeys(found)), is_sure)

    def unknown(self) -> "Lookup":
        return Lookup(self, (), is_sure=False)

    def fails(self, why: str, near: str = "", *, is_sure: bool = True) -> "Lookup":
        return Lookup(self, (), is_sure, why + f"; did you mean {near}?" * bool(near))


class Lookup(NamedTuple):
    use: Use
    found: tuple[Entity, ...]
    is_sure: bool
    fault: str = ""
    """Why the framework will not find it, or cannot use what it finds."""

    @property
    def is_settled(self) -> bool:
        return self.is_sure and not (self.fault and not self.found)


def slip_for(name: str, names: Iterable[str]) -> str:
    """The name of which this one is most likely a misspelling, if there is one."""
    most = (len(name) >= _SHORTEST_MISSPELT) + (len(name) >= _LETTERS_FOR_TWO_SLIPS)
    found = process.extractOne(name, sorted(set(names) - {name}), scorer=OSA.distance, score_cutoff=most)
    return found[0] if found else ""


def nearest_to(name: str, names: Iterable[str]) -> str:
    found = process.extractOne(name, sorted(set(names) - {name}), scorer=OSA.normalized_similarity, score_cutoff=0.5)
    return found[0] if found else ""
