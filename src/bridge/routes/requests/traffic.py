"""The requests of a tree, by the routes that they go to."""

from collections import defaultdict
from typing import NamedTuple

from bridge.index.generated import is_built_path
from bridge.routes.requests.fitting import Destination
from bridge.routes.requests.sent import Sendings, Sent
from bridge.routes.table import DeclaredRoute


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
