"""Walks the call graph outwards from a batch of symbols, one level at a time."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from bridge.graph.edges import Use, weakest
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.model.records import CONFIDENCES, Confidence, Gap

_MOST_PER_LEVEL = 200


class Edge(NamedTuple):
    use: Use
    callee: Entity
    onward: Entity
    """The end that the walk goes on from: the caller or the callee."""


class Step(NamedTuple):
    edge: Edge
    depth: int
    confidence: Confidence
    """Of the weakest edge on the way here."""


Expand = Callable[[list[Entity], bool], Awaitable[dict[Entity, list[Edge]]]]
"""The edges of some symbols, best first, given whether this is the last level."""


async def walk(query: Query, starts: Sequence[Entity], depth: int, expand: Expand) -> dict[Entity, list[Step]]:
    steps: dict[Entity, list[Step]] = {start: [] for start in starts}
    seen = {start: {start} for start in starts}
    frontiers: dict[Entity, dict[Entity, Confidence]] = {start: {start: "resolved"} for start in starts}
    edges: dict[Entity, list[Edge]] = {}
    for level in range(1, depth + 1):
        wanted = dict.fromkeys(one for frontier in frontiers.values() for one in frontier if one not in edges)
        edges |= await expand(list(wanted), level == depth)
        for start, frontier in frontiers.items():
            found = [
                Step(e, level, weakest(sure, e.use.confidence)) for one, sure in frontier.items() for e in edges[one]
            ]
            steps[start] += found
            frontiers[start] = _next_frontier(query, start, found, seen[start]) if level < depth else {}
    return steps


def _next_frontier(query: Query, start: Entity, steps: list[Step], seen: set[Entity]) -> dict[Entity, Confidence]:
    frontier: dict[Entity, Confidence] = {}
    for step in sorted(steps, key=lambda step: CONFIDENCES.index(step.confidence)):
        if step.edge.onward not in seen and not step.edge.onward.is_file:
            frontier.setdefault(step.edge.onward, step.confidence)
    seen.update(frontier)
    if len(frontier) > _MOST_PER_LEVEL:
        detail = (
            f"{start.id}: followed the surest {_MOST_PER_LEVEL} of {len(frontier)} symbols at depth {steps[0].depth}"
        )
        query.gap(
            Gap(language=start.language, reason="too_wide", detail=detail, fix="ask about the symbols of that level")
        )
    return dict(list(frontier.items())[:_MOST_PER_LEVEL])
