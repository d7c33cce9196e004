"""Owns every server: one for each name, set of roots and toolchain, stopped when idle or when memory runs short."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Self

import anyio
from anyio.abc import TaskGroup

from bridge.base.analysis import Tree
from bridge.base.config import Config, Resources
from bridge.base.records import Progress
from bridge.base.results.status import ServerStatus
from bridge.base.roots import Roots
from bridge.servers.faults import Fault
from bridge.servers.launch import Launch
from bridge.servers.process import resident_mb

# The protocol's types take longer to import than all the rest of the daemon, and indexing need not wait for them.
if TYPE_CHECKING:
    from bridge.servers.analyzer import Analyzer
    from bridge.servers.service import Service

_SWEEP_SECONDS = 5.0
_RETIRED_SECONDS = 600.0
_MOST_ALIKE = 3
"""How many servers of one name the same roots may have, for clients whose toolchains differ."""


class Supervisor(anyio.AsyncContextManagerMixin):
    _tasks: TaskGroup

    def __init__(self, cache_folder: str) -> None:
        self._cache_folder = cache_folder
        self._services: list[Service] = []
        self._retired: list[Service] = []
        """Idle, or replaced by a change of configuration. A query that is under way may still use them."""
        self._resources = Resources()

    @asynccontextmanager
    async def __asynccontextmanager__(self) -> AsyncGenerator[Self]:
        failure: Exception | None = None
        async with anyio.create_task_group() as self._tasks:
            self._tasks.start_soon(self._sweep_regularly)
            try:
                yield self
            except Exception as error:  # noqa: BLE001 - raised below, where the task group cannot wrap it
                failure = error
            self._tasks.cancel_scope.cancel()
        if failure:
            raise failure

    def analyzer(
        self,
        tree: Tree,
        language: str,
        config: Config,
        search_path: str,
        deadline: float,
        on_progress: Callable[[Progress], None] | None = None,
        stand_in: str | None = None,
        unlisted_code: object = None,
    ) -> "Analyzer":
        """A server that is to stand in for the language's own does so only if it is installed.

        It is started anew once `unlisted_code`, the state of the files outside the index that it reads, is another.
        """
        from bridge.servers.analyzer import Analyzer

        name = config.languages[language].server
        if stand_in and Launch.of(stand_in, tree.roots, config, search_path).programs:
            name = stand_in
        service = self._service(tree.roots, language, name, config, search_path)
        if not isinstance(service, Fault):
            service.check_environment(config.family_of(language), unlisted_code)
        compiler = bool(name) and config.servers[name].compiler
        return Analyzer(service, tree, language, deadline, on_progress, server=name, compiler=compiler)

    def prestart(self, roots: Roots, paths: Sequence[str], language: str, config: Config, search_path: str) -> None:
        """Starts the language's server in the background. A failure is reported by the first query to meet it."""

        async def start(service: "Service") -> None:
            with suppress(Exception):
                await service.runner.prestart(paths)

        name = config.languages[language].server
        if not isinstance(service := self._service(roots, language, name, config, search_path), Fault):
            self._tasks.start_soon(start, service)

    def statuses(self, roots: Roots) -> list[ServerStatus]:
        statuses: list[ServerStatus] = []
        for service in self._services:
            runner, name = service.runner, service.runner.launch.name
            if runner.launch.roots == roots and runner.state != "stopped":
                pid = runner.session.pid if runner.session and runner.state != "failed" else None
                rss_mb = resident_mb(pid) if pid else 0
                language = runner.launch.language
                statuses.append(ServerStatus(name=name, language=language, state=runner.state, pid=pid, rss_mb=rss_mb))
        return statuses

    def _service(self, roots: Roots, language: str, name: str, config: Config, search_path: str) -> "Service | Fault":
        from bridge.servers.service import Service

        self._resources = config.resources
        if not name:
            fix = f"name a server under [languages.{language}] in servers.toml"
            return Fault("no_server", f"no server is configured for {language}, so only its syntax was read", fix)
        launch = Launch.of(name, roots, config, search_path)
        if not launch.programs:
            return launch.missing()
        service = next((each for each in self._services if each.runner.launch == launch), None)
        if service is None:
            self._make_room_for(launch)
            self._services.append(service := Service(launch, self._cache_folder, self._tasks))
        service.runner.launch, service.used_at = launch, anyio.current_time()
        return service

    def _make_room_for(self, launch: Launch) -> None:
        """Another client's server stays, so that clients that differ do not restart a server in turn."""
        others: list[Service] = []
        for service in sorted(self._services, key=lambda service: -service.used_at):
            older = service.runner.launch
            if (older.roots, older.name) != (launch.roots, launch.name):
                continue
            if launch.supersedes(older) or len(others) == _MOST_ALIKE - 1:
                self._retire(service)
            else:
                others.append(service)
        self._stop_retired()

    def _retire(self, service: "Service") -> None:
        self._services.remove(service)
        self._retired.append(service)

    def _stop_retired(self) -> None:
        for service in self._retired:
            if not service.jobs:
                service.release()

    def _is_idle(self, service: "Service") -> bool:
        return not service.jobs and anyio.current_time() - service.used_at > self._resources.idle_seconds

    async def _sweep_regularly(self) -> None:
        while True:
            await anyio.sleep(_SWEEP_SECONDS)
            for service in list(filter(self._is_idle, self._services)):
                self._retire(service)
            self._stop_retired()
            recently = anyio.current_time() - _RETIRED_SECONDS
            self._retired = [service for service in self._retired if service.jobs or service.used_at > recently]
            self._keep_to_budget()

    def _keep_to_budget(self) -> None:
        """Stops the least recently used servers while all together are over it, but none that is at work."""
        services = sorted(self._services, key=lambda service: service.used_at)
        sizes = [resident_mb(service.runner.session.pid) if service.runner.session else 0 for service in services]
        excess = sum(sizes) - self._resources.memory_mb
        for service, size in zip(services, sizes, strict=True):
            if excess > 0 and not service.jobs and anyio.current_time() - service.used_at > _SWEEP_SECONDS:
                service.release()
                excess -= size
