"""An attribute is what its class's family declares under that name, and every store to it."""

from collections.abc import Callable, Iterable, Sequence

from bridge.base.facts.expressions import Expression, Member, Variable
from bridge.index.document import Entity
from bridge.languages.language import standard_names
from bridge.semantics.flow.added import AddedMembers
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model
from bridge.semantics.flow.parts import Evaluating
from bridge.semantics.flow.touches import Spot, is_stored_at, stores_to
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
    Getter,
    Instance,
    Module,
    Super,
    Text,
    Value,
    is_mapping,
)
from bridge.semantics.flow.variables import value_of

_FEW_FILES = 30
_FEW_DECLARING_FILES = 12
_FEW_FAMILIES = 4
_MOST_STORES = 40
_MOST_FAR_STORES = 20
_LONGEST_NAME = 120

Object = Instance | Class


class Members:
    def __init__(self, flow: Evaluating) -> None:
        self._flow = flow
        self._solver = flow.solver
        self._hierarchy = flow.hierarchy
        self._added = AddedMembers(flow, self._declared)

    def of(self, owner: Value, name: str, path: str) -> Cell:
        if not name:
            return self._solver.cell("unknown", lambda cell: self._solver.add(cell, UNKNOWN))
        if isinstance(owner, Module) and not self._flow.modelled(path, "_module", name):
            return self._flow.exported(owner.path, name)
        key = ("member", owner, name, self._flow.sources.language(path).models)
        return self._solver.cell(key, lambda cell: self._fill(cell, owner, name, path))

    def _fill(self, cell: Cell, owner: Value, name: str, path: str) -> None:
        flow, solver = self._flow, self._solver
        hooks = flow.sources.language(path).hooks
        if self._added.answers(cell, owner, name, path):
            return
        match owner:
            case Instance(one, is_open) if name == hooks.class_of:
                solver.add(cell, Class(one, is_open))
            case Class(one, is_open) if name == hooks.prototype:
                solver.add(cell, Instance(one, is_open))
            case Instance() | Class():
                solver.search(cell, lambda: flow.with_bases([owner.type], lambda: self._of_object(cell, owner, name)))
            case Super(after, receiver):
                flow.with_bases([after, receiver.type], lambda: self._of_super(cell, after, receiver, name))
            case Foreign(way, made_by):
                solver.add(cell, Foreign(f"{way}.{name}", made_by) if len(way) < _LONGEST_NAME else CUT)
            case Function() if name in hooks.calls_with_receiver:
                solver.add(cell, Function(owner.path, owner.body, owner.closure, owner.receiver, owner.given, True))
            case _ if owner is UNKNOWN:
                solver.add(cell, UNKNOWN)
                solver.search(cell, lambda: self._of_any(cell, name, path))
            case _:
                self._of_builtin(cell, owner, name, path)

    def _of_builtin(self, cell: Cell, owner: Value, name: str, path: str) -> None:
        flow = self._flow
        if is_mapping(owner) and flow.sources.language(path).hooks.keys_are_members:
            flow.each(flow.item(owner, name, path), cell, lambda value: _bound(value, owner))
            self._solver.watch(
                self._solver.cell(("stored", owner, name), lambda own: self._stored_on(own, owner, name)), cell
            )
            return self._solver.must_hold(cell)
        kind = (
            "mapping"
            if is_mapping(owner)
            else "list"
            if isinstance(owner, Collection)
            else type(owner).__name__.lower()
        )
        if method := flow.modelled(path, f"_{kind}", name):
            return flow.each(method, cell, lambda value: _bound(value, owner))
        if isinstance(owner, Function):
            return self._solver.add(cell, UNKNOWN)
        is_built_in = name.startswith("_") or name in standard_names(flow.sources.language(path))
        return self._solver.add(cell, OTHER) if is_built_in else None

    def _stored_on(self, cell: Cell, owner: Value, name: str) -> None:
        if isinstance(owner, Container) and not is_model(home := owner.display.scope.path):
            for target, value in self._stores(home, name):
                self._solver.watch(
                    self._flow.value(target.of), lambda v, value=value: v == owner and self._pass(value, cell)
                )
            snapshot = self._flow.reader.snapshot
            far = stores_to(snapshot, name, snapshot.family_of(home), _MOST_FAR_STORES)
            if far.is_quoted or far.spots is None or any(path != home for path, _ in far.spots):
                self._solver.leave_partial(cell)

    def _of_object(self, cell: Cell, owner: Object, name: str) -> None:
        order = self._hierarchy.order(owner.type)
        is_declared = self._declared(cell, owner, order, name)

        def with_others(others: Sequence[Entity]) -> None:
            below = [one for one in others if self._hierarchy.extends(one, owner.type)]
            for one in below:
                self._declared(cell, type(owner)(one, is_open=True), [one], name)
            is_stored = self._stored(cell, owner, [*order, *below], name)
            if not (is_declared or is_stored or below):
                self._undeclared(cell, owner, name)
            elif not is_declared or is_stored:
                self._solver.must_hold(cell)

        if owner.is_open and self._flow.reader.snapshot.naming("extends", owner.type.name):
            self._with_declaring_heirs(cell, owner.type, name, with_others)
        else:
            with_others([])

    def _with_declaring_heirs(
        self, cell: Cell, one: Entity, name: str, work: Callable[[Sequence[Entity]], object]
    ) -> None:
        """From whichever end is narrower: the classes that declare the name, or those below the type."""
        if len(self._flow.reader.snapshot.naming("declares", name)) > _FEW_FILES:
            return self._flow.with_heirs(
                one, cell, lambda heirs: work([h for h in heirs if self._hierarchy.members(h, name)])
            )
        owners = self._declaring(name, one.path)
        return self._flow.with_bases(owners, lambda: work(owners))

    def _declaring(self, name: str, path: str) -> list[Entity]:
        owners = (self._hierarchy.owner(member) for member in self._flow.reader.named(name, path))
        return [one for one in dict.fromkeys(owners) if one and one.kind == "class"]

    def _of_super(self, cell: Cell, after: Entity, receiver: Object, name: str) -> None:
        order = self._hierarchy.order(receiver.type if after in self._hierarchy.lineage(receiver.type) else after)
        if not self._declared(cell, receiver, order[order.index(after) + 1 :], name):
            self._solver.add(cell, UNKNOWN)

    def _declared(self, cell: Cell, owner: Object, order: Sequence[Entity], name: str) -> bool:
        """Gives the cell the first declaration in a class's body, and says whether there is one."""
        flow = self._flow
        for one in order:
            members = [member for member in self._hierarchy.members(one, name) if not member.is_assigned]
            for member in members:
                self._declaration(cell, owner, one, member)
            if members:
                flow.find_insertions(cell, name, [one.path], None, None)
                return True
        return False

    def _declaration(self, cell: Cell, owner: Object, home: Entity, member: Entity) -> None:
        flow, solver, path = self._flow, self._solver, member.path
        own = solver.cell(("declaration", owner, member), lambda _: None, (path, member.part.offset))
        solver.watch(own, cell)
        if member.is_type:
            solver.add(own, Class(member))
        elif member.is_callable or member.kind == "property":
            is_for_class = flow.sources.language(path).belongs_to_class(member)
            receiver = (
                Class(owner.type, owner.is_open) if is_for_class else owner if isinstance(owner, Instance) else None
            )
            takes_none = (
                flow.sources.language(path).is_static(member) and not flow.sources.language(path).hooks.receiver
            )
            function = Function(path, member.declaration.body, None, None if takes_none else receiver)
            if member.kind == "property" or any(
                mark.endswith(flow.sources.language(path).hooks.property_marks) for mark in member.marks
            ):
                solver.watch(flow.result(function, Application(None), path), own) if receiver else solver.add(
                    own, OTHER
                )
            else:
                solver.add(own, function)
        elif (scope := flow.sources.class_scope(home)) and member.name in scope.assigned:
            if self._added.relation(own, owner, home, scope.assigned[member.name]):
                return
            solver.watch(
                flow.variable(scope, member.name, None), lambda value: self._described(own, owner, value, path)
            )
        else:
            solver.add(own, UNKNOWN)

    def _described(self, cell: Cell, owner: Object, value: Value, path: str) -> None:
        """What an object gets of a value that its class holds."""
        flow, hook = self._flow, self._flow.sources.language(path).hooks.describe
        if self._added.manager(cell, owner, value):
            return
        if isinstance(value, Getter):
            self._solver.watch(flow.result(_bound(value.function, owner), Application(None), path), cell)
        elif isinstance(value, Instance) and hook:

            def decide() -> None:
                if self._hierarchy.look_up(self._hierarchy.order(value.type), hook):
                    flow.invoke(value, hook, (owner, Class(owner.type, owner.is_open)), cell, path)
                else:
                    self._solver.add(cell, value)

            flow.with_bases([value.type], decide)
        else:
            self._solver.add(cell, _bound(value, owner) if isinstance(owner, Instance) else value)

    def _stored(self, cell: Cell, owner: Object, family: Sequence[Entity], name: str) -> bool:
        """Stores by the family's own code, and by any other to an object that may be this. Whether it makes any."""
        flow, snapshot = self._flow, self._flow.reader.snapshot
        homes = dict.fromkeys(one.path for one in family)
        if any(member.is_callable for one in family for member in self._hierarchy.members(one, name)):
            return False  # A method that a test replaces is still the method.
        related, is_stored = set(family), False
        stores = [store for path in homes for store in self._stores(path, name)]
        far = stores_to(snapshot, name, snapshot.family_of(owner.type.path), _MOST_FAR_STORES)
        if far.spots is None:
            self._solver.cut(cell)
        else:
            stores += self._stores_at(spot for spot in far.spots if spot[0] not in homes)
        if far.is_quoted or (far.is_keyed and not any(_takes(one, name) for one in family)):
            self._solver.leave_partial(cell)
        for target, value in stores[:_MOST_STORES]:
            around = self._class_of_receiver(target)
            if around in related:
                receiver = (
                    owner if around in self._hierarchy.lineage(owner.type) else type(owner)(around or owner.type, True)
                )
                is_same = (
                    isinstance(receiver, Instance) and target.scope.has_own_receiver and value.scope is target.scope
                )
                self._pass(value, cell, Frame(value.scope, receiver, None, None, 0) if is_same else None)
                is_stored = True
            elif not around:
                self._solver.watch(flow.value(target.of), self._if_related(cell, owner, name, value))
        if stores[_MOST_STORES:]:
            self._solver.cut(cell)
        flow.find_insertions(cell, name, homes, None, None)
        return is_stored

    def _if_related(self, cell: Cell, owner: Object, name: str, value: Expression) -> Callable[[Value], None]:
        def check(other: Value) -> None:
            def decide() -> None:
                assert isinstance(other, Object)
                is_below = owner.is_open and self._hierarchy.extends(other.type, owner.type)
                is_above = (other.is_open or isinstance(other, Class)) and self._hierarchy.extends(
                    owner.type, other.type
                )
                if other.type == owner.type or is_below or is_above:
                    self._pass(value, cell)

            if isinstance(other, Object):
                self._flow.with_bases([other.type], decide)
            elif other is UNKNOWN and not self._added.mapper_with_manager(owner, name):
                self._pass(value, cell)

        return check

    def _pass(self, value: Expression, cell: Cell, frame: Frame | None = None) -> None:
        self._solver.watch(self._flow.value(value, frame), cell)

    def _class_of_receiver(self, target: Member) -> Entity | None:
        """The class whose own code stores to `self`."""
        sources, path = self._flow.sources, target.scope.path
        is_own = isinstance(target.of, Variable) and target.of.name in sources.language(path).self_names
        return self._hierarchy.type_around(sources.document(path), target.offset) if is_own else None

    def _stores(self, path: str, name: str) -> list[tuple[Member, Expression]]:
        sources = self._flow.sources
        document = sources.document(path)
        return self._stores_at((path, at) for at in sources.code_offsets(path, name) if is_stored_at(document, at))

    def _stores_at(self, spots: Iterable[Spot]) -> list[tuple[Member, Expression]]:
        units = ((self._flow.sources.unit_at(path, at), at) for path, at in spots)
        return [unit.stores[at] for unit, at in units if unit and at in unit.stores]

    def _undeclared(self, cell: Cell, owner: Object, name: str) -> None:
        """A proxy's catch-all may give it, or a base from a dependency, or a sibling in a subclass that mixes it in."""
        flow, hierarchy, path = self._flow, self._hierarchy, owner.type.path
        language, order = flow.sources.language(path), hierarchy.order(owner.type)
        if self._added.undeclared(cell, owner, name):
            return None
        catch_all = next((hook for hook in language.catch_all_members if hierarchy.look_up(order, hook)), "")
        if catch_all and isinstance(owner, Instance) and not name.startswith("__"):
            return flow.invoke(owner, catch_all, (Text(name),), cell, path)
        if {base.written.base for base in hierarchy.foreign_bases(owner.type)} - language.empty_bases:
            # The base may hold one of our objects, but it has no method of a class that it does not extend.
            flow.each(self.of(UNKNOWN, name, path), cell, lambda one: None if isinstance(one, Function) else one)
        elif owner.is_open or isinstance(owner, Class):

            def mixed(heirs: list[Entity]) -> None:
                for heir in (one for one in heirs if hierarchy.bases(one)[1:]):
                    self._solver.watch(self.of(type(owner)(heir, is_open=False), name, path), cell)

            flow.with_heirs(owner.type, cell, mixed) if owner.is_open else None
            self._solver.watch(self.of(UNKNOWN, name, path), cell) if isinstance(
                owner, Class
            ) else self._solver.must_hold(cell)
        return None

    def _of_any(self, cell: Cell, name: str, path: str) -> None:
        """For an unknown object: what the few classes that have the name hold under it."""
        snapshot = self._flow.reader.snapshot
        language = self._flow.sources.language(path)
        if is_model(path) or name in language.builtin_methods or name == language.hooks.constructor:
            return None
        every = [
            each for each in snapshot.naming("declares", name) if snapshot.family_of(each) == snapshot.family_of(path)
        ]
        declaring = [each for each in every if not snapshot.is_test(each)]
        if declaring[_FEW_DECLARING_FILES:]:
            return self._solver.cut(cell)
        named = [
            one
            for each in declaring
            for one in self._flow.reader.document(each).named(name)
            if one.language == self._flow.sources.document(path).language
        ]
        # A test more likely means what tests keep under the name, and a name of both code and data says little.
        is_of_tests = snapshot.is_test(path) and len(every) > len(declaring)
        if is_of_tests or len({one.is_callable for one in named if one.is_member}) > 1:
            return None
        owners = list(
            dict.fromkeys(one for member in named if (one := self._hierarchy.owner(member)) and one.kind == "class")
        )

        def from_tops() -> None:
            tops = [one for one in owners if not any(self._hierarchy.extends(one, other) for other in owners)]
            if tops[_FEW_FAMILIES:]:
                self._solver.cut(cell)
                return
            for one in tops:
                self._solver.watch(self.of(Instance(one, is_open=True), name, path), cell)

        self._flow.with_bases(owners, from_tops)
        # A module that is loaded by its name.
        for one in named if not owners else ():
            if one.is_type and not one.qualifier:
                self._solver.add(cell, value_of(one))
        return None


def _takes(one: Entity, name: str) -> bool:
    """Whether a method of a class has a parameter of that name, which explains a keyword."""
    taken = (member.declaration.parameters for member in one.document.members(one.declaration.qualified))
    return any(name in (*each.names, *each.keyword_only) for each in taken if each)


def _bound(value: Value, receiver: Value) -> Value:
    is_free = isinstance(value, Function) and not value.receiver
    return (
        Function(value.path, value.body, value.closure, receiver, value.given)
        if is_free and isinstance(value, Function)
        else value
    )
