"""Runs a query once over a tree, and hands out its matches by the captures that they have."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Language, Node, Query, QueryCursor

from bridge.syntax.fragments import expanded

Match = dict[str, list[Node]]
Properties = dict[str, str | None]
Span = tuple[int, int]

_QUOTES = b"\"'`"
_CAPTURE = re.compile(rb'"(?:\\.|[^"\\])*"|;.*|@([\w.]+)')
_UNWRAPPED = ("name", "call", "base", "owner", "write", "target", "parameter.name")


class Group(NamedTuple):
    """The matches of one pattern."""

    rank: int
    """Earlier patterns have lower ranks."""
    properties: Properties
    matches: list[Match]


class Patterns:
    def __init__(self, language: Language, source: str, wrappers: Mapping[str, str]) -> None:
        source = expanded(source)
        self._query = query = Query(language, source)
        self._wrappers = wrappers
        self._properties = [query.pattern_settings(index) for index in range(query.pattern_count)]
        encoded = source.encode()
        self._captures = [
            {
                name.decode()
                for name in _CAPTURE.findall(
                    encoded, query.start_byte_for_pattern(index), query.end_byte_for_pattern(index)
                )
                if name
            }
            for index in range(query.pattern_count)
        ]

    def run(self, root: Node, should_stop: Callable[[int], bool] | None) -> Iterator[tuple[set[str], Group]]:
        by_pattern: dict[int, list[Match]] = defaultdict(list)
        cursor = QueryCursor(self._query)
        for index, match in (
            cursor.matches(root, progress_callback=should_stop) if should_stop else cursor.matches(root)
        ):
            by_pattern[index].append(match)
        for index, matches in sorted(by_pattern.items()):
            for capture in self._captures[index].intersection(_UNWRAPPED if self._wrappers else ()):
                for match in matches:
                    self._unwrap(match, capture)
            yield self._captures[index], Group(index, self._properties[index], matches)

    def _unwrap(self, match: Match, capture: str) -> None:
        """Narrows a capture of `a::b<T>` to `b`, and keeps the whole as `CAPTURE.path`."""
        if capture not in match:
            return
        node, path = match[capture][-1], None
        while (field := self._wrappers.get(node.type)) is not None:
            inner = node.child_by_field_name(field) if field.isidentifier() else _named_child(node, int(field))
            if inner is None:
                break
            if path is None and node.named_child_count > 1 and inner.start_byte > node.start_byte:
                path = match[f"{capture}.path"] = [node]
            node = inner
        match[capture][-1] = node


class Matches:
    """What the queries found in one file."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._by_capture: dict[str, list[Group]] = defaultdict(list)

    def search(self, patterns: Patterns, root: Node, should_stop: Callable[[int], bool] | None = None) -> None:
        for captures, group in patterns.run(root, should_stop):
            for capture in captures:
                self._by_capture[capture].append(group)

    @property
    def captures(self) -> list[str]:
        return list(self._by_capture)

    def groups(self, capture: str) -> list[Group]:
        """The matches of each pattern that has this capture, in the order of the query file."""
        return self._by_capture.get(capture, [])

    def each(self, capture: str) -> list[tuple[Properties, Match]]:
        return [
            (properties, match) for _, properties, group in self.groups(capture) for match in group if capture in match
        ]

    def nodes(self, capture: str) -> list[Node]:
        return [node for group in self.groups(capture) for match in group.matches for node in match.get(capture, ())]

    def spans(self, capture: str) -> list[Span]:
        return [node.byte_range for node in self.nodes(capture)]

    def text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    def unquoted(self, node: Node) -> Span:
        start, end = node.byte_range
        is_quoted = end - start > 1 and self.data[start] in _QUOTES and self.data[start] == self.data[end - 1]
        return (start + 1, end - 1) if is_quoted else (start, end)

    def unquoted_text(self, node: Node) -> str:
        start, end = self.unquoted(node)
        return self.data[start:end].decode(errors="replace")


def _named_child(node: Node, index: int) -> Node | None:
    children = [child for child in node.named_children if not child.is_extra]
    return children[index] if -len(children) <= index < len(children) else None
