"""What a runner's module is given to make the commands that run some tests."""

import posixpath
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from bridge.index.document import Entity, without_suffix
from bridge.index.snapshot import Snapshot, folders_around

Unit = TypeVar("Unit", bound=Hashable)


class RunnerCall(NamedTuple):
    folder: str
    words: tuple[str, ...]
    lead: str = ""
    """Shell text that stands before the words, in a subshell with them."""


@dataclass(frozen=True)
class TestRun:
    """The tests of one project folder."""

    snapshot: Snapshot
    folder: str
    tests: Sequence[Entity]
    whole_files: bool
    """The command may run their neighbours too."""
    heirs: Mapping[Entity, Sequence[Entity]]
    """By test, the classes that inherit it and so run it again."""
    foreign_bases: Callable[[Entity], Sequence[str]]
    """The names of the bases from dependencies that a class of these tests has."""
    remark: Callable[[str], None]
    """Told where the commands run more or less than these tests."""

    def call(self, *words: str) -> RunnerCall:
        return RunnerCall(self.folder, words)

    def tests_in(self, path: str) -> list[Entity]:
        entities = self.snapshot.document(path).entities() if path in self.snapshot.entries else []
        return [one for one in entities if one.is_test_case]

    def inside(self, path: str) -> str:
        relative = posixpath.relpath(path, self.folder or ".")
        # To pytest, `@` starts the name of a file of arguments.
        return f"./{relative}" if relative.startswith(("-", "@")) else relative

    def has(self, name: str) -> bool:
        return self.snapshot.is_file(posixpath.join(self.folder, name))

    def above(self, *names: str) -> list[str]:
        """The files of these names, in this folder and those above it."""
        folders = folders_around(posixpath.join(self.folder, "x"))
        return list(filter(self.snapshot.is_file, (posixpath.join(up, name) for up in folders for name in names)))

    def settings(self, *names: str) -> str:
        return "\n".join(map(self.snapshot.setting_text, self.above(*names)))

    def members(self, is_collected: Callable[[Entity], bool]) -> list[tuple[Entity, list[str]]]:
        """Each test under every class that runs it: what declares it there, and the names that lead to it."""
        found: list[tuple[Entity, list[str]]] = []
        for test in self.tests:
            heirs = [heir for heir in self.heirs[test] if not heir.declaration.local]
            classes = [one for one in (test.parent, *heirs) if one and (not heirs or is_collected(one))]
            found += [(one, [*names_of(one), test.name]) for one in classes] or [(test, names_of(test))]
        return found


class TestRunner(NamedTuple):
    manifests: tuple[str, ...]
    """The files that mark a project's folder."""
    calls: Callable[[TestRun], list[RunnerCall]]
    skip_marks: frozenset[str] = frozenset()
    """A test with one of these never runs."""
    skip_words: tuple[bytes, ...] = ()
    """A file without any of these has no `skipped` capture, and need not be parsed for it."""


def batches(
    wanted: Mapping[Unit, list[str]], names_in: Callable[[Unit], set[str]]
) -> list[tuple[list[Unit], list[str]]]:
    """Files or packages that one call can take, with their names. A runner applies each name to all of them.

    So two share a call only if neither has an unwanted test with a name that is wanted in the other.
    """
    found: list[tuple[list[Unit], list[str], set[str]]] = []
    for unit, names in wanted.items():
        unwanted = names_in(unit).difference(names) if names and len(wanted) > 1 else set[str]()
        fitting = (one for one in found if unwanted.isdisjoint(one[1]) and one[2].isdisjoint(names))
        if batch := next(fitting, None):
            batch[0].append(unit)
            batch[1].extend(names)
            batch[2].update(unwanted)
        else:
            found.append(([unit], list(names), unwanted))
    return [(units, list(dict.fromkeys(names))) for units, names, _ in found]


def names_of(entity: Entity) -> list[str]:
    return without_suffix(entity.declaration.qualified).split(".")
