"""Which members override or implement which."""

from collections.abc import Iterable

from bridge.binding.hierarchy import Hierarchy
from bridge.binding.binder import Binder
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.languages.stubs import arity
from bridge.model.records import Gap
from bridge.model.source import Place

ABSTRACT_KINDS = ("interface", "trait")


class Overrides:
    """`load` asks the server. The other methods speak of members that it has seen."""

    def __init__(self, query: Query) -> None:
        self._query = query
        self._hierarchy = query.shared(Hierarchy)
        self._linked: dict[Entity, set[Entity | Place] | None] = {}
        self._members: dict[Entity, list[str]] = {}

    async def load(self, members: Iterable[Entity]) -> None:
        wanted = set(members)
        await self._hierarchy.load(map(self._hierarchy.owner, wanted))
        await self.link(member for member in wanted if self._needs_server(member))

    async def link(self, entities: Iterable[Entity]) -> None:
        """Ask for `implementations`, which know of overloads, of what is virtual and of implicit interfaces."""
        level = {entity for entity in entities if entity not in self._linked}
        binder = self._query.shared(Binder)
        while level:
            replies = await self._query.locate("implementations", (entity.place for entity in level))
            for entity in level:
                reply = replies[entity.place]
                if isinstance(reply, Gap) and reply.reason != "unsupported":
                    self._query.gap(reply)
                found = None if isinstance(reply, Gap) else {binder.symbol_at(place) or place for place in reply}
                self._linked[entity] = found and found - {entity}
            # Where overloads make the server the judge, it may name direct overrides only.
            deeper = (entity for entity in level if self._query.traits(entity.language).overloads)
            level = {
                o for entity in deeper for o in self._linked[entity] or () if isinstance(o, Entity)
            } - self._linked.keys()

    def linked(self, entity: Entity) -> set[Entity | Place]:
        """What the server pairs with a type or a member. Go's does so in both directions."""
        return self._linked.get(entity) or set()

    def overrides(self, member: Entity, base: Entity) -> bool:
        if member == base or member.name != base.name or "constructor" in (member.kind, base.kind):
            return False
        owner, base_owner = self._hierarchy.owner(member), self._hierarchy.owner(base)
        traits = self._query.traits(base.language)
        if not base_owner or owner == base_owner:
            return False
        # A record's component is also its accessor.
        is_accessor = member.kind == "field" and owner and "record " in owner.declaration.signature and not arity(base)
        if traits.overloads and base.is_callable and self._linked.get(base) is not None and not is_accessor:
            return self._reaches(base, member)
        if self.is_shape(base_owner):
            if member in self.linked(base) or base in self.linked(member):
                return not (owner and owner in self._hierarchy.order(base_owner))
            if traits.virtual and owner and self._fits(owner, base_owner):
                return True
        is_virtual = base_owner.kind in ABSTRACT_KINDS or traits.virtual
        return bool(owner) and base_owner in self.inherited_by(member) and is_virtual

    def is_shape(self, one: Entity) -> bool:
        """Whether a type can be implemented without being named."""
        traits = self._query.traits(one.language)
        if traits.structural:
            return one.kind in ABSTRACT_KINDS or (one.kind == "type" and traits.virtual)
        return not traits.typed and any(base.written.base == "Protocol" for base in self._hierarchy.bases(one))

    async def fitting(self, shape: Entity) -> list[Entity]:
        """The classes that declare a member of a shape and have all of them. Only Go's server lists those."""
        if not (self.is_shape(shape) and self._query.traits(shape.language).virtual):
            return []
        snapshot = self._query.snapshot
        named = (m for name in self._required(shape) for m in snapshot.named(name, snapshot.family_of(shape.path)))
        owners = [owner for owner in dict.fromkeys(map(self._hierarchy.owner, named)) if owner and owner != shape]
        await self._hierarchy.load(owners)
        return [owner for owner in owners if self._fits(owner, shape)]

    def inherited_by(self, member: Entity) -> list[Entity]:
        """The types whose member of this name it stands in for."""
        owner = self._hierarchy.owner(member)
        if not owner:
            return []
        if self._query.traits(member.language).virtual:
            return self._hierarchy.order(owner)[1:]
        # In Rust a method implements only the trait of the block that it stands in.
        around = (base.type for base in self._hierarchy.bases(owner) if base.holds(member))
        return [ancestor for base in around if base for ancestor in self._hierarchy.order(base)]

    def overrides_dependency(self, member: Entity, place: Place) -> bool:
        """Whether the member implements the one that a dependency declares at a place."""
        if place in self.linked(member):
            return True
        if member.name == "Error" and place.path.endswith("builtin.go"):  # gopls pairs nothing with `error`.
            return not arity(member)
        owner = self._hierarchy.owner(member)
        virtual = self._query.traits(member.language).virtual
        bases = (
            [b for b in self._hierarchy.foreign_bases(owner) if b.outside and (virtual or b.holds(member))]
            if owner
            else []
        )
        if not bases:
            return False
        declared = self._query.shared(Binder).dependency_at(place)
        if not declared or not declared.parent:
            return any(base.outside and base.outside.path == place.path for base in bases)
        # The server is not asked about a dependency's own bases, so those go by name, within its file.
        names = [base.written.base for base in bases]
        for name in names:
            inherited = (each.base for each in declared.document.facts.inheritances if each.child == name)
            names += [base for base in inherited if base not in names]
        return declared.parent.name in names and declared.name == member.name

    async def above(self, members: Iterable[Entity]) -> dict[Entity, list[Entity]]:
        """What each member overrides or implements, nearest first."""
        wanted = list(members)
        await self.load(wanted)
        named = {
            member: [found for up in self.inherited_by(member) for found in self._hierarchy.members(up, member.name)]
            for member in wanted
        }
        return await self._confirmed(named, up=True)

    async def below(self, members: Iterable[Entity], *, by_shape: bool = True) -> dict[Entity, list[Entity]]:
        """What overrides or implements each member. `by_shape` adds the classes that merely fit."""
        owners = {member: self._hierarchy.owner(member) for member in members}
        await self.load(owners)
        descendants = await self._hierarchy.descendants(filter(None, owners.values()))
        heirs = {
            owner: list(dict.fromkeys([*below, *(await self.fitting(owner) if by_shape else ())]))
            for owner, below in descendants.items()
        }
        named = {
            member: [found for down in heirs[owner] for found in self._hierarchy.members(down, member.name)]
            if owner
            else []
            for member, owner in owners.items()
        }
        return await self._confirmed(named, up=False)

    async def _confirmed(self, named: dict[Entity, list[Entity]], *, up: bool) -> dict[Entity, list[Entity]]:
        for member, others in named.items():
            others += sorted((o for o in self.linked(member) if isinstance(o, Entity) and o not in others), key=repr)
        await self.load(other for others in named.values() for other in others)
        return {
            member: [
                other for other in others if (self.overrides(member, other) if up else self.overrides(other, member))
            ]
            for member, others in named.items()
        }

    def _fits(self, one: Entity, shape: Entity) -> bool:
        order = self._hierarchy.order(one)
        is_class = one.kind == "class" and not self.is_shape(one)
        return is_class and all(any(self._hierarchy.members(up, n) for up in order) for n in self._required(shape))

    def _required(self, shape: Entity) -> list[str]:
        if shape not in self._members:
            members = (m for up in self._hierarchy.order(shape) for m in up.document.entities() if m.parent == up)
            self._members[shape] = [m.name for m in members if f"{m.name}?" not in m.declaration.signature]
        return self._members[shape]

    def _needs_server(self, member: Entity) -> bool:
        traits, owner = self._query.traits(member.language), self._hierarchy.owner(member)
        if not owner or member.kind == "constructor":
            return False
        if traits.overloads:
            return member.is_callable and bool(
                owner.kind == "enum" or self._query.snapshot.naming("extends", owner.name)
            )
        return traits.structural and (self.is_shape(owner) or not traits.virtual)

    def _reaches(self, base: Entity, member: Entity) -> bool:
        seen = [base]
        for one in seen:
            seen += [other for other in self.linked(one) if isinstance(other, Entity) and other not in seen]
        return member in seen
