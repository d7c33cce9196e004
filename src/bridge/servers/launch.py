"""All that decides which process serves a language. When any of it changes, the server is started anew."""

import os
import re
from dataclasses import dataclass, field
from fnmatch import translate
from functools import cached_property

from bridge.base import environment
from bridge.base.config import Config, LanguageTable, Server
from bridge.base.roots import Roots
from bridge.servers import disk, programs, toolchains
from bridge.servers.faults import Fault
from bridge.servers.programs import candidates, installed_env

# These describe whatever the client's shell was last used for, not this project.
_NOT_INHERITED = frozenset(
    {"VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "TY_CONFIG_FILE", "TY_UV", "GOFLAGS", "GOWORK"}
)


@dataclass(frozen=True)
class Launch:
    name: str
    server: Server
    roots: Roots
    languages: dict[str, LanguageTable]
    """Those that the server serves."""
    relatives: tuple[LanguageTable, ...]
    """Those whose files can change its answers: the families of `languages`."""
    trusted: bool
    program: tuple[str, disk.Stamp] | None
    """The first of `programs`, and its state on disk."""
    facts: dict[str, str]
    """The tools and variables that can change its answers. Clients that differ in anything else share it."""
    programs: tuple[str, ...] = field(compare=False)
    search_path: str = field(compare=False)
    """The client's PATH, and then the usual homes of the server's toolchain."""
    variables: dict[str, str] = field(compare=False, repr=False)
    """All of the client's."""

    @classmethod
    def of(cls, name: str, roots: Roots, config: Config, search_path: str) -> "Launch":
        server = config.servers[name]
        languages = config.served_by(name)
        families = {config.family_of(key) for key in languages}
        relatives = tuple(language for key, language in config.languages.items() if config.family_of(key) in families)
        untrusted = [folder for folder in roots.folders if not config.trusts(folder)]
        variables = {**environment.variables(), "PATH": search_path}
        needed = toolchains.toolchains_of(languages)
        search_path = toolchains.with_homes(search_path, needed, untrusted)
        programs = candidates(name, server, search_path, untrusted)
        program = (os.path.realpath(programs[0]), disk.stamp(programs[0])) if programs else None
        facts, trusted = toolchains.deciding_facts(search_path, needed), not untrusted
        return cls(name, server, roots, languages, relatives, trusted, program, facts, programs, search_path, variables)

    def supersedes(self, older: "Launch") -> bool:
        """Whether the clients that asked for the older one would now be given this, as after a change of settings."""
        names = ["CODEBRIDGE_SERVERS"]
        if (self.server, self.languages, self.trusted) == (older.server, older.languages, older.trusted):
            names += ["CODEBRIDGE_DATA", "PATH", toolchains.ONLY_PATH, *self.facts]
        return all(self.variables.get(name) == older.variables.get(name) for name in names)

    @property
    def language(self) -> str:
        """The first that it serves. A server that no language has chosen goes by its own name."""
        return next(iter(self.languages), self.name)

    def serves(self, path: str) -> bool:
        return path.endswith(self._extensions)

    def is_manifest(self, path: str) -> bool:
        return self._manifests.match(path.rpartition("/")[2]) is not None

    def concerns(self, path: str) -> bool:
        return path.endswith(self._related_extensions) or self.is_manifest(path)

    def language_id(self, path: str) -> str:
        extension = path[path.rfind(".") :]
        names = (name for name, language in self.languages.items() if extension in language.extensions)
        return self.server.language_ids.get(extension) or next(names, self.language)

    def missing(self, why: str = "is not installed") -> Fault:
        install = f"codebridge servers install {self.language}"
        by_hand = f"install {self.server.command[0]}, or correct servers.{self.name}.command in servers.toml"
        return Fault("server_missing", f"{self.name} {why}", install if self.server.install else by_hand)

    def environment(self, program: str, planned: dict[str, str] | None = None) -> dict[str, str]:
        inherited = {name: value for name, value in self.variables.items() if name not in _NOT_INHERITED}
        with environment.acting_for(self.variables):
            ours = {"PATH": self.search_path, **installed_env(self.name, self.server, program), **(planned or {})}
        return inherited | ours | self.server.env

    async def working_program(self) -> str:
        """The first program that is shown to run. A name on PATH may be a proxy with nothing behind it."""
        probe, objections = self.server.probe, list[str]()
        for program in self.programs:
            if probe is None or probe.command[0] != self.server.command[0]:
                return program
            if not (objection := await programs.objection(probe, program, self.environment(program), os.sep)):
                return program
            objections.append(f"{program} {objection}")
        if not objections:
            raise self.missing()
        raise self.missing(f"is not installed: what is there does not work ({'; '.join(objections)})")

    @cached_property
    def _extensions(self) -> tuple[str, ...]:
        return tuple(extension for language in self.languages.values() for extension in language.extensions)

    @cached_property
    def _related_extensions(self) -> tuple[str, ...]:
        return tuple(extension for language in self.relatives for extension in language.extensions)

    @cached_property
    def _manifests(self) -> re.Pattern[str]:
        return re.compile("|".join(translate(glob) for each in self.relatives for glob in each.manifests) or "(?!)")
