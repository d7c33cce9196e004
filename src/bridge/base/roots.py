"""The folders that a question is about, and the one mapper between their paths and the disk's."""

import os

from msgspec import Struct


class Roots(Struct, frozen=True):
    """With several folders, every path starts with its folder's name."""

    folders: tuple[str, ...]
    """Absolute, with links resolved, and with distinct names."""

    def prefix(self, folder: str) -> str:
        return "" if len(self.folders) == 1 else os.path.basename(folder) + "/"

    def split(self, path: str) -> tuple[str, str]:
        """The folder that a path belongs to, and the rest of the path."""
        if len(self.folders) == 1:
            return self.folders[0], path
        name, _, rest = path.partition("/")
        return next(folder for folder in self.folders if os.path.basename(folder) == name), rest

    def absolute(self, path: str) -> str:
        return path if os.path.isabs(path) else os.path.normpath(os.path.join(*self.split(path)))

    def relative(self, absolute: str) -> str | None:
        """None for a path outside every root. Links are not resolved here."""
        compared = os.path.normcase(absolute) + os.sep
        for folder in self.folders:
            if compared.startswith(os.path.normcase(folder).rstrip(os.sep) + os.sep):
                rest = absolute[len(folder) :].strip(os.sep).replace(os.sep, "/")
                return (self.prefix(folder) + rest).rstrip("/")
        return None

    def __str__(self) -> str:
        return os.pathsep.join(self.folders)
