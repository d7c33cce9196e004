"""Requests that the change wrote, and that no route serves."""

import re

from bridge.base.facts.routing import ANY_METHOD
from bridge.features.check.comparison import Comparison, Finding, Side
from bridge.graph.http.requests.fitting import Destinations
from bridge.graph.http.requests.gaps import is_to_itself
from bridge.graph.http.requests.sent import Sent
from bridge.graph.http.requests.urls import Url
from bridge.graph.http.routes.table import declared_routes, route_families
from bridge.graph.http.routes.unread import unread_frameworks, unread_uses
from bridge.graph.lookups.uses import nearest_to
from bridge.index.document import Document
from bridge.semantics.flow.values import ANYTHING

_MAY_CHANGE_URL = re.compile(rb"""["'`}{]/|["'`][\w-]+/|(?i:\b(?:get|post|put|patch|delete)\b["'(]|method\b)""")
_EXPECTS_REFUSAL = re.compile(r"(?i)(?<!\d)40[45](?!\d)|not_?found|not_?allowed")
_MANY_ROUTES = 5
_FILE = re.compile(r"\.\w{2,5}$")


async def new_request_findings(comparison: Comparison) -> list[Finding]:
    """A request by a route's name is checked as a name."""
    now = comparison.now
    changed = (new for _, new in (*comparison.base.sources, *comparison.base.pages) if new)
    paths = {path for path in changed if _may_have_new_url(comparison, now.reader.document(path))}
    if not (
        paths and route_families(now.reader.snapshot) and (destinations := await now.requests.destinations()).every
    ):
        return []
    traffic = await now.requests.traffic()
    strays = [one for one in traffic.stray if one.path in paths and _is_ours(now, one, destinations)]
    if not strays:
        return []
    before, foreign = await comparison.before.requests.traffic(), await _foreign_prefixes(now)
    old = {(one.method, one.url) for one in before.sent}
    unserved = {_start(one.url) for one in before.stray}
    is_all_read = await _is_all_read(now, destinations)
    own_starts = {one.pattern.text.split("/")[1] for one in destinations.every}
    findings: list[Finding] = []
    for one in strays:
        if (one.method, one.url) in old or any(start and one.url.path.startswith(f"{start}/") for start in foreign):
            continue
        document = now.reader.document(one.path)
        if _expects_refusal(document, one.offset):
            continue
        # What a dependency or a proxy serves may lie beside the tree's own routes.
        is_among_ours = one.url.path.split("/")[1] in own_starts or not ("" in foreign or _FILE.search(one.url.path))
        may_be_served = one.url.is_open or _start(one.url) in unserved or _is_root_of_many(one.url, destinations)
        is_sure = is_all_read and is_among_ours and not may_be_served
        cause = document.enclosing(one.offset)
        findings.append(Finding(document, one.offset, "request", _message(one, destinations), cause, is_sure))
    return findings


def _may_have_new_url(comparison: Comparison, document: Document) -> bool:
    """Working out the requests takes seconds, and most edits touch none."""
    lines = {document.line_of(found.start()) for found in document.matches(_MAY_CHANGE_URL)}
    return any(comparison.is_written(document.path, line) for line in lines)


def _is_ours(side: Side, sent: Sent, destinations: Destinations) -> bool:
    is_file = sent.is_link and _FILE.search(sent.url.path)
    # Frameworks answer OPTIONS themselves, and most take a WebSocket at a GET route.
    is_routed = sent.method in ("GET", "POST", "PUT", "PATCH", "DELETE") and not _is_built_in(sent.url, destinations)
    return (
        sent.is_certain
        and is_routed
        and not (sent.url.name or is_file)
        and is_to_itself(side.reader, sent, destinations)
    )


def _is_built_in(url: Url, destinations: Destinations) -> bool:
    patterns = {one.framework.own_urls for one in destinations.every}
    return any(pattern and re.search(pattern, url.path) for pattern in patterns)


def _is_root_of_many(url: Url, destinations: Destinations) -> bool:
    """A library's router may serve an index there."""
    below = {one.pattern.text for one in destinations.every if one.pattern.text.startswith(url.path.rstrip("/") + "/")}
    return len(below) >= _MANY_ROUTES and not destinations.fits(ANY_METHOD, url)


def _start(url: Url) -> tuple[str, ...]:
    return tuple(url.path.split("/")[1:3])


async def _foreign_prefixes(side: Side) -> set[str]:
    """Where something outside the tree is mounted."""
    found: set[str] = set()
    for family in route_families(side.reader.snapshot):
        prefixes = await side.requests.routes.prefixes(family)
        for router, framework in prefixes.foreign:
            for segments in prefixes.patterns(router, framework, side.reader.caveats):
                words = (word for one in segments for word in one.text.lstrip("^").split("/") if word)
                found.add("".join(f"/{word}" for word in words))
    return found


async def _is_all_read(side: Side, destinations: Destinations) -> bool:
    _, unfollowed = await declared_routes(side.requests.routes, tests=False)
    is_known = all(one.pattern.is_known or one.pattern.at_root for one in destinations.every)
    return is_known and not (unfollowed or await unread_uses(side.reader) or await unread_frameworks(side.reader))


def _expects_refusal(document: Document, offset: int) -> bool:
    """A test may ask for what is not there on purpose."""
    if not document.is_test_at(offset):
        return False
    line = document.line_of(offset)
    end = min(document.line_span(min(line + 5, document.line_count))[1], document.enclosing(offset).part.end)
    return bool(_EXPECTS_REFUSAL.search(document.text(document.line_span(line)[0], end)))


def _message(sent: Sent, destinations: Destinations) -> str:
    head = f"no route serves {sent.method} {sent.url}"
    if others := [one for one, _ in destinations.fits(ANY_METHOD, sent.url, sent.path)]:
        methods = sorted({method for one in others for method in one.declared.endpoint.methods})
        return f"{head}; {others[0].pattern.text} takes {', '.join(methods)}"
    nearest = nearest_to(sent.url.path.replace(ANYTHING, "*"), {one.pattern.text for one in destinations.every})
    return f"{head}; the nearest is {nearest}" if nearest else head
