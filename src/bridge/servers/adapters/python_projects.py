"""The Python projects in a tree, and where the imports of each one lead."""

import os
import sys
from dataclasses import dataclass

from bridge.base.nested_values import dig
from bridge.servers.adapters.manifests import read_toml
from bridge.servers.adapters.python_environments import (
    editable_folders,
    find_environment,
    signs_of_change,
    site_packages,
    worktree_sources,
)
from bridge.servers.faults import Fault
from bridge.servers.plan import DependencyFolder, Limit, Plan, ServerProject, contains

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "ty.toml")
_DEPENDENCY_LISTS = ("requirements.txt", "environment.yml", "Pipfile")
_NOT_SHARED = frozenset({"test", "tests", "testing", "testdata", "fixtures", "example", "examples", "doc", "docs"})
_MOST_PROJECTS = 64
_DEEPEST_SOURCE_ROOT = 3


@dataclass(frozen=True)
class PythonProject:
    folder: str
    source_roots: list[str]
    """Its own, then those of the other projects, so that the tree's code wins over an installed copy of it."""
    environment: str | None
    instead: dict[str, str]
    """Where the environment is the main checkout's: by its folders there, those that stand for them here."""


class _Layout:
    def __init__(self, project: ServerProject) -> None:
        self.roots = project.launch.roots
        self.modules: dict[str, set[str]] = {}
        """The names of the Python files directly in each folder."""
        for path in project.sources:
            folder, _, name = path.rpartition("/")
            self.modules.setdefault(folder, set()).add(name.partition(".")[0])
        self.modules = {self.roots.absolute(folder): names for folder, names in self.modules.items()}
        self.packages = {folder for folder, names in self.modules.items() if "__init__" in names}
        self.package_parents = sorted({os.path.dirname(folder) for folder in self.packages} - self.packages)

    def has_code(self, folder: str) -> bool:
        return any(contains(folder, each) for each in self.modules)

    def in_package(self, folder: str, top: str) -> bool:
        return folder != top and (folder in self.packages or self.in_package(os.path.dirname(folder), top))

    def is_shared(self, folder: str) -> bool:
        """Whether code elsewhere may import from it. One that would hide the standard library cannot be meant so."""
        parts = (self.roots.relative(folder) or "").split("/")[len(self.roots.folders) > 1 :]
        names = self.modules.get(folder, set())
        return _NOT_SHARED.isdisjoint(parts) and sys.stdlib_module_names.isdisjoint(names)

    def source_roots(self, folder: str, projects: list[str]) -> list[str]:
        if folder in self.packages:
            return [os.path.dirname(folder), *filter(self.is_shared, [folder])]
        source = os.path.join(folder, "src")
        usual = [source, folder] if source not in self.packages and self.has_code(source) else [folder]
        others = [
            parent
            for parent in self.package_parents
            if _nearest(parent, projects) == folder
            and parent.count(os.sep) - folder.count(os.sep) <= _DEEPEST_SOURCE_ROOT
            and self.is_shared(parent)
            and not self.in_package(parent, folder)
        ]
        return usual + others


def python_projects(project: ServerProject) -> list[PythonProject]:
    layout = _Layout(project)
    folders = _folders(project, layout)[:_MOST_PROJECTS]
    own = {folder: layout.source_roots(folder, folders) for folder in folders}
    shared = [each for roots in own.values() for each in roots if layout.is_shared(each)]
    environments = {folder: found for folder in folders if (found := find_environment(folder))}
    instead = {folder: worktree_sources(found, folder) for folder, found in environments.items()}
    homes = {folder: _nearest(folder, list(environments)) or "" for folder in folders}
    return [
        PythonProject(folder, list(dict.fromkeys(own[folder] + shared)), environments.get(home), instead.get(home, {}))
        for folder, home in homes.items()
    ]


def base_plan(project: ServerProject, found: list[PythonProject]) -> Plan:
    """What every Python server's plan has in common."""
    plan = Plan()
    if len(found) == _MOST_PROJECTS and (rest := _folders(project, _Layout(project))[_MOST_PROJECTS:]):
        note = (
            f"only {_MOST_PROJECTS} Python projects are set up, so imports of and in {len(rest)} more, from "
            f"{project.shown(rest[0])} on, may be unbound: pass --root with the folders that matter"
        )
        plan.limits += [Limit(root, note) for root in project.roots]
        # There an import may lead to another project's module of the same name.
        detail = f"only {_MOST_PROJECTS} Python projects are set up, and not {len(rest)} more"
        fault = Fault("not_loaded", detail, "pass --root with the folders that matter")
        plan.unserved = dict.fromkeys(rest, fault) | dict.fromkeys(each.folder for each in found)
    for environment, instead in {each.environment: each.instead for each in found if each.environment}.items():
        editable = filter(
            project.is_unindexed, (instead.get(os.path.realpath(one), one) for one in editable_folders(environment))
        )
        plan.dependencies += (
            DependencyFolder(each, (".py", ".pyi")) for each in (*site_packages(environment), *editable)
        )
    bare: list[str] = []
    for each in found:
        plan.watched += signs_of_change(each.folder)
        shown = project.shown(each.folder)
        if each.environment:
            plan.watched += site_packages(each.environment)
            plan.environment.append(f"{shown}: packages from {project.shown(each.environment)}")
        elif _has_dependencies(each.folder) and not any(contains(folder, each.folder) for folder in bare):
            bare.append(each.folder)
            place = "" if shown == "." else f" for {shown}"
            note = f"no Python environment was found{place}, so dependencies are unbound"
            plan.limits.append(Limit(each.folder, f"{note}: install them into .venv", needs_import=True))
    return plan


def _folders(project: ServerProject, layout: _Layout) -> list[str]:
    with_lists = filter(layout.is_shared, map(project.folder_of, project.named(*_DEPENDENCY_LISTS)))
    marked = dict.fromkeys([*map(project.folder_of, project.named(*_MANIFESTS)), *with_lists])
    nested = [folder for folder in marked if folder not in layout.packages and layout.has_code(folder)]
    return list(dict.fromkeys([*layout.roots.folders, *nested]))


def _nearest(folder: str, projects: list[str]) -> str | None:
    return max((each for each in projects if contains(each, folder)), key=len, default=None)


def _has_dependencies(folder: str) -> bool:
    manifest = read_toml(os.path.join(folder, "pyproject.toml"))
    declared = dig(manifest, "project", "dependencies") or dig(manifest, "tool", "poetry", "dependencies")
    return bool(declared) or any(os.path.exists(os.path.join(folder, name)) for name in _DEPENDENCY_LISTS)
