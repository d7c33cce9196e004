"""Maven and Gradle."""

import posixpath
import re
from collections import defaultdict
from dataclasses import replace

from bridge.index.document import Entity
from bridge.languages.java.gradle_tasks import BUILD_FILES, DEVICE_TASK, task_of
from bridge.languages.test_run import RunnerCall, TestRun, TestRunner

_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_SOURCE_SET = re.compile(r"(?:(.*?)/)??src/(\w*[tT]est(?:[A-Z]\w*)?)/")
_DEVICE_FILTER = "-Pandroid.testInstrumentationRunnerArguments.class="
_MODULE = re.compile(r"<module>\s*([^<]*?)\s*</module>")

Methods = dict[str, list[str]]
"""By class. An empty list stands for all of them."""


def _calls(run: TestRun) -> list[RunnerCall]:
    is_gradle = any(map(run.has, (*BUILD_FILES, *_GRADLE_SETTINGS)))
    by_task: defaultdict[tuple[str, str], Methods] = defaultdict(dict)
    for one, (*classes, method) in run.members(
        lambda one: "abstract " not in one.declaration.signature and one.kind == "class"
    ):
        name = ".".join(filter(None, (one.document.package, "$".join(classes))))
        # A Gradle project needs no build file of its own, and has a task for each set of tests.
        found = _SOURCE_SET.match(one.path) if is_gradle else None
        task = (found[1] or "", found[2]) if found else (run.folder, "test")
        names = [method.strip("`")]
        # Surefire knows the cases of JUnit 4's `Parameterized` only as `name[0]`, and passes if it finds none.
        names += [f"{method}[*]"] if not is_gradle and _may_have_cases(one) else []
        by_task[task].setdefault(name, []).extend([] if run.whole_files else names)
    return [
        _gradle(replace(run, folder=folder), task, methods) if is_gradle else _maven(run, methods)
        for (folder, task), methods in by_task.items()
    ]


def _may_have_cases(owner: Entity) -> bool:
    """A class with a runner of JUnit 4's, or with a base, from which it may inherit one."""
    document = owner.document
    is_modern = any("jupiter" in one.module or "testng" in one.module for one in document.facts.imports)
    return document.has(b"RunWith") or (bool(document.bases_of(owner.declaration.qualified)) and not is_modern)


def _gradle(run: TestRun, source_set: str, methods: Methods) -> RunnerCall:
    task = task_of(run, source_set)
    tests = [(name, method) for name, own in methods.items() for method in own or [""]]
    if DEVICE_TASK.fullmatch(task):
        run.remark("Android's instrumented tests need a device or an emulator")
        options = [_DEVICE_FILTER + ",".join("#".join(filter(None, test)) for test in tests)]
    else:
        options = [word for test in tests for word in ("--tests", ".".join(filter(None, test)))]
    # At the top, a bare task runs in every project, and fails in those where no test fits.
    task = f":{task}" if any(map(run.has, _GRADLE_SETTINGS)) else task
    return run.call(_program(run, "gradlew", "gradle"), task, *options)


def _maven(run: TestRun, methods: Methods) -> RunnerCall:
    tests = ",".join(name + "#" * bool(own) + "+".join(dict.fromkeys(own)) for name, own in methods.items())
    top = replace(run, folder=_aggregator(run))
    # The modules that it needs are built too, and have none of these tests.
    module = ("-pl", top.inside(run.folder), "-am", "-Dsurefire.failIfNoSpecifiedTests=false") if run.folder else ()
    options = module if top.folder != run.folder else ()
    return top.call(_program(top, "mvnw", "mvn"), "test", *options, f"-Dtest={tests}")


def _aggregator(run: TestRun) -> str:
    """The highest folder whose modules lead to this one."""
    top = run.folder
    for pom in run.above("pom.xml"):
        folder, modules = posixpath.dirname(pom), _MODULE.findall(run.snapshot.setting_text(pom))
        if any(
            posixpath.normpath(posixpath.join(folder, module)).removesuffix("/pom.xml") == top for module in modules
        ):
            top = folder
    return top


def _program(run: TestRun, wrapper: str, installed: str) -> str:
    return next((posixpath.join(".", run.inside(path)) for path in run.above(wrapper)), installed)


RUNNER = TestRunner(("pom.xml", *BUILD_FILES, *_GRADLE_SETTINGS), _calls, frozenset({"Disabled", "Ignore"}))
