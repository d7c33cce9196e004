"""The solver: sets of values that only grow, each worked out when it is first asked for.

Values are passed on until nothing changes, so a cycle loses none. Searches of the tree are made nearest first, and one
that is too far or comes after the effort is spent yields the unknown value.
"""

import heapq
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Generator, Hashable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Generic, TypeVar

from bridge.flow.values import UNKNOWN, Value
from bridge.reading.pacing import paced

K = TypeVar("K", bound=Hashable)
Watcher = Callable[[Value], object]

_FARTHEST = 7
_STEPS_PER_TURN = 200
_OVERDRAFT = 30_000


class Cell:
    __slots__ = ("depth", "place", "values", "watchers")

    def __init__(self, depth: int, place: tuple[str, int] | None) -> None:
        self.values: dict[Value, Cell | None] = {}
        """Each with the cell that it first came from."""
        self.watchers: list[Watcher | Cell] = []
        self.depth = depth
        self.place = place
        """The path and offset that `--explain` shows for it."""


class Needs(Generic[K]):
    """Questions for a server, which wait until many can be asked at once."""

    def __init__(self, load: Callable[[list[K]], Awaitable[object]]) -> None:
        self.load = load
        self.loaded: set[K] = set()
        self.waiting: list[tuple[list[K], int, Callable[[], object]]] = []


class Solver:
    def __init__(
        self, is_overdue: Callable[[], bool], narrowed: Callable[[Collection[Value], Value], Value | None]
    ) -> None:
        self.effort = 0
        """What is left, in steps. Reading an expression counts as one, whether or not it was cached."""
        self._is_overdue = is_overdue
        self._narrowed = narrowed
        """What a cell takes in place of a value, given those that it has."""
        self._cells: dict[Hashable, Cell] = {}
        self._deliveries: deque[tuple[Watcher | Cell, Value, Cell]] = deque()
        self._starts: deque[tuple[Cell, Callable[[Cell], object]]] = deque()
        self._searches: list[tuple[int, int, Cell, Callable[[], object]]] = []
        self._must_hold: list[Cell] = []
        self._needs: list[Needs[Hashable]] = []
        self._numbers = count()
        self._least = 0
        self._depth = 0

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
        taken = self._narrowed(values, value) if values else value
        if taken and taken not in values:
            values[taken] = source
            for watcher in cell.watchers:
                self._deliveries.append((watcher, taken, cell))

    def watch(self, cell: Cell, watcher: Watcher | Cell) -> None:
        """A function is called with each value that the cell has or gets, and another cell gets them too."""
        cell.watchers.append(watcher)
        for value in cell.values:
            self._deliveries.append((watcher, value, cell))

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
            needs.waiting.append((missing, self._depth, work))
        else:
            work()

    async def solve(self, effort: int) -> None:
        self.effort, self._least = effort, -effort - 2 * _OVERDRAFT
        while True:
            async for _ in paced(self._turns()):
                pass
            if self._deliveries or self._starts:
                self._give_up()
                return
            if any(needs.waiting for needs in self._needs):
                await self._ask()
            elif self._searches:
                depth = self._searches[0][0]
                async for _ in paced(self._searching(depth)):
                    pass
            elif not self._close():
                self._depth = 0
                return

    def trail(self, cell: Cell, value: Value) -> list[tuple[str, int]]:
        """The places that a value passed on its way to a cell, from the first."""
        places: list[tuple[str, int]] = []
        step: Cell | None = cell
        while step and value in step.values:
            places += [step.place] if step.place else []
            step = step.values[value]
        return places[::-1]

    def _turns(self) -> Iterator[None]:
        deliveries, starts = self._deliveries, self._starts
        while (deliveries or starts) and self.effort > self._least:
            for _ in range(_STEPS_PER_TURN):
                self.effort -= 1
                if deliveries:
                    watcher, value, source = deliveries.popleft()
                    if isinstance(watcher, Cell):
                        self.add(watcher, value, source)
                    else:
                        self._depth = source.depth
                        watcher(value)
                elif starts:
                    cell, fill = starts.popleft()
                    self._depth = cell.depth
                    fill(cell) if self.effort > -_OVERDRAFT else self.add(cell, UNKNOWN)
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
            cell.values.setdefault(UNKNOWN, None)
            cell.watchers.clear()
        self._depth = 0

    def _searching(self, depth: int) -> Iterator[None]:
        while self._searches and self._searches[0][0] <= depth:
            self._depth, _, cell, work = heapq.heappop(self._searches)
            if self._depth > _FARTHEST or self.effort <= 0 or self._is_overdue():
                self.add(cell, UNKNOWN)
            else:
                work()
            yield

    async def _ask(self) -> None:
        for needs in self._needs:
            waiting, needs.waiting = needs.waiting, []
            keys = list(dict.fromkeys(key for own, _, _ in waiting for key in own if key not in needs.loaded))
            if keys:
                await needs.load(keys)
                needs.loaded.update(keys)
            async for _, self._depth, work in paced(waiting):
                work()

    def _close(self) -> bool:
        """Whether any cell was still empty."""
        empty = [cell for cell in self._must_hold if not cell.values]
        self._must_hold = []
        for cell in empty:
            self.add(cell, UNKNOWN)
        return bool(empty)
