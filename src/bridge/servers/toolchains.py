"""Finds the toolchains of `toolchains.toml`, also for a client that was started with a bare PATH."""

import os
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from glob import escape, glob
from pathlib import Path

import msgspec

from bridge.base import environment, executables
from bridge.base.config import Table
from bridge.servers.programs import lies_in, safe_search_path

ONLY_PATH = "CODEBRIDGE_ONLY_PATH"
"""If this variable is set, the usual homes are not searched."""

_SYSTEMS = {"darwin": ("macos", "unix"), "win32": ("windows",)}


class Toolchain(Table, frozen=True):
    """The data file describes the fields."""

    languages: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    variables: dict[str, str] = {}
    homes: dict[str, tuple[str, ...]] = {}
    stubs: dict[str, tuple[str, ...]] = {}


@cache
def every_toolchain() -> tuple[Toolchain, ...]:
    text = Path(__file__).with_suffix(".toml").read_bytes()
    return tuple(msgspec.toml.decode(text, type=dict[str, Toolchain]).values())


def toolchains_of(languages: Collection[str]) -> list[Toolchain]:
    return [each for each in every_toolchain() if not each.languages or not set(each.languages).isdisjoint(languages)]


def with_homes(search_path: str, toolchains: Sequence[Toolchain], untrusted: Sequence[str]) -> str:
    """PATH, then those of the usual homes that exist. No folder of an untrusted root is in it."""
    search_path = safe_search_path(search_path, untrusted)
    if environment.variables().get(ONLY_PATH):
        return search_path
    folders = [folder for folder in search_path.split(os.pathsep) if folder]
    for toolchain in toolchains:
        found = (folder for pattern in _for_this_system(toolchain.homes) for folder in _fitting(pattern))
        homes = [folder for folder in found if not lies_in(folder, untrusted)]
        stubs = _for_this_system(toolchain.stubs)
        hidden = [tool for tool in toolchain.tools if stubs and executables.find(tool, search_path) in stubs]
        before = [folder for folder in homes if any(executables.find(tool, folder) for tool in hidden)]
        folders = [*before[:1], *folders, *homes]
    return os.pathsep.join(dict.fromkeys(folders))


def deciding_facts(search_path: str, toolchains: Sequence[Toolchain]) -> dict[str, str]:
    """What of the client's environment can change these servers' answers, however that client spells it."""
    facts: dict[str, str] = {}
    for toolchain in toolchains:
        for name, default in toolchain.variables.items():
            facts[name] = os.path.normpath(environment.named_folder(name, default))
        for tool in toolchain.tools:
            # A version manager may give each shell a link of its own to the same program.
            facts[tool] = os.path.realpath(found) if (found := executables.find(tool, search_path)) else ""
    return facts


def newest_first(paths: Iterable[str]) -> list[str]:
    return sorted(paths, key=lambda path: ([int(number) for number in re.findall(r"\d+", path)], path), reverse=True)


def _for_this_system(table: dict[str, tuple[str, ...]]) -> list[str]:
    systems = ("any", *_SYSTEMS.get(sys.platform, ("linux", "unix")))
    return [each for system, listed in table.items() if system in systems for each in listed]


def _fitting(pattern: str) -> list[str]:
    start, slash, rest = pattern.partition("/")
    start = environment.named_folder(start[1:], "") if start.startswith("$") else environment.expand_home(start)
    if pattern.startswith("$") and not start:
        return []
    found = newest_first(glob(escape(start) + slash + rest)) if "*" in rest else [start + slash + rest]
    return [os.path.normpath(folder) for folder in found if os.path.isabs(folder) and os.path.isdir(folder)]
