"""The handler or the router that an expression names in one case."""

from collections.abc import Container, Iterator

from bridge.base.facts.expressions import Applied, Constant, Defined, Expression, Member, Variable
from bridge.base.facts.routing import Handler, Name
from bridge.graph.http.routes.computed.cases import RunCase

_DEEPEST = 10


def named_parts(expression: Expression, case: RunCase, adapters: Container[str], depth: int = 0) -> list[Expression]:
    """The names and functions that could be a handler, likeliest first: `view`, then `wrap`, for `wrap(view)`."""
    origin = _callable_origin(expression, case)
    if not isinstance(origin, Applied) or depth >= _DEEPEST:
        return [origin.of if isinstance(origin, Member) and origin.name in adapters else origin]
    if isinstance(origin.callee, Member) and origin.callee.name in adapters:
        return named_parts(origin.callee.of, case, adapters, depth + 1)
    inner = [*(slot.value for slot in origin.arguments if not slot.key), origin.callee]
    return [part for one in inner for part in named_parts(one, case, adapters, depth + 1)]


def _callable_origin(expression: Expression, case: RunCase) -> Expression:
    """A variable that holds a function which is written in place is that function's name."""
    way = case.way(expression)
    is_written_there = isinstance(way[-1], Applied) and any(isinstance(one, Defined) for one in way[-1].parts())
    is_held = is_written_there and way[1:] and isinstance(way[-2], Variable) and not case.choice_at(way[-2])
    return way[-2] if is_held else way[-1]


def adapter_call(expression: Expression, case: RunCase, adapters: Container[str]) -> Applied | None:
    """The `View.as_view("name")` in it."""
    waiting = [expression]
    for one in waiting:
        if isinstance(origin := case.origin(one), Applied) and len(waiting) < _DEEPEST:
            if isinstance(origin.callee, Member) and origin.callee.name in adapters:
                return origin
            waiting += (slot.value for slot in origin.arguments)
    return None


def name_in(expression: Expression, case: RunCase) -> tuple[str, Name] | None:
    """With the path of the file in which it means that."""
    if isinstance(expression, Variable):
        return None if case.choice_at(expression) else (expression.scope.path, Name(expression.name, expression.offset))
    if not isinstance(expression, Member):
        return None
    owner = case.origin(expression.of) if case.rests_on_choice(expression.of) else expression.of
    path, start = name_in(owner, case) or ("", None)
    if not start or path != expression.scope.path:
        return None
    return path, Name(f"{start.text}.{expression.name}", expression.offset)


def handler_in(parts: list[Expression], case: RunCase) -> tuple[str, Handler] | None:
    """With the path of its file. None if the likeliest of the parts is not known."""
    code = [one for one in parts if not isinstance(one, Constant)]
    if code and isinstance(first := code[0], Defined):
        inner = first.inner
        return inner.path, Handler(offset=inner.end - 1, inline=(inner.start, inner.end))
    if not (code and (likeliest := name_in(code[0], case))):
        return None
    return likeliest[0], Handler(names=tuple(_names_in_file(code, case, likeliest[0])))


def _names_in_file(parts: list[Expression], case: RunCase, home: str) -> Iterator[Name]:
    named = filter(None, (name_in(one, case) for one in parts))
    return (name for path, name in named if path == home)
