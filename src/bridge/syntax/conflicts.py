"""The marks that a merge leaves in a file, which mislead every grammar."""

import re
from typing import NamedTuple

from bridge.syntax.patterns import Span

_MARK = re.compile(rb"^(?:(<{7,}|\|{7,}|>{7,})(?: .*)?|(={7,})[ \t]*)$", re.MULTILINE)


class Conflict(NamedTuple):
    whole: Span
    marks: list[Span]
    """The marks' own lines, and the common ancestor's text, which is neither side's code."""
    theirs: Span


def conflicts_in(data: bytes) -> list[Conflict]:
    """One whose end has been edited away lasts to the end of the file."""
    found: list[Conflict] = []
    marks: list[re.Match[bytes]] = []
    for mark in _MARK.finditer(data) if b"<<<<<<<" in data else ():
        if marks or mark[0].startswith(b"<"):
            marks.append(mark)
        if marks and mark[0].startswith(b">"):
            found.append(_conflict(marks, mark.end()))
            marks = []
    return [*found, _conflict(marks, len(data))] if marks else found


def _conflict(marks: list[re.Match[bytes]], end: int) -> Conflict:
    middle = next((mark.start() for mark in reversed(marks) if mark[2]), end)
    base = [(mark.start(), middle) for mark in marks if mark[0].startswith(b"|") and mark.start() < middle]
    return Conflict((marks[0].start(), end), [*(mark.span() for mark in marks), *base], (middle, end))
