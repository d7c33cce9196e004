"""Which of the Go toolchains on this machine a tree needs, and which one built gopls. Nothing is downloaded."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from glob import escape, glob
from typing import NamedTuple

from bridge.base import executables
from bridge.servers import disk
from bridge.servers.plan import ServerProject
from bridge.servers.programs import lies_in

_VERSION = re.compile(r"(\d+)\.(\d+)(?:(beta|rc|\.)(\d+))?")
_STAGES = (None, "beta", "rc", ".")
"""In Go's order: 1.23 comes before 1.23rc1, and that before 1.23.0."""
_SETTINGS = ("GOMODCACHE", "GOVERSION", "GOROOT", "GOENV", "GOHOSTOS", "GOHOSTARCH")


class GoVersion(NamedTuple):
    language: tuple[int, int]
    release: tuple[int, int]
    text: str

    @classmethod
    def within(cls, text: str) -> "GoVersion | None":
        if found := _VERSION.search(text):
            return cls((int(found[1]), int(found[2])), (_STAGES.index(found[3]), int(found[4] or 0)), found[0])
        return None


class GoToolchain(NamedTuple):
    version: GoVersion
    root: str
    variables: dict[str, str]
    """What makes a process use it. Empty for the one that is first on PATH."""


def go_settings(project: ServerProject) -> dict[str, str]:
    """Those of the `go` that is first on PATH."""
    try:
        return json.loads(project.run("go", "env", "-json", *_SETTINGS) or "")
    except ValueError:
        raise project.needs("go", "install Go from https://go.dev/dl") from None


def best_toolchain(project: ServerProject, settings: dict[str, str], wanted: Iterable[GoVersion]) -> GoToolchain:
    """The one on PATH if that will do, or else the oldest of those that meet the most of what is wanted."""
    if not (usual := GoVersion.within(settings.get("GOVERSION", ""))):
        raise project.needs("Go 1.18 or later", "install it from https://go.dev/dl")
    toolchains = [GoToolchain(usual, settings["GOROOT"], {})]
    if unmet := [version for version in wanted if version > usual]:
        toolchains += sorted(_others(project, settings), key=lambda each: each.version)
    return max(toolchains, key=lambda each: sum(version <= each.version for version in unmet))


def built_with(project: ServerProject) -> GoVersion | None:
    """gopls has the parser and the type checker of the Go that compiled it."""
    said = project.run(project.program, "version", "-json") if project.program else None
    found = re.search(r'"GoVersion":\s*"([^"]*)"', said or "")
    return GoVersion.within(found[1]) if found else None


def _others(project: ServerProject, settings: dict[str, str]) -> Iterator[GoToolchain]:
    """Those that `go` has downloaded into the module cache, and those further along PATH or in the usual homes."""
    search_path = project.launch.search_path
    name = f"toolchain@*.{settings['GOHOSTOS']}-{settings['GOHOSTARCH']}"
    downloaded = glob(os.path.join(escape(settings["GOMODCACHE"]), "golang.org", name, "bin"))
    for folder in (*downloaded, *search_path.split(os.pathsep)):
        program = executables.find("go", folder)
        if program and (project.launch.trusted or not lies_in(program, project.roots)):
            programs = os.path.dirname(os.path.realpath(program))
            root = os.path.dirname(programs)
            if version := GoVersion.within(disk.read_text(os.path.join(root, "VERSION"))):
                yield GoToolchain(version, root, {"GOROOT": root, "PATH": programs + os.pathsep + search_path})
