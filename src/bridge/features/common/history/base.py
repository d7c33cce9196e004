"""The tree that a change started from, read from git's objects."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from bridge.base import limits
from bridge.base.source import Source
from bridge.index.earlier import earlier_snapshot
from bridge.index.git.diffs import FileDiff, contents, diff
from bridge.index.git.history import History
from bridge.index.snapshot import Snapshot
from bridge.semantics.texts import text_kind

_LINK_MODE = "120000"


def vacated(now: Snapshot, files: Iterable[FileDiff]) -> list[str]:
    """The old paths of the moved files that are not source code. What reads one there no longer finds it."""
    moved = (file.old_path for file in files if file.old_path and file.new_path not in (None, file.old_path))
    return [path for path in moved if not (now.language_of(path) or now.is_file(path))]


class BaseTree(NamedTuple):
    snapshot: Snapshot
    label: str
    sources: list[tuple[str | None, str | None]]
    """The old and the new path of each source file that differs."""
    other_files: list[str]
    pages: list[tuple[str | None, str | None]]
    """The same as `sources`, for those of the other files that may be templates."""

    def texts(self) -> Mapping[str, Source]:
        """What a server must see in place of the disk. A file that did not exist is empty."""
        paths = {path for pair in self.sources for path in pair if path}
        return {path: self.snapshot.source(path) or Source(path, b"") for path in sorted(paths)}

    def identity(self) -> Hashable:
        """Equal for as long as a server would answer alike about it, however the changed files are edited further."""
        snapshot = self.snapshot
        sources = hash(frozenset((path, entry.digest) for path, entry in snapshot.entries.items()))
        manifests = frozenset(pair for pair in snapshot.stamps.items() if pair[0] not in snapshot.entries)
        return sources, manifests, frozenset(pair for pair in self.sources if pair[0] != pair[1])


def read_base(now: Snapshot, history: History, which: str) -> BaseTree:
    """It blocks. Without git, or before the first commit, the base is an empty tree."""
    tops = history.tops()
    if not tops and which == "HEAD":
        nothing = earlier_snapshot(now, dict.fromkeys(now.entries), {})
        return BaseTree(nothing, "an empty tree (there is no git history)", [(None, p) for p in now.entries], [], [])
    files = diff(history, which, to_disk=True)
    # What only the tree's limits hide has not been deleted.
    sources = [file for file in files if not file.new_path or file.new_path in now.entries]
    old = _old_bytes([file for file in sources if now.language_of(file.old_path or "")])
    pairs = [(file.old_path if file.old_path in old else None, file.new_path) for file in sources]
    pairs = [pair for pair in pairs if any(pair)]
    marked_up = [file for file in files if _is_page(now, file.old_path) or _is_page(now, file.new_path)]
    old_pages = _old_bytes([file for file in marked_up if _is_page(now, file.old_path)])
    pages = [
        (file.old_path if file.old_path in old_pages else None, new if new and now.is_file(new) else None)
        for file in marked_up
        for new in [file.new_path if _is_page(now, file.new_path) else None]
    ]
    added, added_pages = ({new: None for _, new in own if new} for own in (pairs, pages))
    snapshot = earlier_snapshot(now, added | old, added_pages | old_pages)
    known = {path for pair in pairs for path in pair}
    others = [path for file in files if (path := file.new_path or file.old_path) and path not in known]
    others += vacated(now, files)
    has_commit = any(top.repository.head for top in tops)
    return BaseTree(snapshot, which if has_commit else "an empty tree (there is no commit yet)", pairs, others, pages)


def _is_page(now: Snapshot, path: str | None) -> bool:
    """Or another file whose names a framework looks up: a mapper, a catalogue of messages."""
    if not path or now.language_of(path):
        return False
    return text_kind(path) in ("page", "xml") or path.endswith(".properties")


def _old_bytes(files: list[FileDiff]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for repository in {file.repository for file in files}:
        own = {f.old_path: f.change.old for f in files if f.repository is repository and f.old_path and f.change.old}
        own = {path: version for path, version in own.items() if version.mode != _LINK_MODE}
        stored = contents(repository, list(own.values()))
        found |= {path: stored[one] for path, one in own.items() if len(stored[one]) <= limits.FILE_BYTES}
    return found
