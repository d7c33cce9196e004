"""Calls, with the shape of their arguments."""

import re
from bisect import bisect_right
from typing import cast

from tree_sitter import Node

from bridge.base.facts import Call, CallForm
from bridge.syntax.patterns import Match, Matches

RECEIVER_BYTES = 80
_SEPARATOR = re.compile(rb"(?:[?&!]?\.\.?|::?|\??->|\\)\s*(?:template\s+)?$")


def calls(found: Matches, functions: list[int]) -> dict[int, Call]:
    """By offset. Where several patterns capture one name, the first in the query file wins."""
    data = found.data
    shapes = _Shapes(found)
    by_offset: dict[int, Call] = {}
    for _, properties, group in found.groups("call"):
        if "unless_local" in properties:
            group = _not_local(found, group, functions)
        form = cast("CallForm", properties.get("form", "call"))
        unwritten = int(properties.get("extra") or 0)
        open_ended, is_counted = "open" in properties, "one_argument" not in properties
        for match in group:
            node = match["call"][0]
            start, end = node.byte_range
            if start in by_offset or start == end or node.named_child_count:
                continue
            receiver, first = "", start
            if "receiver" in match:
                first, last = match["receiver"][0].byte_range
                receiver = data[max(first, last - RECEIVER_BYTES) : last].decode(errors="ignore")
            elif "call.path" in match:
                first = match["call.path"][0].start_byte
                receiver = _qualifier(data[max(first, start - RECEIVER_BYTES) : start])
            positional, keywords, spread = (
                shapes.of(match["arguments"][0]) if is_counted and "arguments" in match else (0, (), False)
            )
            name = data[start:end].decode(errors="replace")
            opens, closes = match["arguments"][0].byte_range if "arguments" in match else (end, end)
            by_offset[start] = Call(
                start,
                name,
                receiver,
                positional + unwritten,
                keywords,
                spread or open_ended,
                form,
                first,
                opens,
                closes,
            )
    for node in found.nodes("not_call"):
        by_offset.pop(node.start_byte, None)
    return by_offset


def _qualifier(before_name: bytes) -> str:
    separator = _SEPARATOR.search(before_name)
    return before_name[: separator.start()].rstrip().decode(errors="ignore") if separator else ""


def _not_local(found: Matches, group: list[Match], functions: list[int]) -> list[Match]:
    """Where a call needs no parentheses, a bare name is one unless its function has such a variable."""

    def key(node: Node) -> tuple[int, str]:
        index = bisect_right(functions, node.start_byte)
        return index * (index % 2), found.text(node)

    variables = set(map(key, found.nodes("local")))
    return [match for match in group if key(match["call"][0]) not in variables]


class _Shapes:
    """An argument is a keyword or a spread if it starts where one of those captures does."""

    def __init__(self, found: Matches) -> None:
        self._special: dict[int, str | None] = {node.start_byte: found.text(node) for node in found.nodes("keyword")}
        self._special.update((node.start_byte, None) for node in found.nodes("spread"))

    def of(self, arguments: Node) -> tuple[int, tuple[str, ...], bool]:
        positional, spread = 0, False
        keywords: list[str] = []
        for argument in arguments.named_children:
            if argument.start_byte not in self._special:
                positional += not argument.is_extra
            elif keyword := self._special[argument.start_byte]:
                keywords.append(keyword)
            else:
                spread = True
        return positional, tuple(keywords), spread
