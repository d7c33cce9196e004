"""Coverage reports in text, LCOV and Go profiles, and which file of the roots a report's paths mean."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq
from typing import Protocol

from bridge.base.errors import UsageError
from bridge.base.roots import Roots
from bridge.index.files.decoding import normalize

_USUAL_NAMES = (
    ".coverage", "lcov.info", "coverage/lcov.info", "coverage.lcov", "coverage.info", "target/lcov.info",
    "coverage.out", "cover.out", "c.out", "coverage.txt", "profile.cov",
)  # fmt: skip
_GO_BLOCK = re.compile(r"(.+):(\d{1,7})\.\d+,(\d{1,7})\.\d+\s+\d+\s+(\d+)")
_LCOV_LINE = re.compile(r"DA:\s*(\d+),\s*(-?[\d.e+]+)(?:,.*)?")
_LCOV_START = re.compile(r"^\s*(?:TN|SF):", re.MULTILINE)


class NotCoverageError(UsageError):
    pass


class Report(Protocol):
    @property
    def files(self) -> list[str]:
        """As the report spells them."""
        ...

    def executed(self, file: str) -> dict[str, set[int]]:
        """The lines that ran, by the name of what ran them. That name is empty where the report has none."""
        ...


class TextReport:
    def __init__(self, name: str, raw: bytes) -> None:
        self._name = name
        self._executed: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        text = normalize(raw)[0].decode()
        lines = [(number, line) for number, line in enumerate(map(str.strip, text.split("\n")), 1) if line]
        if lines and lines[0][1].startswith("mode:"):
            self._read_go(lines)
        elif _LCOV_START.search(text):
            self._read_lcov(lines)
        else:
            raise NotCoverageError(f"{name} is not a coverage.py data file, an LCOV file or a Go cover profile")

    @property
    def files(self) -> list[str]:
        return list(self._executed)

    def executed(self, file: str) -> dict[str, set[int]]:
        return self._executed[file]

    def _read_go(self, lines: Iterable[tuple[int, str]]) -> None:
        for number, line in lines:
            if block := _GO_BLOCK.fullmatch(line):
                ran = range(int(block[2]), int(block[3]) + 1) if int(block[4]) else ()
                self._executed[block[1]][""].update(ran)
            elif not line.startswith("mode:"):  # Profiles that were joined repeat it.
                raise self._damaged(number, line)

    def _read_lcov(self, lines: Iterable[tuple[int, str]]) -> None:
        test = ""
        ran: set[int] | None = None
        for number, line in lines:
            if line.startswith("TN:"):
                test = line[3:].partition(",")[0].strip()
            elif line.startswith("SF:"):
                ran = self._executed[line[3:].strip()][test]
            elif line == "end_of_record":
                ran = None
            elif line.startswith("DA:"):
                if ran is None or not (counted := _LCOV_LINE.fullmatch(line)):
                    raise self._damaged(number, line)
                if counted[2].strip("0."):
                    ran.add(int(counted[1]))
        if ran is not None:
            raise UsageError(f"{self._name} is cut short: its last record has no end_of_record")

    def _damaged(self, number: int, line: str) -> UsageError:
        return UsageError(f"{self._name} is damaged at line {number} ({line[:60]!r})")


def usual_reports(roots: Roots, paths: Iterable[str]) -> list[str]:
    """Absolute paths of the reports in the folders around these files, since each package may have its own."""
    folders: set[str] = set()
    for folder in map(roots.absolute, paths):
        while (folder := os.path.dirname(folder)) not in folders and roots.relative(folder) is not None:
            folders.add(folder)
    places = (os.path.join(folder, *name.split("/")) for folder in sorted(folders) for name in _USUAL_NAMES)
    return [place for place in places if os.path.isfile(place) and os.path.realpath(place) == place]


def recorded_as(path: str, recorded: Sequence[str], *, home: str, roots: Roots, paths: Sequence[str]) -> list[str]:
    """The spellings of `path` in a report that was made in the absolute folder `home`.

    Reports come from containers, installed copies and Go import paths, so a spelling that names no file here belongs
    to the file that shares the longest ending with it.
    """
    name = "/" + path.rpartition("/")[2]
    namesakes = [other for other in paths if f"/{other}".endswith(name)]
    spellings = [spelling for spelling in recorded if f"/{spelling}".replace("\\", "/").endswith(name)]
    return [spelling for spelling in spellings if _meant(spelling.replace("\\", "/"), home, roots, namesakes) == path]


def _meant(spelling: str, home: str, roots: Roots, namesakes: list[str]) -> str | None:
    names = spelling.split("/")
    for folder in (home, *roots.folders):
        if (exact := roots.relative(os.path.realpath(os.path.join(folder, spelling)))) in namesakes:
            return exact
    scores: dict[tuple[int, bool], list[str]] = defaultdict(list)
    for path in namesakes:
        own = (Roots((home,)).relative(roots.absolute(path)) or roots.split(path)[1]).split("/")
        shared = sum(takewhile(bool, map(eq, reversed(names), reversed(own))))
        if shared > 1 or shared in (len(own), len(names)):
            scores[shared, shared == len(own)].append(path)
    best = scores[max(scores)] if scores else []
    return best[0] if len(best) == 1 else None
