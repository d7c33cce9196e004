"""Whether a call that names no worktree may be meant for another than the server's own."""

import os
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from bridge.base.errors import UsageError
from bridge.base.records import Answer, Gap
from bridge.base.verbs import Check, Diagnostics, Verb
from bridge.base.worktrees import checkouts, repository_around
from bridge.front.text.rows import some
from bridge.index.git.process import GitError, run_git


class OtherWorktrees:
    """It remembers what the disk showed, and nothing of any call, since parallel agents share one server."""

    def __init__(self, roots: Sequence[str], started: float) -> None:
        self._roots = roots
        self._started = started
        self._changed: set[str] = set()

    def changed(self) -> list[str]:
        """The roots' places in those that were made or edited since the server started. It blocks."""
        found: list[str] = []
        for root in map(os.path.realpath, self._roots):
            top = repository_around(root)
            for other in (one for one in checkouts(top) if one != top):
                if other in self._changed or self._has_changed(other):
                    self._changed.add(other)
                    found.append(os.path.normpath(os.path.join(other, os.path.relpath(root, top))))
        return found

    def _has_changed(self, top: str) -> bool:
        try:
            listed = run_git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        except GitError:
            return True
        # A folder that is listed is a repository or a worktree of its own.
        files = [os.path.join(top, path) for path in os.fsdecode(listed).split("\0") if path and path[-1] != "/"]
        return any(_last_change(file) >= self._started for file in files)


def _last_change(path: str) -> float:
    """A file that was moved keeps its time of writing, and one that was deleted has changed its folder."""
    try:
        return max((state := os.lstat(path)).st_mtime, state.st_ctime)
    except OSError:
        return _last_change(above) if (above := os.path.dirname(path)) != path else 0


def refuse_guess(roots: Sequence[str], others: Sequence[str]) -> None:
    if others:
        raise UsageError(f"nothing was written: {_doubt(others)}, so the root may not be {', '.join(roots)}")


def with_doubt(answer: Answer[Any], verb: Verb[Any], others: Sequence[str]) -> Answer[Any]:
    """What is said of uncommitted changes is wholly wrong for another worktree, so there the doubt is a gap."""
    if not others:
        return answer
    fix = "pass the folder that you work in as `root`"
    if isinstance(verb, Check | Diagnostics) or getattr(verb, "diff", False):
        gap = Gap(language="", reason="refused", detail=f"{_doubt(others)}, and was not looked at", fix=fix)
        return replace(answer, complete=False, gaps=(gap, *answer.gaps))
    return replace(answer, notes=(f"{_doubt(others)}, and this answer is not about it: {fix}", *answer.notes))


def _doubt(others: Sequence[str]) -> str:
    return f"another worktree has changed ({some(others, len(others))})"
