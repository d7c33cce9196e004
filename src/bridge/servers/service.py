"""Runs the queries for one server: in chunks that take turns, each place asked once for each state of the tree."""

import logging
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

import anyio
from anyio.abc import TaskGroup

from bridge.base.analysis import Tree
from bridge.base.source import Place
from bridge.servers.environment import Environment
from bridge.servers.faults import Breakdown, Fault, outdated
from bridge.servers.launch import Launch
from bridge.servers.overlay import Overlaid
from bridge.servers.plan import Limit
from bridge.servers.queries import ServerQuery
from bridge.servers.reply_checker import ReplyChecker
from bridge.servers.server_runner import ATTEMPTS, ServerRunner
from bridge.servers.session import ServerSession

T = TypeVar("T")

_log = logging.getLogger(__name__)
_LANES_OF_A_JOB = 3
# One more, so that a job whose requests hang holds no other back.
_LANES = _LANES_OF_A_JOB + 1
_MOST_CACHED_PLACES = 200_000


@dataclass(eq=False)
class QueryJob(Generic[T]):
    tree: Tree
    query: ServerQuery[T]
    places: Sequence[Place]
    on_advance: Callable[[], None]
    results: dict[Place, T | Fault] = field(default_factory=dict[Place, Any])
    done: anyio.Event = field(default_factory=anyio.Event)
    lanes: anyio.Semaphore = field(default_factory=lambda: anyio.Semaphore(_LANES_OF_A_JOB, fast_acquire=True))
    hopeless: Fault | None = None
    """Why no server can be had for the rest of it."""
    abandoned: bool = False
    """Nobody waits for it any more."""


class _Epoch:
    """One state of the files and the environment, and the replies that hold for it."""

    def __init__(self, tree: Tree, stamps: dict[str, Hashable]) -> None:
        self.tree = tree
        self.stamps = stamps
        self.first_generation = tree.generation
        self.replies: dict[tuple[ServerQuery[Any], Place], Any] = {}
        self.in_flight: dict[tuple[ServerQuery[Any], Place], anyio.Event] = {}
        self._checker: ReplyChecker | None = None
        self._weight = 0

    def checker_for(self, session: ServerSession) -> ReplyChecker:
        if self._checker is None or self._checker.session is not session:
            self._checker = ReplyChecker(session)
        return self._checker

    def remember(self, query: ServerQuery[Any], place: Place, reply: object) -> None:
        if self._weight > _MOST_CACHED_PLACES:
            self.replies, self._weight = {}, 0
        self.replies[query, place] = reply
        self._weight += max(1, len(cast("tuple[Any, ...]", reply))) if isinstance(reply, tuple) else 2


class Service:
    def __init__(self, launch: Launch, cache_folder: str, tasks: TaskGroup) -> None:
        self.runner = ServerRunner(launch, cache_folder, tasks)
        self.used_at = anyio.current_time()
        self.jobs = 0
        self.environment = Environment()
        """Another as soon as replies may differ for a reason outside the tree, or that can no longer be told."""
        self._tasks = tasks
        self._lanes = anyio.Semaphore(_LANES, fast_acquire=True)
        self._retrying = anyio.Lock(fast_acquire=True)
        self._taking_all_lanes = anyio.Lock(fast_acquire=True)
        self._epoch: _Epoch | None = None
        self._last_session: ServerSession | None = None
        self._unlisted_code: dict[str, object] = {}
        self._overlaid: dict[tuple[ServerQuery[Any], Place], Any] = {}
        """Replies about trees that are not on disk, which outlive the states of the one that is."""

    @property
    def limits(self) -> list[Limit]:
        return self._last_session.limits if self._last_session else []

    def submit(self, job: QueryJob[T]) -> None:
        """Fills in what is known at once, and asks for the rest in the background."""
        self.used_at = anyio.current_time()
        epoch = self._epoch_for(job.tree)
        if epoch is None:
            job.results.update(dict.fromkeys(job.places, outdated()))
        elif missing := self._recall(epoch, job, job.places):
            self.jobs += 1
            self._tasks.start_soon(self._run, epoch, job, sorted(missing))
            return
        job.done.set()

    def release(self) -> None:
        """Gives back the process and the memory. A later job starts again."""
        self.runner.stop()
        self._epoch = self._last_session = None
        self.environment = Environment()
        self._overlaid = {}

    def check_environment(self, family: str, unlisted_code: object) -> None:
        """Forgets the server and its replies if something outside the tree that they rest on has changed."""
        session = self.runner.session or self._last_session
        is_other = self._unlisted_code.get(family, unlisted_code) != unlisted_code
        self._unlisted_code[family] = unlisted_code
        if session and (is_other or session.environment_changed()):
            self.runner.stop()
            self._last_session = None
            self.environment = Environment()
            self._overlaid = {}
            self._epoch = self._epoch and _Epoch(self._epoch.tree, self._epoch.stamps)

    def _begin_with(self, session: ServerSession) -> None:
        """Who waits for the first session has its environment already. A later one may be set up in another way."""
        earlier = self.environment
        self.environment = Environment() if self._last_session else earlier
        self.environment.setup, self.environment.named = session.environment.setup, session.environment.named
        # What an earlier session said must not be saved as this one's, unless it holds here.
        if self._epoch and self.environment.setup and not self.environment.takes_over(earlier):
            self._epoch.replies = {}
        self._last_session = session

    def _epoch_for(self, tree: Tree) -> _Epoch | None:
        """None for a tree that the server has already moved on from."""
        epoch = self._epoch
        if epoch and tree.generation <= epoch.tree.generation:
            return epoch if tree.generation >= epoch.first_generation else None
        launch = self.runner.launch
        stamps = {
            path: stamp
            for path, stamp in tree.stamps.items()
            if launch.concerns(path) or tree.language_of(path) in launch.languages
        }
        if epoch and stamps == epoch.stamps and tree.paths == epoch.tree.paths:
            epoch.tree = tree
        else:
            self._epoch = _Epoch(tree, stamps)
        return self._epoch

    def _recall(self, epoch: _Epoch, job: QueryJob[T], places: Sequence[Place]) -> list[Place]:
        replies = self._overlaid if isinstance(job.query, Overlaid) else epoch.replies
        missing: list[Place] = []
        for place in places:
            if (reply := replies.get((job.query, place))) is None:
                missing.append(place)
            else:
                job.results[place] = reply
        return missing

    async def _run(self, epoch: _Epoch, job: QueryJob[T], places: list[Place]) -> None:
        try:
            if isinstance(job.query, Overlaid):
                await self._run_alone(epoch, job, places)
                return
            async with anyio.create_task_group() as chunks:
                for chunk in _chunks(places, job.query.chunk_size, self.runner.launch.server.files_at_once):
                    # The semaphore is first come, first served, and a job queues one chunk at a time.
                    await job.lanes.acquire()
                    await self._lanes.acquire()
                    chunks.start_soon(self._run_chunk, epoch, job, chunk)
        finally:
            self.jobs -= 1
            self.used_at = anyio.current_time()
            job.done.set()

    async def _run_alone(self, epoch: _Epoch, job: QueryJob[T], places: list[Place]) -> None:
        """Each chunk has the server to itself. Other jobs get their turns in between."""
        for chunk in _chunks(places, job.query.chunk_size, job.query.chunk_size):
            async with self._taking_all_lanes, AsyncExitStack() as lanes:
                for _ in range(_LANES):
                    await lanes.enter_async_context(self._lanes)
                if job.abandoned:
                    return
                await self._settle(epoch, job, chunk, remember=False)
                self._keep_overlaid(job, chunk)
                if self.runner.launch.server.on_change == "restart":
                    self.runner.stop()
            job.on_advance()

    def _keep_overlaid(self, job: QueryJob[T], places: list[Place]) -> None:
        if len(self._overlaid) > _MOST_CACHED_PLACES // 4:
            self._overlaid = {}
        if isinstance(query := job.query, Overlaid) and query.identity is not None:
            replies = ((place, job.results[place]) for place in places)
            self._overlaid.update(
                ((job.query, place), reply) for place, reply in replies if not isinstance(reply, Fault)
            )

    async def _run_chunk(self, epoch: _Epoch, job: QueryJob[T], places: list[Place]) -> None:
        try:
            while places := self._recall(epoch, job, places):
                keys = [(job.query, place) for place in places]
                if asked := next((epoch.in_flight[key] for key in keys if key in epoch.in_flight), None):
                    await asked.wait()
                    continue
                asked = anyio.Event()
                epoch.in_flight.update(dict.fromkeys(keys, asked))
                try:
                    await self._settle(epoch, job, places)
                finally:
                    for key in keys:
                        del epoch.in_flight[key]
                    asked.set()
                break
            job.on_advance()
        finally:
            self._lanes.release()
            job.lanes.release()

    async def _settle(self, epoch: _Epoch, job: QueryJob[T], places: list[Place], *, remember: bool = True) -> None:
        try:
            replies = await self._ask_with_retries(epoch, job, places)
        except Fault as fault:
            replies = [fault] * len(places)
        except Exception as error:  # noqa: BLE001 - it would end the task group, and every server with it
            _log.exception("asking %s", self.runner.launch.name)
            self.runner.stop()
            job.hopeless = Fault("internal_error", f"codebridge failed: {error!r}", "report it with the log")
            replies = [job.hopeless] * len(places)
        for place, reply in zip(places, replies, strict=True):
            job.results[place] = reply
            if remember and not isinstance(reply, Fault):
                epoch.remember(job.query, place, reply)

    async def _ask_with_retries(self, epoch: _Epoch, job: QueryJob[T], places: list[Place]) -> Sequence[T | Fault]:
        """Retries take turns and hold new chunks back, so that a place that kills the server fails only its own."""
        async with self._retrying:
            pass
        with suppress(Breakdown):
            return await self._ask(epoch, job, places)
        async with self._retrying:
            for _ in range(ATTEMPTS - 2):
                with suppress(Breakdown):
                    return await self._ask(epoch, job, places)
            return await self._ask(epoch, job, places)

    async def _ask(self, epoch: _Epoch, job: QueryJob[T], places: list[Place]) -> Sequence[T | Fault]:
        if job.hopeless or epoch is not self._epoch:
            raise job.hopeless.with_traceback(None) if job.hopeless else outdated()
        try:
            session = await self.runner.session_for(epoch.tree, epoch.stamps)
            if self._last_session is not session:
                self._begin_with(session)
        except Fault as fault:
            job.hopeless = None if isinstance(fault, Breakdown) else fault
            raise
        try:
            replies = await epoch.checker_for(session).ask(job.query, places)
        except Breakdown as fault:
            self.runner.blame(session, fault)
            if epoch is self._epoch:
                raise
            raise outdated() from fault
        self.runner.credit()
        if epoch is not self._epoch:
            raise outdated()
        return replies


def _chunks(places: list[Place], size: int, most_files: int) -> Iterator[list[Place]]:
    chunk: list[Place] = []
    files = 0
    for place in places:
        new_file = not chunk or chunk[-1].path != place.path
        if len(chunk) == size or (new_file and files == most_files):
            yield chunk
            chunk, files, new_file = [], 0, True
        chunk.append(place)
        files += new_file
    yield chunk
