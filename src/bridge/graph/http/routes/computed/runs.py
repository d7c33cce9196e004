"""Every case in which a registration runs."""

from collections.abc import Callable, Iterable

from bridge.base.facts.expressions import Applied, CodeScope, Constant, Derived, Display, Expression, Member, Slot
from bridge.graph.http.routes.computed.cases import Choice, RunCase
from bridge.graph.http.routes.computed.evaluator import CaseEvaluator
from bridge.graph.http.values.calls import WrapperCall, WrapperCalls
from bridge.graph.http.values.scopes import named_scope
from bridge.graph.http.values.texts import TextEvaluator
from bridge.languages.frameworks import habits_of
from bridge.semantics.flow.containers import Inserted
from bridge.semantics.flow.values import Container
from bridge.semantics.parts import Semantics

EFFORT = 20_000
_MOST_CASES = 2000
_MOST_CHOICES = 8


class Runs:
    def __init__(self, semantics: Semantics) -> None:
        self._semantics = semantics
        self._reader = semantics.reader
        self._flow = TextEvaluator(semantics.reader, semantics.binder, semantics.hierarchy)
        self.sources = self._flow.sources
        self.paths: set[str] = set()
        """Of the calls and the rows that were found."""
        self._calls: dict[CodeScope, list[WrapperCall | None]] = {}

    async def cases(self, path: str, choices_of: Callable[[RunCase], Iterable[Choice]]) -> list[RunCase]:
        """Of a registration in a file. `choices_of` says what it still rests on in a case."""
        waiting, found = [RunCase(self.sources)], list[RunCase]()
        while waiting and len(found) <= _MOST_CASES:
            case = waiting.pop()
            choice = next((one for one in choices_of(case) if one not in case.chosen), None)
            if not choice or len(case.chosen) >= _MOST_CHOICES:
                found.append(case)
            else:
                options = await self._options(choice, case) or [None]
                found_at = (one.call if isinstance(one, WrapperCall) else one for one in options if one)
                self.paths.update(one.scope.path for one in found_at)
                waiting += (case.choosing(choice, one) for one in reversed(options))
        what = f"{path}: a helper or a loop there makes over {{most}} routes, and the rest are not listed"
        return list(self._reader.caveats.capped(found, _MOST_CASES, what, "read that file"))

    async def _options(self, choice: Choice, case: RunCase) -> list[WrapperCall | None] | list[Expression]:
        if isinstance(choice, Derived):
            return await self._rows(choice.of, case)
        if table := self._looped_over(choice):
            return await self._rows(table, case)
        return await self._calls_of(choice)

    def _looped_over(self, callback: CodeScope) -> Expression | None:
        """The `table` of `table.forEach(callback)`."""
        loops = habits_of(self._reader.document(callback.path).language).looping_methods
        for user in callback.definition.users if callback.definition else ():
            if isinstance(user, Applied) and isinstance(user.callee, Member) and user.callee.name in loops:
                return user.callee.of
        return None

    async def _calls_of(self, scope: CodeScope) -> list[WrapperCall | None]:
        """What a test registers with the application's helper is no route of the application.

        None stands for all the calls that only may be the helper's. Their own callers would multiply without end.
        """
        if scope not in self._calls:
            is_named = bool(scope.definition and named_scope(Applied(scope, 0, [], scope.definition, [])) is scope)
            is_named = is_named or self.sources.entity(scope) is not None
            is_called = is_named and not self._flow.is_run_by_harness(scope)
            calls, is_test = WrapperCalls(self._flow), self._reader.snapshot.is_test
            every = (await calls.of([scope]))[scope] if is_called else []
            own = [one for one in every if is_test(scope.path) or not is_test(one.call.scope.path)]
            known = [one for one in own if one.is_sure or calls.is_told_by_name(scope, one.call)]
            known.sort(key=lambda one: (one.call.scope.path, one.call.offset))
            self._calls[scope] = [*known, None] if len(known) < len(own) else [*known]
        return self._calls[scope]

    async def _rows(self, table: Expression, case: RunCase, depth: int = 0) -> list[Expression]:
        """Empty unless all of them are written out."""
        entries = self._mapping_of_entries(case.origin(table))
        flow = CaseEvaluator(self._semantics, case)
        tables = flow.value(entries or table)
        await flow.solver.solve(EFFORT)
        rows: list[Expression] = []
        for one in tables.values:
            if not isinstance(one, Container) or tables.is_cut or one.display.is_mapping != bool(entries):
                return []
            later = (own.slot for own in flow.inserted(one).values if isinstance(own, Inserted))
            for slot in (*one.display.slots, *later):
                if not slot.spread:
                    rows.append(_entry(slot) if entries else slot.value)
                elif not entries and depth < _MOST_CHOICES and (inner := await self._rows(slot.value, case, depth + 1)):
                    rows += inner
                else:
                    return []
        return [] if any(row.scope.path not in self._reader.snapshot.entries for row in rows) else rows

    def _mapping_of_entries(self, table: Expression) -> Expression | None:
        """The `mapping` of `mapping.items()` and of `Object.entries(mapping)`."""
        if not (isinstance(table, Applied) and isinstance(table.callee, Member)):
            return None
        if table.callee.name not in habits_of(self.sources.document(table.scope.path).language).entry_methods:
            return None
        return table.arguments[0].value if table.arguments else table.callee.of


def _entry(slot: Slot) -> Display:
    scope = slot.value.scope
    key = slot.key if isinstance(slot.key, Expression) else Constant(scope, slot.key_offset, [], slot.key)
    return Display(scope, slot.value.offset, [], [Slot(key), Slot(slot.value)], is_mapping=False, is_ordered=True)
