"""The lightest set of arrows without which a directed graph has no cycle."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from bridge.semantics.pacing import paced

Weights = Mapping[tuple[str, str], int]
MOST_EXACT = 13
"""The problem is NP-hard. For more nodes, the order is improved until no single move helps."""


async def best_order(weights: Weights) -> list[str]:
    """The nodes, so that the arrows that point backwards weigh least. Those are the ones to cut."""
    nodes = sorted({node for pair in weights for node in pair})
    return await (_exact(nodes, weights) if len(nodes) <= MOST_EXACT else _sifted(nodes, weights))


async def _exact(nodes: list[str], weights: Weights) -> list[str]:
    """The best order of each subset follows from those of the subsets with one node less."""
    arrows = [[(1 << at, weights[a, b]) for at, b in enumerate(nodes) if (a, b) in weights] for a in nodes]
    best: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    async for subset in paced(range(1, 1 << len(nodes))):
        options = (
            (cost + sum(weight for bit, weight in arrows[last] if subset & bit), (*order, last))
            for last in range(len(nodes))
            if subset >> last & 1
            for cost, order in [best[subset ^ 1 << last]]
        )
        best.append(min(options))
    return [nodes[at] for at in best[-1][1]]


async def _sifted(nodes: list[str], weights: Weights) -> list[str]:
    # What it costs to move a node from before another to behind it.
    change: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (start, end), weight in weights.items():
        change[start][end] += weight
        change[end][start] -= weight
    order = await _greedy(nodes, weights)
    moved = True
    while moved:
        moved = False
        async for node in paced(nodes):
            was = order.index(node)
            del order[was]
            costs = [0]
            for other in order:
                costs.append(costs[-1] + change[node].get(other, 0))
            place = costs.index(min(costs)) if min(costs) < costs[was] else was
            order.insert(place, node)
            moved |= place != was
    return order


async def _greedy(nodes: list[str], weights: Weights) -> list[str]:
    """After Eades, Lin and Smyth: sinks go last, and first go sources, then the node that points out the most."""
    onward: dict[str, Counter[str]] = {node: Counter() for node in nodes}
    back: dict[str, Counter[str]] = {node: Counter() for node in nodes}
    for (start, end), weight in weights.items():
        onward[start][end] = back[end][start] = weight
    first: list[str] = []
    last: list[str] = []
    async for _ in paced(nodes):
        node = max(onward, key=lambda one: (not (onward[one] and back[one]), onward[one].total() - back[one].total()))
        (first if onward[node] else last).append(node)
        for other in onward.pop(node):
            del back[other][node]
        for other in back.pop(node):
            del onward[other][node]
    return first + last[::-1]
