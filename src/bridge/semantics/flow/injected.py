"""Parameters that a framework fills: with a fixture's result, or with that of the provider in their default."""

from bridge.base.facts.expressions import Applied, CodeScope, Member, Parameter, Variable
from bridge.index.document import Entity
from bridge.languages.frameworks import habits_of
from bridge.semantics.binding.fixtures import Fixtures, class_of
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model
from bridge.semantics.flow.parts import Evaluating
from bridge.semantics.flow.values import UNKNOWN, Application, Function, Generator, Instance, Value


class InjectedValues:
    def __init__(self, flow: Evaluating) -> None:
        self._flow = flow
        self._fixtures = Fixtures(flow.reader, flow.hierarchy)

    def fill(self, cell: Cell, scope: CodeScope, parameter: Parameter) -> bool:
        """Whether the parameter is injected. The cell then gets all that it can be."""
        if is_model(scope.path):
            return False
        if parameter.default:
            return self._provided(cell, scope, parameter)
        sources = self._flow.sources
        user = sources.entity(scope) if sources.language(scope.path).shared_fixtures_file else None
        if not (user and (user.is_fixture or user.is_test_case)) or _is_parametrized(user, parameter.name):
            return False
        owner = class_of(user)
        self._flow.with_bases([owner] if owner else [], lambda: self._from_fixtures(cell, user, parameter))
        return True

    def _provided(self, cell: Cell, scope: CodeScope, parameter: Parameter) -> bool:
        flow, call = self._flow, parameter.default
        words = habits_of(flow.sources.document(scope.path).language).injection_words
        if not (isinstance(call, Applied) and isinstance(call.callee, Variable | Member) and call.callee.name in words):
            return False
        for slot in call.arguments[:1]:
            flow.solver.watch(flow.value(slot.value), lambda provider: self._run(cell, provider, scope.path))
        # Code may also call the function itself. The caller that is not seen is the framework.
        passed = flow.argument(scope, None, parameter.position, parameter.name)
        flow.each(passed, cell, lambda value: None if value is UNKNOWN else value)
        self._finish(cell, parameter)
        return True

    def _from_fixtures(self, cell: Cell, user: Entity, parameter: Parameter) -> None:
        flow, name = self._flow, parameter.name
        nearest = self._fixtures.nearest(name, user)
        others = [one for one in flow.reader.named(name, user.path) if one.is_fixture and one not in (user, *nearest)]
        # A subclass may replace a fixture, and so may the test for which a fixture is run.
        replacing = [one for one in others if user.is_fixture or (one.parent and user.parent)]
        if not nearest:
            flow.solver.add(cell, UNKNOWN)
        for fixture in (*nearest, *(replacing if nearest else others if len(others) == 1 else ())):
            owner = class_of(fixture)
            receiver = Instance(owner, is_open=True) if owner else None
            self._run(cell, Function(fixture.path, fixture.declaration.body, None, receiver), user.path)
        self._finish(cell, parameter)

    def _run(self, cell: Cell, provider: Value, path: str) -> None:
        """A provider that cleans up yields its value."""
        flow = self._flow
        given = flow.result(provider, Application(None), path)
        flow.each(given, cell, lambda value: flow.element(value, path) if isinstance(value, Generator) else value)

    def _finish(self, cell: Cell, parameter: Parameter) -> None:
        if parameter.annotation:
            self._flow.solver.watch(self._flow.declared(parameter.annotation, None), cell)
        self._flow.solver.must_hold(cell)


def _is_parametrized(user: Entity, name: str) -> bool:
    document = user.document
    return document.has(b"parametrize") and any(
        document.is_captured("parameter_names", offset)
        and ((holder := document.enclosing(offset)).is_file or holder.holds(user.part.offset))
        for offset in document.offsets_of(name)
    )
