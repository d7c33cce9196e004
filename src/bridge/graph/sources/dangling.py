"""Uses of a removed symbol's name that now lead nowhere, or to an inherited member that it used to hide."""

from collections.abc import Iterable

from bridge.binding.aliases import names_of, places_of
from bridge.binding.binder import Binder
from bridge.binding.hierarchy import Hierarchy
from bridge.binding.occurrences import find_occurrences
from bridge.binding.shape import can_name
from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader


class DanglingSource(EdgeSource):
    """Its targets are symbols of an old version of their files."""

    kinds = frozenset({"dangling"})

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        reader, hierarchy = self._reader, self._hierarchy
        symbols = [target for target in inquiry.targets if not target.is_file]
        wanted = {one: places_of(reader, one, names_of(reader, one), inquiry.scope) async for one in paced(symbols)}
        found = await find_occurrences(reader, (pair for own in wanted.values() for pair in own), ROLES, inquiry.scope)
        bindings = await self._binder.bind(site.place for sites in found.values() for site in sites)
        owners = {one: reader.snapshot.entity(one.parent.id) for one in symbols if one.parent and one.parent.is_type}
        await hierarchy.load(owners.values())
        edges: list[Edge] = []
        for gone, pairs in wanted.items():
            language = reader.languages[gone.language]
            hidden = set(hierarchy.look_up(hierarchy.order(owner), gone.name) if (owner := owners.get(gone)) else ())
            async for site in paced(site for pair in pairs for site in found.get(pair, ())):
                binding = bindings[site.place]
                is_loose = binding.gap or binding.unbound or hidden.intersection(binding.symbols)
                if is_loose and can_name(gone, site, language):
                    edges.append(Edge(site.caller, gone, "dangling", "possible", site))
                    if binding.gap:
                        reader.caveats.add(binding.gap)
            if owner and (gone.kind == "constructor" or language.is_special(gone)):
                edges.append(Edge(owner, gone, "dangling"))
        return edges
