"""clangd: a compilation database in our cache, because it writes its index beside that file."""

import json
import os
import re
from glob import escape, glob
from typing import Any, cast

from bridge.base.nested_values import dig
from bridge.servers import disk
from bridge.servers.adapters.manifests import read_json
from bridge.servers.plan import Limit, Plan, ServerProject, contains

_DATABASE = "compile_commands.json"
_BUILD_FOLDERS = ("", "build", "out", "builddir", "build*", "cmake-build-*", "build/*", "out/*")
_UNITS = (".c", ".cc", ".cpp", ".cxx")
_MOST_INCLUDE_FOLDERS = 100
_BUILD_FILES, _MOST_BUILD_FILES = ("CMakeLists.txt", "Makefile", "meson.build", ".bazelrc"), 20
_NEWER_STANDARD = re.compile(r"(?:CXX_STANDARD\s+|cxx_std_|(?:c|gnu)\+\+)(2[03ab])\b")

Entry = dict[str, Any]


def plan(project: ServerProject) -> Plan:
    plan = Plan(arguments=[f"--compile-commands-dir={project.scratch}"], anchors=project.sources[:1])
    # It keeps tens of megabytes of precompiled headers for each open file, and leaves them behind if it is killed.
    temporary = os.path.join(project.scratch, "temporary")
    plan.env, plan.discarded = dict.fromkeys(("TMPDIR", "TEMP"), temporary), [temporary]
    entries = [entry for root in project.launch.roots.folders for entry in _entries(plan, project, root)]
    plan.files[os.path.join(project.scratch, _DATABASE)] = json.dumps(entries)
    return plan


def _entries(plan: Plan, project: ServerProject, root: str) -> list[Entry]:
    databases = [
        each for folder in _BUILD_FOLDERS for each in sorted(glob(os.path.join(escape(root), folder, _DATABASE)))
    ]
    plan.watched += [
        *databases,
        *(os.path.join(root, folder, _DATABASE) for folder in _BUILD_FOLDERS if "*" not in folder),
    ]
    for database in databases:
        if entries := _read(database):
            plan.environment.append(f"compiler flags from {project.shown(database)}")
            return entries
    own_flags = disk.read_text(os.path.join(root, "compile_flags.txt")).splitlines()
    if not own_flags:
        fix = "write one with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON or bear"
        plan.limits.append(Limit(root, f"there is no {_DATABASE}, so compiler flags were guessed: {fix}", always=True))
    files = [file for file in map(project.file, project.sources) if contains(root, file)]
    return _guessed(root, files, [flag for flag in map(str.strip, own_flags) if flag], _standard(project))


def _read(database: str) -> list[Entry]:
    found = read_json(database)
    entries = cast("list[Entry]", found) if isinstance(found, list) else []
    return [
        {**entry, "directory": os.path.join(os.path.dirname(database), entry["directory"])}
        for entry in entries
        if isinstance(dig(entry, "directory"), str) and isinstance(dig(entry, "file"), str)
    ]


def _guessed(root: str, files: list[str], flags: list[str], standard: str) -> list[Entry]:
    units = [file for file in files if file.endswith(_UNITS)] or files
    flags = flags + _include_flags(root, [file for file in files if not file.endswith(_UNITS)])
    return [
        {"directory": root, "file": file, "arguments": [*_driver(file, standard), *flags, "-c", file]} for file in units
    ]


def _driver(file: str, standard: str) -> list[str]:
    return ["clang"] if file.endswith(".c") else ["clang++", f"-std=gnu++{standard}"]


def _standard(project: ServerProject) -> str:
    """The library of a newer standard takes much longer to parse, so it is used only where the build asks for one."""
    texts = map(project.read, project.named(*_BUILD_FILES)[:_MOST_BUILD_FILES])
    return max((found for text in texts for found in _NEWER_STANDARD.findall(text)), default="17")


def _include_flags(root: str, headers: list[str]) -> list[str]:
    """Public folders come before an installed copy of the project. The rest come last, lest they hide <string.h>."""
    folders = {root}
    for header in headers:
        while contains(root, header := os.path.dirname(header)) and header not in folders:
            folders.add(header)
    nearest = sorted(folders, key=lambda folder: (folder.count(os.sep), folder))[:_MOST_INCLUDE_FOLDERS]
    public = [f"-I{folder}" for folder in nearest if os.path.basename(folder) == "include"]
    return [*public, f"-iquote{root}", *(f"-idirafter{folder}" for folder in nearest)]
