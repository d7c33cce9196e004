"""Whether the object before the dot could be of the class that a member belongs to."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from bridge.base.records import Gap
from bridge.base.source import Place
from bridge.index.assignments import assigned_at, assignments_to
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.imports import DEFAULT, import_of_default
from bridge.languages.language import ABSTRACT_KINDS
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers


class ReceiverType(NamedTuple):
    form: Literal["self", "super", "exact", "typed", "unknown"]
    """`exact` is a class itself, or an object that was constructed in plain sight, so never one of a subclass."""
    types: tuple[Entity, ...] = ()


class Receivers:
    def __init__(self, reader: Reader, servers: Servers, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._binder = binder
        self.servers = servers

    def written(self, occurrence: Occurrence) -> ReceiverType | None:
        """What the syntax alone says: `self`, `super` or an implied `this`."""
        language, receiver = self._reader.languages[occurrence.document.language], occurrence.receiver
        if receiver is None:
            form = "self" if language.implicit_receiver else None
        elif receiver.word in language.super_names:
            form = "super"
        else:
            form = (
                "self" if receiver.is_bare and not receiver.is_call and receiver.word in language.self_names else None
            )
        around = form and self._hierarchy.type_around(occurrence.document, occurrence.offset)
        return ReceiverType(form, (around,)) if form and around else None

    async def types_of(self, occurrences: Iterable[Occurrence]) -> dict[Occurrence, ReceiverType]:
        found = {
            occurrence: self.written(occurrence) or ReceiverType("unknown") async for occurrence in paced(occurrences)
        }
        places = {
            occurrence: occurrence.document.place(receiver.offset)
            for occurrence, known in found.items()
            if known.form == "unknown" and (receiver := occurrence.receiver) and receiver.word and receiver.offset >= 0
        }
        definitions = await self._binder.bind(places.values())
        types = await self.servers.locate("type_definition", places.values())
        async for occurrence, place in paced(places.items()):
            found[occurrence] = self._type(occurrence, definitions[place], types[place])
        await self._hierarchy.load(one for known in found.values() for one in known.types)
        return found

    async def imported(self, occurrences: Iterable[Occurrence]) -> dict[Occurrence, Entity | None]:
        """For receivers that are imported modules: the file, or None if it is of a package that is not installed."""
        modules = {one: module async for one in paced(occurrences) if (module := _import_of(one))}
        places = {one: one.document.place(one.receiver.offset) for one in modules if one.receiver}
        bindings = await self._binder.bind(places.values())
        found: dict[Occurrence, Entity | None] = {}
        async for occurrence, place in paced(places.items()):
            binding = bindings[place]
            if [(at.line, at.column) for at in binding.local] == [(1, 1)] and not binding.symbols:
                found[occurrence] = self._reader.document(binding.local[0].path).module
            elif binding.unbound and not binding.symbols and not self._may_be_ours(modules[occurrence]):
                found[occurrence] = None
        return found

    def _may_be_ours(self, module: str) -> bool:
        return not module[0].isalpha() or re.split(r"[./:]", module)[0] in _words_of_paths(self._reader.snapshot)

    def _type(self, occurrence: Occurrence, definition: Binding, reply: tuple[Place, ...] | Gap) -> ReceiverType:
        named = [
            s if s.is_type else self._hierarchy.owner(s)
            for s in definition.symbols
            if s.is_type or s.kind == "constructor"
        ]
        receiver = occurrence.receiver
        exact = tuple(one for one in named if one and one.kind not in (*ABSTRACT_KINDS, "type"))
        if exact and not definition.local:
            return ReceiverType("exact", exact)
        if isinstance(reply, Gap):
            if reply.reason != "unsupported":
                self._reader.caveats.add(reply)
            return ReceiverType("unknown")
        types = tuple(symbol for place in reply if (symbol := self._binder.symbol_at(place)) and symbol.is_type)
        if not types:
            return ReceiverType("unknown")
        constructed = receiver and receiver.is_bare and self._is_constructed(occurrence, definition, types)
        return ReceiverType("exact" if constructed else "typed", types)

    def _is_constructed(self, occurrence: Occurrence, definition: Binding, types: tuple[Entity, ...]) -> bool:
        """A local variable whose every assignment constructs one of the types."""
        document, part = occurrence.document, occurrence.caller.part
        offsets = {document.offset(p.line, p.column) for p in definition.local if p.path == document.path}
        if not offsets or definition.symbols or not occurrence.receiver:
            return False
        given = assignments_to(document, occurrence.receiver.word, part.start, part.end)
        given += (assigned_at(document, offset) for offset in offsets)
        names = {one.name for one in types}
        return all(value and value.is_call and not value.is_annotated and value.name in names for value in given)


@per_snapshot
def _words_of_paths(snapshot: Snapshot) -> set[str]:
    return {word for path in snapshot.entries for word in re.split(r"[/.]", path)}


def _import_of(occurrence: Occurrence) -> str:
    """The module that a bare receiver was imported from, if it was."""
    receiver, facts = occurrence.receiver, occurrence.document.facts
    if not receiver or not receiver.is_bare or receiver.is_call or not receiver.word or receiver.offset < 0:
        return ""
    aliases = [alias for alias in facts.aliases if alias.name == receiver.word]
    for alias in aliases:
        if alias.target == DEFAULT and (source := import_of_default(occurrence.document, alias)):
            return source.module
    names = {receiver.word, *(alias.target for alias in aliases)}
    return next((one.module for one in facts.imports if (one.name or one.module.rpartition(".")[2]) in names), "")
