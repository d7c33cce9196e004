"""The values of variables, parameters and imports."""

from bridge.base.facts import Import
from bridge.base.facts.expressions import ANYWHERE, EXPORTED, CodeScope, Held, Imported, Parameter, Variable
from bridge.index.document import Entity
from bridge.languages.imports import DEFAULT, files_of_module, submodule_of
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model, module_of_model
from bridge.semantics.flow.injected import InjectedValues
from bridge.semantics.flow.parts import Evaluating, or_declared
from bridge.semantics.flow.touches import stores_to
from bridge.semantics.flow.values import (
    OTHER,
    UNKNOWN,
    Class,
    Foreign,
    Frame,
    Function,
    Instance,
    Module,
    Rest,
    Super,
    Value,
    frame_of,
)

BUILTINS = "builtins"
_CONSTANTS = {"__unknown__": UNKNOWN, "__other__": OTHER}

PARAMETER = -1


class VariableValues:
    def __init__(self, flow: Evaluating) -> None:
        self._flow = flow
        self._solver = flow.solver
        self._injected = InjectedValues(flow)

    def named(self, variable: Variable, frame: Frame | None) -> Cell:
        name, scope = variable.name, variable.scope
        while scope.parent:
            # A class's variables are not in scope in its methods.
            if (name in scope.assigned or name in scope.parameters) and (
                scope.kind != "class" or scope is variable.scope
            ):
                is_local = scope is variable.scope
                return self.in_scope(scope, name, frame, reaching(scope, name, variable.offset) if is_local else None)
            if scope is variable.scope and scope.kind == "class" and (method := self._method(scope, name)):
                return self._solver.cell(method, lambda cell, method=method: self._solver.add(cell, value_of(method)))
            scope = scope.parent
        language = self._flow.sources.language(scope.path)
        if name in language.super_names:
            return self._solver.cell(("super", variable.scope, frame), lambda c: self._super(c, variable.scope, frame))
        if name == language.hooks.receiver:
            return self._receiver(variable.scope, frame)
        return self._global(scope.path, name)

    def _method(self, scope: CodeScope, name: str) -> Entity | None:
        """The class's scope lacks those that are parsed apart."""
        owner = self._flow.sources.entity(scope)
        return (
            next((one for one in self._flow.hierarchy.members(owner, name) if one.is_callable), None) if owner else None
        )

    def in_scope(self, scope: CodeScope, name: str, frame: Frame | None, only: tuple[int, ...] | None = None) -> Cell:
        if scope.kind == "module":
            return self._global(scope.path, name)
        frame = frame_of(scope, frame)
        values = [value for number, value in enumerate(scope.assigned.get(name, ())) if not only or number in only]
        parameter = scope.parameters.get(name) if not only or PARAMETER in only else None

        def fill(cell: Cell) -> None:
            for value in values:
                self._solver.watch(self._flow.value(value, frame_of(value.scope, frame)), cell)
            if parameter:
                self._parameter(cell, scope, parameter, frame)
            self._flow.find_insertions(cell, name, [scope.path], scope, frame)

        offset = parameter.offset if parameter else values[0].offset
        return self._solver.cell((scope, name, frame, only), fill, (scope.path, offset))

    def exported(self, path: str, name: str) -> Cell:
        def fill(cell: Cell) -> None:
            sources = self._flow.sources
            top = sources.top(path) if sources.is_followed(path) and sources.language(path).default_exports else None
            explicit = top.assigned.get(EXPORTED + name, ()) if top else ()
            for value in explicit:
                self._solver.watch(self._flow.value(value), cell)
            if explicit or self._own(cell, path, name) or self._submodule(cell, path, name):
                return
            if is_model(path):
                self._solver.add(cell, Foreign(f"{module_of_model(path)}.{name}"))
            elif name == DEFAULT:  # CommonJS has no default apart from the module itself.
                self._solver.add(cell, Module(path))
            else:
                if top and EXPORTED + DEFAULT in top.assigned:
                    self._flow.each(self.exported(path, DEFAULT), cell, lambda one: self._flow.member(one, name, path))
                self._starred(cell, path, name)
                self._solver.must_hold(cell)

        return self._solver.cell(("export", path, name), fill)

    def modelled(self, path: str, module: str, name: str) -> Cell | None:
        model = self._flow.sources.model_of(path, module)
        top = self._flow.sources.top(model) if model else None
        return self._global(top.path, name) if top and name in top.assigned else None

    def imported(self, cell: Cell, one: Imported) -> None:
        snapshot, path = self._flow.reader.snapshot, one.scope.path
        files = () if is_model(path) else files_of_module(snapshot, path, one.module)
        inner = () if files or is_model(path) else submodule_of(snapshot, path, Import(one.module, 0, one.name))
        if inner:  # A package with no file of its own.
            self._solver.add(cell, Module(inner[0]))
        elif not (file := files[0] if files else self._flow.sources.model_of(path, one.module)):
            is_ours = one.module.startswith(".")
            name = ".".join(filter(None, (one.module, "" if one.name == DEFAULT else one.name)))
            self._solver.add(cell, UNKNOWN if is_ours else Foreign(name))
        elif not one.name or (
            one.name == DEFAULT and is_model(file) and not self.modelled(path, one.module, EXPORTED + DEFAULT)
        ):
            self._solver.add(cell, Module(file))
        elif file == path and (inner := submodule_of(snapshot, path, Import(one.module, 0, one.name))):
            self._solver.add(cell, Module(inner[0]))
        else:
            self._solver.watch(self.exported(file, one.name), cell)

    def _global(self, path: str, name: str) -> Cell:
        def fill(cell: Cell) -> None:
            if self._own(cell, path, name):
                return
            if is_model(path) and name in _CONSTANTS:
                self._solver.add(cell, _CONSTANTS[name])
            elif builtin := self.modelled(path, BUILTINS, name):
                self._solver.watch(builtin, cell)
            elif self._starred(cell, path, name):
                self._solver.must_hold(cell)
            else:
                self._solver.add(cell, Foreign(name))

        return self._solver.cell(("global", path, name), fill)

    def _own(self, cell: Cell, path: str, name: str) -> bool:
        """Whether the module itself gives the name a value."""
        sources = self._flow.sources
        document = sources.document(path)
        declared = [one for one in document.members("", name) if one.is_callable or one.is_type]
        for one in declared:
            cell.place = path, one.part.offset
            self._solver.add(cell, value_of(one))
        if declared or not sources.is_followed(path) or not (is_model(path) or document.may_define(name)):
            return bool(declared)
        imports = None if document.members("", name) else sources.imports(path)
        if not (top := imports if imports and name in imports.assigned else sources.top(path)):
            return False
        values = list(top.assigned.get(name, ()))
        # A function that was parsed apart may assign to it too.
        for offset in sources.code_offsets(path, name) if values and document.has(b"global ") else ():
            if (
                document.role_at(offset, name) == "write"
                and (unit := sources.unit_at(path, offset))
                and unit.top is not top
            ):
                values += unit.top.assigned.get(name, ())
        for value in values:
            self._solver.watch(self._flow.value(value), cell)
        if values:
            self._flow.find_insertions(cell, name, [path], None, None)
        # Another file may assign to a module's variable.
        if values and not is_model(path) and not all(isinstance(value, Imported) for value in values):
            snapshot = self._flow.reader.snapshot
            if (far := stores_to(snapshot, name, snapshot.family_of(path), 0)).spots is None or far.is_quoted:
                self._solver.leave_partial(cell)
        return bool(values)

    def _submodule(self, cell: Cell, path: str, name: str) -> bool:
        is_package = not is_model(path) and self._flow.sources.language(path).has_submodules(path)
        found = submodule_of(self._flow.reader.snapshot, path, Import(".", 0, name)) if is_package else ()
        for file in found[:1]:
            self._solver.add(cell, Module(file))
        return bool(found)

    def _starred(self, cell: Cell, path: str, name: str) -> bool:
        """Whether a star import may bring the name."""
        snapshot = self._flow.reader.snapshot
        modules = [one.module for one in self._flow.sources.document(path).facts.imports if one.name == "*"]
        files = [file for module in modules for file in files_of_module(snapshot, path, module)[:1]]
        # A file that neither holds the name nor hands on others' names cannot give it.
        for file in files:
            document = self._flow.sources.document(file)
            if document.has(name.encode()) or any(one.name == "*" for one in document.facts.imports):
                self._flow.each(self.exported(file, name), cell, lambda value: None if value is UNKNOWN else value)
        return bool(modules) and bool(snapshot.naming("declares", name))

    def _parameter(self, cell: Cell, scope: CodeScope, parameter: Parameter, frame: Frame | None) -> None:
        flow, solver = self._flow, self._solver
        frame = frame if frame and frame.scope is scope else None
        if parameter.takes != "one":
            return solver.add(cell, Rest(scope, parameter, frame))
        if parameter.position == 0 and self._takes_receiver(scope, frame):
            return solver.watch(self._receiver(scope, frame), cell)
        if self._injected.fill(cell, scope, parameter):
            return None
        if parameter.default:
            solver.watch(flow.value(parameter.default, frame and frame.closure), cell)
        if parameter.annotation and not (frame and frame.arrival):
            declared = flow.declared(parameter.annotation, None)
            solver.watch(declared, cell)
            # By the time of this search it is known whether the annotation names a class of the tree.
            argument = lambda: solver.watch(flow.argument(scope, None, parameter.position, parameter.name), cell)  # noqa: E731
            return solver.search(cell, lambda: None if _is_concrete(declared) else argument())
        if parameter.annotation:
            or_declared(flow, cell, parameter.annotation)
        return solver.watch(flow.argument(scope, frame, parameter.position, parameter.name), cell)

    def _takes_receiver(self, scope: CodeScope, frame: Frame | None) -> bool:
        if self._flow.sources.language(scope.path).hooks.receiver:
            return False
        if frame and frame.receiver:
            return True
        entity = self._flow.sources.entity(scope)
        return bool(entity and entity.is_member and not self._flow.sources.language(scope.path).is_static(entity))

    def _receiver(self, scope: CodeScope, frame: Frame | None) -> Cell:
        while not scope.has_own_receiver and scope.parent:
            scope = scope.parent
        frame = frame_of(scope, frame)

        def fill(cell: Cell) -> None:
            if frame and frame.scope is scope and frame.receiver:
                return self._solver.add(cell, frame.receiver)
            entity = self._flow.sources.entity(scope)
            owner = entity if entity and entity.is_type else entity and self._flow.hierarchy.owner(entity)
            if entity and owner:
                is_class = self._flow.sources.language(scope.path).belongs_to_class(entity)
                return self._solver.add(cell, (Class if is_class else Instance)(owner, is_open=True))
            # A method of an object that is written out.
            for holder in scope.definition.users if scope.definition else ():
                if not isinstance(holder, Held):
                    self._solver.watch(self._flow.value(holder, frame and frame.closure), cell)
            return self._solver.must_hold(cell)

        return self._solver.cell(("receiver", scope, frame), fill, (scope.path, scope.offset))

    def _super(self, cell: Cell, scope: CodeScope, frame: Frame | None) -> None:
        around = self._flow.hierarchy.type_around(self._flow.sources.document(scope.path), scope.body)
        while scope.parent and scope.parent.kind == "function":
            scope = scope.parent
        if not around or scope.kind != "function":
            return self._solver.add(cell, UNKNOWN)

        def above(receiver: Value) -> Value:
            return Super(around, receiver) if isinstance(receiver, Instance | Class) else UNKNOWN

        return self._flow.each(self._receiver(scope, frame), cell, above)


def value_of(entity: Entity) -> Value:
    return Class(entity) if entity.is_type else Function(entity.path, entity.declaration.body)


def _is_concrete(declared: Cell) -> bool:
    types = [value.type for value in declared.values if isinstance(value, Instance)]
    return bool(types) and all(one.kind == "class" and "Protocol" not in one.declaration.signature for one in types)


def reaching(scope: CodeScope, name: str, use: int) -> tuple[int, ...] | None:
    """Their numbers, with `PARAMETER` for the value that it came in with. None for all."""
    reaches = scope.reach.get(name, ())
    if use < 0 or len(reaches) + (name in scope.parameters) < 2:
        return None
    last = max((start for start, end in reaches if start <= use < end), default=-1)
    # A loop brings later assignments round again, unless it repeats the one that replaces them.
    horizon = max((end for start, end in scope.loops if last < start <= use < end), default=use)
    numbers = [n for n, reach in enumerate(reaches) if reach == ANYWHERE or last <= reach.start <= horizon]
    numbers += [PARAMETER] if last < 0 and name in scope.parameters else []
    return tuple(numbers) or None
