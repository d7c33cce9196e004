"""Requests, and the routes that they go to."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bridge.base.facts.routing import ANY_METHOD
from bridge.graph.http.requests.fitting import Destination, Destinations, Fit
from bridge.graph.http.requests.urls import Url
from bridge.graph.http.routes.table import DeclaredRoute
from bridge.index.generated import is_built_path
from bridge.semantics.flow.values import ANYTHING


class Sent(NamedTuple):
    """One method and URL that a call may send."""

    path: str
    offset: int
    method: str
    url: Url
    is_certain: bool = True
    """False if the method or the base URL is a guess, or if it is not known to be sent."""
    is_link: bool = False
    """It stands in a page, and is sent only when someone uses that."""


class Lost(NamedTuple):
    """A call that a limit kept us from following, so that it may send more than we know."""

    path: str
    offset: int
    method: str = ANY_METHOD
    start: Url = Url("/", is_open=True)
    """What is known of the URL."""


class Sendings(NamedTuple):
    sent: list[Sent]
    lost: list[Lost]


class CallSends(NamedTuple):
    wrappers: int
    """How many stand between the call and the sender."""
    sent: list[Sent]


class Followed(NamedTuple):
    """What comes of some files' senders. The calls of their wrappers may stand in any file."""

    calls: list[CallSends]
    lost: list[Lost]


def joined(parts: Iterable[CallSends], destinations: Destinations) -> list[Sent]:
    """What a wrapper makes of a URL counts for more than the name that it is called by."""
    by_call: dict[tuple[str, int], dict[int, set[Sent]]] = defaultdict(lambda: defaultdict(set))
    for wrappers, sent in parts:
        by_call[sent[0][:2]][wrappers].update(sent)
    found: list[Sent] = []
    for own in by_call.values():
        _, best = max(own.items(), key=lambda pair: (any(is_served(one, destinations) for one in pair[1]), pair[0]))
        found += _distinct(best, destinations)
    return found


def fits_of(sent: Sent, destinations: Destinations) -> list[Fit]:
    fits = destinations.fits(sent.method, sent.url, sent.path) or destinations.guesses(sent.method, sent.url)
    return [Fit(fit.destination, fit.is_sure and sent.is_certain) for fit in fits]


def is_served(sent: Sent, destinations: Destinations) -> bool:
    return destinations.serves(sent.method, sent.url, sent.path)


def _distinct(some: Collection[Sent], destinations: Destinations) -> list[Sent]:
    """Of one call. A URL that says less than another that is served, as one with an unknown base, adds nothing."""
    served = [one for one in some if is_served(one, destinations)]
    if not served:
        return sorted(one for one in some if one.url.says_something)
    rooted = [one for one in served if not one.url.is_open]
    whole = [one for one in some if not (one.url.is_open or ANYTHING in one.url.path or one in served)]
    return sorted([*(rooted or served), *(one for one in whole if one.url.path != "/")])


class Routed(NamedTuple):
    """A request, and one route that serves it."""

    sent: Sent
    destination: Destination
    is_sure: bool


class Traffic:
    """It holds nothing of a reader, so the next one can use it."""

    def __init__(self, sendings: Sendings, deliveries: list[Routed], guesses: list[Routed]) -> None:
        """`guesses` are for requests that fit no route as it is written."""
        self.sent = sendings.sent
        # A library sends whatever it is given, and its callers are read by themselves.
        self.lost = sorted({one for one in sendings.lost if not is_built_path(one.path)})
        self.deliveries = deliveries
        self.by_route: dict[DeclaredRoute, list[Routed]] = defaultdict(list)
        self.by_file: dict[str, list[Routed]] = defaultdict(list)
        for one in (*deliveries, *guesses):
            self.by_route[one.destination.declared].append(one)
            self.by_file[one.sent.path].append(one)
        served = {(one.sent.path, one.sent.offset) for one in deliveries}
        self.stray = [one for one in self.sent if (one.path, one.offset) not in served]
        """The requests that fit no route."""
