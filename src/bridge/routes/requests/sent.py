"""A request, and which routes it goes to."""

from collections.abc import Collection
from typing import NamedTuple

from bridge.flow.values import ANYTHING
from bridge.model.routing import ANY_METHOD
from bridge.routes.requests.fitting import Destinations, Fit
from bridge.routes.requests.urls import Url


class Sent(NamedTuple):
    """One method and URL that a call may send."""

    path: str
    offset: int
    method: str
    url: Url
    is_certain: bool = True
    """False if the method or the base URL is a guess, or if it is not known to be sent."""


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


def fits_of(sent: Sent, destinations: Destinations) -> list[Fit]:
    fits = destinations.fits(sent.method, sent.url, sent.path) or destinations.guesses(sent.method, sent.url)
    return [Fit(fit.destination, fit.is_sure and sent.is_certain) for fit in fits]


def is_served(sent: Sent, destinations: Destinations) -> bool:
    return destinations.serves(sent.method, sent.url, sent.path)


def distinct(some: Collection[Sent], destinations: Destinations) -> list[Sent]:
    """Of one call. A URL that says less than another that is served, as one with an unknown base, adds nothing."""
    served = [one for one in some if is_served(one, destinations)]
    if not served:
        return sorted(one for one in some if one.url.says_something)
    rooted = [one for one in served if not one.url.is_open]
    whole = [one for one in some if not (one.url.is_open or ANYTHING in one.url.path or one in served)]
    return sorted([*(rooted or served), *(one for one in whole if one.url.path != "/")])
