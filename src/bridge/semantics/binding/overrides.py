"""Which members override or implement which."""

from collections.abc import Iterable

from bridge.base.records import Gap
from bridge.base.source import Place
from bridge.index.document import Entity
from bridge.languages.language import ABSTRACT_KINDS
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers


class Overrides:
    """`load` asks the server. The other methods speak of members that it has seen."""

    def __init__(self, reader: Reader, servers: Servers, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._servers = servers
        self._binder = binder
        self._hierarchy = hierarchy
        self._reached: dict[Entity, set[Entity]] = {}
        self._linked: dict[Entity, set[Entity | Place] | None] = {}
        self._members: dict[Entity, list[str]] = {}

    async def load(self, members: Iterable[Entity]) -> None:
        wanted = set(members)
        await self._hierarchy.load(map(self._hierarchy.owner, wanted))
        await self.link(member for member in wanted if self._needs_server(member))

    async def link(self, entities: Iterable[Entity]) -> None:
        """Ask for `implementations`, which know of overloads, of what is virtual and of implicit interfaces."""
        level = {entity for entity in entities if entity not in self._linked}
        while level:
            replies = await self._servers.locate("implementations", (entity.place for entity in level))
            async for entity in paced(level):
                reply = replies[entity.place]
                if isinstance(reply, Gap) and reply.reason != "unsupported":
                    self._reader.caveats.add(reply)
                found = None if isinstance(reply, Gap) else {self._binder.symbol_at(place) or place for place in reply}
                self._linked[entity] = found and found - {entity}
            # Where overloads make the server the judge, it may name direct overrides only.
            deeper = (entity for entity in level if self._reader.languages[entity.language].overloads)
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
        language = self._reader.languages[base.language]
        if not base_owner or owner == base_owner:
            return False
        is_accessor = member.kind == "field" and owner and language.is_accessor(member, owner, base)
        if language.overloads and base.is_callable and self._linked.get(base) is not None and not is_accessor:
            return self._reaches(base, member)
        if self.is_shape(base_owner):
            if member in self.linked(base) or base in self.linked(member):
                return not (owner and owner in self._hierarchy.lineage(base_owner))
            if not language.server_pairs_all and owner and self._fits(owner, base_owner):
                return True
        if self._reader.languages[member.language].virtual:
            return bool(owner and self._hierarchy.extends(owner, base_owner))
        return base_owner.kind in ABSTRACT_KINDS and base_owner in self.inherited_by(member)

    def is_shape(self, one: Entity) -> bool:
        """Whether a type can be implemented without being named."""
        bases = (each.base for each in one.document.bases_of(one.declaration.qualified))
        return self._reader.languages[one.language].is_shape(one, bases)

    async def fitting(self, shape: Entity) -> list[Entity]:
        """The classes that declare a member of a shape and have all of them. Few servers list those."""
        if not self.is_shape(shape) or self._reader.languages[shape.language].server_pairs_all:
            return []
        named = (m for name in self._required(shape) for m in self._reader.named(name, shape.path))
        owners = [owner for owner in dict.fromkeys(map(self._hierarchy.owner, named)) if owner and owner != shape]
        await self._hierarchy.load(owners)
        return [owner for owner in owners if self._fits(owner, shape)]

    def inherited_by(self, member: Entity) -> list[Entity]:
        """The types whose member of this name it stands in for."""
        owner = self._hierarchy.owner(member)
        if not owner:
            return []
        if self._reader.languages[member.language].virtual:
            return self._hierarchy.order(owner)[1:]
        # In Rust a method implements only the trait of the block that it stands in.
        around = (base.type for base in self._hierarchy.bases(owner) if base.holds(member))
        return [ancestor for base in around if base for ancestor in self._hierarchy.order(base)]

    def overrides_dependency(self, member: Entity, place: Place) -> bool:
        """Whether the member implements the one that a dependency declares at a place."""
        if place in self.linked(member) or self._reader.languages[member.language].implements_builtin(member, place):
            return True
        owner = self._hierarchy.owner(member)
        virtual = self._reader.languages[member.language].virtual
        bases = (
            [b for b in self._hierarchy.foreign_bases(owner) if b.outside and (virtual or b.holds(member))]
            if owner
            else []
        )
        if not bases:
            return False
        declared = self._binder.dependency_at(place)
        if not declared or not declared.parent:
            return any(base.outside and base.outside.path == place.path for base in bases)
        # The server is not asked about a dependency's own bases, so those go by name, within its file.
        names = [base.written.base for base in bases]
        for name in names:
            inherited = (each.base for each in declared.document.bases_of(name))
            names += [base for base in inherited if base not in names]
        return declared.parent.name in names and declared.name == member.name

    async def above(self, members: Iterable[Entity]) -> dict[Entity, list[Entity]]:
        """What each member overrides or implements, nearest first."""
        wanted = list(members)
        await self.load(wanted)
        named = {
            member: [found for up in self.inherited_by(member) for found in self._hierarchy.members(up, member.name)]
            async for member in paced(wanted)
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
            async for member, owner in paced(owners.items())
        }
        return await self._confirmed(named, up=False)

    async def family(self, members: Iterable[Entity]) -> list[Entity]:
        """The members, and all that is tied to them by overriding, up or down and at any remove."""
        hierarchy = self._hierarchy
        found = dict.fromkeys(members)
        rising = falling = list(found)
        while rising:
            await self.load(rising)
            owners = set(map(hierarchy.owner, found))
            named = {
                one: [m for up in self.inherited_by(one) if up not in owners for m in hierarchy.members(up, one.name)]
                async for one in paced(rising)
            }
            above = [other for others in (await self._confirmed(named, up=True)).values() for other in others]
            below = [other for others in (await self.below(falling, by_shape=False)).values() for other in others]
            # What is below an override is below its base too, and has just been found.
            falling = [one for one in dict.fromkeys(above) if one not in found]
            rising = [one for one in dict.fromkeys([*above, *below]) if one not in found]
            found |= dict.fromkeys(rising)
        return list(found)

    async def _confirmed(self, named: dict[Entity, list[Entity]], *, up: bool) -> dict[Entity, list[Entity]]:
        async for member, others in paced(named.items()):
            others += sorted({o for o in self.linked(member) if isinstance(o, Entity)}.difference(others), key=repr)
        await self.load(other for others in named.values() for other in others)
        return {
            member: [
                other for other in others if (self.overrides(member, other) if up else self.overrides(other, member))
            ]
            async for member, others in paced(named.items())
        }

    def _fits(self, one: Entity, shape: Entity) -> bool:
        order = self._hierarchy.order(one)
        is_class = one.kind == "class" and not self.is_shape(one)
        return is_class and all(any(self._hierarchy.members(up, n) for up in order) for n in self._required(shape))

    def _required(self, shape: Entity) -> list[str]:
        if shape not in self._members:
            members = (m for up in self._hierarchy.order(shape) for m in up.document.members(up.declaration.qualified))
            self._members[shape] = [m.name for m in members if not self._reader.languages[m.language].is_optional(m)]
        return self._members[shape]

    def _needs_server(self, member: Entity) -> bool:
        language, owner = self._reader.languages[member.language], self._hierarchy.owner(member)
        if not owner or member.kind == "constructor":
            return False
        if language.overloads:
            return member.is_callable and bool(
                owner.kind == "enum" or self._reader.snapshot.naming("extends", owner.name)
            )
        return language.structural and (self.is_shape(owner) or language.server_pairs_all)

    def _reaches(self, base: Entity, member: Entity) -> bool:
        if base not in self._reached:
            reached = self._reached[base] = {base}
            level = {base}
            while level := {o for one in level for o in self.linked(one) if isinstance(o, Entity)} - reached:
                reached |= level
        return member in self._reached[base]
