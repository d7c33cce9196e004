"""Routes that came or went, and the requests that a change has left with none."""

import re
from collections.abc import Iterable

from bridge.checking.comparison import Comparison, Finding, Side
from bridge.model.checking import SurfaceChange
from bridge.reading.pacing import paced
from bridge.routes.every import route_families
from bridge.routes.files import candidates, facts_of
from bridge.routes.requests.fitting import Destination
from bridge.routes.requests.sent import Sent, is_served
from bridge.routes.requests.table import Routed

_Routes = dict[tuple[str, str], Destination]
"""By method and pattern."""


async def route_changes(comparison: Comparison) -> tuple[list[Finding], list[SurfaceChange]]:
    before, now = comparison.before, comparison.now
    if not await _may_move_routes(comparison):
        return [], []
    old, new = await _routes(before), await _routes(now)
    removed, added = ({key: one for key, one in a.items() if key not in b} for a, b in ((old, new), (new, old)))
    surface = [*await _surface(before, removed, is_added=False), *await _surface(now, added, is_added=True)]
    findings = await _stranded(comparison, removed) if removed else []
    return [*findings, *await _spelled(comparison, removed, new, findings)], surface


async def _may_move_routes(comparison: Comparison) -> bool:
    """A changed file declares routes, or a changed value may be a prefix."""
    for index, side in enumerate((comparison.before, comparison.now)):
        snapshot = side.reader.snapshot
        paths = [path for pair in comparison.base.sources if (path := pair[index])]
        facts = await facts_of(
            side.reader, (path for path in paths if path in candidates(snapshot, snapshot.family_of(path)))
        )
        if any(one.endpoints or one.mounts or one.routers[1:] for one in facts.values()):
            return True
    values = [old for old, _ in comparison.kept() if old.kind in ("variable", "constant", "field")]
    snapshot = comparison.before.reader.snapshot
    return any(snapshot.family_of(one.path) in route_families(snapshot) for one in values)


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
    if not deliveries:
        return []
    served, destinations, traffic = (
        await before.routes.handlers_of(routes),
        await now.destinations(),
        await now.traffic(),
    )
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
        if not any(is_served(one, destinations) for one in same or sent):
            message = f"no route serves {(same or sent)[0].method} {(same or sent)[0].url} now; it went to {pattern}"
            findings.append(
                Finding(site.document, site.offset, "request", message, cause, delivery.is_sure and bool(same))
            )
        elif other := _looser(delivery, (one for one in traffic.by_file[site.document.path] if one.sent in same)):
            message = f"{pattern} is gone, and {other} now takes this request"
            findings.append(Finding(site.document, site.offset, "request", message, cause, is_sure=False))
    return findings


async def _spelled(comparison: Comparison, removed: _Routes, left: _Routes, known: list[Finding]) -> list[Finding]:
    """Other strings that end as a removed route did, in its last two parts: a link, a setting, a client's types."""
    reader, before = comparison.now.reader, comparison.before
    listed = {one.document.enclosing(one.offset) for one in known}
    endings = {"/".join(["", *pattern.rstrip("/").split("/")[-2:]]): one for (_, pattern), one in removed.items()}
    endings = {ending: one for ending, one in endings.items() if "//" not in ending and ending.count("/") == 2}
    findings: list[Finding] = []
    async for ending, route in paced(endings.items()):
        if any(pattern.rstrip("/").endswith(ending) for _, pattern in left):
            continue
        served = (await before.requests.routes.handlers_of([route.declared]))[route.declared]
        cause = served.handler or before.reader.document(route.declared.path).module
        spelled = re.compile(re.escape(ending.encode()) + rb"/?[\"'`?]")
        async for document in paced(map(reader.document, reader.snapshot.holding(ending))):
            for offset in (found.start() for found in spelled.finditer(document.data)):
                around = document.enclosing(offset)
                if document.prose_kind(offset) != "comment" and (around.is_file or around not in listed):
                    message = f"the route {route.pattern.text} is gone"
                    findings.append(Finding(document, offset, "request", message, cause, is_sure=False))
    return findings


def _looser(old: Routed, new: Iterable[Routed]) -> str:
    """A pattern that takes the URL only by chance, as `/users/{id}` does `/users/me`."""
    closest = min((one.destination.pattern for one in new), key=lambda pattern: pattern.looseness, default=None)
    return closest.text if closest and closest.looseness > old.destination.pattern.looseness else ""
