"""Sites that no server could bind, settled by following values; and calls of a function under another name."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from bridge.binding.binder import Binder
from bridge.binding.hierarchy import Hierarchy
from bridge.binding.judge import MISMATCHED, THROUGH_OVERRIDE, UNLIKELY
from bridge.binding.occurrences import Occurrence
from bridge.binding.sole import SoleNames
from bridge.flow.cells import Cell
from bridge.flow.code import is_model
from bridge.flow.evaluator import Evaluator
from bridge.flow.values import UNKNOWN, Arrival, Class, Foreign, Function, Instance, Value
from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import EdgeSource, Inquiry, Known, OpenCall
from bridge.index.document import Entity
from bridge.index.generated import is_built_path
from bridge.languages.imports import DEFAULT
from bridge.languages.standard_names import standard_names
from bridge.model.expressions import Applied, Expression, Member, Variable
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader

_EFFORT = 20_000
_EFFORT_PER_SYMBOL = 1200
_EFFORT_PER_SITE = 30
_MOST_UNLIKELY = 25
_MANY_SITES = 40
_LATE_START = 4
_STEPS_AT_EACH_END = 3


class _Doubt(NamedTuple):
    edge: Edge
    expression: Expression
    arriving: Cell
    """The receiver's values, or for a bare name its own."""
    named: Cell
    """What the name means on each known receiver."""


class FlowSource(EdgeSource):
    kinds = ROLES
    is_costly = True

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._flow = Evaluator(reader, binder, hierarchy)
        self._sole = SoleNames(reader, hierarchy)

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        code = (one for one in inquiry.targets if (one.is_callable or one.is_type) and "call" in inquiry.relation.kinds)
        held = {one: cell async for one in paced(code) if (cell := self._held(one, known[one]))}
        edges = await self._settled((edge for target in inquiry.targets for edge in known[target]), len(held))
        async for target, arrivals in paced(held.items()):
            calls = (one.application.call for one in arrivals.values if isinstance(one, Arrival))
            sites = (self._site(call) for call in calls if call and not is_model(call.scope.path))
            wanted = (s for s in sites if not inquiry.scope or inquiry.scope.admits_at(s.document, s.offset))
            # A call with no name, such as `require("./x")()`, may be known already at another column.
            bound = (e.site for e in known[target] if e.kind == "call" and e.confidence == "resolved")
            lines = {site.place[:2] for site in bound if site}
            new = (site for site in wanted if site.name or site.place[:2] not in lines)
            edges += [Edge(site.caller, target, "call", "dispatch", site, "flow") for site in new]
        return edges

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge | OpenCall]:
        indirect = [
            (caller, call, self._flow.value(call.callee))
            async for caller in paced(callers if among is None else ())
            for call in self._indirect_calls(caller, known[caller])
        ]
        edges = await self._settled((edge for caller in callers for edge in known[caller]), len(indirect))
        async for caller, call, callees in paced(indirect):
            for target in filter(None, map(self._symbol_of, callees.values)):
                edges.append(Edge(caller, target, "call", "dispatch", self._site(call), "flow"))
        return edges

    def _held(self, target: Entity, edges: Iterable[Edge]) -> Cell | None:
        """The calls that come of handing a function or a class on."""
        language = self._reader.languages[target.language]
        # A selector picks an action out of a store that no server can type. Each call is checked by its values.
        may_guess = target.is_member and not language.hooks.item
        edges = (e for e in edges if e.kind == "read" and e.site and not e.is_aside)
        reads = (e.written for e in edges if may_guess or e.confidence != "possible")
        # `Order.objects` and `order.total.__name__` hand nothing on.
        uses = [site.key for site in reads if not _has_member_taken(site) or language.hooks.calls_with_receiver]
        is_exported = language.default_exports and any(
            one.target == target.name for one in target.document.facts.aliases
        )
        is_held = language.models and (uses or is_exported or target.name == DEFAULT)
        return self._flow.call_sites.from_uses(target, uses) if is_held else None

    def _indirect_calls(self, caller: Entity, edges: Iterable[Edge]) -> Iterator[Applied]:
        """Those of a name that is no function's or class's."""
        sources, document = self._flow.sources, caller.document
        if not sources.is_followed(caller.path):
            return
        explained = {edge.written.offset for edge in edges if edge.target.is_callable or edge.target.is_type}
        standard = standard_names(sources.language(caller.path))
        for call in caller.calls():
            is_standard = call.name in standard and (call.receiver or not document.may_define(call.name))
            if (
                call.offset in explained
                or is_standard
                or (caller.is_file and not document.enclosing(call.offset).is_file)
            ):
                continue
            name = sources.named_at(caller.path, call.offset)
            yield from (
                user for user in (name.users if name else ()) if isinstance(user, Applied) and user.callee is name
            )

    def _site(self, call: Applied) -> Occurrence:
        document = self._reader.document(call.scope.path)
        offset = max(call.offset, 0)
        return Occurrence(document, offset, document.word_at(offset), "call")

    def _symbol_of(self, value: Value) -> Entity | None:
        if isinstance(value, Class):
            return value.type
        if not isinstance(value, Function) or is_model(value.path):
            return None
        around = self._reader.document(value.path).around(value.body)
        return next((one for one in around if one.declaration.body == value.body and one.is_callable), None)

    async def _settled(self, edges: Iterable[Edge], others: int) -> list[Edge]:
        """It also solves the `others` that were asked for."""
        opened = sorted(filter(_is_open, edges), key=lambda edge: (edge.is_aside, -edge.likelihood))
        targets = {edge.target for edge in opened}
        sole = await self._sole.among(targets)
        doubts: list[_Doubt] = []
        counts: Counter[tuple[Entity, bool]] = Counter()
        async for edge in paced(opened):
            counts[edge.target, edge.is_aside] += 1
            # Thousands of calls of `get` look like a dictionary's, and only the likeliest of them are followed.
            if not edge.is_aside or counts[edge.target, True] <= _MOST_UNLIKELY:
                is_minor = edge.is_aside or edge.target in sole
                with self._flow.solver.starting_at(
                    _LATE_START if is_minor else counts[edge.target, False] // _MANY_SITES
                ):
                    doubts += filter(None, [self._doubt(edge)])
        if not (doubts or others):
            return []
        await self._flow.solver.solve(
            _EFFORT + _EFFORT_PER_SYMBOL * len(targets) + _EFFORT_PER_SITE * (len(doubts) + others)
        )
        await self._hierarchy.load(map(self._hierarchy.owner, targets))
        return [edge async for doubt in paced(doubts) if (edge := self._verdict(doubt, doubt.edge.target in sole))]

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

    def _verdict(self, doubt: _Doubt, is_sole: bool) -> Edge | None:
        edge, target = doubt.edge, doubt.edge.target
        is_unknown = UNKNOWN in doubt.arriving.values or UNKNOWN in doubt.named.values
        others = [value for value in doubt.arriving.values if value is not UNKNOWN]
        if proof := next((one for one in others if self._leads_to(one, doubt)), None):
            trail = self._trail(doubt.arriving, proof, edge.written)
            return edge._replace(confidence="dispatch", through="flow", reason=None, likelihood=0, trail=trail)
        language = self._reader.languages[target.language]
        symbols = filter(None, map(self._symbol_of, doubt.named.values))
        if any(language.are_build_variants(target, one) for one in symbols):
            return None
        # An import that leads nowhere may be of ours, and an object that lacks the name says nothing of who has it.
        is_unresolved = any(isinstance(one, Foreign) and not one.made_by for one in others)
        if doubt.named.values and not (is_unknown or is_unresolved):
            is_override = any(self._inherits(one, target) for one in others)
            if is_override:
                return edge._replace(confidence="dispatch", through="flow", reason=THROUGH_OVERRIDE, likelihood=0)
            return edge._replace(
                through="flow", reason=UNLIKELY, named=False, trail=self._trail(doubt.arriving, others[0], edge.written)
            )
        is_foreign = any(not self._inherits(one, target) for one in others)
        if (
            is_sole
            and not (is_foreign or edge.is_contested)
            and edge.kind == "call"
            and isinstance(doubt.expression, Member)
        ):
            return edge._replace(confidence="dispatch", through="sole", reason=None, likelihood=0)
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


def _has_member_taken(site: Occurrence) -> bool:
    return site.document.data.startswith(b".", site.offset + len(site.name.encode()))


def _is_open(edge: Edge) -> bool:
    is_settled = edge.confidence != "possible" or edge.through or edge.reason == MISMATCHED
    if not edge.site or is_settled or edge.is_unchecked:
        return False
    # Built code calls its own copy of a symbol, and a bundle is dear to follow.
    return not is_built_path(edge.site.document.path) or is_built_path(edge.target.path)
