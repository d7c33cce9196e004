"""Notices a change to the files outside the tree that a server reads, such as a package that was patched by hand."""

import threading
import time
from collections.abc import Iterable

from bridge.index.files.access import files_under
from bridge.servers import disk
from bridge.servers.plan import DependencyFolder

_NOT_READ = frozenset({"__pycache__", "node_modules", "tests", "test", "target", ".git"})
_CHEAP_SECONDS = 0.005
_REST_FOR_EACH_SECOND = 20
_LONGEST_REST = 1.0


class DependencyWatch:
    def __init__(self, files: Iterable[str], folders: Iterable[DependencyFolder]) -> None:
        self._planned = {file: disk.stamp(file) for file in files}
        self.named = dict(self._planned)
        self._listed: dict[str, disk.Stamp] = {}
        self._next_sweep = 0.0
        # Meanwhile the server starts.
        self._lister = threading.Thread(target=self._list, args=(list(folders),), daemon=True)
        self._lister.start()

    def wait(self) -> None:
        """Until the folders' state has been noted. It blocks."""
        self._lister.join()

    @property
    def at_start(self) -> dict[str, disk.Stamp]:
        return self._planned | self._listed

    def add(self, file: str) -> None:
        """A reply leads there, and no tree will tell when it changes: generated code, or an editable install."""
        if file not in self.named:
            self.named[file] = disk.stamp(file)

    def has_changed(self) -> bool:
        """Where a sweep of the folders is slow, questions that come within a second share one."""
        if _differs(self.named):
            return True
        if (start := time.monotonic()) < self._next_sweep:
            return False
        if _differs(self._listed):
            return True
        if (cost := time.monotonic() - start) > _CHEAP_SECONDS:
            self._next_sweep = start + cost + min(cost * _REST_FOR_EACH_SECOND, _LONGEST_REST)
        return False

    def _list(self, folders: list[DependencyFolder]) -> None:
        self._listed = {file: disk.stamp(file) for folder in folders for file in _files(folder)}


def _files(folder: DependencyFolder) -> list[str]:
    found = (list(files_under(folder.path, suffixes, _NOT_READ)) for suffixes in (folder.suffixes, folder.otherwise))
    return next(filter(None, found), list[str]())


def _differs(stamps: dict[str, disk.Stamp]) -> bool:
    return any(disk.stamp(file) != stamp for file, stamp in stamps.items())
