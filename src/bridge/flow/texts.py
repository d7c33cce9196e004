"""Alternatives, operators and templates."""

from bridge.flow.cells import Cell
from bridge.flow.parts import Evaluating
from bridge.flow.values import ANY_TEXT, ANYTHING, OTHER, UNKNOWN, Collection, Frame, Instance, Number, Text, Value
from bridge.model.expressions import Combined, Expression

_LONGEST = 400


def combine(flow: Evaluating, cell: Cell, expression: Combined, frame: Frame | None, *, joins_texts: bool) -> None:
    solver, path = flow.solver, expression.scope.path
    if expression.how == "either":
        for operand in expression.operands:
            solver.watch(flow.value(operand, frame), cell)
        return
    if joins_texts and expression.how in ("text", "+"):
        solver.watch(joined(flow, expression.operands, frame), cell)
        return
    if expression.how == "text":
        solver.add(cell, ANY_TEXT)
        return

    def operate(value: Value) -> None:
        if isinstance(value, Instance):
            flow.invoke(
                value, flow.sources.language(path).hooks.operators.get(expression.how, ""), (UNKNOWN,), cell, path
            )
        else:
            is_kept = isinstance(value, Collection) or value is UNKNOWN
            solver.add(cell, value if is_kept else ANY_TEXT if isinstance(value, Text) else OTHER)

    solver.watch(flow.value(expression.operands[0], frame), operate)
    if expression.how in ("+", "|"):
        flow.each(flow.value(expression.operands[-1], frame), cell, lambda v: v if isinstance(v, Collection) else None)


def joined(flow: Evaluating, parts: list[Expression], frame: Frame | None) -> Cell:
    """Every text that the parts make, one after the other."""

    def fill(cell: Cell) -> None:
        last = flow.value(parts[-1], frame)
        flow.solver.must_hold(last)
        if len(parts) == 1:
            return flow.each(last, cell, lambda value: Text(text_of(value)))

        def append_to(start: Value) -> None:
            flow.each(last, cell, lambda end: _text(text_of(start) + text_of(end)))

        return flow.solver.watch(joined(flow, parts[:-1], frame), append_to)

    return flow.solver.cell(("joined", *parts, frame), fill)


def text_of(value: Value) -> str:
    return value.text if isinstance(value, Text) else str(value.number) if isinstance(value, Number) else ANYTHING


def _text(text: str) -> Text:
    return Text(text.replace(ANYTHING * 2, ANYTHING)) if len(text) < _LONGEST else ANY_TEXT
