"""Where a function is called. Names lead forwards to the calls that may be its, and evaluating each callee decides."""

import posixpath
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from bridge.base.facts.expressions import (
    EXPORTED,
    Applied,
    CodeScope,
    Combined,
    Derived,
    Display,
    Expression,
    Held,
    Imported,
    Item,
    Member,
    Variable,
)
from bridge.index.document import Entity
from bridge.index.modules import module_stem
from bridge.languages.imports import DEFAULT, export_names, imports_of
from bridge.languages.language import standard_names
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.binding.shape import arguments_fit
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model
from bridge.semantics.flow.parts import Evaluating
from bridge.semantics.flow.values import (
    UNKNOWN,
    Application,
    Arrival,
    Class,
    Frame,
    Function,
    Instance,
    Module,
    Super,
    Value,
)
from bridge.semantics.flow.visitors import visited_by

_MOST_HEIRS = 24
_MOST_HEIRS_FOR_A_URL = 200
_MOST_SITES = 30
_MOST_SITES_FORWARDS = 100
_MOST_HOPS = 8


class Pursued(NamedTuple):
    arrivals: Cell
    checks: dict[Applied, Cell]
    """Each is cut if the callee of its call is."""

    @property
    def is_cut(self) -> bool:
        """What else a call may reach no longer matters once it is known to reach the function."""
        found = {one.application.call: None for one in self.arrivals.values if isinstance(one, Arrival)}
        return self.arrivals.is_cut or any(cell.is_cut and call not in found for call, cell in self.checks.items())


class CallSites:
    def __init__(self, flow: Evaluating) -> None:
        self._flow = flow
        self._most_sites = _MOST_SITES

    def of(self, scope: CodeScope) -> Cell:
        """Its arrivals, and the unknown value if it is handed to code that cannot be followed."""

        def fill(cell: Cell) -> None:
            self._flow.solver.must_hold(cell)
            pursuit = _Pursuit(self._flow, cell, (scope.path, scope.body), scope, self._most_sites)
            self._flow.solver.search(cell, pursuit.start)

        return self._flow.solver.cell(("callers", scope), fill)

    def from_uses(self, symbol: Entity, uses: Iterable[tuple[str, int]]) -> Pursued:
        """The arrivals that come of a function's or a class's export, and of some of its uses as a value."""
        # Going forwards, a call that is not reached is no row at all, and not just a less sure one.
        # That holds for the searches that this one starts too, so the limit is raised for the whole evaluator.
        self._most_sites = _MOST_SITES_FORWARDS

        cell = self._flow.solver.cell(("uses", symbol), lambda _: None)
        pursuit = _Pursuit(self._flow, cell, (symbol.path, symbol.declaration.body), None, self._most_sites)
        self._flow.solver.search(cell, lambda: pursuit.start_from(symbol, list(uses)))
        return Pursued(cell, pursuit.checks)


class _Pursuit:
    def __init__(
        self, flow: Evaluating, cell: Cell, function: tuple[str, int], scope: CodeScope | None, most_sites: int
    ) -> None:
        self._flow = flow
        self._most_sites = most_sites
        self._solver = flow.solver
        self._sources = flow.sources
        self._cell = cell
        self._function = function
        self._scope = scope
        self.checks: dict[Applied, Cell] = {}
        self._seen: set[object] = set()
        self._built: set[Entity] = set()
        """The classes whose construction calls it."""
        self._entity: Entity | None = None
        self._is_only = False
        """Nothing else has its name, so a call of that name is its even where the receiver is unknown."""

    def start(self) -> None:
        scope = self._scope
        assert scope
        entity = self._entity = None if is_model(scope.path) else self._sources.entity(scope)
        language = self._sources.language(scope.path)
        if entity and (visited := visited_by(self._flow.reader, entity)):
            call = Application(None, None, (Instance(visited),))
            self._solver.add(self._cell, Arrival(call, Function(*self._function, None, UNKNOWN)))
        if entity and (language.is_special(entity) and entity.kind != "constructor"):
            self._escape()
        elif entity and entity.kind == "constructor" and (owner := self._flow.hierarchy.owner(entity)):
            self._flow.with_heirs(owner, self._cell, lambda heirs: self._constructions(entity, owner, heirs))
        elif entity and (entity.is_member or not entity.declaration.local):
            owners = [self._flow.hierarchy.owner(one) for one in self._flow.reader.named(entity.name, entity.path)]
            self._flow.with_bases(filter(None, owners), lambda: self._by_own_name(entity, owners))
        if scope.definition and not (entity and entity.is_member and scope.parent and scope.parent.kind != "function"):
            self.follow(scope.definition, None, 0)
        if entity and set(entity.marks) - language.hooks.plain_marks:
            self._escape()

    def start_from(self, symbol: Entity, uses: list[tuple[str, int]]) -> None:
        self._built = {symbol} if symbol.is_type else set()
        self._sites(uses, 0)
        for name in export_names(self._flow.reader.snapshot, symbol):
            self._named(name, symbol.path, 0)

    def _by_own_name(self, entity: Entity, owners: list[Entity | None]) -> None:
        hierarchy, own = self._flow.hierarchy, self._flow.hierarchy.owner(entity)
        is_family = all(one and own and hierarchy.lineage(one) & hierarchy.lineage(own) & set(owners) for one in owners)
        self._is_only = is_family and entity.name not in standard_names(self._sources.language(entity.path))
        self._named(entity.name, entity.path, 0, near=own.name if own else module_stem(entity.path))

    def _constructions(self, constructor: Entity, owner: Entity, heirs: list[Entity]) -> None:
        hierarchy = self._flow.hierarchy
        built = [owner, *(one for one in heirs if hierarchy.has(one, constructor))]
        self._built = set(built)
        language = self._sources.language(owner.path)
        own_words = {constructor.name, *language.class_self_names, language.hooks.class_of}
        own_words |= set(language.super_names if language.super_constructs else ())
        sites = [(one.path, call.offset) for one in (owner, *heirs) for call in one.calls() if call.name in own_words]
        self._some_sites(sites, 0)
        most = _MOST_HEIRS_FOR_A_URL if self._flow.joins_texts else _MOST_HEIRS
        for one in built[:most]:
            self._named(one.name, one.path, 0)
        if built[most:]:
            self._solver.cut(self._cell)

    def follow(self, expression: Expression, frame: Frame | None, hops: int) -> None:
        """The expression may be the function, or hold it."""
        if (expression, frame) in self._seen:
            return None
        self._seen.add((expression, frame))
        if hops > _MOST_HOPS:
            return self._solver.cut(self._cell)
        for user in expression.users:
            match user:
                case Applied(callee=callee) if callee is expression:
                    self._check(user, frame)
                case Applied():
                    self._passed(user, expression, frame, hops + 1)
                case Held():
                    self._held(user, frame, hops + 1)
                case Display(slots=slots):
                    key = next((slot.key for slot in slots if slot.value is expression), None)
                    if (
                        isinstance(key, str)
                        and key != DEFAULT
                        and self._sources.language(user.scope.path).hooks.keys_are_members
                    ):
                        self._named(key, user.scope.path, hops + 1)
                    else:
                        self.follow(user, frame, hops + 1)
                case Member(name=name) if not self._leads_on(expression, name):
                    pass
                case Item(of=of) if of is not expression:
                    pass
                case Member() | Item() | Combined() | Derived(how="element"):
                    self.follow(user, frame, hops)
                    if isinstance(user, Member) and (call := user.call):
                        self.follow(call, frame, hops + 1)
                case _:
                    pass
        return None

    def _leads_on(self, owner: Expression, name: str) -> bool:
        """Whether a member of the function, or of a container that holds it, may give the function again."""
        path = owner.scope.path
        is_modelled = any(self._flow.modelled(path, kind, name) for kind in ("_function", "_list", "_mapping"))
        return is_modelled or name == DEFAULT or name in self._sources.language(path).hooks.calls_with_receiver

    def _check(self, call: Applied, frame: Frame | None) -> None:
        flow, path = self._flow, call.scope.path
        application = Application(call, frame)
        entity = self._entity
        # `Base.method(self)` passes the receiver as an argument, so it is evaluated like any other call.
        callee = call.callee
        is_own_name = (
            entity
            and isinstance(callee, Member)
            and callee.name == entity.name
            and not _name_of(callee.of)[:1].isupper()
        )
        if entity and is_own_name and self._is_only:
            receiver = None if self._sources.language(path).is_static(entity) else UNKNOWN
            return self._solver.add(self._cell, Arrival(application, Function(*self._function, None, receiver)))

        def check(callee: Value) -> None:
            match callee:
                case Function() if (callee.path, callee.body) == self._function:
                    self._solver.add(self._cell, Arrival(application, callee), callees)
                case Class(one) if one in self._built:
                    self._solver.add(self._cell, Arrival(application, Function(*self._function, None, Instance(one))))
                case Super() if entity and self._built:
                    self._solver.watch(flow.member(callee, entity.name, path), check)
                case Module(file):
                    self._solver.watch(flow.exported(file, DEFAULT), lambda inner: inner != callee and check(inner))
                case _ if callee is UNKNOWN:
                    self._escape()
                case _:
                    pass

        callees = flow.value(call.callee, frame)
        if not self._scope:
            self.checks[call] = self._solver.cell(("check", self._cell, call), lambda _: None)
        return self._solver.watch(callees, check, self.checks.get(call))

    def _passed(self, call: Applied, argument: Expression, frame: Frame | None, hops: int) -> None:
        flow = self._flow
        if _name_of(call.callee) in self._sources.language(call.scope.path).hooks.only_looks:
            return None
        if is_model(call.scope.path) and _name_of(call.callee).startswith("__"):
            # The arguments that it binds arrive even if the call of the result is too far away to be found.
            if _name_of(call.callee) == "__bound__" and frame and frame.arrival:
                bound = Function(*self._function, given=frame.arrival.application)
                self._solver.add(self._cell, Arrival(Application(None), bound))
            return self.follow(call, frame, hops)
        position, slot = next((n, slot) for n, slot in enumerate(call.arguments) if slot.value is argument)

        def enter(callee: Value) -> None:
            if isinstance(callee, Class):
                constructors = self._sources.language(callee.type.path).hooks.constructor
                return self._solver.watch(flow.member(Instance(callee.type), constructors, call.scope.path), enter)
            scope = self._sources.scope(callee.path, callee.body) if isinstance(callee, Function) else None
            if not (scope and isinstance(callee, Function)) or slot.spread:
                return self._escape()
            place = position + bool(callee.receiver and not self._sources.language(scope.path).hooks.receiver)
            parameters = scope.parameters.values()
            taking = (
                p for p in parameters if p.takes == "one" and (p.name == slot.key if slot.key else p.position == place)
            )
            rest = (p for p in parameters if p.takes == ("keywords" if slot.key else "rest"))
            parameter = next(taking, None) or next(rest, None)
            if parameter and not self._has_recurred(call, frame, scope, parameter.name):
                arrival = Arrival(Application(call, frame), callee)
                inner = Frame(scope, callee.receiver, arrival, callee.closure, frame.depth + 1 if frame else 1)
                self._variable(scope, parameter.name, inner, hops)
            return None

        return self._solver.watch(flow.value(call.callee, frame), enter)

    def _has_recurred(self, call: Applied, frame: Frame | None, scope: CodeScope, name: str) -> bool:
        """A function that hands it to itself again in the same way leads to no new call."""
        first = None
        while frame and frame.arrival:
            first, frame = frame if frame.scope is scope else first, frame.arrival.application.frame
        is_again = (key := (first, call, name)) in self._seen
        self._seen.add(key)
        return bool(first) and is_again

    def _held(self, held: Held, frame: Frame | None, hops: int) -> None:
        scope = held.scope
        if held.how == "returned":
            if frame and frame.scope is scope and frame.arrival and frame.arrival.application.call:
                self.follow(frame.arrival.application.call, frame.arrival.application.frame, hops)
            elif scope.kind == "function":
                self._solver.watch(self._flow.callers(scope), lambda one: self._returned_to(one, hops))
                # A library that calls a function may hand on what that returns, as `lazy` does.
                if scope.definition:
                    self.follow(scope.definition, None, hops)
        elif held.how == "variable" and scope.kind == "function":
            self._variable(scope, held.name, frame, hops)
        else:
            is_member = held.how == "attribute" and not self._sources.language(scope.path).hooks.keys_are_members
            self._named(held.name.removeprefix(EXPORTED), scope.path, hops, is_member=is_member)

    def _returned_to(self, arrival: Value, hops: int) -> None:
        if isinstance(arrival, Arrival) and arrival.application.call:
            self.follow(arrival.application.call, arrival.application.frame, hops)
        else:
            self._escape()

    def _variable(self, scope: CodeScope, name: str, frame: Frame | None, hops: int) -> None:
        unit = self._sources.unit_at(scope.path, scope.body)
        for offset, use in self._sources.variables_named(unit, name) if unit else ():
            if offset < 0 or scope.start <= offset < scope.end:
                self.follow(use, frame, hops)

    def _named(self, name: str, home: str, hops: int, near: str = "", *, is_member: bool = False) -> None:
        """Every use of a name, or for a common one, the nearest."""
        if (key := (name, home if name == DEFAULT else "", is_member)) in self._seen or is_model(home):
            return
        self._seen.add(key)
        if name == DEFAULT:
            self._solver.search(self._cell, lambda: self._default(home, hops))
        else:
            self._solver.search(self._cell, lambda: self._uses(name, home, hops, near, is_member))

    def _default(self, path: str, hops: int) -> None:
        for importer, imports in imports_of(self._flow.reader.snapshot, path).items():
            unit = self._sources.unit_at(importer, 0) if self._sources.is_followed(importer) else None
            modules = {one.module for one in imports}
            for use in unit.named.values() if unit else ():
                if isinstance(use, Imported) and use.module in modules and use.name in ("", DEFAULT):
                    self.follow(use, None, hops)

    def _uses(self, name: str, home: str, hops: int, near: str, is_member: bool) -> None:
        snapshot = self._flow.reader.snapshot
        paths = snapshot.holding(name, snapshot.family_of(home))
        knowing = set(snapshot.holding(near)) if near and paths[1:] else set[str]()

        def distance(path: str) -> tuple[bool, bool, bool, int, str]:
            return (
                path != home,
                snapshot.is_test(path),
                path not in knowing,
                -_shared_folders(posixpath.dirname(path), posixpath.dirname(home)),
                path,
            )

        sites = (
            (path, at)
            for path in sorted(paths, key=distance)
            for at in self._sources.code_offsets(path, name)
            if self._may_use(path, at, name) and not (is_member and self._is_local(path, at))
        )
        self._some_sites(sites, hops)

    def _is_local(self, path: str, offset: int) -> bool:
        """A function's variable, which is no member of the same name."""
        document = self._sources.document(path)
        return not document.follows_dot(offset) and document.enclosing(offset).is_callable

    def _may_use(self, path: str, offset: int, name: str) -> bool:
        """By the index alone, so that fewer functions are parsed."""
        document, language = self._sources.document(path), self._sources.language(path)
        own = self._entity if self._entity and self._entity.name == name else None
        match document.role_at(offset, name):
            case "call":
                return not own or arguments_fit(own, Occurrence(document, offset, name, "call"), language)
            case "import":
                return bool(document.facts.aliases)
            case "read" if not language.hooks.keys_are_members:
                return not (own and own.is_member) or document.follows_dot(offset)
            case role:
                # Where keys are members, a pattern that declares a variable also reads the member of its name.
                is_function = (declared := document.declared_at(offset)) and declared.is_callable
                return role in ("read", "declaration", "write") and language.hooks.keys_are_members and not is_function

    def _some_sites(self, sites: Iterable[tuple[str, int]], hops: int) -> None:
        first = list(islice(sites, self._most_sites + 1))
        self._sites(first[: self._most_sites], hops)
        if first[self._most_sites :]:
            self._solver.cut(self._cell)

    def _sites(self, sites: Iterable[tuple[str, int]], hops: int) -> None:
        for path, offset in sites:
            if not self._sources.is_followed(path):
                self._escape()
            elif use := self._sources.named_at(path, offset):
                self.follow(use, None, hops)
            elif self._sources.has_template(path):
                self._escape()

    def _escape(self) -> None:
        self._solver.add(self._cell, UNKNOWN)


@lru_cache(maxsize=20_000)
def _shared_folders(one: str, other: str) -> int:
    return len(posixpath.commonpath([one, other]))


def _name_of(expression: Expression) -> str:
    return expression.name if isinstance(expression, Variable | Member) else ""
