"""Says where the requests of some routes may not all be known."""

from collections.abc import Iterable, Sequence

from bridge.base.records import Gap
from bridge.graph.http.requests.fitting import Destination, Destinations
from bridge.graph.http.requests.sent import Lost, Sent, Traffic
from bridge.graph.http.routes.table import route_families
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks import habits_of
from bridge.semantics.binding.module_uses import loaded_by_tests
from bridge.semantics.caveats import Caveats
from bridge.semantics.reader import Reader

_ENOUGH_REQUESTS = 20
_NAMED_IN_GAP = 3
_STRAY = "fit no route, so routes are missing or their URLs are misread"
_IDLE_CALLS = "these calls of the client"
_UNSERVED = "list them with `codebridge routes --unserved`, and grep for the URL"


class RequestGaps:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def add(self, gap: Gap) -> None:
        self._reader.caveats.add(gap)

    def of_lost(self, lost: Iterable[Lost], wanted: Sequence[Destination] | None = None, folder: str = "") -> None:
        """For the calls under a folder that a limit cut short, if they may go to one of the `wanted`, or to any."""
        inside = [one for one in lost if not folder or one.path.startswith(f"{folder}/")]
        fitting = {
            (method, start)
            for method, start in {(one.method, one.start) for one in inside}
            if wanted is None or any(route.allows(method) and route.may_take(start) for route in wanted)
        }
        cut = [one for one in inside if (one.method, one.start) in fitting]
        for is_idle, calls in ((False, "these calls"), (True, _IDLE_CALLS)):
            if places := [
                self._place(*one[:2]) for one in cut if is_untested_client(self._reader, one.path) == is_idle
            ]:
                detail = f"a limit was reached before all the URLs of {calls} were worked out: {some_of(places)}"
                self._reader.caveats.gap("too_wide", detail, "read those calls, or grep for the URL")

    def of_unknown(self, wanted: Iterable[Destination], traffic: Traffic, destinations: Destinations) -> None:
        """For the routes whose URL could not be worked out."""
        unknown = [one for one in wanted if not one.pattern.is_known]
        empty = _empty_prefixes(traffic, destinations) if unknown else ()
        places = [
            f"{one.pattern.text} at {self._place(one.declared.path, one.declared.endpoint.offset)}"
            for one in unknown
            if not (one.pattern.at_root and one.pattern.prefix in empty)
        ]
        if places:
            detail = f"a route's URL could not be worked out, so its requests may be missing: {some_of(places)}"
            self.add(Gap(language="", reason="unsupported", detail=detail, fix="read the route, and grep for its URL"))

    def of_moved(self, wanted: Iterable[Destination], unread: Iterable[str]) -> None:
        """For routes that something unread may have moved, in a tree with requests that fit no route."""
        places = (self._place(one.declared.path, one.declared.endpoint.offset) for one in wanted)
        detail = (
            f"some requests fit no route, and may go to {some_of(places)}: "
            f"what may give that a prefix is not read ({some_of(unread)})"
        )
        self.add(Gap(language="", reason="unsupported", detail=detail, fix=_UNSERVED))

    def of_strays(self, traffic: Traffic, destinations: Destinations, caveats: Caveats | None = None) -> None:
        own = {one[:2] for one in traffic.sent if not one.is_link and is_to_itself(self._reader, one, destinations)}
        stray = own.intersection(one[:2] for one in traffic.stray)
        if len(own) >= _ENOUGH_REQUESTS and 2 * len(stray) > len(own):
            detail = f"{len(stray)} of the tree's {len(own)} requests to itself {_STRAY}"
            (caveats or self._reader.caveats).gap("unsupported", detail, _UNSERVED)

    def _place(self, path: str, offset: int) -> str:
        return f"{path}:{self._reader.document(path).line_of(offset)}"


def is_untested_client(reader: Reader, path: str) -> bool:
    """Whether a file runs in the browser for another language's server, and no test imports it.

    A test that drives a browser reaches the server by its pages' URLs, and not through these symbols.
    """
    return path in _untested_clients(reader.snapshot)


@per_snapshot
def _untested_clients(snapshot: Snapshot) -> set[str]:
    servers = route_families(snapshot)
    families = {path: snapshot.family_of(path) for path in (snapshot.entries if servers else ())}
    clients = (path for path, family in families.items() if habits_of(family).runs_in_pages and family not in servers)
    return {path for path in clients if path not in loaded_by_tests(snapshot, families[path])}


def is_about_untested_clients(gap: Gap) -> bool:
    return _IDLE_CALLS in gap.detail


def is_about_strays(gap: Gap) -> bool:
    return gap.detail.endswith(_STRAY)


def is_to_itself(reader: Reader, sent: Sent, destinations: Destinations) -> bool:
    """A server that calls a host which it is told at run time more often calls another server than itself."""
    if not sent.url.is_open or reader.document(sent.path).is_test_at(sent.offset):
        return True
    return not any(is_same_program(reader, sent.path, home) for home in destinations.files)


def is_same_program(reader: Reader, path: str, home: str) -> bool:
    """`home` declares a route."""
    is_beside = path.split("/")[0] == home.split("/")[0] or "/" not in home
    return is_beside and reader.snapshot.family_of(path) == reader.snapshot.family_of(home)


def some_of(items: Iterable[str]) -> str:
    every = list(dict.fromkeys(items))
    more = f" and {len(every) - _NAMED_IN_GAP} more" if every[_NAMED_IN_GAP:] else ""
    return ", ".join(every[:_NAMED_IN_GAP]) + more


def _empty_prefixes(traffic: Traffic, destinations: Destinations) -> set[str]:
    """The unknown prefixes that the tree's own requests do without, as they do a setting for the site's folder."""
    telling = (one for one in traffic.deliveries if one.destination.pattern.at_root and not one.sent.url.is_open)
    telling = (one for one in telling if one.destination.pattern.has_word)
    return {one.destination.pattern.prefix for one in telling if destinations.is_at_root(one.destination, one.sent.url)}
