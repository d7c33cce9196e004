"""The calls around some symbols, as `context` and `graph` show them."""

from collections.abc import Iterable, Sequence

from bridge.base.records import CONFIDENCES
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import CALLS
from bridge.graph.walks.levels import Step, walk
from bridge.index.document import Entity
from bridge.semantics.reader import Reader


async def callers_around(reader: Reader, graph: CodeGraph, starts: Sequence[Entity], depth: int) -> list[Step]:
    walks = await walk(reader.caveats, starts, depth, lambda symbols, _: graph.incoming(symbols, CALLS, reader.scope))
    return [step for steps in walks.values() for step in steps]


async def callees_around(reader: Reader, graph: CodeGraph, starts: Sequence[Entity], depth: int) -> list[Step]:
    walks = await walk(
        reader.caveats,
        starts,
        depth,
        lambda symbols, level: graph.outgoing(symbols) if level == 1 else graph.onward(symbols),
        lambda edge: reader.scope.admits_symbol(edge.target),
    )
    return [step for steps in walks.values() for step in steps]


def nearest_first(steps: Iterable[Step]) -> list[Step]:
    return sorted(steps, key=lambda one: (one.depth, one.reached.is_test, CONFIDENCES.index(one.edge.confidence)))


def surest(edges: Iterable[Edge]) -> list[Edge]:
    """One edge for each pair of symbols, in the order given."""
    best: dict[tuple[Entity, Entity], Edge] = {}
    for edge in edges:
        known = best.setdefault(edge[:2], edge)
        best[edge[:2]] = min(known, edge, key=lambda one: CONFIDENCES.index(one.confidence))
    return list(best.values())
