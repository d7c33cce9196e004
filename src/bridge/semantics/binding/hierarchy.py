"""Which types extend which: the index lists the bases, and the server says what each one is."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from bridge.base.facts import Declaration, Inheritance, Part
from bridge.base.source import Place
from bridge.index.document import Document, Entity, without_suffix
from bridge.languages.imports import is_from_outside
from bridge.languages.stubs import implementation_of, stubs_of
from bridge.semantics.binding.aliases import names_of
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.occurrences import Occurrence, dotted_name
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class Base(NamedTuple):
    written: Inheritance
    document: Document
    type: Entity | None
    """None for a dependency's type, or one that is not known."""
    sure: bool
    """False where the server could not bind it, and `type` was chosen by its name."""
    outside: Place | None = None

    @property
    def is_guess(self) -> bool:
        return bool(self.type) and not self.sure

    def holds(self, member: Entity) -> bool:
        return member.path == self.document.path and self.written.start <= member.part.offset < self.written.end


class Hierarchy:
    """The coroutines ask the server. To ask for the bases of a type that they have not loaded is an error."""

    def __init__(self, reader: Reader, binder: Binder) -> None:
        self._binder = binder
        self._reader = reader
        self._bases: dict[Entity, list[Base]] = {}
        self._children: dict[Entity, list[Entity]] = {}
        self._orders: dict[Entity, list[Entity]] = {}
        self._with_foreign_bases: set[Entity] = set()
        self._ancestors: dict[Entity, frozenset[Entity]] = {}
        self._descendants: dict[Entity, dict[Entity, int]] = {}
        self._owners: dict[Entity, Entity | None] = {}
        self._members: dict[tuple[str, str], dict[Entity, list[Entity]]] = {}

    async def load(self, types: Iterable[Entity | None]) -> None:
        """Bind the bases of these types, and theirs in turn."""
        level: set[Entity] = {one for one in types if one and one not in self._bases}
        # Taken over at the end, since a deadline may cancel this while the query goes on.
        new: dict[Entity, list[Base]] = {}
        while level:
            written = {one: self._written_bases(one) async for one in paced(level)}
            places = {(doc, i): doc.place(i.offset) for found in written.values() for doc, i in found}
            bindings = await self._binder.bind(places.values())
            async for one, found in paced(written.items()):
                new[one] = [self._base(one, doc, i, bindings[places[doc, i]]) for doc, i in found]
            above: set[Entity] = {base.type for one in level for base in new[one] if base.type}
            level = {one for one in above if one not in self._bases and one not in new}
        self._bases |= new
        self._with_foreign_bases.update(one for one, own in new.items() if not all(base.type for base in own))

    async def descendants(self, types: Iterable[Entity]) -> dict[Entity, dict[Entity, int]]:
        """For each type, everything that extends it, with the number of steps."""
        tops = set(types)
        await self.load_below(tops)
        return {top: self._below(top) async for top in paced(tops)}

    async def load_below(self, types: Iterable[Entity]) -> None:
        """Load these types and all that extends them."""
        tops = set(types)
        await self.load(tops)
        level: set[Entity] = {one for one in tops if one not in self._children}
        new: dict[Entity, list[Entity]] = {}
        while level:
            candidates = {one: self._named_as_base(one) async for one in paced(level)}
            await self.load(child for children in candidates.values() for child in children)
            for one, children in candidates.items():
                new[one] = [c for c in children if any(base.type == one for base in self._bases[c])]
            below: set[Entity] = {child for one in level for child in new[one]}
            level = {one for one in below if one not in self._children and one not in new}
        self._children |= new

    async def naming_as_base(self, one: Entity) -> list[Entity]:
        """The types that have a base of this one's name, loaded."""
        found = self._named_as_base(one)
        await self.load(found)
        return found

    def is_unwritten(self, place: Place) -> bool:
        """Whether a place is in the tree, and in no block that names a base."""
        if place.path not in self._reader.snapshot.entries:
            return False
        document = self._reader.document(place.path)
        offset = document.offset(place.line, place.column)
        return not any(each.start <= offset < each.end for each in document.facts.inheritances)

    def is_loaded(self, one: Entity) -> bool:
        return one in self._bases

    def children(self, one: Entity) -> list[Entity]:
        """Of a type that `load_below` has seen."""
        return self._children[one]

    def bases(self, one: Entity) -> list[Base]:
        if one not in self._bases:
            raise LookupError(f"the bases of {one} were not loaded")
        return self._bases[one]

    def order(self, one: Entity) -> list[Entity]:
        """A type and its ancestors in the order that members are looked up: C3, which fits single inheritance too."""
        # Without recursion, since a chain of bases can be of any length. Code that is being edited can have a cycle.
        waiting = [] if one in self._orders else [one]
        entered: set[Entity] = set()
        while waiting:
            entered.add(top := waiting[-1])
            parents = [base.type for base in self.bases(top) if base.type]
            if parent := next((up for up in parents if up not in self._orders and up not in entered), None):
                waiting.append(parent)
                continue
            merged = _merged([*(self._orders.get(up, [up]) for up in parents), parents])
            self._orders[waiting.pop()] = [top, *(ancestor for ancestor in merged if ancestor.id != top.id)]
        return self._orders[one]

    def extends(self, one: Entity, base: Entity) -> bool:
        return base != one and base in self.lineage(one)

    def lineage(self, one: Entity) -> frozenset[Entity]:
        """`order`, as a set."""
        if one not in self._ancestors:
            # A union keeps the hashes that a parent's set has, which counts in a long chain.
            order = self.order(one)
            inherited = self._ancestors.get(order[1]) if order[1:] else None
            is_plain = inherited is not None and len(inherited) == len(order) - 1
            self._ancestors[one] = inherited | {one} if inherited and is_plain else frozenset(order)
        return self._ancestors[one]

    def is_closed(self, one: Entity) -> bool:
        """Whether every ancestor is known, so that a member which none declares does not exist."""
        return all(base.sure for ancestor in self.order(one) for base in self.bases(ancestor))

    def foreign_bases(self, one: Entity) -> list[Base]:
        foreign = self._with_foreign_bases & self.lineage(one)
        return [b for up in self.order(one) if up in foreign for b in self.bases(up) if not b.type] if foreign else []

    def members(self, one: Entity, name: str) -> list[Entity]:
        """What a type itself declares under a name."""
        key = name, self._reader.snapshot.config.family_of(one.language)
        if not self._reader.languages[one.language].scattered_members:
            return one.document.members(one.declaration.qualified, name)
        if key not in self._members:
            self._members[key] = {}
            for entity in dict.fromkeys(
                implementation_of(self._reader.snapshot, e) for e in self._reader.snapshot.named(*key)
            ):
                if owner := self.owner(entity):
                    self._members[key].setdefault(owner, []).append(entity)
        return self._members[key].get(one, [])

    def look_up(self, order: Iterable[Entity], name: str) -> list[Entity]:
        """The first declarations of a name along some types. A field that is only assigned overrides no method."""
        found = ([m for m in self.members(one, name) if not m.is_assigned] for one in order)
        return next((members for members in found if members), list[Entity]())

    def has(self, one: Entity, member: Entity) -> bool:
        """Whether a type declares the member, or inherits it without overriding it."""
        return member in self.look_up(self.order(one), member.name)

    def property_behind(self, field: Entity) -> Entity | None:
        """The inherited property that an assignment sets, where it only looks like the declaration of a field."""
        owner = self.owner(field) if field.is_assigned else None
        found = self.look_up(self.order(owner), field.name) if owner else ()
        return next((member for member in found if member.kind == "property"), None)

    def owner(self, member: Entity) -> Entity | None:
        """The type that a member belongs to."""
        if member not in self._owners:
            parent = member.parent
            if parent and parent.is_type:
                self._owners[member] = implementation_of(self._reader.snapshot, parent)
            elif not parent and member.qualifier:
                stubs = stubs_of(self._reader.snapshot, member)
                declared_in = next((up for stub in stubs if (up := stub.parent) and up.is_type), None)
                self._owners[member] = (
                    declared_in or self._nearest_type(member.qualifier, member.document) or _foreign_owner(member)
                )
            else:
                self._owners[member] = None
        return self._owners[member]

    async def constructors(self, types: Iterable[Entity]) -> dict[Entity, list[Entity]]:
        """What runs when each type is called: its own constructors, or the nearest that it inherits."""
        wanted = set(types)
        await self.load(wanted)

        def nearest(one: Entity) -> list[Entity]:
            return next((own for own in map(own_constructors, self.order(one)) if own), list[Entity]())

        return {one: nearest(one) async for one in paced(wanted)}

    def type_around(self, document: Document, offset: int) -> Entity | None:
        """What `self` is at an offset."""
        return next(filter(None, (e if e.is_type else self.owner(e) for e in document.around(offset))), None)

    def _below(self, top: Entity) -> dict[Entity, int]:
        if top in self._descendants:
            return self._descendants[top]
        steps: dict[Entity, int] = {top: 0}
        queue: list[Entity] = [top]
        for one in queue:
            for child in self._children[one]:
                if child not in steps:
                    steps[child] = steps[one] + 1
                    queue.append(child)
        del steps[top]
        self._descendants[top] = steps
        return steps

    def _written_bases(self, one: Entity) -> list[tuple[Document, Inheritance]]:
        own = one.document
        if own.is_external:  # A server is asked only about the tree's files.
            return []
        found = [(own, each) for each in own.bases_of(one.declaration.qualified)]
        for document in map(self._reader.document, self._reader.snapshot.naming("gives bases", one.name)):
            for each in document.facts.inheritances:
                if (
                    (document, each) not in found
                    and each.child.endswith(one.name)
                    and self._child(document, each) == one
                ):
                    found.append((document, each))
        return found

    def _named_as_base(self, one: Entity) -> list[Entity]:
        snapshot = self._reader.snapshot
        family = snapshot.family_of(one.path)
        self._reader.account_for_unread([one.name], family)
        children = (
            self._child(document, each)
            for name, only_in in names_of(self._reader, one).items()
            for path in snapshot.naming("extends", name)
            if snapshot.family_of(path) == family and (only_in is None or path in only_in)
            for document in [self._reader.document(path)]
            for each in document.extending(name)
        )
        return [child for child in dict.fromkeys(children) if child and child != one]

    def _child(self, document: Document, inheritance: Inheritance) -> Entity | None:
        child = document.entity(inheritance.child) or self._nearest_type(inheritance.child, document)
        return implementation_of(self._reader.snapshot, child) if child else _foreign_type(document, inheritance.child)

    def _base(self, child: Entity, document: Document, written: Inheritance, binding: Binding) -> Base:
        if binding.gap:
            self._reader.caveats.add(binding.gap)
        if types := [symbol for symbol in binding.symbols if symbol.is_type and symbol != child]:
            # A reply also has a class that takes the imported base's name further down.
            bound = min(types, key=lambda one: one.path == child.path and one.place > child.place)
            return Base(written, document, bound, sure=True)
        if binding.outside:
            return Base(written, document, None, sure=True, outside=binding.outside[0])
        guess = self._nearest_type(written.base, document, but=child) if binding.gap or binding.unbound else None
        words = dotted_name(Occurrence(document, written.offset, written.base, "read")) if guess else []
        is_foreign = words and is_from_outside(self._reader.snapshot, document, words[0])
        return Base(written, document, None if is_foreign else guess, sure=False)

    def _nearest_type(self, qualified: str, near: Document, but: Entity | None = None) -> Entity | None:
        snapshot = self._reader.snapshot
        named = self._reader.named(without_suffix(qualified).rpartition(".")[2], near.path)
        types = [implementation_of(snapshot, entity) for entity in named if entity.is_type and entity != but]

        def nearness(one: Entity) -> tuple[int, int]:
            return len(posixpath.commonpath([one.path, near.path])), -one.path.count("/")

        return max(types, key=nearness, default=None)


def _foreign_owner(member: Entity) -> Entity | None:
    blocks = (each for each in member.document.facts.inheritances if each.start <= member.part.offset < each.end)
    return next((_foreign_type(member.document, each.child) for each in blocks), None)


def _foreign_type(document: Document, qualified: str) -> Entity:
    """Stands for a type that is not declared in the root but is given a base here, as by `impl Show for String`."""
    blocks = document.bases_of(qualified)
    parts = tuple(Part(each.offset, each.start, each.end) for each in blocks)
    line, end_line = document.line_of(parts[0].offset), document.line_of(parts[0].end - 1)
    signature = document.line(line).partition("{")[0].strip()
    name = qualified.rpartition(".")[2]
    return Entity(document, Declaration(name, qualified, "type", parts, line, end_line, parts[0].end, signature))


def _merged(orders: list[list[Entity]]) -> list[Entity]:
    rest: list[list[Entity]] = [list(order) for order in orders if order]
    if len(rest) == 2 and len(rest[1]) == 1:
        return rest[0]
    merged: list[Entity] = []
    while rest:
        head: Entity = next(
            (order[0] for order in rest if not any(order[0] in other[1:] for other in rest)), rest[0][0]
        )
        merged.append(head)
        rest = [kept for order in rest if (kept := [one for one in order if one != head])]
    return merged


def own_constructors(one: Entity) -> list[Entity]:
    return [each for each in one.document.members(one.declaration.qualified) if each.kind == "constructor"]
