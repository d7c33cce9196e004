"""Java."""

import posixpath
from collections import defaultdict

from bridge.index.document import Entity
from bridge.languages.language import Language
from bridge.languages.test_run import TestRun, TestRunner

_GRADLE_BUILD = ("build.gradle", "build.gradle.kts")


def _test_command(run: TestRun) -> list[str]:
    methods: defaultdict[str, list[str]] = defaultdict(list)
    for one, (*classes, method) in run.members(
        lambda one: "abstract " not in one.declaration.signature and one.kind == "class"
    ):
        name = ".".join(filter(None, (one.document.package, "$".join(classes))))
        methods[name] += [] if run.whole_files else [method]
    if any(map(run.has, _GRADLE_BUILD)):
        gradle = next((posixpath.join(".", run.inside(path)) for path in run.above("gradlew")), "gradle")
        tests = (".".join(filter(None, (name, method))) for name, own in methods.items() for method in own or [""])
        return [gradle, "test", *(word for test in tests for word in ("--tests", test))]
    tests = ",".join(name + "#" * bool(own) + "+".join(own) for name, own in methods.items())
    return ["./mvnw" if run.has("mvnw") else "mvn", "test", f"-Dtest={tests}"]


class Java(Language):
    implicit_receiver = True
    checks_arity = True
    typed = True
    overloads = True
    implicit_constructor_calls = True
    test_runner = TestRunner(("pom.xml", *_GRADLE_BUILD), _test_command)

    def is_accessor(self, field: Entity, owner: Entity, method: Entity) -> bool:
        return "record " in owner.declaration.signature and not method.arity

    def file_after_rename(self, entity: Entity, new_name: str) -> str:
        """A top-level type must be in the file of its name."""
        folder, name = posixpath.split(entity.path)
        follows = entity.is_type and not entity.qualifier and name == f"{entity.name}.java"
        return posixpath.join(folder, f"{new_name}.java") if follows else entity.path


LANGUAGE = Java
