"""The text that a sum of strings and names spells, where each name is followed to its value."""

from collections.abc import Callable
from typing import NamedTuple

from bridge.syntax.patterns import Span
from bridge.syntax.routes.values import text_of

# Past either of these a name stays unknown, which answers report.
_DEPTH = 30
_LONGEST_TEXT = 2000


class WrittenValue(NamedTuple):
    path: str
    data: bytes
    span: Span


class Constants:
    """A text has `${name}` for each part that is not known."""

    def __init__(self, look_up: Callable[[str, str, int], WrittenValue | None]) -> None:
        """`look_up` gives the value of a dotted name, from its file's path, the name and its offset."""
        self._look_up = look_up
        self._texts: dict[tuple[str, Span, int], tuple[str, bool]] = {}

    def text(self, value: WrittenValue) -> str:
        return self._read(value, 0)[0]

    def named(self, path: str, name: str, offset: int = 0, depth: int = 0) -> tuple[str, bool]:
        """Its text, and whether a limit left a part of that unknown."""
        value = self._look_up(path, name, offset)
        if not value or depth >= _DEPTH:
            return f"${{{name}}}", bool(value)
        text, is_cut = self._read(value, depth + 1)
        is_long = len(text) > _LONGEST_TEXT
        # The name says more than a call that was not read.
        return f"${{{name}}}" if is_long or ("(" in text and "${" in text) else text, is_cut or is_long

    def _read(self, value: WrittenValue, depth: int) -> tuple[str, bool]:
        if (key := (value.path, value.span, depth)) not in self._texts:
            cuts: list[bool] = []

            def inner(name: str, offset: int) -> str:
                text, is_cut = self.named(value.path, name, offset, depth)
                cuts.append(is_cut)
                return text

            self._texts[key] = text_of(value.data, value.span, inner), any(cuts)
        return self._texts[key]
