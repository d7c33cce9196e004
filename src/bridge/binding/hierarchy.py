"""Which types extend which: the index lists the bases, and the server says what each one is."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from bridge.binding.aliases import names_of
from bridge.binding.binder import Binding, Binder
from bridge.index.document import Document, Entity, without_suffix
from bridge.query.query import Query
from bridge.languages.stubs import implementation_of, stubs_of
from bridge.model import limits
from bridge.model.facts import Declaration, Inheritance, Part
from bridge.model.source import Place

EMPTY_BASES = frozenset({"object", "ABC", "Generic", "Protocol"})
"""They give a class no members, and call none of its own."""


class Base(NamedTuple):
    written: Inheritance
    document: Document
    type: Entity | None
    """None for a dependency's type, or one that is not known."""
    sure: bool
    """False where the server could not bind it, and `type` was chosen by its name."""
    outside: Place | None = None

    def holds(self, member: Entity) -> bool:
        return member.path == self.document.path and self.written.start <= member.part.offset < self.written.end


class Hierarchy:
    """`load` and `descendants` ask the server. The other methods speak of types that those have seen."""

    def __init__(self, query: Query) -> None:
        self._query = query
        self._bases: dict[Entity, list[Base]] = {}
        self._children: dict[Entity, list[Entity]] = {}
        self._orders: dict[Entity, list[Entity]] = {}
        self._owners: dict[Entity, Entity | None] = {}
        self._members: dict[tuple[str, str], dict[Entity, list[Entity]]] = {}

    async def load(self, types: Iterable[Entity | None]) -> None:
        """Bind the bases of these types, and theirs in turn."""
        level = {one for one in types if one and one not in self._bases}
        while level:
            written = {one: self._written_bases(one) for one in level}
            places = {(doc, i): doc.place(i.offset) for found in written.values() for doc, i in found}
            bindings = await self._query.shared(Binder).bind(places.values())
            for one, found in written.items():
                self._bases[one] = [self._base(one, doc, i, bindings[places[doc, i]]) for doc, i in found]
            level = {b.type for one in level for b in self._bases[one] if b.type and b.type not in self._bases}

    async def descendants(self, types: Iterable[Entity]) -> dict[Entity, dict[Entity, int]]:
        """For each type, everything that extends it, with the number of steps."""
        tops = list(types)
        await self.load(tops)
        level = set(tops) - self._children.keys()
        while level:
            candidates = {one: self._named_as_base(one) for one in level}
            await self.load(child for children in candidates.values() for child in children)
            for one, children in candidates.items():
                self._children[one] = [c for c in children if any(base.type == one for base in self._bases[c])]
            level = {child for one in level for child in self._children[one]} - self._children.keys()
        return {top: self._below(top) for top in tops}

    def bases(self, one: Entity) -> list[Base]:
        return self._bases.get(one, [])

    def order(self, one: Entity, depth: int = 0) -> list[Entity]:
        """A type and its ancestors in the order that members are looked up: C3, which fits single inheritance too."""
        if one not in self._bases:
            return [one]
        if one not in self._orders:
            self._orders[one] = [one]  # Code that is being edited can have a cycle.
            parents = [base.type for base in self.bases(one) if base.type and depth < limits.NESTING_DEPTH]
            merged = _merged([*(self.order(parent, depth + 1) for parent in parents), parents])
            self._orders[one] = [one, *(ancestor for ancestor in merged if ancestor != one)]
        return self._orders[one]

    def extends(self, one: Entity, base: Entity) -> bool:
        return base in self.order(one)[1:]

    def is_closed(self, one: Entity) -> bool:
        """Whether every ancestor is known, so that a member which none declares does not exist."""
        return all(base.sure for ancestor in self.order(one) for base in self.bases(ancestor))

    def foreign_bases(self, one: Entity) -> list[Base]:
        return [base for ancestor in self.order(one) for base in self.bases(ancestor) if not base.type]

    def members(self, one: Entity, name: str) -> list[Entity]:
        """What a type itself declares under a name."""
        key = name, self._query.config.family_of(one.language)
        if not self._query.traits(one.language).scattered_members:
            if name not in one.document.member_names(one.declaration.qualified):
                return []
            return [entity for entity in one.document.named(name) if entity.parent == one]
        if key not in self._members:
            self._members[key] = {}
            for entity in dict.fromkeys(
                implementation_of(self._query.snapshot, e) for e in self._query.snapshot.named(*key)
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
                self._owners[member] = implementation_of(self._query.snapshot, parent)
            elif not parent and member.qualifier:
                stubs = stubs_of(self._query.snapshot, member)
                declared_in = next((up for stub in stubs if (up := stub.parent) and up.is_type), None)
                self._owners[member] = (
                    declared_in or self._nearest_type(member.qualifier, member.document) or _foreign_owner(member)
                )
            else:
                self._owners[member] = None
        return self._owners[member]

    def type_around(self, document: Document, offset: int) -> Entity | None:
        """What `self` is at an offset."""
        return next(filter(None, (e if e.is_type else self.owner(e) for e in document.around(offset))), None)

    def _below(self, top: Entity) -> dict[Entity, int]:
        steps = {top: 0}
        queue = [top]
        for one in queue:
            for child in self._children[one]:
                if child not in steps:
                    steps[child] = steps[one] + 1
                    queue.append(child)
        del steps[top]
        return steps

    def _written_bases(self, one: Entity) -> list[tuple[Document, Inheritance]]:
        own = one.document
        found = [(own, each) for each in own.facts.inheritances if each.child == one.declaration.qualified]
        for document in map(self._query.document, self._query.snapshot.naming("gives bases", one.name)):
            for each in document.facts.inheritances:
                if (
                    (document, each) not in found
                    and each.child.endswith(one.name)
                    and self._child(document, each) == one
                ):
                    found.append((document, each))
        return found

    def _named_as_base(self, one: Entity) -> list[Entity]:
        snapshot = self._query.snapshot
        family = snapshot.family_of(one.path)
        self._query.account_for_unread([one.name], family)
        children = (
            self._child(document, each)
            for name, only_in in names_of(self._query, one).items()
            for path in snapshot.naming("extends", name)
            if snapshot.family_of(path) == family and (only_in is None or path in only_in)
            for document in [self._query.document(path)]
            for each in document.facts.inheritances
            if each.base == name
        )
        return [child for child in dict.fromkeys(children) if child and child != one]

    def _child(self, document: Document, inheritance: Inheritance) -> Entity | None:
        child = document.entity(inheritance.child) or self._nearest_type(inheritance.child, document)
        return implementation_of(self._query.snapshot, child) if child else _foreign_type(document, inheritance.child)

    def _base(self, child: Entity, document: Document, written: Inheritance, binding: Binding) -> Base:
        if binding.gap:
            self._query.gap(binding.gap)
        if bound := next((symbol for symbol in binding.symbols if symbol.is_type and symbol != child), None):
            return Base(written, document, bound, sure=True)
        if binding.outside:
            return Base(written, document, None, sure=True, outside=binding.outside[0])
        guess = self._nearest_type(written.base, document, but=child) if binding.gap or binding.unbound else None
        return Base(written, document, guess, sure=False)

    def _nearest_type(self, qualified: str, near: Document, but: Entity | None = None) -> Entity | None:
        snapshot = self._query.snapshot
        named = snapshot.named(without_suffix(qualified).rpartition(".")[2], snapshot.family_of(near.path))
        types = [implementation_of(snapshot, entity) for entity in named if entity.is_type and entity != but]

        def nearness(one: Entity) -> tuple[int, int]:
            return len(posixpath.commonpath([one.path, near.path])), -one.path.count("/")

        return max(types, key=nearness, default=None)


def _foreign_owner(member: Entity) -> Entity | None:
    blocks = (each for each in member.document.facts.inheritances if each.start <= member.part.offset < each.end)
    return next((_foreign_type(member.document, each.child) for each in blocks), None)


def _foreign_type(document: Document, qualified: str) -> Entity:
    """Stands for a type that is not declared in the root but is given a base here, as by `impl Show for String`."""
    blocks = [each for each in document.facts.inheritances if each.child == qualified]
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
