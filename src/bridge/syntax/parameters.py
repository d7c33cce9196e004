"""What a callable accepts."""

import re

from tree_sitter import Node

from bridge.base.facts import Parameters
from bridge.syntax.patterns import Match, Matches, Properties

_NOT_SIGNIFICANT = re.compile(rb"\s+|\w+::|^const\b(?!.*[&*])|=.*", re.DOTALL)


class ParameterLists:
    """The children of a `@parameters` node that are a `@parameter` count. The first pattern that fits one wins."""

    def __init__(self, found: Matches) -> None:
        self._found = found
        self._by_node: dict[int, tuple[Properties, list[Node]]] = {}
        for _, properties, group in found.groups("parameter"):
            for match in group:
                self._add(properties, match)

    def _add(self, properties: Properties, match: Match) -> None:
        known = self._by_node.get(match["parameter"][0].id)
        names = match["parameter"] if "bare" in properties else match.get("parameter.name", [])
        if known is None:
            self._by_node[match["parameter"][0].id] = properties, names
        elif known[0] is properties:  # Several names for one type, as in Go's `a, b int`.
            known[1].extend(name for name in names if name not in known[1])

    def _members(self, nodes: list[Node]) -> list[tuple[Node, Properties, list[Node]]]:
        known = self._by_node
        children = nodes if nodes[0].id in known else nodes[0].children
        return [(child, *known[child.id]) for child in children if child.id in known]

    def read(self, nodes: list[Node], *, implicit_receiver: bool) -> Parameters:
        names: list[str] = []
        keyword_only: list[str] = []
        required_keywords: list[str] = []
        required, variadic, any_keyword, by_keyword, receiver = 0, False, False, False, implicit_receiver
        for _, properties, name_nodes in self._members(nodes):
            role = properties.get("role")
            written = [self._found.text(name) for name in name_nodes] or [""]
            if role == "rest":
                variadic = True
            elif role == "keywords":
                any_keyword = True
            elif role == "keyword" or (by_keyword and role is None):
                keyword_only += written
                required_keywords += [] if "optional" in properties else written
            elif role in (None, "receiver"):
                names += written
                required = required if "optional" in properties else len(names)
                receiver = receiver or role == "receiver"
            by_keyword = by_keyword or "ends_positional" in properties
        return Parameters(
            tuple(names), required, variadic, tuple(keyword_only), tuple(required_keywords), any_keyword,
            receiver and bool(names),
        )  # fmt: skip

    def types(self, nodes: list[Node]) -> tuple[bytes, ...]:
        """Equal for a prototype and its definition, whatever names and defaults each gives."""
        data = self._found.data
        types: list[bytes] = []
        for node, properties, names in self._members(nodes):
            start, end = node.byte_range
            cut_start, cut_end = names[0].byte_range if names and properties.get("role") != "keyword" else (end, end)
            if properties.get("role") != "none":
                types.append(_NOT_SIGNIFICANT.sub(b"", data[start:cut_start] + data[cut_end:end]))
        return tuple(types)
