"""An ORM's classes of records: which one an expression is about, and what a name means on it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.base.facts.expressions import Applied, Constant, Expression, Member
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.written import arguments_at, dotted_words, last_name
from bridge.index.assignments import assigned_at
from bridge.index.document import Document, Entity
from bridge.languages.frameworks.lookups import NameFramework, Schema
from bridge.languages.imports import imported_names
from bridge.semantics.binding.callbacks import is_plain_base
from bridge.semantics.flow.records import Records
from bridge.semantics.flow.values import Class, Instance
from bridge.semantics.texts import is_old_migration

Model = Entity | str
"""One of the framework's own goes by its name in the schema's `known`."""
_OWN_MODEL = "self"
_QUOTED = re.compile(r"""["']([\w.]+)["']""")
_GIVEN = re.compile(rb"""\s*=|["']\s*:""")


class PathName(NamedTuple):
    """What one name of a path means."""

    found: tuple[Entity, ...] = ()
    name: str = ""
    """As much of the name as stands for those."""
    onward: Model | None = None
    is_column: bool = False
    """It leads to no other record."""
    is_known: bool = True
    """False where the tree may give the name in a way that is not read."""


class RecordClasses:
    def __init__(self, code: CodeNames, framework: NameFramework, schema: Schema) -> None:
        self.schema = schema
        self._code = code
        self._framework = framework
        self._hierarchy = code.hierarchy
        self._snapshot = code.snapshot

    async def is_record(self, one: Entity) -> bool:
        if not one.is_type:
            return False
        await self._hierarchy.load([one])
        order = self._hierarchy.order(one)
        if self.schema.bases:
            bases = (base.written.base for up in order for base in self._hierarchy.bases(up))
            is_derived = any(re.fullmatch(self.schema.bases, name) for name in bases)
            return is_derived and (self._has_columns(order) or self._imports_framework(order))
        return self._has_columns(order)

    def _has_columns(self, order: list[Entity]) -> bool:
        return any(self.is_column(each) for up in order for each in up.document.members(up.declaration.qualified))

    def _imports_framework(self, order: list[Entity]) -> bool:
        modules = (one.module for up in order for one in up.document.facts.imports)
        return any(module.startswith(self._framework.signs) for module in modules) and bool(order[1:])

    def is_column(self, member: Entity) -> bool:
        return bool(re.fullmatch(self.schema.columns, _maker_of(member)))

    async def named(self, expression: Expression) -> Model | None:
        """By a name, or by a string such as `shop.Order`."""
        document, user = self._code.reader.document(expression.scope.path), self.schema.user
        if isinstance(expression, Constant) and expression.value == _OWN_MODEL:
            return self._hierarchy.type_around(document, expression.offset)
        if isinstance(expression, Constant):
            return _only(await self.called(str(expression.value), document.path))
        symbols, words = self._code.symbols(expression), dotted_words(expression)
        names = [last_name(expression.callee if isinstance(expression, Applied) else expression)]
        if user and not {*names, *map(_maker_of, symbols)}.isdisjoint(user[:2]):
            return await self._user(document.path, user[0], user[2])
        if one := next((one for one in symbols if one.is_type), None):
            return one if await self.is_record(one) else None
        imports = imported_names(self._snapshot, document).get(words[0], ()) if words else ()
        is_theirs = any(one.module.startswith(self._framework.signs) for one in imports)
        return words[-1] if is_theirs and words[-1] in self.schema.known else None

    async def _first_named(self, expressions: list[Expression]) -> Model | None:
        return await self.named(expressions[0]) if expressions else None

    async def called(self, text: str, path: str) -> list[Entity]:
        """The nearest of those with a name, after which may stand its application's."""
        home, _, name = text.rpartition(".")
        found = [one for one in self._code.reader.named(name, path) if await self.is_record(one)]
        if home:
            return [one for one in found if f"/{home.rpartition('.')[2]}" in f"/{one.path}"]
        return [one for one in found if one.path == path] or found

    async def _user(self, path: str, setting: str, default: str) -> Model | None:
        declared = [one for one in self._code.reader.named(setting, path) if not one.is_test]
        if not declared:
            return default
        texts = (_QUOTED.search(one.document.text(one.part.start, one.part.end)) for one in declared)
        names = {found[1] for found in texts if found}
        return _only(await self.called(names.pop(), path)) if len(names) == 1 else None

    async def of_rows(self, expression: Expression) -> tuple[Model | None, bool]:
        """Of a manager, a query or a record, with whether it is surely no other."""
        schema, root = self.schema, expression
        while isinstance(root, Applied) and isinstance(root.callee, Member) and root.callee.name in schema.keeping:
            root = root.callee.of
        if isinstance(root, Applied) and last_name(root.callee) in schema.starting:
            return await self._first_named(arguments_at(root, ("0",))), True
        start = root.of if isinstance(root, Member) and root.name in schema.managers else root
        if model := await self.named(start):
            return model, True
        if not schema.manager_bases:
            return None, False
        values = await self._code.values([self._code.flow.value(root)])
        classes = [one.record if isinstance(one, Records) else one for one in values]
        types = {one.type: None for one in classes if isinstance(one, Class | Instance) and not one.type.is_file}
        model = _only([one for one in types if await self.is_record(one)]) if len(types) == 1 else None
        return model, all(isinstance(one, Class | Instance) for one in classes)

    async def step(self, model: Model, name: str, path: str, *, any_member: bool) -> PathName | None:
        """None if it has no such name, for all that the tree says."""
        if isinstance(model, Entity) and (step := await self._own(model, name, any_member=any_member)):
            return step
        if name in self.foreign_names(model):
            return PathName()
        if step := await self._given(name, path, any_member=any_member):
            return step
        return PathName(is_known=not name.endswith("_set")) if re.fullmatch(self.schema.generated, name) else None

    async def _own(self, model: Entity, name: str, *, any_member: bool) -> PathName | None:
        """A relation also goes by the name of its column."""
        for written in dict.fromkeys((name, name.removesuffix(self.schema.key_suffix))):
            members = self._declared(model, written)
            fields = [one for one in members if one.kind == "field" and not one.is_assigned]
            if relation := next((one for one in fields if _maker_of(one) in self.schema.relations), None):
                return PathName((relation,), written, await self._far_end(relation))
            if written == name and (found := members if any_member else fields):
                return PathName(tuple(found), name, is_column=all(map(self.is_column, found)))
        return None

    def _declared(self, model: Entity, name: str) -> list[Entity]:
        """A method that stores into a base's field does not declare another."""
        every = [own for up in self._hierarchy.order(model) if (own := self._hierarchy.members(up, name))]
        written = [own for own in every if not all(one.is_assigned for one in own)]
        return (written or every or [[]])[0]

    async def _far_end(self, relation: Entity) -> Model | None:
        scope = relation.parent and self._code.flow.sources.class_scope(relation.parent)
        calls = [one for one in (scope.assigned.get(relation.name, ()) if scope else ()) if isinstance(one, Applied)]
        return await self._first_named([to for call in calls for to in arguments_at(call, ("0", "to"))])

    async def _given(self, name: str, path: str, *, any_member: bool) -> PathName | None:
        """By the other end of a relation, or by an annotation of a query."""
        giving, holders = re.compile(self.schema.giving.replace("NAME", re.escape(name)).encode()), list[Entity]()
        paths = self._snapshot.holding(name, self._snapshot.family_of(path))
        is_annotated = False
        for document in (self._code.reader.document(one) for one in paths if not is_old_migration(one)):
            holders += [document.enclosing(found.start()) for found in document.matches(giving)]
            holders += [one for one in document.entities() if one.is_type and one.name.lower() == name]
            is_annotated = is_annotated or any(_annotations(document, name, self.schema, any_member))
        records = {one: None for one in holders if await self.is_record(one)}
        onward = None if is_annotated else _only(list(records))
        return PathName(onward=onward, is_known=False) if holders or is_annotated else None

    def names(self, model: Model) -> set[str]:
        own = self._code.member_names(model) if isinstance(model, Entity) else set[str]()
        return own | self.foreign_names(model)

    def foreign_names(self, model: Model) -> set[str]:
        bases = [model] if isinstance(model, str) else self._foreign_bases(model)
        return {name for base in bases for name in self.schema.known.get(base, ())}

    def is_closed(self, model: Model) -> bool:
        """Whether it has no name but those that `step` knows. Libraries add relations to the framework's own."""
        return isinstance(model, Entity) and self.is_read(model) and not self.foreign_names(model)

    def is_read(self, model: Model) -> bool:
        """Whether all of its bases are the tree's or the framework's."""
        if isinstance(model, str):
            return True
        language, plain = self._code.reader.languages[model.language], self._framework.plain_bases
        bases = (one for one in self._foreign_bases(model) if not (one in plain or one in self.schema.known))
        return all(is_plain_base(one, language) for one in bases) and self.names(model).isdisjoint(self.schema.opening)

    def _foreign_bases(self, model: Entity) -> list[str]:
        return [base.written.base for base in self._hierarchy.foreign_bases(model)]


def _annotations(document: Document, name: str, schema: Schema, any_member: bool) -> Iterator[int]:
    """Where a keyword is given a call, as in `annotate(total=Sum(…))`, or any object is given the member."""
    for offset in document.offsets_of(name):
        call = next(document.calls_around(offset), None)
        is_given = _GIVEN.match(document.near(offset), offset + len(name.encode()))
        is_keyword = is_given and call and call.name in schema.annotating
        if is_keyword or (any_member and document.follows_dot(offset) and document.role_at(offset, name) == "write"):
            yield offset


def _maker_of(member: Entity) -> str:
    value = assigned_at(member.document, member.part.offset)
    return value.name if value and value.is_call else ""


def _only(found: list[Entity]) -> Entity | None:
    return found[0] if len(found) == 1 else None
