"""Flat lists of spans without overlaps: start, end, start, end…"""

from collections.abc import Iterable

from bridge.syntax.patterns import Span


def merged(spans: Iterable[Span]) -> list[int]:
    flat: list[int] = []
    for start, end in sorted(spans):
        if flat and start <= flat[-1]:
            flat[-1] = max(flat[-1], end)
        elif start < end:
            flat += (start, end)
    return flat


def without(spans: list[Span], holes: list[Span]) -> list[int]:
    """The two kinds nest to any depth, as a string in an interpolation in a string does. The innermost decides."""
    if not holes:
        return merged(spans)
    layers = sorted([(start, -end, False) for start, end in spans] + [(start, -end, True) for start, end in holes])
    kept: list[Span] = []
    enclosing: list[tuple[int, bool]] = []
    position = 0
    for start, negated_end, is_hole in [*layers, (-min(layer[1] for layer in layers), 0, True)]:
        while enclosing:
            end, in_hole = enclosing[-1]
            if not in_hole:
                kept.append((position, min(start, end)))
            position = max(position, min(start, end))
            if end > start:
                break
            enclosing.pop()
        position = start
        enclosing.append((-negated_end, is_hole))
    return merged(kept)
