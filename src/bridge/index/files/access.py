"""Reading a file, telling whether it has changed, and listing a folder that is outside the index."""

import os
import stat
import time
from collections.abc import Collection, Iterable, Iterator

from bridge.base import limits

Signature = tuple[int, int, int, int]
"""Modification time, change time, size and inode."""

# File systems keep coarse times, so a second write within this span may leave the signature as it was.
_SETTLING_NS = 2_000_000_000
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class TooLargeError(OSError):
    pass


def signatures(paths: Iterable[str | bytes], *, follow_links: bool = False) -> list[Signature | None]:
    """None stands for a path that is gone. Every query runs this over the whole tree."""
    found: list[Signature | None] = []
    look = os.stat if follow_links else os.lstat
    for path in paths:
        try:
            status = look(path)
        except OSError:
            found.append(None)
        else:
            found.append((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
    return found


def settled_before() -> int:
    """Take this before a signature, and give both to `is_settled`."""
    return time.time_ns() - _SETTLING_NS


def is_settled(signature: Signature | None, before: int) -> bool:
    """Whether any later write is sure to change this signature."""
    if signature is None:
        return True
    modified, changed = signature[:2]
    # Archives can carry times far in the future. A write would bring such a time back to the present.
    return all(moment < before or moment > before + 30 * _SETTLING_NS for moment in (modified, changed))


def read_file(path: str, most: int = limits.FILE_BYTES) -> bytes:
    """The bytes of a regular file. A link is never followed, and a pipe never waited for."""
    with open(os.open(path, _OPEN_FLAGS), "rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise OSError(0, "not a regular file")
        if status.st_size > most:
            raise TooLargeError(0, f"larger than the limit of {most // 2**20} MB")
        return file.read()


def first_bytes(path: str, count: int) -> bytes:
    """Empty for a file that cannot be read."""
    try:
        with open(os.open(path, _OPEN_FLAGS), "rb", buffering=0) as file:
            return file.read(count) or b""
    except OSError:
        return b""


def may_hold(path: str, words: Iterable[str]) -> bool:
    """Whether a file that is not in the index may have one of the words. One that cannot be read may."""
    wanted = [word.encode(encoding) for word in words for encoding in ("utf-8", "utf-16-le")]
    overlap = max(map(len, wanted), default=1)
    try:
        with open(os.open(path, _OPEN_FLAGS), "rb") as file:
            window = b""
            while block := file.read(2**22):
                window = window[-overlap:] + block
                if any(word in window for word in wanted):
                    return True
    except OSError:
        return True
    return False


def files_under(folder: str, suffixes: tuple[str, ...], skipped: Collection[str]) -> Iterator[str]:
    """Links to folders are not followed, and folders with a `skipped` name are not entered."""
    for inner, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in skipped]
        yield from (os.path.join(inner, name) for name in names if name.endswith(suffixes))
