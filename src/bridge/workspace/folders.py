"""Lists folders that are outside the index."""

import os
from collections.abc import Collection, Iterator


def files_under(folder: str, suffixes: tuple[str, ...], skipped: Collection[str]) -> Iterator[str]:
    """Links to folders are not followed, and folders with a `skipped` name are not entered."""
    for inner, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in skipped]
        yield from (os.path.join(inner, name) for name in names if name.endswith(suffixes))
