"""The solver: sets of values that only grow, each worked out when it is first asked for.

Values are passed on until nothing changes, so a cycle loses none. Searches of the tree are made nearest first, and one
that is too far or comes after the effort is spent is cut.

Unknown and cut differ. The unknown value is a finding: the code was read, and does not say. A cut cell may lack values
that more work would have found, so nothing follows from what it lacks. The solver itself passes that on to every cell
whose work read a cut one, so no rule can forget to.
"""

import heapq
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Generator, Hashable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Generic, TypeVar

from bridge.semantics.flow.values import CUT, UNKNOWN, Value
from bridge.semantics.pacing import paced

K = TypeVar("K", bound=Hashable)
Watcher = Callable[[Value], object]

_FARTHEST = 7
_STEPS_PER_TURN = 200
_OVERDRAFT = 30_000


class Cell:
    __slots__ = ("depth", "is_cut", "is_partial", "place", "values", "watchers")

    def __init__(self, depth: int, place: tuple[str, int] | None) -> None:
        self.values: dict[Value, Cell | None] = {}
        """Each with the cell that it first came from."""
        self.is_cut = False
        """A limit or the deadline stopped work that it rests on, so it may lack values."""
        self.is_partial = False
        """It is cut, or rests on something that code may change in a way that is not followed."""
        self.watchers: list[tuple[Watcher | None, Cell | None]] = []
        """Each with the cell that it works for. Without a function, that cell gets the values as they are."""
        self.depth = depth
        self.place = place
        """The path and offset that `--explain` shows for it."""


class Needs(Generic[K]):
    """Questions for a server, which wait until many can be asked at once."""

    def __init__(self, load: Callable[[list[K]], Awaitable[object]]) -> None:
        self.load = load
        self.loaded: set[K] = set()
        self.waiting: list[tuple[list[K], int, Cell | None, Callable[[], object]]] = []


class Solver:
    def __init__(
        self,
        is_overdue: Callable[[], bool],
        narrowed: Callable[[Collection[Value], Value], Value | None],
        *,
        cut_is_unknown: bool = False,
    ) -> None:
        """With `cut_is_unknown` a cut cell also gets the unknown value, from which rules may go on to guess."""
        self._cut_is_unknown = cut_is_unknown
        self.effort = 0
        """What is left, in steps. Reading an expression counts as one, whether or not it was cached."""
        self._is_overdue = is_overdue
        self._narrowed = narrowed
        """What a cell takes in place of a value, given those that it has."""
        self._cells: dict[Hashable, Cell] = {}
        self._deliveries: deque[tuple[Watcher | None, Cell | None, Value, Cell]] = deque()
        self._starts: deque[tuple[Cell, Callable[[Cell], object]]] = deque()
        self._searches: list[tuple[int, int, Cell, Callable[[], object]]] = []
        self._must_hold: list[Cell] = []
        self._needs: list[Needs[Hashable]] = []
        self._numbers = count()
        self._least = self._overdraft = 0
        self._depth = 0
        self._filling: Cell | None = None
        """The cell that the running work is for."""

    def cell(self, key: Hashable, fill: Callable[[Cell], object], place: tuple[str, int] | None = None) -> Cell:
        if (cell := self._cells.get(key)) is None:
            cell = self._cells[key] = Cell(self._depth, place)
            self._starts.append((cell, fill))
        return cell

    @contextmanager
    def starting_at(self, depth: int) -> Generator[None]:
        """What is asked for meanwhile counts as that many searches away, so it comes later and is followed less far."""
        self._depth = depth
        yield
        self._depth = 0

    def add(self, cell: Cell, value: Value, source: Cell | None = None) -> None:
        values = cell.values
        if value in values:
            return
        taken = self._narrowed(values, value) if values and value is not CUT else value
        if taken is CUT:
            self.cut(cell)
        elif taken and taken not in values:
            values[taken] = source
            for watcher, reader in cell.watchers:
                self._deliveries.append((watcher, reader, taken, cell))

    def cut(self, cell: Cell | None = None) -> None:
        """By default the one that is being filled."""
        if cell := cell or self._filling:
            _spread(cell, is_cut=True)
            if self._cut_is_unknown:
                self.add(cell, UNKNOWN)

    def leave_partial(self, cell: Cell) -> None:
        _spread(cell, is_cut=False)

    def watch(self, cell: Cell, watcher: Watcher | Cell, target: Cell | None = None) -> None:
        """A function is called with each value that the cell has or gets, and another cell gets them too.

        A function works for the `target`, or else for the cell that is being filled.
        """
        function, reader = (None, watcher) if isinstance(watcher, Cell) else (watcher, target or self._filling)
        cell.watchers.append((function, reader))
        for value in cell.values:
            self._deliveries.append((function, reader, value, cell))
        if cell.is_partial and reader:
            _spread(reader, is_cut=cell.is_cut)

    def search(self, cell: Cell, work: Callable[[], object]) -> None:
        """Work that reads more of the tree."""
        heapq.heappush(self._searches, (max(self._depth, cell.depth) + 1, next(self._numbers), cell, work))

    def must_hold(self, cell: Cell) -> None:
        """If nothing is seen to arrive there, something unknown does."""
        self._must_hold.append(cell)

    def needs(self, load: Callable[[list[K]], Awaitable[object]]) -> Needs[K]:
        needs = Needs(load)
        self._needs.append(needs)  # pyright: ignore[reportArgumentType]
        return needs

    def after(self, needs: Needs[K], keys: Iterable[K], work: Callable[[], object]) -> None:
        if missing := [key for key in keys if key not in needs.loaded]:
            needs.waiting.append((missing, self._depth, self._filling, work))
        else:
            work()

    async def solve(self, effort: int, is_enough: Callable[[], bool] | None = None) -> None:
        """Once what was found `is_enough`, the searches that remain are cut."""
        self.effort, self._overdraft = effort, min(effort, _OVERDRAFT)
        self._least = -effort - 2 * self._overdraft
        while True:
            async for _ in paced(self._turns()):
                pass
            if self._deliveries or self._starts:
                self._give_up()
                return
            if any(needs.waiting for needs in self._needs):
                await self._ask()
            elif self._searches:
                if is_enough and self.effort > 0 and is_enough():
                    self.effort = 0
                depth = self._searches[0][0]
                async for _ in paced(self._searching(depth)):
                    pass
            elif not self._close():
                self._depth, self._filling = 0, None
                return

    def trail(self, cell: Cell, value: Value) -> list[tuple[str, int]]:
        """The places that a value passed on its way to a cell, from the first."""
        places: list[tuple[str, int]] = []
        step: Cell | None = cell
        while step and value in step.values:
            places += [step.place] if step.place else []
            step = step.values[value]
        return places[::-1]

    def take_apart(self) -> None:
        for cell in self._cells.values():
            del cell.values, cell.watchers
        vars(self).clear()

    def _turns(self) -> Iterator[None]:
        deliveries, starts = self._deliveries, self._starts
        while (deliveries or starts) and self.effort > self._least:
            for _ in range(_STEPS_PER_TURN):
                self.effort -= 1
                if deliveries:
                    watcher, reader, value, source = deliveries.popleft()
                    if watcher:
                        self._depth, self._filling = source.depth, reader
                        watcher(value)
                    elif reader:
                        self.add(reader, value, source)
                elif starts:
                    cell, fill = starts.popleft()
                    self._depth, self._filling = cell.depth, cell
                    fill(cell) if self.effort > -self._overdraft else self.cut(cell)
                else:
                    self.effort += 1
                    break
            yield

    def _give_up(self) -> None:
        """Values can multiply among the cells that are there already. Then any cell may lack some."""
        for waiting in (self._deliveries, self._starts, self._searches, self._must_hold):
            waiting.clear()
        for needs in self._needs:
            needs.waiting.clear()
        for cell in self._cells.values():
            cell.watchers.clear()
            self.cut(cell)
        self._depth, self._filling = 0, None

    def _searching(self, depth: int) -> Iterator[None]:
        while self._searches and self._searches[0][0] <= depth:
            self._depth, _, cell, work = heapq.heappop(self._searches)
            self._filling = cell
            if self._depth > _FARTHEST or self.effort <= 0 or self._is_overdue():
                self.cut(cell)
            else:
                work()
            yield

    async def _ask(self) -> None:
        for needs in self._needs:
            waiting, needs.waiting = needs.waiting, []
            keys = list(dict.fromkeys(key for own, *_ in waiting for key in own if key not in needs.loaded))
            if keys:
                await needs.load(keys)
                needs.loaded.update(keys)
            async for _, self._depth, self._filling, work in paced(waiting):
                work()

    def _close(self) -> bool:
        """Whether any cell was still empty."""
        empty = [cell for cell in self._must_hold if not cell.values and (self._cut_is_unknown or not cell.is_cut)]
        self._must_hold = []
        for cell in empty:
            self.add(cell, UNKNOWN)
        return bool(empty)


def _spread(cell: Cell, *, is_cut: bool) -> None:
    waiting = [cell]
    for one in waiting:
        if not (one.is_cut if is_cut else one.is_partial):
            one.is_cut, one.is_partial = is_cut, True
            waiting += [reader for _, reader in one.watchers if reader]
