"""The code and the templates that name a file which is not code, and so may read it."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Known, Opening
from bridge.index.document import Document, Entity
from bridge.languages.imports import imported_names
from bridge.semantics.binding.module_uses import uses_of_name
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.texts import text_files, text_kind, texts_holding

_PATH_BEFORE = re.compile(rb"[\w./@-]*$")
_AFTER_FOLDER = re.compile(rb"""/?["'`]|/(?:[\w-]*(?:\*|\$?\{|%s))|/?$""", re.MULTILINE)
_EMBEDS = b"//go:embed"


class FileReaderSource(EdgeSource):
    kinds = frozenset({"read"})

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        reader, snapshot = self._reader, self._reader.snapshot
        pages = [path for path, kind in text_files(snapshot).items() if kind in ("page", "xml", "schema")]
        edges: list[Edge] = []
        async for file in paced(one for one in inquiry.targets if one.is_file):
            explained = {edge.written.place[:2] for edge in known[file] if edge.site}
            texts = await texts_holding(reader, pages, [file.name.partition(".")[0] or file.name])
            for name in self._names(file.path):
                documents = [*map(reader.document, snapshot.holding(name)), *texts]
                sites = [site async for one in paced(documents) for site in _naming(one, file.path, name)]
                left = (
                    site
                    for site in sites
                    if site.place[:2] not in explained and site.key not in inquiry.explained.get(file, ())
                )
                edges += [edge for site in left for edge in self._edges(file, site)]
                if sites:
                    break
        return [edge for edge in edges if not inquiry.scope or inquiry.scope.admits_path(edge.dependent.path)]

    async def openings(self, targets: Iterable[Entity], known: Known) -> Iterable[Opening]:
        unnamed = (
            one
            for one in targets
            if one.is_file and not known[one] and text_kind(one.path) not in ("document", "derived", "asset")
        )
        return [
            Opening(one, "framework", "no code names this file, so a tool may find it by its place") for one in unnamed
        ]

    def _edges(self, file: Entity, site: Occurrence) -> Iterator[Edge]:
        """What is imported is read where its name is used."""
        document = site.document
        names = imported_names(self._reader.snapshot, document) if document.language else {}
        given = [
            name for name, own in names.items() if any(one.module.partition("?")[0].endswith(file.name) for one in own)
        ]
        uses = [use for name in given for use in uses_of_name(document, name)]
        yield from (Edge(use.caller, file, "read", "dispatch", use, "string") for use in uses)
        yield from [] if uses else [Edge(site.caller, file, "read", "possible", site, "string")]

    def _names(self, path: str) -> Iterator[str]:
        """From the most telling: its own, the same without its extension, and that of a folder that has no code."""
        snapshot, (folder, name) = self._reader.snapshot, posixpath.split(path)
        yield name
        if stem := name.partition(".")[0] if text_kind(path) in ("page", "schema") else "":
            yield stem
        is_for_data = (
            folder and text_kind(path) != "tooling" and snapshot.entries.keys().isdisjoint(snapshot.under(folder))
        )
        yield from [posixpath.basename(folder)] if is_for_data else []


def _naming(document: Document, path: str, name: str) -> Iterator[Occurrence]:
    is_own = posixpath.basename(path).startswith(name)
    for offset in document.offsets_of(name) if document.path != path else ():
        data, start = document.near(offset), document.line_span(document.line_of(offset))[0]
        if document.language and document.prose_kind(offset) != "string" and not data.startswith(_EMBEDS, start):
            continue
        found = _PATH_BEFORE.search(data[max(start, offset - 200) : offset])
        lead = found[0].decode() if found else ""
        folders = [one for one in lead.split("/")[:-1] if one.strip(".@")]
        is_whole = path.endswith(name) or (
            _AFTER_FOLDER.match(data, offset + len(name.encode())) and (lead or data[offset - 1] in b"\"'` ")
        )
        # A folder of templates is most often named after its application, as much else is.
        is_whole = is_whole and (
            is_own or text_kind(path) != "page" or data.startswith(b"/", offset + len(name.encode()))
        )
        is_there = not (is_own and folders) or folders[-1] == posixpath.basename(posixpath.dirname(path))
        if (
            is_whole
            and is_there
            and lead[-1:] in ("", "/")
            and (document.language or path.endswith(name) or data[offset - 1] in b"\"'/")
        ):
            yield Occurrence(document, offset, name, "read")
