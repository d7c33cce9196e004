"""The column of each node: what was asked about in the middle, its users before it, and what it uses after."""

from collections import Counter, defaultdict

from bridge.base.results.figure import Figure, FigureEdge

_MOST_COLUMNS = 3
_LONGEST_PATH = 12


def layers_of(figure: Figure) -> dict[str, int]:
    asked = [node.id for node in figure.nodes if node.asked]
    layers = _among(asked, figure.edges)
    last = max(layers.values(), default=0)
    before = _distances(asked, [(edge.callee, edge.caller) for edge in figure.edges])
    after = _distances(asked, [(edge.caller, edge.callee) for edge in figure.edges])
    lean: Counter[str] = Counter()
    for edge in figure.edges:
        lean[edge.caller] += edge.weight
        lean[edge.callee] -= edge.weight
    for name in (node.id for node in figure.nodes if not node.asked):
        up, down = before.get(name, len(figure.nodes)), after.get(name, len(figure.nodes))
        if name not in before and name not in after:
            layers[name] = -1
        else:
            layers[name] = -up if (up, -lean[name]) <= (down, 0) else last + down
    columns = {layer: number for number, layer in enumerate(sorted(set(layers.values())))}
    return {name: columns[layer] for name, layer in layers.items()}


def _distances(starts: list[str], pairs: list[tuple[str, str]]) -> dict[str, int]:
    onward: defaultdict[str, list[str]] = defaultdict(list)
    for start, end in pairs:
        onward[start].append(end)
    distances, queue = dict.fromkeys(starts, 0), list(starts)
    for name in queue:
        for later in onward[name]:
            if later not in distances:
                distances[later] = distances[name] + 1
                queue.append(later)
    return distances


def _among(names: list[str], edges: list[FigureEdge]) -> dict[str, int]:
    """By the longest path to each. A tangle, which would give every node a column, is dealt into a few."""
    onward: dict[str, dict[str, int]] = {name: {} for name in names}
    for edge in edges:
        if edge.caller in onward and edge.callee in onward and edge.caller != edge.callee:
            onward[edge.caller][edge.callee] = edge.weight
    order = _users_first(onward)
    layers, passed = dict.fromkeys(order, 0), set[str]()
    for name in order:
        passed.add(name)
        for later in onward[name].keys() - passed:
            layers[later] = max(layers[later], layers[name] + 1)
    count = max(layers.values(), default=0) + 1
    is_path = count <= _LONGEST_PATH and not any(edge.cycle for edge in edges) and len(edges) <= 2 * len(names)
    if count <= _MOST_COLUMNS or is_path:
        return layers
    return {name: rank * _MOST_COLUMNS // len(order) for rank, name in enumerate(sorted(order, key=layers.__getitem__))}


def _users_first(onward: dict[str, dict[str, int]]) -> list[str]:
    """Next is always the node that the rest use least for how much it uses them, so light edges point back."""
    used: Counter[str] = Counter()
    for ends in onward.values():
        used.update(ends)
    uses = {name: sum(ends.values()) for name, ends in onward.items()}
    order: list[str] = []
    while uses:
        name = min(uses, key=lambda one: used[one] / (used[one] + uses[one] or 1))
        order.append(name)
        del uses[name]
        used.subtract(onward[name])
        for other in uses:
            uses[other] -= onward[other].get(name, 0)
    return order
