"""The paths of a task: from a client through an entry point and down its calls, numbered in call order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bridge.base.records import CONFIDENCES
from bridge.base.results.discovery import PathPlace
from bridge.features.common.query import Query
from bridge.features.common.search.hits import Found
from bridge.features.common.search.question import Question
from bridge.features.context.candidates import Candidate
from bridge.features.context.choice import chosen_entries
from bridge.features.context.descent import Descent, Stop
from bridge.features.context.entries import Entries, deeds_of, entry_points
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import CALLS
from bridge.graph.walks.named_classes import NamedClasses
from bridge.index.document import Entity
from bridge.index.generated import is_produced
from bridge.semantics.reader import Reader

_HITS_READ = 60
_MOST_STOPS = 120
_LEAST_WORTH = 0.01
_CLIENTS = 2
_CLIENT_WORTH = 0.6
_LEAST_WITH_CLIENT = 0.3
_DOUBTFUL_WORTH = 0.25
_FLATTENING = 0.6
_WAYS_NAMED = 2

_FROM_OUTSIDE = ("http", "rpc", "task")


class Paths(NamedTuple):
    candidates: list[Candidate]
    """The worthiest first, so each comes after the one that calls it."""
    edges: list[Edge]
    is_sure: bool = False


async def paths_for(query: Query, question: Question, found: Found) -> Paths:
    """Empty where no entry point fits."""
    reader, graph = query.reader, query.graph
    hits = filter(None, (reader.snapshot.entity(hit.entry.id) for hit in found.hits[:_HITS_READ]))
    every = await entry_points(query.routes, question.words, hits)
    entries = {one: ways for one, ways in every.items() if not is_produced(one.document)}
    chances, is_sure = chosen_entries(entries, question, found)
    if not chances:
        return Paths([], [])
    top = 1 if is_sure else _DOUBTFUL_WORTH
    worths = {one: top * (chance / max(chances.values())) ** _FLATTENING for one, chance in chances.items()}
    starts = [Stop(one, worth, deeds_of(one, entries[one])) for one, worth in worths.items()]
    descent = Descent(reader, graph, NamedClasses(reader, query.binder, query.hierarchy), query.lookups, found)
    stops = [one for one in await descent.below(starts) if one.worth >= _LEAST_WORTH]
    leading = [one for one, worth in worths.items() if worth >= _LEAST_WITH_CLIENT][:_CLIENTS]
    clients = await clients_of(reader, graph, found, leading)
    candidates = sorted(_PathLayout(stops[:_MOST_STOPS], entries, clients).candidates(), key=_priority)
    return Paths(candidates, [*clients.values(), *(edge for stop in stops for edge in stop.calls)], is_sure)


def _priority(one: Candidate) -> tuple[bool, float]:
    return one.role != "entry", -one.worth


class _PathLayout:
    def __init__(self, stops: list[Stop], entries: Entries, clients: Mapping[Entity, Edge]) -> None:
        self._entries = entries
        self._clients = clients
        self._worths = {one.entity: one.worth for one in stops}
        self._below: defaultdict[Stop | None, list[Stop]] = defaultdict(list)
        for stop in stops:
            self._below[stop.above].append(stop)
        self._order = 0

    def candidates(self) -> Iterator[Candidate]:
        for number, entry in enumerate(self._below[None], 1):
            if edge := self._clients.get(entry.entity):
                place = self._place(number, -1, edge)
                line = edge.written.place.line
                yield Candidate(edge.dependent, "client", entry.worth * _CLIENT_WORTH, line, (edge,), place)
            yield from self._from(entry, number)

    def _from(self, stop: Stop, path: int) -> Iterator[Candidate]:
        kept = (edge for edge in stop.calls if edge.target in self._worths)
        calls = tuple(sorted(kept, key=lambda edge: -self._worths[edge.target]))
        ways = () if stop.above else tuple(dict.fromkeys(map(str, self._entries[stop.entity])))[:_WAYS_NAMED]
        place = self._place(path, stop.depth, stop.edge, ways, stop.targets)
        yield Candidate(stop.entity, "callee" if stop.above else "entry", stop.worth, 0, calls, place)
        for one in sorted(self._below[stop], key=_in_call_order):
            yield from self._from(one, path)

    def _place(
        self, path: int, depth: int, edge: Edge | None, ways: tuple[str, ...] = (), targets: int = 1
    ) -> PathPlace:
        self._order += 1
        confidence = edge.confidence if edge else "resolved"
        return PathPlace(path=path, order=self._order, depth=depth, confidence=confidence, ways=ways, targets=targets)


def _in_call_order(stop: Stop) -> tuple[int, float]:
    """A call runs where its brackets close: after its receiver, and after its arguments."""
    if not stop.edge:
        return 0, 0
    site = stop.edge.written
    return site.call.closes if site.call else site.offset + len(site.name.encode()), -stop.worth


async def clients_of(reader: Reader, graph: CodeGraph, found: Found, entries: Sequence[Entity]) -> dict[Entity, Edge]:
    """For each that has any, the one that fits the task best. A generated client stands aside for its own caller."""
    scope = reader.scope.without_tests()
    incoming = await graph.cheap().incoming(entries, CALLS, scope)
    sent = {one: [edge for edge in own.edges if edge.through in _FROM_OUTSIDE] for one, own in incoming.items()}
    stubs = {edge.dependent for own in sent.values() for edge in own if is_produced(edge.dependent.document)}
    users = await graph.cheap().incoming([one for one in stubs if not one.is_file], CALLS, scope)

    def written(edges: Iterable[Edge]) -> list[Edge]:
        direct = (one for edge in edges for one in (users[edge.dependent].edges if edge.dependent in users else [edge]))
        return [edge for edge in direct if not is_produced(edge.dependent.document)]

    ways = {one: own for one, edges in sent.items() if (own := written(edges))}
    hits = found.scorer.hits_for(edge.dependent for own in ways.values() for edge in own)

    def rank(edge: Edge) -> tuple[bool, float, int]:
        hit = hits.get(edge.dependent)
        return edge.confidence == "possible", -hit.score if hit else 0, CONFIDENCES.index(edge.confidence)

    return {one: min(own, key=rank)._replace(target=one) for one, own in ways.items()}
