"""Calls in typed languages that do not name what they run: through a function pointer, and of constructors."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from bridge.base.records import Confidence, weakest
from bridge.graph.captures import bound_symbols, captured, innermost
from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Intermediates, Known, OpenCall
from bridge.index.document import Entity
from bridge.languages.frameworks import habits_of
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class IndirectSource(EdgeSource):
    kinds = frozenset({"call"})

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy, between: Intermediates) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy
        self._between = between

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        edges: list[Edge] = []
        async for target in paced(inquiry.targets):
            habits = habits_of(target.language)
            owner = self._hierarchy.owner(target) if target.kind == "constructor" else None
            if habits.function_pointers and target.is_callable and not owner:
                # The pointer may be set outside the scope.
                is_narrow = inquiry.scope and not inquiry.scope.is_whole
                edges += await self._through_pointers(
                    target, await self._between.uses_of(target) if is_narrow else known[target]
                )
            built = owner or (target if target.is_type else None)
            if built and habits.building_words:
                bound = {edge.site.key for edge in known[target] if edge.site and edge.kind == "call"}
                sites = [*self._builders(built), *await self._emplacements(built)]
                edges += [edge for site in await self._own(built, sites) if (edge := _built(target, built, *site))]
                edges += await self._by_heirs(target, owner) if owner else []
                edges = [edge for edge in edges if edge.target != target or edge.written.key not in bound]
        scope = inquiry.scope
        return [edge for edge in edges if not scope or scope.admits_at(edge.written.document, edge.written.offset)]

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge | OpenCall]:
        claims: list[Edge | OpenCall] = []
        async for caller in paced(callers):
            habits, document = habits_of(caller.language), caller.document
            # What is stored in a pointer is found only from the function's side.
            pointers = (edge for edge in known[caller] if edge.target.kind in ("field", "variable"))
            if habits.function_pointers:
                claims += (OpenCall(caller, edge.written, is_external=False, is_cut=True) for edge in pointers)
            if any(document.has(word.encode()) for word in habits.building_words):
                names = (one for one in captured(document, "built", 0, document.size) if caller.holds(one.offset))
                for name in (one for one in names if not caller.is_file or one.caller.is_file):
                    site = Occurrence(document, name.offset, name.name, "call")
                    for one in await bound_symbols(self._binder, [name]):
                        claims.append(Edge(caller, one, "call", "dispatch", site, "flow"))
        return claims

    async def _through_pointers(self, target: Entity, uses: Iterable[Edge]) -> list[Edge]:
        edges: list[Edge] = []
        reads, seen = [one for one in uses if one.kind == "read" and one.site], set[Entity]()
        # One pointer may be copied to another, so the list grows.
        async for read in paced(reads):
            for pointer in [one for one in await self._pointers_set_to(read.written) if one not in seen]:
                seen.add(pointer)
                for use in await self._between.uses_of(pointer):
                    confidence = weakest(weakest("dispatch", read.confidence), use.confidence)
                    edge = Edge(use.dependent, target, use.kind, confidence, use.site, "flow", use.reason)
                    if use.kind in ("call", "read"):
                        (edges if use.kind == "call" else reads).append(edge)
        return edges

    async def _pointers_set_to(self, site: Occurrence) -> list[Entity]:
        """The field or variable that a function's address is put in, by its name or by its place in a list."""
        document = site.document
        if document.is_captured("stored", site.offset):
            slots = list(captured(document, "slot", *innermost(document, "store", site.offset)))[:1]
            declared = [one for slot in slots if (one := document.declared_at(slot.offset))]
            return declared or await bound_symbols(self._binder, slots)
        start, end = innermost(document, "listing", site.offset)
        place, reached = -1, start
        for first, last in document.spans_of("listed"):
            if max(start + 1, reached) <= first <= site.offset < end:
                place, reached = place + 1, last
        if (
            place < 0
            or document.near(site.offset)[innermost(document, "listed", site.offset)[0] : reached].lstrip(b"& ")
            != site.name.encode()
        ):
            return []
        named = list(captured(document, "listed_type", *innermost(document, "initialised", site.offset)))[:1]
        records = await bound_symbols(self._binder, named)
        members = (one.document.members(one.declaration.qualified) for one in records)
        return [field for own in members for field in [one for one in own if one.kind == "field"][place : place + 1]]

    def _mentions(self, built: Entity, capture: str, words: Sequence[str]) -> Iterator[Occurrence]:
        snapshot = self._reader.snapshot
        for document in map(self._reader.document, snapshot.holding(built.name, snapshot.family_of(built.path))):
            if any(document.has(word.encode()) for word in words):
                yield from (one for one in captured(document, capture, 0, document.size) if one.name == built.name)

    def _builders(self, built: Entity) -> Iterator[tuple[Occurrence, Occurrence, int | None]]:
        """The type's name, the site, and the number of arguments if that is written."""
        for site in self._mentions(built, "built", habits_of(built.language).building_words):
            calls = site.document.calls_between(innermost(site.document, "building", site.offset)[0], site.offset)
            count = calls[0].positional if calls and not calls[0].open_ended else None
            yield site, Occurrence(site.document, site.offset, site.name, "call"), count

    async def _emplacements(self, built: Entity) -> list[tuple[Occurrence, Occurrence, int | None]]:
        """Calls that construct an element of a container which is declared to hold the type."""
        snapshot, words = self._reader.snapshot, habits_of(built.language).emplacing
        holders = (
            list(self._mentions(built, "element", [f"{built.name}>", f"{built.name} >"]))
            if any(map(snapshot.holding, words))
            else []
        )
        found: list[tuple[Occurrence, Occurrence, int | None]] = []
        async for element in paced(holders):
            home = element.document
            for name in captured(home, "container_name", *innermost(home, "container", element.offset)):
                paths = set(snapshot.holding(name.name)) & {path for word in words for path in snapshot.holding(word)}
                calls = (
                    Occurrence(document, call.offset, call.name, "call")
                    for document in map(self._reader.document, sorted(paths))
                    for offset in sorted(offset for offset, _ in document.offsets_of_each(words))
                    if (call := document.call_at(offset)) and call.name in words
                )
                sites = {c.document.place(r.offset): c for c in calls if (r := c.receiver) and r.word == name.name}
                for place, binding in (await self._binder.bind(sites)).items():
                    if name.place in (*binding.local, *(one.place for one in binding.symbols)):
                        call = sites[place].call
                        found.append((element, sites[place], call.positional if call and not call.open_ended else None))
        return found

    async def _own(
        self, built: Entity, found: list[tuple[Occurrence, Occurrence, int | None]]
    ) -> list[tuple[Occurrence, int | None]]:
        bindings = await self._binder.bind(name.place for name, _, _ in found)
        meant = ((bindings[name.place].symbols, site, count) for name, site, count in found)
        return [(site, n) for symbols, site, n in meant if built in (*symbols, *map(self._hierarchy.owner, symbols))]

    async def _by_heirs(self, constructor: Entity, owner: Entity) -> list[Edge]:
        """A subclass that calls no constructor of its base runs the one that needs no arguments."""
        if not _takes(constructor, 0):
            return []
        await self._hierarchy.load_below([owner])
        language, edges = self._reader.languages[owner.language], list[Edge]()
        for heir in self._hierarchy.children(owner):
            explicit = {*language.super_names, *language.self_names, owner.name, heir.name}
            own = [one for one in self._hierarchy.members(heir, heir.name) if one.kind == "constructor"]
            for one in own or [heir]:
                first = [call for call in one.calls() if call.name in explicit and not call.receiver] if own else []
                is_written = any(call.form == "call" or call.offset < one.declaration.body for call in first)
                if not is_written and one.document.word_at(one.part.offset) == heir.name:
                    site = Occurrence(one.document, one.part.offset, heir.name, "call")
                    edges.append(Edge(one, constructor, "call", "dispatch", site, "flow"))
        return edges


def _built(target: Entity, built: Entity, site: Occurrence, count: int | None) -> Edge | None:
    """Of several constructors, one is sure only if no other takes as many arguments."""
    confidence: Confidence = "dispatch"
    if target != built:
        if not _takes(target, count):
            return None
        own = built.document.members(built.declaration.qualified)
        if sum(one.kind == "constructor" and _takes(one, count) for one in own) > 1:
            confidence = "possible"
    return Edge(site.caller, target, "call", confidence, site, "flow")


def _takes(constructor: Entity, count: int | None) -> bool:
    parameters = constructor.declaration.parameters
    if count is None or not parameters:
        return True
    return parameters.required <= count and (parameters.variadic or count <= len(parameters.names))
