"""The edges that `impact` and `tests` follow."""

from collections.abc import Sequence

from bridge.base.records import Unseen
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.merge import Incoming
from bridge.graph.relations import BREAKS, RUNS, SERVES, Relation
from bridge.graph.source import Known, crowds_among, is_small_tree
from bridge.index.document import Entity
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.reader import Reader

# Up to here each namesake's own edges are worth having, since those are kept.
_FEW_IN_A_SMALL_TREE = 60


class Dependents:
    """The edges that a spread follows. It remembers them, since the spreads of one batch meet the same symbols."""

    def __init__(self, reader: Reader, graph: CodeGraph, hierarchy: Hierarchy) -> None:
        self.reader = reader
        self.hierarchy = hierarchy
        self._graph = graph
        self._running: dict[Entity, list[Edge]] = {}
        self._served: dict[Entity, list[Edge]] = {}

    @property
    def is_walked_whole(self) -> bool:
        return is_small_tree(self.reader.snapshot)

    async def of_changed(self, entities: Sequence[Entity], *, as_one: bool = False) -> dict[Entity, list[Edge]]:
        return _edges(await self._graph.incoming(entities, BREAKS.without(SERVES), as_one=as_one))

    async def running(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        return await self._remembered(self._running, entities, RUNS.without(SERVES))

    async def running_any(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        """For one level of one spread, where one edge to each dependent is enough."""
        crowded = crowds_among(entities, _FEW_IN_A_SMALL_TREE * self.is_walked_whole)
        shared = await self._graph.incoming(crowded, RUNS.without(SERVES), as_one=True)
        return await self.running([e for e in entities if e not in crowded]) | _edges(shared)

    async def served(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        serving = [one for one in entities if not one.is_test_case]
        return {one: [] for one in entities} | await self._remembered(self._served, serving, SERVES)

    async def running_in(self, entity: Entity, paths: Sequence[str]) -> list[Edge]:
        return [*(await self._graph.incoming_in(entity, RUNS.without(SERVES), paths)).edges]

    async def unseen(self, known: Known) -> dict[Entity, tuple[Unseen, ...]]:
        return await self._graph.unseen_beside(known)

    def members(self, entity: Entity) -> list[Entity]:
        """The code of a type, or the symbols of a file."""
        if entity.is_file:
            return [one for one in entity.document.entities() if one.kind != "field" and not one.outer_function]
        if not entity.is_type:
            return []
        declared = entity.document.members(entity.declaration.qualified)
        if self.reader.languages[entity.language].scattered_members:
            snapshot = self.reader.snapshot
            everything = (one for path in snapshot.holding(entity.name) for one in snapshot.document(path).entities())
            declared = [one for one in everything if one.qualifier.endswith(entity.name)]
        return [one for one in declared if one.kind in ("method", "property") and self.hierarchy.owner(one) == entity]

    async def _remembered(
        self, known: dict[Entity, list[Edge]], entities: Sequence[Entity], relation: Relation
    ) -> dict[Entity, list[Edge]]:
        found = await self._graph.incoming((one for one in entities if one not in known), relation)
        known |= _edges(found)
        return {one: known[one] for one in entities}


def _edges(found: dict[Entity, Incoming]) -> dict[Entity, list[Edge]]:
    return {one: own.edges for one, own in found.items()}
