"""Runs a trusted workspace's build scripts and compiles its procedural macros, all into our cache."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from bridge.servers import disk
from bridge.servers.adapters.cargo import Built, Workspace
from bridge.servers.plan import Limit, Plan, ServerProject, contains

_BUILD_SECONDS = 1800
_LIBRARY_ENDINGS = (".so", ".dylib", ".dll")


class _Message(Struct):
    reason: str
    package_id: str = ""
    filenames: list[str] = []
    out_dir: str = ""
    cfgs: list[str] = []
    env: list[tuple[str, str]] = []


def build(plan: Plan, project: ServerProject, workspace: Workspace) -> dict[str, Built]:
    """What the build gave each package, by its id."""
    generators = [
        (package, target)
        for package in workspace.packages
        for target in package.targets
        if target.kind in (["custom-build"], ["proc-macro"])
    ]
    if not generators:
        return {}
    if not project.launch.trusted or workspace.resolve is None:
        folder = workspace.workspace_root
        fix = project.advice("cargo fetch", folder) if project.launch.trusted else "run codebridge trust to allow that"
        note = f"build scripts and procedural macros were not run, so the code that they generate is unknown: {fix}"
        plan.limits.append(Limit(folder, note))
        return {}
    own = [(package, target) for package, target in generators if package.source is None]
    macros = [package.folder for package, target in own if target.kind == ["proc-macro"]]
    code = [target.src_path for _, target in own]
    code += [file for file in map(project.file, project.sources) if any(contains(each, file) for each in macros)]
    plan.watched += code
    plan.environment.append("build scripts and procedural macros are run")
    manifests = [package.manifest_path for package in workspace.packages]
    return _parse(_check(project, workspace, code + manifests))


def _check(project: ServerProject, workspace: Workspace, inputs: list[str]) -> str:
    """What cargo printed. Within one run of the server, it is asked again only if one of the inputs has changed."""
    key = hashlib.sha256(ascii([os.getpid(), *((file, disk.stamp(file)) for file in inputs)]).encode()).hexdigest()
    name = hashlib.sha256(os.fsencode(workspace.workspace_root)).hexdigest()[:12]
    record = os.path.join(project.scratch, f"build-{name}.txt")
    recorded_key, _, output = disk.read_text(record).partition("\n")
    if recorded_key != key:
        command = (
            *("cargo", "check", "--frozen", "--workspace", "--all-targets", "--keep-going", "--message-format=json"),
            f"--manifest-path={os.path.join(workspace.workspace_root, 'Cargo.toml')}",
            f"--target-dir={os.path.join(project.scratch, 'target')}",
        )
        # Code that does not compile makes cargo fail, but what it built before that still serves.
        output = project.run(*command, seconds=_BUILD_SECONDS, may_fail=True) or ""
        Path(record).write_text(f"{key}\n{output}", encoding="utf-8")
    return output


def _parse(output: str) -> dict[str, Built]:
    built: dict[str, Built] = {}
    for line in output.splitlines():
        with suppress(msgspec.DecodeError):
            message = msgspec.json.decode(line, type=_Message)
            package = built.setdefault(message.package_id, Built())
            if message.reason == "build-script-executed":
                package.cfgs, package.env = message.cfgs, {**dict(message.env), "OUT_DIR": message.out_dir}
            package.library = next(
                (file for file in message.filenames if file.endswith(_LIBRARY_ENDINGS)), package.library
            )
    return built
