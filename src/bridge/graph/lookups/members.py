"""The members that a template takes of its variables."""

import re

from bridge.base.facts.templates import Term
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.contexts import TemplateValues
from bridge.graph.lookups.fields import FieldNames
from bridge.graph.lookups.template_files import dialect_of
from bridge.graph.lookups.uses import Lookup, Use, nearest_to, slip_for
from bridge.index.document import Entity
from bridge.languages.language import standard_names
from bridge.semantics.binding.callbacks import is_plain_base
from bridge.semantics.binding.dotted import DottedPaths
from bridge.semantics.flow.records import Records
from bridge.semantics.flow.values import OTHER, Class, Instance, Module, Number, Text, Value

_ANSWERING = ("__getattr__", "__getattribute__", "__getitem__")


class TemplateMembers:
    def __init__(self, code: CodeNames, values: TemplateValues, fields: FieldNames) -> None:
        self._code = code
        self._values = values
        self._fields = fields
        self._hierarchy = code.hierarchy
        self._paths = DottedPaths(code.reader, code.hierarchy)

    async def member(self, use: Use, term: Term) -> list[Lookup]:
        owners = await self._values.of(use.document, term._replace(words=term.words[:-1]))
        found = {one: await self._on(one, use.name) for one in owners}
        if members := [member for own in found.values() for member in own]:
            return [use.means(members)]
        if owners and all(one is OTHER or isinstance(one, Text | Number) for one in owners):
            return [use.unknown()]
        if self._is_given(use):
            return [use.unknown()]
        types = [one.type for one in owners if isinstance(one, Instance) and not isinstance(one, Records)]
        names = [await self._all_names(one, use.name) for one in types]
        known = {name for own in names for name in own or ()}
        if types and len(types) == len(owners) and None not in names:
            return [use.fails(f"{types[0].name} has no member {use.name}", nearest_to(use.name, known))]
        return [await self._guessed(use, types)]

    async def _on(self, owner: Value, name: str) -> list[Entity]:
        if isinstance(owner, Module) and owner.path in self._code.snapshot.entries:
            return await self._paths.members(self._code.reader.document(owner.path).module, name)
        if not isinstance(owner, Instance | Class) or owner.type.is_file:
            return []
        found = await self._paths.members(owner.type, name)
        others = [one for one in self._code.reader.named(name, owner.type.path) if owner.is_open and one.is_member]
        await self._hierarchy.load(map(self._hierarchy.owner, others))
        heirs = ((one, self._hierarchy.owner(one)) for one in others)
        return [*found, *(one for one, heir in heirs if heir and self._hierarchy.extends(heir, owner.type))]

    def _is_given(self, use: Use) -> bool:
        """Whether code may give some object a member of this name: by a store, a keyword or a string."""
        giving = re.compile(rb"""\b%b(?:["']|\s*=(?!=))""" % re.escape(use.name.encode()))
        return any(self._code.reader.document(path).matches(giving) for path in self._code.snapshot.holding(use.name))

    async def _all_names(self, one: Entity, name: str) -> set[str] | None:
        """None where it may have the name in a way that is not declared."""
        names = self._code.member_names(one)
        for records in self._fields.records(one.path):
            if await records.is_record(one):
                is_lacking = records.is_closed(one) and not await records.step(one, name, one.path, any_member=True)
                return names if is_lacking and names.isdisjoint(_ANSWERING) else None
        language = self._code.reader.languages[one.language]
        is_plain = all(is_plain_base(base.written.base, language) for base in self._hierarchy.foreign_bases(one))
        is_open = self._hierarchy.foreign_bases(one) and name in (*standard_names(language), "name", "value", "label")
        return names if is_plain and not is_open and names.isdisjoint(_ANSWERING) else None

    async def _guessed(self, use: Use, types: list[Entity]) -> Lookup:
        """A name that no code has, and that is one slip from a member's."""
        snapshot, dialect = self._code.snapshot, dialect_of(self._code.snapshot, use.document)
        if not dialect or snapshot.holding(use.name):
            return use.unknown()
        if use.name in standard_names(self._code.reader.languages[dialect.language]):
            return use.unknown()
        own = {name for one in types for name in self._code.member_names(one)}
        if slip := slip_for(use.name, own):
            return use.fails(f"{types[0].name} has no member {use.name}", slip)
        slip = slip_for(use.name, snapshot.declared_names())
        is_member = slip and any(one.is_member for one in snapshot.named(slip, dialect.language))
        return use.fails(f"no code has the name {use.name}", slip, is_sure=False) if is_member else use.unknown()
