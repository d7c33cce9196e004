"""The routes that a change removed, and who still requests them."""

from typing import NamedTuple

from bridge.base.facts.routing import ANY_METHOD
from bridge.base.records import Route
from bridge.graph.edges import Edge
from bridge.graph.http.requests.sent import fits_of
from bridge.graph.http.requests.table import RequestTable
from bridge.graph.http.routes.urls import Pattern
from bridge.index.document import Entity
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced


class Removal(NamedTuple):
    route: Route
    """As it was."""
    handler: Entity
    """As it was. For a handler in a dependency, the file that declared the route."""
    sites: dict[Occurrence, bool]
    """In the tree as it is, each with whether it surely went to that route."""

    def edges(self) -> list[Edge]:
        return [
            Edge(site.caller, self.handler, "dangling", "dispatch" if is_sure else "possible", site, "http")
            for site, is_sure in self.sites.items()
        ]


async def removals(before: RequestTable, now: RequestTable) -> list[Removal]:
    """A new method, path or prefix removes the old route. A parameter's new name does not."""
    old, new = await before.destinations(), await now.destinations()
    kept = {(method, _shape(one.pattern)) for one in new.every for method in one.declared.endpoint.methods}
    gone = [
        (one, method)
        async for one in paced(old.every)
        for method in one.declared.endpoint.methods
        if kept.isdisjoint({(method, _shape(one.pattern)), (ANY_METHOD, _shape(one.pattern))})
    ]
    if not gone:
        return []
    for family in {before.routes.reader.snapshot.family_of(one.declared.path) for one, _ in gone}:
        await before.routes.prefixes(family)
    served = await before.routes.handlers_of([one.declared for one, _ in gone])
    found = {
        (one, row.method): Removal(
            row, served[one.declared].handler or before.routes.reader.document(row.path).module, {}
        )
        for one, method in gone
        for row in before.routes.rows_of(one.declared, one.pattern, served[one.declared])
        if row.method == method
    }
    sendings, routes = await now.sent_to(old), [one for one, _ in gone]
    now.gaps.of_lost(sendings.lost, routes)
    if unknown := [one for one in routes if not one.pattern.is_known]:
        before.gaps.of_unknown(unknown, await before.traffic(), old)
    await now.account_for_strays()
    async for sent in paced(sendings.sent):
        # A route that is now wider, or narrower in a way that this request meets, still serves it.
        names = {fit.destination.name for fit in new.fits(sent.method, sent.url, sent.path)}
        for one, is_sure in fits_of(sent, old):
            removal = found.get((one, sent.method)) or found.get((one, ANY_METHOD))
            if removal and one.name not in names and all(site.key != sent[:2] for site in removal.sites):
                removal.sites[now.site(sent)] = is_sure
    return list(found.values())


def _shape(pattern: Pattern) -> str:
    return pattern.regex if pattern.is_known or pattern.at_root else pattern.text
