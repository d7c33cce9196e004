"""The edges that `impact` and `tests` follow."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import anyio

from bridge.base import limits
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
_LATE_SECONDS = limits.LATE_SECONDS / 3
# A longer walk finds more, which takes longer to rank.
_SHARE_FOR_RANKING = 0.05
_LEAST_SECONDS = 0.1
_LEFT_OUT = "the time ran out before every symbol on the way was followed"


class Dependents:
    """The edges that a spread follows. It remembers them, since the spreads of one batch meet the same symbols."""

    def __init__(self, reader: Reader, graph: CodeGraph, hierarchy: Hierarchy) -> None:
        self.reader = reader
        self.hierarchy = hierarchy
        self._graph = graph
        self._known = defaultdict[Relation, dict[Entity, list[Edge]]](dict)
        now = anyio.current_time()
        self._end = now + (reader.deadline - now) * (1 - _SHARE_FOR_RANKING) + _LATE_SECONDS

    @property
    def is_walked_whole(self) -> bool:
        return is_small_tree(self.reader.snapshot)

    async def of_changed(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        return await self._remembered(entities, BREAKS.without(SERVES))

    async def of_any_changed(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        """For the first level of a diff's spread."""
        return await self._any(entities, 0, BREAKS.without(SERVES))

    async def running(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        return await self._remembered(entities, RUNS.without(SERVES))

    async def running_any(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        """For one level of one spread."""
        few = _FEW_IN_A_SMALL_TREE * self.is_walked_whole
        return await self._any(entities, few, RUNS.without(SERVES))

    async def served(self, entities: Sequence[Entity]) -> dict[Entity, list[Edge]]:
        serving = [one for one in entities if not one.is_test_case]
        found = await self._in_time(_parts(serving), lambda part: self._remembered(part, SERVES))
        return {one: found.get(one, []) for one in entities}

    async def running_in(self, paths: Mapping[Entity, Sequence[str]]) -> dict[Entity, list[Edge]]:
        """For each symbol, from its own few files."""

        async def find(part: Sequence[Entity]) -> dict[Entity, list[Edge]]:
            return _edges({one: await self._graph.incoming_in(one, RUNS.without(SERVES), paths[one]) for one in part})

        return await self._in_time(_parts([*paths]), find)

    async def unseen(self, known: Known) -> dict[Entity, tuple[Unseen, ...]]:
        parts = _parts([*known]) if known and self.has_time() else []
        found = await self._in_time(parts, lambda part: self._graph.unseen_beside({one: known[one] for one in part}))
        return {one: found.get(one, ()) for one in known}

    def has_time(self) -> bool:
        """For more work. If not, that is a gap, and the time that is left goes to the rows."""
        if is_late := self.reader.overdue or anyio.current_time() >= self._end:
            self.reader.caveats.timed_out(_LEFT_OUT)
        return not is_late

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

    async def _any(self, entities: Sequence[Entity], few: int, relation: Relation) -> dict[Entity, list[Edge]]:
        """One edge to each dependent is enough, so more than a `few` namesakes are judged as one."""
        crowded = crowds_among(entities, few)
        others = _parts([one for one in entities if one not in crowded])
        found = await self._in_time(others, lambda part: self._remembered(part, relation))

        async def as_one(crowds: Sequence[Entity]) -> dict[Entity, list[Edge]]:
            return _edges(await self._graph.apart().incoming(crowds, relation, as_one=True))

        return found | await self._in_time([[*crowded]] if crowded else [], as_one)

    async def _in_time(self, parts: Iterable[Sequence[Entity]], find: _Find[T]) -> dict[Entity, T]:
        """A level can take minutes. What is done by the deadline is listed, and kept for the next question."""
        found: dict[Entity, T] = {}
        with anyio.move_on_at(max(self._end, anyio.current_time() + _LEAST_SECONDS)) as waiting:
            for part in parts:
                found |= await find(part)
        if waiting.cancelled_caught:
            self.reader.caveats.timed_out(_LEFT_OUT)
        return found

    async def _remembered(self, entities: Sequence[Entity], relation: Relation) -> dict[Entity, list[Edge]]:
        known = self._known[relation]
        found = await self._graph.incoming((one for one in entities if one not in known), relation)
        known |= _edges(found)
        return {one: known[one] for one in entities}


def _parts(entities: Sequence[Entity]) -> list[Sequence[Entity]]:
    return [entities[start : start + _AT_A_TIME] for start in range(0, len(entities), _AT_A_TIME)]


def _edges(found: dict[Entity, Incoming]) -> dict[Entity, list[Edge]]:
    return {one: own.edges for one, own in found.items()}
