"""The brackets that are open at a place, however far back they were opened."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from bridge.index.document import Document

_BRACKET = re.compile(rb"[(\[{}\])]")
_OPENING = b"([{"
_by_document = WeakKeyDictionary[Document, tuple[list[int], list[int]]]()


def open_brackets(document: Document, offset: int) -> Iterator[int]:
    """Their offsets, from the innermost out."""
    offsets, innermost = _by_document.get(document) or _by_document.setdefault(document, _nesting(document))
    while (before := bisect_left(offsets, offset)) and (offset := innermost[before - 1]) >= 0:
        yield offset


def name_before(document: Document, bracket: int) -> int:
    """Where the word before a bracket starts, as `f` in `f<T>(a)`. It is the bracket itself if there is none."""
    if document.data[bracket - 1 : bracket] == b">":
        start = next(open_brackets(document, bracket), 0)
        return next((call.offset for call in document.calls_between(start, bracket)[-1:]), bracket)
    return document.word_start(bracket)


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
