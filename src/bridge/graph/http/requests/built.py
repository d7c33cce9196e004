"""Whether a request that a call only builds is ever sent."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from bridge.base.facts.expressions import Applied, Expression, Held, Member, Variable
from bridge.graph.http.requests.senders import conventions
from bridge.semantics.flow.code import Sources

Sending = Literal["sent", "maybe", "never"]


def sending_of(takers: Iterable[str]) -> Sending:
    """By the names of the functions that get it. The empty name stands for a place that we do not follow it from."""
    known, names = conventions(), list(takers)
    others = [name for name in names if not re.search(known.keeps_built, name)]
    return "sent" if any(re.search(known.sends_built, name) for name in others) else "maybe" if others else "never"


def takers_of(sources: Sources, built: Expression) -> Iterator[str]:
    waiting, seen = [built], set[Expression]()
    while waiting:
        one, onward = waiting.pop(), list[Expression]()
        for user in one.users:
            match user:
                case Applied() if _is_copy(user):
                    onward.append(user)
                case Applied(callee=callee):
                    yield getattr(callee, "name", "")
                case Member():
                    onward += (call for call in user.users if isinstance(call, Applied) and _is_copy(call))
                case Held(how="variable", scope=scope) if scope.kind == "function":
                    onward += _reads(sources, user)
                case Held(how="variable"):  # Another file may import it.
                    onward += _reads(sources, user)
                    yield ""
                case Held():
                    yield ""
                case _:
                    onward.append(user)
        waiting += [each for each in onward if each not in seen]
        seen.update(onward)


def picked_calls(sources: Sources, picking: Applied) -> Iterator[Applied]:
    """Each call of the result of `getattr(client, method)`, written as `client.request(method, …)`."""
    if len(picking.arguments) < 2:
        return
    client, method, *_ = picking.arguments
    held = (read for user in picking.users if isinstance(user, Held) and user.name for read in _reads(sources, user))
    for picked in (picking, *held):
        if call := picked.call:
            callee = Member(call.scope, picked.offset, [], client.value, "request")
            yield Applied(call.scope, picked.offset, call.users, callee, [method, *call.arguments])


def _is_copy(call: Applied) -> bool:
    return bool(re.search(conventions().copies_built, getattr(call.callee, "name", "")))


def _reads(sources: Sources, held: Held) -> Iterator[Expression]:
    scope = held.scope
    start, end = (scope.start, scope.end) if scope.kind == "function" else (0, None)
    for offset in sources.code_offsets(scope.path, held.name, start, end):
        if isinstance(use := sources.named_at(scope.path, offset), Variable):
            yield use
