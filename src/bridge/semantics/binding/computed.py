"""Lookups by a name that code puts together, as in `getattr(self, "visit_" + kind)`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot

_HOLE = rb"""(?:\$?\{[^{}\n]*\}|\#\{[^{}\n]*\}|%[sv])"""
_TEMPLATE = re.compile(
    rb"""["'`](?P<head>\w*)%b(?:\w*%b)*(?P<tail>\w*)["'`]""" % (_HOLE, _HOLE)
    + rb"""|["'](?P<left>\w+)["']\s*[+.]\s*[$\w](?:[^"'\n]*\+\s*["'](?P<last>\w+)["'])?"""
    + rb"""|[\w)\]]\s*\+\s*["'](?P<right>\w+)["']"""
)
_LOOKUP = re.compile(
    rb"getattr|methodcaller|globals\(\)|locals\(\)|vars\(|__dict__|get(?:Declared)?Method|GetMethod|MethodByName"
    rb"|send\(|call_user_func|method_exists|\b(?:this|self|window|globalThis|exports)\s*\[|\]\s*\(|->[{$]"
)
_ANY_MEMBER = re.compile(
    rb"getattr\((?:self|cls), *[A-Za-z_][\w.]*[,)(\[]|\bthis\[[A-Za-z_$][^\]\n]*\]\s*\(|\$this->\$"
)
_OWN_CLASS = re.compile(rb"(?:type\(self\)|self\.__class__|new this\.constructor|new static|self\.class\.new)\(")
_NEARBY_BYTES = 200
_SHORTEST_CLUE = 3
_FIRST_WORD = re.compile(r"_*[a-z]+(?:_(?=\w)|(?=[A-Z]))")
_LAST_WORD = re.compile(r"(?<=[a-z0-9])(?:_[a-z]+|[A-Z][a-z]+)$")
# Far from a symbol, a name that starts so says nothing about which is meant.
_COMMON_STARTS = frozenset({"get", "set", "is", "has", "to", "test"})


class NameTemplate(NamedTuple):
    head: str
    tail: str
    path: str
    line: int
    offset: int

    def fits(self, name: str) -> bool:
        return len(name) > len(self.head + self.tail) and name.startswith(self.head) and name.endswith(self.tail)

    def __str__(self) -> str:
        return f"{self.path}:{self.line} looks up names of the form {self.head}*{self.tail}"


def lookups_in(snapshot: Snapshot, paths: Iterable[str], name: str) -> Iterator[NameTemplate]:
    return (one for path in paths for one in templates_in(snapshot.document(path)) if one.fits(name))


def lookups_anywhere(snapshot: Snapshot, symbol: Entity) -> Iterator[NameTemplate]:
    start, end = _FIRST_WORD.match(symbol.name), _LAST_WORD.search(symbol.name)
    clues = [found[0] for found in (start, end) if found and found[0].strip("_") not in _COMMON_STARTS]
    paths = {path: None for clue in clues for path in snapshot.holding(clue, snapshot.family_of(symbol.path))}
    lookups = lookups_in(snapshot, paths, symbol.name)
    return (one for one in lookups if one.tail or one.head.strip("_") not in _COMMON_STARTS)


def any_member_lookup(types: Iterable[Entity]) -> str:
    """Where the code of a class looks a member of its own up by a name with no fixed part."""
    return next(_places(_ANY_MEMBER, types), "")


def own_class_calls(types: Iterable[Entity]) -> Iterator[str]:
    """Where an object makes another of whatever class it has."""
    return _places(_OWN_CLASS, types)


def _places(pattern: re.Pattern[bytes], types: Iterable[Entity]) -> Iterator[str]:
    for one in types:
        offsets = (
            found.start() for found in one.document.matches(pattern) if one.part.start <= found.start() < one.part.end
        )
        yield from (f"{one.path}:{one.document.line_of(at)}" for at in offsets if not one.document.is_prose(at))


def templates_in(document: Document) -> list[NameTemplate]:
    return document.derived(templates_in, lambda: _templates(document))


def _templates(document: Document) -> list[NameTemplate]:
    path, found = document.path, dict[NameTemplate, None]()
    for lookup in document.matches(_LOOKUP):
        if document.is_prose(lookup.start()):
            continue
        around = document.enclosing(lookup.start()).part
        start = max(lookup.start() - _NEARBY_BYTES, around.start)
        end = document.line_span(document.line_of(lookup.end()) + 1)[1]
        for match in _TEMPLATE.finditer(document.near(start, end), start, end):
            head, tail = match["head"] or match["left"] or b"", match["tail"] or match["last"] or match["right"] or b""
            if len(head + tail) >= _SHORTEST_CLUE or head == b"on":
                found[
                    NameTemplate(head.decode(), tail.decode(), path, document.line_of(match.start()), match.start())
                ] = None
    return list(found)
