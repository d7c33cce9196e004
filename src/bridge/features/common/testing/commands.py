"""The shell command that runs some tests. Each language's module makes its own runner's part."""

import posixpath
import shlex
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bridge.base.results.changes import WHOLE_FILES
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot, folders_around
from bridge.languages.registry import languages_of
from bridge.languages.test_run import RunnerCall, TestRun, TestRunner
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.pacing import paced


class TestCommand(NamedTuple):
    text: str
    """Empty where no runner is known."""
    remarks: list[str]
    """Where it runs more or less than the tests."""


async def command_for(
    snapshot: Snapshot, hierarchy: Hierarchy, tests: Sequence[Entity], *, whole_files: bool
) -> TestCommand:
    remarks: list[str] = []
    lines = [_line(snapshot, call) for call in await _calls(snapshot, hierarchy, tests, whole_files, remarks.append)]
    # One that fails must neither stop the others nor be forgotten.
    joined = f"(s=0; {''.join(f'{line} || s=1; ' for line in lines)}exit $s)" if lines[1:] else "".join(lines)
    return TestCommand(joined, list(dict.fromkeys(remarks)))


async def _calls(
    snapshot: Snapshot, hierarchy: Hierarchy, tests: Sequence[Entity], whole_files: bool, remark: Callable[[str], None]
) -> list[RunnerCall]:
    classes = {test: parent for test in tests if (parent := test.parent) and parent.is_type}
    below = await hierarchy.descendants(classes.values())
    heirs = {t: [one for one in below[classes[t]] if hierarchy.has(one, t)] if t in classes else [] for t in tests}

    def foreign_bases(one: Entity) -> list[str]:
        return [base.written.base for base in hierarchy.foreign_bases(one)] if one.is_type else []

    groups: defaultdict[tuple[TestRunner, str], list[Entity]] = defaultdict(list)
    for test in tests:
        if runner := languages_of(snapshot)[test.language].test_runner:
            groups[runner, _project_folder(snapshot, test.path, runner.manifests)].append(test)
        else:
            remark(f"no command for the tests in {test.language}, whose runners we do not know")
    runs = (
        (runner, TestRun(snapshot, folder, own, whole_files, heirs, foreign_bases, remark))
        for (runner, folder), own in groups.items()
    )
    return [call async for runner, run in paced(runs) for call in runner.calls(run)]


async def short_command(snapshot: Snapshot, hierarchy: Hierarchy, tests: Sequence[Entity], room: int) -> TestCommand:
    """It names whole files where naming each test takes over `room` characters. 0 is room for all."""
    command = await command_for(snapshot, hierarchy, tests, whole_files=False)
    if not room or len(command.text) <= room:
        return command
    text, remarks = await command_for(snapshot, hierarchy, tests, whole_files=True)
    return TestCommand(text, [WHOLE_FILES, *remarks])


async def record_command(snapshot: Snapshot, hierarchy: Hierarchy, test: Entity) -> str:
    """It records the whole suite that has this test. Empty where no recorder follows its runner."""
    language = languages_of(snapshot)[test.language]
    if not (language.recorder and language.test_runner):
        return ""
    for call in await _calls(snapshot, hierarchy, [test], True, lambda _: None):
        if words := language.recorder.whole_suite(call.words):
            return _line(snapshot, call._replace(words=("codebridge", "record", "--", *words)))
    return ""


def _line(snapshot: Snapshot, call: RunnerCall) -> str:
    place = call.folder if len(snapshot.roots.folders) == 1 else snapshot.roots.absolute(call.folder)
    command = shlex.join(call.words)
    moving = f"cd {shlex.quote(posixpath.join('.' * place.startswith('-'), place))} && " * bool(place)
    return f"({moving}{call.lead}{command})" if place or call.lead else command


def _project_folder(snapshot: Snapshot, path: str, manifests: Sequence[str]) -> str:
    holding = (f for f in folders_around(path) if any(snapshot.is_file(posixpath.join(f, name)) for name in manifests))
    return next(holding, snapshot.roots.prefix(snapshot.roots.split(path)[0]).rstrip("/"))
