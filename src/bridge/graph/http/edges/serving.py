"""What a request runs besides its handler: middleware, and the validators of its models."""

from collections.abc import Collection, Iterable

from bridge.base.records import Confidence, weakest
from bridge.graph.edges import Edge
from bridge.graph.http.requests.senders import is_validator, named_in_settings
from bridge.graph.http.requests.table import RequestTable
from bridge.graph.http.routes.middleware import Spot, routes_running
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Entity
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class ServingSource(EdgeSource):
    kinds = frozenset({"implicit"})

    def __init__(self, reader: Reader, requests: RequestTable) -> None:
        self._reader = reader
        self._requests = requests

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        requests, scope = self._requests, inquiry.scope
        code = (one for one in inquiry.targets if not one.is_file)
        spots = {one: _spots(one, known[one]) | self._in_settings(one) async for one in paced(code)}
        running = await routes_running(requests.routes, {spot for own in spots.values() for spot in own})
        edges: list[Edge] = []
        async for target, own in paced(spots.items()):
            for spot in own.keys() & running.keys():
                for one in (own for own in await requests.to(running[spot]) if not own.sent.is_link):
                    site, confidence = requests.site(one.sent), "dispatch" if one.is_sure else "possible"
                    if not scope or scope.admits_at(site.document, site.offset):
                        edges.append(
                            Edge(site.caller, target, "implicit", weakest(confidence, own[spot]), site, "http")
                        )
            edges += (Edge(one, target, "implicit", "dispatch", through="http") for one in await self._served(target))
        return edges

    def _in_settings(self, target: Entity) -> dict[Spot, Confidence]:
        return dict.fromkeys(named_in_settings(self._reader, target), "dispatch")

    async def _served(self, target: Entity) -> Iterable[Entity]:
        """The handlers whose models a method validates."""
        if not is_validator(target) or not (owner := target.parent):
            return ()
        return (await self._requests.carriers.of(owner)).handlers


def _spots(target: Entity, edges: Collection[Edge]) -> dict[Spot, Confidence]:
    """Where it is named as code that a route may run."""
    if not (target.is_callable or target.is_type or target.kind in ("variable", "constant")):
        return {}
    uses = (edge for edge in edges if edge.site and edge.kind in ("call", "read", "string") and not edge.is_aside)
    found: dict[Spot, Confidence] = {edge.written.key: edge.confidence for edge in uses if edge.through != "http"}
    if target.declaration.decorators:
        found[target.path, target.part.offset] = "resolved"
    return found
