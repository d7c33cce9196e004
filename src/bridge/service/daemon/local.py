"""An engine inside the caller's process. It has a thread of its own, so the caller may have any event loop, or none."""

import threading
import weakref
from contextlib import ExitStack
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal

from bridge.base.records import Answer
from bridge.base.verbs import Request
from bridge.service.daemon import wire
from bridge.service.daemon.cancellation import Cancellation
from bridge.service.daemon.client import OnProgress
from bridge.service.daemon.faults import reported
from bridge.service.engine import Engine


class LocalEngine:
    def __init__(self, cache: str) -> None:
        self._cache = cache
        self._starting = threading.Lock()
        self._running: tuple[BlockingPortal, Engine] | None = None
        self._resources = ExitStack()
        weakref.finalize(self, self._resources.close)

    def answer(self, request: Request, on_progress: OnProgress, cancellation: Cancellation) -> Answer[Any]:
        wire.encode_request(request)  # Refuses what the daemon would refuse.
        with reported(self._cache):
            portal, engine = self._started()
            pending = portal.start_task_soon(engine.answer, request, on_progress)
            cancellation.interrupt_with(pending.cancel)
            try:
                return pending.result()
            finally:
                pending.cancel()
                cancellation.check()

    def close(self) -> None:
        with self._starting, reported(self._cache):
            self._running = None
            self._resources.close()

    def _started(self) -> tuple[BlockingPortal, Engine]:
        with self._starting:
            if self._running is None:
                portal = self._resources.enter_context(start_blocking_portal())
                entered = portal.wrap_async_context_manager(Engine(self._cache, shared=False))
                self._running = portal, self._resources.enter_context(entered)
            return self._running
