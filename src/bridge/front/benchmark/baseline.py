"""What an agent with only grep and a file reader would be shown."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from bridge.base.results.discovery import OutlineFile
from bridge.base.roots import Roots

LINE_CHARACTERS = 200


class Match(NamedTuple):
    path: str
    line: int


class Baseline:
    def __init__(self, roots: Roots, files: Sequence[OutlineFile], count: Callable[[str], int]) -> None:
        self._roots = roots
        self._texts = {path: self._read(path) for path in sorted(file.path for file in files)}
        self._count = count
        self._sizes = {file.path: 0 for file in files if file.generated}

    def listing(self) -> int:
        """The tokens of `rg --files`, for source files only."""
        return self._count("".join(f"{path}\n" for path in self._texts))

    def grep(self, name: str) -> list[Match]:
        """What `rg -n -w NAME` finds, in source files only."""
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        return [
            Match(path, number)
            for path, text in self._texts.items()
            if name in text
            for number, line in enumerate(text.split("\n"), 1)
            if name in line and word.search(line)
        ]

    def printed(self, matches: Iterable[Match]) -> int:
        """The tokens of `path:line:text` for each. A caller may be in a template, which is no source file."""
        found = list(matches)
        paths = {match.path for match in found}
        lines = {path: (self._texts.get(path) or self._read(path)).split("\n") for path in paths}
        texts = ((path, line, "".join(lines[path][line - 1 : line])) for path, line in found)
        return self._count("".join(f"{path}:{line}:{text[:LINE_CHARACTERS]}\n" for path, line, text in texts))

    def reading(self, paths: Iterable[str]) -> int:
        """The tokens of whole files, without line numbers."""
        distinct = set(paths)
        self._sizes |= {path: self._count(self._texts[path]) for path in distinct - self._sizes.keys()}
        return sum(self._sizes[path] for path in distinct)

    def _read(self, path: str) -> str:
        return Path(self._roots.absolute(path)).read_text("utf-8", "replace")
