"""Routes that no query file reads: those of other web frameworks, and other ways to declare them in ours."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from bridge.graph.http.routes.files import candidates, facts_of
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks import framework_table
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.syntax.routes.frameworks import frameworks


class UnreadForm(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An entry of unread.toml."""

    frameworks: tuple[str, ...]
    words: tuple[str, ...] = ()
    files: str = ""
    pattern: str
    unless_read: bool = False


class UnreadUse(NamedTuple):
    path: str
    line: int
    text: str
    """What matched."""
    statement: str
    """Its whole line."""
    span: tuple[int, int] | None
    """If a route that was read starts in it, this is no such use after all."""

    def __str__(self) -> str:
        return f"`{self.text}` at {self.path}:{self.line}"


class _Unread(Struct, frozen=True, forbid_unknown_fields=True):
    forms: list[UnreadForm]
    modules: dict[str, list[str]]


@cache
def _unread() -> _Unread:
    return framework_table("unread", _Unread)


async def unread_uses(reader: Reader) -> list[UnreadUse]:
    """Where production code declares routes, or moves them, in a way that is not read."""
    snapshot, uses = reader.snapshot, _sought(reader.snapshot)
    paths = {use.path for use in uses if use.span and use.path in candidates(snapshot, snapshot.family_of(use.path))}
    facts = await facts_of(reader, sorted(paths))

    def is_read(use: UnreadUse) -> bool:
        endpoints = facts[use.path].endpoints if use.path in facts else ()
        return any(use.span and use.span[0] <= one.offset < use.span[1] for one in endpoints)

    return [use for use in uses if not is_read(use)]


@per_snapshot
def _sought(snapshot: Snapshot) -> list[UnreadUse]:
    found: list[UnreadUse] = []
    for form in _unread().forms:
        for framework in (frameworks()[name] for name in form.frameworks):
            family = snapshot.config.family_of(framework.languages[0])
            if any(framework.name in own for own in candidates(snapshot, family).values()):
                paths = {path for word in form.words for path in snapshot.holding(word, family)}
                paths.update(path for path in snapshot.paths if form.files and fnmatchcase(path, form.files))
                found += (use for path in paths if not snapshot.is_test(path) for use in _uses(snapshot, path, form))
    return sorted(set(found), key=lambda use: use[:3])


def _uses(snapshot: Snapshot, path: str, form: UnreadForm) -> Iterator[UnreadUse]:
    document: Document | None = snapshot.document(path) if path in snapshot.entries else None
    data = document.data if document else snapshot.setting_text(path).encode()
    for found in re.finditer(form.pattern.encode(), data, re.MULTILINE):
        start = found.end() - len(found[0].lstrip())
        if not (document and (document.is_minified or document.prose_kind(start) == "comment")):
            line = data[data.rfind(b"\n", 0, start) + 1 :].partition(b"\n")[0].strip().decode(errors="replace")
            text = " ".join(found[0].decode(errors="replace").split())
            yield UnreadUse(
                path, data.count(b"\n", 0, start) + 1, text, line, found.span() if form.unless_read else None
            )


async def unread_frameworks(reader: Reader) -> list[str]:
    """Each with a file that imports it."""
    found: dict[str, str] = {}
    for family, entries in _unread().modules.items():
        for name, _, module in (entry.partition(":") for entry in entries):
            if (
                name not in frameworks()
                and name not in found
                and (path := await _importer(reader, module or name, family))
            ):
                found[name] = path
    return [f"{name} ({path})" for name, path in found.items()]


async def _importer(reader: Reader, module: str, family: str) -> str | None:
    starts = re.compile(re.escape(module) + r"(?![\w-])").match
    async for path in paced(filter(reader.scope.admits_path, reader.snapshot.holding(module, family))):
        if not reader.snapshot.is_test(path) and any(
            starts(f"{one.module}.{one.name}") for one in reader.document(path).facts.imports
        ):
            return path
    return None
