"""Requests, and routes as their clients see them."""

from bridge.base.records import Route, Site


class RequestedRoute(Route, frozen=True, kw_only=True):
    clients: int = 0
    """The calls outside tests that request it."""
    tests: int = 0
    """Those in tests."""


class UnservedRequest(Site, frozen=True, kw_only=True):
    method: str
    url: str
    """With `*` for each part that is not known."""


class RemovedRoute(Route, frozen=True, kw_only=True):
    """`path` and `line` are those from before the change."""

    requests: tuple[Site, ...] = ()
    """The calls that still request it, and that its handler no longer serves."""
