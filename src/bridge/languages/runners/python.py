"""pytest, unittest and Django's manage.py."""

import os
import posixpath

from bridge.index.document import Entity
from bridge.index.snapshot import folders_around
from bridge.languages.runners.run import RunnerCall, TestRun, TestRunner

_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini")
_INTERPRETERS = tuple(
    f"{name}/{program}" for name in (".venv", "venv") for program in ("bin/python", "Scripts/python.exe")
)


def _calls(run: TestRun) -> list[RunnerCall]:
    def is_unittest(one: Entity) -> bool:
        return any("TestCase" in base for base in run.foreign_bases(one))

    snapshot, members = run.snapshot, run.members(lambda one: one.name.startswith("Test") or is_unittest(one))
    uses_pytest = "pytest" in run.settings(*_SETTINGS) or any(
        snapshot.is_test(path) and path.startswith(run.folder) for path in snapshot.holding("pytest")
    )
    if uses_pytest or not all(one.is_type and is_unittest(one) for one, _ in members):
        nodes = ("::".join([run.inside(one.path), *(() if run.whole_files else names)]) for one, names in members)
        return [run.call(_interpreter(run), "-m", "pytest", *dict.fromkeys(nodes))]
    modules = ((posixpath.normpath(run.inside(one.path)).removesuffix(".py"), names) for one, names in members)
    labels = (".".join([*module.split("/"), *(() if run.whole_files else names)]) for module, names in modules)
    runner = ("manage.py", "test") if run.has("manage.py") else ("-m", "unittest")
    return [run.call(_interpreter(run), *runner, *dict.fromkeys(labels))]


def _interpreter(run: TestRun) -> str:
    """That of the nearest virtual environment, which git ignores, so the disk is asked."""
    roots = run.snapshot.roots
    folders = (up for up in folders_around(posixpath.join(run.folder, "x")) if up or len(roots.folders) == 1)
    paths = (posixpath.join(up, name) for up in folders for name in _INTERPRETERS)
    return next((run.inside(path) for path in paths if os.path.isfile(roots.absolute(path))), "python")


RUNNER = TestRunner(("manage.py", *_SETTINGS), _calls, frozenset({"skip"}))
