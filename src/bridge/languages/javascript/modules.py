"""Where a module of JavaScript or TypeScript is: by a relative path, a tsconfig's `paths`, or a package of the tree."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from bridge.base.lenient_json import loaded
from bridge.base.nested_values import table
from bridge.index.modules import ModuleFiles
from bridge.index.snapshot import Snapshot, folders_around, per_snapshot
from bridge.servers.adapters.borrowed_modules import borrowed, lenders
from bridge.servers.adapters.node_settings import Paths, base_folder, configured_paths, package_paths, placed

_SETTINGS = re.compile(r"(?:^|/)(?:package|[tj]sconfig[^/]*)\.json$")
_BUILT = re.compile(r"\.[cm]?jsx?$")
_IN_THE_TREE = ("workspace:", "file:", "link:", "portal:", ".", "/")
_NODE_MODULES = frozenset({
    "assert", "buffer", "child_process", "cluster", "crypto", "dns", "events", "fs", "http", "http2", "https", "net",
    "os", "path", "perf_hooks", "process", "querystring", "readline", "stream", "timers", "tls", "tty", "url", "util",
    "v8", "vm", "worker_threads", "zlib",
})  # fmt: skip

Mappings = list[tuple[str, str]]
"""A module's name and its path from the root. A star in the first stands for the same text in the second."""


def module_files(files: ModuleFiles, importer: str, module: str) -> Sequence[str]:
    for path in _paths(files.snapshot, importer, module):
        # TypeScript imports a source by the name of what is built from it.
        if found := files.at(path) or files.at(_BUILT.sub("", path)):
            return found
    # A bundler's alias, whose settings are code.
    return files.ending_in(_BUILT.sub("", module[2:])) if module.startswith(("@/", "~/")) else ()


def is_mapped(snapshot: Snapshot, module: str) -> bool:
    """Whether some settings of the tree give the name a meaning, even one that leads to a built file."""
    by_folder, packages = _mappings(snapshot)
    names = (name for mappings in (*by_folder.values(), packages) for name, _ in mappings)
    return any(name != "*" and _starred(name, module) is not None for name in names)


def is_outside(snapshot: Snapshot, module: str) -> bool:
    """Whether it is Node's own, or of a package that a manifest takes from a registry."""
    package = "/".join(module.split("/")[: 1 + module.startswith("@")])
    is_known = is_built_in(module) or package in _dependencies(snapshot)
    return is_known and not is_mapped(snapshot, module)


def is_built_in(module: str) -> bool:
    return module.startswith("node:") or module.partition("/")[0] in _NODE_MODULES


@per_snapshot
def _dependencies(snapshot: Snapshot) -> set[str]:
    manifests = (path for path in snapshot.paths if posixpath.basename(path) == "package.json")
    settings = [table(loaded(snapshot.setting_text(path))) for path in manifests]
    lists = (table(names) for each in settings for key, names in each.items() if key.endswith("ependencies"))
    return {name for each in lists for name, version in each.items() if not str(version).startswith(_IN_THE_TREE)}


def installed_packages(snapshot: Snapshot) -> list[str]:
    """The folders of the dependencies that the tree's manifests name, but for packages of the tree itself."""
    folders: dict[str, None] = {}
    for path in (path for path in snapshot.paths if posixpath.basename(path) == "package.json"):
        settings = table(loaded(snapshot.setting_text(path)))
        lent = lenders(os.path.dirname(snapshot.roots.absolute(path))).values()
        for name in (name for key, names in settings.items() if key.endswith("ependencies") for name in table(names)):
            places = (
                os.path.join(snapshot.roots.absolute(up or "."), "node_modules", name)
                for up in folders_around(path)
                if up or len(snapshot.roots.folders) == 1
            )
            found = next(
                (os.path.realpath(place) for place in (*places, borrowed(name, lent) or "") if os.path.isdir(place)), ""
            )
            if "node_modules" in found.split(os.sep):
                folders[found] = None
    return list(folders)


def _paths(snapshot: Snapshot, importer: str, module: str) -> Iterator[str]:
    if module.startswith("."):
        yield posixpath.join(posixpath.dirname(importer), module)
        return
    by_folder, packages = _mappings(snapshot)
    for name, path in [*(each for folder in folders_around(importer) for each in by_folder.get(folder, ())), *packages]:
        if (rest := _starred(name, module)) is not None:
            yield path.replace("*", rest)


def _starred(name: str, module: str) -> str | None:
    before, star, after = name.partition("*")
    fits = module.startswith(before) and module.endswith(after) if star else module == name
    return module[len(before) : len(module) - len(after)] if fits else None


@per_snapshot
def _mappings(snapshot: Snapshot) -> tuple[dict[str, Mappings], Mappings]:
    """Those that hold below a folder, and those of the packages' names, which hold everywhere."""
    roots = snapshot.roots

    @cache
    def read(file: str) -> dict[str, Any]:
        return table(loaded(snapshot.setting_text(roots.relative(file) or "")))

    def in_tree(paths: Paths) -> Mappings:
        """The longest name goes first, as for the compiler."""
        pairs = ((name, roots.relative(file)) for name in sorted(paths, key=len, reverse=True) for file in paths[name])
        return [(name, path) for name, path in pairs if path is not None]

    by_folder: dict[str, Mappings] = {}
    packages: Mappings = []
    for path in filter(_SETTINGS.search, snapshot.paths):
        file, own = roots.absolute(path), by_folder.setdefault(posixpath.dirname(path), [])
        folder, settings = os.path.dirname(file), read(file)
        if not path.endswith("package.json"):
            own += in_tree(configured_paths(read, file))
            own += in_tree(placed(base, {"*": "*"})) if (base := base_folder(read, file)) else []
            continue
        own += in_tree(placed(folder, table(settings, "imports")))
        packages += in_tree(package_paths(folder, settings)) if isinstance(settings.get("name"), str) else []
    return by_folder, packages
