"""TypeScript's two servers. Each knows only the projects of open files, and with no tsconfig only those files."""

import json
import os
import posixpath
import re
from collections import Counter
from typing import Any

from bridge.base.lenient_json import loaded
from bridge.base.nested_values import table
from bridge.base.worktrees import in_main_checkout
from bridge.index.snapshot import folders_around
from bridge.servers.adapters import npm_workspaces, tsconfigs
from bridge.servers.adapters.borrowed_modules import borrowed, lenders, with_borrowed
from bridge.servers.adapters.manifests import parses, read_json
from bridge.servers.adapters.node_settings import DEPENDENCY_KINDS, configured_paths, lineage
from bridge.servers.plan import DependencyFolder, Limit, Plan, ServerProject, contains
from bridge.servers.programs import lies_in

_MOST_PROJECTS = 24
_MOST_LOOSE_FILES = 200
_ABOUT_FILES_OF_OTHER_PROJECTS = frozenset({"6059", "6305", "6307"})
_FEW_BUILT_FILES = 30
_OUTPUT_FOLDER = re.compile(r"(?:[^/]+/)*?dist(?=/)")
_OUTPUT_PROJECT = '{"compilerOptions": {"module": "preserve", "target": "esnext", "maxNodeModuleJsDepth": 0}}'
_TYPED = (".ts", ".tsx", ".mts", ".cts")
_INSTALL_RECORDS = ("", ".package-lock.json", ".modules.yaml", ".yarn-state.yml", ".yarn-integrity", "@types")


def plan_native(project: ServerProject) -> Plan:
    plan = plan_projects(project, project.sources, borrows=True)
    plan.overlays = npm_workspaces.configurations(project, _packages(project))
    plan.muted = _ABOUT_FILES_OF_OTHER_PROJECTS if plan.overlays else frozenset()
    plan.overlays |= _projects_for_output(project)
    plan.overlays |= _borrowing(project, plan)
    return plan


def _borrowing(project: ServerProject, plan: Plan) -> dict[str, str]:
    """Each configuration, with the main checkout's packages. A folder that none lists is shown one."""
    shown = plan.overlays
    packages = {folder: package for folder, package in _packages(project).items() if lenders(folder)}
    if not packages:
        return {}
    names = [name for package in packages.values() for kind in DEPENDENCY_KINDS for name in table(package, kind)]
    written = {
        file: loaded(shown[file]) if file in shown else read_json(file)
        for file in map(project.file, project.named("tsconfig*.json", "jsconfig.json"))
    }
    bare = (one for one in packages if not any(contains(os.path.dirname(file), one) for file in written))
    made = {
        os.path.join(folder, "jsconfig.json"): loaded(_OUTPUT_PROJECT)
        for folder in (*bare, *_unlisted_folders(project, plan))
    }
    texts: dict[str, str] = {}
    for file, configuration in (written | made).items():
        if isinstance(configuration, dict):
            options = table(configuration, "compilerOptions")
            # `paths` replaces those that are inherited.
            options = options | {"paths": table(options, "paths") or configured_paths(read_json, file)}
            texts[file] = json.dumps(with_borrowed(table(configuration) | {"compilerOptions": options}, file, names))
    return texts


def _unlisted_folders(project: ServerProject, plan: Plan) -> list[str]:
    """The outermost that hold nothing but files which their configuration leaves out, as `test` often does."""
    left_out = {path for path, opener in plan.unanchored.items() if path == opener}
    others = [
        *(path for path in project.sources if path not in left_out),
        *project.named("tsconfig.json", "jsconfig.json"),
    ]
    mixed = {folder for path in others for folder in folders_around(path)}
    outermost = (min(own, key=len) for path in left_out if (own := set(folders_around(path)) - mixed - {""}))
    return sorted(set(map(project.file, outermost)))


def _projects_for_output(project: ServerProject) -> dict[str, str]:
    """For each file outside any project the server builds a program anew, so a tracked `dist` is shown as a project."""
    configured = set(map(posixpath.dirname, project.named("tsconfig.json", "jsconfig.json")))
    scripts = (path for path in project.sources if path.endswith((".js", ".mjs", ".cjs")))
    folders = Counter(found[0] for path in scripts if (found := _OUTPUT_FOLDER.match(path)))
    large = (folder for folder, count in folders.items() if count > _FEW_BUILT_FILES and folder not in configured)
    return {project.file(f"{folder}/jsconfig.json"): _OUTPUT_PROJECT for folder in large}


def plan_tsserver(project: ServerProject, sources: list[str] | None = None, *, borrows: bool = False) -> Plan:
    plan = plan_projects(project, project.sources if sources is None else sources, borrows=borrows)
    plan.options = {"tsserver": {"path": _own_tsserver(project)}}
    return plan


def _own_tsserver(project: ServerProject) -> str:
    """The TypeScript installed beside the server. Left to itself, the server would run the repository's."""
    folder = os.path.realpath(project.program)
    while folder != (folder := os.path.dirname(folder)):
        tsserver = os.path.join(folder, "node_modules", "typescript", "lib", "tsserver.js")
        if os.path.isfile(tsserver) and (project.launch.trusted or not lies_in(tsserver, project.roots)):
            return tsserver
    raise project.launch.missing("has no TypeScript 5 or 6 installed beside it")


def plan_projects(project: ServerProject, sources: list[str], *, borrows: bool) -> Plan:
    """`borrows` says that the server will be shown the main checkout's packages."""
    configurations = project.named("tsconfig.json", "jsconfig.json")
    configured = set(map(posixpath.dirname, configurations))
    members: dict[str | None, list[str]] = {}
    for path in sources:
        members.setdefault(_enclosing(path, configured), []).append(path)
    loose = members.pop(None, [])
    anchors = [min(paths, key=_unlikely_to_be_included) for paths in members.values()]
    plan = Plan(
        anchors=anchors[:_MOST_PROJECTS] + (loose if len(loose) <= _MOST_LOOSE_FILES else []),
        watched=[file for path in configurations for file in lineage(read_json, project.file(path))[1:]],
        environment=[f"projects: {len(members)}, files outside any: {len(loose)}"],
    )
    others = zip(anchors[_MOST_PROJECTS:], list(members.values())[_MOST_PROJECTS:], strict=True)
    plan.unanchored = {path: anchor for anchor, paths in others for path in paths}
    for path in configurations:
        left_out = tsconfigs.unlisted(project, path, members.get(posixpath.dirname(path), []))
        plan.unanchored |= {each: each for each in left_out}
    if len(loose) > _MOST_LOOSE_FILES:
        plan.unanchored |= {path: path for path in loose}
        note = f"{len(loose)} scripts are outside any project, so their globals are unbound: add a jsconfig.json"
        plan.limits += [Limit(root, note) for root in project.roots]
    for path in configurations:
        if not parses(project.file(path)):
            note = f"{path} does not parse, so its options and paths may be ignored and names unbound: mend its JSON"
            plan.limits.append(Limit(project.folder_of(path), note, always=True))
    _check_packages(plan, project, borrows)
    return plan


def _enclosing(path: str, folders: set[str]) -> str | None:
    folder = path.rpartition("/")[0]
    return folder if folder in folders else _enclosing(folder, folders) if folder else None


def _unlikely_to_be_included(path: str) -> tuple[bool, bool]:
    return "/src/" not in f"/{path}", not path.endswith((".ts", ".tsx"))


def _packages(project: ServerProject) -> dict[str, Any]:
    return {project.folder_of(path): read_json(project.file(path)) for path in project.named("package.json")}


def _check_packages(plan: Plan, project: ServerProject, borrows: bool) -> None:
    packages = _packages(project)
    own = [table(package).get("name") for package in packages.values()]
    used: set[str] = set()
    for folder in dict.fromkeys([*project.roots, *packages]):
        for home in filter(None, (folder, in_main_checkout(folder) if borrows else None)):
            modules = os.path.join(home, "node_modules")
            plan.watched += (
                [os.path.join(modules, name) for name in _INSTALL_RECORDS] if os.path.isdir(modules) else [modules]
            )
        lent = list(lenders(folder).values()) if borrows else []
        needed = table(packages.get(folder), "dependencies")
        if missing := [name for name in needed if name not in own and not _installed(name, folder, lent)]:
            plan.limits.append(Limit.not_installed(folder, missing, project.advice("npm install", folder)))
        names = (*needed, *table(packages.get(folder), "devDependencies"))
        used.update(
            os.path.realpath(found) for name in names if name not in own and (found := _installed(name, folder, lent))
        )
    plan.dependencies = [DependencyFolder(each, _TYPED, (".js", ".cjs", ".mjs")) for each in sorted(used)]
    plan.watched += [os.path.join(each, "package.json") for each in sorted(used)]


def _installed(name: str, folder: str, lent: list[str]) -> str | None:
    parent, place = os.path.dirname(folder), os.path.join(folder, "node_modules", name)
    return (
        place if os.path.exists(place) else _installed(name, parent, lent) if parent != folder else borrowed(name, lent)
    )
