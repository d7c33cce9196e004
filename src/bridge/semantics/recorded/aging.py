"""Which of a run's places have changed since."""

import posixpath
from functools import lru_cache

from bridge.index.document import Document
from bridge.index.files.access import is_settled, settled_before, signatures
from bridge.index.modules import module_stem
from bridge.index.recordings.store import RunStore, version_of
from bridge.index.snapshot import Snapshot, once_per_snapshot
from bridge.languages.registry import language_at
from bridge.semantics.binding.module_uses import whole_uses
from bridge.semantics.changes.versions import parsed
from bridge.semantics.recorded.bodies import EditedBodies, edited_bodies
from bridge.semantics.recorded.shape import RunShape
from bridge.semantics.texts import text_kind

_FOUND_BY_NAME = ("code", "page", "settings", "schema")
"""The kinds of new files that code may find and act on, such as a template that hides another."""
_OWN_NAMES = (b"globals()", b"sys.modules", b"vars()")


class AgedRun:
    def __init__(self, snapshot: Snapshot, store: RunStore, shape: RunShape) -> None:
        self.shape = shape
        self.bodies = 0
        """The places in functions whose bodies have changed."""
        self.changed = 0
        """Those, and all others that have."""
        self.for_all = 0
        """Those of them that any test may have used."""
        self._snapshot = snapshot
        self._store = store
        for path, digest in shape.versions.items():
            if not digest or digest != self._digest_now(path):
                self._add_changed(path)
        added, removed = _since(snapshot, store.folder.as_posix(), shape.listing, shape.prefix)
        for path in (path for path in (*added, *removed) if not snapshot.language_of(path)):
            listed = shape.unread.get(posixpath.dirname(path).rstrip("/") + "/", 0)
            self.changed |= listed
            self.for_all |= listed & shape.lasting
        self.new_file = next(filter(self._may_change_what_runs, added), "")

    def holds(self, used: int, but: int = 0) -> bool:
        """Whether a test that used these places would run as it did, up to the start of a function among `but`."""
        return not (self.new_file or (self.changed & used | self.for_all) & ~(but & self.bodies))

    def document(self, path: str) -> Document | None:
        return recorded_document(self._snapshot, self._store, path, self.shape.versions.get(path, b""))

    def _digest_now(self, path: str) -> bytes:
        if entry := self._snapshot.entries.get(path):
            return entry.digest
        absolute, before = self._snapshot.roots.absolute(path), settled_before()
        (signature,) = signatures([absolute])
        return _digest(absolute, signature) if is_settled(signature, before) else version_of(absolute, "")[0]

    def _add_changed(self, path: str) -> None:
        shape, snapshot = self.shape, self._snapshot
        edit = self._edit(path)
        changed = shape.files[path]
        if edit and keeps_to_bodies(snapshot, path, edit):
            changed = 0
            for function in edit.changed:
                changed |= shape.symbols.get(function, 0)
            self.bodies |= changed
            changed |= shape.unread.get(path, 0)
        if changed & shape.lasting:
            if _serves_only_its_own_tests(snapshot, path):
                changed = shape.files[path]
            else:
                self.for_all |= changed & shape.lasting
        self.changed |= changed

    def _edit(self, path: str) -> EditedBodies | None:
        snapshot = self._snapshot

        def compare() -> EditedBodies | None:
            old = self.document(path)
            return old and edited_bodies(old, snapshot.document(path))

        entry = snapshot.entries.get(path)
        return entry and snapshot.cache.reading((edited_bodies, path, self.shape.versions[path], entry.digest), compare)

    def _may_change_what_runs(self, path: str) -> bool:
        """A plugin, a migration or a conftest.py is found by being there."""
        snapshot = self._snapshot
        if not snapshot.language_of(path):
            return text_kind(path) in _FOUND_BY_NAME
        return language_at(snapshot, path).recorder == self.shape.recorder and not _has_tests(snapshot, path)


def recorded_document(snapshot: Snapshot, store: RunStore, path: str, digest: bytes) -> Document | None:
    """A source file as it was when it ran."""
    if (entry := snapshot.entries.get(path)) and entry.digest == digest:
        return snapshot.document(path)
    raw = store.text(digest) if digest else None
    if document := None if raw is None else parsed(snapshot, path, raw):
        document.test = snapshot.is_test(path)
    return document


def keeps_to_bodies(snapshot: Snapshot, path: str, edit: EditedBodies) -> bool:
    """A new function runs only where an edit calls it, unless its module is searched for functions."""
    if not edit.added:
        return True
    looks_at_itself = any(map(snapshot.document(path).has, _OWN_NAMES))
    return not (looks_at_itself or whole_uses(snapshot, path))


def _has_tests(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.entries and any(one.is_test_case for one in snapshot.document(path).entities())


def _serves_only_its_own_tests(snapshot: Snapshot, path: str) -> bool:
    """Then what it does as it is loaded is nothing to the other tests."""
    if path not in snapshot.entries:
        return snapshot.is_test(path) and module_stem(path).startswith("test")
    stem = module_stem(path)
    others = (snapshot.document(other) for other in snapshot.holding(stem) if other != path)
    is_imported = any(stem in (*one.module.split("."), one.name) for other in others for one in other.facts.imports)
    return _has_tests(snapshot, path) and not is_imported


@once_per_snapshot
def _since(snapshot: Snapshot, folder: str, listing: bytes, prefix: str) -> tuple[list[str], list[str]]:
    """The files that were added, and those that were removed."""
    then, now = {prefix + path for path in RunStore(folder).listing(listing)}, snapshot.under(prefix.rstrip("/"))
    return [path for path in now if path not in then], sorted(then.difference(now))


@lru_cache(maxsize=20_000)
def _digest(absolute: str, signature: object) -> bytes:
    return version_of(absolute, "")[0]
