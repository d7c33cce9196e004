"""The name in code that no grammar reads. Nothing can settle such a site, so it is listed as possible."""

from collections import defaultdict
from collections.abc import Iterable

from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Document, Entity
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.texts.unparsed_code import family_of, unparsed_code

_COMMENT_MARKS = ("# ", "#!", "//", "/*", "* ", "-- ", ";", "% ")
_LEAST_LIKELY = -100.0


class UnparsedSource(EdgeSource):
    kinds = ROLES

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        named: defaultdict[str, list[Entity]] = defaultdict(list)
        for target in inquiry.targets:
            if not (target.is_file or target.declaration.local):
                named[target.name].append(target)
        edges: list[Edge] = []
        async for document in unparsed_code(self._reader, named, inquiry.scope):
            async for offset, name in paced(document.offsets_of_each(named)):
                if not document.line(document.line_of(offset)).lstrip().startswith(_COMMENT_MARKS):
                    edges += [self._edge(document, offset, target) for target in named[name]]
        return edges

    def _edge(self, document: Document, offset: int, target: Entity) -> Edge:
        """Many languages call without brackets, so any use of code counts as a call."""
        role = "call" if target.is_callable or document.role_at(offset, target.name) == "call" else "read"
        site = Occurrence(document, offset, target.name, role)
        if family_of(document.path) != self._reader.snapshot.family_of(target.path):
            return Edge(site.caller, target, role, "possible", site, likelihood=_LEAST_LIKELY)
        self._reader.caveats.gap("not_parsed", f"{document.path}: {document.facts.refused}", "read its rows yourself")
        return Edge(site.caller, target, role, "possible", site, reason="not_parsed")
