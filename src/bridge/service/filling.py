"""Fills and saves the kept graph: when asked to, or while the daemon is idle. No answer depends on it."""

import logging
import math
from collections.abc import Awaitable, Callable, Generator
from contextlib import closing, contextmanager
from itertools import islice

import anyio

from bridge.base import environment
from bridge.base.errors import BridgeError
from bridge.base.records import Gap, Progress
from bridge.base.verbs import Request
from bridge.features.common.query import Query
from bridge.graph.source import is_small_tree
from bridge.graph.walks.filling import fill_file
from bridge.index.project import Project
from bridge.index.snapshot import Snapshot
from bridge.semantics.kept.keeper import Memory, restored
from bridge.semantics.kept.saving import save
from bridge.semantics.kept.store import Store
from bridge.semantics.pacing import paced

# What a slice worked out is kept once the files are seen not to have changed meanwhile.
_SLICE_SECONDS = 0.5
_QUIET_SECONDS = 2.0
# In multiples of the time that it took.
_REST_AFTER_SAVING = 30
_OF_SERVERS = ("server_missing", "server_failed", "timeout")
_log = logging.getLogger(__name__)

NewQuery = Callable[[Request, Snapshot, float, Memory], Query]
Fresh = Callable[[], Awaitable[Snapshot | None]]


class Filler:
    def __init__(self, project: Project, new_query: NewQuery, quiet: "Quiet") -> None:
        self.store = Store()
        self._project = project
        self._new_query = new_query
        self._quiet = quiet
        self._request: Request | None = None
        self._wanted = anyio.Event()
        self._next_save = 0.0
        self._at: tuple[int, list[str], int] = 0, [], 0
        """The generation of the snapshot that is being filled, its files, and how many are done."""

    def follow(self, request: Request | None) -> None:
        """The next idle time goes to the tree, as this request's client sees it. None lets a closed project go."""
        self._request = request
        self._wanted.set()

    async def when_idle(self) -> None:
        while not self._project.closed.is_set():
            await self._wanted.wait()
            with await self._quiet.until_disturbed(_QUIET_SECONDS) as idle:
                self._wanted = anyio.Event()
                try:
                    await self._in_background()
                except (BridgeError, OSError, InterruptedError) as error:
                    _log.info("not filling the graph of %s: %s", self._project.roots, error)
                except Exception:  # noqa: BLE001 - it would end the engine, and a question will meet it again
                    _log.exception("filling the graph of %s", self._project.roots)
            if idle.cancelled_caught:
                self._wanted.set()

    async def _in_background(self) -> None:
        project, request, last = self._project, self._request, self._project.indexer.snapshot
        if request and last and last.config.resources.fill_graph and is_small_tree(last):
            with environment.acting_for(request.variables):
                await self.fill(request, lambda: project.snapshot(last.config, project.include), math.inf, None)
        if request and last and self.store.revision != self.store.saved:
            await anyio.sleep_until(self._next_save)
            await restored(self.store, last)
            started = anyio.current_time()
            async for _ in paced(save(self.store, last)):
                pass
            self._next_save = anyio.current_time() + _REST_AFTER_SAVING * (anyio.current_time() - started)

    async def fill_and_save(
        self, request: Request, fresh: Fresh, deadline: float, on_progress: Callable[[Progress], None] | None
    ) -> list[Gap]:
        gaps = await self.fill(request, fresh, deadline, on_progress)
        if (last := self._project.indexer.snapshot) and self.store.revision != self.store.saved:
            await restored(self.store, last)
            # In one go, since another question could change what is half written.
            list(save(self.store, last))
        return gaps

    async def fill(
        self, request: Request, fresh: Fresh, deadline: float, on_progress: Callable[[Progress], None] | None
    ) -> list[Gap]:
        """Without a deadline it starts no server, and rests as long as it works. The gaps say what it left out."""
        is_asked, gaps = deadline < math.inf, dict[Gap, None]()
        snapshot = await fresh()
        while snapshot and not (self.store.is_full or self._project.closed.is_set()):
            started, memory = anyio.current_time(), Memory(self.store, [], is_filling=True)
            query = self._new_query(request, snapshot, deadline if is_asked else started + request.verb.timeout, memory)
            paths = _files(query, every=is_asked)
            done = self._at[2] if self._at[:2] == (snapshot.generation, paths) else 0
            with closing(query.reader):
                for path in islice(paths, done, None):
                    if not query.dependents.has_time() or anyio.current_time() > started + _SLICE_SECONDS:
                        break
                    await fill_file(query.graph, query.dependents, path)
                    done += query.dependents.has_time()
            gaps |= dict.fromkeys(gap for gap in query.caveats.gaps() if gap.reason in _OF_SERVERS)
            if (now := await fresh()) is snapshot:
                self.store.add(memory.used)
                self._at, self.store.filled = (snapshot.generation, paths, done), (snapshot.generation, done)
                if done == len(paths):
                    return list(gaps)
            if on_progress:
                on_progress(Progress(stage="filling the graph", done=done, total=len(paths)))
            if not query.dependents.has_time():
                break
            await anyio.sleep(0 if is_asked else anyio.current_time() - started)
            snapshot = now
        if self.store.is_full:
            detail = "the graph has reached its limit of memory, and questions work out the rest"
            return [Gap(language="", reason="too_wide", detail=detail, fix="give a smaller folder as --root")]
        return [Gap(language="", reason="timeout", detail="the graph is not yet whole", fix="raise --timeout")]


def _files(query: Query, *, every: bool) -> list[str]:
    """Tests last, since walks end there."""
    snapshot = query.snapshot
    config = snapshot.config
    running = {config.family_of(one.language) for one in query.servers.statuses() if one.state == "ready"}
    paths = (path for path in snapshot.entries if every or snapshot.family_of(path) in running)
    return sorted(paths, key=lambda path: (path in snapshot.state.tests, path))


class Quiet:
    """Tells when no question is under way, about any root."""

    def __init__(self) -> None:
        self._questions = 0
        self._since = 0.0
        self._scopes: set[anyio.CancelScope] = set()

    @contextmanager
    def question(self) -> Generator[None]:
        self._questions += 1
        while self._scopes:
            self._scopes.pop().cancel()
        try:
            yield
        finally:
            self._questions -= 1
            self._since = anyio.current_time()

    async def until_disturbed(self, seconds: float) -> anyio.CancelScope:
        """Waits for that long a quiet, and gives a scope that the next question cancels."""
        while (left := seconds if self._questions else self._since + seconds - anyio.current_time()) > 0:
            await anyio.sleep(left)
        self._scopes.add(scope := anyio.CancelScope())
        return scope
