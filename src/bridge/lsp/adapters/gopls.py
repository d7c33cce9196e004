"""gopls: every module of the tree in one workspace, which is kept outside the repository."""

import json
import os
import re

from bridge.lsp.plan import Limit, Plan, ServerProject

_UNBUILT = re.compile(r"(^|/)(testdata|vendor|[._][^/]*)/")
_REQUIREMENT = re.compile(r"^\s*(?:require\s+)?([\w.~/-]+\.[\w.~/-]+)\s+(v\S+)\s*$", re.MULTILINE)
_REPLACEMENT = re.compile(r"^\s*(?:replace\s+)?(\S+(?:\s+v\S+)?)\s*=>\s*(.+?)\s*(?://.*)?$", re.MULTILINE)
_FIRST_WITH_WORKSPACES = "1.18"


def plan(project: ServerProject) -> Plan:
    settings = json.loads(project.run("go", "env", "-json", "GOMODCACHE", "GOVERSION") or "{}")
    if not settings:
        raise project.needs("go", "install Go from https://go.dev/dl")
    modules = _modules(project)
    plan = Plan(
        env={"GOWORK": "off"}, environment=[f"{settings['GOVERSION']}, modules: {', '.join(modules) or 'none'}"]
    )
    # Not even the repository's own go.work is used, because go writes go.work.sum beside it.
    if len(modules) > 1 or project.named("go.work"):
        plan.env["GOWORK"] = os.path.join(project.scratch, "go.work")
        plan.files[plan.env["GOWORK"]] = _workspace(project, list(modules.values()))
    for manifest in modules.values():
        _check_downloads(plan, project, manifest, set(modules), settings["GOMODCACHE"])
    return plan


def _modules(project: ServerProject) -> dict[str, str]:
    """Each module's go.mod, by its name. A workspace cannot have a name twice."""
    modules: dict[str, str] = {}
    for path in project.named("go.mod"):
        name = re.search(r'^module\s+"?([^\s"]+)', project.read(path), re.MULTILINE)
        if name and not _UNBUILT.search(project.launch.roots.split(path)[1]):
            modules.setdefault(name[1], path)
    return modules


def _workspace(project: ServerProject, manifests: list[str]) -> str:
    versions = [each for path in manifests for each in re.findall(r"^go\s+(\d+(?:\.\d+)*)", project.read(path), re.M)]
    newest = max([_FIRST_WITH_WORKSPACES, *versions], key=lambda version: tuple(map(int, version.split("."))))
    lines = [f"go {newest}", *(f"use {_quoted(project.folder_of(path))}" for path in manifests)]
    for path in project.named("go.work")[:1]:
        for old, new in _REPLACEMENT.findall(project.read(path)):
            target = _quoted(os.path.join(project.folder_of(path), new)) if new.startswith(".") else new
            lines.append(f"replace {old} => {target}")
    return "\n".join(lines) + "\n"


def _quoted(path: str) -> str:
    return json.dumps(os.path.normpath(path), ensure_ascii=False)


def _check_downloads(plan: Plan, project: ServerProject, manifest: str, own: set[str], cache: str) -> None:
    folder, text = project.folder_of(manifest), project.read(manifest)
    if plan.env["GOWORK"] == "off" and os.path.isdir(os.path.join(folder, "vendor")):
        return
    elsewhere = own.union(old.split()[0] for old, _ in _REPLACEMENT.findall(text))
    places = {
        name: os.path.join(cache, re.sub("[A-Z]", lambda capital: "!" + capital[0].lower(), f"{name}@{version}"))
        for name, version in _REQUIREMENT.findall(text)
        if name not in elsewhere
    }
    if missing := [name for name, place in places.items() if not os.path.isdir(place)]:
        plan.watched += [places[name] for name in missing]
        plan.limits.append(Limit.not_installed(folder, missing, project.advice("go mod download", folder)))
