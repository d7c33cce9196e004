"""Keeps the search tables of one index as fresh as its snapshots, and builds them again when they are damaged."""

from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar
from weakref import WeakKeyDictionary

import anyio
from anyio import to_thread

from bridge.base import system, workers
from bridge.base.facts.passages import Passages
from bridge.base.records import Progress
from bridge.features.common.search import passages
from bridge.features.common.search.catalogue import Catalogue
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.index.store.database import MEMORY, DamagedError, UnwritableError
from bridge.index.store.index import IndexTables
from bridge.index.store.search import SearchTables
from bridge.index.store.versions import search_path, search_version
from bridge.semantics.host import Host
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

T = TypeVar("T")
_CHUNK_BYTES = 400_000
_FEW_FILES = 40
_MOST_WORKERS = 4
_PROGRESS_SECONDS = 0.2
_UNUSED_WORTH_REMOVING = 50


async def with_catalogue(reader: Reader, host: Host, work: Callable[[Catalogue], Awaitable[T]]) -> T | None:
    """None, with a gap, if the deadline comes before the tables are ready."""
    index = reader.snapshot.index
    upkeep = _upkeeps.get(index) or _upkeeps.setdefault(index, _Upkeep(index.database.path))
    for may_retry in (True, False):
        try:
            catalogue = await upkeep.catalogue(reader, host)
            return await work(catalogue) if catalogue else None
        except DamagedError:
            # If it is the main index that is damaged, the second try says so again, and the engine mends that.
            if not may_retry:
                raise
            upkeep.discard()
        except UnwritableError as error:
            if not may_retry:
                raise
            upkeep.keep_in_memory(f"{error}; the search tables are kept in memory")
    return None


class _Build:
    def __init__(self) -> None:
        self.done = anyio.Event()
        self.progress = Progress(stage="indexing words", done=0, total=0)
        self.error: Exception | None = None


class _Upkeep:
    def __init__(self, index_path: str) -> None:
        self._path = index_path if index_path == MEMORY else search_path(index_path)
        self._problem = ""
        self._tables: SearchTables | None = None
        self._build: _Build | None = None

    async def catalogue(self, reader: Reader, host: Host) -> Catalogue | None:
        if self._problem:
            reader.caveats.note(self._problem)
        made = _catalogues(reader.snapshot)
        while not (made and made[-1].tables is self._tables):
            if not self._build:
                self._build = _Build()
                host.tasks.start_soon(self._run, self._build, reader.snapshot, made)
            build = self._build
            if not await _wait(reader, host, build):
                return None
            if build.error:
                raise build.error
        return made[-1]

    def discard(self) -> None:
        if self._tables:
            self._tables.database.discard()
        self._tables = None

    def keep_in_memory(self, problem: str) -> None:
        self._path, self._problem, self._tables = MEMORY, problem, None

    async def _run(self, build: _Build, snapshot: Snapshot, made: list[Catalogue]) -> None:
        try:
            made.append(await self._update(build, snapshot))
        except Exception as error:  # noqa: BLE001
            # Whoever waits raises it. Raised here, it would end the engine.
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]  # pyright: ignore[reportUnknownVariableType, reportUnknownMemberType]
            build.error = error
        finally:
            self._build = None
            build.done.set()

    async def _update(self, build: _Build, snapshot: Snapshot) -> Catalogue:
        tables = self._tables = self._tables or await to_thread.run_sync(SearchTables, self._path, search_version())
        stored = tables.contents()
        live = {entry.digest: entry.content for entry in snapshot.entries.values()}
        if missing := {digest: content for digest, content in live.items() if digest not in stored}:
            await _add(tables, snapshot.index, missing, build)
            stored = tables.contents()
        # A content stays for as long as the main index has it, which may be for another worktree or branch.
        unused = [stored[digest][0] for digest in stored.keys() - live.keys() if not snapshot.index.content_of(digest)]
        if len(unused) >= _UNUSED_WORTH_REMOVING:
            await to_thread.run_sync(tables.remove, unused)
        return Catalogue(snapshot, tables, stored)


_upkeeps = WeakKeyDictionary[IndexTables, _Upkeep]()


@per_snapshot
def _catalogues(snapshot: Snapshot) -> list[Catalogue]:
    """The last is the current one, unless the tables were replaced."""
    return []


async def _wait(reader: Reader, host: Host, build: _Build) -> bool:
    while not build.done.is_set():
        with anyio.move_on_at(min(anyio.current_time() + _PROGRESS_SECONDS, reader.deadline)):
            await build.done.wait()
            break
        if reader.overdue:
            detail = f"the search tables are still being built ({build.progress.done} of {build.progress.total} files)"
            reader.caveats.gap("indexing", detail, "ask again: indexing goes on")
            return False
        if host.on_progress:
            host.on_progress(build.progress)
    return True


async def _add(tables: SearchTables, index: IndexTables, missing: dict[bytes, int], build: _Build) -> None:
    chunks = _chunks(index, missing)
    writing = anyio.Lock()

    async def store(digests: list[bytes], found: list[Passages]) -> None:
        async with writing:
            await to_thread.run_sync(tables.add, dict(zip(digests, found, strict=True)))
        build.progress = Progress(stage="indexing words", done=build.progress.done + len(digests), total=len(missing))

    async def keep_busy() -> None:
        async with workers.started(passages.__name__) as child:
            for chunk in chunks:
                tasks.start_soon(store, list(chunk), await child.ask(list(chunk.values()), list[Passages]))

    if len(missing) <= _FEW_FILES:
        for chunk in chunks:
            await store(list(chunk), [passages.passages_of(*job) async for job in paced(chunk.values())])
        return
    async with anyio.create_task_group() as tasks:
        for _ in range(min(system.cores(), _MOST_WORKERS, len(missing) // _FEW_FILES)):
            tasks.start_soon(keep_busy)


def _chunks(index: IndexTables, missing: dict[bytes, int]) -> Iterator[dict[bytes, passages.Job]]:
    chunk: dict[bytes, passages.Job] = {}
    size = 0
    for digest, content in missing.items():
        data, _ = index.body(content)
        chunk[digest] = data, index.facts(content)
        if (size := size + len(data)) >= _CHUNK_BYTES:
            yield chunk
            chunk, size = {}, 0
    if chunk:
        yield chunk
