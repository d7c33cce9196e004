"""Routes that came or went, and the requests that a change has left with none."""

import re
from collections.abc import Iterable

from bridge.base.results.checking import SurfaceChange
from bridge.features.check.comparison import Comparison, Finding, Side
from bridge.features.check.links import link_findings
from bridge.features.check.new_requests import new_request_findings
from bridge.features.check.route_names import route_name_findings
from bridge.graph.http.requests.fitting import Destination
from bridge.graph.http.requests.gaps import some_of
from bridge.graph.http.requests.sent import Routed, Sent, is_served
from bridge.graph.http.routes.files import candidates, facts_of
from bridge.graph.http.routes.table import DeclaredRoute, route_families
from bridge.graph.http.routes.unread import unread_uses
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot
from bridge.semantics.pacing import paced
from bridge.syntax.routes.values import components

_UNKNOWN = re.compile(r"\$\{[^}]*\}")
_Routes = dict[tuple[str, str], Destination]
"""By method and pattern."""


async def route_changes(comparison: Comparison) -> tuple[list[Finding], list[SurfaceChange]]:
    before, now = comparison.before, comparison.now
    await _account_for_unread(comparison)
    is_declaring = await _declares_routes(comparison)
    if not (is_declaring or _may_change_prefix(comparison)):
        return await new_request_findings(comparison), []
    old, new = await _routes(before), await _routes(now)
    removed, added = ({key: one for key, one in a.items() if key not in b} for a, b in ((old, new), (new, old)))
    surface = [*await _surface(before, removed, is_added=False), *await _surface(now, added, is_added=True)]
    findings = await _stranded(comparison, removed) if removed else []
    if is_declaring:
        await before.requests.account_for_strays()
    await before.requests.to(_resting_on_change(comparison, old))
    findings += await link_findings(comparison, removed, new, findings)
    return [*await route_name_findings(comparison), *findings, *await new_request_findings(comparison)], surface


async def _account_for_unread(comparison: Comparison) -> None:
    """A change to what declares or moves routes in a way that is not read."""
    changed = {path for pair in comparison.base.sources for path in pair}
    snapshot = comparison.now.reader.snapshot
    if not any(path and snapshot.family_of(path) in route_families(snapshot) for path in changed):
        return
    old, new = [
        {use.statement: use for use in await unread_uses(side.reader) if use.path in changed}
        for side in (comparison.before, comparison.now)
    ]
    if places := [str(use) for statement, use in (old | new).items() if (statement in old) != (statement in new)]:
        detail = f"the change declares or moves routes in a way that is not read: {some_of(places)}"
        comparison.now.reader.caveats.gap("unsupported", detail, "grep for their URLs, and run the tests")


def _resting_on_change(comparison: Comparison, routes: _Routes) -> list[DeclaredRoute]:
    """Those whose URL has an unknown part that names a changed symbol, so that it may have moved unseen."""
    names = {old.name for old, _ in comparison.diff.differences if old and not old.is_file}
    unknown = ((one.declared, " ".join(_UNKNOWN.findall(one.pattern.text))) for one in routes.values())
    return list({declared: None for declared, parts in unknown if names.intersection(components(parts))})


async def _declares_routes(comparison: Comparison) -> bool:
    """Whether a changed file does."""
    for index, side in enumerate((comparison.before, comparison.now)):
        snapshot = side.reader.snapshot
        paths = [path for pair in comparison.base.sources if (path := pair[index])]
        facts = await facts_of(
            side.reader, (path for path in paths if path in candidates(snapshot, snapshot.family_of(path)))
        )
        if any(one.endpoints or one.mounts or one.routers[1:] for one in facts.values()):
            return True
        for path in paths:
            if path in await side.requests.routes.computed_homes(snapshot.family_of(path)):
                return True
    return False


def _may_change_prefix(comparison: Comparison) -> bool:
    """A changed value may be one, and so may the result of a changed function that a file of routes names."""
    snapshot = comparison.before.reader.snapshot
    values = [
        old
        for old, _ in comparison.kept()
        if old.kind in ("variable", "constant", "field") or (old.is_callable and _is_named_in_path(snapshot, old))
    ]
    return any(snapshot.family_of(one.path) in route_families(snapshot) for one in values)


def _is_named_in_path(snapshot: Snapshot, function: Entity) -> bool:
    """Without a parse: it is called as the first argument of a call, or for a prefix, in a file of routes."""
    called = re.compile(rb"(?:\(|prefix\W+|\+|\{)\s*[\w.]*\b%b\(" % re.escape(function.name.encode()))
    paths = candidates(snapshot, snapshot.family_of(function.path)).keys() & set(snapshot.holding(function.name))
    return any(called.search(snapshot.document(path).data) for path in paths if not snapshot.is_test(path))


async def _routes(side: Side) -> _Routes:
    every = (await side.requests.destinations()).every
    return {(method, one.pattern.text): one for one in every for method in one.declared.endpoint.methods}


async def _surface(side: Side, routes: _Routes, *, is_added: bool) -> list[SurfaceChange]:
    public = {key: one.declared for key, one in routes.items() if not side.reader.snapshot.is_test(one.declared.path)}
    served = await side.requests.routes.handlers_of(list(dict.fromkeys(public.values())))
    return [
        SurfaceChange(
            kind="route",
            change="added" if is_added else "removed",
            id=served[declared].label,
            path=declared.path,
            line=side.reader.document(declared.path).line_of(declared.endpoint.offset),
            before="" if is_added else " ".join(key),
            after=" ".join(key) if is_added else "",
        )
        for key, declared in public.items()
    ]


async def _stranded(comparison: Comparison, removed: _Routes) -> list[Finding]:
    before, now = comparison.before.requests, comparison.now.requests
    routes = list(dict.fromkeys(one.declared for one in removed.values()))
    gone = set(removed.values())
    deliveries = [one for one in await before.to(routes) if one.destination in gone]
    # One that fitted only the end of a route is well enough served by the end of another.
    strays = set((await before.traffic()).stray) if deliveries else set[Sent]()
    if not deliveries:
        return []
    served, destinations, traffic = (
        await before.routes.handlers_of(routes),
        await now.destinations(),
        await now.traffic(),
    )
    now.gaps.of_lost(traffic.lost, list(gone))
    sent_now: dict[tuple[str, int], list[Sent]] = {}
    for one in traffic.sent:
        sent_now.setdefault((one.path, one.offset), []).append(one)
    findings: list[Finding] = []
    async for delivery in paced(deliveries):
        site = comparison.site_now(before.site(delivery.sent))
        # A call that now sends something else has been updated, unless nothing serves that either.
        sent = sent_now.get(site.key, []) if site else []
        same = [one for one in sent if (one.method, one.url) == (delivery.sent.method, delivery.sent.url)]
        if not site or not sent:
            continue
        declared, pattern = delivery.destination.declared, delivery.destination.pattern.text
        cause = served[declared].handler or comparison.before.reader.document(declared.path).module
        if delivery.sent in strays and any(one.sent in sent for one in traffic.by_file[site.document.path]):
            continue
        if not any(is_served(one, destinations) for one in same or sent):
            message = f"no route serves {(same or sent)[0].method} {(same or sent)[0].url} now; it went to {pattern}"
            findings.append(
                Finding(site.document, site.offset, "request", message, cause, delivery.is_sure and bool(same))
            )
        elif other := _looser(delivery, (one for one in traffic.by_file[site.document.path] if one.sent in same)):
            message = f"{pattern} is gone, and {other} now takes this request"
            findings.append(Finding(site.document, site.offset, "request", message, cause, is_sure=False))
    return findings


def _looser(old: Routed, new: Iterable[Routed]) -> str:
    """A pattern that takes the URL only by chance, as `/users/{id}` does `/users/me`."""
    closest = min((one.destination.pattern for one in new), key=lambda pattern: pattern.looseness, default=None)
    return closest.text if closest and closest.looseness > old.destination.pattern.looseness else ""
