"""Where `definition` leads from a place, with aliases and stubs followed to the symbol behind them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bridge.base.records import Gap
from bridge.base.source import Place
from bridge.base.spans import in_spans
from bridge.index.assignments import assigned_at
from bridge.index.document import Document, Entity
from bridge.languages.imports import common_exports
from bridge.languages.stubs import implementation_of, is_stub
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader, is_installed
from bridge.semantics.servers import Servers

_GIVEN = re.compile(rb"[\w$]+\s*:\s*")

_Replies = dict[Place, tuple[Place, ...] | Gap]


class Binding(NamedTuple):
    symbols: tuple[Entity, ...] = ()
    local: tuple[Place, ...] = ()
    """Parameters, local variables and modules: in the tree, but no symbols."""
    outside: tuple[Place, ...] = ()
    """In a dependency or an ignored file."""
    unbound: bool = False
    """The server could not tell, or the name is an alias of something that it could not."""
    gap: Gap | None = None
    aliased: bool = False
    """The name was assigned from another, as in `add = log.add`."""
    listed: bool = False
    """The server's references to the symbol in question have this place, as they have those of its relatives."""


class Binder:
    def __init__(self, reader: Reader, servers: Servers) -> None:
        self._servers = servers
        self._reader = reader
        self._symbols: dict[Place, Entity | None] = {}

    async def bind(self, places: Iterable[Place]) -> dict[Place, Binding]:
        asked = set(places)
        replies: _Replies = {}
        onward: dict[Place, Place | None] = {}
        waiting = asked
        while waiting:
            new = await self._definitions(waiting)
            replies |= new
            landed = _landings(new)
            onward |= {place: self._next_hop(place) async for place in paced(landed - onward.keys())}
            waiting = {hop for place in landed if (hop := onward[place]) and hop not in replies}
        hops = set(onward.values())
        # Thousands of places share a few replies.
        alike: dict[tuple[Place, ...] | Gap | Place, Binding] = {}
        bindings: dict[Place, Binding] = {}
        async for place in paced(asked):
            key = place if place in hops else replies[place]
            if key not in alike:
                alike[key] = self._binding(place, replies, onward)
            bindings[place] = alike[key]
        return bindings

    def symbol_at(self, place: Place) -> Entity | None:
        """The symbol of the tree that is declared at a place."""
        if place not in self._symbols:
            snapshot = self._reader.snapshot
            if place.path in snapshot.entries:
                entity = _declared_at(self._reader.document(place.path), place)
                self._symbols[place] = entity and implementation_of(snapshot, entity)
            else:
                self._symbols[place] = self._source_of_build_output(place)
        return self._symbols[place]

    def dependency_at(self, place: Place) -> Entity | None:
        """The symbol that is declared at a place outside the index. Only a server's reply leads here."""
        document = self._reader.dependency(place.path)
        return _declared_at(document, place) if document else None

    async def _definitions(self, places: set[Place]) -> _Replies:
        """With the member in place of a function that it holds."""
        replies = await self._servers.locate("definition", places)
        holders = {place: one async for place in paced(_landings(replies)) if (one := self._holder(place))}
        return replies | {
            asked: tuple(one if self._is_parameter(asked, one) else holders.get(one, one) for one in reply)
            async for asked, reply in paced(replies.items() if holders else ())
            if not (isinstance(reply, Gap) or holders.keys().isdisjoint(reply))
        }

    def _holder(self, place: Place) -> Place | None:
        if place.path not in self._reader.snapshot.entries:
            return None
        document = self._reader.document(place.path)
        member = self._reader.languages[document.language].holder_at(document, document.offset(*place[1:]))
        return member and member.place

    def _is_parameter(self, asked: Place, landing: Place) -> bool:
        """In `run = step => step()` the function starts where its parameter does."""
        if asked.path != landing.path:
            return False
        document = self._reader.document(asked.path)
        use, start = document.offset(*asked[1:]), document.offset(*landing[1:])
        return document.word_at(use) == document.word_at(start) and not document.follows_dot(use)

    def _binding(self, start: Place, replies: _Replies, onward: dict[Place, Place | None]) -> Binding:
        symbols: dict[Entity, None] = {}
        local: list[Place] = []
        outside: list[Place] = []
        unbound, gap, steps = False, None, [start]
        for step in steps:
            reply = replies.get(step, ())
            if isinstance(reply, Gap):
                gap = reply
                continue
            # An import that cannot be resolved leads nowhere, or back to itself.
            unbound = unbound or all(onward[place] == step for place in reply)
            # A using-declaration leads to every overload, and the reply has already chosen one.
            is_chosen = self._overloads(step) and any(map(self.symbol_at, reply))
            for place in reply:
                if (hop := onward[place]) and hop not in steps and not (is_chosen and self._is_in_import(place)):
                    steps.append(hop)
                if symbol := self.symbol_at(place):
                    symbols[symbol] = None
                elif not hop:
                    (local if place.path in self._reader.snapshot.entries else outside).append(place)
        aliased = any(not self._is_in_import(step) for step in steps[1:])
        return Binding(tuple(symbols), tuple(local), tuple(outside), unbound, gap, aliased)

    def _overloads(self, place: Place) -> bool:
        return self._reader.languages[self._reader.document(place.path).language].overloads

    def _is_in_import(self, place: Place) -> bool:
        document = self._reader.document(place.path)
        return in_spans(document.facts.import_spans, document.offset(place.line, place.column))

    def _next_hop(self, place: Place) -> Place | None:
        if place.path not in self._reader.snapshot.entries:
            return None
        document = self._reader.document(place.path)
        offset = document.offset(place.line, place.column)
        alias, language = document.alias_at(offset), self._reader.languages[document.language]
        # In `const { pay } = order` the name stands for the member too, which the server may not know.
        may_unpack = language.shorthand_patterns and not alias
        if may_unpack and language.is_pattern_key(document, offset, document.word_at(offset)):
            return place
        if document.declared_at(offset) and (not alias or alias.target_offset == offset):
            return None
        if alias:
            return document.place(alias.target_offset)
        # A module lands at the start of its file, where an import often stands.
        if offset and in_spans(document.facts.import_spans, offset):
            return place
        # In `module.exports = { name }` the server stops at the key, unless the variable holds a plain function.
        if offset in dict(common_exports(document)):
            given = _GIVEN.match(document.near(offset), offset)
            return document.place(given.end()) if given else place
        # In `module.exports.name = name` it stops at the member.
        if added := language.added_export_at(document, offset):
            return added[0].place
        value = assigned_at(document, offset)
        return document.place(value.offset) if value and value.is_attribute and not value.is_annotated else None

    def _source_of_build_output(self, place: Place) -> Entity | None:
        """A sibling package is often imported through its ignored `dist/*.d.ts`."""
        if is_installed(place.path):
            return None
        built = self.dependency_at(place)
        source = (
            implementation_of(self._reader.snapshot, built) if built and is_stub(self._reader.snapshot, built) else None
        )
        return source if source != built else None


def _landings(replies: _Replies) -> set[Place]:
    return {place for reply in replies.values() if not isinstance(reply, Gap) for place in reply}


def _declared_at(document: Document, place: Place) -> Entity | None:
    offset = document.offset(place.line, place.column)
    if entity := document.declared_at(offset):
        return entity
    # Some servers point at the start of the declaration, as for a constructor or an anonymous default export.
    innermost = next(document.around(offset), None) if offset else None
    # In `exports.work = function work() {}` they point at the second name.
    if (
        innermost
        and offset < innermost.declaration.body
        and document.near(offset).endswith((b"function ", b"function* "), 0, offset)
    ):
        return innermost
    return innermost if innermost and any(p.start <= offset <= p.offset for p in innermost.declaration.parts) else None
