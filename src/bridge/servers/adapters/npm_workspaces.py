"""Makes an import of a sibling package lead to that package's source.

Its package.json points at build output, which is either missing or declares the same names a second time. So the server
is shown each tsconfig.json with `paths` added. The file on disk stays as it is.
"""

import json
import os
import re
from typing import Any

from bridge.base.nested_values import dig, strings, table
from bridge.servers.adapters.manifests import read_json
from bridge.servers.plan import ServerProject

_DEPENDENCY_KINDS = ("dependencies", "devDependencies", "peerDependencies")
_OUTPUT_FOLDER = re.compile(r"^(?:(?:dist|lib|build|out|esm|cjs|es|types|src)/)+")
_EXTENSION = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_SOURCE_EXTENSIONS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")

Paths = dict[str, list[str]]


def configurations(project: ServerProject, packages: dict[str, Any]) -> dict[str, str]:
    """The text to show for each configuration file, given each folder's package.json."""
    wanted = {name for package in packages.values() for kind in _DEPENDENCY_KINDS for name in table(package, kind)}
    siblings = {folder: package for folder, package in packages.items() if str(dig(package, "name")) in wanted}
    sources = set(map(project.file, project.sources)) if siblings else set[str]()
    paths: Paths = {}
    for folder, package in reversed(siblings.items()):
        paths |= _paths_of(folder, package, sources)
    shown: dict[str, str] = {}
    for file in map(project.file, project.named("tsconfig*.json", "jsconfig.json") if paths else ()):
        if isinstance(configuration := read_json(file), dict):
            options = table(configuration, "compilerOptions") | {"paths": paths | _configured_paths(file)}
            shown[file] = json.dumps({**configuration, "compilerOptions": options})
    return shown


def _paths_of(folder: str, package: dict[str, Any], sources: set[str]) -> Paths:
    name = package["name"]
    exports = {
        key: value for key, value in table(package, "exports").items() if key.startswith("./") and "*" not in key
    }
    main = [package.get(key) for key in ("source", "types", "module", "main")]
    entries = {
        ".": [dig(package, "exports", ".") or (None if exports else package.get("exports")), *main, "index"],
        **exports,
    }
    paths: Paths = {}
    for subpath, targets in entries.items():
        candidates = (file for target in strings(targets) for file in _sources_for(folder, target))
        if found := next((file for file in candidates if file in sources), None):
            paths[name + subpath[1:]] = [found]
    if paths:
        source = os.path.join(folder, "src", "*")
        paths |= {f"{name}/*": [source, os.path.join(folder, "*")], f"{name}/dist/*": [source]}
    return paths


def _sources_for(folder: str, target: str) -> list[str]:
    stem = _EXTENSION.sub("", target.removeprefix("./"))
    inner = _OUTPUT_FOLDER.sub("", stem)
    stems = (f"src/{inner}", f"src/{inner}/index", stem, inner)
    return [
        os.path.normpath(os.path.join(folder, each + extension)) for each in stems for extension in _SOURCE_EXTENSIONS
    ]


def lineage(file: str, heirs: tuple[str, ...] = ()) -> list[str]:
    """A configuration and the files of the repository that it extends, in order of precedence."""
    names = strings(dig(read_json(file), "extends"))
    parents = [os.path.normpath(os.path.join(file, "..", name.removesuffix(".json") + ".json")) for name in names]
    seen = (*heirs, file)
    return [file, *(each for parent in reversed(parents) if parent not in seen for each in lineage(parent, seen))]


def _configured_paths(file: str) -> Paths:
    """The `paths` that a configuration has or inherits, made absolute."""
    for ancestor in lineage(file):
        options = table(read_json(ancestor), "compilerOptions")
        if paths := table(options, "paths"):
            base = os.path.join(os.path.dirname(ancestor), next(strings(options.get("baseUrl")), ""))
            return {key: [os.path.normpath(os.path.join(base, each)) for each in strings(paths[key])] for key in paths}
    return {}
