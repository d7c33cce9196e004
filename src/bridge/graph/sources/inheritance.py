"""What must change with a declaration though it does not use it: subtypes, overrides and prototypes."""

from collections.abc import Iterable

from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.snapshot import Snapshot
from bridge.languages.stubs import stubs_of
from bridge.semantics.binding.relatives import Relatives
from bridge.semantics.pacing import paced


class InheritanceSource(EdgeSource):
    kinds = frozenset({"override", "subtype", "stub"})

    def __init__(self, snapshot: Snapshot, relatives: Relatives) -> None:
        self._snapshot = snapshot
        self._relatives = relatives

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        symbols = [target for target in inquiry.targets if not target.is_file]
        related = await self._relatives.of([one for one in symbols if one.is_type or one.is_member])
        edges: list[Edge] = []
        async for target in paced(symbols):
            named = {edge.dependent for edge in known[target] if edge.kind == "inherit"}
            edges += [
                Edge(other, target, "subtype" if target.is_type else "override", confidence)
                for other, (depth, confidence) in related.get(target, {}).items()
                if other not in named and (depth == 1 or not target.is_type)
            ]
            edges += [Edge(stub, target, "stub") for stub in stubs_of(self._snapshot, target)]
        return edges
