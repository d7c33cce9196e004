"""The routes whose requests run a piece of code that is not their handler."""

from collections.abc import Iterable

from bridge.base.facts.routing import Middleware, RouterKey
from bridge.graph.http.routes.files import candidates
from bridge.graph.http.routes.prefixes import Prefixes
from bridge.graph.http.routes.table import DeclaredRoute, RouteTable

Spot = tuple[str, int]


async def routes_running(table: RouteTable, spots: Iterable[Spot]) -> dict[Spot, list[DeclaredRoute]]:
    """For places in middleware, in a route's own list of it, or in a handler that is written in place."""
    snapshot = table.reader.snapshot
    spots = [spot for spot in spots if spot[0] in candidates(snapshot, snapshot.family_of(spot[0]))]
    facts = await table.facts({path for path, _ in spots})
    found: dict[Spot, list[DeclaredRoute]] = {}
    for path, offset in (spot for spot in spots if spot[0] in facts):
        # What a decorator names already belongs to the function under it.
        listing = (one for one in facts[path].endpoints if one.handler.inline or one.handler.offset < 0)
        routes = [DeclaredRoute(path, one) for one in listing if one.span[0] <= offset < one.span[1]]
        for one in () if routes else facts[path].middleware:
            if one.span[0] <= offset < one.span[1]:
                routes += await _under(table, await table.prefixes(snapshot.family_of(path)), path, one)
        if routes:
            found[path, offset] = routes
    return found


async def _under(table: RouteTable, prefixes: Prefixes, path: str, middleware: Middleware) -> list[DeclaredRoute]:
    every = [
        DeclaredRoute(home, endpoint)
        for home, facts in prefixes.files.items()
        if table.reader.snapshot.is_test(home) == table.reader.snapshot.is_test(path)
        for endpoint in facts.endpoints
        if endpoint.framework == middleware.framework
    ]
    if middleware.router is None or path not in prefixes.files:
        return every
    passed = {one: prefixes.above(RouterKey(one.path, one.endpoint.router)) for one in every}
    router = prefixes.files[path].routers[middleware.router]
    inner = prefixes.imported.get(key := RouterKey(path, middleware.router), key)
    own = [one for one in every if inner in passed[one]]
    if own or not middleware.may_be_router or router.parent is None:
        return own
    outer = prefixes.imported.get(key := RouterKey(path, router.parent), key)
    starts = [segment.text.rstrip("/") for segment in router.segments] or [""]
    below = {one: await table.patterns_of(one) for one in every if outer in passed[one]}
    return [one for one, own in below.items() if any(start in pattern.text for pattern in own for start in starts)]
