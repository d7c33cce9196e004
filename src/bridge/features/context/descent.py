"""The calls that matter below some entry points. It goes down a level at a time, and only where the task leads."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from bridge.features.common.search.hits import Found
from bridge.features.common.search.words import words_of
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.lookups.table import Lookups
from bridge.graph.walks.named_classes import NamedClasses
from bridge.graph.walks.rendered import rendered_by
from bridge.index.document import Entity
from bridge.index.generated import is_produced
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.reader import Reader

_DEEPEST = 6
_WIDEST = 24
_LEAST_FOLLOWED = 0.02
_LEVELS_WITH_VALUES = 2
_LEAST_WITH_VALUES = 0.5
_LIKELIEST_CALL = 0.95
_PLAIN_CALL = 0.45
_SPINE_LIFT = 0.45
_TASK_LIFT = 0.35
_FEW_FILES = 3
_BY_CONFIDENCE = {"resolved": 1, "dispatch": 0.9, "possible": 0.5}
_RIVAL = 0.6
_UNBOUND_RIVAL = 0.3
_INJECTED = 0.6
_UNWRITTEN = 0.9
_DATA = 0.35
_TEMPLATE = 0.5


@dataclass(eq=False)
class Stop:
    """A symbol on the way, below the likeliest of its callers."""

    entity: Entity
    worth: float
    deeds: frozenset[str]
    """The words for what its entry point does."""
    above: "Stop | None" = None
    edge: Edge | None = None
    """The call from the stop above."""
    targets: int = 1
    """How many symbols that call may reach."""
    calls: list[Edge] = field(default_factory=list[Edge])

    @property
    def depth(self) -> int:
        return self.above.depth + 1 if self.above else 0


class Descent:
    def __init__(self, reader: Reader, graph: CodeGraph, classes: NamedClasses, lookups: Lookups, found: Found) -> None:
        self._reader = reader
        self._graph = graph
        self._classes = classes
        self._lookups = lookups
        self._scorer = found.scorer
        self._top = max(found.hits[0].score, 1)

    async def below(self, entries: Iterable[Stop]) -> list[Stop]:
        """The entry points too. Each stop comes after the one above it."""
        stops = {one.entity: one for one in entries}
        followed: set[Entity] = set()
        for depth in range(_DEEPEST):
            waiting = (one for one in stops.values() if one.entity not in followed and one.worth >= _LEAST_FOLLOWED)
            level = sorted(waiting, key=lambda one: -one.worth)[:_WIDEST]
            if not level or self._reader.overdue:
                break
            followed.update(one.entity for one in level)
            code = [one for one in level if one.entity.language and not one.entity.is_type]
            # Following values takes most of the time, so it is kept for the top of the likeliest paths.
            main = [one.entity for one in code if depth < _LEVELS_WITH_VALUES and one.worth >= _LEAST_WITH_VALUES]
            found = await self._graph.cheap().outgoing(one.entity for one in code if one.entity not in main)
            found |= await self._graph.outgoing(main)
            for edge in await self._classes.edges([one.entity for one in code if not one.above], list(found)):
                found[edge.dependent].edges.append(edge)
            for stop in code:
                stop.calls = await self._steps(stop.entity, found[stop.entity].edges)
            hits = self._scorer.hits_for(edge.target for stop in code for edge in stop.calls)
            for stop in level:
                stop.calls += await rendered_by(self._lookups, stop.entity)
            scores = {one: max(hit.score, 0) / self._top for one, hit in hits.items()}
            for new in (new for stop in level for new in self._onward(stop, scores)):
                known = stops.setdefault(new.entity, new)
                if known.above and new.worth > known.worth:
                    known.worth, known.above, known.edge, known.targets = new.worth, new.above, new.edge, new.targets
        return sorted(stops.values(), key=lambda one: (-one.worth, one.depth))

    async def _steps(self, caller: Entity, edges: Iterable[Edge]) -> list[Edge]:
        """A class stands for its constructor, and an interface's method for the implementations of the same call."""
        scope = self._reader.scope
        kept = [
            edge
            for edge in edges
            if edge.target != caller and scope.admits_symbol(edge.target)
            if not (edge.target.is_test or edge.target.is_file or is_produced(edge.target.document))
        ]
        made = await self._graph.constructors(edge.target for edge in kept)
        kept = [edge._replace(target=own) for edge in kept for own in made.get(edge.target) or [edge.target]]
        sites = Counter(edge.written.key for edge in kept)
        return [edge for edge in kept if not (sites[edge.written.key] > 1 and _is_abstract(edge.target))]

    def _onward(self, stop: Stop, scores: Mapping[Entity, float]) -> Iterator[Stop]:
        chances = [(self._chance(stop, edge, scores.get(edge.target, 0)), edge) for edge in stop.calls]
        targets = Counter(edge.written.key for edge in stop.calls)
        bound = {edge.written.key for edge in stop.calls if edge.confidence == "resolved"}
        taken: set[tuple[str, int]] = set()
        for chance, edge in sorted(chances, key=lambda pair: -pair[0]):
            site, is_written = edge.written.key, edge.kind != "implicit"
            rivalry = _UNBOUND_RIVAL if site in bound and edge.confidence != "resolved" else _RIVAL
            worth = stop.worth * chance * (rivalry if site in taken and is_written else 1)
            taken.add(site)
            yield Stop(edge.target, worth, stop.deeds, stop, edge, targets[site] if is_written else 1)

    def _chance(self, caller: Stop, edge: Edge, score: float) -> float:
        """That a reader of the caller needs the callee too. What all the code calls says little about one task."""
        target = edge.target
        if not target.language:
            return _TEMPLATE * _BY_CONFIDENCE[edge.confidence]
        is_by_class = target.kind == "constructor" or edge.kind == "implicit"
        name = target.parent.name if is_by_class and target.parent else target.name
        is_spine = not caller.deeds.isdisjoint(words_of(name)[:1])
        spread = _spread(self._reader.snapshot, name)
        chance = _PLAIN_CALL / math.sqrt(spread) + _SPINE_LIFT * is_spine + _TASK_LIFT * score
        if not (target.is_callable or target.kind == "property"):
            chance *= _DATA
        elif edge.through == "injection":
            chance *= _INJECTED
        elif edge.kind == "implicit":
            return min(chance, _LIKELIEST_CALL) * _UNWRITTEN
        return min(chance, _LIKELIEST_CALL) * _BY_CONFIDENCE[edge.confidence]


@per_snapshot
def _spread(snapshot: Snapshot, name: str) -> float:
    """1 for a name that few files use, for each that declares it."""
    users = sum(not snapshot.is_test(path) for path in snapshot.holding(name))
    return max(users / max(len(snapshot.naming("declares", name)), 1) / _FEW_FILES, 1)


def _is_abstract(one: Entity) -> bool:
    return bool((owner := one.parent) and owner.kind == "interface") or "abstractmethod" in one.marks
