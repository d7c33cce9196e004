"""The settings of test runners, and the files that they have a runner load before each test."""

import posixpath
import re
from fnmatch import translate

from bridge.index.modules import module_path
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks import every_habit, habits_of

_NAMED = re.compile(r"[\w<>@./-]+")


@per_snapshot
def test_settings(snapshot: Snapshot) -> set[str]:
    """Those that configure nothing else."""
    return _fitting(snapshot, [glob for one in every_habit() for glob in one.test_settings])


def folders_set_up_by(snapshot: Snapshot, path: str) -> list[str]:
    module = module_path(path)
    own = {path, module, posixpath.splitext(path)[0]}
    found = [folder for folder, named in _loaded(snapshot, snapshot.family_of(path)) if named in own]
    is_default = f"/{module}".endswith(habits_of(snapshot.family_of(path)).setup_files)
    return found or ([posixpath.dirname(path)] if is_default else [])


@per_snapshot
def _loaded(snapshot: Snapshot, family: str) -> list[tuple[str, str]]:
    """Each folder with settings, and each path that they may give for a file to load."""
    habits, found = habits_of(family), list[tuple[str, str]]()
    keys = "|".join(map(re.escape, habits.setup_keys))
    for path in sorted(_fitting(snapshot, [*habits.test_settings, *habits.shared_settings])) if keys else ():
        folder = posixpath.dirname(path)
        for value in re.findall(
            rf"""(?<![\w-])(?:{keys})["']?[\s:=]+(\[[^\]]*|\([^)]*|.*)""", snapshot.setting_text(path)
        ):
            for word in (word.removeprefix("<rootDir>/") for word in _NAMED.findall(value)):
                spellings = (f"{start}{one}" for one in (word, word.replace(".", "/")) for start in ("", "src/"))
                found += [(folder, posixpath.normpath(posixpath.join(folder, one))) for one in spellings]
    return found


def _fitting(snapshot: Snapshot, globs: list[str]) -> set[str]:
    pattern = re.compile("|".join(map(translate, globs)) or "(?!)")
    return {path for path in snapshot.paths if pattern.match(path.rpartition("/")[2])}
