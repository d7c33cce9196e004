"""kotlin-language-server: it is shown only folders of sources, and is handed its class path.

It runs every Maven file, Gradle file and class path script that it finds in a folder of its workspace.
"""

import os
import shlex
from glob import escape, glob

from bridge.servers.adapters.java_libraries import find_libraries
from bridge.servers.faults import Fault
from bridge.servers.plan import Limit, Plan, ServerProject
from bridge.servers.programs import lies_in

_RUN_BY_IT = ("pom.xml", "build.gradle", "kls-classpath", "kotlinlspclasspath")
"""The starts of their names."""


def plan(project: ServerProject) -> Plan:
    state = os.path.join(project.scratch, "state")
    libraries = find_libraries(project)
    home = os.path.dirname(os.path.dirname(os.path.realpath(project.program)))
    homes = (home, os.path.join(home, "libexec"))  # Homebrew starts it from a script of its own.
    standard = [jar for each in homes for jar in glob(os.path.join(escape(each), "lib", "kotlin-stdlib*.jar"))]
    others = [jar for jar in libraries.jars if not (standard and os.path.basename(jar).startswith("kotlin-stdlib"))]
    listing, script = os.path.join(state, "jars"), os.path.join(state, "kotlin-language-server", "classpath")
    folders = _source_folders(project)
    if odd := next((folder for folder in (state, *folders) if not folder.isascii()), None):
        detail = f"kotlin-language-server cannot open {odd}, since its path is not ASCII"
        raise Fault("server_failed", detail, "move it, or choose another server for languages.kotlin in servers.toml")
    plan = Plan(
        env={"XDG_CONFIG_HOME": state, "JAVA_OPTS": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xss8m"},
        options={"storagePath": state},
        files={listing: os.pathsep.join(standard + others)},
        folders={folder: {} for folder in (state, *folders)},
        discarded=[state],
        environment=[f"source folders: {len(folders)}, jars: {len(others)}"],
    )
    if os.name == "nt":
        plan.files[script + ".bat"] = f'@type "{listing}"\r\n'
    else:
        plan.files[script] = f"#!/bin/sh\ncat {shlex.quote(listing)}\n"
    if left_out := [path for path in project.named("*.kt") if not lies_in(project.file(path), folders)]:
        note = f"{left_out[0]} and its like are read alone, as a build file is beside them: move them to a src folder"
        plan.limits += [Limit(root, note) for root in project.roots]
    libraries.report(plan, project)
    return plan


def _source_folders(project: ServerProject) -> list[str]:
    """The largest folders that hold Kotlin or Java and nothing that the server would run, ignored or not."""
    found: set[str] = set()
    verdicts: dict[str, bool] = {}
    for folder in dict.fromkeys(map(project.folder_of, project.named("*.kt", "*.java"))):
        chain = [folder]
        while chain[-1] not in project.roots and chain[-1] != os.path.dirname(chain[-1]):
            chain.append(os.path.dirname(chain[-1]))
        for each in reversed(chain):
            if each not in verdicts:
                verdicts[each] = _is_inert(each)
            if verdicts[each]:
                found.add(each)
                break
    return sorted(found)


def _is_inert(top: str) -> bool:
    """The server follows links, so they are followed here, each folder once."""
    seen: set[str] = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            return False
        seen.add(real)
        if any(name.lower().startswith(_RUN_BY_IT) for name in (*names, *folders)):
            return False
    return True
