"""What a name means on a type: a field, a method, the getter of a property, or a key."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from bridge.base.facts.templates import CALLED, SELECTED, Access
from bridge.graph.lookups.typed.shapes import ANY, PLAIN, Keys, Shape, StaticTypes, typed_facts
from bridge.index.document import Entity
from bridge.languages.accessors import fields_behind
from bridge.languages.frameworks.typed import MemberRules
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.syntax.typed import has_types


class Taken(NamedTuple):
    verdict: Literal["member", "guess", "other", "absent", "unset", "unknown"]
    """A `guess` is a subclass's or one of some overloads, and `other` is no symbol of the tree. A key is `unset`."""
    owner: Shape
    symbols: tuple[Entity, ...] = ()
    shapes: tuple[Shape, ...] = (ANY,)


def capitalized(name: str) -> str:
    return name[:1].upper() + name[1:]


def decapitalized(name: str) -> str:
    return name[:1].lower() + name[1:]


def spellings_of(name: str, rules: MemberRules) -> set[str]:
    """The names by which a template may mean a member: its own, and its property's."""
    stems = [name.removeprefix(one) for one in (*rules.getters, *rules.setters) if name.startswith(one)]
    return {name, *stems, *map(decapitalized, stems)} - {""}


class TypeMembers:
    def __init__(self, types: StaticTypes, hierarchy: Hierarchy, rules: MemberRules) -> None:
        self._types = types
        self._reader = types.reader
        self._hierarchy = hierarchy
        self._rules = rules
        self._taken: dict[tuple[Shape, str, Access], list[Taken]] = {}

    async def take(self, owner: Shape, name: str, access: Access = "read") -> list[Taken]:
        """With no name, an element."""
        key = owner, name, access
        if key not in self._taken:
            # Templates that include each other add nothing to what they are given.
            self._taken[key] = []
            self._taken[key] = await self._take(owner, name, access)
        return self._taken[key]

    async def _take(self, owner: Shape, name: str, access: Access) -> list[Taken]:
        if not name:
            return [Taken("other", owner, shapes=(await self._types.element(owner),))]
        if owner.keys:
            return await self._key(owner, owner.keys, name, access)
        if owner.symbol:
            return await self._own(owner, owner.symbol, name, access)
        if owner.record:
            return await self._field(owner, name, access)
        bare, rules = name.removesuffix(CALLED), self._rules
        if owner.form == "list" and bare in rules.keeping:
            return [Taken("other", owner, shapes=(owner,))]
        is_element = bare in rules.unwrapping or (owner.form == "map" and bare == name and not rules.getters)
        if owner.element and is_element:
            return [Taken("other", owner, shapes=(owner.element,))]
        return [
            Taken("unknown" if owner.form == "unknown" else "other", owner, shapes=(PLAIN if owner is PLAIN else ANY,))
        ]

    async def _key(self, owner: Shape, keys: Keys, name: str, access: Access) -> list[Taken]:
        if given := [later for key, later in keys.entries if key == name]:
            return [Taken("other", owner, shapes=tuple([shape for later in given for shape in await later()]))]
        if keys.rest:
            return [taken for shape in await keys.rest() for taken in await self.take(shape, name, access)]
        if keys.is_open or name.endswith(CALLED):
            return [Taken("other", owner)]
        # With nothing selected, a template selects all that it is given.
        return [Taken("other", owner, shapes=(owner,)) if name == SELECTED else Taken("unset", owner, shapes=())]

    async def _field(self, owner: Shape, name: str, access: Access) -> list[Taken]:
        """Of a record without a name."""
        record = owner.record
        for field in (one for one in (record.parts if record else ()) if one.text == name):
            document = self._reader.document(field.path)
            shapes = await self._types.declared(typed_facts(document).declared.get(field.offset))
            symbol = document.declared_at(field.offset)
            return [Taken("member" if symbol else "other", owner, (symbol,) if symbol else (), tuple(shapes))]
        if record and record.of:
            embedded = await self._types.written(record.of)
            return await self.take(embedded._replace(is_open=True), name, access)
        return [Taken("unknown" if owner.is_open else "absent", owner)]

    async def _own(self, owner: Shape, symbol: Entity, name: str, access: Access) -> list[Taken]:
        hierarchy = self._hierarchy
        await hierarchy.load([symbol])
        order = hierarchy.order(symbol)
        if found := self._declared(order, name, access):
            is_overloaded = name.endswith(CALLED) and bool(found[1:])
            shapes = [ANY] if is_overloaded else await self._shapes_of(found[0], name)
            return [Taken("guess" if is_overloaded else "member", owner, tuple(found), tuple(shapes))]
        if symbol.kind == "type":
            underlying = await self._types.underlying(owner)
            return await self.take(
                underlying._replace(is_open=owner.is_open) if underlying.symbol else underlying, name
            )
        if self._rules.embeds:
            embedded = (base.type for one in order for base in hierarchy.bases(one) if base.written.base == name)
            for one in filter(None, embedded):
                return [Taken("member", owner, (one,), (Shape("own", one),))]
        heirs = () if self._rules.embeds else (await hierarchy.descendants([symbol]))[symbol]
        if below := [member for heir in heirs for member in self._declared([heir], name, access)]:
            return [Taken("guess", owner, tuple(below))]
        is_plain = all(base.written.base in self._rules.plain_bases for base in hierarchy.foreign_bases(symbol))
        # A neighbouring language's class may have members in forms that are not read.
        is_plain = is_plain and all(has_types(one.language) for one in order)
        is_whole = is_plain and symbol.kind in ("class", "struct") and name not in self._rules.builtin_members
        return [Taken("absent" if is_whole and not owner.is_open else "unknown", owner)]

    async def _shapes_of(self, member: Entity, name: str) -> list[Shape]:
        typing = self._types.typing_of(member)
        if typing and typing.parameters and not name.endswith(CALLED):  # A setter.
            typing = typed_facts(member.document).declared.get(typing.parameters[0].offset)
        shape = await self._types.written(typing.type if typing else None)
        return [shape]

    def _declared(self, order: list[Entity], name: str, access: Access) -> list[Entity]:
        rules, bare = self._rules, name.removesuffix(CALLED)
        if bare != name:
            return self._methods(order, bare, None)
        found: list[Entity] = []
        for way, prefixes, arity in (("read", rules.getters, 0), ("write", rules.setters, 1)):
            if access in (way, "both"):
                names = dict.fromkeys(prefix + one for prefix in prefixes for one in (capitalized(name), name))
                accessors = [method for one in names for method in self._methods(order, one, arity)]
                found += accessors[:1] or list(self._plain(order, name))[:1]
        return list(dict.fromkeys(found))

    def _methods(self, order: list[Entity], name: str, arity: int | None) -> list[Entity]:
        """Or the field from which one is generated."""
        for holder in order:
            named = (one for one in self._hierarchy.members(holder, name) if one.is_callable)
            if methods := [one for one in named if arity in (None, one.arity)]:
                return methods
        fields = fields_behind(self._reader.snapshot, order[0].language, name)
        return [one for one in fields if one.parent in order]

    def _plain(self, order: list[Entity], name: str) -> Iterator[Entity]:
        for holder in order:
            named = self._hierarchy.members(holder, name)
            takes_arguments = not self._rules.getters
            yield from (one for one in named if self.is_visible(one) and (takes_arguments or not one.arity))

    def is_visible(self, member: Entity) -> bool:
        """Whether a template can reach it, or what is generated from it."""
        language = self._reader.languages[member.language]
        if member.is_type or member.kind == "constructor":
            return False
        return self._rules.reads_private_fields or language.is_public(member) or bool(language.accessors(member))

    def names_on(self, owner: Shape) -> set[str]:
        if owner.keys:
            return {key for key, _ in owner.keys.entries}
        if owner.record:
            return {one.text for one in owner.record.parts}
        order = self._hierarchy.order(owner.symbol) if owner.symbol else []
        members = [one for holder in order for one in holder.document.members(holder.declaration.qualified)]
        rules = self._rules
        names = {name for one in members if self.is_visible(one) for name in spellings_of(one.name, rules)}
        return {name for name in names if not rules.getters or name == decapitalized(name)}
