"""Jest, Vitest, Mocha, node:test and Playwright."""

import os
import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Sequence

from bridge.base.lenient_json import loaded
from bridge.base.nested_values import table
from bridge.base.worktrees import checkouts, repository_around
from bridge.index.document import Document, Entity
from bridge.languages.javascript.runner_configs import configs_of, takes
from bridge.languages.javascript.titles import blocks_of, escaped, is_in_helper, title_pattern
from bridge.languages.test_run import RunnerCall, TestRun, TestRunner, batches
from bridge.servers.adapters.borrowed_modules import is_link_to_source, lenders
from bridge.servers.plan import contains

_BY_MODULE = {
    "vitest": "vitest", "@jest/globals": "jest", "mocha": "mocha", "node:test": "node",
    "@playwright/test": "playwright", "playwright/test": "playwright",
}  # fmt: skip
_STARTS = {
    "vitest": (("npx", "vitest", "run"), "-t"),
    "jest": (("npx", "jest", "--runTestsByPath"), "-t"),
    "mocha": (("npx", "mocha"), "-g"),
    "node": (("node", "--test"), "--test-name-pattern"),
}
_IN_MANIFEST = (
    re.compile(r'"test"\s*:\s*"(?:\\.|[^"\\])*?\b(vitest|jest|mocha)\b'),
    re.compile(r'"(vitest|jest|mocha)"\s*:'),
)
_SUITE_SEPARATOR = "( >)? "

_Files = dict[str, list[Entity]]


def _calls(run: TestRun) -> list[RunnerCall]:
    by_file: defaultdict[str, list[Entity]] = defaultdict(list)
    for test in run.tests:
        by_file[test.path].append(test)
    by_runner: defaultdict[str, dict[str, list[Entity]]] = defaultdict(dict)
    for path, tests in by_file.items():
        by_runner[_runner_of(run, tests[0].document)][path] = tests
    if unknown := by_runner.pop("", None):
        run.remark(f"no command for {next(iter(unknown))}: neither it nor package.json names one runner that we know")
    if (lead := _borrowing(run)) is None:
        run.remark(
            "no command until this worktree has packages of its own, since the main checkout's cannot be lent to it"
        )
        return []
    return [
        call._replace(lead=lead)
        for runner, files in by_runner.items()
        for options, own in _by_config(run, runner, files)
        for call in (
            [_playwright(run, own, options)] if runner == "playwright" else _by_title(run, runner, own, options)
        )
    ]


def _borrowing(run: TestRun) -> str | None:
    """No variable makes Node's `import` or Vite look elsewhere, so a worktree's command links while it runs."""
    folder = run.snapshot.roots.absolute(run.folder or ".")
    lent = lenders(folder)
    names = {table(loaded(run.snapshot.setting_text(path))).get("name") for path in _manifests(run)} if lent else ()
    places = (os.path.join(other, name) for other in lent.values() for name in names if isinstance(name, str) and name)
    # From a worktree inside the main checkout, Node finds the top folder's by itself.
    links = {
        os.path.relpath(own, folder): other
        for own, other in lent.items()
        if not contains(os.path.dirname(other), folder)
    }
    if any(os.path.exists(one) and is_link_to_source(one) for one in places) or any(
        os.path.exists(os.path.join(folder, own)) for own in links
    ):
        return None
    removal = shlex.quote(shlex.join(["rm", *links]))
    making = "".join(f"{shlex.join(['ln', '-sn', other, own])} && " for own, other in links.items())
    return making and f"{making}trap {removal} EXIT && "


def _manifests(run: TestRun) -> list[str]:
    return [path for path in run.snapshot.paths if posixpath.basename(path) == "package.json"]


def _by_config(run: TestRun, runner: str, files: _Files) -> list[tuple[tuple[str, ...], _Files]]:
    """With the options that choose it. A file that none takes gets a call of its own, which then fails."""
    configs = configs_of(run, runner)
    groups: defaultdict[tuple[str, ...], _Files] = defaultdict(dict)
    alone: list[_Files] = []
    for path, tests in files.items():
        config = next((one for one in configs if takes(one, runner, path)), None)
        if config or not configs:
            groups[("--config", run.inside(config.path)) if config and config.path else ()][path] = tests
        else:
            run.remark(f"no configuration of {runner} was seen to take {path}, so the command may fail to find it")
            alone.append({path: tests})
    strict = () if runner == "playwright" else ("--passWithNoTests=false",)
    return [*groups.items(), *((strict, own) for own in alone)]


def _runner_of(run: TestRun, document: Document) -> str:
    imports = document.facts.imports
    if imported := next((_BY_MODULE[one.module] for one in imports if one.module in _BY_MODULE), None):
        return imported
    manifests = [run.snapshot.setting_text(path) for path in run.above("package.json")]
    # Playwright's `test` is often extended with fixtures in a file of the project's.
    if any(one.name == "test" for one in imports):
        return "playwright" if any('"@playwright/test"' in text for text in manifests) else _named_in(manifests)
    return _named_in(manifests)


def _named_in(manifests: Sequence[str]) -> str:
    for named in (set(sign.findall(text)) for text in manifests for sign in _IN_MANIFEST):
        if named:
            return "" if len(named) > 1 else named.pop()
    return ""


def _playwright(run: TestRun, files: _Files, options: Sequence[str]) -> RunnerCall:
    """It takes a line, so no title is needed. A path is a regular expression to it."""
    places = (
        "/" + escaped(posixpath.normpath(run.inside(path))) + ("$" if run.whole_files else f":{line}")
        for path, tests in files.items()
        for line in (test.document.line_of(test.part.start) for test in tests)
    )
    return run.call("npx", "playwright", "test", *options, *dict.fromkeys(places))


def _by_title(run: TestRun, runner: str, files: _Files, options: Sequence[str]) -> list[RunnerCall]:
    def pattern(test: Entity) -> str:
        """Empty where it is computed. Node 20 matches a test's own title, without those of its suites."""
        titles = list(map(title_pattern, [test] if runner == "node" else blocks_of(test)))
        whole = "" if None in titles else _SUITE_SEPARATOR.join(filter(None, titles))
        return f"(.* )?{whole}" if whole and runner != "node" and is_in_helper(test) else whole

    def patterns_in(path: str) -> set[str]:
        return set(map(pattern, run.tests_in(path)))

    wanted = {path: list(map(pattern, tests)) for path, tests in files.items() if not run.whole_files}
    if computed := [path for path in wanted if not all(wanted[path])]:
        run.remark(f"a title in {computed[0]} is computed, so the command runs that file whole")
    wanted = {path: patterns for path, patterns in wanted.items() if all(patterns)}
    for path, patterns in wanted.items():
        if any(test not in files[path] and pattern(test) in patterns for test in run.tests_in(path)):
            run.remark(f"the command also runs tests of the same title in {path}")
    whole = [path for path in files if path not in wanted]
    start, option = _STARTS[runner]
    calls: list[RunnerCall] = []
    for paths, patterns in [*batches(wanted, patterns_in), *([(whole, list[str]())] if whole else [])]:
        titles = (option, f"^ ?({'|'.join(patterns)})$") if patterns else ()
        calls.append(run.call(*start, *options, *titles, *_options(run, runner, paths), *map(run.inside, paths)))
    return calls


def _options(run: TestRun, runner: str, paths: list[str]) -> list[str]:
    if runner == "node" and any(path.endswith("ts") for path in paths) and '"tsx"' in run.settings("package.json"):
        return ["--import", "tsx"]
    if runner != "vitest":
        return []
    # Vitest takes a path for a part of one.
    names = tuple(map(run.inside, paths))
    others = (path for path in run.snapshot.under(run.folder) if path.endswith(names) and path not in paths)
    folder = run.snapshot.roots.absolute(run.folder or ".")
    nested = (one for one in checkouts(repository_around(folder)) if one != folder and contains(folder, one))
    worktrees = (os.path.relpath(one, folder).replace(os.sep, "/") + "/**" for one in nested)
    return [f"--exclude={path}" for path in (*map(run.inside, others), *worktrees)]


RUNNER = TestRunner(("package.json",), _calls, frozenset({"xit", "xdescribe"}), (b"skip", b"todo", b"fixme"))
