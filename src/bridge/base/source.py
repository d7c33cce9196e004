"""A file's text, and the one mapper between offsets and places."""

from array import array
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


class Place(NamedTuple):
    """Lines and columns start at 1, and columns count characters. A path outside the roots is absolute."""

    path: str
    line: int
    column: int


class Source:
    """Text as UTF-8 with no byte order mark and LF line ends, however it was saved."""

    def __init__(self, path: str, data: bytes, *, reencoded: bool = False) -> None:
        self.path = path
        self._data = data
        self.reencoded = reencoded
        """The file on disk is not plain UTF-8 with LF or CRLF, so a server that reads it there may see other text."""

    @property
    def data(self) -> bytes:
        return self._data

    def near(self, start: int, end: int | None = None) -> bytes:
        """The same bytes, for who looks only at the statement around an offset, or only at a span."""
        return self._data

    @property
    def size(self) -> int:
        return len(self._data)

    @cached_property
    def _line_starts(self) -> "array[int]":
        return array("I", accumulate(map(len, (self._data + b"\n").splitlines(keepends=True)), initial=0))

    @cached_property
    def is_ascii(self) -> bool:
        return self._data.isascii()

    @property
    def line_count(self) -> int:
        return len(self._line_starts) - 1 - (not self._data or self._data.endswith(b"\n"))

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_span(self, line: int) -> tuple[int, int]:
        """The offsets of a line, without its line end. A line past the end is empty."""
        if line >= len(self._line_starts):
            return len(self._data), len(self._data)
        return self._line_starts[line - 1], self._line_starts[line] - 1

    def text(self, start: int = 0, end: int | None = None) -> str:
        return self._data[start:end].decode(errors="replace")

    def line(self, line: int) -> str:
        return self.text(*self.line_span(line))

    def lines(self, first: int, last: int) -> str:
        return self.text(self.line_span(first)[0], self.line_span(last)[1])

    def place(self, offset: int) -> Place:
        line = self.line_of(offset)
        start = self._line_starts[line - 1]
        return Place(self.path, line, (offset - start if self.is_ascii else len(self.text(start, offset))) + 1)

    def offset(self, line: int, column: int) -> int:
        start, end = self.line_span(line)
        return min(start + column - 1, end) if self.is_ascii else start + len(self.line(line)[: column - 1].encode())
