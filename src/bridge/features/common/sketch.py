"""Collects what a verb draws. The front gives it the format that was asked for."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import groupby
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from bridge.base.records import CONFIDENCES, Confidence, Result, Route
from bridge.base.results.changes import CoveringTest
from bridge.base.results.figure import Drawing, Excerpt, Figure, FigureEdge, ListEntry, Node
from bridge.features.common.query import Query
from bridge.graph.edges import Edge
from bridge.graph.http.routes.reverse import routes_to
from bridge.graph.walks.chains import Chain
from bridge.graph.walks.cycles import on_cycles
from bridge.graph.walks.spread import Spread
from bridge.index.document import Entity
from bridge.semantics.pacing import paced

ResultT = TypeVar("ResultT", bound=Result)
MOST_SOURCE_LINES = 400
_LINES_AROUND_A_SITE = 3


class Sketch:
    def __init__(self) -> None:
        self.cuts: list[str] = []
        """Sentences about what is not drawn."""
        self.files: Sketch | None = None
        """What its folders open into on a page."""
        self.lists: dict[str, list[ListEntry]] = {}
        self.with_users: set[str] = set()
        self.with_uses: set[str] = set()
        """As in a `Drawing`."""
        self._nodes: dict[str, Node] = {}
        self._shown: dict[str, tuple[Entity, int]] = {}
        self._edges: dict[tuple[str, str], FigureEdge] = {}

    def add_node(self, node: Node, source: Entity | None = None, lines: int = MOST_SOURCE_LINES) -> None:
        """A page shows the first `lines` of the source, and those around each of its sites."""
        if node.asked or node.remark or node.id not in self._nodes:
            known = self._nodes.get(node.id, node)
            self._nodes[node.id] = replace(node, asked=node.asked or known.asked, remark=node.remark or known.remark)
            if source:
                self._shown[node.id] = source, lines

    def add_symbol(self, entity: Entity, *, asked: bool = False, remark: str = "") -> None:
        declaration = entity.declaration
        node = Node(
            id=entity.id,
            label=declaration.qualified or entity.name,
            kind=entity.kind,
            path=entity.path,
            line=declaration.line,
            signature=declaration.signature,
            test=entity.is_test,
            asked=asked,
            remark=remark,
        )
        self.add_node(node, entity)

    def link(
        self, caller: str, callee: str, confidence: Confidence, lines: Iterable[int] = (), weight: int = 1
    ) -> None:
        """A pair has one edge, as sure as its surest site."""
        if known := self._edges.get((caller, callee)):
            confidence = CONFIDENCES[min(CONFIDENCES.index(confidence), CONFIDENCES.index(known.confidence))]
            lines = (*known.lines, *lines)
        sites = tuple(sorted(set(lines)))
        self._edges[caller, callee] = FigureEdge(
            caller=caller, callee=callee, confidence=confidence, lines=sites, weight=max(len(sites), weight)
        )

    def add_edges(self, edges: Iterable[Edge], *, asked: bool = False) -> None:
        for edge in edges:
            self.add_symbol(edge.dependent, asked=asked)
            self.add_symbol(edge.target, asked=asked)
            lines = [edge.site.place.line] if edge.site else []
            self.link(edge.dependent.id, edge.target.id, edge.confidence, lines)

    def add_chains(self, chains: Iterable[Chain]) -> None:
        """Each with every step back to its change, which counts as asked about."""
        for chain in chains:
            for step in chain.steps():
                if step.edge and step.rest:
                    self.add_edges([step.edge._replace(dependent=step.entity, target=step.rest.entity)])
                    self.add_edges(use for use in step.uses if use[:2] == (step.entity, step.rest.entity))
                else:
                    self.add_symbol(step.entity, asked=True)

    def add_spread(self, spread: Spread, ids: Container[str]) -> None:
        """The chains of these symbols, and where the spread stopped."""
        self.add_chains(chain for chain in spread.chains.values() if chain.entity.id in ids or not chain.rest)
        if spread.hubs:
            names = ", ".join(spread.hub_ids(every=False))
            self.cuts.append(f"the users of {len(spread.hubs)} symbols were too many to follow, such as {names}")
        if spread.beyond:
            self.cuts.append(
                f"the users of {len(spread.beyond)} symbols at the last depth are not drawn: raise --depth"
            )

    def __len__(self) -> int:
        return len(self._edges)

    def keep(self, offset: int, limit: int) -> None:
        """Drops the edges outside one page, in the order in which they were added."""
        every = list(self._edges.items())
        self._edges = dict(every[offset : offset + limit if limit else None])
        if len(self._edges) < len(every):
            self.cuts.append(f"{len(self._edges)} of {len(every)} edges are drawn: --limit 0 draws all")
            self.with_users.difference_update(
                callee for (caller, callee), _ in every if (caller, callee) not in self._edges
            )
            self.with_uses.difference_update(
                caller for (caller, callee), _ in every if (caller, callee) not in self._edges
            )

    def add_list(self, title: str, entries: Iterable[ListEntry]) -> None:
        if found := list(dict.fromkeys([*self.lists.get(title, ()), *entries])):
            self.lists[title] = found

    def add_tests(self, tests: Iterable[CoveringTest]) -> None:
        self.add_list("Tests", (ListEntry(one.name + _doubt(one.confidence), one.path, one.id) for one in tests))

    def add_routes(self, routes: Iterable[Route]) -> None:
        entries = (
            ListEntry(f"{one.method} {one.pattern}{_doubt(one.confidence)}", one.path, one.handler) for one in routes
        )
        self.add_list("Routes", entries)

    def figure(self, title: str) -> Figure:
        ends = {end for pair in self._edges for end in pair}
        cyclic = on_cycles(pair for pair, edge in self._edges.items() if edge.confidence != "possible")
        return Figure(
            title=title,
            nodes=[node for node in self._nodes.values() if node.asked or node.id in ends],
            edges=[replace(edge, cycle=pair in cyclic) for pair, edge in self._edges.items()],
            cuts=tuple(dict.fromkeys(self.cuts)),
        )

    async def attached(self, query: Query, results: Sequence[ResultT], form: str, title: str) -> list[ResultT]:
        """The first result that is `ok` gets the `Drawing` as JSON, in its `graph`. Text needs none."""
        first: Any = next((result for result in results if result.status == "ok"), None)
        if form == "text" or not first:
            return list(results)
        await self._mark_handlers(query)
        drawing = Drawing(self.figure(title))
        if form == "html":
            files = None if self.files is None else self.files.figure(title)
            inner = await self.files._sources(files) if self.files is not None and files else {}
            sources = inner | await self._sources(drawing.figure)
            drawing = Drawing(
                drawing.figure, files, sources, self.lists, sorted(self.with_users), sorted(self.with_uses)
            )
        graph = msgspec.json.encode(drawing).decode()
        return [replace(result, graph=graph) if result is first else result for result in results]

    async def _mark_handlers(self, query: Query) -> None:
        current = (query.snapshot.entity(name) for name in self._shown)
        symbols = [one for one in current if one and not (one.is_file or one.is_test_case)]
        for handler, routes in (await routes_to(query.routes, symbols)).items():
            said = tuple(dict.fromkeys(f"{route.method} {route.pattern}" for route in routes))
            self._nodes[handler.id] = replace(self._nodes[handler.id], routes=said)

    async def _sources(self, figure: Figure) -> dict[str, Excerpt]:
        sites: defaultdict[str, list[int]] = defaultdict(list)
        for edge in figure.edges:
            sites[edge.caller] += edge.lines
        shown = (node.id for node in figure.nodes if node.id in self._shown)
        return {name: _excerpt(*self._shown[name], sites[name]) async for name in paced(shown)}


def _doubt(confidence: Confidence) -> str:
    return " (possible)" * (confidence == "possible")


def _excerpt(entity: Entity, most: int, sites: list[int]) -> Excerpt:
    document = entity.document
    first, last = document.line_of(entity.part.start), entity.declaration.end_line
    wanted = {*range(first, min(last + 1, first + most))}
    for site in sites:
        low, high = (first, last) if first <= site <= last else (1, document.line_count)
        wanted.update(range(max(site - _LINES_AROUND_A_SITE, low), min(site + _LINES_AROUND_A_SITE, high) + 1))
    runs = ([line for _, line in run] for _, run in groupby(enumerate(sorted(wanted)), lambda one: one[1] - one[0]))
    excerpt = [(run[0], document.lines(run[0], run[-1])) for run in runs]
    return excerpt if max(wanted, default=0) >= last else [*excerpt, (last + 1, "")]
