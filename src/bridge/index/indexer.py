"""Brings the index of one set of roots up to date, file by file."""

import itertools
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import closing
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from bridge.base.config import Config
from bridge.base.facts.parsed import FileEntry, Parsed
from bridge.base.records import Progress
from bridge.base.roots import Roots
from bridge.index.cache import DocumentCache
from bridge.index.files.access import Signature, read_file
from bridge.index.parsing import ParseJob, digest_of, parse_all
from bridge.index.recordings import recordings_folder
from bridge.index.scanner import Scanner
from bridge.index.snapshot import Snapshot
from bridge.index.store import versions
from bridge.index.store.database import MEMORY, DamagedError, UnwritableError
from bridge.index.store.index import IndexTables
from bridge.index.tracing import Derivation

_BATCH_BYTES = 1_500_000
_UPDATES_BETWEEN_COLLECTIONS = 500
# One counter for the process: a server may outlive the indexer that it first heard from.
_generations = itertools.count(1)

T = TypeVar("T")
Suspects = dict[str, tuple[Signature | None, bool]]


class Indexer:
    """Blocking, and for one thread at a time."""

    def __init__(self, roots: Roots, cache_folder: str, documents: DocumentCache) -> None:
        self.roots = roots
        self.scanner = Scanner(roots, os.path.join(cache_folder, "empty.git"))
        self.snapshot: Snapshot | None = None
        self.progress = Progress(stage="listing files", done=0, total=0)
        self.stopping = False
        self._cache_folder = cache_folder
        self._documents = documents
        self._index: IndexTables | None = None
        self._cache_problem = ""
        self._entries: dict[str, FileEntry] = {}
        self._stamps: dict[str, Hashable] = {}
        self._derivations = WeakValueDictionary[Hashable, Derivation]()
        self._problems: dict[str, str] = {}
        self._updates = 0

    def is_current(self, config: Config, include: Sequence[str]) -> bool:
        """Cheap enough for every query, and never wrongly true."""
        is_listed = self.scanner.is_listed(config, include)
        return bool(self.snapshot and is_listed and not self.scanner.suspects() and self.snapshot.settings_hold())

    def update(self, config: Config, include: Sequence[str], on_listed: Callable[[list[str]], None]) -> Snapshot:
        if not self.scanner.is_listed(config, include):
            self.scanner.relist(config, include)
        on_listed(self.scanner.paths)
        try:
            try:
                return self._update(config)
            except DamagedError:
                self.discard()
                return self._update(config)
        except UnwritableError as error:
            self.close()
            self._cache_problem = f"{error}; the index is kept in memory. CODEBRIDGE_CACHE names another folder"
            return self._update(config)

    def discard(self) -> None:
        """Delete a damaged index. The next update builds it again."""
        if self._index:
            self._index.database.discard()
        self.close()

    def close(self) -> None:
        self._index = self.snapshot = None

    def _update(self, config: Config) -> Snapshot:
        index = self._index or self._open()
        previous, self.snapshot = self.snapshot, None
        entries, stamps, problems = (
            self._listed(self._entries),
            self._listed(self._stamps),
            self._listed(self._problems),
        )
        suspects = self.scanner.suspects()
        for path, (signature, _) in suspects.items():
            problems.pop(path, None)
            stamps.pop(path, None)
            if signature is None:
                entries.pop(path, None)
        for path, outcome in self._read(index, suspects, entries):
            if isinstance(outcome, str):
                problems[path] = outcome
                entries.pop(path, None)
            elif self.scanner.languages[path]:
                entries[path] = outcome
            stamps[path] = (suspects[path][0], outcome if isinstance(outcome, str) else outcome.digest)
        self._save(index, entries)
        self._stamps, self._problems = stamps, problems
        for path, (signature, settled) in suspects.items():
            self.scanner.remember(path, signature, settled=settled)
        self.snapshot = self._publish(index, config, previous)
        return self.snapshot

    def _listed(self, by_path: dict[str, T]) -> dict[str, T]:
        return {path: value for path, value in by_path.items() if path in self.scanner.languages}

    def _open(self) -> IndexTables:
        # Worktrees of one repository share a file, and so each other's parses.
        owners = [listing.rules.shared_folder or listing.root for listing in self.scanner.listings]
        versions.remove_unused(self._cache_folder)
        path = MEMORY if self._cache_problem else versions.index_path(self._cache_folder, owners)
        index = IndexTables(path, versions.index_version())
        self._entries, self._updates = index.files(str(self.roots)), 0
        self.scanner.distrust_all()
        self._index = index
        return index

    def _read(
        self, index: IndexTables, suspects: Suspects, known: dict[str, FileEntry]
    ) -> list[tuple[str, FileEntry | str]]:
        """For each file that is still there, its entry or why it cannot be read."""
        outcomes: list[tuple[str, FileEntry | str]] = []
        jobs: list[ParseJob] = []
        cold = index.is_empty()
        for path, (signature, settled) in suspects.items():
            if signature is None:
                continue
            language, entry = self.scanner.languages[path], known.get(path)
            job = ParseJob(path, self.roots.absolute(path), language or "", signature[2])
            if entry and entry.signature == signature and not self._stamps:
                outcomes.append((path, entry))
            elif (language and cold) or not (found := _look_up(index, job, signature if settled else None)):
                jobs.append(job)
            else:
                outcomes.append((path, found))
        for path, found in self._parse(index, jobs):
            signature, settled = suspects[path]
            outcomes.append(
                (path, found if isinstance(found, str) else FileEntry(signature if settled else None, *found))
            )
        return outcomes

    def _parse(self, index: IndexTables, jobs: list[ParseJob]) -> Iterable[tuple[str, tuple[bytes, int] | str]]:
        waiting: dict[str, Parsed] = {}
        done = 0
        with closing(parse_all(jobs)) as batches:
            for batch in batches:
                if self.stopping:
                    raise InterruptedError
                done += len(batch)
                self.progress = Progress(stage="indexing", done=done, total=len(jobs))
                yield from ((path, outcome) for path, outcome in batch if isinstance(outcome, str))
                waiting |= {path: outcome for path, outcome in batch if not isinstance(outcome, str)}
                if done == len(jobs) or sum(len(parsed.text) for parsed in waiting.values()) > _BATCH_BYTES:
                    ids = index.add(list(waiting.values()))
                    yield from ((path, (parsed.digest, ids[parsed.digest])) for path, parsed in waiting.items())
                    waiting = {}

    def _save(self, index: IndexTables, entries: dict[str, FileEntry]) -> None:
        changed = {path: entry for path, entry in entries.items() if entry != self._entries.get(path)}
        gone = self._entries.keys() - entries.keys()
        if changed or gone:
            index.record(str(self.roots), changed, gone)
            if self._updates % _UPDATES_BETWEEN_COLLECTIONS == 0:
                index.collect_garbage()
            self._updates += 1
        self._entries = entries

    def _publish(self, index: IndexTables, config: Config, previous: Snapshot | None) -> Snapshot:
        unreadable = self.scanner.unreadable | self._problems
        git_problems = (listing.rules.problem for listing in self.scanner.listings)
        notes = [self._cache_problem, *(f"ignore rules were not applied: {why}" for why in git_problems if why)]
        refusals = (listing.rules.refusal for listing in self.scanner.listings)
        notes += [f"files that are tracked although ignored were not read: {why}" for why in refusals if why]
        notes = [note for note in notes if note]
        state: dict[str, Any] = {
            "paths": self.scanner.paths,
            "stamps": self._stamps,
            "unreadable": unreadable,
            "config": config,
            "notes": notes,
            "scripts": self.scanner.scripts.languages,
            "unlisted": self.scanner.unlisted,
            "absences": self.scanner.absences,
        }
        if previous and [getattr(previous, name) for name in state] == [*state.values()] and previous.settings_hold():
            return previous
        return Snapshot(
            roots=self.roots,
            generation=next(_generations),
            entries=self._entries,
            index=index,
            cache=self._documents,
            derivations=self._derivations,
            recordings={one.root: recordings_folder(self._cache_folder, one) for one in self.scanner.listings},
            **state,
        )


def _look_up(index: IndexTables, job: ParseJob, signature: Signature | None) -> FileEntry | str | None:
    """The entry of a manifest, or of a source whose bytes were parsed before. None if it must be parsed."""
    try:
        digest = digest_of(job, read_file(job.absolute))
    except OSError as error:
        return error.strerror or str(error)
    content = index.content_of(digest) if job.language else 0
    return None if content is None else FileEntry(signature, digest, content)
