"""One set of roots for as long as the engine serves it: hands out snapshots that are as fresh as the disk."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import anyio
from anyio import from_thread, to_thread
from anyio.abc import TaskGroup
from anyio.lowlevel import checkpoint

from bridge.base import environment
from bridge.base.config import Config
from bridge.base.records import Progress
from bridge.base.roots import Roots
from bridge.index.cache import DocumentCache
from bridge.index.indexer import Indexer
from bridge.index.snapshot import Snapshot

_PROGRESS_SECONDS = 0.2

OnListed = Callable[[list[str]], None]


class _Update:
    def __init__(self) -> None:
        self.done = anyio.Event()
        self.outcome: Snapshot | Exception | None = None


class Project:
    def __init__(self, roots: Roots, cache_folder: str, documents: DocumentCache, tasks: TaskGroup) -> None:
        self.roots = roots
        self.indexer = Indexer(roots, cache_folder, documents)
        self.last_used = anyio.current_time()
        self.include: Sequence[str] = ()
        self.variables: Mapping[str, str] = environment.variables()
        """Those of the client that asked last."""
        self.closed = anyio.Event()
        self._tasks = tasks
        self._update: _Update | None = None
        self._turn = anyio.Lock(fast_acquire=True)
        self._checks = 0
        self._checked: tuple[int, Snapshot | None] = (0, None)
        """The number of the last check of the disk that ended, and what it found."""

    async def snapshot(
        self,
        config: Config,
        include: Sequence[str] = (),
        on_progress: Callable[[Progress], None] | None = None,
        on_listed: OnListed | None = None,
    ) -> Snapshot:
        """What is on disk now. If the caller is cancelled, indexing goes on for the next one."""
        arrived = self._checks
        # Callers that arrive together share one check: any that begins after a caller arrived is fresh enough for it.
        await checkpoint()
        async with self._turn:
            number, found = self._checked
            is_shared = number > arrived and found is self.indexer.snapshot and self.include == include
            if is_shared and found and found.config is config and self.variables == environment.variables():
                return found
            self.include, self.variables, self._checked = include, environment.variables(), (0, None)
            # An update that began before this call may have passed a file that has changed since.
            if self._update:
                await self._wait(self._update, on_progress)
            self._checks += 1
            # On the event loop: a thread would have to win back the interpreter lock after each of thousands of stats.
            if self.indexer.is_current(config, include) and self.indexer.snapshot:
                self._checked = self._checks, self.indexer.snapshot
                return self.indexer.snapshot
            update = self._update = _Update()
            self._tasks.start_soon(self._run, update, config, include, on_listed)
            await self._wait(update, on_progress)
            if isinstance(update.outcome, Snapshot):
                self._checked = self._checks, update.outcome
                return update.outcome
        raise update.outcome or InterruptedError

    def is_untouched(self, snapshot: Snapshot, paths: Iterable[str]) -> bool:
        """Whether these files surely are as the snapshot has them."""
        return not self._update and self.indexer.snapshot is snapshot and not self.indexer.scanner.suspects(paths)

    def close(self) -> None:
        self.indexer.stopping = True
        self.retire()

    def retire(self) -> None:
        """Queries that are under way may go on."""
        self.closed.set()
        if not self._update:
            self.indexer.scanner.sweeper.close()

    async def discard(self, damaged: Snapshot) -> None:
        async with self._turn:
            if self._update:
                await self._wait(self._update, None)
            if self.indexer.snapshot and self.indexer.snapshot.index is damaged.index:
                self.indexer.discard()

    async def _wait(self, update: _Update, on_progress: Callable[[Progress], None] | None) -> None:
        while not update.done.is_set():
            with anyio.move_on_after(_PROGRESS_SECONDS) as waited:
                await update.done.wait()
            if on_progress and waited.cancelled_caught:
                on_progress(self.indexer.progress)

    async def _run(self, update: _Update, config: Config, include: Sequence[str], on_listed: OnListed | None) -> None:
        def listed(paths: list[str]) -> None:
            if on_listed:
                from_thread.run_sync(on_listed, paths)

        try:
            update.outcome = await to_thread.run_sync(self.indexer.update, config, include, listed)
        except Exception as error:  # noqa: BLE001
            # The caller raises it. Raised here, it would end every other root's work.
            update.outcome = error
        finally:
            self._update = None
            update.done.set()
