"""Looks at files that the tree says nothing about."""

import os
from collections.abc import Iterable

from bridge.base.roots import Roots

Stamp = tuple[int, int, int, int] | None


def stamp(file: str) -> Stamp:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    # uv and pnpm install hard links, whose ctime moves whenever any other project gains or loses the same file.
    return status.st_mtime_ns, status.st_ctime_ns if status.st_nlink == 1 else 0, status.st_size, status.st_ino


def stamps(roots: Roots, paths: Iterable[str]) -> dict[str, Stamp]:
    return {path: stamp(roots.absolute(path)) for path in paths}


def read_bytes(file: str) -> bytes:
    """Nothing, for what is not a file that can be read."""
    try:
        if not os.path.isfile(file):
            return b""
        with open(file, "rb") as stream:
            return stream.read()
    except OSError:
        return b""


def read_text(file: str) -> str:
    return read_bytes(file).decode("utf-8-sig", errors="replace")
