"""Shows that errors are local: without what stands in the brackets around each, the file parses.

Syntax that is newer than the grammar is mostly of this kind, and the parser's own recovery can lose far more.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from bridge.syntax.patterns import Span

_TOKEN = re.compile(rb"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)|(?P<open>[(\[{])|(?P<close>[)\]}])""")
_MOST_ROUNDS = 6
_LONGEST_LINE = 2000


class Excision(NamedTuple):
    root: Node
    holes: list[Span]
    """Each lies in one line, between two brackets."""
    strings: list[Span]
    """Those in the holes."""


def excised(data: bytes, root: Node, parse: Callable[[bytes], Node]) -> Excision | None:
    """One error can hide the next, and a hole may have to grow, so this takes some rounds."""
    text, holes = bytearray(data), set[Span]()
    for _ in range(_MOST_ROUNDS):
        new = {hole for error in _errors(root) if (hole := _hole_around(text, error))}
        if not new:
            return None
        for start, end in new:
            text[start:end] = b" " * (end - start)
        holes |= new
        if not (root := parse(bytes(text))).has_error:
            tokens = (token for hole in holes for token in _TOKEN.finditer(data, *hole))
            # One with a brace may have code in it.
            return Excision(root, sorted(holes), [one.span() for one in tokens if one["text"] and b"{" not in one[0]])
    return None


def _errors(root: Node) -> Iterator[int]:
    """Where the innermost ones start."""
    waiting = [root]
    for node in waiting:
        inner = [child for child in node.children if child.has_error]
        waiting += inner
        if not inner:
            yield node.start_byte


def _hole_around(text: bytearray, offset: int) -> Span | None:
    """In the innermost brackets that open and close on the line, and are not empty yet."""
    start, end = text.rfind(b"\n", 0, offset) + 1, text.find(b"\n", offset)
    end = len(text) if end < 0 else end
    opened: list[int] = []
    for token in _TOKEN.finditer(text, start, end) if end - start <= _LONGEST_LINE else ():
        if token["open"]:
            opened.append(token.end())
        elif token["close"] and opened:
            first = opened.pop()
            if first - 1 <= offset <= token.start() and text[first : token.start()].strip():
                return first, token.start()
    return None
