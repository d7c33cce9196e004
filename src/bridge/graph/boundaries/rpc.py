"""The uses of a schema's symbols. A call of an RPC is also a call of each method that serves it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from bridge.base.records import Confidence, Through, weakest
from bridge.graph.boundaries.boundary import Boundary, Crossing, WantedEnds, guess
from bridge.graph.boundaries.origins import Origins, built_around, module_of
from bridge.graph.boundaries.schemas import (
    generated_as,
    generators,
    hints_of,
    homes_of,
    likeliest,
    schema_files,
    sources_at,
    uses_in_schemas,
)
from bridge.graph.boundaries.services import Services
from bridge.graph.boundaries.spelling import any_word
from bridge.index.document import Entity
from bridge.index.generated import is_from_schema, is_named_as_from_schema
from bridge.index.modules import components
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class RpcBoundary(Boundary):
    def __init__(self, reader: Reader, binder: Binder, services: Services) -> None:
        super().__init__(reader)
        self._snapshot = reader.snapshot
        self._binder = binder
        self._services = services
        self._origins = Origins(reader, binder)

    @property
    def is_present(self) -> bool:
        return bool(schema_files(self._snapshot))

    async def crossings(self, targets: Sequence[Entity], wanted: WantedEnds) -> Iterable[Crossing]:
        standing: dict[Entity, dict[Entity, Confidence]] = {}
        async for target in paced(targets):
            for source, confidence in (await self._sources(target)).items():
                standing.setdefault(source, {})[target] = confidence
        return [
            use._replace(target=target, confidence=weakest(use.confidence, confidence))
            for source, own in standing.items()
            for use in await self._uses(source, wanted)
            for target, confidence in own.items()
            if target == source or use.through
        ]

    async def reached_by(self, words: Collection[str], language: str) -> Iterable[Entity]:
        family = self._snapshot.config.family_of(language)
        named = [one for word in words for one in generated_as(self._snapshot, word, family) if one.kind == "method"]
        return [*named, *[server for rpc in named for server in await self._services.servers(rpc)]]

    async def entrances(self, targets: Sequence[Entity]) -> Iterable[tuple[Entity, str]]:
        served = await self._services.served_by_each(targets)
        rpcs = [one for one in targets if self._services.is_in_schema(one) and one.kind == "method"]
        return [
            *((one, f"it serves the RPC {rpc.id}") for one, own in served.items() for rpc in own),
            *((rpc, "it is an RPC, which other programs may call") for rpc in rpcs),
        ]

    async def implementers(self, target: Entity) -> Mapping[Entity, Confidence]:
        return await self._services.servers(target)

    async def _sources(self, target: Entity) -> Mapping[Entity, Confidence]:
        if self._services.is_in_schema(target):
            return {target: "resolved"}
        if target.is_file:
            return {}
        generated = sources_at(self._snapshot, target.document, target.part.offset)
        return dict.fromkeys(generated, "dispatch") or await self._services.served_by(target)

    async def _uses(self, source: Entity, wanted: WantedEnds) -> list[Crossing]:
        found = [
            Crossing(Occurrence(document, offset, source.name, "type"), source, None, "resolved")
            for document, offset in (uses_in_schemas(self._snapshot, source) if "type" in wanted.roles else ())
            if wanted.admits_path(document.path) and wanted.admits(document, offset)
        ]
        for family, generator in generators().items():
            names = generator.names_of(source)
            sites = await self._sites(names, [family], wanted, lambda document: not is_from_schema(document))
            sites = [site for site in sites if source.kind != "method" or site.receiver]
            bindings = await self._binder.bind(site.place for site in sites)
            settled = {site: self._is_bound_to(source, bindings[site.place]) async for site in paced(sites)}
            origins = await self._origins.of_receivers(s for s in sites if settled[s] is None and not source.is_type)
            async for site in paced(sites):
                if settled[site]:
                    found.append(Crossing(site, source, _through(source)))
                elif settled[site] is None:
                    found += self._unbound(source, site, bindings[site.place], origins.get(site, ""))
        return found

    def _is_bound_to(self, source: Entity, binding: Binding) -> bool | None:
        """None where the server does not settle it."""
        places = [one.place for one in binding.symbols] + list(binding.local)
        for place in (place for place in places if place.path in self._snapshot.entries):
            document = self._reader.document(place.path)
            if is_from_schema(document):
                found = sources_at(self._snapshot, document, document.offset(place.line, place.column))
                return source in found if found or binding.symbols else None
        if binding.gap or binding.unbound or any(is_named_as_from_schema(place.path) for place in binding.outside):
            return None
        # A client that a library builds at run time has its methods declared there, or nowhere.
        return None if source.kind == "method" and binding.outside else False

    def _rivals(self, source: Entity, hints: str) -> list[Entity]:
        """Of the schemas that declare the same name, as two versions of an API do, those that the hints point at."""
        named = self._reader.named(source.name, source.path)
        twins = [one for one in named if one.declaration.qualified == source.declaration.qualified]
        return likeliest(twins, hints) if len(twins) > 1 else twins

    def _unbound(self, source: Entity, site: Occurrence, binding: Binding, origin: str) -> list[Crossing]:
        family, through = self._snapshot.family_of(site.document.path), _through(source)
        outer = source.parent if source.is_type and not generators()[family].nested else None
        if outer and site.receiver and site.receiver.word != outer.name:
            return []
        rivals = self._rivals(source, (source.is_type and module_of(site)) or hints_of(site.document))
        if source not in rivals:
            return []
        alike = [one for one in generated_as(self._snapshot, site.name, family) if one.kind == source.kind]
        shown = [one for one in {source, *alike} if self._is_shown(one, site, origin, family)]
        if source in shown and not binding.gap:
            is_plain = len({one.document.package for one in rivals}) == 1
            return [Crossing(site, source, through, "dispatch" if is_plain else "possible")]
        is_elsewhere = binding.outside and not any(is_named_as_from_schema(place.path) for place in binding.outside)
        if (shown and source not in shown) or is_elsewhere:
            return []
        if source.kind == "field" and not site.receiver and source not in shown:
            return []
        stem, hints = components(homes_of(source)[0])[-1], hints_of(site.document)
        is_near = source.kind != "field" or stem in hints or any(site.document.offsets_of(source.qualifier))
        return [guess(site, source, through, binding, likely=is_near)]

    def _is_shown(self, source: Entity, site: Occurrence, origin: str, family: str) -> bool:
        """Whether the code around an unbound name says that it is this symbol."""
        generator, parent = generators()[family], source.parent
        if source.kind == "method":
            return bool(any_word(generator.clients, source.qualifier).search(origin))
        if source.kind == "field" and parent:
            built = "" if site.receiver else built_around(site.document, site.offset)
            return bool(any_word(generator.names_of(parent), "").search(f"{origin} {built}"))
        if parent and site.receiver and site.receiver.word == parent.name:
            return True
        path, *packages = homes_of(source)
        module = module_of(site) or ""
        folders = ("/".join(components(each.partition(";")[0])) for each in packages if each)
        is_package = "/".join(components(module)).endswith(tuple(folders))
        return is_package or bool(
            re.search(rf"\b{re.escape(path.rpartition('/')[2])}_(?:grpc_)?(?:pb|connect)", module)
        )


def _through(source: Entity) -> Through:
    return "rpc" if source.kind == "method" else "generated"
