"""The calls around some symbols and between them, as `context` and `graph` show them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from bridge.graph.sources.names.outgoing import callees_of
from bridge.binding.judge import Case, Judge
from bridge.binding.binder import Binder
from bridge.binding.occurrences import Occurrence
from bridge.graph.sources.names.incoming import is_call, uses_of
from bridge.answers.callers import code_run_by
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.graph.walk import Edge, Step, walk
from bridge.model.records import CONFIDENCES, Confidence


class Link(NamedTuple):
    caller: Entity
    callee: Entity
    confidence: Confidence


class Neighbour(NamedTuple):
    entity: Entity
    link: Link
    depth: int
    line: int
    """Of the call."""

    @property
    def is_caller(self) -> bool:
        return self.entity == self.link.caller


async def callers_around(query: Query, starts: Sequence[Entity], depth: int) -> list[Neighbour]:
    async def expand(entities: list[Entity], last: bool) -> dict[Entity, list[Edge]]:
        found = await uses_of(query, entities, {"call"}, query.scope)
        return {
            one: [Edge(use, one, use.caller) for use in found[one].rows if is_call(one, use) and not use.is_aside]
            for one in entities
        }

    return _neighbours((await walk(query, starts, depth, expand)).values())


async def callees_around(query: Query, starts: Sequence[Entity], depth: int) -> list[Neighbour]:
    async def expand(entities: list[Entity], last: bool) -> dict[Entity, list[Edge]]:
        code = {one: [one] if one in starts else await code_run_by(query, one) for one in entities}
        found = await callees_of(query, {part for parts in code.values() for part in parts})
        edges = {one: [Edge(u, to, to) for part in parts for u, to in found[part].rows] for one, parts in code.items()}
        callers.update((edge, one) for one, own in edges.items() for edge in own)
        return {one: [edge for edge in own if query.scope.admits_symbol(edge.callee)] for one, own in edges.items()}

    callers: dict[Edge, Entity] = {}
    return _neighbours((await walk(query, starts, depth, expand)).values(), callers)


def nearest_first(neighbours: Iterable[Neighbour]) -> list[Neighbour]:
    return sorted(neighbours, key=lambda one: (one.depth, one.entity.is_test, CONFIDENCES.index(one.link.confidence)))


def surest(links: Iterable[Link]) -> list[Link]:
    """One link for each pair, in the order given."""
    best: dict[tuple[Entity, Entity], Link] = {}
    for link in links:
        known = best.setdefault((link.caller, link.callee), link)
        best[link.caller, link.callee] = min(known, link, key=lambda one: CONFIDENCES.index(one.confidence))
    return list(best.values())


async def links_among(query: Query, callers: Collection[Entity], callees: Collection[Entity]) -> list[Link]:
    """Only the calls that bear the name of one of the callees are put to a server."""
    named: defaultdict[tuple[str, str], list[Entity]] = defaultdict(list)
    for entity in callees:
        named[query.snapshot.family_of(entity.path), entity.name].append(entity)
    suspects = [
        (caller, callee, Occurrence(caller.document, call.offset, call.name, "call"))
        for caller in callers
        if caller.is_callable or caller.kind == "property"
        for family in [query.snapshot.family_of(caller.path)]
        for call in caller.document.facts.calls
        for callee in named.get((family, call.name), ())
        if callee != caller and caller.holds(call.offset)
    ]
    bindings = await query.shared(Binder).bind(call.place for _, _, call in suspects)
    uses = await query.shared(Judge).decide([Case(callee, call, bindings[call.place]) for _, callee, call in suspects])
    found = zip(suspects, uses, strict=True)
    return surest(
        Link(caller, callee, use.confidence) for (caller, callee, _), use in found if use and not use.is_aside
    )


def _neighbours(walks: Iterable[list[Step]], callers: dict[Edge, Entity] | None = None) -> list[Neighbour]:
    """`callers` names the symbol that a call counts for, where that is not the one right around it."""

    def neighbour(step: Step) -> Neighbour:
        edge, use = step.edge, step.edge.use
        link = Link((callers or {}).get(edge, use.caller), edge.callee, use.confidence)
        return Neighbour(edge.onward, link, step.depth, use.occurrence.place.line)

    return [neighbour(step) for steps in walks for step in steps]
