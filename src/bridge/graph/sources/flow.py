"""Sites that no server could bind, settled by following values; and calls of a function under another name."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from bridge.binding.binder import Binder
from bridge.binding.hierarchy import Hierarchy
from bridge.binding.judge import MISMATCHED, THROUGH_OVERRIDE, UNLIKELY
from bridge.binding.sole import SoleNames
from bridge.flow.cells import Cell
from bridge.flow.evaluator import Evaluator
from bridge.flow.values import UNKNOWN, Class, Foreign, Function, Instance, Value
from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import EdgeSource, Inquiry, Known, OpenCall
from bridge.index.document import Entity
from bridge.model.expressions import Expression, Member, Variable
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader

_EFFORT = 60_000
_EFFORT_PER_SITE = 150


class _Doubt(NamedTuple):
    edge: Edge
    expression: Expression
    arriving: Cell
    """The receiver's values, or for a bare name its own."""
    named: Cell
    """What the name means on each known receiver."""


class FlowSource(EdgeSource):
    kinds = ROLES

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._flow = Evaluator(reader, binder, hierarchy)
        self._sole = SoleNames(reader, hierarchy)

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        return await self._settled(edge for target in inquiry.targets for edge in known[target])

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge | OpenCall]:
        return await self._settled(edge for caller in callers for edge in known[caller])

    async def _settled(self, edges: Iterable[Edge]) -> list[Edge]:
        doubts = [doubt async for edge in paced(list(edges)) if (doubt := self._doubt(edge))]
        if not doubts:
            return []
        await self._flow.solver.solve(_EFFORT + _EFFORT_PER_SITE * len(doubts))
        sole = await self._sole.among({doubt.edge.target for doubt in doubts})
        await self._hierarchy.load(map(self._hierarchy.owner, {doubt.edge.target for doubt in doubts}))
        return [edge async for doubt in paced(doubts) if (edge := self._verdict(doubt, doubt.edge.target in sole))]

    def _doubt(self, edge: Edge) -> _Doubt | None:
        flow, site = self._flow, edge.site
        if not site or edge.confidence != "possible" or edge.is_unchecked or edge.through or edge.reason == MISMATCHED:
            return None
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

    def _verdict(self, doubt: _Doubt, is_sole: bool) -> Edge | None:
        edge, target = doubt.edge, doubt.edge.target
        is_unknown = UNKNOWN in doubt.arriving.values or UNKNOWN in doubt.named.values
        others = [value for value in doubt.arriving.values if value is not UNKNOWN]
        if any(self._is(value, target) for value in doubt.named.values) or any(
            self._has(one, target) for one in others
        ):
            return edge._replace(confidence="dispatch", through="flow", reason=None, likelihood=0)
        # An import that leads nowhere may be of ours, and an object that lacks the name says nothing of who has it.
        is_unresolved = any(isinstance(one, Foreign) and not one.made_by for one in others)
        if doubt.named.values and not (is_unknown or is_unresolved):
            is_override = any(self._inherits(one, target) for one in others)
            if is_override:
                return edge._replace(confidence="dispatch", through="flow", reason=THROUGH_OVERRIDE, likelihood=0)
            return edge._replace(through="flow", reason=UNLIKELY, named=False)
        is_foreign = any(not self._inherits(one, target) for one in others)
        if is_sole and not is_foreign and edge.kind == "call" and isinstance(doubt.expression, Member):
            return edge._replace(confidence="dispatch", through="sole", reason=None, likelihood=0)
        return None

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
