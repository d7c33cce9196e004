"""The code that sets an entry point off from outside: a page's request, an RPC's caller, whatever queues a task."""

from collections.abc import Iterable, Sequence

from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import CALLS
from bridge.index.document import Entity
from bridge.index.generated import is_produced
from bridge.model.records import CONFIDENCES
from bridge.reading.reader import Reader
from bridge.search.hits import Found

_FROM_OUTSIDE = ("http", "rpc", "task")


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
