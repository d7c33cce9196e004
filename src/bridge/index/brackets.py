"""The brackets that are open at a place, however far back they were opened."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from bridge.index.document import Document
from bridge.index.tracing import tracing

_BRACKET = re.compile(rb"[(\[{}\])]")
_OPENING = b"([{"


def open_brackets(document: Document, offset: int) -> Iterator[int]:
    """Their offsets, from the innermost out."""
    # The body of another function closes what it opens.
    document.near(offset)
    with tracing():
        offsets, innermost = document.derived(_nesting, lambda: _nesting(document))
    while (before := bisect_left(offsets, offset)) and (offset := innermost[before - 1]) >= 0:
        yield offset


def _nesting(document: Document) -> tuple[list[int], list[int]]:
    """Each bracket in code, with the innermost one that is open after it."""
    offsets = [one.start() for one in _BRACKET.finditer(document.data) if not document.is_prose(one.start())]
    opened, innermost = [-1], list[int]()
    for offset in offsets:
        if document.data[offset] in _OPENING:
            opened.append(offset)
        elif opened[1:]:
            opened.pop()
        innermost.append(opened[-1])
    return offsets, innermost
