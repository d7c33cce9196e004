"""Which servers a repository needs, and which of them are there. It builds no index and starts no server."""

import os
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import anyio

from bridge.base import config, environment
from bridge.base.errors import BridgeError, UsageError
from bridge.base.folders import cache_folder, config_path
from bridge.base.roots import Roots
from bridge.base.spelling import real_path
from bridge.index.files.sweeper import Sweeper
from bridge.index.listing import FileListing
from bridge.semantics.scope import checked_roots
from bridge.servers import toolchains
from bridge.servers.adapters import BUILDS
from bridge.servers.faults import Fault
from bridge.servers.install import provision
from bridge.servers.launch import Launch
from bridge.servers.plan import ServerBuild, ServerProject


class ServerRow(NamedTuple):
    languages: list[str]
    server: str
    state: Literal["installed", "missing", "outdated", "none"]
    program: str = ""
    fix: str = ""
    problem: str = ""
    untried: bool = False


class Inventory:
    def __init__(self, folders: Sequence[str], channels: Sequence[str] = ()) -> None:
        """With channels, servers are installed only through those."""
        provision.check_channels(channels)
        self._channels = channels
        self._folders = folders
        self._paths: dict[str, list[str]] = {}
        self._config = config.load(config_path())

    def rows(self, names: Sequence[str]) -> list[ServerRow]:
        """For these languages or servers, or else for the languages of the repository."""
        wanted: dict[str, list[str]] = {}
        for name in names or self._languages():
            server, languages = self._meaning_of(name)
            wanted[server] = list(dict.fromkeys(wanted.get(server, []) + languages))
            chosen = self._config.languages.get(name)
            if server and chosen and (beside := chosen.neighbours_server) and name not in wanted.setdefault(beside, []):
                wanted[beside].append(name)
        return [self._row(server, languages) for server, languages in wanted.items()]

    def install(self, server: str, report: Callable[[str], None]) -> None:
        launch = self._launch(server)
        untrusted = () if launch.trusted else launch.roots.folders
        search_path = toolchains.with_homes(environment.search_path(), toolchains.every_toolchain(), untrusted)
        with environment.acting_for({**environment.variables(), "PATH": search_path, **self._build(launch).variables}):
            provision.install(server, self._config.servers[server], report, self._channels)
        if (row := self._row(server, [])).state != "installed":
            raise BridgeError(f"{server} was installed, but still cannot be used: {row.problem}")

    def can_install(self, server: str) -> bool:
        return self._config.servers[server].install is not None

    def _languages(self) -> list[str]:
        counts: Counter[str] = Counter()
        for folder in checked_roots(self._folders).folders:
            counts.update(filter(None, map(self._config.language_of, self._paths_in(folder))))
        return [language for language, _ in counts.most_common()]

    def _paths_in(self, folder: str) -> list[str]:
        if folder not in self._paths:
            listing = FileListing(folder, os.path.join(cache_folder(), "empty.git"), Sweeper())
            listing.update()
            self._paths[folder] = listing.paths
        return self._paths[folder]

    def _meaning_of(self, name: str) -> tuple[str, list[str]]:
        languages, servers = self._config.languages, self._config.servers
        if name in languages:
            return languages[name].server, [name]
        if name in servers:
            return name, [key for key, language in languages.items() if language.server == name]
        known = [*(key for key, language in languages.items() if language.server), *servers]
        raise UsageError(f"{name!r} is neither a language nor a server. There are: {', '.join(known)}")

    def _row(self, server: str, languages: list[str]) -> ServerRow:
        if not server:
            return ServerRow(languages, "", "none")
        launch = self._launch(server)
        row = ServerRow(languages, server, "installed", untried=launch.server.untried)
        try:
            row = row._replace(program=anyio.run(launch.working_program))
        except Fault as fault:
            return row._replace(state="missing", fix=fault.fix, problem=fault.detail)
        if problem := self._build(launch, row.program).problem:
            return row._replace(state="outdated", fix=launch.missing().fix, problem=problem)
        return row

    def _launch(self, server: str) -> Launch:
        # With named languages this may run from the home folder, which is no repository to be wary of.
        folders = (folder for folder in map(real_path, self._folders) if not _holds_home(folder))
        return Launch.of(server, Roots(tuple(folders)), self._config, environment.search_path())

    def _build(self, launch: Launch, program: str = "") -> ServerBuild:
        if build := BUILDS.get(launch.name):
            roots = launch.roots
            paths = [roots.prefix(folder) + path for folder in roots.folders for path in self._paths_in(folder)]
            # Without its toolchain there is nothing to compare. Installing or asking then says what is missing.
            with tempfile.TemporaryDirectory(prefix="codebridge-") as scratch, suppress(Fault):
                return build(ServerProject(launch, paths, program, scratch))
        return ServerBuild({})


def _holds_home(folder: str) -> bool:
    return Roots((folder,)).relative(os.path.realpath(os.path.expanduser("~"))) is not None
