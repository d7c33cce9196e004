"""Which repository each path of the roots belongs to. Make one for each query."""

import os
from typing import NamedTuple

from bridge.base.roots import Roots
from bridge.base.spelling import as_listed
from bridge.index.git.process import GitError, GitMissing, GitRefusal, GitTimeout
from bridge.index.git.repository import Repository


class Tracked(NamedTuple):
    repository: Repository
    path: str
    """From the top of the repository; empty for the top itself."""


class History:
    def __init__(self, roots: Roots) -> None:
        self.roots = roots
        self.notes: dict[str, None] = {}
        """What limits the history of the paths looked up so far, in order and without repeats."""
        self.refusals: list[GitRefusal] = []
        """For repositories that belong to another user, or that only a newer git can read."""
        self._repositories: dict[str, Repository | None] = {}

    def locate(self, path: str) -> Tracked | None:
        """None for a path that is in no repository. A submodule is a repository of its own."""
        absolute = self.roots.absolute(path)
        if self.roots.relative(absolute) is None:
            return None
        return self._tracked(absolute if os.path.isdir(absolute) else os.path.dirname(absolute), absolute)

    def tops(self) -> list[Tracked]:
        """The roots that are in a repository. If git reads none of them, its refusal is raised."""
        tops = [tracked for folder in self.roots.folders if (tracked := self._tracked(folder, folder))]
        if self.refusals and not tops:
            raise self.refusals[0]
        return tops

    def path_of(self, repository: Repository, path: str, *, former: bool = False) -> str | None:
        """None for a file of the repository that is outside the roots.

        On macOS git composes accents, and keeps the case in which a file was added. So the path is spelled as on
        disk, unless it is the former name of a file that was renamed.
        """
        path = path if former else as_listed(repository.top, path)
        return self.roots.relative(os.path.normpath(os.path.join(repository.top, path)))

    def _tracked(self, folder: str, absolute: str) -> Tracked | None:
        repository = self._around(folder)
        return repository and Tracked(repository, Roots((repository.top,)).relative(absolute) or "")

    def _around(self, folder: str) -> Repository | None:
        if folder not in self._repositories:
            starts_one = folder in self.roots.folders or os.path.exists(os.path.join(folder, ".git"))
            self._repositories[folder] = self._open(folder) if starts_one else self._around(os.path.dirname(folder))
        return self._repositories[folder]

    def _open(self, folder: str) -> Repository | None:
        name = self.roots.relative(folder) or "the root"
        try:
            repository = Repository(folder)
            if repository.top != folder and repository.git("check-ignore", folder, accept=(0, 1)):
                return self._without(f"{name} is ignored by the git repository around it")
        except GitTimeout:
            raise
        except GitMissing as error:
            return self._without(str(error))
        except GitRefusal as error:
            self.refusals.append(error)
            return None
        except GitError as error:
            outside = "not a git repository" in str(error)
            return self._without(f"{name} is not in a git repository" if outside else f"in {name}, {error}")
        if not repository.head:
            self.notes[f"{name} has no commit yet, so everything in it is uncommitted"] = None
        if os.path.exists(repository.shallow_file):
            limit = "older changes count as its oldest commit's (git fetch --unshallow)"
            self.notes[f"{name} is a shallow clone: {limit}"] = None
        return repository

    def _without(self, reason: str) -> None:
        self.notes[f"no history: {reason}"] = None
