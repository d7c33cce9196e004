"""Sets the recorders up for one command, and stores what they saw."""

import os
from collections.abc import Generator, Mapping
from contextlib import closing, contextmanager
from fnmatch import fnmatchcase

from bridge.base.config import Config
from bridge.base.roots import Roots
from bridge.index.files.access import signatures
from bridge.index.recordings import recordings_folder
from bridge.index.recordings.sessions import SessionOutcome, TreeAtStart, finish, finish_abandoned, session
from bridge.index.recordings.store import RunStore
from bridge.index.scanner import Scanner
from bridge.languages.recording import FOLDER_VARIABLE, Recorder
from bridge.languages.registry import Languages


class CommandRecording:
    def __init__(self, root: str, cache_folder: str, config: Config) -> None:
        self._config = config
        self._scanner = scanner = Scanner(Roots((root,)), os.path.join(cache_folder, "empty.git"))
        paths = self._listed()
        sources = {path: language for path, language in scanner.languages.items() if language}
        languages = Languages(config.languages)
        recorders = (languages[name].recorder for name in sorted(set(sources.values())))
        self.recorders: list[Recorder] = list(dict.fromkeys(filter(None, recorders)))
        settings = {one.name: [path for path in paths if _is_setting(one, path)] for one in self.recorders}
        stamps = dict(zip(paths, signatures(map(scanner.roots.absolute, paths)), strict=True))
        self._tree = TreeAtStart(root, stamps, sources, settings)
        self._store = RunStore(recordings_folder(cache_folder, scanner.listings[0]))
        self._folder = ""

    @contextmanager
    def variables(self, own: Mapping[str, str]) -> Generator[dict[str, str]]:
        """The command's environment. Call `finish` before leaving."""
        finish_abandoned(self._store)
        with session(self._store, self._tree) as self._folder:
            added = {name: value for one in self.recorders for name, value in one.variables(own).items()}
            yield {**own, **added, FOLDER_VARIABLE: self._folder}

    def finish(self) -> SessionOutcome:
        # Source code that has appeared meanwhile is more likely the user's than the tests'.
        written = [path for path in self._listed() if not self._scanner.languages.get(path)]
        return finish(self._store, self._folder, self._tree, written)

    def _listed(self) -> list[str]:
        with closing(self._scanner.sweeper):
            self._scanner.relist(self._config, ())
        return self._scanner.paths


def _is_setting(recorder: Recorder, path: str) -> bool:
    name = path.rpartition("/")[2]
    return any(fnmatchcase(name, glob) for glob in recorder.settings)
