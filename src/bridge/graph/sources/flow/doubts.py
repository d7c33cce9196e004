"""What following values says of the sites that no server could bind."""

from collections.abc import Collection
from typing import NamedTuple

from bridge.base.facts.expressions import Expression, Member, Variable
from bridge.graph.edges import Edge
from bridge.graph.source import FlowVerdict
from bridge.index.document import Entity
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model
from bridge.semantics.flow.evaluator import Evaluator
from bridge.semantics.flow.values import UNKNOWN, Class, Foreign, Function, Instance, Value
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_STEPS_AT_EACH_END = 3


class _Doubt(NamedTuple):
    edge: Edge
    expression: Expression
    arriving: Cell
    """The receiver's values, or for a bare name its own."""
    named: Cell
    """What the name means on each known receiver. It is cut if `arriving` is."""


class Doubts:
    """Sites that are followed together, and share one effort."""

    def __init__(self, flow: Evaluator) -> None:
        self._flow = flow
        self._reader = flow.reader
        self._hierarchy = flow.hierarchy
        self._doubts: list[_Doubt] = []
        self._unread: list[Edge] = []

    def add(self, edge: Edge, depth: int = 0) -> None:
        """From a greater depth it is followed later, and less far."""
        with self._flow.solver.starting_at(depth):
            if self._flow.sources.is_left_out(edge.written.document.path):
                self._unread.append(edge)
            elif doubt := self._doubt(edge):
                self._doubts.append(doubt)

    async def settle(self, effort: int, sole: Collection[Entity]) -> list[FlowVerdict]:
        await self._hierarchy.load(self._hierarchy.owner(doubt.edge.target) for doubt in self._doubts)
        await self._flow.solver.solve(effort, lambda: all(map(self._proof, self._doubts)))
        found = [self._verdict(doubt, doubt.edge.target in sole) async for doubt in paced(self._doubts)]
        return [*filter(None, found), *(FlowVerdict(edge, "cut") for edge in self._unread)]

    def _proof(self, doubt: _Doubt) -> Value | None:
        return next((one for one in doubt.arriving.values if one is not UNKNOWN and self._leads_to(one, doubt)), None)

    def _trail(self, cell: Cell, value: Value, site: Occurrence) -> tuple[Occurrence, ...]:
        """One step for each line, and of many the first and the last."""
        steps: dict[tuple[str, int], Occurrence] = {}
        for path, offset in self._flow.solver.trail(cell, value):
            if not is_model(path) and offset >= 0:
                step = Occurrence(self._reader.document(path), offset, "", "read")
                steps.setdefault(step.place[:2], step)
        steps.pop(site.place[:2], None)
        kept = list(steps.values())
        return (*kept[:_STEPS_AT_EACH_END], *kept[_STEPS_AT_EACH_END:][-_STEPS_AT_EACH_END:])

    def _doubt(self, edge: Edge) -> _Doubt | None:
        flow, site = self._flow, edge.written
        path = site.document.path
        expression = flow.sources.named_at(path, site.offset) if flow.sources.is_followed(path) else None
        if isinstance(expression, Variable):
            return _Doubt(edge, expression, flow.value(expression), flow.value(expression))
        if not isinstance(expression, Member):
            return None
        receivers = flow.value(expression.of)

        def fill(cell: Cell) -> None:
            flow.each(receivers, cell, lambda one: None if one is UNKNOWN else flow.member(one, expression.name, path))

        return _Doubt(edge, expression, receivers, flow.solver.cell(("site", expression), fill))

    def _verdict(self, doubt: _Doubt, is_sole: bool) -> FlowVerdict | None:
        edge, target = doubt.edge, doubt.edge.target
        is_unknown = UNKNOWN in doubt.arriving.values or UNKNOWN in doubt.named.values
        others = [value for value in doubt.arriving.values if value is not UNKNOWN]
        if proof := self._proof(doubt):
            return FlowVerdict(edge, "arrives", self._trail(doubt.arriving, proof, edge.written))
        # All other verdicts rest on what did not arrive.
        if doubt.named.is_cut:
            return FlowVerdict(edge, "cut")
        language = self._reader.languages[target.language]
        symbols = filter(None, (symbol_of(self._reader, value) for value in doubt.named.values))
        if any(language.are_build_variants(target, one) for one in symbols):
            return None
        # An import that leads nowhere may be of ours, and an object that lacks the name says nothing of who has it.
        is_unresolved = any(isinstance(one, Foreign) and not one.made_by for one in others)
        if doubt.named.values and not (is_unknown or is_unresolved or doubt.named.is_partial):
            if any(self._inherits(one, target) for one in others):
                return FlowVerdict(edge, "overridden")
            return FlowVerdict(edge, "other", self._trail(doubt.arriving, others[0], edge.written))
        is_foreign = any(not self._inherits(one, target) for one in others)
        if (
            is_sole
            and not (is_foreign or edge.is_contested)
            and edge.kind == "call"
            and isinstance(doubt.expression, Member)
        ):
            return FlowVerdict(edge, "sole")
        return None

    def _leads_to(self, arriving: Value, doubt: _Doubt) -> bool:
        target, expression = doubt.edge.target, doubt.expression
        if not isinstance(expression, Member):
            return self._is(arriving, target)
        members = self._flow.member(arriving, expression.name, expression.scope.path).values
        return any(self._is(member, target) for member in members) or self._has(arriving, target)

    def _is(self, value: Value, target: Entity) -> bool:
        if isinstance(value, Class):
            return value.type == target
        return isinstance(value, Function) and (value.path, value.body) == (target.path, target.declaration.body)

    def _has(self, receiver: Value, target: Entity) -> bool:
        """For a field or a property, whose own value says nothing of where it was read."""
        hierarchy, owner = self._hierarchy, self._hierarchy.owner(target)
        if (
            target.is_callable
            or not owner
            or not isinstance(receiver, Instance | Class)
            or not hierarchy.is_loaded(receiver.type)
        ):
            return False
        if receiver.is_open and hierarchy.extends(owner, receiver.type):
            return True
        return hierarchy.has(receiver.type, target) or (
            target.is_assigned and owner in hierarchy.lineage(receiver.type)
        )

    def _inherits(self, receiver: Value, target: Entity) -> bool:
        hierarchy, owner = self._hierarchy, self._hierarchy.owner(target)
        is_object = isinstance(receiver, Instance | Class) and hierarchy.is_loaded(receiver.type)
        return is_object and isinstance(receiver, Instance | Class) and owner in hierarchy.lineage(receiver.type)


def symbol_of(reader: Reader, value: Value) -> Entity | None:
    if isinstance(value, Class):
        return value.type
    if not isinstance(value, Function) or is_model(value.path):
        return None
    around = reader.document(value.path).around(value.body)
    return next((one for one in around if one.declaration.body == value.body and one.is_callable), None)
