"""Sites that no server could bind, settled by following values; and calls of a function under another name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from bridge.base.facts.expressions import Applied
from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import HANDED_ON, EdgeSource, FlowVerdict, Inquiry, Known, OpenCall, Opening
from bridge.graph.sources.flow.doubts import Doubts, symbol_of
from bridge.index.document import Entity
from bridge.index.generated import is_built_path
from bridge.languages.imports import export_names
from bridge.languages.language import standard_names
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.judge import MISMATCHED
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.binding.sole import SoleNames
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model
from bridge.semantics.flow.evaluator import Evaluator
from bridge.semantics.flow.values import Application, Arrival
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_EFFORT = 20_000
_EFFORT_IN_A_WALK = 3000
_EFFORT_PER_SITE = 30
_MOST_UNLIKELY = 200
_MOST_UNLIKELY_IN_A_WALK = 25
_MANY_SITES = 40
_LATE_START = 4
_HEAD_START = 3

_Site = tuple[str, int]


class FlowSource(EdgeSource):
    kinds = ROLES
    is_costly = True

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy
        self._sole = SoleNames(reader, hierarchy)

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge | Opening | FlowVerdict]:
        claims: list[Edge | Opening | FlowVerdict] = []
        async for target in paced(inquiry.targets):
            # A walk follows a site whatever is thought of it, so settling one is worth less there.
            claims += await self._settled(known[target], is_walk=not inquiry.relation.needs_site)
        code = (one for one in inquiry.targets if (one.is_callable or one.is_type) and "call" in inquiry.relation.kinds)
        async for target in paced(one for one in code if self._reader.languages[one.language].models):
            uses, guesses = self._handed_on(target, known[target])
            guesses = await self._holding(target, guesses) if guesses else []
            if not (uses or guesses or export_names(self._reader.snapshot, target)):
                continue
            flow = self._evaluator()
            with flow.solver.starting_at(-_HEAD_START):
                pursued = flow.call_sites.from_uses(target, uses + guesses)
            await flow.solver.solve(_EFFORT)
            claims += self._calls_by_value(target, pursued.arrivals, inquiry, known[target])
            # A walk goes on from a guess in any case, as it does where guesses are not followed at all.
            if pursued.is_cut and (uses or not guesses or inquiry.relation.needs_site):
                claims += self._left_unfollowed(target, uses + guesses, inquiry)
        return claims

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge | FlowVerdict | OpenCall]:
        return [claim async for one in paced(callers) for claim in await self._from(one, known[one], among)]

    async def _from(
        self, caller: Entity, edges: Collection[Edge], among: Collection[Entity] | None
    ) -> list[Edge | FlowVerdict | OpenCall]:
        claims: list[Edge | FlowVerdict | OpenCall] = [*await self._settled(edges, is_walk=True)]
        flow = self._evaluator()
        calls = _indirect_calls(flow, caller, edges) if among is None else ()
        indirect = [(self._site(call), flow.value(call.callee)) for call in calls]
        await flow.solver.solve(_EFFORT + _EFFORT_PER_SITE * len(indirect))
        async for site, callees in paced(indirect):
            targets = filter(None, (symbol_of(self._reader, value) for value in callees.values))
            claims += [Edge(caller, target, "call", "dispatch", site, "flow") for target in targets]
            if callees.is_cut and site.name:
                claims.append(OpenCall(caller, site, is_external=False, is_cut=True))
        return claims

    def _evaluator(self) -> Evaluator:
        """A new one for each effort, since a cell that was cut stays so."""
        return Evaluator(self._reader, self._binder, self._hierarchy)

    def _handed_on(self, target: Entity, edges: Iterable[Edge]) -> tuple[list[_Site], list[_Site]]:
        """The uses that hand a function or a class on, and those that may."""
        language = self._reader.languages[target.language]
        edges = (e for e in edges if e.kind == "read" and e.site and not e.is_aside)
        # `Order.objects` and `order.total.__name__` hand nothing on.
        reads = [e for e in edges if not _has_member_taken(e.written) or language.hooks.calls_with_receiver]
        # A selector picks an action out of a store that no server can type. Each call is checked by its values.
        may_guess = target.is_member and language.hooks.keys_are_members
        guesses = [e.written.key for e in reads if e.confidence == "possible" and may_guess]
        return [e.written.key for e in reads if e.confidence != "possible"], guesses

    async def _holding(self, target: Entity, sites: list[_Site]) -> list[_Site]:
        """Those at which it may arrive. From any other, no call could be shown to be its."""
        flow = self._evaluator()
        read = {site: flow.sources.named_at(*site) for site in sites if flow.sources.is_followed(site[0])}
        cells = {site: flow.value(expression) for site, expression in read.items() if expression}
        await flow.solver.solve(_EFFORT + _EFFORT_PER_SITE * len(cells))
        return [
            site
            for site, cell in cells.items()
            if cell.is_cut or any(symbol_of(self._reader, value) == target for value in cell.values)
        ]

    def _calls_by_value(self, target: Entity, arrivals: Cell, inquiry: Inquiry, known: Collection[Edge]) -> list[Edge]:
        made = [one.application for one in arrivals.values if isinstance(one, Arrival)]
        calls = [(self._site(one.call), one) for one in made if one.call and not is_model(one.call.scope.path)]
        givers = {edge.dependent for edge in known if edge.kind == "read" and not edge.is_aside}
        own = {site.key for site, one in calls if self._giver(one) not in givers}
        wanted = (s for s, _ in calls if not inquiry.scope or inquiry.scope.admits_at(s.document, s.offset))
        # A call with no name, such as `require("./x")()`, may be known already at another column.
        bound = (e.site for e in known if e.kind == "call" and e.confidence == "resolved")
        lines = {site.place[:2] for site in bound if site}
        new = (site for site in wanted if site.name or site.place[:2] not in lines)
        return [Edge(s.caller, target, "call", "dispatch", s, "flow", is_relayed=s.key not in own) for s in new]

    def _giver(self, made: Application) -> Entity | None:
        """Who passed the callee in, if the call is made before that one's call returns."""
        if not made.frame:
            return None
        while made.frame:
            if not (made.call and made.call.scope is made.frame.scope and made.frame.arrival):
                return None
            made = made.frame.arrival.application
        return self._site(made.call).caller if made.call and not is_model(made.call.scope.path) else None

    def _left_unfollowed(self, target: Entity, uses: list[_Site], inquiry: Inquiry) -> list[Opening]:
        """Calls under another name may be missing. Who asks where the name is written has lost none of those."""
        place = self._reader.document(uses[0][0]).place(uses[0][1]) if uses else target.place
        detail = f"{HANDED_ON}, as at {place.path}:{place.line}, and went too far to follow to every call"
        if inquiry.relation.needs_site and "import" in inquiry.relation.kinds:
            return [Opening(target, "escapes", f"it {detail}")]
        fix = "list those uses with `references --role read`, and read on from there"
        self._reader.caveats.gap("too_wide", f"{target.id} {detail}", fix, target.language)
        return []

    def _site(self, call: Applied) -> Occurrence:
        document = self._reader.document(call.scope.path)
        offset = max(call.offset, 0)
        return Occurrence(document, offset, document.word_at(offset), "call")

    async def _settled(self, edges: Iterable[Edge], *, is_walk: bool) -> list[FlowVerdict]:
        opened = sorted(filter(_is_open, edges), key=lambda edge: (edge.is_aside, -edge.likelihood))
        sole = await self._sole.among({edge.target for edge in opened})
        verdicts: list[FlowVerdict] = []
        # Only a search that runs to its end can make a call sure by its name, or leave a guess against it standing.
        groups: defaultdict[bool, list[Edge]] = defaultdict(list)
        counts = Counter[Entity]()
        for edge in opened:
            counts[edge.target] += edge.is_aside
            # Thousands of calls of `get` look like a dictionary's, and only the likeliest of them are followed.
            if edge.is_aside and counts[edge.target] > (_MOST_UNLIKELY_IN_A_WALK if is_walk else _MOST_UNLIKELY):
                verdicts.append(FlowVerdict(edge, "cut"))
            else:
                groups[not is_walk and edge.is_aside and edge.target not in sole].append(edge)
        for own in groups.values():
            doubts, counts = Doubts(self._evaluator()), Counter[Entity]()
            async for edge in paced(own):
                counts[edge.target] += 1
                is_minor = is_walk and (edge.is_aside or edge.target in sole)
                doubts.add(edge, _LATE_START if is_minor else counts[edge.target] // _MANY_SITES)
            effort = _EFFORT_IN_A_WALK if is_walk else _EFFORT
            verdicts += await doubts.settle(effort + _EFFORT_PER_SITE * len(own), sole)
        return [one for one in verdicts if not (is_walk and one.finding == "cut")]


def _indirect_calls(flow: Evaluator, caller: Entity, edges: Iterable[Edge]) -> Iterator[Applied]:
    """Those of a name that is no function's or class's."""
    sources, document = flow.sources, caller.document
    if not sources.is_followed(caller.path):
        return
    explained = {edge.written.offset for edge in edges if edge.target.is_callable or edge.target.is_type}
    standard = standard_names(sources.language(caller.path))
    for call in caller.calls():
        is_standard = call.name in standard and (call.receiver or not document.may_define(call.name))
        if call.offset in explained or is_standard or (caller.is_file and not document.enclosing(call.offset).is_file):
            continue
        if (name := sources.named_at(caller.path, call.offset)) and name.call:
            yield name.call


def _has_member_taken(site: Occurrence) -> bool:
    return site.document.near(site.offset).startswith(b".", site.offset + len(site.name.encode()))


def _is_open(edge: Edge) -> bool:
    is_settled = edge.confidence != "possible" or edge.through or edge.reason == MISMATCHED
    if not edge.site or is_settled or edge.is_unchecked:
        return False
    # Built code calls its own copy of a symbol, and a bundle is dear to follow.
    return not is_built_path(edge.site.document.path) or is_built_path(edge.target.path)
