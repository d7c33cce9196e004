"""Which folders a question is about. The engine checks them."""

import os
from collections.abc import Iterable

from bridge.base.errors import UsageError


def absolute_roots(given: Iterable[str | os.PathLike[str]], working_folder: str = "") -> tuple[str, ...]:
    """The folders given, or else the repository around the working folder."""
    try:
        roots = tuple(os.path.abspath(os.path.join(working_folder, os.path.expanduser(root))) for root in given)
        return roots or (repository_around(working_folder or os.getcwd()),)
    except FileNotFoundError:
        raise UsageError("the working folder no longer exists: change to another, or give an absolute root") from None


def repository_around(start: str) -> str:
    """The nearest folder with a `.git`, else `start`. A repository of dotfiles in the home folder does not count."""
    home = os.path.realpath(os.path.expanduser("~"))
    folder = start
    while folder not in (home, os.path.dirname(folder)):
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        folder = os.path.dirname(folder)
    return start
