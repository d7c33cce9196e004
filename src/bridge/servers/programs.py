"""Where a server's program may be, and whether it is the one that is wanted."""

import os
import re
import subprocess
import sysconfig
from collections.abc import Mapping, Sequence
from glob import escape, glob

import anyio

from bridge.base import environment, executables
from bridge.base.config import Probe, Server
from bridge.base.folders import data_folder
from bridge.base.spelling import folded, real_path

FINISHED = ".installed"
"""Written last into a server's folder. A folder without it is what an interrupted installation left."""

_SECONDS = 15


def install_folder(name: str, server: Server) -> str | None:
    return os.path.join(data_folder(), "servers", f"{name}-{server.install.version}") if server.install else None


def candidates(name: str, server: Server, search_path: str, untrusted: Sequence[str]) -> tuple[str, ...]:
    """Best first: the one that we installed, one that came with our own package, then those on PATH."""
    program = environment.expand_home(server.command[0])
    if os.path.dirname(program):
        return tuple(filter(None, [executables.find(program)]))
    ours = [*_installed_folders(name, server), sysconfig.get_path("scripts")]
    found = [path for folder in ours if (path := executables.find(program, folder))]
    for folder in search_path.split(os.pathsep):
        if (path := executables.find(program, folder)) and not lies_in(path, untrusted):
            found.append(path)
    return tuple(dict.fromkeys(found))


def installed_env(name: str, server: Server, program: str) -> dict[str, str]:
    """What the program needs in its environment if it is the one that we installed."""
    folder = install_folder(name, server)
    if folder is None or server.install is None or not lies_in(program, [folder]):
        return {}
    # Each channel lays the folder out in its own way, so a pattern may fit nothing.
    found = {key: _within(folder, pattern) for key, pattern in server.install.env.items()}
    return {key: os.pathsep.join(paths) for key, paths in found.items() if paths}


def safe_search_path(search_path: str, untrusted: Sequence[str]) -> str:
    """PATH without the folders through which a repository could have its own programs run."""
    folders = search_path.split(os.pathsep)
    return os.pathsep.join(folder for folder in folders if os.path.isabs(folder) and not lies_in(folder, untrusted))


def lies_in(path: str, folders: Sequence[str]) -> bool:
    prefixes = tuple(os.path.normcase(os.path.join(folder, "")) for folder in folders)
    forms = (os.path.abspath(path), os.path.realpath(path)) if prefixes else ()
    if any(folded(os.path.join(form, "")).startswith(tuple(map(folded, prefixes))) for form in forms):
        forms = (*forms, real_path(path))
    return any(os.path.normcase(os.path.join(form, "")).startswith(prefixes) for form in forms)


def _installed_folders(name: str, server: Server) -> list[str]:
    folder = install_folder(name, server)
    if folder is None or server.install is None or not os.path.exists(os.path.join(folder, FINISHED)):
        return []
    return [each for pattern in server.install.folders for each in _within(folder, pattern)]


def _within(folder: str, pattern: str) -> list[str]:
    return sorted(map(os.path.normpath, glob(os.path.join(escape(folder), pattern))))


async def objection(probe: Probe, program: str, environment: Mapping[str, str], folder: str) -> str | None:
    """What speaks against the program, as the rest of a sentence about it."""
    try:
        with anyio.fail_after(_SECONDS):
            command = executables.command([program, *probe.command[1:]], environment.get("PATH"))
            done = await anyio.run_process(command, env=environment, cwd=folder, stdin=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return "does not run"
    said = (done.stdout or done.stderr).decode(errors="replace")
    version = re.search(r"\d+(?:\.\d+)+", said)
    # A build from source may name no version, and is then taken to be recent.
    if probe.oldest and version and _numbers(version[0]) < _numbers(probe.oldest):
        return f"is version {version[0]}, and {probe.oldest} or later is needed"
    if re.search(probe.expect, said) is None:
        return f"is version {version[0]}, which does not fit" if version else "is another program"
    return None


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]
