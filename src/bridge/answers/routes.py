"""`routes`: every route, those that serve a URL, or those with some text in them."""

import re
from collections import defaultdict
from urllib.parse import unquote

from msgspec.structs import asdict

from bridge.graph.edges import site_row
from bridge.model import limits
from bridge.model.errors import UsageError
from bridge.model.records import Answer, Route
from bridge.model.requests import RequestedRoute, UnservedRequest
from bridge.model.routing import ANY_METHOD
from bridge.model.symbols import RoutesResult
from bridge.query.arrange import arrange
from bridge.query.query import Query
from bridge.reading.pacing import paced
from bridge.routes.every import declared_routes
from bridge.routes.matching import full_matches
from bridge.routes.requests.sent import Sent
from bridge.routes.table import DeclaredRoute
from bridge.routes.unread import unread_frameworks
from bridge.routes.urls import Pattern
from bridge.syntax.routes.frameworks import frameworks
from bridge.verbs import Routes

_QUESTION = re.compile(r"\s*(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|CONNECT)(?:\s+|$))?(.*?)\s*", re.I | re.S)
_NOT_PATH = re.compile(r"^\w+://[^/]*|^[\w.-]+:\d+(?=/)|[?#].*", re.DOTALL)
_NAMED_IN_NOTE = 3

Found = list[tuple[DeclaredRoute, Pattern]]


async def routes(query: Query, verb: Routes) -> Answer[RoutesResult]:
    question = _QUESTION.fullmatch(verb.pattern) if len(verb.pattern) <= limits.SELECTOR_CHARACTERS else None
    if not question:
        raise UsageError(f"a pattern has at most {limits.SELECTOR_CHARACTERS} characters; leave out the query string")
    method, text = (question[1] or "").upper(), question[2]
    if verb.unserved:
        return await _unserved(query, verb, method, text)
    every, unfollowed = await _every_route(query)
    allowed = {method, ANY_METHOD}
    found = [each for each in every if not method or allowed.intersection(each[0].endpoint.methods)]
    found = await _matching(query, found, text) if text else found
    served = await query.routes.handlers_of([declared for declared, _ in found])
    requested: dict[tuple[DeclaredRoute, Pattern], list[Sent]] = defaultdict(list)
    for one in await query.requests.to({declared for declared, _ in found}):
        requested[one.destination.declared, one.destination.pattern].append(one.sent)
    rows = (
        _counted(query, row, requested[declared, pattern])
        for declared, pattern in found
        for row in query.routes.rows_of(declared, pattern, served[declared])
    )
    (page,) = await arrange(
        query.git, verb, [[row for row in dict.fromkeys(rows) if not method or row.method in allowed]]
    )
    if not (text and found):
        _note_unfollowed(query, unfollowed)
    if unread := await unread_frameworks(query.reader):
        query.caveats.note(f"the code imports {', '.join(unread)}, whose routes are not read")
    if not every:
        query.caveats.note(f"routes are recognised for {', '.join(frameworks())}")
    return query.answer([RoutesResult(query=verb.pattern, routes=page.rows, total=len(page.every))])


def _counted(query: Query, row: Route, requests: list[Sent]) -> RequestedRoute:
    sites = {(one.path, one.offset) for one in requests if row.method in (one.method, ANY_METHOD)}
    tests = sum(query.reader.document(path).is_test_at(offset) for path, offset in sites)
    return RequestedRoute(**asdict(row), clients=len(sites) - tests, tests=tests)


async def _unserved(query: Query, verb: Routes, method: str, text: str) -> Answer[RoutesResult]:
    rows = [
        UnservedRequest(**asdict(site_row(site, "possible")), method=one.method, url=str(one.url))
        for one in (await query.requests.traffic()).stray
        if method in ("", one.method) and text.lower() in str(one.url).lower()
        if query.scope.admits_at((site := query.requests.site(one)).document, site.offset)
    ]
    (page,) = await arrange(query.git, verb, [sorted(rows, key=lambda row: (row.test, row.path, row.line))])
    if not (await query.requests.destinations()).every:
        query.caveats.note("no routes were found, so no requests were looked for")
    return query.answer([RoutesResult(query=verb.pattern, requests=page.rows, total=len(page.every))])


async def _every_route(query: Query) -> tuple[Found, list[str]]:
    """Those in the scope, production code first, and the includes that could not be followed."""
    for framework in frameworks().values():
        query.reader.account_for_unread(
            framework.words, query.snapshot.config.family_of(framework.languages[0]), query.scope
        )
    declared, unfollowed = await declared_routes(query.routes, tests=True)
    declared = [
        each for each in declared if query.scope.admits_at(query.reader.document(each.path), each.endpoint.offset)
    ]
    declared.sort(
        key=lambda each: (
            query.reader.document(each.path).is_test_at(each.endpoint.offset),
            each.path,
            each.endpoint.offset,
        )
    )
    return [
        (each, pattern) async for each in paced(declared) for pattern in await query.routes.patterns_of(each)
    ], unfollowed


def _note_unfollowed(query: Query, mounts: list[str]) -> None:
    if mounts:
        more = f" and {len(mounts) - _NAMED_IN_NOTE} more" if len(mounts) > _NAMED_IN_NOTE else ""
        named = ", ".join(mounts[:_NAMED_IN_NOTE]) + more
        query.caveats.note(f"not followed, so any routes in them are missing or lack a prefix: {named}")


async def _fit(query: Query, declared: DeclaredRoute, pattern: Pattern, url: str) -> tuple[int, ...] | None:
    """None unless it matches, with or without a last slash. Lower is closer."""
    try:
        tried = await full_matches(pattern.regex, [url, url.removesuffix("/") if url.endswith("/") else f"{url}/"])
    except TimeoutError:
        detail = f"{declared.path}: the pattern {pattern.text} takes too long to match this URL"
        query.caveats.gap("too_wide", detail, "compare the two yourself")
        return None
    return (*pattern.looseness, not tried[0]) if any(tried) else None


async def _matching(query: Query, found: Found, text: str) -> Found:
    """The routes that serve the URL, closest first. If only catch-alls do, those that hold the text come first."""
    url = "/" + unquote(_NOT_PATH.sub("", text)).lstrip("/")
    fits = [((-1,) if each[1].text == text else await _fit(query, *each, url), each) async for each in paced(found)]
    serving = [each for _, each in sorted(((fit, each) for fit, each in fits if fit), key=lambda pair: pair[0])]
    is_url = text.startswith("/") or "://" in text
    if is_url and any(not pattern.looseness[0] or pattern.text == text for _, pattern in serving):
        return serving
    holding = [each for each in found if text.lower() in each[1].text.lower()]
    return list(dict.fromkeys([*holding, *serving]))
