"""Every call of a wrapper. Flow's own search stops at the nearest few, so the index is searched for all."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from bridge.base.facts.expressions import Applied, CodeScope, Member
from bridge.graph.http.values.scopes import applied_at, name_of
from bridge.graph.http.values.texts import TextEvaluator
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.imports import DEFAULT, imports_of
from bridge.semantics.binding.aliases import may_come_from
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model
from bridge.semantics.flow.values import UNKNOWN, Arrival, Function, Instance
from bridge.semantics.pacing import paced

_EFFORT = 60_000
_EFFORT_PER_SITE = 400


class WrapperCall(NamedTuple):
    """A call of a wrapper."""

    call: Applied
    scope: CodeScope
    function: Function
    is_sure: bool = True


class WrapperCalls:
    def __init__(self, flow: TextEvaluator) -> None:
        self._flow = flow
        self._reader = flow.reader
        self._snapshot = flow.reader.snapshot

    async def of(self, scopes: Collection[CodeScope]) -> dict[CodeScope, list[WrapperCall]]:
        """A call that a limit left unsettled may be one."""
        flow = self._flow
        calls = {scope: [(c, flow.value(c.callee)) for c in self._by_name(scope)] async for scope in paced(scopes)}
        # This finds those that get the function as a value.
        others = {scope: flow.callers(scope) for scope in scopes if not self._is_common(scope)}
        await flow.solver.solve(_EFFORT + _EFFORT_PER_SITE * sum(map(len, calls.values())))
        steps: dict[CodeScope, dict[Applied, WrapperCall]] = {scope: {} for scope in scopes}
        async for scope, own in paced(steps.items()):
            for one in others[scope].values if scope in others else ():
                if isinstance(one, Arrival) and (call := one.application.call) and not is_model(call.scope.path):
                    own[call] = WrapperCall(call, scope, one.function)
            for call, callees in calls[scope]:
                if function := self._called(scope, call, callees):
                    own[call] = WrapperCall(call, scope, function)
                elif call not in own and callees.is_cut and not self._is_common(scope):
                    own[call] = WrapperCall(call, scope, self._unbound(scope, call), is_sure=False)
        return {scope: list(own.values()) for scope, own in steps.items()}

    def is_told_by_name(self, scope: CodeScope, call: Applied) -> bool:
        """Whether it has the wrapper's name, and that is no plain word and nothing else's."""
        name = self._name(scope)
        is_sole = len(self._reader.named(name, scope.path)) <= 1 and bool(re.search(r"[_A-Z]", name[1:]))
        return is_sole and getattr(call.callee, "name", "") == name

    def _name(self, scope: CodeScope) -> str:
        # The word that stands before `module.exports = function` would lead to every file's exports.
        entity = self._flow.sources.entity(scope)
        return DEFAULT if entity and entity.name == DEFAULT else name_of(scope, self._reader.document(scope.path))

    def _is_common(self, scope: CodeScope) -> bool:
        """Whether it has a name such as `get`, whose calls are too many to search and too alike to guess at."""
        return False

    def _offsets(self, scope: CodeScope, path: str, name: str) -> list[int]:
        return _calls_with_arguments(self._snapshot, path, name)

    def _by_name(self, scope: CodeScope) -> Iterator[Applied]:
        sources = self._flow.sources
        for name, paths in self._names(scope):
            for path in paths:
                offsets = self._offsets(scope, path, name)
                if offsets and sources.is_followed(path):
                    yield from filter(None, (applied_at(sources, path, offset) for offset in offsets))

    def _names(self, scope: CodeScope) -> Iterator[tuple[str, Iterable[str]]]:
        """Its own and those that imports and exports give it, each with the files in which it may mean it."""
        snapshot, family = self._snapshot, self._snapshot.family_of(scope.path)
        entity = self._flow.sources.entity(scope)
        if entity and entity.is_member:
            yield self._name(scope), snapshot.holding(self._name(scope), family)
            return
        names = [(self._name(scope), "")]  # A default export comes with its file.
        for name, home in names:
            if name == DEFAULT:
                paths = list(imports_of(snapshot, home or scope.path))
            else:
                yield name, snapshot.holding(name, family)
                paths = [path for path in snapshot.naming("aliases", name) if snapshot.family_of(path) == family]
            for path in paths:
                document = self._reader.document(path)
                aliases = (
                    one.name
                    for one in document.facts.aliases
                    if one.target == name
                    and (name != DEFAULT or may_come_from(self._reader, document, one, home or scope.path))
                )
                names += sorted({(alias, path if alias == DEFAULT else "") for alias in aliases}.difference(names))

    def _called(self, scope: CodeScope, call: Applied, callees: Cell) -> Function | None:
        known = [one for one in callees.values if one is not UNKNOWN]
        own = (one for one in known if isinstance(one, Function) and (one.path, one.body) == (scope.path, scope.body))
        if known:
            return next(own, None)
        return self._unbound(scope, call) if self.is_told_by_name(scope, call) else None

    def _unbound(self, scope: CodeScope, call: Applied) -> Function:
        entity = self._flow.sources.entity(scope)
        owner = self._flow.hierarchy.owner(entity) if entity and isinstance(call.callee, Member) else None
        return Function(scope.path, scope.body, None, Instance(owner, True) if owner else None)


@per_snapshot
def _calls_with_arguments(snapshot: Snapshot, path: str, name: str) -> list[int]:
    document = snapshot.document(path)
    calls = filter(None, map(document.call_at, document.offsets_of(name)))
    return [call.offset for call in calls if call.positional or call.keywords or call.open_ended]
