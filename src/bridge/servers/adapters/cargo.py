"""A tree's crates in the form of rust-project.json, from `cargo metadata`.

Cargo runs outside the repository and with its lock file frozen. So it writes nothing there, and heeds neither a
.cargo/config.toml nor a rust-toolchain.toml, each of which can name a program to run.
"""

import os
from typing import Any

import msgspec
from msgspec import Struct

from bridge.servers.plan import ServerProject

_NOT_LIBRARIES = frozenset({"bin", "test", "bench", "example", "custom-build"})


class Target(Struct):
    name: str
    kind: list[str]
    src_path: str
    edition: str

    @property
    def crate_name(self) -> str:
        return self.name.replace("-", "_")


class Dependency(Struct):
    name: str
    rename: str | None = None
    path: str | None = None
    kind: str | None = None


class Package(Struct):
    id: str
    name: str
    manifest_path: str
    targets: list[Target]
    dependencies: list[Dependency]
    features: dict[str, list[str]]
    source: str | None = None

    @property
    def folder(self) -> str:
        return os.path.dirname(self.manifest_path)

    @property
    def library(self) -> Target | None:
        return next((target for target in self.targets if _NOT_LIBRARIES.isdisjoint(target.kind)), None)


class ResolvedDependency(Struct):
    name: str
    pkg: str


class ResolvedPackage(Struct):
    id: str
    deps: list[ResolvedDependency]
    features: list[str]


class Resolve(Struct):
    nodes: list[ResolvedPackage]


class Workspace(Struct):
    packages: list[Package]
    workspace_root: str
    resolve: Resolve | None = None
    """None where the dependencies are not all downloaded and locked."""


class Built(Struct):
    """What a package's build script and compilation gave."""

    cfgs: list[str] = []
    env: dict[str, str] = {}
    library: str | None = None


def read_workspaces(project: ServerProject, manifests: list[str], host: str) -> list[Workspace]:
    workspaces: list[Workspace] = []
    seen: set[str] = set()
    for manifest in manifests:
        if manifest in seen:
            continue
        command = ("cargo", "metadata", "--format-version=1", "--frozen", f"--manifest-path={manifest}")
        if output := project.run(*command, f"--filter-platform={host}") or project.run(*command, "--no-deps"):
            workspaces.append(msgspec.json.decode(output, type=Workspace))
            seen.update(package.manifest_path for package in workspaces[-1].packages)
    return workspaces


def crates(workspaces: list[Workspace], built: dict[str, Built]) -> list[dict[str, Any]]:
    packages = {package.id: package for each in workspaces for package in each.packages}
    nodes = {node.id: node for each in workspaces if each.resolve for node in each.resolve.nodes}
    libraries = [package for package in packages.values() if package.library]
    numbers = {package.id: number for number, package in enumerate(libraries)}
    by_folder = {package.folder: package for package in libraries}
    first: list[dict[str, Any]] = []
    rest: list[dict[str, Any]] = []
    for package in packages.values():
        node = nodes.get(package.id)
        edges = (node.deps if node else []) + _path_edges(package, by_folder)
        deps = {edge.name: numbers[edge.pkg] for edge in edges if edge.pkg in numbers}
        # With every feature on, the least of the tree's own code is left out.
        features = node.features if node and package.source else list(package.features)
        itself = {package.library.crate_name: numbers[package.id]} if package.library else {}
        for target in package.targets:
            if target is package.library:
                first.append(_crate(package, target, deps, features, built.get(package.id, Built())))
            elif package.source is None:
                rest.append(_crate(package, target, deps | itself, features, built.get(package.id, Built())))
    return first + rest


def _path_edges(package: Package, by_folder: dict[str, Package]) -> list[ResolvedDependency]:
    edges: list[ResolvedDependency] = []
    for dependency in package.dependencies:
        if (other := by_folder.get(dependency.path or "")) and other.library:
            edges.append(ResolvedDependency((dependency.rename or other.library.name).replace("-", "_"), other.id))
    return edges


def _crate(package: Package, target: Target, deps: dict[str, int], features: list[str], built: Built) -> dict[str, Any]:
    own = package.source is None
    return {
        "display_name": target.crate_name,
        "root_module": target.src_path,
        "edition": target.edition,
        "deps": [{"name": name, "crate": number} for name, number in deps.items()],
        "cfg": [
            *(["test"] if own else []),
            "debug_assertions",
            *built.cfgs,
            *(f'feature="{name}"' for name in features),
        ],
        "env": {"CARGO_MANIFEST_DIR": package.folder, "CARGO_PKG_NAME": package.name, **built.env},
        "is_workspace_member": own,
        "is_proc_macro": "proc-macro" in target.kind,
        "proc_macro_dylib_path": built.library if "proc-macro" in target.kind else None,
        "source": {
            "include_dirs": [package.folder, *filter(None, [built.env.get("OUT_DIR")])],
            "exclude_dirs": [os.path.join(package.folder, "target")],
        },
    }
