"""Dart's analysis server. Before `dart pub get`, it is told where the repository's own packages are."""

import json
import os
import re
from pathlib import Path
from typing import cast
from urllib.parse import urljoin

from bridge.base.nested_values import dig, table
from bridge.servers import disk
from bridge.servers.adapters.manifests import read_json
from bridge.servers.plan import Limit, Plan, ServerProject
from bridge.servers.positions import file_of

_NAME = re.compile(r"""^name:\s*["']?(\w+)""", re.MULTILINE)
_OLDEST_SDK = re.compile(r"""^\s+sdk:\s*["']?[\^>= ]*(\d+\.\d+)""", re.MULTILINE)
_DEPENDENCIES = re.compile(r"^(?:dev_)?dependencies:.*\n((?:[ \t#].*\n?|\n)*)", re.MULTILINE)
_INCLUDED = re.compile(r"""[^\s"'\[\],]+\.ya?ml\b""")
_COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)
_OPTIONS = "analysis_options.yaml"
_RESOLUTION = os.path.join(".dart_tool", "package_config.json")


def plan(project: ServerProject) -> Plan:
    plan = Plan(arguments=[f"--cache={os.path.join(project.scratch, 'cache')}"])
    specs = {project.folder_of(path): project.read(path) for path in project.named("pubspec.yaml")}
    own = {name[1]: folder for folder, spec in reversed(specs.items()) if (name := _NAME.search(spec))}
    resolutions = {folder: _resolution(folder) for folder in specs}
    plan.watched += [found or os.path.join(folder, _RESOLUTION) for folder, found in resolutions.items()]
    for folder in (folder for folder, found in resolutions.items() if not found):
        listed = "".join(_DEPENDENCIES.findall(specs[folder]))
        if missing := [name for name in re.findall(r"^ {2}(\w+):", listed, re.MULTILINE) if name not in own]:
            plan.limits.append(Limit.not_installed(folder, missing, project.advice("dart pub get", folder)))
    if own and not any(resolutions.values()):
        file = os.path.join(project.scratch, "package_config.json")
        packages = [_package(name, folder, specs[folder]) for name, folder in own.items()]
        plan.files[file] = json.dumps({"configVersion": 2, "packages": packages})
        plan.arguments.append(f"--packages={file}")
    if not project.launch.trusted:
        _refuse_plugins(plan, project, own, [found for found in resolutions.values() if found])
    return plan


def _resolution(folder: str) -> str | None:
    """A member of a workspace has it in a folder above."""
    files = (str(each / _RESOLUTION) for each in (Path(folder), *Path(folder).parents))
    return next(filter(os.path.isfile, files), None)


def _package(name: str, folder: str, spec: str) -> dict[str, str]:
    version = {"languageVersion": sdk[1]} if (sdk := _OLDEST_SDK.search(spec)) else {}
    return {"name": name, "rootUri": Path(folder).as_uri() + "/", "packageUri": "lib/", **version}


def _refuse_plugins(plan: Plan, project: ServerProject, own: dict[str, str], resolutions: list[str]) -> None:
    """The server builds and runs the analyzer plugins that any options file names, and no setting stops it."""
    libraries = [(name, os.path.join(folder, "lib")) for name, folder in own.items()]
    libraries += [each for file in resolutions for each in _libraries(file)]
    queue = [str(each / _OPTIONS) for root in project.roots for each in Path(root).parents]
    for root in project.roots:  # Ignored files count too.
        queue += [os.path.join(folder, _OPTIONS) for folder, _, names in os.walk(root) if _OPTIONS in names]
    for file in queue:
        plan.watched.append(file)
        text = _COMMENT.sub("", disk.read_text(file))
        # An escape in a quoted key could spell the word too.
        if re.search(r"\bplugins\b|\\[xuU\n]", text):
            raise project.needs_trust(f"run the analyzer plugins that {project.shown(file)} names")
        for target in _INCLUDED.findall(text):
            package, _, inner = target.removeprefix("package:").partition("/")
            within = [os.path.join(folder, inner) for name, folder in libraries if name == package]
            found = within if target.startswith("package:") else [os.path.join(os.path.dirname(file), target)]
            queue += [each for each in map(os.path.realpath, found) if each not in queue]


def _libraries(resolution: str) -> list[tuple[str, str]]:
    packages = dig(read_json(resolution), "packages")
    found: list[tuple[str, str]] = []
    for package in map(table, cast("list[object]", packages) if isinstance(packages, list) else ()):
        root = urljoin(Path(resolution).as_uri(), str(package.get("rootUri")))
        found.append((str(package.get("name")), os.path.join(file_of(root), str(package.get("packageUri", "")))))
    return found
