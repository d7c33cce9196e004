"""A request is a call of the handler that serves its method and URL."""

from collections.abc import Collection, Iterable, Sequence

from bridge.graph.edges import Edge
from bridge.graph.http.requests.senders import may_call_wrapper, sending_calls
from bridge.graph.http.requests.table import RequestTable
from bridge.graph.http.routes.reverse import declared_for
from bridge.graph.http.routes.table import route_families
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Entity
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class HandlerSource(EdgeSource):
    kinds = frozenset({"call"})

    def __init__(self, reader: Reader, requests: RequestTable) -> None:
        self._reader = reader
        self._requests = requests

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        requests, scope = self._requests, inquiry.scope
        routes = await declared_for(requests.routes, (one for one in inquiry.targets if not one.is_test_case))
        wanted = set(inquiry.targets)
        deliveries = await requests.to(routes, is_whole_wanted=not _is_about_spelling(inquiry))
        # What renders a page does not run the handlers that the page links to.
        deliveries = [one for one in deliveries if inquiry.relation.needs_site or not one.sent.is_link]
        return [
            Edge(site.caller, handler, "call", confidence, site, "http")
            async for delivery, handler, confidence in paced(await requests.handlers(deliveries))
            if handler in wanted and (site := requests.site(delivery.sent))
            if not scope or scope.admits_at(site.document, site.offset)
        ]

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge]:
        requests = self._requests
        sending = [one async for one in paced(callers) if self._may_send(one)]
        if not (sending and route_families(self._reader.snapshot) and (await requests.destinations()).every):
            return ()
        traffic = await requests.traffic()
        edges: list[Edge] = []
        for caller in sending:
            requests.gaps.of_lost(one for one in traffic.lost if one.path == caller.path and caller.holds(one.offset))
            own = [one for one in traffic.by_file.get(caller.path, ()) if caller.holds(one.sent.offset)]
            for delivery, handler, confidence in await requests.handlers(own):
                site = requests.site(delivery.sent)
                if not caller.is_file or site.caller.is_file:
                    edges.append(Edge(caller, handler, "call", confidence, site, "http"))
        return edges

    def _may_send(self, caller: Entity) -> bool:
        document, calls = caller.document, caller.calls()
        if any(sending_calls(document, self._reader.snapshot.family_of(caller.path), calls)):
            return True
        return any(may_call_wrapper(document, call) for call in calls)


def _is_about_spelling(inquiry: Inquiry) -> bool:
    """Where a name is written in the whole tree, as `rename` and `unused` ask. A missing request changes neither."""
    return inquiry.scope is None and inquiry.relation.needs_site and "write" in inquiry.relation.kinds
