"""jdtls: Eclipse projects in our cache that link to the source folders.

Its own Maven and Gradle imports run build code and write into the repository, so they are never used.
"""

import os
import posixpath
import re
from xml.sax.saxutils import escape, quoteattr

from bridge.base.config import with_plain_line_ends
from bridge.base.source import Source
from bridge.servers.adapters.java_libraries import find_libraries
from bridge.servers.plan import Plan, ServerProject, contains
from bridge.syntax.java_view.classes import java_files

_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)
_NOT_CLASSES = ("module-info.java", "package-info.java")
_PREFERENCES = "eclipse.preferences.version=1\norg.eclipse.jdt.core.circularClasspath=warning\n"
_ENCODING = "eclipse.preferences.version=1\nencoding/<project>=UTF-8\n"
_SETTINGS = {
    "java": {
        "autobuild": {"enabled": False},
        "import": {
            "maven": {"enabled": False, "offline": {"enabled": True}},
            "gradle": {"enabled": False, "offline": {"enabled": True}},
        },
        # A filter makes it read its projects again, in the background, while the first questions arrive.
        "project": {"resourceFilters": list[str]()},
        "references": {"includeAccessors": False, "includeDecompiledSources": False},
        "telemetry": {"enabled": False},
    }
}


def plan(project: ServerProject) -> Plan:
    state = os.path.join(project.scratch, "state")
    workspace = os.path.join(state, "projects")
    # It fetches Gradle's list of versions whatever its settings say, unless no host name can be looked up.
    no_hosts = os.path.join(project.scratch, "hosts")
    plan = Plan(
        files={no_hosts: ""},
        arguments=[
            f"--jvm-arg=-Djdk.net.hosts.file={no_hosts}",
            *("--jvm-arg=-Xms128m", "--jvm-arg=-XX:+UseSerialGC", "--jvm-arg=-XX:TieredStopAtLevel=1"),
            # With two cores its pool has one thread, where a search waits for the indexer, which waits for the pool.
            "--jvm-arg=-Djava.util.concurrent.ForkJoinPool.common.parallelism=16",
            f"--jvm-arg=-Djdt.core.sharedIndexLocation={os.path.join(os.path.dirname(project.scratch), 'jdk-index')}",
            *("-configuration", os.path.join(project.scratch, "configuration")),
            *("-data", os.path.join(state, "data")),
        ],
        options={"settings": _SETTINGS, "extendedClientCapabilities": {"classFileContentsSupport": True}},
        folders={workspace: {}},
        discarded=[state],
    )
    libraries = find_libraries(project)
    libraries.report(plan, project)
    classes = _classes_by_source_root(project)
    if classes and project.named("*.kt"):
        folder = os.path.join(os.path.realpath(state), "kotlin")
        classes[folder] = _add_kotlin(plan, project, folder, set[str]().union(*classes.values()))
    groups = {f"sources{number}": roots for number, roots in enumerate(_without_clashes(classes))}
    for name, roots in groups.items():
        others = [other for other in groups if other != name]
        files = {
            ".project": _description(name, roots),
            ".classpath": _classpath(roots, list(classes), others, libraries.jars),
            ".settings/org.eclipse.jdt.core.prefs": _PREFERENCES,
            ".settings/org.eclipse.core.resources.prefs": _ENCODING,
        }
        plan.files.update((os.path.join(workspace, name, file), text) for file, text in files.items())
    plan.environment.append(f"source folders: {len(classes)}, jars: {len(libraries.jars)}")
    return plan


def _add_kotlin(plan: Plan, project: ServerProject, folder: str, taken: set[str]) -> set[str]:
    """It cannot read Kotlin, so it is given Java files that declare the same. Returns their classes."""
    sources = (Source(path, with_plain_line_ends(project.read(path)).encode()) for path in project.named("*.kt"))
    made = {name: each for name, each in java_files(sources).items() if f"{name}.java" not in taken}
    for name, each in made.items():
        file = os.path.join(folder, *name.split(".")) + ".java"
        plan.files[file], plan.stand_ins[file] = each
    return {f"{name}.java" for name in made}


def _classes_by_source_root(project: ServerProject) -> dict[str, set[str]]:
    """A folder's source root is what is left of its path without the package that its first class declares."""
    by_folder: dict[str, list[str]] = {}
    for path in project.sources:
        if not path.endswith(_NOT_CLASSES):
            by_folder.setdefault(posixpath.dirname(path), []).append(path)
    classes: dict[str, set[str]] = {}
    for paths in by_folder.values():
        declared = _PACKAGE.search(project.read(paths[0]))
        package = declared[1].split(".") if declared else []
        root = project.folder_of(paths[0]).removesuffix("".join(os.sep + name for name in package))
        classes.setdefault(root, set()).update(".".join([*package, posixpath.basename(path)]) for path in paths)
    return classes


def _without_clashes(classes: dict[str, set[str]]) -> list[list[str]]:
    """As few groups of source roots as hold no class twice. A module's main and test code stay together."""
    modules: dict[str, list[str]] = {}
    for root in classes:
        modules.setdefault(root.rpartition(f"{os.sep}src{os.sep}")[0] or root, []).append(root)
    groups: list[tuple[list[str], set[str]]] = []
    for roots in modules.values():
        names = {name for root in roots for name in classes[root]}
        group = next((group for group in groups if group[1].isdisjoint(names)), None)
        if group is None:
            groups.append(group := ([], set()))
        group[0].extend(roots)
        group[1].update(names)
    return [roots for roots, _ in groups]


def _description(name: str, roots: list[str]) -> str:
    links = "".join(
        f"<link><name>src{number}</name><type>2</type><location>{escape(root)}</location></link>"
        for number, root in enumerate(roots)
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><projectDescription><name>{name}</name>'
        "<natures><nature>org.eclipse.jdt.core.javanature</nature></natures>"
        f"<linkedResources>{links}</linkedResources></projectDescription>"
    )


def _classpath(roots: list[str], all_roots: list[str], other_projects: list[str], jars: list[str]) -> str:
    def entry(kind: str, path: str, excluding: str = "") -> str:
        return f'<classpathentry kind="{kind}" path={quoteattr(path)} excluding={quoteattr(excluding)}/>'

    def not_its_own(root: str) -> str:
        nested = [os.path.relpath(other, root) + "/" for other in all_roots if other != root and contains(root, other)]
        return "|".join(["module-info.java", *nested]).replace(os.sep, "/")

    entries = [
        *(entry("src", f"src{number}", not_its_own(root)) for number, root in enumerate(roots)),
        *(entry("src", f"/{name}") for name in other_projects),
        entry("con", "org.eclipse.jdt.launching.JRE_CONTAINER"),
        *(entry("lib", jar) for jar in jars),
        entry("output", "classes"),
    ]
    return f'<?xml version="1.0" encoding="UTF-8"?><classpath>{"".join(entries)}</classpath>'
