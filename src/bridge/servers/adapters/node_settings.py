"""Where a tsconfig.json and a package.json say that modules are. Paths are absolute, and `*` stands for any text."""

import os
import re
from collections.abc import Callable
from typing import Any

from bridge.base.nested_values import dig, strings, table

_OUTPUT_FOLDER = re.compile(r"^(?:(?:dist|lib|build|out|esm|cjs|es|types|src)/)+")
_EXTENSION = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")

DEPENDENCY_KINDS = ("dependencies", "devDependencies", "peerDependencies")

Paths = dict[str, list[str]]
ReadJson = Callable[[str], Any]


def lineage(read: ReadJson, file: str, heirs: tuple[str, ...] = ()) -> list[str]:
    """A configuration and the files of the repository that it extends, in order of precedence."""
    parents = [_beside(file, name.removesuffix(".json") + ".json") for name in strings(dig(read(file), "extends"))]
    seen = (*heirs, file)
    return [file, *(up for parent in reversed(parents) if parent not in seen for up in lineage(read, parent, seen))]


def base_folder(read: ReadJson, file: str) -> str | None:
    """The `baseUrl` that a configuration has or inherits."""
    written = ((up, dig(read(up), "compilerOptions", "baseUrl")) for up in lineage(read, file))
    return next((_beside(up, base) for up, base in written if isinstance(base, str)), None)


def configured_paths(read: ReadJson, file: str) -> Paths:
    """The `paths` that a configuration has or inherits."""
    for ancestor in lineage(read, file):
        if paths := table(read(ancestor), "compilerOptions", "paths"):
            return placed(base_folder(read, file) or os.path.dirname(ancestor), paths)
    return {}


def placed(folder: str, paths: dict[str, Any]) -> Paths:
    return {key: [os.path.normpath(os.path.join(folder, each)) for each in strings(paths[key])] for key in paths}


def package_paths(folder: str, package: dict[str, Any]) -> Paths:
    """For each module of a package, where its source may be, without an extension. The manifest names built files."""
    name = package["name"]
    parts = {key: value for key, value in table(package, "exports").items() if key.startswith(".")}
    main = [package.get(key) for key in ("source", "types", "module", "main")]
    parts["."] = [parts.get(".") if parts else package.get("exports"), *main, "index"]
    found = {name + key[1:]: [*map(_sources_of, strings(targets))] for key, targets in parts.items()}
    return placed(folder, {f"{name}/*": ["src/*", "*"], f"{name}/dist/*": "src/*", **found})


def _sources_of(target: str) -> list[str]:
    stem = _EXTENSION.sub("", target.removeprefix("./"))
    inner = _OUTPUT_FOLDER.sub("", stem)
    return [f"src/{inner}", f"src/{inner}/index", stem, inner]


def _beside(file: str, path: str) -> str:
    return os.path.normpath(os.path.join(file, "..", path))
