"""The cycles of any directed graph."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def cyclic_groups(pairs: Iterable[tuple[T, T]]) -> list[list[T]]:
    """The strongly connected components that hold a cycle, by Kosaraju's two passes. Neither recurses."""
    onward: defaultdict[T, list[T]] = defaultdict(list)
    back: defaultdict[T, list[T]] = defaultdict(list)
    for start, end in pairs:
        onward[start].append(end)
        back[end].append(start)
    groups: list[list[T]] = []
    placed: set[T] = set()
    for first in reversed(_finishing_order(dict(onward))):
        if first in placed:
            continue
        placed.add(first)
        group = [first]
        for member in group:
            for earlier in back[member]:
                if earlier not in placed:
                    placed.add(earlier)
                    group.append(earlier)
        if len(group) > 1 or first in onward[first]:
            groups.append(group)
    return groups


def on_cycles(pairs: Iterable[tuple[T, T]]) -> set[tuple[T, T]]:
    """The pairs whose end leads back to their start."""
    every = list(pairs)
    group_of = {member: number for number, group in enumerate(cyclic_groups(every)) for member in group}
    return {(start, end) for start, end in every if start in group_of and group_of[start] == group_of.get(end)}


def _finishing_order(onward: dict[T, list[T]]) -> list[T]:
    order: list[T] = []
    seen: set[T] = set()
    for first in onward:
        stack = [] if first in seen else [(first, iter(onward[first]))]
        seen.add(first)
        while stack:
            for later in stack[-1][1]:
                if later not in seen:
                    seen.add(later)
                    stack.append((later, iter(onward.get(later, ()))))
                    break
            else:
                order.append(stack.pop()[0])
    return order
