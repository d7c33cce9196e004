"""Git's ignore rules, as git itself applies them."""

import os
from collections.abc import Sequence

from bridge.base import environment
from bridge.base.spelling import as_listed, real_path
from bridge.index.git.process import GitError, GitMissing, GitRefusal, GitTimeout, run_git, user_settings_folder


class IgnoreRules:
    """The rules for one folder. Outside a repository its `.gitignore` files still count."""

    def __init__(self, folder: str, scratch: str, problem: str = "") -> None:
        """With a `problem`, git is not run. Raises `GitTimeout`, as the methods do."""
        self.folder = folder
        self.problem = problem
        """Why nothing is ignored, if git cannot be asked."""
        self.rule_files = [os.path.join(folder, ".git", "HEAD")]
        """Files other than the `.gitignore`s in the tree that decide what is ignored."""
        self.index_file: str | None = None
        self.shared_folder: str | None = None
        """The git folder that all worktrees of this repository share."""
        self.top = ""
        """Of the repository that the folder is in."""
        self.damage = ""
        """Why git cannot read a repository that is there."""
        self.refusal = ""
        """Why git will not read a repository that is there, in which case only the `.gitignore` files count."""
        self._stand_in = ""
        if problem:
            return
        try:
            if not self._use_repository():
                self._stand_in = _empty_repository(scratch)
            self.rule_files += self._user_rule_files()
        except GitTimeout:
            raise
        except (GitError, OSError) as error:
            self.problem = str(error)

    def ignored(self, paths: Sequence[str]) -> set[str]:
        if self.problem or not paths:
            return set()
        # The leading ./ keeps a name that starts with a colon from being read as pathspec magic.
        asked = b"".join(b"./" + os.fsencode(path) + b"\0" for path in paths)
        reply = self._tolerant_git("check-ignore", "--no-index", "--stdin", "-z", stdin=asked)
        return {path[2:] for path in reply.split("\0") if path}

    def tracked_though_ignored(self) -> list[str]:
        return [as_listed(self.folder, path) for path in self.tracked("--ignored", "--exclude-standard")]

    def tracked(self, *options: str) -> list[str]:
        if self.index_file is None:
            return []
        return self._tolerant_git("ls-files", "-z", "--cached", *options).split("\0")[:-1]

    def _tolerant_git(self, *arguments: str, stdin: bytes = b"") -> str:
        """One damaged repository must not end the listing of all."""
        try:
            return self._git(*arguments, stdin=stdin)
        except GitTimeout:
            raise
        except GitError as error:
            self.damage = str(error)
            return ""

    def _git(self, *arguments: str, stdin: bytes = b"") -> str:
        return os.fsdecode(run_git(self.folder, *arguments, stdin=stdin, accept=(0, 1), git_dir=self._stand_in))

    def _use_repository(self) -> bool:
        try:
            places = self._git("rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir").splitlines()
        except (GitMissing, GitTimeout):
            raise
        except GitError as error:
            self.refusal = str(error) if isinstance(error, GitRefusal) else ""
            return False
        top, own, shared = (real_path(os.path.join(self.folder, place)) for place in places)
        self.top = top
        # Someone who names a folder that the repository around it ignores still wants its files.
        if top != self.folder and self.ignored([""]):
            return False
        self.index_file, self.shared_folder = os.path.join(own, "index"), shared
        self.rule_files = [os.path.join(shared, "info", "exclude"), os.path.join(shared, "config")]
        above = self.folder
        while above != top and above != (above := os.path.dirname(above)):
            self.rule_files.append(os.path.join(above, ".gitignore"))
        return True

    def _user_rule_files(self) -> list[str]:
        settings = user_settings_folder()
        named = self._git("config", "--path", "core.excludesFile").strip()
        rules = os.path.join(self.folder, named) if named else os.path.join(settings, "ignore")
        return [rules, os.path.join(settings, "config"), environment.named_folder("GIT_CONFIG_GLOBAL", "~/.gitconfig")]


def _empty_repository(scratch: str) -> str:
    """The least that git accepts as a repository."""
    for name in ("objects", "refs"):
        os.makedirs(os.path.join(scratch, name), exist_ok=True)
    if not os.path.exists(head := os.path.join(scratch, "HEAD")):
        with open(head, "w", encoding="ascii") as file:
            file.write("ref: refs/heads/main\n")
    return scratch
