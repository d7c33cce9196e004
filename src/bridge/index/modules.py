"""Files by the paths that imports give them: without an extension, and a package's file by its folder."""

import posixpath
import re
from collections.abc import Sequence

from bridge.index.snapshot import Snapshot, per_snapshot

PACKAGE_FILES = ("__init__", "index", "mod")


def module_stem(path: str) -> str:
    """The last name by which a file is imported."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return posixpath.basename(folder) if stem in PACKAGE_FILES else stem


def module_path(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0].removesuffix(".d"))
    return folder if name in PACKAGE_FILES else posixpath.join(folder, name)


def components(module: str) -> list[str]:
    return re.findall(r"[^./:\\]+", module)


class ModuleFiles:
    """Those of one family of languages."""

    def __init__(self, snapshot: Snapshot, family: str) -> None:
        self.snapshot = snapshot
        self._by_path: dict[str, list[str]] = {}
        self._by_last_name: dict[str, list[str]] = {}
        for path in snapshot.entries:
            if snapshot.family_of(path) == family:
                for name in {module_path(path), posixpath.splitext(path)[0], path}:
                    if name not in self._by_path:
                        self._by_last_name.setdefault(name.rpartition("/")[2], []).append(name)
                    self._by_path.setdefault(name, []).append(path)

    def at(self, path: str) -> Sequence[str]:
        """The files that a path from the root stands for."""
        path = posixpath.normpath(path)
        return self._by_path.get("" if path == "." else path, ())

    def starts_of(self, ending: str) -> list[str]:
        """The folders from which a path leads to a file, each with its last slash."""
        names = self._by_last_name.get(ending.rpartition("/")[2], ()) if ending else ()
        return [name.removesuffix(ending) for name in names if f"/{name}".endswith(f"/{ending}")]

    def ending_in(self, ending: str) -> list[str]:
        return [path for start in self.starts_of(ending) for path in self._by_path[start + ending]]


@per_snapshot
def module_files(snapshot: Snapshot, family: str) -> ModuleFiles:
    return ModuleFiles(snapshot, family)
