"""Edges that cross HTTP: to a request's handler, to what else it runs, and to the fields that it carries."""

from collections.abc import Collection, Iterable, Sequence

from bridge.graph.edges import Edge
from bridge.graph.http.edges.handlers import HandlerSource
from bridge.graph.http.edges.serving import ServingSource
from bridge.graph.http.edges.wire import WireSource
from bridge.graph.http.requests.table import RequestTable
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Entity
from bridge.semantics.reader import Reader


class RequestSource(EdgeSource):
    kinds = HandlerSource.kinds | ServingSource.kinds | WireSource.kinds

    def __init__(self, reader: Reader, requests: RequestTable) -> None:
        self._handlers = HandlerSource(reader, requests)
        # Of two edges for one site the later is kept, and a call says most.
        self._parts = (WireSource(reader, requests), ServingSource(reader, requests), self._handlers)

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        asked = (part for part in self._parts if part.kinds & inquiry.relation.kinds)
        return [edge for part in asked for edge in await part.incoming(inquiry, known)]

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge]:
        return await self._handlers.outgoing(callers, among, known)
