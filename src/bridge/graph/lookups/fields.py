"""The fields and classes that queries, forms, serializers and the admin name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.base.facts.expressions import Applied, Combined, Display, Expression, Held, Member, Variable
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.records import Model, RecordClasses
from bridge.graph.lookups.uses import InCode, Lookup, Use, nearest_to, slip_for
from bridge.graph.lookups.written import arguments_at, last_name
from bridge.index.document import Entity
from bridge.semantics.binding.callbacks import is_plain_base

_SETTINGS_CLASS = "Meta"
_REGISTER = "register"
# Inside these a name is another query's, or is not looked up on the rows.
_OTHER_QUERIES = ("OuterRef", "Prefetch", "FilteredRelation", "Subquery", "Exists")


class _Owner(NamedTuple):
    model: Model | None = None
    is_sure: bool = True
    holder: Entity | None = None
    """The class whose declaration names it."""


class FieldNames:
    def __init__(self, code: CodeNames) -> None:
        self._code = code
        self._hierarchy = code.hierarchy

    def records(self, path: str) -> list[RecordClasses]:
        return [RecordClasses(self._code, one, one.schema) for one in self._code.frameworks(path) if one.schema]

    async def field(self, use: Use, place: InCode) -> list[Lookup]:
        rule, schema = place.rule, place.framework.schema
        records = schema and RecordClasses(self._code, place.framework, schema)
        if not (owner := await self._owner(use, place, records)):
            return []
        use = use.part(len(use.name) - len(name := use.name.lstrip(rule.marks)), name)
        if not name.isidentifier() or (name in place.framework.builtins.get("field", ()) and not owner.model):
            return []
        holder = owner.holder if "own" in rule.looks_in else None
        own = self._members(holder, name) if holder else []
        is_wanted = records and not rule.looks_in.isdisjoint(("fields", "members"))
        found = await self._along(use, place, records, owner) if records and is_wanted and owner.model else []
        if own:
            # A form's field that has the name of a model's must keep it.
            return [use.means([*own, *(one for each in found[:1] for one in each.found if own[0].kind == "field")])]
        if not (holder and found and found[0].fault):
            return found or [use.unknown()]
        if name in place.framework.builtins.get("field", ()):
            return [use.means(())]
        return found if self._is_closed(holder, place) else [use.unknown()]

    async def _along(self, use: Use, place: InCode, records: RecordClasses, owner: _Owner) -> list[Lookup]:
        """Each name of a path, as far as the relations are known."""
        rule, schema, separator, path = place.rule, records.schema, records.schema.separator, use.document.path
        model, start, found = owner.model, 0, list[Lookup]()
        names = use.name.split(separator) if separator and use.name.strip("_") == use.name else [use.name]
        for number, name in enumerate(names):
            part, start = use.part(start, name), start + len(name) + len(separator)
            step = model and await records.step(model, name, path, any_member="members" in rule.looks_in)
            if step:
                found.append(part.part(0, step.name or name).means(step.found, is_sure=step.is_known))
                model = step.onward
            elif number and ((rule.takes_lookups and name in schema.lookups) or name in schema.aggregates):
                found.append(part.means(()))
                model = None
            elif model and not rule.is_lenient and not (number and self._code.snapshot.holding(f"lookup_name {name}")):
                return [*found, self._missing(part, place, records, model, owner.is_sure)]
            else:
                found.append(part.unknown())
                model = None
        return found

    def _missing(self, use: Use, place: InCode, records: RecordClasses, model: Model, is_sure: bool) -> Lookup:
        names = records.names(model)
        slip, label = slip_for(use.name, names), model if isinstance(model, str) else model.name
        if not (slip or records.is_closed(model)) or self._may_take_others(place, records, model):
            return use.unknown()
        is_sure = is_sure and records.is_read(model)
        return use.fails(f"{label} has no field {use.name}", slip or nearest_to(use.name, names), is_sure=is_sure)

    def _may_take_others(self, place: InCode, records: RecordClasses, model: Model) -> bool:
        """As a constructor or a manager's method of the tree's own may."""
        called, bases = last_name(place.call and place.call.callee), records.schema.manager_bases
        builds = place.rule.owner == "callee" or called.endswith("create")
        if builds and isinstance(model, Entity) and self._own_constructor(model):
            return True
        owners = filter(None, (one.parent for one in self._code.reader.named(called, place.scope.path) if bases))
        return any(re.search(bases, one.declaration.signature) for one in owners)

    async def _owner(self, use: Use, place: InCode, records: RecordClasses | None) -> _Owner | None:
        """None where the rule turns out not to apply."""
        call, how = place.call, place.rule.owner
        if how == "class":
            return await self._declaring(use, place, records)
        if not (call and records):
            return None
        if how == "query":
            call = _query_around(call, records)
            if not call:
                holder = self._class_at(use)
                is_own = holder and place.scope.kind == "class" and await records.is_record(holder)
                return _Owner(holder) if is_own and not _is_held_elsewhere(place.call) else None
            how = "receiver" if isinstance(call.callee, Member) else "argument"
        if how == "callee":
            model, is_sure = await records.named(call.callee), True
            if isinstance(model, Entity) and self._has_parameter(model, use.name):
                return None
        elif how == "receiver" and isinstance(call.callee, Member):
            model, is_sure = await records.of_rows(call.callee.of)
        else:
            first = arguments_at(call, ("0",)) if how == "argument" else []
            model, is_sure = await records.of_rows(first[0]) if first else (None, False)
        return _Owner(model, is_sure) if model else None

    def _has_parameter(self, model: Entity, name: str) -> bool:
        """A keyword that the class's own constructor declares is that parameter, whatever field it goes into."""
        taken = (constructor := self._own_constructor(model)) and constructor.declaration.parameters
        return bool(taken) and name in (*taken.names, *taken.keyword_only)

    def _own_constructor(self, model: Entity) -> Entity | None:
        members = (one for up in self._hierarchy.order(model) for one in up.document.members(up.declaration.qualified))
        return next((one for one in members if one.kind == "constructor"), None)

    def _class_at(self, use: Use) -> Entity | None:
        holder = self._hierarchy.type_around(use.document, use.offset)
        return holder.parent if holder and holder.name == _SETTINGS_CLASS else holder

    async def _declaring(self, use: Use, place: InCode, records: RecordClasses | None) -> _Owner | None:
        if not (holder := self._class_at(use)):
            return None
        await self._hierarchy.load([holder])
        order = self._hierarchy.order(holder)
        bases = (base.written.base for up in order for base in self._hierarchy.bases(up))
        if not any(re.fullmatch(place.rule.bases, name) for name in bases):
            return None
        if not records or await records.is_record(holder):
            # An abstract one may name the fields of the classes below it.
            return _Owner(holder if records else None, not self._has_heirs(holder), holder)
        models = {(await records.of_rows(one))[0] for one in self._model_expressions(order)}
        return _Owner(models.pop() if len(models) == 1 else None, not self._has_heirs(holder), holder)

    def _has_heirs(self, one: Entity) -> bool:
        return bool(self._code.snapshot.naming("extends", one.name))

    def _model_expressions(self, order: list[Entity]) -> list[Expression]:
        sources = self._code.flow.sources
        for up in order:
            names = [name for one in self._code.frameworks(up.path) for name in one.model_attributes]
            scopes = map(sources.class_scope, [*self._hierarchy.members(up, _SETTINGS_CLASS), up])
            given = [one for scope in scopes if scope for n in names for one in scope.assigned.get(n, ())]
            if found := given[:1] or list(self._registered(up)):
                return found
        return []

    def _registered(self, one: Entity) -> Iterator[Expression]:
        """The models in `@register(Order)` above a class, and in `register(Order, OrderAdmin)`."""
        sources, snapshot = self._code.flow.sources, self._code.snapshot
        scope = sources.class_scope(one)
        for mark in scope.decorators if scope else ():
            if isinstance(mark, Applied) and last_name(mark.callee) == _REGISTER:
                yield from arguments_at(mark, ("*",))
        for document in map(self._code.reader.document, snapshot.holding(one.name, snapshot.family_of(one.path))):
            for offset in document.offsets_of(one.name):
                call = next(document.calls_around(offset), None)
                named = sources.named_at(document.path, offset) if call and call.name == _REGISTER else None
                for user in named.users if named and one in self._code.symbols(named) else ():
                    yield from arguments_at(user, ("0",)) if isinstance(user, Applied) else ()

    def _members(self, holder: Entity, name: str) -> list[Entity]:
        return self._hierarchy.look_up(self._hierarchy.order(holder), name)

    def _is_closed(self, holder: Entity, place: InCode) -> bool:
        language, plain = self._code.reader.languages[holder.language], place.framework.plain_bases
        names = (base.written.base for base in self._hierarchy.foreign_bases(holder))
        return all(name in plain or is_plain_base(name, language) for name in names)

    async def record_class(self, use: Use, place: InCode) -> list[Lookup]:
        """`Order` in `ForeignKey("shop.Order")`."""
        if not (place.framework.schema and re.fullmatch(r"[\w.]+", use.name)):
            return []
        records, name = RecordClasses(self._code, place.framework, place.framework.schema), use.name.split(".")[-1]
        part = use.part(len(use.name) - len(name), name)
        if found := await records.called(use.name, use.document.path):
            return [part.means(found)]
        is_new = not self._code.reader.named(name, use.document.path)
        slip = await self._slip_for_class(part, records) if is_new and name[:1].isupper() else ""
        return [part.fails(f"no model is named {name}", slip) if slip else part.unknown()]

    async def _slip_for_class(self, use: Use, records: RecordClasses) -> str:
        slip = slip_for(use.name, self._code.snapshot.declared_names())
        return slip if slip and await records.called(slip, use.document.path) else ""

    async def column(self, use: Use, place: InCode) -> list[Lookup]:
        """`id` in `ForeignKey("orders.id")`. A column has its field's name unless it is given one."""
        schema, (table, _, name) = place.framework.schema, use.name.rpartition(".")
        if not (schema and table.isidentifier()):
            return []
        records, part = RecordClasses(self._code, place.framework, schema), use.part(len(table) + 1, name)
        naming = re.compile(rf"""{schema.table}\b[^=\n]*=\s*["']{table}["']""".encode())
        documents = map(self._code.reader.document, self._code.snapshot.holding(f"{schema.table} {table}"))
        holders = [document.enclosing(found.start()) for document in documents for found in document.matches(naming)]
        if len(models := [one for one in holders if await records.is_record(one)]) != 1:
            return [part.unknown()]
        quoted = re.compile(rf"""\(\s*["']{name}["']""".encode())
        if any(up.document.matches(quoted) for up in self._hierarchy.order(models[0])):
            return [part.means(())]
        return await self._along(part, place, records, _Owner(models[0]))


def _query_around(call: Applied, records: RecordClasses) -> Applied | None:
    """The method of a query that an expression is given to, also by way of a variable."""
    waiting: list[Expression] = [call]
    found: set[Applied] = set()
    for one in waiting:
        for user in one.users:
            if isinstance(user, Held):
                waiting += [each for each in _readers(user) if each not in waiting]
            elif isinstance(user, Applied) and last_name(user.callee) in _OTHER_QUERIES:
                return None
            elif isinstance(user, Applied) and user.callee is not one and last_name(user.callee).islower():
                found.add(user)
            elif isinstance(user, Applied | Combined | Display) and user not in waiting:
                waiting.append(user)
    methods = {*records.schema.keeping, "get", "aggregate", "update", "get_object_or_404"}
    return next(iter(found)) if len(found) == 1 and {last_name(one.callee) for one in found} <= methods else None


def _readers(held: Held) -> Iterator[Variable]:
    """Those of a function's variable that are arguments or operands in what the function returns or assigns."""
    scope = held.scope
    waiting = [*scope.returns, *(one for own in scope.assigned.values() for one in own)]
    for one in waiting if held.how == "variable" and scope.kind == "function" else ():
        waiting += one.parts()
        if isinstance(one, Variable) and one.name == held.name:
            yield one


def _is_held_elsewhere(call: Applied | None) -> bool:
    """As in a field's `limit_choices_to`, which is about the other end. A class of settings has its own model's."""
    return not call or any(
        isinstance(one, Applied) and last_name(one.callee).endswith(("Key", "Field")) for one in call.users
    )
