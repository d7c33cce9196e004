"""Makes an import of a sibling package lead to that package's source.

Its package.json points at build output, which is either missing or declares the same names a second time. So the server
is shown each tsconfig.json with `paths` added. The file on disk stays as it is.
"""

import json
from typing import Any

from bridge.base.nested_values import dig, table
from bridge.servers.adapters.manifests import read_json
from bridge.servers.adapters.node_settings import DEPENDENCY_KINDS, Paths, configured_paths, package_paths
from bridge.servers.plan import ServerProject

_SOURCE_EXTENSIONS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")


def configurations(project: ServerProject, packages: dict[str, Any]) -> dict[str, str]:
    """The text to show for each configuration file, given each folder's package.json."""
    wanted = {name for package in packages.values() for kind in DEPENDENCY_KINDS for name in table(package, kind)}
    siblings = {folder: package for folder, package in packages.items() if str(dig(package, "name")) in wanted}
    sources = set(map(project.file, project.sources)) if siblings else set[str]()
    paths: Paths = {}
    for folder, package in reversed(siblings.items()):
        paths |= _paths_of(folder, package, sources)
    shown: dict[str, str] = {}
    for file in map(project.file, project.named("tsconfig*.json", "jsconfig.json") if paths else ()):
        if isinstance(configuration := read_json(file), dict):
            options = table(configuration, "compilerOptions") | {"paths": paths | configured_paths(read_json, file)}
            shown[file] = json.dumps({**configuration, "compilerOptions": options})
    return shown


def _paths_of(folder: str, package: dict[str, Any], sources: set[str]) -> Paths:
    every, paths = package_paths(folder, package), Paths()
    for module, stems in every.items():
        files = (stem + extension for stem in stems for extension in _SOURCE_EXTENSIONS)
        if found := next((file for file in files if file in sources), None):
            paths[module] = [found]
    return paths and paths | {module: stems for module, stems in every.items() if "*" in module}
