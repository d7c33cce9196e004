"""Members that a framework's base class adds: an ORM's managers and relations, and a lazy object's."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from bridge.base.facts.expressions import Applied, Constant, Expression, Member, Variable
from bridge.index.document import Entity
from bridge.index.quoting import QUOTES
from bridge.languages.frameworks import Orm, habits_of
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.parts import Evaluating
from bridge.semantics.flow.records import RECORD_CLASS, Declared, Records, RecordSets
from bridge.semantics.flow.values import UNKNOWN, Class, Foreign, Instance, Text, Value

_FEW_NAMESAKES = 3


class AddedMembers:
    """Each method says whether it has taken the cell over. The bases of the owner that it is given are loaded."""

    def __init__(self, flow: Evaluating, declared: Declared) -> None:
        self._flow = flow
        self._solver = flow.solver
        self._hierarchy = flow.hierarchy
        self._sets = RecordSets(flow, declared)

    def answers(self, cell: Cell, owner: Value, name: str, path: str) -> bool:
        """For any owner, loaded or not."""
        if isinstance(owner, Records) and (mapper := owner.mapper):
            self._sets.member(cell, owner, mapper, name, path)
            return True
        for mapper in self._sets.mappers(path) if owner is UNKNOWN else ():
            if name in mapper.managers:
                self._solver.add(cell, self._sets.manager(mapper, UNKNOWN, path))
        if isinstance(owner, Instance) and name == RECORD_CLASS and self._sets.mappers(path):
            self._flow.with_bases([owner.type], lambda: self._record_class(cell, owner.type))
        return False

    def _record_class(self, cell: Cell, one: Entity) -> None:
        if any(self._sets.is_of(one, mapper.manager) for mapper in self._sets.mappers(one.path)):
            self._solver.search(cell, lambda: self._sets.holders(cell, one))

    def undeclared(self, cell: Cell, owner: Instance | Class, name: str) -> bool:
        flow, path = self._flow, owner.type.path
        if isinstance(owner, Instance):
            wrapped_in = habits_of(owner.type.language).wrapped_in
            for base in self._hierarchy.foreign_bases(owner.type):
                if (field := wrapped_in.get(base.written.base)) and name != field:
                    flow.each(flow.member(owner, field, path), cell, lambda inner: flow.member(inner, name, path))
                    self._solver.must_hold(cell)
                    return True
        if isinstance(owner, Class):
            if mapper := self.mapper_with_manager(owner, name):
                self._manager(cell, owner, mapper)
            return bool(mapper)
        for mapper in self._sets.mappers(path):
            is_manager = self._sets.is_of(owner.type, mapper.manager)
            if is_manager or self._sets.is_of(owner.type, mapper.rows):
                records = Records(owner.type, owner.is_open, mapper, UNKNOWN, is_manager)
                self._solver.watch(flow.member(records, name, path), cell)
                return True
            if self._is_related(owner, mapper) and self._reverse(cell, mapper, name, path):
                return True
        return False

    def _manager(self, cell: Cell, owner: Class, mapper: Orm) -> None:
        path, hierarchy = owner.type.path, self._hierarchy
        plain = self._sets.manager(mapper, owner, path)
        if not (mapper.rows_attribute and hierarchy.look_up(hierarchy.order(owner.type), mapper.rows_attribute)):
            return self._solver.add(cell, plain)

        def of(one: Value) -> Value:
            return Records(one.type, False, mapper, owner, True, one.type) if isinstance(one, Class) else plain

        self._flow.each(self._flow.member(owner, mapper.rows_attribute, path), cell, of)
        return self._solver.must_hold(cell)

    def mapper_with_manager(self, owner: Instance | Class, name: str) -> Orm | None:
        """That which gives a record's class a manager of this name."""
        mappers = (one for one in self._sets.mappers(owner.type.path) if name in one.managers)
        own = (one for one in mappers if isinstance(owner, Class) and self._sets.is_of(owner.type, one.record))
        return next(own, None)

    def _is_related(self, owner: Instance, mapper: Orm) -> bool:
        return bool(mapper.reverse_keyword) and self._sets.is_of(owner.type, mapper.record)

    def _reverse(self, cell: Cell, mapper: Orm, name: str, path: str) -> bool:
        """The far end of another record's relation, which that names or which is named after its class."""
        sources, snapshot = self._flow.sources, self._flow.reader.snapshot
        ends = list(self._ends(mapper, name, [path]))
        paths = snapshot.holding(f"{mapper.reverse_keyword} {name}", snapshot.family_of(path))
        ends = ends or list(self._ends(mapper, name, paths))
        if not ends and name.endswith(mapper.reverse_suffix):
            stem = name.removesuffix(mapper.reverse_suffix)
            classes = [one for one in sources.document(path).entities() if one.is_type and one.name.lower() == stem]
            ends = [(Class(one), False) for one in classes] or [(UNKNOWN, False)]
        for record, is_single in ends:
            self._give(cell, mapper, record, path, is_many=not is_single)
        return bool(ends)

    def _ends(self, mapper: Orm, name: str, paths: Iterable[str]) -> Iterator[tuple[Value, bool]]:
        """The classes with a relation whose far end has a name, and whether that end is a single record."""
        sources = self._flow.sources
        for document in map(sources.document, paths):
            quoted = (at for at in document.offsets_of(name) if document.near(at)[at - 1] in QUOTES)
            for holder in dict.fromkeys(map(document.enclosing, quoted)):
                scope = sources.class_scope(holder) if holder.is_type else None
                fields = (value for values in scope.assigned.values() for value in values) if scope else ()
                for call in (one for one in fields if isinstance(one, Applied)):
                    given = (slot.value for slot in call.arguments if slot.key == mapper.reverse_keyword)
                    if any(isinstance(one, Constant) and one.value == name for one in given):
                        yield Class(holder), _name_of(call.callee) in mapper.one_to_one

    def manager(self, cell: Cell, owner: Instance | Class, value: Value) -> bool:
        """A manager that a record's class holds is one of that class's records."""
        path = owner.type.path
        mappers = (one for one in self._sets.mappers(path) if isinstance(owner, Class))
        if not (mapper := next((one for one in mappers if self._sets.is_of(owner.type, one.record)), None)):
            return False
        if isinstance(value, Records):
            self._solver.add(cell, Records(value.type, value.is_open, mapper, owner, value.is_manager, value.rows))
            return True
        if isinstance(value, Foreign) and re.fullmatch(rf".*\b(?:{mapper.manager.bases})\(\)", value.name):
            self._solver.add(cell, self._sets.manager(mapper, owner, path))
            return True
        if not isinstance(value, Instance):
            return False

        def decide() -> None:
            is_manager = self._sets.is_of(value.type, mapper.manager)
            self._solver.add(cell, Records(value.type, value.is_open, mapper, owner, True) if is_manager else value)

        self._flow.with_bases([value.type], decide)
        return True

    def relation(self, cell: Cell, owner: Instance | Class, home: Entity, assigned: Sequence[Expression]) -> bool:
        """A field that leads to other records, or a manager whose class is made in place."""
        call, path = assigned[-1], home.path
        for mapper in self._sets.mappers(path) if isinstance(call, Applied) else ():
            assert isinstance(call, Applied)
            maker = _name_of(call.callee)
            made = call.callee
            if isinstance(owner, Class) and isinstance(made, Member) and maker == mapper.rows_to_manager:
                self._made_manager(cell, mapper, owner, made.of, None)
                return True
            if isinstance(owner, Class) and isinstance(made, Applied) and isinstance(made.callee, Member):
                if made.callee.name == mapper.manager_with_rows and made.arguments:
                    self._made_manager(cell, mapper, owner, made.arguments[0].value, made.callee.of)
                    return True
            elif isinstance(owner, Instance) and maker in (*mapper.to_one, *mapper.to_many) and call.arguments:
                self._related(cell, mapper, home, call.arguments[0].value, is_many=maker in mapper.to_many)
                return True
        return False

    def _related(self, cell: Cell, mapper: Orm, home: Entity, to: Expression, *, is_many: bool) -> None:
        path = home.path

        def give(record: Value) -> None:
            self._give(cell, mapper, record, path, is_many=is_many)

        def resolve(value: Value) -> None:
            if not isinstance(value, Text):
                give(value)
            elif value.text == mapper.own_record:
                give(Class(home))
            elif not self._named(value.text.rpartition(".")[2], path, give):
                give(UNKNOWN)

        self._solver.watch(self._flow.value(to), resolve)
        self._solver.must_hold(cell)

    def _made_manager(self, cell: Cell, mapper: Orm, record: Class, rows: Expression, base: Expression | None) -> None:
        flow, path = self._flow, rows.scope.path

        def with_rows(value: Value) -> None:
            plain = self._sets.manager(mapper, record, path, value.type if isinstance(value, Class) else None)

            def of(one: Value) -> Value:
                return Records(one.type, False, mapper, record, True, plain.rows) if isinstance(one, Class) else plain

            flow.each(flow.value(base), cell, of) if base else self._solver.add(cell, plain)

        self._solver.watch(flow.value(rows), with_rows)
        self._solver.must_hold(cell)

    def _give(self, cell: Cell, mapper: Orm, record: Value, path: str, *, is_many: bool) -> None:
        if not isinstance(record, Class):
            self._solver.add(cell, self._sets.manager(mapper, UNKNOWN, path) if is_many else UNKNOWN)
        elif is_many:
            # A relation's manager extends the record's own with methods that no class in the tree is seen to add.
            managers = self._flow.member(record, mapper.managers[0], record.type.path)
            self._solver.watch(managers, cell)
            self._solver.add(cell, UNKNOWN)
        else:
            self._solver.add(cell, Instance(record.type, is_open=True))

    def _named(self, name: str, path: str, take: Callable[[Value], object]) -> bool:
        """Whether there is a class of that name in the file, or else a few in the tree."""
        own = [one for one in self._flow.sources.document(path).named(name) if one.is_type]
        classes = own or [one for one in self._flow.reader.named(name, path) if one.is_type]
        if classes[_FEW_NAMESAKES:]:
            self._solver.cut()
            return False
        for one in classes:
            take(Class(one))
        return bool(classes)


def _name_of(expression: Expression) -> str:
    return expression.name if isinstance(expression, Variable | Member) else ""
