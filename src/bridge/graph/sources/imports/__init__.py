"""The imports of a file, and its tags if it is a component."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from bridge.base.records import Gap
from bridge.base.source import Place
from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Exclusion, Inquiry, Known
from bridge.graph.sources.imports.tags import ComponentTags
from bridge.index.document import Entity
from bridge.languages.imports import import_names, imports_of, may_mean
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope
from bridge.semantics.servers import Servers


class ImportSource(EdgeSource):
    kinds = frozenset({"import", "dangling", *ComponentTags.kinds})

    def __init__(self, reader: Reader, servers: Servers) -> None:
        self._reader = reader
        self._servers = servers
        self._tags = ComponentTags(reader, Binder(reader, servers))

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge | Exclusion]:
        wants_imports = not inquiry.relation.kinds.isdisjoint({"import", "dangling"})
        wants_tags = not inquiry.relation.kinds.isdisjoint(ComponentTags.kinds)
        imports = await self._imports(inquiry) if wants_imports else ()
        return [*imports, *(await self._tags.incoming(inquiry) if wants_tags else ())]

    async def _imports(self, inquiry: Inquiry) -> Iterable[Edge | Exclusion]:
        files = (target for target in inquiry.targets if target.is_file)
        sites = [(file, site) async for file in paced(files) for site in self._candidates(file, inquiry.scope)]
        replies = await self._servers.locate("definition", (site.place for _, site in sites))
        kind = "import" if "import" in inquiry.relation.kinds else "dangling"
        claims: list[Edge | Exclusion] = []
        async for file, site in paced(sites):
            reply, edge = replies[site.place], Edge(site.caller, file, kind, "possible", site)
            if isinstance(reply, Gap):
                self._reader.caveats.add(reply)
                claims.append(edge._replace(reason=reply.reason))
            elif self._leads_to(reply, file):
                claims.append(edge._replace(confidence="resolved"))
            else:
                claims.append(Exclusion(file, site) if reply else edge)
        return claims

    def _leads_to(self, places: Sequence[Place], file: Entity) -> bool:
        if self._reader.languages[file.language].imports_folders:
            return posixpath.dirname(file.path) in (posixpath.dirname(place.path) for place in places)
        return posixpath.splitext(file.path)[0] in (posixpath.splitext(place.path)[0] for place in places)

    def _candidates(self, file: Entity, scope: Scope | None) -> Iterator[Occurrence]:
        snapshot = self._reader.snapshot
        self._reader.account_for_unread(import_names(snapshot, file.path), snapshot.family_of(file.path), scope)
        for path, imports in imports_of(snapshot, file.path).items():
            if not scope or scope.admits_path(path):
                document = self._reader.document(path)
                offsets = {
                    i.module_offset if may_mean(snapshot, path, i.module, file.path) else i.offset for i in imports
                }
                yield from (Occurrence(document, at, document.word_at(at), "import") for at in sorted(offsets))
