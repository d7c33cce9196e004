"""Sites that hold the name, bound by a server. This is the only caller of the judge."""

from collections.abc import Collection, Iterable, Sequence

from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import EdgeSource, Exclusion, Inquiry, Known, OpenCall
from bridge.graph.sources.names.incoming import UseFinder
from bridge.graph.sources.names.outgoing import CallFinder
from bridge.graph.sources.names.unnamed import is_followed, is_held
from bridge.index.document import Entity
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.judge import UNLIKELY, Case, Judge, Verdict
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.binding.overrides import Overrides
from bridge.semantics.binding.receivers import Receivers
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers

_HELD_MEMBER = Verdict("possible", UNLIKELY, is_contested=True)


class NameSource(EdgeSource):
    kinds = ROLES

    def __init__(
        self, reader: Reader, servers: Servers, binder: Binder, hierarchy: Hierarchy, overrides: Overrides
    ) -> None:
        self._reader = reader
        self._uses = UseFinder(reader, servers, binder, hierarchy)
        self._calls = CallFinder(reader, binder, hierarchy, overrides)
        self._judge = Judge(reader, hierarchy, overrides, Receivers(reader, servers, binder, hierarchy))

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge | Exclusion]:
        symbols = [target for target in inquiry.targets if not target.is_file]
        symbols = [one for one in symbols if not self._reader.languages[one.language].is_schema]
        # The first of a crowd finds the sites for all of it.
        symbols = [one for one in symbols if one not in inquiry.crowded or one == inquiry.crowded[one][0]]
        searches = await self._uses.search(
            symbols, ROLES & inquiry.relation.kinds, inquiry.scope, is_walk=not inquiry.relation.needs_site
        )
        cases = await self._uses.cases([search for search in searches if search.target not in inquiry.crowded])
        unnamed = {search.target: search.unnamed for search in searches}
        claims: list[Edge | Exclusion] = [Exclusion(s.target, site) for s in searches for site in s.plainly_other]
        held: list[Case] = []
        async for case, verdict in paced(zip(cases, await self._judge.decide(cases), strict=True)):
            if verdict:
                claims.append(_edge(case.occurrence.caller, case, verdict))
            elif is_held(self._reader, case):
                held.append(case)
            elif case.occurrence.place not in unnamed[case.target]:
                claims.append(Exclusion(case.target, case.occurrence))
        values = await self._used_as_values({case.target for case in held})
        claims += [
            _edge(case.occurrence.caller, case, _HELD_MEMBER if case.target.is_member else Verdict("possible"))
            if case.target in values
            else Exclusion(*case[:2])
            for case in held
        ]
        for search in searches:
            if crowd := inquiry.crowded.get(search.target):
                claims += await self._of_crowd(crowd, await self._uses.cases([search]))
        return claims

    async def _used_as_values(self, targets: set[Entity]) -> set[Entity]:
        """No variable can hold any other."""
        cases = await self._uses.cases(await self._uses.search(list(targets), {"read"}, None)) if targets else []
        reads = [case for case in cases if case.occurrence.role == "read" and not is_followed(case.occurrence)]
        verdicts = zip(reads, await self._judge.decide(reads), strict=True)
        # An attribute of an unknown object is most often some other class's data.
        return {
            case.target
            for case, verdict in verdicts
            if verdict and (verdict.confidence != "possible" or verdict.named or not case.target.is_member)
        }

    async def _of_crowd(self, crowd: Sequence[Entity], sites: list[Case]) -> Iterable[Edge]:
        """Each site is tried on the member that it binds to, then on ever more of the others, until one takes it."""
        members = set(crowd)
        cases = [c._replace(target=next((s for s in c.binding.symbols if s in members), c.target)) for c in sites]
        edges: dict[Occurrence, Edge] = {}
        tried = 1
        while cases:
            async for case, verdict in paced(zip(cases, await self._judge.decide(cases), strict=True)):
                if verdict and ((known := edges.get(case.occurrence)) is None or known.is_aside):
                    edges[case.occurrence] = _edge(case.occurrence.caller, case, verdict)
            sites = [site for site in sites if site.occurrence not in edges or edges[site.occurrence].is_aside]
            cases = [site._replace(target=one) async for site in paced(sites) for one in crowd[tried : 4 * tried]]
            tried *= 4
        return edges.values()

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge | OpenCall]:
        cases, calls = await self._calls.cases(callers, among)
        verdicts = zip(cases, await self._judge.decide([case for _, case in cases]), strict=True)
        return [*calls, *(_edge(caller, case, verdict) for (caller, case), verdict in verdicts if verdict)]


def _edge(dependent: Entity, case: Case, verdict: Verdict) -> Edge:
    target, site, _ = case
    if target.kind == "field" and site.role == "read" and site.is_keyword:
        site = Occurrence(site.document, site.offset, site.name, "write")
    kind = "call" if target.kind == "property" and site.role in ("read", "write") else site.role
    return Edge(dependent, target, kind, verdict.confidence, site, None, *verdict[1:])
