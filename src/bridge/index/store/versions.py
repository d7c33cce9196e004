"""The version and the name of each cache file.

A version is a digest of all that decides what the file holds. It is part of the name, so that two installed versions
keep a file each.
"""

import hashlib
import os
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

# Modules under `bridge`. A package stands for every file in it, and `languages` for its queries.
INDEX_CODE = (
    "index.indexer",
    "index.notebooks",
    "index.parsing",
    "base.analysis",
    "base.facts",
    "base.limits",
    "base.roots",
    "base.source",
    "base.spans",
    "index.store.database",
    "index.store.index",
    "languages",
    "syntax",
    "index.files.decoding",
    "index.files.access",
)
SEARCH_CODE = (
    "features.common.search.embeddings",
    "features.common.search.upkeep",
    "features.common.search.passages",
    "features.common.search.words",
    "index.document",
    "index.modules",
    "base.records",
    "index.store.search",
)

_FOLDER = "indexes"
_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_UNUSED_SECONDS = 30 * 24 * 3600
_FILE_NAME = re.compile(
    r"(.*-[0-9a-f]{12}(?:-[0-9a-f]{16})+(?:(?:\.search)?\.sqlite|\.graph(?:\.\w+\.draft)?))(?:-wal|-shm|\.lock)?",
    re.DOTALL,
)


@cache
def index_version() -> str:
    return _digest(INDEX_CODE, _installed("tree_sitter"))


@cache
def search_version() -> str:
    """The search tables are made from the index, so this changes whenever its version does."""
    return _digest(SEARCH_CODE, [index_version(), *_installed("pystemmer")])


def index_path(cache_folder: str, owners: Sequence[str]) -> str:
    """`owners` has a folder for each root: the git folder that its worktrees share, or else the root."""
    label = os.path.basename(owners[0].removesuffix(os.sep + ".git"))[:40]
    key = hashlib.sha256(os.fsencode(repr(list(owners)))).hexdigest()[:12]
    return os.path.join(cache_folder, _FOLDER, f"{label}-{key}-{index_version()}.sqlite")


def search_path(index: str) -> str:
    """Beside the index at that path."""
    return f"{index.removesuffix('.sqlite')}-{search_version()}.search.sqlite"


def graph_path(index: str) -> str:
    """Beside the index at that path. Nearly all of the code has a say in what it holds."""
    return f"{index.removesuffix('.sqlite')}-{_graph_version()}.graph"


@cache
def _graph_version() -> str:
    return _digest([""], [index_version(), sys.version])


def remove_unused(cache_folder: str) -> None:
    """Delete the files of other versions that nobody has opened or written for 30 days."""
    folder = os.path.join(cache_folder, _FOLDER)
    databases: defaultdict[str, list[str]] = defaultdict(list)
    for name in _names_in(folder):
        if found := _FILE_NAME.fullmatch(name):
            databases[found[1]].append(os.path.join(folder, name))
    for name, paths in databases.items():
        # Another process may be removing them too, or the folder may be read-only.
        with suppress(OSError):
            if max(map(os.path.getmtime, paths)) < time.time() - _UNUSED_SECONDS and not _is_of_this_version(name):
                for path in paths:
                    os.remove(path)


def _is_of_this_version(name: str) -> bool:
    return name.endswith((f"-{index_version()}.sqlite", f"-{search_version()}.search.sqlite"))


def _digest(modules: Iterable[str], releases: Iterable[str]) -> str:
    digest = hashlib.sha256(" ".join(releases).encode())
    for module in modules:
        for path in _files_of(os.path.join(_PACKAGE, *module.split("."))):
            if module == "languages" and not path.endswith(".scm"):
                continue
            with open(path, "rb") as file:
                digest.update(b"\0%b\0%b" % (os.fsencode(path.removeprefix(_PACKAGE)), file.read()))
    return digest.hexdigest()[:16]


def _files_of(module: str) -> Iterator[str]:
    if not os.path.isdir(module):
        yield module + ".py"
    for folder, subfolders, names in os.walk(module):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        yield from (os.path.join(folder, name) for name in sorted(names) if not name.startswith("."))


def _installed(prefix: str) -> list[str]:
    """The names and versions of the distributions that start so. importlib.metadata takes 100 times as long."""
    found: dict[str, str] = {}
    for folder in sys.path:
        for name in map(str.lower, _names_in(folder or ".")):
            if name.startswith(prefix) and name.endswith((".dist-info", ".egg-info")):
                found.setdefault(name.partition("-")[0], name)
    return sorted(found.values())


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
