"""What runs for the classes that a step names without calling: a request's validators, and a record's constructor."""

import re
from collections.abc import Iterator, Sequence

from bridge.graph.edges import Edge
from bridge.graph.http.requests.senders import is_validator
from bridge.index.document import Entity
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy, own_constructors
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.reader import Reader

_CLASS_NAME = re.compile(rb"(?<![\w.])[A-Z]\w*[a-z]\w*\b(?![.(\[])")
_TYPE_TEST = re.compile(r"\b(?:except|catch|isinstance|issubclass|instanceof|cast|suppress)\b")


class NamedClasses:
    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy

    async def edges(self, entries: Sequence[Entity], steps: Sequence[Entity]) -> list[Edge]:
        """A framework validates what an entry point's head names. A class that is handed on may be built there."""
        sites = [(one, site) for one in entries for site in self._sites(one, one.part.start, one.declaration.body)]
        heads = len(sites)
        for one in steps:
            in_body = self._sites(one, one.declaration.body, one.part.end)
            sites += ((one, site) for site in in_body if self._is_handed_on(site))
        bindings = await self._binder.bind(site.place for _, site in sites)
        types = [[one for one in bindings[site.place].symbols if one.is_type] for _, site in sites]
        await self._hierarchy.load(one for own in types for one in own)
        edges: list[Edge] = []
        for number, ((step, site), named) in enumerate(zip(sites, types, strict=True)):
            for one in named:
                if number < heads:
                    edges += (Edge(step, own, "implicit", "dispatch", site) for own in self._validators(one))
                else:
                    edges += (Edge(step, own, "implicit", "possible", site) for own in own_constructors(one))
        return edges

    def _sites(self, one: Entity, start: int, end: int) -> Iterator[Occurrence]:
        document = one.document
        for found in _CLASS_NAME.finditer(document.near(start, end), start, end):
            name = found[0].decode()
            if not document.is_prose(found.start()) and any(e.is_type for e in self._reader.named(name, one.path)):
                yield Occurrence(document, found.start(), name, "read")

    def _is_handed_on(self, site: Occurrence) -> bool:
        document = site.document
        is_tested = _TYPE_TEST.search(document.line(site.place.line))
        is_built = any(own_constructors(one) for one in self._reader.named(site.name, document.path) if one.is_type)
        return is_built and not is_tested and document.role_at(site.offset, site.name) == "read"

    def _validators(self, model: Entity) -> Iterator[Entity]:
        for owner in self._hierarchy.order(model):
            yield from filter(is_validator, owner.document.members(owner.declaration.qualified))
