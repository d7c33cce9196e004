"""gopls: every module of the tree in one workspace, which is kept outside the repository."""

import json
import os
import re
from collections.abc import Iterable

from bridge.servers.adapters.go_toolchains import GoToolchain, GoVersion, best_toolchain, built_with, go_settings
from bridge.servers.faults import Fault
from bridge.servers.plan import DependencyFolder, Limit, Plan, ServerBuild, ServerProject, contains

_UNBUILT = re.compile(r"(^|/)(testdata|vendor|[._][^/]*)/")
_REQUIREMENT = re.compile(r"^\s*(?:require\s+)?([\w.~/-]+\.[\w.~/-]+)\s+(v\S+)\s*$", re.MULTILINE)
_REPLACEMENT = re.compile(r"^\s*(?:replace\s+)?(\S+(?:\s+v\S+)?)\s*=>\s*(.+?)\s*(?://.*)?$", re.MULTILINE)
_FIRST_WITH_WORKSPACES = "1.18"
_REBUILD = "codebridge servers install go"


def plan(project: ServerProject) -> Plan:
    settings, modules = go_settings(project), _modules(project)
    wanted = _versions(project, modules.values())
    toolchain, built = best_toolchain(project, settings, wanted.values()), built_with(project)
    unfit = {
        path: fault for path, version in wanted.items() if (fault := _unfit(project, path, version, toolchain, built))
    }
    modules = {name: path for name, path in modules.items() if path not in unfit}
    if unfit and not modules:
        raise next(iter(unfit.values()))
    found = f"go{toolchain.version.text} in {toolchain.root}, modules: {', '.join(modules) or 'none'}"
    plan = Plan(env={"GOWORK": "off", **toolchain.variables}, environment=[found])
    plan.watched += [os.path.join(toolchain.root, "VERSION"), settings["GOENV"]]
    if unfit:
        plan.unserved = {project.folder_of(path): unfit.get(path) for path in (*modules.values(), *unfit)}
        plan.watched.append(os.path.join(settings["GOMODCACHE"], "golang.org"))
    if lag := _lag(toolchain, built):
        note = f"{lag}, so it may misread the standard library: {_REBUILD}"
        plan.limits += [Limit(root, note, always=True) for root in project.roots]
    # Not even the repository's own go.work is used, because go writes go.work.sum beside it.
    if len(modules) > 1 or project.named("go.work"):
        plan.env["GOWORK"] = os.path.join(project.scratch, "go.work")
        plan.files[plan.env["GOWORK"]] = _workspace(project, list(modules.values()))
    for manifest in modules.values():
        _check_downloads(plan, project, manifest, set(modules), settings["GOMODCACHE"])
    # A file in no module of the tree may be in one around it.
    homes = list(map(project.folder_of, modules.values()))
    plan.lists_all_it_reads = all(
        any(contains(home, file) for home in homes) for file in map(project.file, project.sources)
    )
    plan.dependencies = _editable(project, [*modules.values(), *project.named("go.work")])
    return plan


def _editable(project: ServerProject, manifests: list[str]) -> list[DependencyFolder]:
    """The module cache is read-only, but a vendor folder and a replacement are not."""
    folders = {
        os.path.normpath(os.path.join(project.folder_of(path), place))
        for path in manifests
        for place in ("vendor", *(new for _, new in _REPLACEMENT.findall(project.read(path))))
    }
    return [
        DependencyFolder(one, (".go",)) for one in sorted(folders) if os.path.isdir(one) and project.is_unindexed(one)
    ]


def build(project: ServerProject) -> ServerBuild:
    """gopls is to be compiled by the Go that this tree is read with."""
    wanted = _versions(project, _modules(project).values())
    toolchain = best_toolchain(project, go_settings(project), wanted.values())
    return ServerBuild(toolchain.variables, _lag(toolchain, built_with(project)))


def _lag(toolchain: GoToolchain, built: GoVersion | None) -> str:
    if built and built.language < toolchain.version.language:
        return f"gopls was built with Go {built.text}, and this tree is read with Go {toolchain.version.text}"
    return ""


def _unfit(
    project: ServerProject, manifest: str, wanted: GoVersion, toolchain: GoToolchain, built: GoVersion | None
) -> Fault | None:
    needs = f"{manifest} needs Go {wanted.text}"
    if wanted > toolchain.version:
        download = project.advice("GOTOOLCHAIN=auto go version", project.folder_of(manifest))
        fix = f"install it from https://go.dev/dl, or have Go download it: {download}"
        return Fault("not_loaded", f"{needs}, and only Go {toolchain.version.text} was found", fix)
    if built and wanted.language > built.language:
        detail = f"{needs}, and gopls was built with Go {built.text}, so it would report false errors and lose uses"
        return Fault("server_missing", detail, _REBUILD)
    return None


def _versions(project: ServerProject, manifests: Iterable[str]) -> dict[str, GoVersion]:
    """The oldest Go that each go.mod allows, where it says."""
    lines = {path: re.search(r"^\s*go\s+(\S+)", project.read(path), re.MULTILINE) for path in manifests}
    return {path: version for path, line in lines.items() if line and (version := GoVersion.within(line[1]))}


def _modules(project: ServerProject) -> dict[str, str]:
    """Each module's go.mod, by its name. A workspace cannot have a name twice."""
    modules: dict[str, str] = {}
    for path in project.named("go.mod"):
        name = re.search(r'^module\s+"?([^\s"]+)', project.read(path), re.MULTILINE)
        if name and not _UNBUILT.search(project.launch.roots.split(path)[1]):
            modules.setdefault(name[1], path)
    return modules


def _workspace(project: ServerProject, manifests: list[str]) -> str:
    versions = (GoVersion.within(_FIRST_WITH_WORKSPACES), *_versions(project, manifests).values())
    newest = max(filter(None, versions)).text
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
