"""An ORM's managers and sets of rows, as values that know the class of their records.

The framework may be in the tree, installed, or missing, so its classes are known by their paths and by their names.
"""

import re
from collections.abc import Callable, Sequence

from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks import ClassFamily, Orm, habits_of
from bridge.languages.imports import files_of_module
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model
from bridge.semantics.flow.parts import Evaluating
from bridge.semantics.flow.values import OTHER, UNKNOWN, Application, Class, Function, Instance, Value

Declared = Callable[[Cell, Instance | Class, Sequence[Entity], str], bool]
"""It gives a cell the first declaration of a name along some classes, and says whether there is one."""

RECORD_CLASS, _ROWS, _PLAIN_ROWS = "model", "__rows__", "__plain_rows__"


class Records(Instance, frozen=True):
    """A manager or a set of rows. Where the tree has no class for it, its type is the file that models its methods."""

    mapper: Orm | None = None
    record: Value = UNKNOWN
    """The class of what it holds."""
    is_manager: bool = False
    rows: Entity | None = None
    """The class that a manager was made to hand its calls to."""


def modelled_result(flow: Evaluating, callee: Value, path: str) -> Cell | None:
    """What a call gives, where the framework's own code would not say."""
    solver = flow.solver
    if not (isinstance(callee, Function) and isinstance(records := callee.receiver, Records) and records.mapper):
        return None
    if is_model(callee.path):
        return None
    method = next(flow.sources.document(callee.path).around(callee.body), None)
    # Its model is a value of the same member, and gives the result.
    is_modelled = method and flow.modelled(path, records.mapper.methods, method.name)
    return solver.cell("nothing", lambda _: None) if is_modelled else None


class RecordSets:
    def __init__(self, flow: Evaluating, declared: Declared) -> None:
        self._flow = flow
        self._solver = flow.solver
        self._hierarchy = flow.hierarchy
        self._declared = declared

    def member(self, cell: Cell, owner: Records, mapper: Orm, name: str, path: str) -> None:
        types = [one for one in (owner.type, *self._own(mapper.manager, path)) if not one.is_file]
        self._flow.with_bases(types, lambda: self._member(cell, owner, mapper, name, path))

    def holders(self, cell: Cell, manager: Entity) -> None:
        """Gives the cell the classes in whose bodies a manager is made."""
        reader = self._flow.reader
        paths = reader.snapshot.holding(manager.name, reader.snapshot.family_of(manager.path))
        for document in map(reader.document, paths):
            for offset in filter(document.call_at, document.offsets_of(manager.name)):
                if (holder := document.enclosing(offset)).is_type:
                    self._solver.add(cell, Class(holder, is_open=True))

    def _member(self, cell: Cell, owner: Records, mapper: Orm, name: str, path: str) -> None:
        flow, solver = self._flow, self._solver
        if name == RECORD_CLASS:
            if owner.record is UNKNOWN and owner.is_manager and not owner.type.is_file:
                solver.search(cell, lambda: self.holders(cell, owner.type))
            return solver.add(cell, owner.record)
        if name in (_ROWS, _PLAIN_ROWS):
            return self._rows(cell, owner, mapper, OTHER if name == _PLAIN_ROWS else owner.record, path)
        order = [] if owner.type.is_file else self._hierarchy.order(owner.type)
        # The framework makes its manager's base by a call, which the hierarchy does not follow.
        order = [*order, *(self._own(mapper.manager, path) if owner.is_manager else ())]
        is_declared = self._declared(cell, owner, order, name)
        is_special = name.startswith("_")
        if owner.is_manager and not (is_declared or is_special):
            return flow.each(flow.member(owner, _ROWS, path), cell, lambda rows: flow.member(rows, name, path))
        if method := flow.modelled(path, mapper.methods, name):
            return flow.each(
                method, cell, lambda f: Function(f.path, f.body, None, owner) if isinstance(f, Function) else f
            )
        if is_declared:
            return None
        if owner.type.is_file or self._hierarchy.foreign_bases(owner.type) or owner.is_manager:
            return solver.add(cell, UNKNOWN)
        # A field that its methods assign.
        solver.watch(flow.member(Instance(owner.type, owner.is_open), name, path), cell)
        return solver.must_hold(cell)

    def _rows(self, cell: Cell, owner: Records, mapper: Orm, record: Value, path: str) -> None:
        flow = self._flow
        if not owner.is_manager:
            return self._solver.add(cell, Records(owner.type, owner.is_open, mapper, record))
        default = Records(owner.rows or self._type_of(mapper, mapper.rows, path), False, mapper, record)
        order = [] if owner.type.is_file else self._hierarchy.order(owner.type)
        own = (one for one in order if one not in self._own(mapper.manager, path))
        if not (methods := self._hierarchy.look_up(own, mapper.rows_method)):
            return self._solver.add(cell, default)

        def of(value: Value) -> Value:
            return Records(value.type, value.is_open, mapper, record) if isinstance(value, Instance) else default

        made = flow.result(Function(methods[0].path, methods[0].declaration.body), Application(None), path)
        flow.each(made, cell, of)
        return self._solver.must_hold(cell)

    def manager(self, mapper: Orm, record: Value, path: str, rows: Entity | None = None) -> Records:
        return Records(self._type_of(mapper, mapper.manager, path), False, mapper, record, True, rows)

    def _type_of(self, mapper: Orm, family: ClassFamily, path: str) -> Entity:
        sources = self._flow.sources
        own = self._own(family, path)
        return own[0] if own else sources.document(sources.model_of(path, mapper.methods) or path).module

    def is_of(self, one: Entity, family: ClassFamily) -> bool:
        hierarchy = self._hierarchy
        if not hierarchy.lineage(one).isdisjoint(self._own(family, one.path)):
            return True
        return any(re.fullmatch(family.bases, base.written.base) for base in hierarchy.foreign_bases(one))

    def _own(self, family: ClassFamily, path: str) -> Sequence[Entity]:
        return _in_tree(self._flow.reader.snapshot, family, self._flow.sources.document(path).language)

    def mappers(self, path: str) -> Sequence[Orm]:
        return _in_use(self._flow.reader.snapshot, self._flow.sources.document(path).language)


@per_snapshot
def _in_use(snapshot: Snapshot, language: str) -> Sequence[Orm]:
    return [one for one in habits_of(language).mappers if snapshot.holding(one.package)]


@per_snapshot
def _in_tree(snapshot: Snapshot, family: ClassFamily, language: str) -> Sequence[Entity]:
    names = (dotted.rpartition(".") for dotted in family.classes)
    return [
        one
        for module, _, name in names
        for one in snapshot.named(name)
        if one.language == language and one.path in files_of_module(snapshot, one.path, module)
    ]
