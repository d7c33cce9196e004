"""A request, and which routes it goes to."""

from collections.abc import Collection
from typing import NamedTuple

from bridge.flow.values import ANYTHING
from bridge.routes.requests.fitting import Destinations, Fit
from bridge.routes.requests.urls import Url


class Sent(NamedTuple):
    """One method and URL that a call may send."""

    path: str
    offset: int
    method: str
    url: Url
    is_certain: bool = True
    """False if the method or the base URL is a guess."""


def fits_of(sent: Sent, destinations: Destinations) -> list[Fit]:
    fits = destinations.fits(sent.method, sent.url, sent.path) or destinations.guesses(sent.method, sent.url)
    return [Fit(fit.destination, fit.is_sure and sent.is_certain) for fit in fits]


def is_served(sent: Sent, destinations: Destinations) -> bool:
    """By more than a catch-all."""
    fits = destinations.fits(sent.method, sent.url, sent.path)
    return any(fit.is_sure or not fit.destination.pattern.looseness[0] for fit in fits)


def distinct(some: Collection[Sent], destinations: Destinations) -> list[Sent]:
    """Of one call. A URL that says less than another that is served, as one with an unknown base, adds nothing."""
    served = [one for one in some if is_served(one, destinations)]
    if not served:
        return sorted(one for one in some if one.url.says_something)
    rooted = [one for one in served if not one.url.is_open]
    whole = [one for one in some if not (one.url.is_open or ANYTHING in one.url.path or one in served)]
    return sorted([*(rooted or served), *(one for one in whole if one.url.path != "/")])
