"""Alternatives, operators and templates."""

import re
from collections.abc import Callable

from bridge.base.facts.expressions import Combined, Constant, Display, Expression, Slot
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.parts import Evaluating
from bridge.semantics.flow.values import (
    ANY_TEXT,
    ANYTHING,
    OTHER,
    UNKNOWN,
    Application,
    Collection,
    Frame,
    Instance,
    Number,
    Text,
    Value,
)

_LONGEST = 400
_BRACE_FIELD = re.compile(r"\{(\w*)[^{}]*\}")
_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?\d*[sdir]")
_HOLE = re.compile("\2()")
_TRIMS: dict[str, Callable[[str, str], str]] = {
    "strip": str.strip,
    "lstrip": str.lstrip,
    "rstrip": str.rstrip,
    "removeprefix": str.removeprefix,
    "removesuffix": str.removesuffix,
}
_CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "toLowerCase": str.lower,
    "toUpperCase": str.upper,
}
TEXT_METHODS = frozenset({"format", "join", "concat", "replace", "replaceAll", "toString", *_TRIMS, *_CASES})


class TextMethod(Value, frozen=True):
    text: str
    name: str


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


def joined(flow: Evaluating, parts: list[Expression], frame: Frame | None, *, skips_segments: bool = False) -> Cell:
    """Every text that the parts make, one after the other. A query string is not worked out."""

    def fill(cell: Cell) -> None:
        def append_to(start: Value) -> None:
            text = text_of(start)
            is_segment = text.endswith("/") and bool(text.strip("/" + ANYTHING)) and not isinstance(parts[-1], Constant)
            if "?" in text or (is_segment and skips_segments):
                return flow.solver.add(cell, _text(text + ANYTHING))
            last = flow.value(parts[-1], frame)
            flow.solver.must_hold(last)
            # An empty segment is a field's first value, and not the one that is sent.
            return flow.each(last, cell, lambda end: _text(text + (text_of(end) or ANYTHING * is_segment)))

        if len(parts) == 1:
            return append_to(Text(""))
        return flow.solver.watch(joined(flow, parts[:-1], frame, skips_segments=skips_segments), append_to)

    return flow.solver.cell(("joined", *parts, frame), fill)


def percent(flow: Evaluating, expression: Combined, frame: Frame | None) -> Cell:
    """Of `template % values`."""
    template, given = expression.operands[0], expression.operands[-1]
    slots = given.slots if isinstance(given, Display) else [Slot(given)]

    def fill(cell: Cell) -> None:
        flow.each(
            flow.value(template, frame),
            cell,
            lambda one: _filled(flow, _PERCENT_FIELD, one.text, slots, frame) if isinstance(one, Text) else UNKNOWN,
        )

    return flow.solver.cell(("percent", expression, frame), fill)


def call_text_method(flow: Evaluating, method: TextMethod, application: Application) -> Cell:
    slots, frame = application.call.arguments if application.call else [], application.frame
    text, name = method.text, method.name
    written = slots[0].value.value if slots and isinstance(slots[0].value, Constant) else None

    def fill(cell: Cell) -> None:
        if name == "format":
            flow.solver.watch(_filled(flow, _BRACE_FIELD, text, slots, frame), cell)
        elif name == "join" and slots and isinstance(listed := slots[0].value, Display) and listed.is_ordered:
            flow.solver.watch(
                _filled(flow, _BRACE_FIELD, text.join(["{}"] * len(listed.slots)), listed.slots, frame), cell
            )
        elif name == "concat":
            flow.solver.watch(_filled(flow, _BRACE_FIELD, text + "{}" * len(slots), slots, frame), cell)
        elif name.startswith("replace") and slots[1:]:
            sought = flow.value(slots[0].value, frame)
            flow.solver.must_hold(sought)
            flow.each(sought, cell, replaced)
        elif name in _CASES:
            flow.solver.add(cell, Text(_CASES[name](text)))
        elif name in _TRIMS and isinstance(written, str):
            flow.solver.add(cell, Text(_TRIMS[name](text, written)))
        else:
            flow.solver.add(cell, ANY_TEXT if name == "join" else Text(text))

    def replaced(old: Value) -> Cell | Value:
        # A regular expression most often tidies slashes.
        if not (isinstance(old, Text) and old.text and old.text in text):
            return Text(text)
        return _filled(flow, _HOLE, text.replace(old.text, "\2", 1), slots[1:2], frame)

    return flow.solver.cell((method, application), fill)


def _filled(flow: Evaluating, field: re.Pattern[str], template: str, slots: list[Slot], frame: Frame | None) -> Cell:
    """The field's first group is its name or its position, if it has one."""
    if not slots:
        return flow.solver.cell(Text(template), lambda cell: flow.solver.add(cell, Text(template)))
    scope, unnamed = slots[0].value.scope, [slot.value for slot in slots if not (slot.key or slot.spread)]
    given = {slot.key: slot.value for slot in slots} | {str(place): value for place, value in enumerate(unnamed)}
    parts: list[Expression] = []
    for number, piece in enumerate(field.split(template)):
        unknown = Expression(scope, 0, [])
        parts.append(given.get(piece or str(number // 2), unknown) if number % 2 else Constant(scope, 0, [], piece))
    return joined(flow, parts, frame)


def text_of(value: Value) -> str:
    return value.text if isinstance(value, Text) else str(value.number) if isinstance(value, Number) else ANYTHING


def _text(text: str) -> Text:
    return Text(text.replace(ANYTHING * 2, ANYTHING)) if len(text) < _LONGEST else ANY_TEXT
