"""The only caller of the judge."""

from collections.abc import Collection, Iterable, Sequence

from bridge.binding.binder import Binder
from bridge.binding.hierarchy import Hierarchy
from bridge.binding.judge import Case, Judge, Verdict
from bridge.binding.overrides import Overrides
from bridge.binding.receivers import Receivers
from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import EdgeSource, Exclusion, Inquiry, Known, OpenCall
from bridge.graph.sources.names.incoming import UseFinder
from bridge.graph.sources.names.outgoing import CallFinder
from bridge.index.document import Entity
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader
from bridge.reading.servers import Servers


class NameSource(EdgeSource):
    kinds = ROLES

    def __init__(
        self, reader: Reader, servers: Servers, binder: Binder, hierarchy: Hierarchy, overrides: Overrides
    ) -> None:
        self._uses = UseFinder(reader, servers, binder, hierarchy)
        self._calls = CallFinder(reader, binder, hierarchy, overrides)
        self._judge = Judge(reader, hierarchy, overrides, Receivers(reader, servers, binder, hierarchy))

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge | Exclusion]:
        symbols = [target for target in inquiry.targets if not target.is_file]
        searches = await self._uses.search(symbols, ROLES & inquiry.relation.kinds, inquiry.scope)
        cases = await self._uses.cases(searches)
        unnamed = {search.target: search.unnamed for search in searches}
        claims: list[Edge | Exclusion] = [Exclusion(s.target, site) for s in searches for site in s.plainly_other]
        async for case, verdict in paced(zip(cases, await self._judge.decide(cases), strict=True)):
            if verdict:
                claims.append(_edge(case.occurrence.caller, case, verdict))
            elif case.occurrence.place not in unnamed[case.target]:
                claims.append(Exclusion(case.target, case.occurrence))
        return claims

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge | OpenCall]:
        cases, calls = await self._calls.cases(callers, among)
        verdicts = zip(cases, await self._judge.decide([case for _, case in cases]), strict=True)
        return [*calls, *(_edge(caller, case, verdict) for (caller, case), verdict in verdicts if verdict)]


def _edge(dependent: Entity, case: Case, verdict: Verdict) -> Edge:
    target, site, _ = case
    kind = "call" if target.kind == "property" and site.role in ("read", "write") else site.role
    return Edge(dependent, target, kind, verdict.confidence, site, None, *verdict[1:])
