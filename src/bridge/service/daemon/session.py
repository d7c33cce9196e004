"""The one way in for every front: the shared daemon, or an engine in this process where none is wanted or possible."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from bridge.base import environment, folders
from bridge.base.records import Answer
from bridge.base.verbs import AnswerT, Patching, Request, Verb
from bridge.service.daemon.cancellation import Cancellation
from bridge.service.daemon.client import DaemonClient, NoDaemon, OnProgress

if TYPE_CHECKING:
    from bridge.service.daemon.local import LocalEngine


class Session:
    """Safe to share between threads and tasks."""

    def __init__(self, *, daemon: bool = True) -> None:
        self.cache = folders.cache_folder()
        self.in_process_because = "" if daemon else "that was asked for"
        self._client = DaemonClient(self.cache)
        self._engines: dict[str, LocalEngine] = {}

    def ask(
        self,
        verb: Verb[AnswerT],
        roots: Sequence[str],
        on_progress: OnProgress = None,
        cancellation: Cancellation | None = None,
    ) -> AnswerT:
        """`on_progress` may be called on another thread."""
        request = Request(
            verb=verb,
            roots=tuple(roots),
            config_path=folders.config_path(),
            search_path=os.environ.get("PATH", os.defpath),
            variables=environment.to_send(folders.data_folder()),
        )
        answer = self._answer(request, on_progress, cancellation or Cancellation())
        if isinstance(verb, Patching) and verb.apply:
            from bridge.service.applying import applied

            answer = applied(self.cache, request.roots, answer)
        return cast("AnswerT", answer)

    def _answer(self, request: Request, on_progress: OnProgress, cancellation: Cancellation) -> Answer[Any]:
        if not self.in_process_because:
            try:
                return self._client.answer(request, on_progress, cancellation)
            except NoDaemon as reason:
                self.in_process_because = f"no daemon can start: {reason}"
        return self._local().answer(request, on_progress, cancellation)

    async def ask_async(self, verb: Verb[AnswerT], roots: Sequence[str], on_progress: OnProgress = None) -> AnswerT:
        from anyio.to_thread import run_sync

        cancellation = Cancellation()
        try:
            return await run_sync(self.ask, verb, roots, on_progress, cancellation, abandon_on_cancel=True)
        finally:
            cancellation.cancel()

    def close(self) -> None:
        """Ends the engine in this process, if there is one. The daemon stays for the next client."""
        for engine in self._engines.values():
            engine.close()

    def _local(self) -> "LocalEngine":
        from bridge.service.daemon.local import LocalEngine

        # `setdefault` is atomic, so threads that race here share one engine.
        return self._engines.get(self.cache) or self._engines.setdefault(self.cache, LocalEngine(self.cache))
