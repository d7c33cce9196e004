"""Keeps one server running: starts it, replaces it when it breaks, and backs off when it keeps breaking."""

import os
from collections.abc import Hashable, Mapping, Sequence
from contextlib import AsyncExitStack

import anyio
from anyio.abc import TaskGroup, TaskStatus
from anyio.to_thread import run_sync

from bridge.base.analysis import Tree
from bridge.servers.adapters import plan_for
from bridge.servers.connection import Connection
from bridge.servers.faults import Breakdown, Fault
from bridge.servers.launch import Launch
from bridge.servers.plan import ServerProject
from bridge.servers.process import ServerLog, label, scratch_folder, server_process
from bridge.servers.session import ServerSession

ATTEMPTS = 3
_FIRST_PAUSE = 0.05
_FIRST_REST, _LONGEST_REST = 1.0, 60.0
_SHUTDOWN_SECONDS = 0.2


class ServerRunner:
    def __init__(self, launch: Launch, cache_folder: str, tasks: TaskGroup) -> None:
        self.launch = launch
        self.session: ServerSession | None = None
        self.failure: Fault | None = None
        self.log = ServerLog(os.path.join(cache_folder, "logs", f"{label(launch)}.log"))
        self._cache_folder = cache_folder
        self._tasks = tasks
        self._lock = anyio.Lock(fast_acquire=True)
        self._scope = anyio.CancelScope()
        self._ended: anyio.Event | None = None
        self._failures = 0
        self._failed_at = 0.0

    @property
    def state(self) -> str:
        if self.session and not self.session.connection.fault:
            return "ready" if self.session.initialized and self.session.readiness.reached.is_set() else "loading"
        return "starting" if self._lock.locked() else "failed" if self.failure or self.session else "stopped"

    async def prestart(self, paths: Sequence[str]) -> None:
        async with self._lock:
            if self._ended is None:
                await self._start(paths)

    async def session_for(self, tree: Tree, stamps: Mapping[str, Hashable]) -> ServerSession:
        """A live session that has been told of this tree."""
        async with self._lock:
            if self.session and (fault := self.session.connection.fault):
                self.blame(self.session, fault)
            while self.session is None or not await self.session.follow(tree, stamps):
                await self._start(tree.paths)
            return self.session

    def blame(self, session: ServerSession | None, fault: Fault) -> None:
        """Counts a session's breakdown once, however many requests it took with it."""
        if session is self.session:
            self.failure, self._failed_at = fault, anyio.current_time()
            self._failures += 1
            self.stop()

    def credit(self) -> None:
        self.failure, self._failures = None, 0

    def stop(self) -> None:
        self.session = None
        self._scope.cancel()

    async def _start(self, paths: Sequence[str]) -> None:
        await self._back_off()
        self.stop()
        if self._ended:
            await self._ended.wait()
        self._scope, self._ended = anyio.CancelScope(), anyio.Event()
        outcome: ServerSession | Fault = await self._tasks.start(self._run, paths, self._scope, self._ended)
        try:
            if isinstance(outcome, Fault):
                raise outcome
            self.session = outcome
            await outcome.initialize()
        except Breakdown as fault:
            self.blame(self.session, fault)
            raise
        except Fault as fault:
            self.failure = fault
            raise

    async def _back_off(self) -> None:
        # As many failures in a row as one chunk has attempts may be the fault of that chunk.
        if self._failures <= ATTEMPTS:
            await anyio.sleep(_FIRST_PAUSE * self._failures)
            return
        rest = min(_FIRST_REST * 2 ** min(self._failures - ATTEMPTS - 1, 10), _LONGEST_REST)
        if self.failure and anyio.current_time() < self._failed_at + rest:
            raise Fault(self.failure.reason, self.failure.detail, self.failure.fix)

    async def _run(
        self,
        paths: Sequence[str],
        scope: anyio.CancelScope,
        ended: anyio.Event,
        task_status: TaskStatus[ServerSession | Fault],
    ) -> None:
        try:
            async with AsyncExitStack() as stack:
                try:
                    session = await self._open(paths, stack)
                except Fault as fault:
                    task_status.started(fault)
                    return
                task_status.started(session)
                await _serve(session.connection, scope)
        finally:
            ended.set()

    async def _open(self, paths: Sequence[str], stack: AsyncExitStack) -> ServerSession:
        launch = self.launch
        program = await launch.working_program()
        try:
            project = ServerProject(
                launch, paths, program, stack.enter_context(scratch_folder(self._cache_folder, launch))
            )
            plan = await run_sync(plan_for, project, abandon_on_cancel=True)
            process = await stack.enter_async_context(server_process(launch, program, plan, project.scratch))
        except OSError as error:
            raise Breakdown(f"{launch.name} could not be started: {error}") from error
        connection = Connection(launch.name, process, self.log, launch.server.patience)
        return ServerSession(project, plan, connection, self.log, process.pid)


async def _serve(connection: Connection, scope: anyio.CancelScope) -> None:
    """Until the process ends or the scope is cancelled. The server then gets a moment to shut down by itself."""
    async with anyio.create_task_group() as tasks:
        carrier = anyio.CancelScope(shield=True)

        async def carry() -> None:
            with carrier:
                await connection.serve()
            scope.cancel()

        tasks.start_soon(carry)
        try:
            with scope:
                await anyio.sleep_forever()
        finally:
            with anyio.move_on_after(_SHUTDOWN_SECONDS, shield=True):
                await connection.shut_down()
            carrier.cancel()
