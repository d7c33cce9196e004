"""The Python servers: one workspace folder for each project, with its source roots and its packages."""

import os
import re
from typing import Any

from bridge.base.nested_values import table
from bridge.servers import disk
from bridge.servers.adapters.manifests import read_toml
from bridge.servers.adapters.python_environments import editable_folders, site_packages
from bridge.servers.adapters.python_projects import PythonProject, base_plan, python_projects
from bridge.servers.plan import Plan, ServerProject

_NEWEST_PYTHON = "3.14"
_VERSION = re.compile(r"(?m)(?:lib/python|^version\w* *= *)(3\.\d+)")
_MOST_FILES_FOR_INFERENCE = 600
"""Inferred return types bind more of untyped code, but in a tree like SymPy's one question then takes 3 GB."""


def plan_ty(project: ServerProject) -> Plan:
    found = python_projects(project)
    plan = base_plan(project, found)
    plan.options = {"untrustedWorkspace": not project.launch.trusted}
    # Given no environment, ty would take the one that it is installed in, which is ours.
    empty = _stand_in(plan, os.path.join(project.scratch, "empty"), _NEWEST_PYTHON, [])
    analysis = {"return-type-inference": "always" if len(project.sources) <= _MOST_FILES_FOR_INFERENCE else "never"}
    for number, each in enumerate(found):
        python = _lent(plan, os.path.join(project.scratch, f"lent-{number}"), each) or each.environment or empty
        plan.folders[each.folder] = {
            "ty": {"configuration": {"environment": _environment(each, python), "analysis": analysis}}
        }
    plan.lists_all_it_reads = all(_stays_inside(project, each) for each in found)
    return plan


def _stays_inside(project: ServerProject, one: PythonProject) -> bool:
    """Whether ty looks for modules only in the roots and in the environment that we name."""
    is_inside = all(project.launch.roots.relative(folder) is not None for folder in one.source_roots)
    return is_inside and _configured(one).keys() <= {"python-version", "python-platform"}


def _stand_in(plan: Plan, folder: str, version: str, packages: list[str]) -> str:
    """An environment of ours, which has nothing but these folders."""
    plan.files[os.path.join(folder, "pyvenv.cfg")] = f"home = {folder}\nversion = {version}.0\n"
    for place in (f"lib/python{version}/site-packages", "Lib/site-packages"):
        plan.files[os.path.join(folder, place, "packages.pth")] = "".join(f"{one}\n" for one in packages)
    return folder


def _lent(plan: Plan, folder: str, project: PythonProject) -> str | None:
    """In the borrowed environment itself, a module that the worktree deleted would be found in the main checkout."""
    if not (project.environment and project.instead):
        return None
    packages = site_packages(project.environment)
    editable = (project.instead.get(os.path.realpath(one), one) for one in editable_folders(project.environment))
    version = _VERSION.search("\n".join([*packages, disk.read_text(os.path.join(project.environment, "pyvenv.cfg"))]))
    return _stand_in(plan, folder, version[1] if version else _NEWEST_PYTHON, [*packages, *editable])


def plan_pyright(project: ServerProject) -> Plan:
    found = python_projects(project)
    plan = base_plan(project, found)
    # pyright runs the interpreter that it is given, or one from PATH, to learn where packages are.
    no_interpreter = os.path.join(project.scratch, "no-interpreter", "python")
    for each in found:
        plan.folders[each.folder] = {
            "python": {"pythonPath": no_interpreter, "analysis": {"extraPaths": _search_path(each)}}
        }
    return plan


def plan_pylsp(project: ServerProject) -> Plan:
    found = python_projects(project)
    plan = base_plan(project, found)
    # It has one set of settings for all folders.
    paths = [root for each in found for root in each.source_roots] + [
        path for each in found for path in _search_path(each)
    ]
    plan.settings = {"pylsp": {"plugins": {"jedi": {"extra_paths": list(dict.fromkeys(paths))}}}}
    return plan


def _search_path(project: PythonProject) -> list[str]:
    return project.source_roots + (site_packages(project.environment) if project.environment else [])


def _environment(project: PythonProject, python: str) -> dict[str, Any]:
    ours = {"root": project.source_roots, "python": python, "python-platform": "all"}
    configured = _configured(project)
    return {key: value for key, value in ours.items() if key not in configured}


def _configured(project: PythonProject) -> dict[str, Any]:
    return table(read_toml(os.path.join(project.folder, "ty.toml")), "environment") or table(
        read_toml(os.path.join(project.folder, "pyproject.toml")), "tool", "ty", "environment"
    )
