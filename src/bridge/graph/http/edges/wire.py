"""A model's field is on the wire: the routes that carry the model depend on it, and so does what clients read."""

from collections.abc import Iterable

from bridge.graph.edges import Edge
from bridge.graph.http.requests.table import RequestTable
from bridge.graph.http.routes.models import Carriage, wire_names
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Entity
from bridge.semantics.binding.occurrences import Occurrence, find_occurrences
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_FEW_FILES = 25


class WireSource(EdgeSource):
    """It is asked what a change can break, and not what runs a symbol."""

    kinds = frozenset({"subtype"})

    def __init__(self, reader: Reader, requests: RequestTable) -> None:
        self._reader = reader
        self._requests = requests

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        edges: list[Edge] = []
        async for field in paced(one for one in inquiry.targets if one.kind == "field" and not one.is_assigned):
            carriage = await self._requests.carriers.of(owner) if (owner := field.parent) and owner.is_type else None
            if carriage and carriage.handlers:
                edges += (Edge(one, field, "implicit", "possible", through="http") for one in carriage.handlers)
                sites = await self._client_uses(field, carriage, inquiry)
                edges += (Edge(site.caller, field, "implicit", "possible", site, "http") for site in sites)
        return edges

    async def _client_uses(self, field: Entity, carriage: Carriage, inquiry: Inquiry) -> list[Occurrence]:
        """In the languages that request those routes. A common word counts only near the requests and the models."""
        reader, snapshot = self._reader, self._reader.snapshot
        sent = [one.sent for one in await self._requests.to(r for own in carriage.handlers.values() for r in own)]
        sent = [one for one in sent if not one.is_link]
        families = {snapshot.family_of(one.path) for one in sent} - {snapshot.family_of(field.path)}
        senders = {self._requests.site(one).caller for one in sent if snapshot.family_of(one.path) in families}
        words = {one.name for one in (*carriage.models, *senders) if not one.is_file}
        near = {path for word in words for path in snapshot.holding(word)} | {one.path for one in senders}
        names = set(wire_names(field))
        wanted = [(name, path) for name in names for family in families for path in snapshot.holding(name, family)]
        found = await find_occurrences(reader, wanted, ("read", "write"), inquiry.scope)
        sites = [site for own in found.values() for site in own if len(names) > 1 or site.receiver]
        if len(names) == 1 and len({site.document.path for site in sites}) > _FEW_FILES:
            far = sorted({site.document.path for site in sites} - near)
            what = f"{{count}} client files use a `{field.name}` but name none of its models or requests"
            reader.caveats.capped(far, 0, what, f"grep the client for `.{field.name}`")
            sites = [site for site in sites if site.document.path in near]
        # The client's own declaration of the model.
        models = {one.name for one in carriage.models}
        for name, path in wanted:
            twins = (one for one in reader.document(path).named(name) if len(names) > 1 or one.qualifier in models)
            sites += (Occurrence(one.document, one.part.offset, name, "write") for one in twins if one.is_member)
        return sites
