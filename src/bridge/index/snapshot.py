"""The index as it stood at one moment. A query reads one snapshot from start to end."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import islice
from typing import Any, TypeVar, TypeVarTuple, cast

from msgspec import Struct

from bridge.base.config import Config
from bridge.base.facts.parsed import FileEntry, NameRole
from bridge.base.roots import Roots
from bridge.base.source import Place, Source
from bridge.index.absences import Absence
from bridge.index.cache import DocumentCache
from bridge.index.document import Document, Entity
from bridge.index.files.access import read_file
from bridge.index.files.decoding import normalize
from bridge.index.listing import files_in_unlisted
from bridge.index.store.index import IndexTables
from bridge.index.test_files import TestFiles
from bridge.index.tracing import ANY_TEXT, PATHS, Derivation, TreeState, current, note, note_file, tracing, words_in

T = TypeVar("T")
Keys = TypeVarTuple("Keys")
_CACHED_LOOKUPS = 10_000
_MOST_UNLISTED_FILES = 20_000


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
    unlisted: Sequence[str]
    """The outermost folders (ending in a slash) and source files that are ignored, or are links out of the root."""
    absences: Sequence[Absence]
    index: IndexTables
    cache: DocumentCache
    recordings: Mapping[str, str]
    """For each root, the folder of what `record` has stored. Nothing that is kept may read it."""
    old_texts: Mapping[str, bytes] = field(default_factory=dict[str, bytes])
    """In a snapshot of an earlier tree, the templates that were not as they are on the disk."""
    derivations: MutableMapping[Hashable, Derivation] = field(default_factory=dict[Hashable, Derivation])
    """The latest of the snapshots so far. One that comes out the same is used again, or each edit would add a copy."""
    _made: dict[Hashable, Any] = field(default_factory=dict[Hashable, Any])
    _settings: dict[str, str] = field(default_factory=dict[str, str])
    _lookups: dict[tuple[str, str], Sequence[str]] = field(default_factory=dict[tuple[str, str], Sequence[str]])

    def language_of(self, path: str) -> str | None:
        return self.config.language_of(path) or self.scripts.get(path) or None

    def family_of(self, path: str) -> str:
        language = self.language_of(path)
        return self.config.family_of(language) if language else ""

    def document(self, path: str) -> Document:
        """Of a path in `entries`."""
        note_file(path)
        return self.version(path, self.entries[path], test=self.is_test(path))

    def version(self, path: str, entry: FileEntry, *, test: bool) -> Document:
        def load() -> Document:
            data, reencoded = self.index.body(entry.content)
            facts = self.index.facts(entry.content)
            document = Document(path, data, facts, self.language_of(path) or "", reencoded=reencoded, test=test)
            document.digest = entry.digest
            return document

        return self.cache.get((path, entry.digest, test), load)

    def source(self, path: str) -> Source | None:
        return self.document(path) if path in self.entries else None

    def first_declaration(self, path: str) -> Place | None:
        if path not in self.entries:
            return None
        entities = self.document(path).entities()
        sound = (e for e in entities if (e.is_type or e.is_callable) and not e.declaration.local)
        return next((e.place for e in sound if e.document.word_at(e.part.offset) == e.name), None)

    def unlisted_files(self) -> list[str] | None:
        every = (path for entry in self.unlisted for path in files_in_unlisted(self.roots, entry))
        found = list(islice(every, _MOST_UNLISTED_FILES + 1))
        return None if found[_MOST_UNLISTED_FILES:] else [path for path in found if path not in self.stamps]

    def entity(self, symbol_id: str) -> Entity | None:
        if symbol_id in self.entries:
            return self.document(symbol_id).module
        path, _, qualified = symbol_id.partition("::")
        return self.document(path).entity(qualified) if path in self.entries else None

    def holding(self, text: str, family: str = "") -> Sequence[str]:
        """The source files that may hold a word or a phrase. None that does is left out."""
        if trace := current.get():
            trace.keys.update(words_in(text.encode(errors="replace")) or [PATHS])
        paths = self._looked_up(("holding", text), lambda: self.index.holding(text))
        return [path for path in paths if self.family_of(path) == family] if family else paths

    def naming(self, role: NameRole, name: str) -> Sequence[str]:
        """The files that declare, alias or extend a name."""
        note((role, name))
        return self._looked_up((role, name), lambda: self.index.naming(role, name))

    def named(self, name: str, family: str = "") -> list[Entity]:
        paths = (path for path in self.naming("declares", name) if not family or self.family_of(path) == family)
        return [entity for path in paths for entity in self.document(path).named(name)]

    def heirs(self, name: str) -> list[Entity]:
        """The types that are written with a base of that name, whichever it means."""
        documents = map(self.document, self.naming("extends", name))
        return [heir for one in documents for base in one.extending(name) if (heir := one.entity(base.child))]

    def words(self) -> list[str]:
        """At least those that the source files have, with their ASCII letters in lower case."""
        note(ANY_TEXT)
        return self.index.words()

    def declared_names(self) -> list[str]:
        note(ANY_TEXT)
        return sorted({name for name, content in self.index.declared_names() if content in self._by_content})

    def setting_text(self, path: str) -> str:
        """Of a manifest or the like, as it was when it was first asked for. Empty where none can be read."""
        note(("setting", path))
        return self.setting(path)

    def setting(self, path: str) -> str:
        if path not in self._settings:
            self._settings[path] = self._read_setting(path)
        return self._settings[path]

    def settings_hold(self) -> bool:
        """Whether those that were read are still the same on the disk."""
        return all(self._read_setting(path) == text for path, text in list(self._settings.items()))

    def _read_setting(self, path: str) -> str:
        try:
            raw = read_file(self.roots.absolute(path)) if self.is_file(path) else b""
        except OSError:
            return ""
        return normalize(raw)[0].decode(errors="replace")

    def symbol_count(self) -> int:
        counts = self.index.symbol_counts()
        return sum(counts.get(entry.content, 0) for entry in self.entries.values())

    def under(self, folder: str) -> list[str]:
        """Every file in scope under a folder; "" is the root."""
        note(("under", folder))
        return self._under(folder)

    def _under(self, folder: str) -> list[str]:
        if not folder:
            return self.paths
        # "0" is the character after "/".
        return self.paths[bisect_left(self.paths, folder + "/") : bisect_left(self.paths, folder + "0")]

    def is_file(self, path: str) -> bool:
        note(("is", path))
        place = bisect_left(self.paths, path)
        return self.paths[place : place + 1] == [path]

    def is_test(self, path: str) -> bool:
        return path in self._test_files

    @cached_property
    def _test_files(self) -> TestFiles:
        def globs_for(path: str) -> tuple[str, ...]:
            return self.config.languages[language].tests if (language := self.language_of(path)) else ()

        return TestFiles(self.roots, globs_for, self._under)

    @cached_property
    def state(self) -> TreeState:
        others = {path: stamp for path, stamp in self.stamps.items() if path not in self.entries}
        unread = {path: (cause, others.get(path)) for path, cause in self.unreadable.items()}
        frame = self.config, unread, self.absences, self.scripts
        tests = frozenset(filter(self.is_test, self.entries))
        return TreeState(self.entries, self.paths, tests, others, self._settings, frame)

    def derive(self, make: Callable[..., T], arguments: tuple[Hashable, ...]) -> tuple[T, Derivation]:
        if not (found := self._made.get((make, arguments))):
            with tracing() as trace:
                trace.keys.add(PATHS)
                value = make(self, *arguments)
            token = value if _is_plain(value) else object()
            if (derived := self.derivations.get((make, arguments))) and derived.value == token:
                derived.value, derived.trace, derived.state = token, trace, self.state
            else:
                derived = self.derivations[make, arguments] = Derivation(make, arguments, token, trace, self.state)
            found = self._made[make, arguments] = value, derived
        return found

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
    """For a function of a snapshot and hashable arguments alone: its value is made once, and goes with the snapshot.

    No argument may be an offset, since a later snapshot is asked with the same.
    """

    @wraps(make)
    def remembered(snapshot: Snapshot, *keys: *Keys) -> T:
        value, derived = snapshot.derive(make, keys)
        if trace := current.get():
            trace.derived.add(derived)
        return value

    return remembered


def once_per_snapshot(make: Callable[[Snapshot, *Keys], T]) -> Callable[[Snapshot, *Keys], T]:
    """The same, but it leaves no trace: for what no kept result rests on, or is accounted for in another way."""

    @wraps(make)
    def remembered(snapshot: Snapshot, *keys: *Keys) -> T:
        return snapshot.derive(make, keys)[0]

    return remembered


def _is_plain(value: object) -> bool:
    """Whether it can be compared with another snapshot's. Two symbols are equal even if one has moved."""
    if isinstance(value, list | tuple):
        return not any(isinstance(one, Entity) for one in cast("Sequence[object]", value)[:1])
    return isinstance(value, bool | int | float | str | set | frozenset | dict | Struct)


def folders_around(path: str) -> list[str]:
    """From the nearest up to the root."""
    return [folder := path.rpartition("/")[0], *(folders_around(folder) if folder else ())]
