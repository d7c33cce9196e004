"""pytest, unittest and Django's manage.py."""

import glob
import os
import posixpath
import re
import shlex

from bridge.base.worktrees import in_main_checkout
from bridge.index.document import Entity
from bridge.index.snapshot import folders_around
from bridge.languages.test_run import RunnerCall, TestRun, TestRunner
from bridge.servers.adapters.python_environments import worktree_sources

_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini")
_NOT_IN_PATH = re.compile(r"\[|::")
"""To pytest these start a test's parameters and its name, and there is no way to escape them."""
_BY_MARK = re.compile(r"""(?m)^addopts\b(?:.*\n(?=[ \t]))*?.*?(?<![\w-])-m[\s=,"'\\]*([\w ()]+)""")
_EARLIER_PATH = f'"${{PYTHONPATH:+{os.pathsep}$PYTHONPATH}}"'
_INTERPRETERS = tuple(
    f"{name}/{program}" for name in (".venv", "venv") for program in ("bin/python", "Scripts/python.exe")
)


def _calls(run: TestRun) -> list[RunnerCall]:
    python, sources = _interpreter(run)
    lead = f"PYTHONPATH={shlex.quote(os.pathsep.join(sources))}{_EARLIER_PATH} " * bool(sources)
    return [call._replace(lead=lead) for call in _calls_of(run, python)]


def _calls_of(run: TestRun, python: str) -> list[RunnerCall]:
    def is_unittest(one: Entity) -> bool:
        return any("TestCase" in base for base in run.foreign_bases(one))

    snapshot, members = run.snapshot, run.members(lambda one: one.name.startswith("Test") or is_unittest(one))
    uses_pytest = "pytest" in run.settings(*_SETTINGS) or any(
        snapshot.is_test(path) and path.startswith(run.folder) for path in snapshot.holding("pytest")
    )
    if uses_pytest or not all(one.is_type and is_unittest(one) for one, _ in members):
        return _pytest(run, python, members)
    modules = ((posixpath.normpath(run.inside(one.path)).removesuffix(".py"), names) for one, names in members)
    labels = (".".join([*module.split("/"), *(() if run.whole_files else names)]) for module, names in modules)
    runner = ("manage.py", "test") if run.has("manage.py") else ("-m", "unittest")
    return [run.call(python, *runner, *dict.fromkeys(labels))]


def _pytest(run: TestRun, python: str, members: list[tuple[Entity, list[str]]]) -> list[RunnerCall]:
    start = (python, "-m", "pytest", *["-m", ""] * _is_deselected(run))
    odd = [path for path in dict.fromkeys(one.path for one, _ in members) if _NOT_IN_PATH.search(run.inside(path))]
    named = ((run.inside(one.path), names) for one, names in members if one.path not in odd)
    nodes = dict.fromkeys("::".join([path, *(() if run.whole_files else names)]) for path, names in named)
    calls = [run.call(*start, *nodes)] if nodes else []
    for path in odd:
        run.remark(f"pytest cannot be given the path {path}, so the command finds that file and runs it whole")
        inside = posixpath.normpath(run.inside(path))
        folder = posixpath.dirname(_NOT_IN_PATH.split(inside)[0])
        pattern = shlex.quote("*/" + glob.escape(inside))
        calls.append(run.call(*start, "-o", f"python_files={pattern}", posixpath.join(".", folder)))
    return calls


def _is_deselected(run: TestRun) -> bool:
    """Whether the project's options choose tests by a mark, which would silently leave out some that are named."""
    chosen = " ".join(found[1] for found in _BY_MARK.finditer(run.settings(*_SETTINGS, ".pytest.ini", "pytest.toml")))
    marks = set(re.findall(r"\w+", chosen))
    if "not" not in marks:
        return bool(marks)
    return any(run.snapshot.holding(f"mark.{mark}") for mark in marks - {"not", "and", "or"})


def _interpreter(run: TestRun) -> tuple[str, list[str]]:
    """That of the nearest virtual environment, which git ignores, so the disk is asked.

    A worktree may borrow the main checkout's. Then its own source folders must go before those that are installed.
    """
    roots = run.snapshot.roots
    folders = (up for up in folders_around(posixpath.join(run.folder, "x")) if up or len(roots.folders) == 1)
    paths = [posixpath.join(up, name) for up in folders for name in _INTERPRETERS]
    if own := next((path for path in paths if os.path.isfile(roots.absolute(path))), None):
        return run.inside(own), []
    for twin in filter(None, map(in_main_checkout, map(roots.absolute, paths))):
        if os.path.isfile(twin):
            sources = worktree_sources(os.path.dirname(os.path.dirname(twin)), roots.absolute(run.folder or "."))
            return twin.replace(os.sep, "/"), list(dict.fromkeys(sources.values()))
    return "python", []


RUNNER = TestRunner(("manage.py", *_SETTINGS), _calls, frozenset({"skip"}))
