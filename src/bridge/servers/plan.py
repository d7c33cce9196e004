"""What an adapter is given, and what it decides."""

import os
import posixpath
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from bridge.base import executables
from bridge.base.source import Place
from bridge.base.system import process_family
from bridge.servers import disk
from bridge.servers.faults import Fault
from bridge.servers.launch import Launch


class Limit(NamedTuple):
    """Something that makes answers about the files in a folder poorer."""

    folder: str
    note: str
    always: bool = False
    """It bears on every answer, not only on one that leaves a name unbound."""
    needs_import: bool = False
    """It bears only on the files that import a dependency."""

    @classmethod
    def not_installed(cls, folder: str, names: Sequence[str], fix: str) -> "Limit":
        names = list(dict.fromkeys(names))
        listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
        return cls(
            folder, f"dependencies are not installed ({listed}), so names that come from them are unbound: {fix}"
        )


class DependencyFolder(NamedTuple):
    """One outside the tree, or ignored, whose source files a server reads."""

    path: str
    suffixes: tuple[str, ...]
    otherwise: tuple[str, ...] = ()
    """Of the files that it reads where there are none of the first kind."""


@dataclass
class Plan:
    """How to start a server on a project. The user's own options and settings are merged over these."""

    arguments: list[str] = field(default_factory=list[str])
    env: dict[str, str] = field(default_factory=dict[str, str])
    options: dict[str, Any] = field(default_factory=dict[str, Any])
    settings: dict[str, Any] = field(default_factory=dict[str, Any])
    folders: dict[str, dict[str, Any]] = field(default_factory=dict[str, dict[str, Any]])
    """The workspace folders, each with the settings that are its own. The roots, if there are none."""
    files: dict[str, str] = field(default_factory=dict[str, str])
    """Files to write into the scratch folder first, by absolute path."""
    overlays: dict[str, str] = field(default_factory=dict[str, str])
    """JSON files of the repository, by absolute path, and the text that the server is to see in their place."""
    stand_ins: dict[str, dict[int, Place]] = field(default_factory=dict[str, dict[int, Place]], compare=False)
    """Those of `files` that declare what another language's code does. By line from 0, the name that is meant."""
    muted: frozenset[str] = frozenset()
    """The codes of diagnostics that our own arrangements would cause."""
    discarded: list[str] = field(default_factory=list[str])
    """Folders in the scratch folder that are empty at the start, and deleted at the end."""
    anchors: list[str] = field(default_factory=list[str], compare=False)
    """Files to keep open, for a server that loads only the projects of open files."""
    unanchored: dict[str, str] = field(default_factory=dict[str, str], compare=False)
    """The files that no anchor loads, each with a file whose opening does."""
    watched: list[str] = field(default_factory=list[str])
    """Files and folders outside the tree, whether they exist or not, whose change calls for a new start."""
    dependencies: list[DependencyFolder] = field(default_factory=list[DependencyFolder], compare=False)
    """An edit to one of their files calls for a new start too."""
    lists_all_it_reads: bool = False
    """Nothing else outside the tree shapes its replies, so they hold for a later run that finds these the same."""
    limits: list[Limit] = field(default_factory=list[Limit], compare=False)
    environment: list[str] = field(default_factory=list[str], compare=False)
    """For `doctor`: what was found, such as a virtual environment or a compilation database."""
    unserved: dict[str, Fault | None] = field(default_factory=dict[str, Fault | None], compare=False)
    """Why the server is not to be believed about the files in a folder. The innermost folder decides."""

    def fault_in(self, file: str) -> Fault | None:
        around = (folder for folder in self.unserved if contains(folder, file))
        return self.unserved.get(max(around, key=len, default=""))


class ServerBuild(NamedTuple):
    """How a server that is compiled on this machine has to be compiled, if it is to read a project."""

    variables: dict[str, str]
    """For the installer's environment."""
    problem: str = ""
    """Why the program that is there has to be compiled again."""


@dataclass(frozen=True)
class ServerProject:
    launch: Launch
    paths: Sequence[str]
    program: str
    scratch: str
    """A folder in our cache that no other running server uses."""

    @property
    def roots(self) -> tuple[str, ...]:
        return self.launch.roots.folders

    @property
    def sources(self) -> list[str]:
        return [path for path in self.paths if self.launch.serves(path)]

    def named(self, *globs: str) -> list[str]:
        """The files with such a name, the shallowest first."""
        endings = tuple(glob.rpartition("*")[2] for glob in globs)
        likely = (path for path in self.paths if path.endswith(endings))
        found = [path for path in likely if any(fnmatchcase(posixpath.basename(path), glob) for glob in globs)]
        return sorted(found, key=lambda path: path.count("/"))

    def file(self, path: str) -> str:
        return self.launch.roots.absolute(path)

    def folder_of(self, path: str) -> str:
        return os.path.dirname(self.file(path))

    def read(self, path: str) -> str:
        return disk.read_text(self.file(path))

    def run(self, tool: str, *arguments: str, seconds: float = 60, may_fail: bool = False) -> str | None:
        """What a tool of the language prints, when run outside the repository. None if it is missing or fails."""
        environment = self.launch.environment(self.program)
        try:
            process = subprocess.Popen(
                executables.command([tool, *arguments], environment["PATH"]),
                env=environment,
                cwd=self.scratch,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            with process, process_family(process.pid):
                output, _ = process.communicate(timeout=seconds)
        except (OSError, subprocess.TimeoutExpired):
            return None
        return output.decode(errors="replace") if may_fail or process.returncode == 0 else None

    def is_unindexed(self, folder: str) -> bool:
        """Whether the tree has none of the folder's files, and the folder holds no root."""
        inside = self.launch.roots.relative(folder)
        if any(contains(folder, root) for root in self.roots):
            return False
        return inside is None or not any(path.startswith(f"{inside}/") for path in self.paths)

    def advice(self, command: str, folder: str) -> str:
        shown = self.shown(folder)
        return f"run {command}" if shown == "." else f"run {command} in {shown}"

    def needs(self, tool: str, fix: str) -> Fault:
        return Fault("server_missing", f"{self.launch.name} needs {tool}, which is not on PATH or does not run", fix)

    def needs_trust(self, would: str) -> Fault:
        detail = f"{self.launch.name} was not started, since it would {would}"
        return Fault("untrusted", detail, "if you trust this repository, run: codebridge trust")

    def shown(self, file: str) -> str:
        """A path as answers write it."""
        relative = self.launch.roots.relative(file)
        return file if relative is None else relative or "."


def contains(folder: str, file: str) -> bool:
    return os.path.join(file, "").startswith(os.path.join(folder, ""))
