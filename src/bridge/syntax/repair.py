"""Reads past a bracket that is not closed yet, which otherwise hides every declaration below it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from bridge.base.spans import in_spans
from bridge.syntax.patterns import Span

_PAIRS = {ord(")"): ord("("), ord("]"): ord("["), ord("}"): ord("{")}
_MARK = re.compile(rb"^[ \t]*(?=\S)|[()\[\]{}]", re.MULTILINE)
_WORD = re.compile(rb"\w+")
_NOT_LINE_END = re.compile(rb"[^\n]")
# These may stand as far left as the line that opened the block around them.
_CONTINUATION = re.compile(rb"[)\]}#.?:,|&>]|(?:case|default)\b|[\w ]+:\s*\n")
_LONG_QUOTES = (b'"""', b"'''", b"`")
_LINES_OF_A_SLIP = 2
_MOST_UNCLOSED = 8


class Repair(NamedTuple):
    root: Node | None = None
    """A better tree, if one was found."""
    hidden: Sequence[Span] = ()
    """The unfinished statements, which that tree may lack."""
    garbled: Sequence[Span] = ()
    """What still cannot be trusted."""
    prose: Sequence[Span] = ()
    """What that tree lacks and is no code."""

    def losing(self, spans: Sequence[Span]) -> "Repair":
        return self._replace(garbled=[*self.garbled, *spans])


def repaired(data: bytes, prose: Sequence[int], parse: Callable[[bytes], Node]) -> Repair:
    unclosed = _unclosed(data, prose)
    if not unclosed:
        return Repair()
    hidden = [(data.rfind(b"\n", 0, start) + 1, end) for start, end in unclosed]
    best: Node | None = None
    for text in _attempts(data, unclosed) if len(unclosed) <= _MOST_UNCLOSED else ():
        root = parse(text)
        if not root.has_error:
            return Repair(root, hidden, [span for span in hidden if _loses_a_line(data, text, span)])
        errors = wide_errors(root, text)
        if best is None and not any(one[0] <= end + 1 and start < one[1] for one in errors for start, end in unclosed):
            best = root
    # A tree that still has errors may have put a declaration in the wrong place.
    return Repair(best, hidden, [(min(hidden)[0], len(data))])


def is_balanced(data: bytes) -> bool:
    """Quick, and misled by brackets in strings."""
    return all(data.count(closer) == data.count(opener) for closer, opener in _PAIRS.items())


def wide_errors(root: Node, data: bytes) -> list[Span]:
    """Where the parser was lost for more than a slip. After an open quote, code and strings have changed places."""
    found: list[Span] = []
    waiting = [root]
    for node in waiting:
        if node.is_error and node.end_point[0] - node.start_point[0] >= _LINES_OF_A_SLIP:
            found.append(node.byte_range)
        elif node.is_error and any(
            data.count(q) % 2 and q in data[node.start_byte : node.end_byte + 2] for q in _LONG_QUOTES
        ):
            return [(0, len(data))]
        else:
            waiting += (child for child in node.children if child.has_error)
    return found


def _unclosed(data: bytes, prose: Sequence[int]) -> list[Span]:
    """From each such bracket to where its statement ends, going by indentation. A spare closer counts too."""
    opened: list[tuple[int, int]] = []
    found: list[Span] = []
    surplus = dict.fromkeys(_PAIRS.values(), 0)
    indent = 0
    for mark in _MARK.finditer(data):
        at = mark.end() - len(mark[0].strip())
        if in_spans(prose, at) and (at != mark.end() or in_spans(prose, at - 1) or data[at] not in b"\"'"):
            continue
        if at == mark.end():
            indent = len(mark[0])
            # A line that only continues may be level with the opener's line, but no further left.
            limit = indent + bool(_CONTINUATION.match(data, at))
            while opened and opened[-1][1] >= limit and data[at] not in b"#{":
                found.append((opened.pop()[0], mark.start() - 1))
        elif data[at] not in _PAIRS:
            surplus[data[at]] += 1
            opened.append((at, indent))
        else:
            surplus[opener := _PAIRS[data[at]]] -= 1
            while (
                opened[1:]
                and data[opened[-1][0]] != opener
                and surplus[data[opened[-1][0]]] > 0
                and data[opened[-2][0]] == opener
            ):
                found.append((opened.pop()[0], at))
            if opened and data[opened[-1][0]] == opener:
                opened.pop()
    found += [(start, len(data)) for start, _ in opened]
    # Odd indentation alone is no fault.
    return [span for span in found if surplus[data[span[0]]] > 0]


def _attempts(data: bytes, unclosed: list[Span]) -> Iterator[bytes]:
    """Each keeps every offset and line. The first lose the least."""
    closed, bare, cut, ended, dropped = (bytearray(data) for _ in range(5))
    for start, end in unclosed:
        closer = next(closer for closer, opener in _PAIRS.items() if opener == data[start])
        last = start + len(data[start:end].rstrip()) - 1
        if last > start and data[last] in b",;":
            closed[last] = closer
        else:
            closed[start] = ord(" ")
        cut[start:end] = _NOT_LINE_END.sub(b" ", data[start:end])
        if (room := cut.find(b" ", start + 1, end)) > 0:
            cut[start], cut[room] = data[start], closer
        ended[start:end] = b";" + _NOT_LINE_END.sub(b" ", data[start + 1 : end])
        bare[start] = ord(" ")
        line = data.rfind(b"\n", 0, start) + 1
        line = start - len(data[line:start].lstrip())
        dropped[line:end] = b"_" + _NOT_LINE_END.sub(b" ", data[line + 1 : end])
    return iter(dict.fromkeys(map(bytes, (closed, bare, cut, ended, dropped))))


def _loses_a_line(data: bytes, text: bytes, span: Span) -> bool:
    """Whether the start of a line was hidden, which is where a declaration stands."""
    pairs = zip(data[slice(*span)].split(b"\n"), text[slice(*span)].split(b"\n"), strict=True)
    return any(_WORD.findall(before)[:1] != _WORD.findall(after)[:1] for before, after in pairs)
