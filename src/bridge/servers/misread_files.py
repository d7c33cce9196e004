"""Files that a server may misread on disk, and so is given as we read them."""

import codecs
import re
from collections.abc import Iterable

from bridge.servers import disk
from bridge.servers.faults import Fault
from bridge.servers.launch import Launch

_NO_NAMES = re.compile(rb"[ \t]*(?:\r?\n|#(?!\s*define)|//|/\*|--|package )")
_MOST_KEPT = 500


class MisreadFiles:
    """Those that are not plain UTF-8 with LF or CRLF. Each is opened to be asked about, and some are kept open."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self.paths: dict[str, bool] = {}
        """For each, whether even a reply that only leads there would be wrong or missing."""
        self._unkept: set[str] = set()

    def scan(self, paths: Iterable[str]) -> None:
        """It blocks."""
        found = dict(self.paths)
        for path in filter(self._launch.serves, paths):
            data = disk.read_bytes(self._launch.roots.absolute(path))
            has_mark = data.startswith(codecs.BOM_UTF8)
            other_lines = b"\0" in data or (b"\r" in data and b"\r" in data.replace(b"\r\n", b""))
            not_utf8 = not data.isascii() and len(data.decode(errors="ignore").encode()) != len(data)
            found.pop(path, None)
            if has_mark or other_lines or not_utf8:
                shifted = has_mark and not _NO_NAMES.match(data, len(codecs.BOM_UTF8))
                found[path] = other_lines or shifted or (not_utf8 and not self._launch.server.reads_any_bytes)
        self.paths = found
        self._unkept = set(self._misread()[_MOST_KEPT:])

    def kept(self) -> list[str]:
        return self._misread()[:_MOST_KEPT]

    def fault_in(self, paths: Iterable[str]) -> Fault | None:
        """For a reply that leads to these files, if one of them is more than can be kept open."""
        if path := next((path for path in paths if path in self._unkept), None):
            detail = f"{self._launch.name} may misread {path} and {len(self._unkept) - 1} more files"
            return Fault("not_loaded", detail, "save them as plain UTF-8")
        return None

    def _misread(self) -> list[str]:
        return sorted(path for path, misread in self.paths.items() if misread)
