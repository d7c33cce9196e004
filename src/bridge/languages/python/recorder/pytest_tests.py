"""A pytest plugin. It is registered from inside, so a process that cannot import it never hears of it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator
from types import FrameType

from .naming import method_ids
from .tracer import Stretch, Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    _Wrapper = Generator[None, Any, None]

_NAME = "codebridge-record"


class PytestTests:
    def __init__(self, tracer: Tracer) -> None:
        self.is_running = False
        self._tracer = tracer
        self._cases: dict[tuple[str, str], int] = {}
        self._fixtures: dict[Any, Stretch] = {}
        """Those that are shared, and set up now."""
        self._before_teardown: dict[Any, Stretch] = {}
        self._served: dict[int, str] = {}
        self._reports: list[Any] = []
        self._requested: set[str] = set()

    def start(self) -> None:
        self._tracer.watch("_pytest/config/__init__.py", "parse", self._register)

    def _register(self, frame: FrameType) -> None:
        manager = frame.f_locals["self"].pluginmanager
        # A test may run pytest itself, and all of that is then the test's.
        if self._tracer.test or manager.has_plugin(_NAME):
            return
        manager.register(self._plugin(sys.modules["pluggy"].HookimplMarker("pytest")), _NAME)
        self.is_running = True

    def _plugin(self, mark: Any) -> object:
        """Pluggy passes a hook the arguments that it names."""

        def pytest_pycollect_makeitem(collector: Any, name: str) -> _Wrapper:
            outcome = yield
            self._guarded(self._collected, collector, name, outcome)

        def pytest_runtest_protocol(item: Any) -> _Wrapper:
            back = self._guarded(self._begin)
            yield
            self._guarded(self._end, item, back)

        def pytest_fixture_setup(fixturedef: Any) -> _Wrapper:
            back = self._guarded(self._begin_fixture, fixturedef)
            yield
            self._guarded(self._end_fixture, fixturedef, back)

        def pytest_fixture_post_finalizer(fixturedef: Any) -> None:
            self._guarded(self._torn_down, fixturedef)

        def pytest_runtest_makereport(item: Any) -> _Wrapper:
            yield
            # With those that were asked for on the way. The request is gone once the test has ended.
            self._guarded(lambda: self._requested.update(getattr(getattr(item, "_request", None), "fixturenames", ())))

        def pytest_runtest_logreport(report: Any) -> None:
            if self._tracer.test:
                self._reports.append(report)

        wrappers = (pytest_pycollect_makeitem, pytest_runtest_protocol, pytest_fixture_setup, pytest_runtest_makereport)
        hooks: list[Any] = [
            *map(mark(hookwrapper=True), wrappers),
            pytest_fixture_post_finalizer,
            pytest_runtest_logreport,
        ]
        return type("Recorder", (), {hook.__name__: staticmethod(hook) for hook in hooks})()

    def _guarded(self, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return work(*arguments)
        except Exception as error:  # noqa: BLE001
            return self._tracer.fail(error)

    def _collected(self, collector: Any, name: str, outcome: Any) -> None:
        """Here a test still has all of its parameters, however few of them were asked for."""
        items: Any = None if outcome.excinfo else outcome.get_result()
        self._cases[collector.nodeid, name] = len(items) if type(items) is list else 1  # pyright: ignore[reportUnknownArgumentType]

    def _begin(self) -> Stretch:
        self._reports, self._requested = [], set()
        self._served = {stretch.number: fixture.argname for fixture, stretch in self._fixtures.items()}
        return self._tracer.begin_test()

    def _end(self, item: Any, back: Stretch | None) -> None:
        name = getattr(item, "originalname", None) or item.name
        if kind := getattr(item, "cls", None):
            ids = method_ids(self._tracer.tree, kind, name)
        else:
            file = self._tracer.tree.file(str(getattr(item, "path", None) or item.fspath))
            ids = dict.fromkeys(("unit", "declared"), f"{file}::{name}")
        passed = any(one.when == "call" for one in self._reports) and all(one.passed for one in self._reports)
        is_random = getattr(getattr(item, "_obj", None), "is_hypothesis_test", False) is True
        self._tracer.end_test(
            back or self._tracer.outside,
            passed=passed and not is_random,
            case=item.name,
            cases=self._cases.get((item.parent.nodeid, name), 0) if hasattr(item, "callspec") else 1,
            shared=[number for number, fixture in self._served.items() if fixture in self._requested],
            beside=[number for number, fixture in self._served.items() if fixture not in self._requested],
            **ids,
        )

    def _begin_fixture(self, fixture: Any) -> Stretch | None:
        if fixture.scope == "function":
            return None
        stretch = self._fixtures[fixture] = self._tracer.new_stretch()
        self._served[stretch.number] = fixture.argname
        return self._tracer.switch(stretch)

    def _end_fixture(self, fixture: Any, back: Stretch | None) -> None:
        if back:
            self._tracer.switch(back)
            # The last to be added runs first.
            fixture.addfinalizer(lambda: self._guarded(self._tearing_down, fixture))

    def _tearing_down(self, fixture: Any) -> None:
        if fixture in self._fixtures:
            self._before_teardown[fixture] = self._tracer.switch(self._fixtures[fixture])

    def _torn_down(self, fixture: Any) -> None:
        self._fixtures.pop(fixture, None)
        if back := self._before_teardown.pop(fixture, None):
            self._tracer.switch(back)
