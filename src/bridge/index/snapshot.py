"""The index as it stood at one moment. A query reads one snapshot from start to end."""

import fnmatch
import re
import threading
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, wraps
from typing import Any, TypeVar, TypeVarTuple

from bridge.base.config import Config
from bridge.base.facts.parsed import FileEntry, NameRole
from bridge.base.roots import Roots
from bridge.base.source import Place, Source
from bridge.index.absences import Absence
from bridge.index.document import Document, Entity
from bridge.index.files.access import read_file
from bridge.index.files.decoding import normalize
from bridge.index.store.index import IndexTables

T = TypeVar("T")
Keys = TypeVarTuple("Keys")
_TEST_FOLDERS = frozenset({"tests", "__tests__", "__mocks__", "testdata", "Tests"})
# These also name packages of test tools, which are production code.
_LIKELY_TEST_FOLDERS = frozenset({"test", "testing", "spec", "specs", "e2e", "cypress"})
_KINDS_OF_TEST = r"(?:e2e|end[-_]?to[-_]?end|unit|integration|functional|acceptance|system|smoke|regression|browser|ui)"
_NAMED_FOR_TESTS = re.compile(
    rf"tests?[-_.]{_KINDS_OF_TEST}|{_KINDS_OF_TEST}[-_.]?tests?|\w+\.(?:Unit|Integration)?Tests", re.IGNORECASE
)
_MAY_BE_NAMED_FOR_TESTS = re.compile(r"tests[-_]\w+|\w+[-_]tests|[a-z]+Test")
"""As `tests_api` or `androidTest`. Such a folder holds tests only if a file in it is named as one."""
_CACHED_BYTES = 12_000_000
_CACHED_LOOKUPS = 10_000


class DocumentCache:
    """The documents used last, across all roots. With its facts, one takes about four times its text."""

    def __init__(self) -> None:
        self._documents: OrderedDict[Hashable, Document] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable, load: Callable[[], Document]) -> Document:
        with self._lock:
            if document := self._documents.get(key):
                self._documents.move_to_end(key)
                return document
            document = self._documents[key] = load()
            self._bytes += len(document.data) + 1000
            while self._bytes > _CACHED_BYTES and len(self._documents) > 1:
                self._bytes -= len(self._documents.popitem(last=False)[1].data) + 1000
            return document


@dataclass(eq=False, kw_only=True)
class Snapshot:
    roots: Roots
    generation: int
    config: Config
    paths: list[str]
    """Every file in scope, sorted, source or not."""
    stamps: Mapping[str, Hashable]
    entries: Mapping[str, FileEntry]
    """The source files that were read."""
    unreadable: Mapping[str, str]
    """Source files, manifests and folders (ending in a slash) that were not, with the cause."""
    notes: list[str]
    scripts: Mapping[str, str]
    """The languages of the files that start with `#!`; empty for one that is not known."""
    absences: Sequence[Absence]
    index: IndexTables
    cache: DocumentCache
    _made: dict[Hashable, Any] = field(default_factory=dict[Hashable, Any])
    _test_folders: dict[str, bool] = field(default_factory=lambda: {"": False})
    _lookups: dict[tuple[str, str], Sequence[str]] = field(default_factory=dict[tuple[str, str], Sequence[str]])

    def language_of(self, path: str) -> str | None:
        return self.config.language_of(path) or self.scripts.get(path) or None

    def family_of(self, path: str) -> str:
        language = self.language_of(path)
        return self.config.family_of(language) if language else ""

    def document(self, path: str) -> Document:
        """Of a path in `entries`."""
        entry, test = self.entries[path], self.is_test(path)

        def load() -> Document:
            data, reencoded = self.index.body(entry.content)
            facts = self.index.facts(entry.content)
            return Document(path, data, facts, self.language_of(path) or "", reencoded=reencoded, test=test)

        return self.cache.get((path, entry.digest, test), load)

    def source(self, path: str) -> Source | None:
        return self.document(path) if path in self.entries else None

    def first_declaration(self, path: str) -> Place | None:
        if path not in self.entries:
            return None
        entities = self.document(path).entities()
        sound = (e for e in entities if (e.is_type or e.is_callable) and not e.declaration.local)
        return next((e.place for e in sound if e.document.word_at(e.part.offset) == e.name), None)

    def entity(self, symbol_id: str) -> Entity | None:
        if symbol_id in self.entries:
            return self.document(symbol_id).module
        path, _, qualified = symbol_id.partition("::")
        return self.document(path).entity(qualified) if path in self.entries else None

    def holding(self, text: str, family: str = "") -> Sequence[str]:
        """The source files that may hold a word or a phrase. None that does is left out."""
        paths = self._looked_up(("holding", text), lambda: self.index.holding(text))
        return [path for path in paths if self.family_of(path) == family] if family else paths

    def naming(self, role: NameRole, name: str) -> Sequence[str]:
        """The files that declare, alias or extend a name."""
        return self._looked_up((role, name), lambda: self.index.naming(role, name))

    def named(self, name: str, family: str = "") -> list[Entity]:
        paths = (path for path in self.naming("declares", name) if not family or self.family_of(path) == family)
        return [entity for path in paths for entity in self.document(path).named(name)]

    def declared_names(self) -> list[str]:
        return sorted({name for name, content in self.index.declared_names() if content in self._by_content})

    def setting_text(self, path: str) -> str:
        """Of a manifest, read from the disk. Empty where there is none that can be read, for a server either."""
        try:
            return (
                normalize(read_file(self.roots.absolute(path)))[0].decode(errors="replace")
                if self.is_file(path)
                else ""
            )
        except OSError:
            return ""

    def symbol_count(self) -> int:
        counts = self.index.symbol_counts()
        return sum(counts.get(entry.content, 0) for entry in self.entries.values())

    def under(self, folder: str) -> list[str]:
        """Every file in scope under a folder; "" is the root."""
        if not folder:
            return self.paths
        # "0" is the character after "/".
        return self.paths[bisect_left(self.paths, folder + "/") : bisect_left(self.paths, folder + "0")]

    def is_file(self, path: str) -> bool:
        place = bisect_left(self.paths, path)
        return self.paths[place : place + 1] == [path]

    def is_test(self, path: str) -> bool:
        folder = path.rpartition("/")[0]
        return self._is_named_as_test(path) or self._is_test_folder(folder)

    def _is_named_as_test(self, path: str) -> bool:
        language = self.language_of(path)
        return bool(language and _matcher(self.config.languages[language].tests)(path.rpartition("/")[2]))

    def _is_test_folder(self, folder: str) -> bool:
        if folder not in self._test_folders:
            above, _, name = folder.rpartition("/")
            is_test = name in _TEST_FOLDERS or bool(_NAMED_FOR_TESTS.fullmatch(name)) or self._is_test_folder(above)
            if not is_test and _MAY_BE_NAMED_FOR_TESTS.fullmatch(name):
                is_test = any(map(self._is_named_as_test, self.under(folder)))
            elif not is_test and name in _LIKELY_TEST_FOLDERS:
                at_top = above.rpartition("/")[2] == "src" or not self.roots.split(folder)[1].count("/")
                is_test = at_top or any(map(self._is_named_as_test, self.under(folder)))
            self._test_folders[folder] = is_test
        return self._test_folders[folder]

    def _looked_up(self, key: tuple[str, str], look_up: Callable[[], list[int] | None]) -> Sequence[str]:
        """The paths of some contents, where None stands for all."""
        if (paths := self._lookups.get(key)) is None:
            if len(self._lookups) > _CACHED_LOOKUPS:
                self._lookups.clear()
            contents = look_up()
            found = self.entries if contents is None else (p for c in contents for p in self._by_content.get(c, ()))
            paths = self._lookups[key] = tuple(sorted(found))
        return paths

    @cached_property
    def _by_content(self) -> dict[int, list[str]]:
        paths: dict[int, list[str]] = {}
        for path, entry in self.entries.items():
            paths.setdefault(entry.content, []).append(path)
        return paths


def per_snapshot(make: Callable[[Snapshot, *Keys], T]) -> Callable[[Snapshot, *Keys], T]:
    """For a function of a snapshot and hashable arguments alone: its value is made once, and goes with the snapshot."""

    @wraps(make)
    def remembered(snapshot: Snapshot, *keys: *Keys) -> T:
        made = snapshot._made  # pyright: ignore[reportPrivateUsage]
        if (key := (make, *keys)) not in made:
            made[key] = make(snapshot, *keys)
        return made[key]

    return remembered


@cache
def _matcher(globs: tuple[str, ...]) -> Callable[[str], object]:
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)").match


def folders_around(path: str) -> list[str]:
    """From the nearest up to the root."""
    return [folder := path.rpartition("/")[0], *(folders_around(folder) if folder else ())]
