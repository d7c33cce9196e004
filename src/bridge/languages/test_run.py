"""What a language's module is given to make the command that runs some tests."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bridge.index.document import Entity, without_suffix
from bridge.index.snapshot import Snapshot, folders_around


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

    def inside(self, path: str) -> str:
        relative = posixpath.relpath(path, self.folder or ".")
        return f"./{relative}" if relative.startswith("-") else relative

    def files(self) -> list[str]:
        return list(dict.fromkeys(self.inside(test.path) for test in self.tests))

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
    command: Callable[[TestRun], list[str]]


def names_of(entity: Entity) -> list[str]:
    return without_suffix(entity.declaration.qualified).split(".")
