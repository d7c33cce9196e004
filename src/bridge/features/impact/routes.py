"""The routes that lead to what is affected, and those that a diff removed."""

from functools import partial

from msgspec.structs import asdict, replace

from bridge.base.records import Route, weakest
from bridge.base.results.requests import RemovedRoute
from bridge.features.common.history.base import read_base
from bridge.features.common.query import Query
from bridge.features.impact.rows import rank
from bridge.graph.edges import Edge
from bridge.graph.http.requests.removed import removals
from bridge.graph.http.routes.reverse import routes_to
from bridge.graph.http.routes.table import route_families
from bridge.graph.walks.spread import Spread


async def earlier_with_routes(query: Query, which: str) -> Query | None:
    read = partial(read_base, query.snapshot, query.git.history, which)
    base = await query.git.run(read) if route_families(query.snapshot) else None
    return base and query.earlier(base)


async def removed_routes(query: Query, earlier: Query) -> dict[RemovedRoute, list[Edge]]:
    """Each with the requests that it served, those that have any first."""
    gone = sorted(await removals(earlier.requests, query.requests), key=lambda one: not one.sites)
    return {
        RemovedRoute(**asdict(one.route), requests=tuple(edge.row() for edge in one.edges())): one.edges()
        for one in gone
    }


async def affected_routes(query: Query, spread: Spread) -> list[Route]:
    """A route is as sure as the chain to its handler."""
    chains = sorted((c for c in spread.chains.values() if c.leads_on), key=rank)
    chains = [chain for chain in chains if chain.entity.language and not chain.entity.is_test_case]
    sites = {chain.entity: [use.written.offset for use in chain.uses] for chain in chains}
    found = await routes_to(query.routes, sites, sites)
    rows: dict[tuple[str, str, str, int], Route] = {}
    for chain in chains:
        for row in found.get(chain.entity, ()):
            if query.scope.admits(row.path, test=query.snapshot.is_test(row.path)):
                doubted = replace(row, confidence=weakest(row.confidence, chain.confidence))
                rows.setdefault((row.method, row.pattern, row.path, row.line), doubted)
    return list(rows.values())
