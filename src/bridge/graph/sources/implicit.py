"""Ways to run a symbol that do not name it."""

from collections.abc import Iterable

from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.semantics.binding.callbacks import Callbacks
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.pacing import paced


class ImplicitSource(EdgeSource):
    kinds = frozenset({"encloses", "implicit"})

    def __init__(self, hierarchy: Hierarchy, callbacks: Callbacks) -> None:
        self._hierarchy = hierarchy
        self._callbacks = callbacks

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        code = (one for one in inquiry.targets if one.kind in ("method", "property", "constructor"))
        owners = {member: self._hierarchy.owner(member) for member in code}
        await self._hierarchy.load(owners.values())
        edges: list[Edge] = []
        async for target in paced(inquiry.targets):
            is_used = target in inquiry.crowded or inquiry.is_used(known[target])
            if not (is_used or target.is_file) and target.kind != "field" and (outer := target.outer_function):
                edges.append(Edge(outer, target, "encloses", "possible"))
            if (owner := owners.get(target)) and self._callbacks.runs_unnamed(target, owner, is_used=is_used):
                edges.append(Edge(owner, target, "implicit", "possible"))
        return edges
