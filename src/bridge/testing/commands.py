"""The shell command that runs some tests, for each test runner."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from bridge.binding.hierarchy import Hierarchy
from bridge.index.document import Entity, without_suffix
from bridge.query.query import Query
from bridge.graph.sources.harness import Harness, folders_around
from bridge.testing.recognition import marks
from bridge.workspace.files import read_file

_PYTHON_PROJECT = ("manage.py", "pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini")
_GRADLE_BUILD = ("build.gradle", "build.gradle.kts")
_SAME_RUNNER = {"javascript": "typescript", "kotlin": "java"}
_PLACEHOLDER = re.compile(r"\$\{[^}]*\}|\$[\w.]+|%[a-z#]")


class _Run:
    """The tests of one project folder. With `whole_files`, the command may run their neighbours too."""

    def __init__(self, query: Query, folder: str, tests: list[Entity], whole_files: bool) -> None:
        self.query = query
        self.folder = folder
        self.tests = tests
        self.whole_files = whole_files

    def inside(self, path: str) -> str:
        relative = posixpath.relpath(path, self.folder or ".")
        return f"./{relative}" if relative.startswith("-") else relative

    def files(self, tests: Iterable[Entity] | None = None) -> list[str]:
        return list(dict.fromkeys(self.inside(test.path) for test in tests or self.tests))

    def has(self, name: str) -> bool:
        return self.query.snapshot.is_file(posixpath.join(self.folder, name))

    def settings(self, *names: str) -> str:
        """The text of these files, in this folder and those above it."""
        paths = (
            posixpath.join(folder, name)
            for folder in folders_around(posixpath.join(self.folder, "x"))
            for name in names
        )
        texts: list[bytes] = []
        for path in filter(self.query.snapshot.is_file, paths):
            try:
                texts.append(read_file(self.query.roots.absolute(path)))
            except OSError:  # The other signs of the runner remain.
                continue
        return b"\n".join(texts).decode(errors="replace")

    def members(self) -> list[tuple[Entity, list[str]]]:
        """Each test under every class that runs it: what declares it there, and the names that lead to it."""
        harness = self.query.shared(Harness)
        found: list[tuple[Entity, list[str]]] = []
        for test in self.tests:
            heirs = [heir for heir in harness.heirs(test) if not heir.declaration.local]
            classes = [one for one in (test.parent, *heirs) if one and (not heirs or self._is_collected(one))]
            found += [(one, [*_names(one), test.name]) for one in classes] or [(test, _names(test))]
        return found

    def _is_collected(self, one: Entity) -> bool:
        if one.language != "python":
            return "abstract " not in one.declaration.signature and one.kind == "class"
        return one.name.startswith("Test") or self.is_unittest(one)

    def is_unittest(self, one: Entity) -> bool:
        return any("TestCase" in base.written.base for base in self.query.shared(Hierarchy).foreign_bases(one))


def command_for(query: Query, tests: Sequence[Entity], *, whole_files: bool = False) -> str:
    """Empty where no runner is known."""
    groups: defaultdict[tuple[str, str], list[Entity]] = defaultdict(list)
    for test in tests:
        if (family := _SAME_RUNNER.get(test.language, test.language)) in _RUNNERS:
            groups[family, _project_folder(query, test.path, _RUNNERS[family][0])].append(test)
    commands: list[str] = []
    for (family, folder), own in groups.items():
        command = shlex.join(_RUNNERS[family][1](_Run(query, folder, own, whole_files)))
        place = folder if len(query.roots.folders) == 1 else query.roots.absolute(folder)
        commands.append(
            f"(cd {shlex.quote(posixpath.join('.' * place.startswith('-'), place))} && {command})" if place else command
        )
    return " && ".join(commands)


def _project_folder(query: Query, path: str, manifests: Sequence[str]) -> str:
    holding = (
        f for f in folders_around(path) if any(query.snapshot.is_file(posixpath.join(f, name)) for name in manifests)
    )
    return next(holding, query.roots.prefix(query.roots.split(path)[0]).rstrip("/"))


def _names(entity: Entity) -> list[str]:
    return without_suffix(entity.declaration.qualified).split(".")


def _python(run: _Run) -> list[str]:
    snapshot, members = run.query.snapshot, run.members()
    uses_pytest = "pytest" in run.settings(*_PYTHON_PROJECT[1:]) or any(
        snapshot.is_test(path) and path.startswith(run.folder) for path in snapshot.holding("pytest")
    )
    if uses_pytest or not all(one.is_type and run.is_unittest(one) for one, _ in members):
        nodes = ("::".join([run.inside(one.path), *(() if run.whole_files else names)]) for one, names in members)
        return ["python", "-m", "pytest", *dict.fromkeys(nodes)]
    modules = ((run.inside(one.path).removesuffix(".py").replace("/", "."), names) for one, names in members)
    labels = dict.fromkeys(".".join([module, *(() if run.whole_files else names)]) for module, names in modules)
    return ["python", *(("manage.py", "test") if run.has("manage.py") else ("-m", "unittest")), *labels]


def _javascript(run: _Run) -> list[str]:
    imported = " ".join(one.module for test in run.tests for one in test.document.facts.imports)
    signs = re.search(r"\b(vitest|jest|node:test)\b", imported) or re.search(
        r'"(vitest|jest|mocha)"', run.settings("package.json")
    )
    start, option = {
        "vitest": (["npx", "vitest", "run"], "-t"),
        "jest": (["npx", "jest", "--runTestsByPath"], "-t"),
        "mocha": (["npx", "mocha"], "-g"),
        "node:test": (["node", "--test"], "--test-name-pattern"),
    }[signs[1] if signs else "jest"]
    # Ids drop a title's dots, and runners join nested titles differently, so only the words are matched.
    titles = (re.findall(r"\w+|\0", _PLACEHOLDER.sub("\0", " ".join(_names(test)))) for test in run.tests)
    pattern = "|".join(dict.fromkeys(r"\W*".join(words).replace("\0", ".*") for words in titles))
    return [*start, *(() if run.whole_files else (option, rf"^\W*({pattern})\W*$")), *run.files()]


def _go(run: _Run) -> list[str]:
    packages = dict.fromkeys(posixpath.join(".", posixpath.dirname(path)).rstrip("/") for path in run.files())
    # A suite's methods run below a test whose name is not known here.
    if run.whole_files or any(test.is_member for test in run.tests):
        return ["go", "test", *packages]
    return ["go", "test", *packages, "-run", f"^({'|'.join(dict.fromkeys(test.name for test in run.tests))})$"]


def _rust(run: _Run) -> list[str]:
    names: list[str] = []
    for test in run.tests:
        top, *modules = run.inside(test.path).removesuffix(".rs").removesuffix("/mod").split("/")
        # A file directly in tests/ or src/bin/ is a crate of its own, like lib.rs and main.rs.
        crate = 2 if modules[:1] == ["bin"] else top != "src" or modules in (["lib"], ["main"])
        names.append("::".join([*modules[crate:], *_names(test)[: -1 if run.whole_files else None]]))
    # A parametrised test becomes a module of cases.
    is_exact = not run.whole_files and not any({"rstest", "test_case"} & set(marks(test)) for test in run.tests)
    return ["cargo", "test", "--", *["--exact"] * is_exact, *dict.fromkeys(names)]


def _java(run: _Run) -> list[str]:
    methods: defaultdict[str, list[str]] = defaultdict(list)
    for one, (*classes, method) in run.members():
        package = re.search(rb"^\s*package\s+([\w.]+)", one.document.data, re.MULTILINE)
        methods[(f"{package[1].decode()}." if package else "") + "$".join(classes)] += (
            [] if run.whole_files else [method]
        )
    if any(map(run.has, _GRADLE_BUILD)):
        wrappers = (posixpath.join(folder, "gradlew") for folder in folders_around(posixpath.join(run.folder, "x")))
        gradle = next(
            (posixpath.join(".", run.inside(path)) for path in wrappers if run.query.snapshot.is_file(path)), "gradle"
        )
        tests = (".".join(filter(None, (name, method))) for name, own in methods.items() for method in own or [""])
        return [gradle, "test", *(word for test in tests for word in ("--tests", test))]
    tests = ",".join(name + "#" * bool(own) + "+".join(own) for name, own in methods.items())
    return ["./mvnw" if run.has("mvnw") else "mvn", "test", f"-Dtest={tests}"]


_RUNNERS: dict[str, tuple[Sequence[str], Callable[[_Run], list[str]]]] = {
    "python": (_PYTHON_PROJECT, _python),
    "typescript": (("package.json",), _javascript),
    "go": (("go.mod",), _go),
    "rust": (("Cargo.toml",), _rust),
    "java": (("pom.xml", *_GRADLE_BUILD), _java),
}
"""By language: the files that mark a project's folder, and what makes the command."""
