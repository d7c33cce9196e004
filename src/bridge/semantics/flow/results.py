"""What a call gives."""

import re

from bridge.base.facts.expressions import Applied, CodeScope, Defined, Expression, Variable
from bridge.base.source import Place
from bridge.languages.imports import DEFAULT
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model
from bridge.semantics.flow.parts import Evaluating, or_declared
from bridge.semantics.flow.records import modelled_result
from bridge.semantics.flow.values import (
    ANYTHING,
    OTHER,
    UNKNOWN,
    Application,
    Arrival,
    Class,
    Collection,
    Foreign,
    Frame,
    Function,
    Generator,
    Getter,
    Instance,
    Module,
    Super,
    Text,
    Value,
    is_mapping,
)

_DEEPEST_FRAME = 3
_DEEPEST_MODEL = 8
_LONGEST_WAY = 3
_RETURNS = re.compile(r".*\)\s*(?:->|:)\s*(.+)", re.DOTALL)
# A type that is not said, or a type variable.
_VAGUE = re.compile(r"\b(?:[Aa]ny|unknown|object|Incomplete|Callable|ModuleType|_?[A-Z]{1,2}\d?(?:_co)?|_\w*T\w?)\b")


class Results:
    def __init__(self, flow: Evaluating, binder: Binder) -> None:
        self._flow = flow
        self._solver = flow.solver
        self._binder = binder
        self._bound = flow.solver.needs(self._bind)
        self._bindings: dict[Place, Binding] = {}
        self._asked_at: dict[str, Place] = {}
        self._uses_arguments: dict[CodeScope, bool] = {}

    def of(self, callee: Value, application: Application, path: str) -> Cell:
        if given := modelled_result(self._flow, callee, path):
            return given
        if isinstance(callee, Function):
            return self._of_function(callee, application)
        is_same_anywhere = isinstance(callee, Class | Super) or callee is UNKNOWN
        key = ("result", callee, None if is_same_anywhere else application)
        return self._solver.cell(key, lambda cell: self._fill(cell, callee, application, path))

    def _fill(self, cell: Cell, callee: Value, application: Application, path: str) -> None:
        flow = self._flow
        match callee:
            case Class(one, is_open):
                self._solver.add(cell, Instance(one, is_open))
            case Super():
                self._solver.add(cell, callee)
            case Instance() if methods := flow.sources.language(path).call_methods:
                flow.each(flow.member(callee, methods[0], path), cell, lambda f: self.of(f, application, path))
                self._solver.must_hold(cell)
            case Module(file):
                flow.each(
                    flow.exported(file, DEFAULT),
                    cell,
                    lambda f: UNKNOWN if f == callee else self.of(f, application, path),
                )
            case Foreign(name) if application.call and is_model(application.call.scope.path) and name.startswith("__"):
                self._intrinsic(cell, name, application, application.call)
            case Foreign():
                self._of_library(cell, callee, application)
            case _ if callee is UNKNOWN or isinstance(callee, Instance):
                self._solver.add(cell, UNKNOWN)
            case _ if callee is OTHER:
                self._solver.add(cell, OTHER)
            case _:
                pass

    def _of_function(self, function: Function, application: Application) -> Cell:
        scope = self._flow.sources.scope(function.path, function.body)
        if not scope:
            return self._solver.cell("unknown", lambda cell: self._solver.add(cell, UNKNOWN))
        depth = (application.frame.depth if application.frame else 0) + 1
        is_near = depth <= (_DEEPEST_MODEL if is_model(scope.path) else _DEEPEST_FRAME)
        arrival = Arrival(application, function) if is_near and self._needs_arguments(scope) else None
        is_framed = arrival or function.receiver or function.closure
        # A closure that is made in a frame of its own would otherwise nest without end.
        depth = max(
            depth if arrival else 0, function.closure.depth + 1 if function.closure else 0, _depth_of(function.receiver)
        )
        frame = (
            Frame(scope, function.receiver, arrival, function.closure, depth)
            if is_framed and depth <= _DEEPEST_MODEL
            else None
        )

        def fill(cell: Cell) -> None:
            if scope.yields:
                self._solver.add(cell, Generator(scope, frame))
            for returned in () if scope.yields else scope.returns:
                self._solver.watch(self._flow.value(returned, frame), cell)
            if scope.returns_annotation:
                or_declared(self._flow, cell, scope.returns_annotation, is_empty=not scope.returns)

        return self._solver.cell(("returns", scope, frame), fill, (scope.path, scope.offset))

    def _needs_arguments(self, scope: CodeScope) -> bool:
        """Whether what it returns may come from a parameter other than its receiver."""
        if scope not in self._uses_arguments:
            receivers = self._flow.sources.language(scope.path).self_names
            waiting: list[Expression] = [*scope.returns, *scope.yields]
            seen: set[str] = set()
            found = is_model(scope.path)
            while waiting and not found:
                one = waiting.pop()
                if isinstance(one, Variable) and one.name not in seen:
                    seen.add(one.name)
                    found = one.name in scope.parameters and one.name not in receivers
                    waiting += scope.assigned.get(one.name, ())
                found = found or isinstance(one, Defined)
                waiting += one.parts()
            self._uses_arguments[scope] = found
        return self._uses_arguments[scope]

    def _intrinsic(self, cell: Cell, name: str, application: Application, call: Applied) -> None:
        """What a model cannot say in its own language."""
        flow, frame, path = self._flow, application.frame, call.scope.path
        first, *others = (flow.value(slot.value, frame) for slot in call.arguments)

        def member_of(owner: Value) -> None:
            def named(key: Value) -> Cell | Value:
                return (
                    flow.member(owner, key.text, path)
                    if isinstance(key, Text) and ANYTHING not in key.text
                    else UNKNOWN
                )

            flow.each(others[0], cell, named)

        def bound(function: Value) -> Value:
            if not isinstance(function, Function) or function.given or not (frame and frame.arrival):
                return function
            return Function(
                function.path, function.body, function.closure, function.receiver, frame.arrival.application
            )

        match name:
            case "__member__":
                self._solver.watch(first, member_of)
            case "__class_of__":
                flow.each(first, cell, lambda v: Class(v.type, v.is_open) if isinstance(v, Instance) else UNKNOWN)
            case "__as_mapping__":
                flow.each(first, cell, lambda v: v if is_mapping(v) else UNKNOWN)
            case "__bound__":
                flow.each(first, cell, bound)
            case "__property__":
                flow.each(first, cell, lambda getter: Getter(getter) if isinstance(getter, Function) else UNKNOWN)
            case _:
                raise LookupError(f"a model calls {name}, which does not exist")

    def _of_library(self, cell: Cell, callee: Foreign, application: Application) -> None:
        """The server leads to its declaration, which says whether it can return something of ours."""
        call = application.call
        if not call or is_model(call.scope.path):
            return self._solver.add(cell, UNKNOWN)
        if callee.name.count("()") >= _LONGEST_WAY:
            return self._solver.cut(cell)
        self._solver.add(cell, Foreign(f"{callee.name}()", application))
        place = self._asked_at.setdefault(callee.name, self._flow.sources.document(call.scope.path).place(call.offset))

        def decide() -> None:
            declared = [one for at in self._bindings[place].outside if (one := self._binder.dependency_at(at))]
            returns = (_RETURNS.fullmatch(one.declaration.signature) for one in declared if not one.is_type)
            is_class = any(one.is_type for one in declared)
            if not is_class and not (declared and all(said and not _VAGUE.search(said[1]) for said in returns)):
                self._solver.add(cell, UNKNOWN)

        return self._solver.after(self._bound, [place], decide)

    async def _bind(self, places: list[Place]) -> None:
        self._bindings |= await self._binder.bind(places)


def _depth_of(value: Value | None) -> int:
    frame = value.frame if isinstance(value, Collection) else value.closure if isinstance(value, Function) else None
    return frame.depth + 1 if frame else 0
