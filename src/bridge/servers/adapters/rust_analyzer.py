"""rust-analyzer: it is handed a list of crates, and never drives cargo in the repository itself."""

import json
import os
import re
from glob import escape, glob
from typing import Any

from bridge.base import environment
from bridge.servers.adapters import cargo, cargo_build
from bridge.servers.plan import DependencyFolder, Limit, Plan, ServerProject

_MOST_MANIFESTS = 200
_STANDARD_CRATES = ("core", "alloc", "std", "proc_macro", "test")
"""Each depends on those before it."""


def plan(project: ServerProject) -> Plan:
    version = project.run("rustc", "--version", "--verbose") or ""
    host = re.search(r"^host: (\S+)", version, re.MULTILINE)
    if host is None:
        raise project.needs("rustc", "install Rust from https://rustup.rs")
    manifests = [project.file(path) for path in project.named("Cargo.toml")[:_MOST_MANIFESTS]]
    workspaces = cargo.read_workspaces(project, manifests, host[1])
    description = os.path.join(project.scratch, "rust-project.json")
    macros = {"enable": project.launch.trusted, "attributes": {"enable": project.launch.trusted}}
    options = {"linkedProjects": [description], "cargo": {"buildScripts": {"enable": False}}, "procMacro": macros}
    # With the repository as its folder, it would read a rust-analyzer.toml there.
    plan = Plan(options=options, folders={project.scratch: {}}, environment=[version.partition("\n")[0]])
    built: dict[str, cargo.Built] = {}
    for workspace in workspaces:
        _check_downloads(plan, project, workspace)
        built |= cargo_build.build(plan, project, workspace)
    folders = {package.folder for each in workspaces for package in each.packages}
    plan.dependencies = [DependencyFolder(each, (".rs",)) for each in sorted(filter(project.is_unindexed, folders))]
    crates = cargo.crates(workspaces, built) if manifests else _loose_crates(project)
    plan.files[description] = json.dumps({**_standard_library(plan, project), "crates": crates})
    return plan


def _standard_library(plan: Plan, project: ServerProject) -> dict[str, Any]:
    """Left to ask cargo about it, rust-analyzer loses `println!` and `Vec` unless its dependencies are downloaded."""
    sysroot = (project.run("rustc", "--print", "sysroot") or "").strip()
    library = os.path.join(sysroot, "lib", "rustlib", "src", "rust", "library")
    library = project.launch.environment(project.program).get("RUST_SRC_PATH") or library
    plan.watched.append(library)
    if not os.path.isdir(library):
        fix = "run rustup component add rust-src"
        plan.limits += [Limit.not_installed(root, ["the standard library's source"], fix) for root in project.roots]
    crates = [
        {
            "display_name": name,
            "root_module": os.path.join(library, name, "src", "lib.rs"),
            "edition": "2024",
            "deps": [{"name": other, "crate": number} for number, other in enumerate(_STANDARD_CRATES[:count])],
            "is_workspace_member": False,
        }
        for count, name in enumerate(_STANDARD_CRATES)
    ]
    return {"sysroot": sysroot, "sysroot_src": library, "sysroot_project": {"crates": crates}}


def _loose_crates(project: ServerProject) -> list[dict[str, Any]]:
    tops = project.named("lib.rs", "main.rs") or project.sources
    return [{"root_module": project.file(path), "edition": "2021", "deps": [], "cfg": ["test"]} for path in tops]


def _check_downloads(plan: Plan, project: ServerProject, workspace: cargo.Workspace) -> None:
    folder = workspace.workspace_root
    plan.watched.append(os.path.join(folder, "Cargo.lock"))
    needed = [each.name for package in workspace.packages for each in package.dependencies if each.path is None]
    if workspace.resolve is None and needed:
        registry = os.path.join(environment.named_folder("CARGO_HOME", "~/.cargo"), "registry")
        plan.watched += [registry, *glob(os.path.join(escape(registry), "cache", "*"))]
        plan.limits.append(Limit.not_installed(folder, needed, project.advice("cargo fetch", folder)))
