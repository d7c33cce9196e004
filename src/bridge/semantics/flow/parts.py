"""What the parts of the evaluator ask of each other."""

from collections.abc import Callable, Iterable
from typing import Protocol

from bridge.base.facts.expressions import CodeScope, Expression
from bridge.index.document import Entity
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.flow.cells import Cell, Solver
from bridge.semantics.flow.code import Sources
from bridge.semantics.flow.values import UNKNOWN, Application, Frame, Value
from bridge.semantics.reader import Reader


class Evaluating(Protocol):
    reader: Reader
    hierarchy: Hierarchy
    solver: Solver
    sources: Sources
    joins_texts: bool

    def value(self, expression: Expression, frame: Frame | None = None) -> Cell: ...

    def variable(self, scope: CodeScope, name: str, frame: Frame | None) -> Cell: ...

    def exported(self, path: str, name: str) -> Cell: ...

    def modelled(self, path: str, module: str, name: str) -> Cell | None: ...

    def member(self, owner: Value, name: str, path: str) -> Cell: ...

    def item(self, owner: Value, key: str | int | None, path: str) -> Cell: ...

    def element(self, owner: Value, path: str) -> Cell: ...

    def result(self, callee: Value, application: Application, path: str) -> Cell: ...

    def callers(self, scope: CodeScope) -> Cell: ...

    def argument(self, scope: CodeScope, frame: Frame | None, position: int | None, name: str | None) -> Cell: ...

    def declared(self, annotation: Expression, frame: Frame | None) -> Cell: ...

    def each(self, source: Cell, target: Cell, derive: Callable[[Value], Cell | Value | None]) -> None: ...

    def invoke(self, owner: Value, method: str, values: tuple[Value, ...], target: Cell, path: str) -> None: ...

    def find_insertions(
        self, holder: Cell, name: str, paths: Iterable[str], scope: CodeScope | None, frame: Frame | None
    ) -> None: ...

    def with_bases(self, types: Iterable[Entity], work: Callable[[], object]) -> None: ...

    def with_heirs(self, one: Entity, cell: Cell, work: Callable[[list[Entity]], object]) -> None: ...


def or_declared(flow: Evaluating, cell: Cell, annotation: Expression, *, is_empty: bool = False) -> None:
    """An annotation stands for every subclass, so it counts only where the values themselves cannot be followed."""
    if is_empty:
        flow.solver.watch(flow.declared(annotation, None), cell)
    else:
        flow.each(cell, cell, lambda value: flow.declared(annotation, None) if value is UNKNOWN else None)
