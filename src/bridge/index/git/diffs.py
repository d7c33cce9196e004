"""The files that differ between two states of the roots."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bridge.base.errors import UsageError
from bridge.base.roots import Roots
from bridge.index.files.access import read_file
from bridge.index.git.history import History
from bridge.index.git.process import GitError
from bridge.index.git.repository import SUBMODULE_MODE, FileChange, Repository, Version, literal

_WORKING_TREE = ""
_STAGED = "--cached"


class FileDiff(NamedTuple):
    repository: Repository
    change: FileChange
    old_path: str | None
    """In the roots. None for a file that was added, as `new_path` is for one that was deleted."""
    new_path: str | None


def changed_files(roots: Roots) -> list[str]:
    """The files with uncommitted edits, staged or not, and the untracked ones. It blocks."""
    return sorted(file.new_path for file in diff(History(roots), "HEAD") if file.new_path)


def diff(history: History, which: str, *, to_disk: bool = False) -> list[FileDiff]:
    """`which` is `staged`, `A..B`, `A...B`, or a revision to compare the working tree with.

    `to_disk` compares its start with the working tree, for which its end must be checked out.
    """
    tops = history.tops()
    if not tops:
        raise UsageError(f"cannot tell what has changed ({'; '.join(history.notes)}); name the symbols or files")
    sides = [_sides(repository, which) for repository, _ in tops]
    if not any(sides):
        raise UsageError(
            f"{which!r} is not a revision or a range of this repository; write it like HEAD, staged, main or "
            "main...HEAD" + "".join(f" ({note})" for note in history.notes)
        )
    files: list[FileDiff] = []
    for (repository, under), pair in zip(tops, sides, strict=True):
        if pair and to_disk:
            if pair[1] not in (_WORKING_TREE, _STAGED, repository.head):
                raise UsageError(
                    f"{which!r} does not end at HEAD, and only the working tree can be checked; check its end out"
                )
            files += _files(history, repository, under, pair[0], _WORKING_TREE)
        elif pair:
            files += _files(history, repository, under, *pair)
        else:
            history.notes[f"{history.path_of(repository, under)} has no {which!r} and is left out of the diff"] = None
    return files


def uncommitted(repository: Repository, under: str = "") -> list[FileChange]:
    """Submodules aside."""
    changes = _on_disk(repository, under, repository.compare(repository.head or _empty_tree(repository), under=under))
    return [change for change in changes if not any(one and one.mode == SUBMODULE_MODE for one in change)]


def contents(repository: Repository, versions: Sequence[Version]) -> dict[Version, bytes]:
    """As saved. Raises `GitError` for a blob that the clone lacks, and `OSError` for a file that cannot be read."""
    blobs = repository.blobs(version.blob for version in versions if version.blob)
    if missing := next((version for version in versions if version.blob and version.blob not in blobs), None):
        raise GitError(f"this clone lacks an old version of {missing.path} (git fetch --refetch --no-filter)")
    return {
        version: blobs[version.blob] if version.blob else _saved(os.path.join(repository.top, version.path))
        for version in versions
    }


def _saved(absolute: str) -> bytes:
    """Git keeps a link as the path that it leads to."""
    return os.fsencode(os.readlink(absolute)) if os.path.islink(absolute) else read_file(absolute)


def _sides(repository: Repository, which: str) -> tuple[str, str] | None:
    if which.removeprefix("--") in ("staged", "cached"):
        return repository.head or _empty_tree(repository), _STAGED
    if which == "HEAD":
        return repository.head or _empty_tree(repository), _WORKING_TREE
    if which.endswith("^!"):
        commit = repository.commit_id(which[:-2])
        return (repository.commit_id(commit + "^") or _empty_tree(repository), commit) if commit else None
    if not (ends := re.fullmatch(r"(.*?)(\.\.\.?)(.*)", which)):
        commit = repository.commit_id(which)
        return (commit, _WORKING_TREE) if commit else None
    old, new = (repository.commit_id(end or "HEAD") for end in (ends[1], ends[3]))
    if old and new and ends[2] == "...":
        old = repository.git("merge-base", old, new, accept=(0, 1)).decode().strip()
        if not old:
            raise UsageError(f"the two ends of {which!r} share no commit; fetch more history, or write two dots")
    return (old, new) if old and new else None


def _empty_tree(repository: Repository) -> str:
    return repository.git("hash-object", "-t", "tree", "--stdin").decode().strip()


def _files(history: History, repository: Repository, under: str, old: str, new: str) -> Iterator[FileDiff]:
    changes = repository.compare(old, *filter(None, [new]), under=under)
    if new == _WORKING_TREE:
        changes = _on_disk(repository, under, changes)
    for change in changes:
        stays = change.old and change.new and change.old.path == change.new.path
        old_path = change.old and history.path_of(repository, change.old.path, former=not stays)
        new_path = change.new and history.path_of(repository, change.new.path)
        if change.new and new_path and change.new.mode == SUBMODULE_MODE:
            yield from _submodule_files(history, repository, new_path, change, new)
        else:
            yield FileDiff(repository, change, old_path, new_path)


def _on_disk(repository: Repository, under: str, changes: list[FileChange]) -> list[FileChange]:
    """Adds untracked files and submodules, which git's diff does not look into, and drops what was only touched."""
    by_path = {version.path: change for change in changes if (version := change.new or change.old)}
    for path in _listed(repository, under, "--others", "--exclude-standard"):
        if not path.endswith("/"):
            by_path[path] = FileChange(by_path[path].old if path in by_path else None, Version(path))
    for entry in _listed(repository, under, "-v", "--stage"):
        about, _, path = entry.partition("\t")
        tag, mode, blob, _ = about.split()
        if mode == SUBMODULE_MODE:
            by_path.setdefault(path, FileChange(Version(path, blob, mode), Version(path, blob, mode)))
        # Git does not look at a file that is marked assume-unchanged or skip-worktree.
        elif (tag.islower() or tag == "S") and os.path.isfile(os.path.join(repository.top, path)):
            known = by_path.get(path)
            by_path[path] = FileChange(known.old if known else Version(path, blob, mode), Version(path, "", mode))
        elif tag == "h" and not os.path.lexists(os.path.join(repository.top, path)):
            by_path[path] = FileChange(Version(path, blob, mode), None)
    return [change for change in by_path.values() if not _is_same(repository, change)]


def _listed(repository: Repository, under: str, *options: str) -> list[str]:
    return os.fsdecode(repository.git("ls-files", "-z", *options, "--", *literal([under]))).split("\0")[:-1]


def _is_same(repository: Repository, change: FileChange) -> bool:
    old, new = change
    if not old or not new or old.path != new.path or new.mode == SUBMODULE_MODE:
        return False
    if new.blob:
        return old.blob == new.blob
    absolute = os.path.join(repository.top, new.path)
    try:
        raw = _saved(absolute)
    except OSError:
        return False
    algorithm = "sha1" if len(old.blob) == 40 else "sha256"
    forms = {raw, raw.replace(b"\r\n", b"\n")}
    return any(hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == old.blob for form in forms)


def _submodule_files(history: History, parent: Repository, path: str, change: FileChange, new: str) -> list[FileDiff]:
    tracked = history.locate(path)
    if tracked and tracked.repository is not parent and change.new:
        inner = tracked.repository
        was_submodule = change.old and change.old.mode == SUBMODULE_MODE
        old = inner.commit_id(change.old.blob) if change.old and was_submodule else _empty_tree(inner)
        inner_new = new if new == _WORKING_TREE else inner.commit_id(change.new.blob)
        if old and inner_new is not None:
            return list(_files(history, inner, "", old, inner_new))
    if change.old != change.new:
        history.notes[f"the submodule {path} changed, but its commits are not here (git submodule update)"] = None
    return []
