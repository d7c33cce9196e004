"""The tree as one query reads it: one snapshot, until one deadline."""

import os
import re
from collections.abc import Collection, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol
from weakref import WeakSet

import anyio

from bridge.base.spans import in_spans
from bridge.index.document import Document, Entity
from bridge.index.files.access import Signature, may_hold, read_file, signatures
from bridge.index.parsing import unindexed_document
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.index.texts import read_text, text_document
from bridge.index.tracing import note_file
from bridge.languages.registry import languages_of
from bridge.semantics.caveats import Caveats
from bridge.semantics.scope import Scope

_INSTALLED = re.compile(r"(?:^|/)(?:node_modules|site-packages|vendor)/")


@dataclass(eq=False, slots=True)
class DiskReads:
    """What was read from the disk, and not from the snapshot."""

    words: set[bytes] = field(default_factory=set[bytes])
    texts: set[str] = field(default_factory=set[str])
    """The words that were sought in the files that are not code, and the files that had one."""
    outside: dict[str, Signature | None] = field(default_factory=dict[str, Signature | None])
    """The dependencies' files and folders, by absolute path."""

    def note_outside(self, paths: Sequence[str]) -> None:
        self.outside.update(zip(paths, signatures(paths), strict=True))


class Cyclic(Protocol):
    def take_apart(self) -> None:
        """Breaks its cycles, so that it is freed at once. Using it afterwards is an error."""


class Reader:
    def __init__(self, snapshot: Snapshot, scope: Scope, caveats: Caveats, deadline: float) -> None:
        self.snapshot = snapshot
        self.scope = scope
        """Where rows are wanted from. A chain of calls may still pass through the rest."""
        self.caveats = caveats
        self.deadline = deadline
        self.languages = languages_of(snapshot)
        self.documents: dict[str, Document] = {}
        """Those that were read. The engine checks that they are still as they were."""
        self.texts: MutableMapping[str, Document | str] = {}
        """The files that are not code, as far as they were read, or why one could not be."""
        self.parsed: dict[str, Any] = {}
        """What flow has parsed, by path."""
        self.disk = DiskReads()
        self.cyclic = WeakSet[Cyclic]()
        self._whole: Reader | None = None
        self._dependencies: dict[str, Document | None] = {}
        self._named: dict[tuple[str, str], Sequence[Entity]] = {}

    def apart(self, texts: dict[str, Document | str]) -> "Reader":
        """For work whose result is kept. It knows nothing yet, so that all it reads leaves a trace."""
        reader = Reader(self.snapshot, self.scope.widened(), Caveats(), self.deadline)
        reader.texts, reader.parsed, reader._whole = texts, self.parsed, self._whole or self
        return reader

    def close(self) -> None:
        """The parts of a query refer to each other, so what they hold would wait for a slow collection."""
        while self.cyclic:
            self.cyclic.pop().take_apart()
        self.documents.clear()
        if not self._whole:
            self.parsed.clear()

    @property
    def overdue(self) -> bool:
        return anyio.current_time() >= self.deadline

    def document(self, path: str) -> Document:
        if path not in self.snapshot.entries and (path in self.texts or not self.snapshot.language_of(path)):
            return self._text(path)
        if not (document := self.documents.get(path)):
            note_file(path)
            document = self._whole.document(path) if self._whole else self.snapshot.document(path)
            self.documents[path] = document
        return document

    def _text(self, path: str) -> Document:
        """One that cannot be read is a gap, and empty."""
        self.disk.texts.add(path)
        if isinstance(text := self.texts.get(path) or self.texts.setdefault(path, read_text(self.snapshot, path)), str):
            self.caveats.gap("unreadable", f"{path}: {text}", "make it readable, or search it with grep")
            return text_document(self.snapshot, path)
        return text

    def dependency(self, path: str) -> Document | None:
        """A file outside the index, if it can be read, as a class inside a jar cannot."""
        if path not in self._dependencies:
            snapshot, document = self.snapshot, None
            if language := snapshot.language_of(path):
                self.disk.note_outside([file := os.path.realpath(snapshot.roots.absolute(path))])
                with suppress(OSError):
                    raw = read_file(file)
                    document = snapshot.cache.get((path, hash(raw)), lambda: unindexed_document(path, raw, language))
                    document.is_external = is_installed(path)
            self._dependencies[path] = document
        return self._dependencies[path]

    def named(self, name: str, path: str) -> Sequence[Entity]:
        """The symbols of a name that the language of a file can refer to."""
        if (key := (name, self.snapshot.family_of(path))) not in self._named:
            self._named[key] = self.snapshot.named(*key)
        return self._named[key]

    def account_for_unread(self, words: Collection[str], family: str = "", scope: Scope | None = None) -> None:
        """Report each file that was not read, or not parsed in full, and may hold one of the words.

        With no scope a chain may pass through any file, but one that the user has excluded is still no gap.
        """
        snapshot = self.snapshot

        def matters(path: str) -> bool:
            return not self.scope.excludes(path) and (not scope or scope.admits_path(path))

        for path in _refused(snapshot):
            if family in ("", snapshot.family_of(path)) and matters(path):
                account_for_unparsed(self.caveats, self.document(path), words)
        account_for_absences(self.caveats, snapshot, family, scope)
        for path, cause in snapshot.unreadable.items():
            language = snapshot.language_of(path)
            is_folder = path.endswith("/") or not path
            if not is_folder and (not language or (family and snapshot.family_of(path) != family)):
                continue
            if self.scope.excludes(path.rstrip("/")):
                continue
            if is_folder or (matters(path) and may_hold(snapshot.roots.absolute(path), words)):
                fix = "make it readable, have git ignore it, or search it with grep"
                self.caveats.gap("unreadable", f"{path or '.'}: {cause}", fix, language or "")


def is_installed(path: str) -> bool:
    return os.path.isabs(path) or bool(_INSTALLED.search(path))


@per_snapshot
def _refused(snapshot: Snapshot) -> Sequence[str]:
    return snapshot.naming("refused", "")


def account_for_unparsed(caveats: Caveats, document: Document, words: Collection[str]) -> None:
    """The empty word stands for any."""
    facts = document.facts
    if facts.refused and any(not word or any(True for _ in document.offsets_of(word)) for word in words):
        fix = "have git ignore it, or pass --exclude"
        caveats.gap("not_parsed", f"{document.path}: {facts.refused}", fix, document.language)
    elif any(in_spans(facts.garbled, offset) for word in words if word for offset in document.offsets_of(word)):
        report_garbled(caveats, document)


def report_garbled(caveats: Caveats, document: Document) -> None:
    line = document.line_of(document.facts.garbled[0])
    what = "a merge conflict at" if document.line(line).startswith("<<<<<<<") else "a syntax error at or after"
    detail = f"{document.path}: {what} line {line} may hide declarations and uses"
    caveats.gap("not_parsed", detail, "finish the edit, or pass --exclude", document.language)


def account_for_absences(caveats: Caveats, snapshot: Snapshot, family: str, scope: Scope | None) -> None:
    for kind, paths, cause in snapshot.absences:
        if kind == "submodule":
            caveats.note(
                f"the submodule {paths[0]} is not checked out, and is not searched (git submodule update --init)"
            )
        elif kind == "damaged":
            detail = f"the repository in {paths[0].rstrip('/') or '.'} is damaged: {cause}"
            caveats.gap("git_failed", detail, "repair it (git fsck), or have git ignore the folder")
    left_out = _left_out(snapshot, family)
    if first := next((path for path in left_out if not scope or scope.admits_path(path)), None):
        detail = f"a sparse checkout leaves out {len(left_out)} source file{'s' * bool(left_out[1:])}, such as {first}"
        caveats.gap("unreadable", detail, "git sparse-checkout add FOLDER, or search them with git grep --cached")


@per_snapshot
def _left_out(snapshot: Snapshot, family: str) -> Sequence[str]:
    paths = (path for one in snapshot.absences if one.kind == "sparse" for path in one.paths)
    return [path for path in paths if (own := snapshot.family_of(path)) and family in ("", own)]
