"""go test."""

import posixpath
import re
from collections import defaultdict

from bridge.index.document import Document, Entity
from bridge.languages.test_run import RunnerCall, TestRun, TestRunner, batches

_CONSTRAINT = re.compile(rb"^//go:build (.*)", re.MULTILINE)
_SET_BY_GO = re.compile(
    r"aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|unix|zos"
    r"|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm|cgo|gc|gccgo|race|go1\..*"
)


def _calls(run: TestRun) -> list[RunnerCall]:
    groups: defaultdict[tuple[str, bool], defaultdict[str, list[Entity]]] = defaultdict(lambda: defaultdict(list))
    # A suite's methods run below a test whose name is not known here.
    suites = {posixpath.dirname(test.path) for test in run.tests if test.is_member}
    if suites:
        run.remark("a package with a test suite is run whole")
    for test in run.tests:
        package = posixpath.dirname(test.path)
        groups[_tags(test.document), run.whole_files or package in suites][package].append(test)

    def names_in(package: str) -> set[str]:
        beside = (path for path in run.snapshot.under(package) if posixpath.dirname(path) == package)
        return {test.name for path in beside if path.endswith("_test.go") for test in run.tests_in(path)}

    calls: list[RunnerCall] = []
    for (tags, is_whole), by_package in groups.items():
        wanted = {package: [] if is_whole else [test.name for test in own] for package, own in by_package.items()}
        for packages, names in batches(wanted, names_in):
            paths = (posixpath.join(".", posixpath.normpath(run.inside(package or "."))) for package in packages)
            options = (*(("-tags", tags) if tags else ()), *(("-run", f"^({'|'.join(names)})$") if names else ()))
            calls.append(run.call("go", "test", *(path.removesuffix("/.") for path in paths), *options))
    return calls


def _tags(document: Document) -> str:
    """Those without which the file is left out of the build."""
    constraint = _CONSTRAINT.search(document.data)
    words = re.findall(r"!\([^)]*\)|!?[\w.]+", constraint[1].decode(errors="replace")) if constraint else []
    return ",".join(word for word in words if word[0] != "!" and not _SET_BY_GO.fullmatch(word))


RUNNER = TestRunner(("go.mod",), _calls, skip_words=(b".Skip",))
