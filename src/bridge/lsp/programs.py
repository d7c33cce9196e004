"""Where a server's program may be."""

import os
import sysconfig
from collections.abc import Sequence
from glob import escape, glob

from bridge import executables
from bridge.config import Server
from bridge.model import environment
from bridge.model.folders import data_folder
from bridge.model.spelling import folded, real_path

FINISHED = ".installed"
"""Written last into a server's folder. A folder without it is what an interrupted installation left."""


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
