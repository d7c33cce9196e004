"""The words, strings and signs inside one tag of a template."""

import re
from collections.abc import Sequence

from bridge.base.facts.templates import Word

_TOKEN = re.compile(rb""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w\x80-\xff]+|[=!<>]=|\S""", re.DOTALL)
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


class Tokens:
    """Any place before the first or after the last has an empty one."""

    def __init__(self, data: bytes, start: int, end: int) -> None:
        found = list(_TOKEN.finditer(data, start, end))
        self.words = [Word(one[0].decode(errors="replace"), one.start()) for one in found]
        self._ends = [one.end() for one in found]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, place: int) -> str:
        return self.words[place].text if 0 <= place < len(self.words) else ""

    def find(self, text: str) -> int:
        """The number of tokens if none is that."""
        return next((place for place, one in enumerate(self.words) if one.text == text), len(self))

    def string(self, place: int) -> Word | None:
        """Without its quotes."""
        text = self[place]
        return Word(text[1:-1], self.words[place].offset + 1) if text[1:] and text[0] in "\"'" else None

    def names(self, start: int, end: int) -> list[Word]:
        return [one for one in self.words[start:end] if one.text.isidentifier()]

    def is_glued(self, place: int) -> bool:
        """Whether no blank stands before it."""
        return 0 < place < len(self) and self._ends[place - 1] == self.words[place].offset

    def after_brackets(self, place: int) -> int:
        """From the opening one."""
        depth = 0
        for at in range(place, len(self)):
            depth += (self[at] in _OPENING) - (self[at] in _CLOSING)
            if not depth:
                return at + 1
        return len(self)

    def listed(self, opening: int) -> list[int]:
        """Where each argument in brackets starts."""
        starts, at, end = [opening + 1], opening + 1, self.after_brackets(opening) - 1
        while at < end:
            starts += [at + 1] if self[at] == "," else []
            at = self.after_brackets(at) if self[at] in _OPENING else at + 1
        return [start for start in starts if start < end]

    def spaced(self, start: int, end: int) -> list[int]:
        """Where each argument starts, of those that blanks divide."""
        return [at for at in range(start, end) if not self.is_glued(at)]

    def counted(self, starts: Sequence[int]) -> tuple[int, tuple[str, ...]]:
        """How many arguments go by position, and the keywords of the others."""
        keywords = tuple(self[at] for at in starts if self[at + 1] == "=")
        return len(starts) - len(keywords), keywords
