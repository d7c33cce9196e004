"""coverage.py's data file, opened so that nothing is written beside it."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

from bridge.base.errors import UsageError

MAGIC = b"SQLite format 3\0"

_LINES = "SELECT context, numbits FROM line_bits JOIN context ON context.id = context_id WHERE file_id = ?"
_ARCS = "SELECT context, fromno, tono FROM arc JOIN context ON context.id = context_id WHERE file_id = ?"


class CoverageData:
    def __init__(self, path: str) -> None:
        self._path = path
        self._ids: dict[str, int] = dict(self._rows("SELECT path, id FROM file"))

    @property
    def files(self) -> list[str]:
        return list(self._ids)

    def executed(self, file: str) -> dict[str, set[int]]:
        """The lines that ran, by context."""
        lines: dict[str, set[int]] = defaultdict(set)
        for context, bitmap in self._rows(_LINES, self._ids[file]):
            digits = bin(int.from_bytes(bitmap, "little"))[:1:-1]
            lines[context].update(number for number, digit in enumerate(digits) if digit == "1")
        for context, *ends in self._rows(_ARCS, self._ids[file]):
            # A negative end is the entry to a function or the exit from it.
            lines[context].update(end for end in ends if end > 0)
        return lines

    def _rows(self, query: str, *values: int) -> list[Any]:
        try:
            with closing(sqlite3.connect(Path(self._path).as_uri() + "?mode=ro&immutable=1", uri=True)) as database:
                return database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise UsageError(f"{self._path} is not a readable coverage.py data file ({error})") from error
