"""Follows unittest, and the runners that are built on it, by the functions of its own that start."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from types import FrameType

from .naming import method_ids
from .tracer import Stretch, Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class UnittestTests:
    def __init__(self, tracer: Tracer, is_run_by_another: Callable[[], bool]) -> None:
        self._tracer = tracer
        self._is_run_by_another = is_run_by_another
        self._set_ups: dict[Hashable, Stretch] = {}
        """By class, or by the name of a module."""
        self._case: Any = None
        self._back = tracer.outside
        self._passed = False

    def start(self) -> None:
        watch = self._tracer.watch
        watch("unittest/suite.py", "_handleClassSetUp", lambda frame: self._enter(frame.f_locals["test"].__class__))
        for name in ("_handleModuleFixture", "_handleModuleTearDown"):
            watch("unittest/suite.py", name, lambda _: self._enter(None))
        for name in ("setUpModule", "tearDownModule"):
            watch(".py", name, lambda frame: self._enter(frame.f_globals["__name__"]))
        watch("unittest/case.py", "doModuleCleanups", lambda _: self._enter(None))
        watch("unittest/case.py", "run", self._begin)
        # A runner's own kind of result need not call its base.
        watch(".py", "addSuccess", self._succeeded)
        watch(".py", "stopTest", self._end)

    @property
    def _is_between_tests(self) -> bool:
        return not (self._tracer.test or self._is_run_by_another())

    def _enter(self, owner: Hashable) -> None:
        """A class stays entered between its tests, where Django loads their fixtures, and until it is torn down."""
        if self._is_between_tests:
            self._tracer.switch(self._set_up(owner) if owner else self._tracer.outside)

    def _set_up(self, owner: Hashable) -> Stretch:
        if owner not in self._set_ups:
            self._set_ups[owner] = self._tracer.new_stretch()
        return self._set_ups[owner]

    def _begin(self, frame: FrameType) -> None:
        if self._is_between_tests:
            self._case, self._passed = frame.f_locals["self"], False
            self._back = self._tracer.begin_test()

    def _succeeded(self, frame: FrameType) -> None:
        self._passed |= self._is_about_the_case(frame)

    def _end(self, frame: FrameType) -> None:
        if not self._is_about_the_case(frame):
            return
        case, kind, self._case = self._case, self._case.__class__, None
        name = case._testMethodName
        is_random = getattr(getattr(kind, name, None), "is_hypothesis_test", False) is True
        shared = [self._set_up(owner).number for owner in (kind, kind.__module__)]
        ids = method_ids(self._tracer.tree, kind, name)
        self._tracer.end_test(self._back, passed=self._passed and not is_random, shared=shared, **ids)

    def _is_about_the_case(self, frame: FrameType) -> bool:
        return self._case is not None and any(value is self._case for value in frame.f_locals.values())
