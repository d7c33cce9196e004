"""`routes`: every route, those that serve a URL, or those with some text in them."""

import re
from collections import defaultdict
from urllib.parse import unquote

from msgspec.structs import asdict

from bridge.base import limits
from bridge.base.errors import UsageError
from bridge.base.facts.routing import ANY_METHOD
from bridge.base.records import Answer, Route
from bridge.base.results.requests import RequestedRoute, UnservedRequest
from bridge.base.results.symbols import RoutesResult
from bridge.base.verbs import Routes
from bridge.features.common.arrange import arrange
from bridge.features.common.query import Query
from bridge.graph.edges import site_row
from bridge.graph.http.requests.gaps import some_of
from bridge.graph.http.requests.sent import Sent
from bridge.graph.http.routes.table import DeclaredRoute, declared_routes
from bridge.graph.http.routes.unread import unread_frameworks, unread_uses
from bridge.graph.http.routes.urls import Pattern, full_matches
from bridge.semantics.pacing import paced
from bridge.syntax.routes.frameworks import frameworks

_QUESTION = re.compile(r"\s*(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|CONNECT)(?:\s+|$))?(.*?)\s*", re.I | re.S)
_NOT_PATH = re.compile(r"^\w+://[^/]*|^[\w.-]+:\d+(?=/)|[?#].*", re.DOTALL)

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
    # One with a word of its own is found by that word.
    unknown = [one for one, pattern in found if not (pattern.is_known or (_is_url(text) and pattern.has_word))]
    found = await _matching(query, found, text) if text else found
    await query.requests.account_for_strays()
    # Once a URL has its route, what was not read does not matter.
    if not (_is_url(text) and any(one.has_word or not one.looseness[0] for _, one in found)):
        await _account_for_unread(query, unfollowed)
    served = await query.routes.handlers_of([declared for declared, _ in found])
    requested: dict[tuple[DeclaredRoute, Pattern], list[Sent]] = defaultdict(list)
    for one in await query.requests.to(dict.fromkeys([*(declared for declared, _ in found), *unknown])):
        requested[one.destination.declared, one.destination.pattern].append(one.sent)
    rows = (
        _counted(query, row, requested[declared, pattern])
        for declared, pattern in found
        for row in query.routes.rows_of(declared, pattern, served[declared])
    )
    (page,) = await arrange(
        query.git, verb, [[row for row in dict.fromkeys(rows) if not method or row.method in allowed]]
    )
    if not every:
        query.caveats.note(f"routes are recognised for {', '.join(frameworks())}")
    return query.answer([RoutesResult(query=verb.pattern, routes=page.rows, total=len(page.every))])


def _counted(query: Query, row: Route, requests: list[Sent]) -> RequestedRoute:
    methods = (row.method, "HEAD") if row.method == "GET" and frameworks()[row.framework].head_is_get else (row.method,)
    sites = {(one.path, one.offset) for one in requests if row.method == ANY_METHOD or one.method in methods}
    tests = sum(query.reader.document(path).is_test_at(offset) for path, offset in sites)
    return RequestedRoute(**asdict(row), clients=len(sites) - tests, tests=tests)


async def _unserved(query: Query, verb: Routes, method: str, text: str) -> Answer[RoutesResult]:
    every, unfollowed = await _every_route(query)
    await query.requests.to({declared: None for declared, pattern in every if not pattern.is_known})
    await query.requests.account_for_strays()
    await _account_for_unread(query, unfollowed)
    traffic = await query.requests.traffic()
    query.requests.gaps.of_lost(one for one in traffic.lost if query.scope.admits_path(one.path))
    rows = [
        UnservedRequest(**asdict(site_row(site, "possible")), method=one.method, url=str(one.url))
        for one in traffic.stray
        if method in ("", one.method) and text.lower() in str(one.url).lower()
        if query.scope.admits_at((site := query.requests.site(one)).document, site.offset)
    ]
    (page,) = await arrange(query.git, verb, [sorted(rows, key=lambda row: (row.test, row.path, row.line))])
    if not (await query.requests.destinations()).every:
        query.caveats.note("no routes were found, so no request is served")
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


async def _account_for_unread(query: Query, unfollowed: list[str]) -> None:
    """The reasons why the list of routes may lack some, or have them at other URLs."""
    uses = [use for use in await unread_uses(query.reader) if query.scope.admits_path(use.path)]
    for what, places in (
        ("these includes were not followed, so routes in them are missing or lack a prefix", unfollowed),
        ("these declare or move routes in a way that is not read", list(map(str, uses))),
        ("the routes of these frameworks are not read", await unread_frameworks(query.reader)),
    ):
        if places:
            query.caveats.gap("unsupported", f"{what}: {some_of(places)}", "read them, or grep for the URL")


async def _fit(query: Query, declared: DeclaredRoute, pattern: Pattern, url: str) -> tuple[int, ...] | None:
    """None unless it matches, with or without a last slash. Lower is closer."""
    try:
        tried = await full_matches(pattern.regex, [url, url.removesuffix("/") if url.endswith("/") else f"{url}/"])
    except TimeoutError:
        detail = f"{declared.path}: the pattern {pattern.text} takes too long to match this URL"
        query.caveats.gap("too_wide", detail, "compare the two yourself")
        return None
    return (*pattern.looseness, not tried[0]) if any(tried) else None


def _is_url(text: str) -> bool:
    return text.startswith("/") or "://" in text


async def _matching(query: Query, found: Found, text: str) -> Found:
    """The routes that serve the URL, closest first. If only catch-alls do, those that hold the text come first."""
    url = "/" + unquote(_NOT_PATH.sub("", text)).lstrip("/")
    fits = [((-1,) if each[1].text == text else await _fit(query, *each, url), each) async for each in paced(found)]
    serving = [each for _, each in sorted(((fit, each) for fit, each in fits if fit), key=lambda pair: pair[0])]
    if _is_url(text) and any(not pattern.looseness[0] or pattern.text == text for _, pattern in serving):
        return serving
    holding = [each for each in found if text.lower() in each[1].text.lower()]
    return list(dict.fromkeys([*holding, *serving]))
