"""Spells a path as its folders list it.

macOS finds a file whatever the case of its name, and whether its accents are composed or not. Users, git and language
servers can therefore name a file otherwise than our listing does, and `realpath` leaves the name as it was given.
"""

import os
import unicodedata
from contextlib import suppress
from functools import lru_cache


def folded(name: str) -> str:
    """Equal for all the names that some file system takes for the same."""
    return unicodedata.normalize("NFD", name).casefold()


def real_path(path: str) -> str:
    """Absolute, with links resolved, and spelled as on disk."""
    drive, rest = os.path.splitdrive(os.path.realpath(path))
    top = drive + os.sep
    return os.path.normpath(os.path.join(top, as_listed(top, rest.strip(os.sep).replace(os.sep, "/"))))


def as_listed(folder: str, path: str) -> str:
    """For a `/` path within a folder. Any part that is not there stays as it is."""
    names: list[str] = []
    for name in path.split("/"):
        names.append(_entry_for(folder, name))
        folder = os.path.join(folder, names[-1])
    return "/".join(names)


def _entry_for(folder: str, name: str) -> str:
    try:
        status = os.stat(folder)
        alike = _entries(folder, status.st_ino, status.st_mtime_ns, status.st_ctime_ns).get(folded(name), ())
    except (OSError, ValueError):
        return name
    if not alike or name in alike:
        return name
    with suppress(OSError):
        named = os.lstat(os.path.join(folder, name))
        return next((each for each in alike if os.path.samestat(named, os.lstat(os.path.join(folder, each)))), name)
    # Linux tells the two forms of an accent apart, but nobody who reads or types the name can.
    decomposed = unicodedata.normalize("NFD", name)
    return next((each for each in alike if unicodedata.normalize("NFD", each) == decomposed), name)


@lru_cache(maxsize=512)
def _entries(folder: str, *signature: int) -> dict[str, list[str]]:
    """By their folded names. The signature is part of the cache's key."""
    entries: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        entries.setdefault(folded(name), []).append(name)
    return entries
