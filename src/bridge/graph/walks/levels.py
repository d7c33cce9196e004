"""Walks the calls outwards from a batch of symbols, one level at a time."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from bridge.base.records import CONFIDENCES, Confidence, weakest
from bridge.graph.edges import Edge
from bridge.graph.merge import Incoming, Outgoing
from bridge.index.document import Entity
from bridge.semantics.caveats import Caveats
from bridge.semantics.pacing import paced

_MOST_PER_LEVEL = 200


class Step(NamedTuple):
    edge: Edge
    reached: Entity
    """The end of the edge that the walk goes on from."""
    depth: int
    confidence: Confidence
    """Of the weakest edge on the way here."""


Expand = Callable[[list[Entity], int], Awaitable[Mapping[Entity, Incoming | Outgoing]]]
"""The edges of the symbols at a depth, which starts at 1."""


async def walk(
    caveats: Caveats,
    starts: Sequence[Entity],
    depth: int,
    expand: Expand,
    follows: Callable[[Edge], bool] | None = None,
) -> dict[Entity, list[Step]]:
    steps: dict[Entity, list[Step]] = {start: [] for start in starts}
    seen = {start: {start} for start in starts}
    frontiers: dict[Entity, dict[Entity, Confidence]] = {start: {start: "resolved"} for start in starts}
    ways: dict[Entity, list[tuple[Edge, Entity]]] = {}
    for level in range(1, depth + 1):
        wanted = dict.fromkeys(one for frontier in frontiers.values() for one in frontier if one not in ways)
        for one, found in (await expand(list(wanted), level)).items():
            is_forward = isinstance(found, Outgoing)
            ways[one] = [(e, e.target if is_forward else e.dependent) for e in found.edges if not follows or follows(e)]
        async for start, frontier in paced(frontiers.items()):
            taken = [
                Step(edge, reached, level, weakest(sure, edge.confidence))
                for one, sure in frontier.items()
                for edge, reached in ways[one]
            ]
            steps[start] += taken
            frontiers[start] = _next_frontier(caveats, start, taken, seen[start]) if level < depth and taken else {}
    return steps


def _next_frontier(caveats: Caveats, start: Entity, steps: list[Step], seen: set[Entity]) -> dict[Entity, Confidence]:
    frontier: dict[Entity, Confidence] = {}
    for step in sorted(steps, key=lambda step: CONFIDENCES.index(step.confidence)):
        if step.reached not in seen and not step.reached.is_file:
            frontier.setdefault(step.reached, step.confidence)
    seen.update(frontier)
    what = f"{start.id}: followed the surest {{most}} of {{count}} symbols at depth {steps[0].depth}"
    fix = "ask about the symbols of that level"
    return dict(caveats.capped(list(frontier.items()), _MOST_PER_LEVEL, what, fix, start.language))
