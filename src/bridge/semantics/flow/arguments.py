"""What a function is given: by one call if it runs in a frame, and else by every call."""

from bridge.base.facts.expressions import CodeScope, Slot
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.parts import Evaluating
from bridge.semantics.flow.values import UNKNOWN, Application, Arrival, Frame, Value


class Arguments:
    def __init__(self, flow: Evaluating) -> None:
        self._flow = flow
        self._solver = flow.solver

    def of(self, scope: CodeScope, frame: Frame | None, position: int | None, name: str | None) -> Cell:
        """The argument at a position or under a keyword. With neither, all that no parameter takes by name."""
        arrival = frame.arrival if frame else None

        def fill(cell: Cell) -> None:
            def take(value: Value) -> None:
                if isinstance(value, Arrival):
                    self._take(cell, scope, value, position, name)
                else:
                    self._solver.add(cell, UNKNOWN)

            take(arrival) if arrival else self._solver.watch(self._flow.callers(scope), take)

        return self._solver.cell(("argument", scope, arrival, position, name), fill)

    def _take(self, cell: Cell, scope: CodeScope, arrival: Arrival, position: int | None, name: str | None) -> None:
        flow, function = self._flow, arrival.function
        is_any = position is None and name is None
        first_extra = sum(one.position is not None and one.takes == "one" for one in scope.parameters.values())
        given: list[tuple[Slot | Value, Frame | None]] = []
        if function.receiver and not flow.sources.language(scope.path).hooks.receiver:
            given.append((function.receiver, None))
        given += _slots(function.given)[1:] if function.given else []
        given += _slots(arrival.application)[function.drops_first :]
        place: int | None = 0
        for slot, frame in given:
            is_here = place is None or (place >= first_extra if is_any else place == position)
            if isinstance(slot, Value):
                if is_here:
                    self._solver.add(cell, slot)
            elif slot.spread == "keys":
                if name or is_any:
                    self._spread(cell, slot, frame, name)
                continue
            elif slot.spread:
                if is_any or (position is not None and (place is None or place <= position)):
                    self._spread(cell, slot, frame, None if position is None or place is None else position - place)
                place = None
            elif slot.key:
                if slot.key == name or (is_any and slot.key not in scope.parameters):
                    self._solver.watch(flow.value(slot.value, frame), cell)
                continue
            elif is_here and (is_any or position is not None):
                self._solver.watch(flow.value(slot.value, frame), cell)
            place = None if place is None else place + 1

    def _spread(self, cell: Cell, slot: Slot, frame: Frame | None, key: str | int | None) -> None:
        path = slot.value.scope.path
        self._flow.each(self._flow.value(slot.value, frame), cell, lambda owner: self._flow.item(owner, key, path))


def _slots(application: Application) -> list[tuple[Slot | Value, Frame | None]]:
    arguments = application.call.arguments if application.call else application.values
    return [(each, application.frame) for each in arguments]
