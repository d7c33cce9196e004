"""Keeps what a hook says short, since the agent did not ask for it."""

import shlex
from typing import NamedTuple

from bridge.base.tokens import estimate
from bridge.front.program import as_typed

MOST_TOKENS = 280
"""With the reply's own JSON, 300."""
_LINE_CHARACTERS = 240


class Subject(NamedTuple):
    """The repository that a remark is about."""

    root: str
    is_elsewhere: bool
    """The agent's shell is not in it."""

    @property
    def named(self) -> str:
        return f" in {self.root}" * self.is_elsewhere

    def command(self, *words: str) -> str:
        return f"`{as_typed()} {shlex.join([*words, *['--root', self.root] * self.is_elsewhere])}`"


def remark(heading: str, rows: list[str], closing: str) -> str:
    """The rows that do not fit are counted."""
    heading, closing = _clipped(heading), _clipped(closing, 2)
    kept: list[str] = []

    def text(shown: list[str]) -> str:
        rest = [f"… {len(rows) - len(shown)} more"] * (len(shown) < len(rows))
        return "\n".join([f"codebridge: {heading}", *shown, *rest, closing])

    for row in map(_clipped, rows):
        if estimate(text([*kept, row])) > MOST_TOKENS:
            break
        kept.append(row)
    return text(kept)


def _clipped(line: str, shares: int = 1) -> str:
    """A command that is cut is of no use, so its line gets two shares."""
    line = " ".join(line.split())
    kept = line[: _LINE_CHARACTERS * shares]
    while estimate(kept) > MOST_TOKENS * shares / 3.2:
        kept = kept[:-10]
    return line if kept == line else kept + "…"
