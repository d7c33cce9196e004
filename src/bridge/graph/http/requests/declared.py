"""Requests that a client declares as a route is declared, as the methods of a Feign interface do."""

import re
from collections.abc import Iterator

from bridge.base.facts.routing import ANY_METHOD, RouteFacts, Segment
from bridge.graph.http.requests.sent import Sent
from bridge.graph.http.requests.urls import url_of
from bridge.graph.http.routes.prefixes import Prefixes
from bridge.semantics.flow.values import ANYTHING

_UNKNOWN = re.compile(r"\$\{[^}]*\}")


def declared_requests(prefixes: Prefixes) -> Iterator[Sent]:
    """The client's host comes from its settings."""
    for path, facts in prefixes.files.items():
        for one in facts.requests:
            pieces = (prefixes.filled(path, own).text.strip("/") for own in _segments(facts, one.router))
            text = _UNKNOWN.sub(ANYTHING, "/".join(filter(None, pieces)))
            if url := url_of(text if "://" in text else f"{ANYTHING}/{text}", in_test=False):
                for method in one.methods:
                    yield Sent(path, one.handler.offset, "GET" if method == ANY_METHOD else method, url)


def _segments(facts: RouteFacts, router: int | None) -> list[Segment]:
    found: list[Segment] = []
    while router is not None and len(found) < len(facts.routers):
        found.insert(0, next(iter(facts.routers[router].segments), Segment("")))
        router = facts.routers[router].parent
    return found
