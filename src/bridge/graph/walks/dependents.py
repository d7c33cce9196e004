"""The edges that `impact` and `tests` follow."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TypeVar

import anyio

from bridge.base.records import Unseen
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.merge import Incoming
from bridge.graph.relations import BREAKS, RUNS, SERVES, Relation
from bridge.graph.source import Known, crowds_among, is_small_tree
from bridge.index.document import Entity
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.reader import Reader

T = TypeVar("T")
_Find = Callable[[Sequence[Entity]], Awaitable[dict[Entity, T]]]
# Up to here each namesake's own edges are worth having, since those are kept.
_FEW_IN_A_SMALL_TREE = 60
_AT_A_TIME = 12
# Past the deadline sites are still found by name. The verb needs the rest of its time to rank them.
_LATE_SECONDS = 1
_LEAST_SECONDS = 0.1
_LEFT_OUT = "the time ran out before every symbol on the way was followed"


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

    async def of_changed(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        return _edges(await self._graph.incoming(entities, BREAKS.without(SERVES)))

    async def of_any_changed(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        """For the first level of a diff's spread."""
        return await self._any(entities, 0, self.of_changed, BREAKS.without(SERVES))

    async def running(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        return await self._remembered(self._running, entities, RUNS.without(SERVES))

    async def running_any(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        """For one level of one spread."""
        few = _FEW_IN_A_SMALL_TREE * self.is_walked_whole
        return await self._any(entities, few, self.running, RUNS.without(SERVES))

    async def served(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        serving = [one for one in entities if not one.is_test_case]
        found = await self._in_time(serving, lambda part: self._remembered(self._served, part, SERVES))
        return {one: found.get(one, []) for one in entities}

    async def running_in(self, paths: Mapping[Entity, Sequence[str]]) -> dict[Entity, list[Edge]]:
        """For each symbol, from its own few files."""

        async def find(part: Sequence[Entity]) -> dict[Entity, list[Edge]]:
            return _edges({one: await self._graph.incoming_in(one, RUNS.without(SERVES), paths[one]) for one in part})

        return await self._in_time([*paths], find)

    async def unseen(self, known: Known) -> dict[Entity, tuple[Unseen, ...]]:
        """Past the deadline the time that is left goes to the rows."""
        if known and self.reader.overdue:
            self.reader.caveats.timed_out(_LEFT_OUT)
            return dict.fromkeys(known, ())
        found = await self._in_time([*known], lambda part: self._graph.unseen_beside({one: known[one] for one in part}))
        return {one: found.get(one, ()) for one in known}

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

    async def _any(
        self, entities: Sequence[Entity], few: int, find: _Find[list[Edge]], relation: Relation
    ) -> dict[Entity, list[Edge]]:
        """One edge to each dependent is enough, so more than a `few` namesakes are judged as one."""
        crowded = crowds_among(entities, few)
        found = await self._in_time([one for one in entities if one not in crowded], find)

        async def as_one(crowds: Sequence[Entity]) -> dict[Entity, list[Edge]]:
            return _edges(await self._graph.apart().incoming(crowds, relation, as_one=True))

        return found | await self._in_time([*crowded], as_one, at_a_time=len(crowded))

    async def _in_time(self, entities: Sequence[Entity], find: _Find[T], at_a_time: int = 0) -> dict[Entity, T]:
        """A level can take minutes. What is done by the deadline is listed, and kept for the next question."""
        found: dict[Entity, T] = {}
        step = at_a_time or _AT_A_TIME
        end = max(self.reader.deadline + _LATE_SECONDS, anyio.current_time() + _LEAST_SECONDS)
        with anyio.move_on_at(end) as waiting:
            for start in range(0, len(entities), step):
                found |= await find(entities[start : start + step])
        if waiting.cancelled_caught:
            self.reader.caveats.timed_out(_LEFT_OUT)
        return found

    async def _remembered(
        self, known: dict[Entity, list[Edge]], entities: Sequence[Entity], relation: Relation
    ) -> dict[Entity, list[Edge]]:
        found = await self._graph.incoming((one for one in entities if one not in known), relation)
        known |= _edges(found)
        return {one: known[one] for one in entities}


def _edges(found: dict[Entity, Incoming]) -> dict[Entity, list[Edge]]:
    return {one: own.edges for one, own in found.items()}
