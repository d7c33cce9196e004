"""The jars that Maven and Gradle files ask for, as far as they are already on this machine. Nothing is run."""

import os
import re
from glob import escape, glob
from typing import NamedTuple
from xml.etree import ElementTree

from bridge.base import environment
from bridge.servers import disk
from bridge.servers.adapters.gradle_files import Library, gradle_libraries
from bridge.servers.plan import Limit, Plan, ServerProject
from bridge.servers.toolchains import newest_first

_MOST_LIBRARIES = 2000
_MOST_PARENTS = 10
_NOT_CLASSES = ("-sources.jar", "-javadoc.jar", "-tests.jar")
_COORDINATES = ("groupId", "artifactId", "version")


class Libraries(NamedTuple):
    jars: list[str]
    missing: list[Library]
    """Of those that the build files name."""
    is_cut: bool

    def report(self, plan: Plan, project: ServerProject) -> None:
        if self.missing:
            names, fix = [each.artifact for each in self.missing], "build the project once with Maven or Gradle"
            plan.limits += [Limit.not_installed(root, names, fix) for root in project.roots]
            plan.watched += [folder for each in self.missing for folder in _folders(each)]
        if self.is_cut:
            note = f"only {_MOST_LIBRARIES} libraries were read, so names that come from the others are unbound"
            plan.limits += [Limit(root, note) for root in project.roots]


def find_libraries(project: ServerProject) -> Libraries:
    def files(*globs: str) -> list[str]:
        return list(map(project.file, project.named(*globs)))

    poms = list(map(_parse, files("pom.xml")))
    own = {pom.findtext("{*}artifactId") for pom in poms}
    direct = [library for pom in poms for library in _dependencies([pom], direct=True) if library.artifact not in own]
    direct += gradle_libraries(files("*.gradle", "*.gradle.kts"), files("*.versions.toml"))
    found: dict[tuple[str, str], tuple[str | None, str | None]] = {}
    queue = list(direct)
    for library in queue:
        if library[:2] not in found and len(found) < _MOST_LIBRARIES:
            found[library[:2]] = _, pom = _jar_and_pom(library)
            queue += _dependencies(_with_parents(pom), direct=False) if pom else []
    missing = [library for library in direct if found.get(library[:2]) == (None, None)]
    return Libraries([jar for jar, _ in found.values() if jar], missing, any(each[:2] not in found for each in queue))


def _folders(library: Library) -> list[str]:
    """Where Maven and Gradle keep its versions."""
    gradle = environment.named_folder("GRADLE_USER_HOME", "~/.gradle")
    return [
        os.path.join(environment.expand_home("~/.m2/repository"), *library.group.split("."), library.artifact),
        os.path.join(gradle, "caches", "modules-2", "files-2.1", library.group, library.artifact),
    ]


def _versions(library: Library) -> list[list[str]]:
    """The files of each version that is here: its own, then the newest, as a parent or a platform may decide."""
    files: dict[str, list[str]] = {}
    if re.fullmatch(r"\w[\w.-]*:\w[\w.-]*", f"{library.group}:{library.artifact}"):
        maven, gradle = _folders(library)
        # Gradle keeps each file in a folder of its own, which is named after its checksum.
        for folder, pattern in ((maven, "*/*"), (gradle, "*/*/*")):
            for file in sorted(glob(os.path.join(escape(folder), *pattern.split("/")))):
                files.setdefault(file[len(folder) + 1 :].partition(os.sep)[0], []).append(file)
    return [files[version] for version in sorted(newest_first(files), key=lambda each: each != library.version)]


def _jar_and_pom(library: Library) -> tuple[str | None, str | None]:
    """A version that lost to another has only its POM here, and so has a library that only gathers others."""
    versions = _versions(library)
    for files in versions:
        if jars := [file for file in files if file.endswith(".jar") and not file.endswith(_NOT_CLASSES)]:
            return min(jars, key=lambda jar: len(os.path.basename(jar))), _pom_among(files)
    return None, next((pom for files in versions if (pom := _pom_among(files)) and _needs_no_jar(pom, files)), None)


def _needs_no_jar(pom: str, files: list[str]) -> bool:
    """It is a platform, or it leads to a library for each target, as those of Kotlin do."""
    redirects = any(b'"available-at"' in disk.read_bytes(file) for file in files if file.endswith(".module"))
    return redirects or (_parse(pom).findtext("{*}packaging") or "").strip() == "pom"


def _pom_among(files: list[str]) -> str | None:
    return next((file for file in files if file.endswith(".pom")), None)


def _with_parents(file: str) -> list[ElementTree.Element]:
    poms = [_parse(file)]
    while (parent := poms[-1].find("{*}parent")) is not None and len(poms) < _MOST_PARENTS:
        library = Library(*((parent.findtext("{*}" + name) or "").strip() for name in _COORDINATES))
        if not (found := next(filter(None, map(_pom_among, _versions(library))), None)):
            break
        poms.append(_parse(found))
    return poms


def _parse(file: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(disk.read_bytes(file))
    except (ElementTree.ParseError, LookupError, ValueError):
        return ElementTree.Element("project")


def _dependencies(poms: list[ElementTree.Element], *, direct: bool) -> list[Library]:
    """Of the first POM, which inherits from the others."""
    settings = (each for pom in reversed(poms) for each in pom.iterfind("{*}properties/*"))
    properties = {each.tag.rpartition("}")[2]: each.text or "" for each in settings}
    for name in ("groupId", "version"):
        properties[f"project.{name}"] = poms[0].findtext("{*}" + name) or poms[0].findtext("{*}parent/{*}" + name) or ""

    def value(dependency: ElementTree.Element, name: str) -> str:
        text = (dependency.findtext("{*}" + name) or "").strip()
        return re.sub(r"\$\{(.*?)\}", lambda match: properties.get(match[1], ""), text)

    return [
        Library(*(value(each, name) for name in _COORDINATES))
        for pom in poms
        for each in pom.iterfind("{*}dependencies/{*}dependency")
        if direct or (value(each, "scope") in ("", "compile") and value(each, "optional") != "true")
    ]
