"""The checkouts of one git repository, from the files that gitrepository-layout(5) describes. Git is not run."""

import os
from contextlib import suppress
from glob import escape, glob


def repository_around(start: str) -> str:
    """The nearest folder with a `.git`, else `start`. A repository of dotfiles in the home folder does not count."""
    home = os.path.realpath(os.path.expanduser("~"))
    folder = start
    while folder not in (home, os.path.dirname(folder)):
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        folder = os.path.dirname(folder)
    return start


def checkouts(top: str) -> list[str]:
    """All that share a repository with the one at `top`, itself included. The main one is first, unless it is bare."""
    shared = _shared_folder(top)
    linked = (_named_in(file) for file in sorted(glob(os.path.join(escape(shared), "worktrees", "*", "gitdir"))))
    marks = (mark for mark in (shared, *linked) if os.path.basename(mark) == ".git" and os.path.exists(mark))
    found = [folder for folder in map(os.path.dirname, marks) if _shared_folder(folder) == shared]
    # A `.git` file can name any folder. It counts only if the repository names it too.
    return found if (real := os.path.realpath(top)) in found else [real]


def in_main_checkout(path: str) -> str | None:
    """The same place in the main checkout. None unless the path is in a linked worktree of one."""
    top = repository_around(path)
    if not os.path.isfile(os.path.join(top, ".git")):
        return None
    main = checkouts(top)[0]
    if not os.path.isdir(os.path.join(main, ".git")):
        return None
    return os.path.normpath(os.path.join(main, os.path.relpath(path, top)))


def _shared_folder(top: str) -> str:
    mark = os.path.join(top, ".git")
    own = _named_in(mark) or os.path.realpath(mark)
    return _named_in(os.path.join(own, "commondir")) or own


def _named_in(file: str) -> str:
    """Empty where there is no such file."""
    if os.path.isfile(file):
        with suppress(OSError, ValueError), open(file, "rb") as opened:
            named = os.fsdecode(opened.readline(4096)).removeprefix("gitdir: ").rstrip("\r\n")
            return os.path.realpath(os.path.join(os.path.dirname(file), named))
    return ""
