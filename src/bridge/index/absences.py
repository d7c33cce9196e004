"""What git tracks, or should, and the listing of the disk cannot show."""

import os
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bridge.index.git.repository import SUBMODULE_MODE
from bridge.index.ignore import IgnoreRules


class Absence(NamedTuple):
    kind: Literal["sparse", "submodule", "damaged"]
    paths: tuple[str, ...]
    """The files that a sparse checkout leaves out, or else one folder."""
    cause: str = ""

    def under(self, prefix: str) -> "Absence":
        return self._replace(paths=tuple(prefix + path for path in self.paths))


def absences_in(rules: IgnoreRules) -> Iterator[Absence]:
    """A repository with no sparse checkout and no submodule runs no git for this."""
    if rules.damage:
        yield Absence("damaged", ("",), rules.damage)
    if not rules.index_file:
        return
    signs = (os.path.join(os.path.dirname(rules.index_file), "info", "sparse-checkout"), f"{rules.top}/.gitmodules")
    left_out: list[str] = []
    for entry in rules.tracked("-t", "--stage") if any(map(os.path.exists, signs)) else ():
        about, _, path = entry.partition("\t")
        absolute = os.path.join(rules.folder, path)
        if about[2:].startswith(SUBMODULE_MODE):
            if not os.path.exists(os.path.join(absolute, ".git")):
                yield Absence("submodule", (path,))
        elif about.startswith("S") and not os.path.lexists(absolute):
            left_out.append(path)
    if left_out:
        yield Absence("sparse", tuple(left_out))
