"""Which of a variable's assignments can have given it the value that one use sees."""

from bridge.model.expressions import ANYWHERE, CodeScope

PARAMETER = -1


def reaching(scope: CodeScope, name: str, use: int) -> tuple[int, ...] | None:
    """Their numbers, with `PARAMETER` for the value that it came in with. None for all."""
    reaches = scope.reach.get(name, ())
    if use < 0 or len(reaches) + (name in scope.parameters) < 2:
        return None
    last = max((start for start, end in reaches if start <= use < end), default=-1)
    # A loop brings later assignments round again, unless it repeats the one that replaces them.
    horizon = max((end for start, end in scope.loops if last < start <= use < end), default=use)
    numbers = [n for n, reach in enumerate(reaches) if reach == ANYWHERE or last <= reach.start <= horizon]
    numbers += [PARAMETER] if last < 0 and name in scope.parameters else []
    return tuple(numbers) or None
