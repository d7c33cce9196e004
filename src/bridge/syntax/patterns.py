"""Compiles a query, runs it once over a tree, and hands out its matches by the captures that they have."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Language, Node, Query, QueryCursor

Match = dict[str, list[Node]]
Properties = dict[str, str | None]
Span = tuple[int, int]

_QUOTES = b"\"'`"
_CAPTURE = re.compile(rb'"(?:\\.|[^"\\])*"|;.*|@([\w.]+)')
_UNWRAPPED = ("name", "call", "base", "owner", "write", "target", "parameter.name")

_DEFINITION = re.compile(r"^\$(\w+) = (.*(?:\n[ \]].*)*)", re.MULTILINE)
_STRING = r'"(?:\\.|[^"\\])*"'
_USE = re.compile(rf"{_STRING}|;.*|\$(\w+)")
_CAPTURES = r"(?:\s*@[\w.]+)*"
_TOKEN = re.compile(
    rf"(?P<open>[\[(])|(?P<close>[\])])(?P<after>[?*+]?{_CAPTURES})|{_STRING}{_CAPTURES}|[^\s\[\]()\"]+"
)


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


def expanded(source: str) -> str:
    """`$name = …` at the start of a line defines a fragment, and `$name` uses it.

    The first definition of a name wins, so a file can replace a fragment of one that it includes.
    """
    fragments = dict(reversed(_DEFINITION.findall(source)))

    def expand(text: str) -> str:
        return _USE.sub(lambda use: expand(fragments[use[1]]) if use[1] else use[0] * (use[0][0] != ";"), text)

    return _flattened(expand(_DEFINITION.sub("", source)))


def _flattened(query: str) -> str:
    """tree-sitter loses branches of an alternation that stands directly in another, so those are merged."""
    levels: list[tuple[str, list[str]]] = [("", [])]
    for token in _TOKEN.finditer(query):
        if token["open"]:
            levels.append((token["open"], []))
        elif token["close"] and len(levels) > 1:
            bracket, items = levels.pop()
            outer_bracket, outer = levels[-1]
            if bracket == outer_bracket == "[":
                outer += [item + token["after"] for item in items]
            else:
                outer.append(bracket + " ".join(items) + token[0])
        else:
            levels[-1][1].append(token[0])
    # An unclosed bracket is left for tree-sitter to report.
    return "\n".join(bracket + "\n".join(items) for bracket, items in levels)
