"""Uses of a removed symbol's name that now lead nowhere, or to an inherited member that it used to hide."""

from collections.abc import Iterable, Iterator

from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Entity
from bridge.index.modules import components, module_stem
from bridge.languages.imports import files_of_module, imported_names, is_outside
from bridge.semantics.binding.aliases import names_of, places_of
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.module_uses import uses_of_name
from bridge.semantics.binding.occurrences import Occurrence, find_occurrences
from bridge.semantics.binding.shape import can_name
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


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
        async for file in paced(target for target in inquiry.targets if target.is_file):
            edges += (Edge(site.caller, file, "dangling", "possible", site) for site in self._lost_imports(file))
        return edges

    def _lost_imports(self, file: Entity) -> Iterator[Occurrence]:
        """The imports that have a file's last name and lead nowhere, and the uses of what they bring in."""
        snapshot, stem = self._reader.snapshot, module_stem(file.path)
        for document in map(self._reader.document, snapshot.holding(stem, snapshot.family_of(file.path))):
            named = (one for one in document.facts.imports if stem in components(one.module)[-2:])
            lost = {one.module: one for one in named if not files_of_module(snapshot, document.path, one.module)}
            lost = {module: one for module, one in lost.items() if not is_outside(snapshot, document.path, module)}
            yield from (Occurrence(document, one.module_offset, stem, "import") for one in lost.values())
            for name, own in imported_names(snapshot, document).items() if lost else ():
                yield from uses_of_name(document, name) if any(one.module in lost for one in own) else ()
