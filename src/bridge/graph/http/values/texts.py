"""Value flow for texts: it knows what is done to them, asks no server about libraries, and guesses at no object."""

from collections.abc import Callable

from bridge.base.facts.expressions import Applied, CodeScope, Combined, Expression
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.evaluator import Evaluator
from bridge.semantics.flow.texts import TEXT_METHODS, TextMethod, call_text_method, joined, percent
from bridge.semantics.flow.values import UNKNOWN, Application, Foreign, Frame, Text, Value
from bridge.semantics.reader import Reader


class TextEvaluator(Evaluator):
    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy, *, skips_segments: bool = False) -> None:
        """With `skips_segments`, what follows a slash is unknown unless it is written out. That is most of the work."""
        super().__init__(reader, binder, hierarchy, joins_texts=True)
        self._skips_segments = skips_segments
        self._unknown = self.holding(UNKNOWN)

    def holding(self, value: Value) -> Cell:
        return self.solver.cell(("holding", value), lambda cell: self.solver.add(cell, value))

    def derived(self, source: Cell, key: object, derive: Callable[[Value], Cell | Value | None]) -> Cell:
        return self.solver.cell(("derived", source, key), lambda cell: self.each(source, cell, derive))

    def value(self, expression: Expression, frame: Frame | None = None) -> Cell:
        if isinstance(expression, Combined) and expression.how in ("text", "+"):
            return joined(self, expression.operands, frame, skips_segments=self._skips_segments)
        if isinstance(expression, Combined) and expression.how == "%":
            return percent(self, expression, frame)
        return super().value(expression, frame)

    def member(self, owner: Value, name: str, path: str) -> Cell:
        if isinstance(owner, Text) and name in TEXT_METHODS:
            return self.holding(TextMethod(owner.text, name))
        return self._unknown if owner is UNKNOWN else super().member(owner, name, path)

    def result(self, callee: Value, application: Application, path: str) -> Cell:
        if isinstance(callee, TextMethod):
            return call_text_method(self, callee, application)
        if isinstance(callee, Foreign) and not callee.name.startswith("__") and application.call:
            return self._of_library(callee, application, application.call)
        return super().result(callee, application, path)

    def is_run_by_harness(self, scope: CodeScope) -> bool:
        entity = self.sources.entity(scope)
        return bool(entity and (entity.is_test_case or entity.is_fixture))

    def _of_library(self, callee: Foreign, application: Application, call: Applied) -> Cell:
        # The first call says whose it is and the last what it is. Without those between, no chain is endless.
        first, called, rest = callee.name.partition("()")
        last = rest.rpartition("()")[2]
        return self.holding(Foreign(f"{first}{called}{'.' + last.rpartition('.')[2] if last else ''}()", application))
