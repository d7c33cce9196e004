"""The state of the files that are not code. No snapshot has it, so a query that uses kept results looks for itself."""

import hashlib
from collections.abc import Hashable

from bridge.index.document import Document
from bridge.index.files.access import is_settled, settled_before, signatures
from bridge.index.snapshot import Snapshot, once_per_snapshot
from bridge.index.texts import read_text
from bridge.semantics.reader import DiskReads
from bridge.semantics.texts import text_files

_MOST_KEPT_BYTES = 30_000_000

Stamps = dict[str, Hashable]
Checksums = dict[tuple[str, Hashable], bytes]
"""By a path and its stamp."""


class Texts:
    def __init__(self, snapshot: Snapshot, last: "Texts | None") -> None:
        paths, files = _searched(snapshot)
        before = settled_before()
        seen = zip(paths, signatures(files), strict=True)
        stamps: Stamps = {path: one if is_settled(one, before) else object() for path, one in seen}
        stamps |= snapshot.old_texts
        is_same = last and last.stamps == stamps
        self.stamps: Stamps = last.stamps if last and is_same else stamps
        self.read: dict[str, Document | str] = {}
        """They are read after their stamps were taken."""
        # A thread of another query may be adding to it.
        earlier = last.read.copy() if last else {}
        if last and sum(len(one.data) for one in earlier.values() if isinstance(one, Document)) <= _MOST_KEPT_BYTES:
            self.read = {
                path: one
                for path, one in earlier.items()
                if path in stamps and stamps[path] == last.stamps.get(path)
                if isinstance(one, Document) and one.test == snapshot.is_test(path)
            }
        self._changed: dict[int, tuple[Stamps, set[str]]] = {}

    def hold(self, snapshot: Snapshot, reads: DiskReads, then: Stamps) -> bool:
        """Whether the same words would be found in the same texts."""
        if then is self.stamps or not (reads.words or reads.texts):
            return True
        if id(then) not in self._changed:
            self._changed[id(then)] = then, {path for path, _ in then.items() ^ self.stamps.items()}
        changed = self._changed[id(then)][1]
        is_read = not changed.isdisjoint(reads.texts)
        return not (is_read or any(self._may_have(snapshot, path, reads) for path in changed if path in self.stamps))

    def checksums(self) -> Checksums:
        read = self.read.copy().items()
        return {(path, self.stamps.get(path)): _checksum(one) for path, one in read if isinstance(one, Document)}

    def recognise(self, snapshot: Snapshot, saved: Stamps, checksums: Checksums) -> None:
        """Gives today's stamps to the files that have the same text, as they do in another worktree."""
        for path, stamp in saved.items():
            if stamp != self.stamps.get(path, stamp) and (path, stamp) in checksums:
                text = self._text(snapshot, path)
                if isinstance(text, Document) and _checksum(text) == checksums[path, stamp]:
                    saved[path] = self.stamps[path]

    def _may_have(self, snapshot: Snapshot, path: str, reads: DiskReads) -> bool:
        text = self._text(snapshot, path)
        return not isinstance(text, Document) or any(word in text.data for word in reads.words)

    def _text(self, snapshot: Snapshot, path: str) -> Document | str:
        return self.read.get(path) or self.read.setdefault(path, read_text(snapshot, path))


def _checksum(text: Document) -> bytes:
    return text.derived(_checksum, lambda: hashlib.sha256(text.data).digest())


@once_per_snapshot
def _searched(snapshot: Snapshot) -> tuple[list[str], list[str]]:
    """With their absolute paths."""
    paths = [path for path, kind in text_files(snapshot).items() if kind not in ("asset", "derived")]
    return paths, list(map(snapshot.roots.absolute, paths))
