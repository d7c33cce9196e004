"""Which file of the tree a name on the disk means."""

from __future__ import annotations

import os

_Identity = tuple[int, int]


class RecordedTree:
    def __init__(self, root: str, paths: list[str]) -> None:
        self._prefix = root.rstrip(os.sep) + os.sep
        self._paths = set(paths)
        self._by_name: dict[str, list[str]] = {}
        for path in paths:
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)
        self._identities: dict[str, dict[_Identity | None, str]] = {}
        self._stat, self._open, self._separator = os.stat, open, os.sep

    def file(self, name: str) -> str:
        """Its path, through any link and from any working folder. Empty for a file that is not the tree's."""
        if name.startswith(self._prefix) and (path := self._slashed(name[len(self._prefix) :])) in self._paths:
            return path
        last = self._slashed(name).rpartition("/")[2]
        if last not in self._by_name:
            return ""
        if last not in self._identities:
            self._identities[last] = self._identified(self._by_name[last])
        return self._identities[last].get(self._identity(name), "")

    def folder(self, name: str) -> str:
        """Its path and a slash, which alone stands for the root."""
        if "/" not in self._identities:
            self._identities["/"] = self._identified(list({path.rpartition("/")[0] + "/" for path in self._paths}))
        return self._identities["/"].get(self._identity(name), "")

    def originals(self, name: str, module: str) -> list[str]:
        """The files of which a module from elsewhere may be an installed or compiled copy."""
        is_package = self._slashed(name).rpartition("/")[2].startswith("__init__.")
        wanted = module.replace(".", "/") + ("/__init__.py" if is_package else ".py")
        return [path for path in self._by_name.get(wanted.rpartition("/")[2], ()) if self._is_imported_as(path, wanted)]

    def is_same_text(self, name: str, path: str) -> bool:
        try:
            with self._open(name, "rb") as copy, self._open(self._prefix + path, "rb") as original:
                return copy.read() == original.read()
        except OSError:
            return False

    def _is_imported_as(self, path: str, wanted: str) -> bool:
        if not f"/{path}".endswith(f"/{wanted}"):
            return False
        # Inside a package it would have a longer name.
        return path[: -len(wanted)] + "__init__.py" not in self._paths

    def _identified(self, paths: list[str]) -> dict[_Identity | None, str]:
        found = {self._identity(self._prefix + path): path for path in paths}
        found.pop(None, None)
        return found

    def _identity(self, name: str) -> _Identity | None:
        try:
            status = self._stat(name)
        except (OSError, ValueError):
            return None
        return status.st_dev, status.st_ino

    def _slashed(self, name: str) -> str:
        return name.replace(self._separator, "/")
