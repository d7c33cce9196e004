"""Notes each function of the tree that starts, under the test or the shared set-up that is running."""

from __future__ import annotations

import itertools
import sys
import threading
from collections.abc import Callable, Iterator
from types import CodeType, FrameType

from .journal import NOWHERE, Journal, Position, SeenCall, Spot
from .tree import RecordedTree

TYPE_CHECKING = False  # `typing` is slow to import.
if TYPE_CHECKING:
    from typing import Any

# After so many calls in one test a function is no longer followed, so that a hot loop runs at full speed.
_MOST_CALLS = 500
_FREE_TOOLS = (4, 3)
_CACHES = ("cache.py", "cached.py", "_cachedmethod.py", "caching.py", "memoize.py")
_ONLY_SET_HEADERS = "django/views/decorators/cache.py"
_FILL_CACHES = ("_load_template", "get_or_set")


class Stretch:
    """A test, a shared set-up, or as number 0 all that is outside those."""

    def __init__(self, number: int, floor: FrameType | None = None) -> None:
        self.number = number
        self.floor = floor
        """The tree's code that runs the tests, such as manage.py. It is no caller of theirs."""
        self.near: set[Spot] = set()
        self.is_open = False
        """It may have run more than was seen."""
        self.has_spawned = False


class Tracer:
    def __init__(self, tree: RecordedTree, journal: Journal) -> None:
        self.tree = tree
        self.journal = journal
        self.has_connected = False
        self._watchers: dict[str, tuple[str, Callable[[FrameType], None]]] = {}
        self._paths: dict[str, str] = {}
        self._positions: dict[tuple[Spot, int, int], Position] = {}
        self._numbers = itertools.count(1)
        self._monitoring: Any = getattr(sys, "monitoring", None)
        self._tool = 0
        self._frame, self._profile = sys._getframe, self._on_profile  # pyright: ignore[reportPrivateUsage]
        self._threads = sys._current_frames  # pyright: ignore[reportPrivateUsage]
        self._thread = threading.get_ident
        self._hot: list[Spot] = []
        self.reset()

    def reset(self) -> None:
        """Also in the child of a fork, which is outside every test of its parent."""
        self.outside = self.current = Stretch(0)
        self.test: Stretch | None = None
        self._written: set[Spot | SeenCall] = set()
        self._starters: dict[int, Stretch] = {}
        """For each thread that outlived a test, that test."""
        self._is_faulty = False
        self._clear()

    def start(self) -> None:
        if not (monitoring := self._monitoring):
            # Unlike the trace function, this is not what coverage.py and debuggers use.
            threading.setprofile(self._profile)
            sys.setprofile(self._profile)
            return
        self._tool = next(tool for tool in _FREE_TOOLS if not monitoring.get_tool(tool))
        monitoring.use_tool_id(self._tool, "codebridge")
        monitoring.register_callback(self._tool, monitoring.events.PY_START, self._on_start)
        # A generator or a task may have started in an earlier test.
        monitoring.register_callback(self._tool, monitoring.events.PY_RESUME, self._on_start)
        monitoring.set_events(self._tool, monitoring.events.PY_START | monitoring.events.PY_RESUME)

    def end(self) -> None:
        if self.test and not self._is_listening():
            self.journal.write(
                problem="the recording ended early: Python dropped our profile function, or another replaced it"
            )
        self.switch(self.outside)
        self.journal.end()

    def watch(self, file_ending: str, name: str, watcher: Callable[[FrameType], None]) -> None:
        """It is given the frame whenever a function of that name starts in such a file."""
        self._watchers[name] = file_ending, watcher

    def new_stretch(self) -> Stretch:
        return Stretch(next(self._numbers), self.tree_frame(self._frame(1)))

    def switch(self, stretch: Stretch) -> Stretch:
        """Returns the one that it leaves."""
        left = self.current
        if stretch is not left:
            self._flush()
            self.current = stretch
        return left

    def begin_test(self) -> Stretch:
        """Returns the stretch to go back to."""
        if not self._monitoring and not sys.getprofile():
            sys.setprofile(self._profile)
        self.test = test = self.new_stretch()
        test.is_open = not self._is_listening()
        self._began, self._older_threads = self.journal.now(), set(self._threads())
        left = self.switch(test)
        self._note_threads(test)
        return left

    def end_test(self, back: Stretch, *, passed: bool, **about: object) -> None:
        if not (test := self.test):
            return
        threads = {one: bool(self.tree_frame(top)) for one, top in self._threads().items()}
        left = threads.keys() - self._older_threads
        test.is_open |= not self._is_listening() or any(threads[one] for one in left)
        # An idle one may still be given work that the test has ordered, as a timer is.
        self._starters = {one: own for one, own in self._starters.items() if one in threads}
        self._starters |= dict.fromkeys(left, test)
        self.test = None
        self.switch(back)
        about |= {"passed": passed and not self._is_faulty, "connects": self.has_connected}
        self.journal.write(part=test.number, test=about | {"started": self._began, "ended": self.journal.now()})

    def note(self, spot: Spot, frame: FrameType | None) -> None:
        """It was run or read for the code in a frame."""
        self._counts[spot] = self._counts.get(spot, 0) + 1
        if self._hot:
            self._after_hot[spot] = len(self._hot)
        if self._starters and (starter := self._starters.get(self._thread())) and spot not in starter.near:
            starter.near.add(spot)
            self.journal.write(part=starter.number, near=[spot])
        stretch, call = self.current, None
        caller = self.tree_frame(frame)
        if caller and caller is not stretch.floor:
            own = self._spot(caller.f_code)
            call = (own, spot, self._position(own, caller) if caller is frame else NOWHERE)
        if stretch.number:
            if call:
                self._calls.add(call)
        elif (call or spot) not in self._written:
            # At once, since a server or a pool's worker ends without notice.
            self._written.add(call or spot)
            self.journal.write(ran=[spot], calls=[call] if call else [])

    def tree_frame(self, frame: FrameType | None) -> FrameType | None:
        """The nearest that runs the tree's code, from this one outwards."""
        paths = self._paths
        while frame and not paths.get(frame.f_code.co_filename):
            frame = frame.f_back
        return frame

    def spot_of(self, code: CodeType) -> Spot | None:
        return self._spot(code) if self._paths.get(code.co_filename) else None

    def fail(self, error: Exception) -> None:
        """Our own fault must not reach the test. What a signal's handler raised inside our code is the test's."""
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        if trace and self._paths.get(trace.tb_frame.f_code.co_filename):
            raise error
        self.current.is_open = True
        if not (isinstance(error, RecursionError) or self._is_faulty):
            self._is_faulty = True
            self.journal.write(problem=f"the Python recorder failed: {error!r}")

    def _on_start(self, code: CodeType, _offset: int) -> object:
        try:
            return None if self._started(code, self._frame(1)) else self._monitoring.DISABLE
        except Exception as error:  # noqa: BLE001
            # With no room left on the stack, `fail` itself cannot be called.
            self.current.is_open = True
            return None if type(error) is RecursionError else self.fail(error)

    def _on_profile(self, frame: FrameType, event: str, _argument: object) -> None:
        if event == "call":
            code = frame.f_code
            if self._paths.get(code.co_filename) != "" or code.co_name in self._watchers:
                try:
                    self._started(code, frame)
                except Exception as error:  # noqa: BLE001
                    self.current.is_open = True
                    return None if type(error) is RecursionError else self.fail(error)
        return None

    def _started(self, code: CodeType, frame: FrameType) -> bool:
        """Whether its next start is of interest."""
        name = code.co_filename
        watcher = self._watchers.get(code.co_name)
        is_watched = bool(watcher and name.replace("\\", "/").endswith(watcher[0]))
        if watcher and is_watched:
            watcher[1](frame)
        if name not in self._paths:
            self._paths[name] = self._path_of(name, frame)
        if not self._paths[name]:
            return is_watched
        spot = self._spot(code)
        if (count := self._counts.get(spot, 0)) < _MOST_CALLS:
            self.note(spot, frame.f_back)
            if not count and spot[1] and self.current.number and self._is_for_a_cache(frame.f_back):
                self.journal.write(cached=[spot])
            return True
        if count == _MOST_CALLS:
            self._counts[spot] += 1
            self._hot.append(spot)
        return is_watched

    def _is_for_a_cache(self, frame: FrameType | None) -> bool:
        """Whether a library runs it to fill a cache, as when Django compiles a template's tags."""
        while frame and not self._paths.get((code := frame.f_code).co_filename):
            is_in_cache = code.co_filename.endswith(_CACHES) and not code.co_filename.endswith(_ONLY_SET_HEADERS)
            if is_in_cache or code.co_name in _FILL_CACHES or "cached" in code.co_name:
                return True
            frame = frame.f_back
        return False

    def _path_of(self, name: str, frame: FrameType) -> str:
        if path := self.tree.file(name):
            return path
        module = frame.f_globals.get("__name__")
        originals = self.tree.originals(name, module) if isinstance(module, str) and name.endswith(".py") else []
        if same := [path for path in originals if self.tree.is_same_text(name, path)]:
            return same[0]
        self.hide(originals)
        return ""

    def hide(self, paths: list[str]) -> None:
        """Some of their code may run unseen, in any test."""
        if paths:
            self.journal.write(ran=[(path, 0, "") for path in paths])

    def _spot(self, code: CodeType) -> Spot:
        path = self._paths[code.co_filename]
        # Jinja compiles a template under the name of its file.
        return (path, code.co_firstlineno, code.co_name) if path.endswith(".py") else (path, 0, "")

    def _position(self, spot: Spot, frame: FrameType) -> Position:
        key = spot, frame.f_lasti, frame.f_lineno
        if key not in self._positions:
            line = frame.f_lineno or 0
            positions: Iterator[tuple[int | None, ...]] = getattr(frame.f_code, "co_positions", lambda: iter(()))()
            first, last, start, end = next(itertools.islice(positions, frame.f_lasti // 2, None), (line, line, 0, 0))
            self._positions[key] = first or line, start or 0, last or line, end or 0
        return self._positions[key]

    def _note_threads(self, test: Stretch) -> None:
        """A loop in another thread may serve the test without ever starting again."""
        for thread, top in self._threads().items():
            frame = self.tree_frame(top) if thread != self._thread() else None
            while frame:
                test.near.add(self._spot(frame.f_code))
                frame = self.tree_frame(frame.f_back)

    def _is_listening(self) -> bool:
        return bool(self._monitoring.get_events(self._tool)) if self._monitoring else sys.getprofile() is self._profile

    def _flush(self) -> None:
        stretch, counts, calls, hot, after_hot = self.current, self._counts, self._calls, self._hot, self._after_hot
        self._clear()
        if stretch.number:
            # Whatever started after a function became hot may have called it.
            unseen = [(one, callee, NOWHERE) for one, count in list(after_hot.items()) for callee in hot[:count]]
            self.journal.write(
                part=stretch.number,
                ran=list(counts),
                near=list(stretch.near),
                calls=[*calls, *unseen],
                is_open=stretch.is_open,
                has_spawned=stretch.has_spawned,
            )

    def _clear(self) -> None:
        if self._hot and self._monitoring:
            self._monitoring.restart_events()
        self._counts: dict[Spot, int] = {}
        self._calls: set[SeenCall] = set()
        self._hot = []
        self._after_hot: dict[Spot, int] = {}
