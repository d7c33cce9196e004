"""Answers requests for any number of roots, and sees to it that no answer outlives the files it was made from."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from bridge.base.records import Answer
from bridge.semantics.kept.keeper import Memory
from bridge.semantics.pacing import all_of
from bridge.service.filling import Filler, Quiet

if TYPE_CHECKING:
    from bridge.features.common.query import Query
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from functools import partial
from typing import Self, get_args

import anyio
from anyio.to_thread import run_sync
from msgspec.structs import replace

from bridge.base import config as configuration
from bridge.base import environment, limits, system
from bridge.base.config import Config
from bridge.base.records import Gap, Progress, Result
from bridge.base.results.status import StatusAnswer
from bridge.base.roots import Roots
from bridge.base.verbs import VERBS, Index, Patching, Request, listed
from bridge.features.common.query import Query
from bridge.features.common.status import daemon_status
from bridge.index.cache import DocumentCache
from bridge.index.project import Project
from bridge.index.snapshot import Snapshot
from bridge.index.store.database import DamagedError
from bridge.semantics.caveats import Caveats
from bridge.semantics.host import Host
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope, checked_roots, tree_path
from bridge.semantics.servers import Servers
from bridge.servers.supervisor import Supervisor
from bridge.service import applying, batches
from bridge.service.watcher import keep_warm

_ATTEMPTS = 3
_MOST_PROJECTS = 16
_MOST_FULL_GRAPHS = 3
_IDLE_PROJECT_SECONDS = 1800
# An answer made this quickly overlaps an edit so briefly that only the files it read are checked again.
_BRIEF_SECONDS = 0.25
_LONG_SECONDS = 1
_CHANGED = "changed_during_query"
_NEED_SERVERS = frozenset(
    {"callers", "references", "callees", "implementations", "trace", "impact", "tests", "check"}
    | {name for name, verb in VERBS.items() if issubclass(verb, Patching)}
)

OnProgress = Callable[[Progress], None] | None


class Engine(anyio.AsyncContextManagerMixin):
    def __init__(self, cache_folder: str, *, shared: bool) -> None:
        self._cache_folder = cache_folder
        self._shared = shared
        self._projects: dict[Roots, Project] = {}
        self._fillers: dict[Roots, Filler] = {}
        self._quiet = Quiet()
        self._documents = DocumentCache()

    @asynccontextmanager
    async def __asynccontextmanager__(self) -> AsyncGenerator[Self]:
        async with Supervisor(self._cache_folder) as self._supervisor, anyio.create_task_group() as self._tasks:
            try:
                yield self
            finally:
                for project in self._projects.values():
                    project.close()
                self._tasks.cancel_scope.cancel()

    async def answer(self, request: Request, on_progress: OnProgress = None) -> Answer[Any]:
        with environment.acting_for(request.variables), self._quiet.question():
            undone = (
                await run_sync(applying.recover, self._cache_folder)
                if applying.is_under_way(self._cache_folder)
                else []
            )
            answer = await self._answer(request, on_progress)
            return replace(answer, notes=(*undone, *answer.notes)) if undone else answer

    async def _answer(self, request: Request, on_progress: OnProgress) -> Answer[Any]:
        deadline = anyio.current_time() + request.verb.timeout
        config = configuration.load(request.config_path)
        project = self._project(checked_roots(request.roots))
        include = [tree_path(project.roots, glob) for glob in listed(request.verb.include)]

        def on_listed(paths: list[str]) -> None:
            if project.indexer.snapshot is None:
                self._prestart(request, project.roots, config, paths)

        async def fresh() -> Snapshot | None:
            with anyio.move_on_at(max(deadline, anyio.current_time() + _BRIEF_SECONDS)):
                return await project.snapshot(config, include, on_progress, on_listed)
            return None

        filler, verb = self._fillers[project.roots], request.verb
        unfilled = (
            await filler.fill_and_save(request, fresh, deadline, on_progress)
            if isinstance(verb, Index) and verb.graph
            else []
        )
        if verb.verb_name() in _NEED_SERVERS:
            filler.follow(request)
        answer: Answer[Any] | None = None
        snapshot = await fresh()
        for attempt in range(1, _ATTEMPTS + 1):
            if snapshot is None or (answer and anyio.current_time() >= deadline):
                break
            memory = Memory(filler.store, [])
            try:
                answer, is_current = await self._in_parts(
                    project, request, partial(self._query, request, snapshot, deadline, memory, on_progress)
                )
            except DamagedError:
                if attempt == _ATTEMPTS:
                    raise
                await project.discard(snapshot)
                snapshot = await fresh()
                continue
            # A root that has gone reads as an empty tree.
            checked_roots(request.roots)
            now = snapshot if is_current and not memory.has_news else await fresh()
            is_unchanged = bool(now and not _differ(snapshot, now, answer))
            memory.store.add(memory.used if is_unchanged else ())
            if is_current or is_unchanged:
                return replace(answer, complete=False, gaps=(*answer.gaps, *unfilled)) if unfilled else answer
            snapshot = now
        return _outdated(answer) if answer else self._pending(request, project, _indexing(project))

    async def _in_parts(
        self, project: Project, request: Request, new_query: Callable[[], Query]
    ) -> tuple[Answer[Any], bool]:
        """The parts of a batch take turns, so each gets its share of the time."""
        verb = request.verb
        if not (isinstance(verb, batches.Batch) and (parts := await batches.parts_of(new_query().reader, verb))):
            return await self._attempt(project, request, new_query())
        answers: dict[int, Answer[Any]] = {}

        async def attempt(number: int) -> None:
            answers[number], _ = await self._attempt(project, replace(request, verb=parts[number]), new_query())

        await all_of([partial(attempt, number) for number in range(len(parts))])
        return batches.joined(verb, parts, [answers[number] for number in range(len(parts))]), False

    async def _attempt(self, project: Project, request: Request, query: Query) -> tuple[Answer[Any], bool]:
        """An answer, and whether it needs no second look at the whole tree."""
        verb, started = request.verb, anyio.current_time()
        try:
            with anyio.move_on_at(max(query.reader.deadline, started) + limits.LATE_SECONDS):
                answer = await handler_of(verb.verb_name())(query, verb)
                is_brief = anyio.current_time() - started < _BRIEF_SECONDS
                return answer, is_brief and project.is_untouched(query.snapshot, query.reader.documents)
            fix = "raise --timeout, or ask about fewer symbols or within a folder"
            gap = Gap(language="", reason="timeout", detail="there was too much to go through in time", fix=fix)
            return self._pending(request, project, gap), True
        finally:
            query.reader.close()
            del query
            if anyio.current_time() - started > _LONG_SECONDS:
                system.release_freed_memory()

    def _query(
        self, request: Request, snapshot: Snapshot, deadline: float, memory: Memory, on_progress: OnProgress = None
    ) -> Query:
        host = Host(self._tasks, self._shared, on_progress, memory)
        scope = Scope.of(snapshot, request.verb)
        reader = Reader(snapshot, scope, Caveats([*snapshot.notes, *scope.notes]), deadline)
        return Query(reader, Servers(self._supervisor, snapshot, request.search_path, deadline, on_progress), host)

    def _project(self, roots: Roots) -> Project:
        now = anyio.current_time()
        if not (project := self._projects.pop(roots, None)):
            project = Project(roots, self._cache_folder, self._documents, self._tasks)
            filler = self._fillers[roots] = Filler(project, self._query, self._quiet)
            if self._shared:
                self._tasks.start_soon(filler.when_idle)
                self._tasks.start_soon(keep_warm, project)
        project.last_used = now
        for other in list(self._projects.values()):
            load = sum(filler.store.load for filler in self._fillers.values())
            is_crowded = len(self._projects) >= _MOST_PROJECTS or load > _MOST_FULL_GRAPHS
            if is_crowded or now - other.last_used > _IDLE_PROJECT_SECONDS:
                self._projects.pop(other.roots).retire()
                self._fillers.pop(other.roots).follow(None)
        self._projects[roots] = project
        return project

    def _prestart(self, request: Request, roots: Roots, config: Config, paths: list[str]) -> None:
        """Let the server of a repository that is nearly all one language load while the index is being built."""
        languages = Counter(filter(None, map(config.language_of, paths)))
        for language, count in languages.most_common(1):
            if request.verb.verb_name() in _NEED_SERVERS and count > max(0.8 * languages.total(), 100):
                self._supervisor.prestart(roots, paths, language, config, request.search_path)

    def _pending(self, request: Request, project: Project, gap: Gap) -> Answer[Any]:
        envelope: dict[str, Any] = {"root": str(project.roots), "complete": False, "notes": (), "gaps": (gap,)}
        answer_type = request.verb.answer_type()
        result_type: type[Result] = next(iter(get_args(answer_type)), Result)
        asked = listed(getattr(request.verb, "symbols", ())) or [request.verb.verb_name()]
        results = tuple(result_type(query=text, status="pending") for text in asked)
        if answer_type is not StatusAnswer:
            return Answer(results=results, **envelope)
        servers = tuple(self._supervisor.statuses(project.roots))
        daemon = daemon_status(shared=self._shared)
        return StatusAnswer(
            results=results,
            daemon=daemon,
            files=project.indexer.progress.done,
            symbols=0,
            languages={},
            servers=servers,
            trusted=False,
            **envelope,
        )


def _indexing(project: Project) -> Gap:
    progress = project.indexer.progress
    detail = f"the index is still being built ({progress.done} of {progress.total} files)"
    return Gap(language="", reason="indexing", detail=detail, fix="ask again: indexing goes on")


def _differ(then: Snapshot, now: Snapshot, answer: Answer[Any]) -> bool:
    """Whether the files changed in a way that could change this answer. A log or a note being written does not."""
    was_seen = any(gap.reason == _CHANGED for gap in answer.gaps)
    return now is not then and (now.stamps != then.stamps or was_seen or not then.settings_hold())


def _outdated(answer: Answer[Any]) -> Answer[Any]:
    gap = Gap(language="", reason=_CHANGED, detail="files kept changing while this was answered", fix="ask again")
    return replace(answer, complete=False, gaps=(*(other for other in answer.gaps if other.reason != _CHANGED), gap))


def handler_of(verb_name: str) -> "Callable[[Query, Any], Awaitable[Answer[Any]]]":
    """The function of the verb's name, in the module of its name, imported when it is first asked."""
    return getattr(import_module(f"bridge.features.{verb_name}"), verb_name)
