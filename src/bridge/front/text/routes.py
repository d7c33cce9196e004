"""Routes, under the files that declare them."""

from collections.abc import Iterator

from bridge.base.results.requests import RequestedRoute
from bridge.base.results.symbols import RoutesResult
from bridge.base.verbs import Routes
from bridge.front.text.rows import by_file, counted, history, short
from bridge.front.text.view import View


class RoutesView(View[Routes, RoutesResult]):
    def summary(self, result: RoutesResult) -> str:
        return counted(result.total, "unserved request" if self.verb.unserved else "route")

    def paged(self, result: RoutesResult) -> str:
        return "requests" if self.verb.unserved else "routes"

    def body(self, result: RoutesResult) -> Iterator[str]:
        yield from by_file(result.routes, lambda route: route.path, _line)
        yield from by_file(result.requests, lambda row: row.path, lambda row: f"{row.line} {row.method} {row.url}")


def _line(route: RequestedRoute) -> str:
    """A handler in the route's own file needs no path."""
    handler = route.handler
    if handler.partition("::")[0] == route.path:
        handler = short(handler) or "(in place)"
    doubt = "" if route.confidence == "resolved" else f" ({route.confidence})"
    counts = (counted(count, word) for count, word in ((route.clients, "client"), (route.tests, "test")) if count)
    requested = f"  {text}" if (text := ", ".join(counts)) else ""
    return f"{route.line} {route.method} {route.pattern}  {handler}{doubt}{requested}{history(route)}"
