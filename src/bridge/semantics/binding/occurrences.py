"""Every place where a name is written. This is the list of what an answer must account for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from bridge.base.facts import Call
from bridge.base.records import Role
from bridge.base.source import Place
from bridge.index.document import Document, Entity
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope

_SEPARATOR = re.compile(rb"(?:[?!&]?(?<!\.)\.|\??->|::)\s*$")


class Receiver(NamedTuple):
    """What stands before the dot."""

    word: str
    """Its last name: `b` in `a.b.f()`, and also in `a.b().f()`. Empty for a literal, an index or brackets."""
    offset: int
    is_call: bool
    is_bare: bool
    """Nothing qualifies `word` in turn."""


class Occurrence:
    def __init__(self, document: Document, offset: int, name: str, role: Role) -> None:
        self.document = document
        self.offset = offset
        self.name = name
        self.role: Role = role
        self.call = document.call_at(offset)

    @property
    def key(self) -> tuple[str, int]:
        return self.document.path, self.offset

    @cached_property
    def place(self) -> Place:
        return self.document.place(self.offset)

    @cached_property
    def caller(self) -> Entity:
        return self.document.enclosing(self.offset)

    @property
    def taker(self) -> Call | None:
        """The call in whose arguments it stands."""
        return next(self.document.calls_around(self.offset), None)

    @property
    def is_keyword(self) -> bool:
        """As in `User(name=…)`."""
        document, end = self.document, self.offset + len(self.name.encode())
        return document.near(end).startswith((b"=", b" ="), end) and document.is_captured("label", self.offset)

    @cached_property
    def receiver(self) -> Receiver | None:
        document = self.document
        end = _before_separator(document, self.offset)
        if end is None:
            written = self.call.receiver if self.call else ""
            return Receiver(written, -1, is_call=False, is_bare=True) if written else None
        is_call = document.near(end)[end - 1 : end] == b")"
        if is_call and (call := document.call_ending_at(end)):
            return Receiver(call.name, call.offset, is_call, _before_separator(document, call.offset) is None)
        start = document.word_start(end)
        return Receiver(document.text(start, end), start, is_call, _before_separator(document, start) is None)


def occurrence_at(document: Document, offset: int) -> Occurrence | None:
    """The use that a server points at, whatever is written there."""
    call = document.call_at(offset)
    name = call.name if call else document.word_at(offset)
    role = document.role_at(offset, name)
    if role == "declaration":
        return None
    return Occurrence(document, offset, name, "read" if role == "prose" else role)


def dotted_name(site: Occurrence) -> list[str]:
    """The words of `a.b.name`, up to the site. Empty if it starts with anything but a name."""
    words = [site.name]
    while receiver := site.receiver:
        if receiver.is_call or not receiver.word or receiver.offset < 0 or site.document.is_prose(receiver.offset):
            return []
        words.append(receiver.word)
        site = Occurrence(site.document, receiver.offset, receiver.word, "read")
    return words[::-1]


async def find_occurrences(
    reader: Reader, wanted: Iterable[tuple[str, str]], roles: Collection[Role], scope: Scope | None
) -> dict[tuple[str, str], list[Occurrence]]:
    """For each pair of a name and a file, its occurrences there. Each file is read once for a whole batch."""
    names_by_path: defaultdict[str, set[str]] = defaultdict(set)
    for name, path in wanted:
        names_by_path[path].add(name)
    found: dict[tuple[str, str], list[Occurrence]] = {}
    async for path in paced(sorted(names_by_path)):
        if scope and not scope.admits_path(path):
            continue
        document = reader.document(path)
        language = reader.languages[document.language]
        found.update(((name, path), []) for name in names_by_path[path])
        async for offset, name in paced(document.offsets_of_each(names_by_path[path])):
            role = document.role_at(offset, name)
            if role in ("declaration", "write") and "read" in roles and language.is_pattern_key(document, offset, name):
                role = "read"
            if (
                role != "declaration"
                and role != "prose"
                and role in roles
                and (not scope or scope.admits_at(document, offset))
            ):
                found[name, path].append(Occurrence(document, offset, name, role))
    return found


async def in_other_languages(reader: Reader, symbol: Entity, listed: Iterable[Occurrence], *, calls: bool) -> int:
    """How many files of other families have the name in code, or with `calls` call it, and are not listed."""
    snapshot, name = reader.snapshot, symbol.name
    family, known = snapshot.family_of(symbol.path), {site.document.path for site in listed}
    paths = (path for path in snapshot.holding(name) if snapshot.family_of(path) != family and path not in known)
    count = 0
    async for document in paced(
        map(snapshot.document, () if symbol.is_file else filter(reader.scope.admits_path, paths))
    ):
        roles = (document.role_at(offset, name) for offset in document.offsets_of(name))
        count += any(role == "call" if calls else role not in ("prose", "declaration") for role in roles)
    return count


def _before_separator(document: Document, offset: int) -> int | None:
    """Where the receiver of the name at an offset ends, if it has one."""
    data = document.near(offset)
    if offset == 0 or data[offset - 1] not in b".>: \t\n":
        return None
    end = _blank_start(data, offset)
    separator = _SEPARATOR.search(data, max(end - 3, 0), end)
    # The full stop that ends a comment on the line above is no separator.
    if not separator or document.is_prose(separator.start()):
        return None
    return _blank_start(data, separator.start())


def _blank_start(data: bytes, end: int) -> int:
    while data[end - 1 : end].isspace():
        end -= 1
    return end
