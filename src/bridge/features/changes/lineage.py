"""The commits that changed a symbol, found by comparing its text before and after each commit to its file.

So a symbol that only moved has not changed, and it is followed under its earlier name or into its earlier file.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from bridge.index.document import Document, Entity
from bridge.index.files.decoding import normalize
from bridge.index.git.blame import edit_of
from bridge.index.git.diffs import contents, uncommitted
from bridge.index.git.history import Tracked
from bridge.index.git.repository import SUBMODULE_MODE, Commit, FileChange, Repository, Version
from bridge.index.git.since import Since
from bridge.index.snapshot import Snapshot
from bridge.semantics.changes.versions import counterpart, origins_of, parsed, span_of, text_of

_COMMITS_PER_READ = 50


class _Trail:
    """One symbol, on its way back through history."""

    def __init__(self, entity: Entity) -> None:
        self.id = entity.id
        self.entity = entity
        """As it was last seen."""
        self._seen: dict[bytes, bytes] = {}
        """Its text with the lines around it, and without. A version that holds the first need not be parsed."""

    def move_to(self, origin: Entity) -> None:
        self.entity, self._seen = origin, {}

    def text_in(self, data: bytes, document: Callable[[], Document | None]) -> bytes | None:
        if not self.entity.is_file and self.entity.name.encode() not in data:
            return None
        # The marks make the start and the end of the file part of a frame.
        marked = b"\0\n" + data + b"\n\0\n"
        if known := next((text for frame, text in reversed(self._seen.items()) if marked.count(frame) == 1), None):
            return known
        found = (version := document()) and counterpart(self.entity, version)
        if not found:
            return None
        self.entity, text = found, text_of(found)
        if not found.is_file and len(found.declaration.parts) == 1:
            start, end = (offset + 2 for offset in span_of(found))
            above, below = len(marked[:start].rstrip()), len(marked) - len(marked[end:].lstrip())
            frame = marked[marked.rfind(b"\n", 0, above) + 1 : marked.index(b"\n", below) + 1]
            if marked.count(frame) == 1:
                self._seen[frame] = text
        return text


class Lineage:
    """For the symbols of one repository. It blocks."""

    def __init__(self, snapshot: Snapshot, repository: Repository, since: Since | None, stop: threading.Event) -> None:
        self.touched: dict[Commit, set[str]] = {}
        """Commits in the log's order, with today's ids of what each changed. It fills as the work goes on."""
        self._snapshot = snapshot
        self._repository = repository
        self._since = since
        self._stop = stop
        self._raw: dict[Version, bytes] = {}
        self._documents: dict[Version, Document | None] = {}
        self._waiting: defaultdict[tuple[str, str], list[_Trail]] = defaultdict(list)
        """By the commit to go back from, and the file."""

    def trace(self, symbols: Iterable[tuple[str, Entity]]) -> None:
        """Each symbol comes with its file's path in the repository."""
        trails: defaultdict[str, list[_Trail]] = defaultdict(list)
        for path, entity in symbols:
            trails[path].append(_Trail(entity))
        edits = uncommitted(self._repository)
        edited = {change.new.path: change for change in edits if change.new}
        head = self._repository.head
        for path, own in trails.items():
            if change := edited.get(path):
                own = self._step(edit_of(Tracked(self._repository, path)), change, own, head, lambda: edits)
            self._waiting[head, change.old.path if change and change.old else path] += own
        while self._waiting and head:
            start = next(iter(self._waiting))[0]
            files = {path: self._waiting.pop((commit, path)) for commit, path in list(self._waiting) if commit == start}
            self._walk(start, {path: own for path, own in files.items() if own})

    def _walk(self, start: str, files: dict[str, list[_Trail]]) -> None:
        logs: defaultdict[str, list[tuple[Commit, FileChange]]] = defaultdict(list)
        for commit, changes in self._repository.log(list(files), start).items():
            self.touched.setdefault(commit, set())
            for change in changes:
                logs[change.new.path if change.new else ""].append((commit, change))
        for path, trails in files.items():
            log = logs[path]
            while log and not self._admits(log[-1][0]):
                log.pop()
            for number, (commit, change) in enumerate(log):
                if not trails or self._stop.is_set():
                    break
                if number % _COMMITS_PER_READ == 0:
                    self._raw, self._documents = {}, {}
                    self._read(version for _, later in log[number:][:_COMMITS_PER_READ] for version in later)
                whole = partial(self._repository.changes_of, commit.id)
                trails = self._step(commit, change, trails, commit.id + "^", whole)

    def _step(
        self,
        commit: Commit,
        change: FileChange,
        trails: list[_Trail],
        parent: str,
        whole: Callable[[], list[FileChange]],
    ) -> list[_Trail]:
        """Returns the trails that go on in this file. `whole` gives all that the commit changed."""
        self._read(change)
        onward: list[_Trail] = []
        born: dict[_Trail, bytes] = {}
        for trail in trails:
            after, before = self._text(trail, change.new), self._text(trail, change.old)
            if after is not None and before is None:
                born[trail] = after
                continue
            onward.append(trail)
            if after is not None and after != before:
                self._touch(trail, commit)
        changes = whole() if born else []
        for trail, text in born.items():
            origin = self._origin(trail, change, changes)
            if not origin or text_of(origin).split() != text.split():
                self._touch(trail, commit)
            if origin:
                trail.move_to(origin)
                (
                    onward if change.old and origin.path == change.old.path else self._waiting[parent, origin.path]
                ).append(trail)
        return onward

    def _origin(self, trail: _Trail, own: FileChange, changes: Sequence[FileChange]) -> Entity | None:
        """What a symbol that is new in its file was before the commit."""
        document = self._document(own.new)
        entity = document and counterpart(trail.entity, document)
        if not entity:
            return None
        renamed_from = next((old for old, new in changes if new and new.path == entity.path), own.old)
        family = self._snapshot.family_of(entity.path)
        sources = [
            c
            for c in changes
            if c.old and c.old.mode != SUBMODULE_MODE and self._snapshot.family_of(c.old.path) == family
        ]
        self._read([renamed_from, *(change.old for change in sources)])
        if (earlier := self._document(renamed_from)) and (same := counterpart(entity, earlier)):
            return same
        gone: list[Entity] = []
        for old, new in sources:
            if old and (old == renamed_from or entity.name.encode() in normalize(self._raw[old])[0]):
                self._read([new])
                before, after = self._document(old), self._document(new)
                gone += [
                    one for one in (before.entities() if before else ()) if not (after and counterpart(one, after))
                ]
        return origins_of([entity], gone).get(entity)

    def _text(self, trail: _Trail, version: Version | None) -> bytes | None:
        return trail.text_in(normalize(self._raw[version])[0], partial(self._document, version)) if version else None

    def _read(self, versions: Iterable[Version | None]) -> None:
        self._raw |= contents(self._repository, [one for one in versions if one and one not in self._raw])

    def _document(self, version: Version | None) -> Document | None:
        if version and version not in self._documents:
            self._documents[version] = parsed(self._snapshot, version.path, self._raw[version])
        return self._documents[version] if version else None

    def _admits(self, commit: Commit) -> bool:
        return not self._since or self._since.admits(self._repository, commit)

    def _touch(self, trail: _Trail, commit: Commit) -> None:
        if self._admits(commit):
            self.touched.setdefault(commit, set()).add(trail.id)
