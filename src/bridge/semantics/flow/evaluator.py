"""The values of expressions. It takes no branch: a name is all that may have been assigned to it."""

from collections.abc import Callable, Iterable
from itertools import count

from bridge.base.facts.expressions import (
    Applied,
    CodeScope,
    Combined,
    Constant,
    Defined,
    Derived,
    Display,
    Expression,
    Imported,
    Item,
    Member,
    Variable,
)
from bridge.index.document import Entity
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.flow.arguments import Arguments
from bridge.semantics.flow.call_sites import CallSites
from bridge.semantics.flow.cells import Cell, Solver
from bridge.semantics.flow.code import Sources
from bridge.semantics.flow.containers import Containers
from bridge.semantics.flow.members import Members
from bridge.semantics.flow.narrowing import Narrowing
from bridge.semantics.flow.results import Results
from bridge.semantics.flow.texts import combine
from bridge.semantics.flow.values import (
    CUT,
    OTHER,
    UNKNOWN,
    Application,
    Class,
    Collection,
    Container,
    Foreign,
    Frame,
    Function,
    Instance,
    Number,
    Text,
    Value,
    frame_of,
)
from bridge.semantics.flow.variables import VariableValues
from bridge.semantics.reader import Reader

_MOST_CALLEES = 10
_MOST_CALLEES_FOR_A_URL = 60
_MOST_EXTENDING_FILES = 15


class Evaluator:
    """Ask for cells, await `solver.solve`, and then read their values."""

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy, *, joins_texts: bool = False) -> None:
        """With `joins_texts` it works out what templates and `+` make of texts, as for a URL.

        What is cut is then unknown too, since a text with a hole in it is still worth having.
        """
        self.reader = reader
        self.hierarchy = hierarchy
        narrowing = Narrowing(hierarchy, keeps_texts=joins_texts)
        self.solver = solver = Solver(self._is_overdue, narrowing, cut_is_unknown=joins_texts)
        self.sources = Sources(reader, solver)
        self.joins_texts = joins_texts
        self._bases = solver.needs(hierarchy.load)
        self._heirs = solver.needs(self._load_heirs)
        self._descendants: dict[Entity, dict[Entity, int]] = {}
        self._variables = VariableValues(self)
        self._members = Members(self)
        self._containers = Containers(self)
        self._results = Results(self, binder)
        self._arguments = Arguments(self)
        self.call_sites = CallSites(self)
        reader.cyclic.add(self)

    def take_apart(self) -> None:
        self.solver.take_apart()
        for one in (self.sources, self._members, self._results, self.call_sites, self):
            vars(one).clear()

    def value(self, expression: Expression, frame: Frame | None = None) -> Cell:
        if isinstance(expression, Variable):
            return self._variables.named(expression, frame)
        place = expression.scope.path, expression.offset
        return self.solver.cell((expression, frame), lambda cell: self._fill(cell, expression, frame), place)

    def variable(self, scope: CodeScope, name: str, frame: Frame | None) -> Cell:
        return self._variables.in_scope(scope, name, frame)

    def exported(self, path: str, name: str) -> Cell:
        return self._variables.exported(path, name)

    def modelled(self, path: str, module: str, name: str) -> Cell | None:
        return self._variables.modelled(path, module, name)

    def member(self, owner: Value, name: str, path: str) -> Cell:
        """`path` is of a file in the language that asks."""
        return self._members.of(owner, name, path)

    def item(self, owner: Value, key: str | int | None, path: str) -> Cell:
        return self._containers.item(owner, key, path)

    def element(self, owner: Value, path: str) -> Cell:
        return self._containers.element(owner, path)

    def inserted(self, owner: Container) -> Cell:
        """An `Inserted` for each slot that it is given after it is made."""
        return self._containers.inserted(owner)

    def result(self, callee: Value, application: Application, path: str) -> Cell:
        return self._results.of(callee, application, path)

    def callers(self, scope: CodeScope) -> Cell:
        return self.call_sites.of(scope)

    def argument(self, scope: CodeScope, frame: Frame | None, position: int | None, name: str | None) -> Cell:
        return self._arguments.of(scope, frame, position, name)

    def find_insertions(
        self, holder: Cell, name: str, paths: Iterable[str], scope: CodeScope | None, frame: Frame | None
    ) -> None:
        self._containers.find_insertions(holder, name, paths, scope, frame)

    def declared(self, annotation: Expression, frame: Frame | None) -> Cell:
        """Objects of the classes that an annotation names. It is empty where it names none of the tree."""

        def fill(cell: Cell) -> None:
            wrappers = self.sources.language(annotation.scope.path).transparent_types
            match annotation:
                case Combined(operands=options):
                    for option in options:
                        self.solver.watch(self.declared(option, frame), cell)
                case Item(of=Variable(name=name) | Member(name=name), key=Expression() as key) if name in wrappers:
                    self.solver.watch(self.declared(key, frame), cell)
                case Item(of=generic):
                    self.solver.watch(self.declared(generic, frame), cell)
                case Constant(value=str(name)) if name.isidentifier():
                    self.each(
                        self.value(Variable(annotation.scope, annotation.offset, [], name), frame), cell, _declared
                    )
                case _:
                    self.each(self.value(annotation, frame), cell, _declared)

        return self.solver.cell(("declared", annotation, frame), fill, (annotation.scope.path, annotation.offset))

    def each(self, source: Cell, target: Cell, derive: Callable[[Value], Cell | Value | None]) -> None:
        """The target gets what is derived from each value of the source."""

        def pass_on(value: Value) -> None:
            if isinstance(derived := derive(value), Cell):
                self.solver.watch(derived, target)
            elif derived:
                self.solver.add(target, derived, source)

        self.solver.watch(source, pass_on, target)

    def invoke(self, owner: Value, method: str, values: tuple[Value, ...], target: Cell, path: str) -> None:
        """For a call that the language makes by itself. With no such method, the result is unknown."""
        if not method:
            return self.solver.add(target, UNKNOWN)
        self.each(
            self.member(owner, method, path), target, lambda f: self.result(f, Application(None, None, values), path)
        )
        return self.solver.must_hold(target)

    def with_bases(self, types: Iterable[Entity], work: Callable[[], object]) -> None:
        self.solver.after(self._bases, types, work)

    def with_heirs(self, one: Entity, cell: Cell, work: Callable[[list[Entity]], object]) -> None:
        """Of a base that half the tree extends none are read, and the cell is cut, unless a URL may rest on them."""
        if not self.joins_texts and len(self.reader.snapshot.naming("extends", one.name)) > _MOST_EXTENDING_FILES:
            self.solver.cut(cell)
            return self.with_bases([one], lambda: work([]))
        return self.solver.after(self._heirs, [one], lambda: work(list(self._descendants[one])))

    def _is_overdue(self) -> bool:
        if is_overdue := self.reader.overdue:
            self.reader.caveats.timed_out("values were not all followed in time")
        return is_overdue

    async def _load_heirs(self, types: list[Entity]) -> None:
        self._descendants |= await self.hierarchy.descendants(types)

    def _fill(self, cell: Cell, expression: Expression, frame: Frame | None) -> None:
        solver, path = self.solver, expression.scope.path
        match expression:
            case Member():
                self._member(cell, expression, frame)
            case Applied():
                self._call(cell, expression, frame)
            case Constant(value=constant):
                if constant is not None:
                    solver.add(
                        cell,
                        Text(constant)
                        if isinstance(constant, str)
                        else OTHER
                        if constant is True
                        else Number(constant),
                    )
            case Display():
                solver.add(cell, Container(expression, frame))
            case Imported():
                self._variables.imported(cell, expression)
            case Defined(inner=inner) if inner.kind == "function":
                solver.add(cell, Function(path, inner.body, frame_of(expression.scope, frame)))
            case Defined(inner=inner):
                solver.add(cell, Class(one) if (one := self.sources.entity(inner)) else UNKNOWN)
            case Item(of=of, key=key):
                self._containers.subscript(cell, of, key, frame)
            case Derived(how="element", of=of):
                self.each(self.value(of, frame), cell, lambda owner: self.element(owner, path))
            case Derived(how="entered", of=of):
                solver.watch(self.value(of, frame), lambda owner: self._enter(cell, owner, path))
            case Derived(of=of):
                solver.watch(self.declared(of, frame), cell)
            case Combined():
                combine(self, cell, expression, frame, joins_texts=self.joins_texts)
            case _:
                solver.add(cell, UNKNOWN)

    def _member(self, cell: Cell, expression: Member, frame: Frame | None) -> None:
        def of(owner: Value) -> Cell:
            # A library's object may hold one of ours, though its methods are its own.
            if isinstance(owner, Foreign) and owner.made_by and not expression.call:
                self.solver.watch(self.member(UNKNOWN, expression.name, expression.scope.path), cell)
            return self.member(owner, expression.name, expression.scope.path)

        self.each(self.value(expression.of, frame), cell, of)

    def _call(self, cell: Cell, call: Applied, frame: Frame | None) -> None:
        application, functions = Application(call, frame), count()
        most = _MOST_CALLEES_FOR_A_URL if self.joins_texts else _MOST_CALLEES

        def result(callee: Value) -> Cell | Value:
            is_one_too_many = isinstance(callee, Function) and next(functions) >= most
            return CUT if is_one_too_many else self.result(callee, application, call.scope.path)

        self.each(self.value(call.callee, frame), cell, result)

    def _enter(self, cell: Cell, owner: Value, path: str) -> None:
        if isinstance(owner, Collection):  # A generator that a decorator made a context manager.
            self.solver.watch(self.element(owner, path), cell)
        elif isinstance(owner, Instance):
            for method in self.sources.language(path).hooks.enter:
                self.each(self.member(owner, method, path), cell, lambda f: self.result(f, Application(None), path))
            self.solver.must_hold(cell)
        else:
            self.solver.add(cell, owner)


def _declared(value: Value) -> Value | None:
    return Instance(value.type, is_open=True) if isinstance(value, Class) else None
