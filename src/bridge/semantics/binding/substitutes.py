"""In untyped code a server types `self.store` by the class that first sets it, though a subclass may set another."""

from collections.abc import Iterable, Iterator

from bridge.index.assignments import assigned_at
from bridge.index.document import Entity
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class Substitutes:
    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._setters: dict[tuple[Entity, str], list[Entity]] = {}

    async def reaching(self, calls: Iterable[tuple[Entity, Occurrence]]) -> set[tuple[Entity, Occurrence]]:
        """Those pairs of a member and a call in which a subclass makes the receiver an object of the member's class."""
        hierarchy = self._hierarchy
        setters = {
            (member, call): self._setters_of(owner, attribute)
            async for member, call in paced(calls)
            if (attribute := self._own_attribute(call)) and (owner := hierarchy.owner(member))
        }
        await hierarchy.load(one for found in setters.values() for one in found)
        return {
            (member, call)
            for (member, call), found in setters.items()
            if any(hierarchy.type_around(call.document, call.offset) in hierarchy.lineage(one) for one in found)
        }

    def _own_attribute(self, call: Occurrence) -> str:
        """`store` in `self.store.save()`."""
        document, receiver = call.document, call.receiver
        language = self._reader.languages[document.language]
        if language.typed or not receiver or receiver.is_bare or receiver.is_call or receiver.offset < 1:
            return ""
        return (
            receiver.word if document.word_at(document.word_start(receiver.offset - 1)) in language.self_names else ""
        )

    def _setters_of(self, given: Entity, attribute: str) -> list[Entity]:
        if (given, attribute) not in self._setters:
            self._setters[given, attribute] = [up for one in self._fields(given, attribute) if (up := one.parent)]
        return self._setters[given, attribute]

    def _fields(self, given: Entity, attribute: str) -> Iterator[Entity]:
        """Both `self.store = Disk()` and `store_class = Disk`."""
        snapshot = self._reader.snapshot
        for path in sorted(set(snapshot.naming("declares", attribute)).intersection(snapshot.holding(given.name))):
            for field in self._reader.document(path).named(attribute):
                value = assigned_at(field.document, field.part.offset)
                yield from [field] if value and value.name == given.name else []
        for document in map(self._reader.document, snapshot.naming("aliases", given.name)):
            for alias in document.facts.aliases:
                if alias.target == given.name and alias.name.startswith(attribute):
                    yield from filter(None, [document.declared_at(alias.offset)])
