"""Tells which source files and manifests may have changed since they were last looked at."""

import fnmatch
import re
from collections.abc import Iterable, Sequence

from bridge.base.config import Config
from bridge.base.roots import Roots
from bridge.index.absences import Absence
from bridge.index.files.access import Signature, is_settled, settled_before, signatures
from bridge.index.files.sweeper import Sweeper
from bridge.index.listing import FileListing, matching_files
from bridge.index.scripts import Scripts


class Scanner:
    def __init__(self, roots: Roots, scratch: str) -> None:
        self.roots = roots
        self.sweeper = Sweeper()
        self.listings = [FileListing(folder, scratch, self.sweeper) for folder in roots.folders]
        self.paths: list[str] = []
        """Every file in scope. The same list is kept for as long as it is right."""
        self.languages: dict[str, str | None] = {}
        """The files that are followed: a source's language, or None for a manifest."""
        self.unreadable: dict[str, str] = {}
        """Folders that cannot be listed and files whose name is not text, with the cause."""
        self.scripts = Scripts(roots)
        self.unlisted: list[str] = []
        """The outermost folders and source files that are ignored, or are links out of the root."""
        self.absences: list[Absence] = []
        self._config: Config | None = None
        self._included = False
        self._absolute: list[str] = []
        self._places: dict[str, int] = {}
        self._trusted: list[Signature | bool | None] = []

    def is_listed(self, config: Config, include: Sequence[str]) -> bool:
        same_question = config is self._config and not include and not self._included
        is_current = same_question and all(listing.is_current() for listing in self.listings)
        return is_current and self.scripts.now(config) == self.scripts.languages

    def relist(self, config: Config, include: Sequence[str]) -> None:
        paths: set[str] = set()
        unreadable: dict[str, str] = {}
        for listing in self.listings:
            if not listing.is_current():
                listing.update()
            prefix = self.roots.prefix(listing.root)
            globs = [glob.removeprefix(prefix) for glob in include if glob.startswith(prefix) or "/" not in glob]
            paths.update(prefix + path for path in (*listing.paths, *matching_files(listing.root, globs)))
            unreadable |= {_printable(prefix + path): why for path, why in listing.unreadable_folders().items()}
        for path in [path for path in paths if not path.isascii() and _printable(path) != path]:
            paths.remove(path)
            if config.language_of(path):
                unreadable[_printable(path)] = "its name is not UTF-8"
        self.unreadable, self._included = unreadable, bool(include)
        unlisted = (self.roots.prefix(listing.root) + path for listing in self.listings for path in listing.unlisted)
        legible = (path for path in unlisted if _printable(path) == path)
        self.unlisted = [path for path in legible if path.endswith("/") or config.language_of(path)]
        self.absences = [
            one.under(self.roots.prefix(listing.root)) for listing in self.listings for one in listing.absences
        ]
        if is_new := (listed := sorted(paths)) != self.paths or config is not self._config:
            self.scripts.follow(listed)
        if (scripts := self.scripts.now(config)) != self.scripts.languages or is_new:
            self.scripts.languages = scripts
            self._follow(listed, config)

    def suspects(self, among: Iterable[str] | None = None) -> dict[str, tuple[Signature | None, bool]]:
        """The files that cannot be shown to be unchanged, each with its signature and whether that has settled."""
        before = settled_before()
        if among is None:
            now = self.sweeper.signatures(self._absolute)
            if now == self._trusted:
                return {}
            found = zip(self._places, now, self._trusted, strict=True)
        else:
            places = {path: self._places[path] for path in among if path in self._places}
            now = signatures(self._absolute[place] for place in places.values())
            found = zip(places, now, (self._trusted[place] for place in places.values()), strict=True)
        return {path: (seen, is_settled(seen, before)) for path, seen, trusted in found if seen != trusted}

    def remember(self, path: str, signature: Signature | None, *, settled: bool) -> None:
        """The earlier signature must go in any case, since that of a missing file can come again."""
        self._trusted[self._places[path]] = settled and signature

    def distrust_all(self) -> None:
        self._trusted = [False] * len(self._places)

    def _follow(self, paths: list[str], config: Config) -> None:
        globs = [fnmatch.translate(glob) for language in config.languages.values() for glob in language.manifests]
        is_manifest = re.compile("|".join(globs) or "(?!)").match
        trusted = dict(zip(self._places, self._trusted, strict=True)) if config is self._config else {}
        known, scripts = self.languages, self.scripts.languages
        self.languages = {
            path: language
            for path in paths
            if (language := config.language_of(path) or scripts.get(path) or None)
            or is_manifest(path.rpartition("/")[2])
        }
        self.paths, self._config = paths, config
        self._places = {path: place for place, path in enumerate(self.languages)}
        self._absolute = [self.roots.absolute(path) for path in self.languages]
        self._trusted = [
            known.get(path) == language and trusted.get(path, False) for path, language in self.languages.items()
        ]


def _printable(path: str) -> str:
    return path.encode(errors="replace").decode()
