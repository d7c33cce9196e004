"""Vue and Svelte. Their plugins teach TypeScript's server to read components, and Svelte's files have their own."""

import json
import os
import posixpath
from pathlib import Path

from bridge.base.worktrees import in_main_checkout, repository_around
from bridge.servers.adapters import typescript
from bridge.servers.adapters.borrowed_modules import lenders
from bridge.servers.neighbours import package_of, packages_with
from bridge.servers.plan import Limit, Plan, ServerProject, contains
from bridge.servers.programs import lies_in

_PLUGINS = {".vue": ("@vue/typescript-plugin", ["vue"]), ".svelte": ("typescript-svelte-plugin", list[str]())}
_GENERATED = {"nuxt.config.*": (".nuxt", "npx nuxt prepare"), "svelte.config.*": (".svelte-kit", "npx svelte-kit sync")}
"""Where a framework writes the aliases and the automatic imports of a project, and the command that does it."""


def plan_tsserver(project: ServerProject) -> Plan:
    folders = {posixpath.dirname(path) for path in project.named("package.json")}
    served = packages_with(project.named(*(f"*{extension}" for extension in _PLUGINS)), folders)
    plan = typescript.plan_tsserver(
        project, [each for each in project.sources if package_of(each, folders) in served], borrows=True
    )
    packages = _own_packages(project, "typescript")
    plan.options["plugins"] = plugins = list[dict[str, object]]()
    for extension, (name, languages) in _PLUGINS.items():
        if project.named(f"*{extension}"):
            if not os.path.isdir(os.path.join(packages, name)):
                raise project.launch.missing(f"has no {name} installed beside it")
            plugins.append({"name": name, "location": os.path.dirname(packages), "languages": languages})
    # It reads these from the disk, and notices an edit only some time later.
    plan.watched += map(project.file, project.named("*.svelte"))
    return _completed(plan, project, packages)


def plan_svelte(project: ServerProject) -> Plan:
    plan = typescript.plan_projects(project, project.sources, borrows=True)
    plan.options = {"isTrusted": project.launch.trusted}
    return _completed(plan, project, _own_packages(project, "svelte-language-server"))


def _own_packages(project: ServerProject, package: str) -> str:
    """The nearest `node_modules` around the server that has this package."""
    found = [folder / "node_modules" for folder in Path(os.path.realpath(project.program)).parents]
    for folder in (str(each) for each in found if (each / package).is_dir()):
        if project.launch.trusted or not lies_in(folder, project.roots):
            return folder
    raise project.launch.missing(f"has no {package} installed beside it")


def _completed(plan: Plan, project: ServerProject, packages: str) -> Plan:
    guard = os.path.join(os.path.dirname(__file__), "node_guard.cjs")
    options = project.launch.variables.get("NODE_OPTIONS", "")
    lent = {
        own: other for path in project.named("package.json") for own, other in lenders(project.folder_of(path)).items()
    }
    top = repository_around(project.roots[0])
    plan.env = {
        "CODEBRIDGE_NODE_BORROWED": json.dumps({"modules": lent, "main": in_main_checkout(top), "top": top}),
        "NODE_OPTIONS": f"{options} --require {json.dumps(guard, ensure_ascii=False)}",
        "CODEBRIDGE_NODE_PACKAGES": packages,
        "CODEBRIDGE_NODE_SHIMS": os.path.join(project.scratch, "shims"),
        "CODEBRIDGE_NODE_TRUSTED": "1" if project.launch.trusted else "0",
    }
    for settings, (generated, command) in _GENERATED.items():
        for folder in map(project.folder_of, project.named(settings)):
            _check_generated(plan, project, folder, os.path.join(folder, generated), command)
    return plan


def _check_generated(plan: Plan, project: ServerProject, folder: str, generated: str, command: str) -> None:
    configurations = (
        path for path in project.named("tsconfig.json", "jsconfig.json") if contains(folder, project.file(path))
    )
    if any(os.path.basename(generated) in project.read(path) for path in configurations):
        plan.watched.append(generated)
        if not os.path.isdir(generated):
            note = f"{project.shown(generated)} is missing, so names that come through aliases are unbound"
            plan.limits.append(Limit(folder, f"{note}: {project.advice(command, folder)}"))
