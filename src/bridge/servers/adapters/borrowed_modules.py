"""A linked worktree without `node_modules` borrows the main checkout's. Nothing is linked or copied."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from bridge.base.nested_values import strings, table
from bridge.base.worktrees import in_main_checkout, repository_around
from bridge.servers.adapters.manifests import read_json
from bridge.servers.adapters.node_settings import Paths

_SCRIPT = re.compile(r"\.([cm]?)js$")


def lenders(folder: str) -> dict[str, str]:
    """By each `node_modules` that is missing at or above a folder, nearest first, the main checkout's."""
    top, found = repository_around(folder), dict[str, str]()
    while twin := in_main_checkout(folder):
        own, other = (os.path.join(one, "node_modules") for one in (folder, twin))
        if os.path.isdir(other) and not _has_packages(own):
            found[own] = other
        if folder == top:
            break
        folder = os.path.dirname(folder)
    return found


def _has_packages(modules: str) -> bool:
    """Vite makes the folder for its cache, and installs nothing in it."""
    return os.path.isdir(modules) and any(not name.startswith(".") for name in os.listdir(modules))


def borrowed(name: str, folders: Iterable[str]) -> str | None:
    """A package in one of these `node_modules`. A link to the main checkout's own code is not lent."""
    place = next(filter(os.path.exists, (os.path.join(folder, name) for folder in folders)), None)
    return place if place and not is_link_to_source(place) else None


def is_link_to_source(place: str) -> bool:
    return "node_modules" not in os.path.realpath(place).split(os.sep)


def with_borrowed(configuration: dict[str, Any], file: str, names: Iterable[str]) -> dict[str, Any]:
    """A tsconfig.json that finds these packages in the main checkout."""
    folders = list(lenders(os.path.dirname(file)).values())
    if not folders:
        return configuration
    options, paths = table(configuration, "compilerOptions"), Paths()
    for name in dict.fromkeys(map(_described_by, names)):
        for place in filter(None, (borrowed(name, folders), borrowed(_types_for(name), folders))):
            for module, files in _modules_of(name, os.path.realpath(place)):
                # What has types goes before what has only scripts.
                paths[module] = [*files, *paths.get(module, ())]
    own_roots = list(strings(options.get("typeRoots")))
    # A package such as `vitest/globals` is looked for there too. Unless `types` chooses, each would be loaded.
    is_chosen = "types" in options and "*" not in strings(options["types"])
    type_roots = [*own_roots, *(os.path.join(one, "@types") for one in folders), *folders * is_chosen]
    options = options | {"paths": paths | table(options, "paths"), "typeRoots": type_roots}
    bases = [
        borrowed(one, folders) or borrowed(f"{one}.json", folders) or one
        for one in strings(configuration.get("extends"))
    ]
    bases = [os.path.join(one, "tsconfig.json") if os.path.isabs(one) and os.path.isdir(one) else one for one in bases]
    return configuration | {"compilerOptions": options} | ({"extends": bases} if bases else {})


def _types_for(name: str) -> str:
    return "@types/" + name.removeprefix("@").replace("/", "__")


def _described_by(name: str) -> str:
    inner = name.removeprefix("@types/")
    return "@" + inner.replace("__", "/") if inner != name and "__" in inner else inner


def _modules_of(name: str, place: str) -> Iterator[tuple[str, list[str]]]:
    """`paths` leads to a folder's `types` and `main`, but not through its `exports`."""
    yield name, [place]
    yield f"{name}/*", [os.path.join(place, "*")]
    exports = table(read_json(os.path.join(place, "package.json"))).get("exports")
    parts = {key: value for key, value in table(exports).items() if key.startswith(".")} or {".": exports}
    for key, targets in parts.items():
        files = (os.path.normpath(os.path.join(place, _SCRIPT.sub(r".d.\1ts", one))) for one in strings(targets))
        if found := [file for file in dict.fromkeys(files) if "*" in file or os.path.isfile(file)]:
            yield name + key[1:], found
