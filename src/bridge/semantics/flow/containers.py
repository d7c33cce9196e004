"""A container is its elements: those that it is written with, and those put into it under a name that holds it."""

from collections.abc import Callable, Iterable, Sequence

from bridge.base.facts.expressions import CodeScope, Constant, Expression, Insertion, Slot
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.code import is_model
from bridge.semantics.flow.parts import Evaluating
from bridge.semantics.flow.touches import Spot, insertions_into, is_handed_on, may_insert
from bridge.semantics.flow.values import (
    ANY_TEXT,
    ANYTHING,
    OTHER,
    UNKNOWN,
    Class,
    Collection,
    Container,
    Frame,
    Generator,
    Instance,
    Module,
    Number,
    Rest,
    Text,
    Value,
    frame_of,
)

Key = str | int | None
_MOST_INSERTIONS = 20


class Inserted(Value, frozen=True):
    slot: Slot
    frame: Frame | None


class Containers:
    def __init__(self, flow: Evaluating) -> None:
        self._flow = flow
        self._solver = flow.solver
        self._searched: dict[tuple[str, CodeScope], tuple[bool, list[Spot]]] = {}

    def subscript(self, cell: Cell, of: Expression, key: Expression | None, frame: Frame | None) -> None:
        flow, path = self._flow, of.scope.path

        def take(owner: Value) -> None:
            if key is None:
                self._solver.add(cell, ANY_TEXT if isinstance(owner, Text) else owner)
            elif isinstance(key, Constant):
                self._solver.watch(self.item(owner, None if key.value is True else key.value, path), cell)
            elif isinstance(owner, Rest | Module) or (isinstance(owner, Container) and self._has_keys(owner)):
                keys = flow.value(key, frame)
                self._solver.must_hold(keys)
                flow.each(keys, cell, lambda value: self.item(owner, _key_of(value), path))
            else:
                self._solver.watch(self.item(owner, None, path), cell)

        self._solver.watch(flow.value(of, frame), take)

    def item(self, owner: Value, key: Key, path: str) -> Cell:
        """With no key, any."""
        return self._solver.cell(("item", owner, key), lambda cell: self._item(cell, owner, key, path))

    def element(self, owner: Value, path: str) -> Cell:
        def fill(cell: Cell) -> None:
            flow = self._flow
            if isinstance(owner, Container) and owner.display.is_mapping:
                self._each_slot(owner, lambda slot, frame: self._key(cell, slot, frame, path))
            elif isinstance(owner, Instance) and (hook := flow.sources.language(path).hooks.iterate):
                iterators = self._solver.cell(("iterator", owner), lambda own: flow.invoke(owner, hook, (), own, path))
                flow.each(
                    iterators, cell, lambda one: self.element(one, path) if isinstance(one, Collection) else UNKNOWN
                )
            elif isinstance(owner, Rest) and owner.parameter.takes == "keywords":
                self._solver.add(cell, ANY_TEXT)
            else:
                self._solver.watch(self.item(owner, None, path), cell)

        return self._solver.cell(("element", owner), fill)

    def find_insertions(
        self, holder: Cell, name: str, paths: Iterable[str], scope: CodeScope | None, frame: Frame | None
    ) -> None:
        """Once a variable or an attribute is seen to hold a container, look for what is put into it by that name."""
        homes = tuple(paths)

        def fill(cell: Cell) -> None:
            spots = self._in_scope(cell, name, scope) if scope else self._in_tree(cell, name, homes)
            for path, offset in spots:
                unit = self._flow.sources.unit_at(path, offset)
                for insertion in unit.insertions.get(offset, ()) if unit else ():
                    self._solver.watch(self._apply(insertion, frame_of(insertion.container.scope, frame)), cell)

        def search(value: Value) -> None:
            if isinstance(value, Container | Rest):
                # The search has no values. If it is cut, so is what the container holds.
                searched = self._solver.cell(("insertions", name, homes, scope, frame), fill)
                self._solver.watch(searched, self.inserted(value))

        self._solver.watch(holder, search)

    def _in_scope(self, search: Cell, name: str, scope: CodeScope) -> list[Spot]:
        if (name, scope) not in self._searched:
            self._searched[name, scope] = self._search(name, scope)
        is_shared, spots = self._searched[name, scope]
        if is_shared:
            self._solver.leave_partial(search)
        return spots

    def _search(self, name: str, scope: CodeScope) -> tuple[bool, list[Spot]]:
        """Whether a variable is handed on, and where something is put into it. It is the same in every frame."""
        sources, path, is_local = self._flow.sources, scope.path, scope.kind == "function"
        document, language = sources.document(path), sources.language(path)
        offsets = () if is_model(path) else sources.code_offsets(path, name, scope.body, scope.end)
        is_shared = any(is_handed_on(document, at, name, language, is_local=is_local) for at in offsets)
        unit = sources.unit_at(path, scope.body)
        inside = (at for at in unit.insertions if scope.start <= at < scope.end) if unit else ()
        return is_shared, [(path, at) for at in inside if document.word_at(at) == name]

    def _in_tree(self, search: Cell, name: str, homes: Sequence[str]) -> list[Spot]:
        sources, snapshot = self._flow.sources, self._flow.reader.snapshot
        language = sources.language(homes[0])
        own = [(sources.document(path), at) for path in homes for at in sources.code_offsets(path, name)]
        spots = [(document.path, at) for document, at in own if may_insert(document, at, name, language)]
        if is_model(homes[0]):
            return spots
        far = insertions_into(snapshot, name, snapshot.family_of(homes[0]), _MOST_INSERTIONS)
        if far.spots is None:
            self._solver.cut(search)
            return spots
        if far.is_shared or any(is_handed_on(document, at, name, language) for document, at in own):
            self._solver.leave_partial(search)
        return [*spots, *(spot for spot in far.spots if spot[0] not in homes)]

    def _apply(self, insertion: Insertion, frame: Frame | None) -> Cell:
        def insert(owner: Value) -> None:
            if isinstance(owner, Container | Rest):
                self._solver.add(self.inserted(owner), Inserted(insertion.slot, frame))

        return self._solver.cell(
            (insertion, frame), lambda _: self._solver.watch(self._flow.value(insertion.container, frame), insert)
        )

    def inserted(self, owner: Container | Rest) -> Cell:
        return self._solver.cell(("inserted", owner), lambda _: None)

    def _has_keys(self, owner: Container) -> bool:
        return owner.display.is_mapping and any(isinstance(slot.key, str) for slot in owner.display.slots)

    def _each_slot(self, owner: Container | Rest, take: Callable[[Slot, Frame | None], object]) -> None:
        for slot in owner.display.slots if isinstance(owner, Container) else ():
            take(slot, owner.frame)
        self._solver.watch(
            self.inserted(owner), lambda one: take(one.slot, one.frame) if isinstance(one, Inserted) else None
        )

    def _key(self, cell: Cell, slot: Slot, frame: Frame | None, path: str) -> None:
        if slot.spread:
            self._flow.each(self._flow.value(slot.value, frame), cell, lambda inner: self.element(inner, path))
        elif isinstance(slot.key, Expression):
            self._solver.watch(self._flow.value(slot.key, frame), cell)
        elif slot.key:
            self._solver.add(cell, Text(slot.key))

    def _item(self, cell: Cell, owner: Value, key: Key, path: str) -> None:
        flow, solver = self._flow, self._solver
        hooks = flow.sources.language(path).hooks

        def take(slot: Slot, frame: Frame | None) -> None:
            written = slot.key.value if isinstance(slot.key, Constant) else slot.key
            if slot.spread:
                inner_key = key if slot.spread == "keys" and isinstance(key, str) else None
                flow.each(
                    flow.value(slot.value, frame),
                    cell,
                    lambda inner: (
                        self.item(inner, inner_key, path) if slot.spread == "keys" else self.element(inner, path)
                    ),
                )
            elif not (isinstance(key, str) and isinstance(written, str)) or key == written:
                solver.watch(flow.value(slot.value, frame), cell)

        match owner:
            case Container(display, frame) if isinstance(key, int) and display.is_ordered and key < len(display.slots):
                take(display.slots[key], frame)
            case Container():
                self._each_slot(owner, take)
            case Generator(scope, frame):
                for value in scope.yields:
                    solver.watch(flow.value(value, frame), cell)
            case Rest(scope, parameter, frame):
                position = parameter.position + key if isinstance(key, int) and parameter.position is not None else None
                if not isinstance(key, str) or (parameter.takes == "keywords" and key not in scope.parameters):
                    solver.watch(flow.argument(scope, frame, position, key if isinstance(key, str) else None), cell)
                self._each_slot(owner, take)
            case Text():
                solver.add(cell, ANY_TEXT)
            case Instance() if hooks.item:
                flow.invoke(owner, hooks.item, (Text(key) if isinstance(key, str) else UNKNOWN,), cell, path)
            case Instance() | Class() | Module() if isinstance(key, str) and hooks.keys_are_members:
                solver.watch(flow.member(owner, key, path), cell)
            case Class() if not hooks.keys_are_members:  # A generic class with its arguments.
                solver.add(cell, owner)
            case _:
                solver.add(cell, OTHER if owner is OTHER else UNKNOWN)


def _key_of(value: Value) -> Key:
    if isinstance(value, Text) and ANYTHING not in value.text:
        return value.text
    return value.number if isinstance(value, Number) else None
