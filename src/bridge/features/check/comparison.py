"""The two sides of a change, what on one side is what on the other, and what is found between them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz.distance import Indel

from bridge.base.results.checking import ProblemKind
from bridge.features.common.history.base import BaseTree
from bridge.features.common.history.diff import Diff
from bridge.graph.graph import CodeGraph
from bridge.index.document import Document, Entity
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.callbacks import Callbacks
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.binding.relatives import Relatives
from bridge.semantics.changes.exposure import Versions
from bridge.semantics.changes.versions import counterpart
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers

if TYPE_CHECKING:
    from bridge.graph.http.requests.table import RequestTable
    from bridge.graph.lookups.table import Lookups


class Side(NamedTuple):
    """One state of the tree, with all that binds names in it."""

    reader: Reader
    servers: Servers
    binder: Binder
    hierarchy: Hierarchy
    relatives: Relatives
    callbacks: Callbacks
    graph: CodeGraph
    requests: "RequestTable"
    lookups: "Lookups"


class Finding(NamedTuple):
    document: Document
    """As it is now."""
    offset: int
    kind: ProblemKind
    message: str
    cause: Entity
    is_sure: bool


class Comparison:
    def __init__(self, before: Side, now: Side, base: BaseTree, files: list[Versions], diff: Diff) -> None:
        self.files = files
        self.before = before
        self.now = now
        self.base = base
        self.diff = diff
        self._new_paths = {old: new for old, new in (*base.sources, *base.pages) if old}
        self._old_paths = {new: old for old, new in (*base.sources, *base.pages) if new}
        self._successors = {old: new for old, new in diff.differences if old}
        self._lines: dict[str, dict[int, int]] = {}
        self._written: dict[str, set[int]] = {}
        self._cut: dict[str, set[int]] = {}

    def kept(self) -> Iterator[tuple[Entity, Entity]]:
        """The changed symbols that are on both sides, as they were and as they are."""
        return ((old, new) for old, new in self.diff.differences if old and new)

    def is_changed(self, path: str) -> bool:
        return path in self._old_paths

    def earlier(self, path: str) -> Document | None:
        old = self._old_paths.get(path, path)
        return self.before.reader.document(old) if old and self.before.reader.snapshot.is_file(old) else None

    def later(self, path: str) -> Document | None:
        new = self._new_paths.get(path, path)
        return self.now.reader.document(new) if new else None

    def successor(self, old: Entity) -> Entity | None:
        """What a symbol has become, under whatever name."""
        if old in self._successors:
            return self._successors[old]
        document = self.later(old.path)
        return document and counterpart(old, document)

    def site_now(self, site: Occurrence) -> Occurrence | None:
        """A use as it stands today: on its old line, or else in the same symbol and on the same receiver."""
        path = site.document.path
        if path not in self._new_paths:
            return Occurrence(self.now.reader.document(path), site.offset, site.name, site.role)
        _, line, _ = site.place
        if (document := self.later(path)) and (now := self.kept_lines(path).get(line)):
            # Counted from the end, since the line may have been indented.
            offset = _text_end(document, now) - (_text_end(site.document, line) - site.offset)
            is_hidden = document.is_prose(offset) and not site.document.is_prose(site.offset)
            return None if is_hidden else Occurrence(document, offset, site.name, site.role)
        caller = self.successor(site.caller)
        old, new = _alike(site, site.caller), _alike(site, caller) if caller else []
        offsets = [one.offset for one in old]
        return new[offsets.index(site.offset)] if len(old) == len(new) and site.offset in offsets else None

    def site_before(self, site: Occurrence) -> Occurrence | None:
        """A use of today as it stood on a line that the change kept."""
        path, line, _ = site.place
        if not (document := self.earlier(path)):
            return None
        kept = self.kept_lines(document.path).items() if self.is_changed(path) else [(line, line)]
        old = next((old for old, now in kept if now == line), None)
        offset = old and _text_end(document, old) - (_text_end(site.document, line) - site.offset)
        return None if offset is None else Occurrence(document, offset, site.name, site.role)

    def is_written(self, path: str, line: int) -> bool:
        """Whether the change wrote a line of today's file."""
        if path not in self._old_paths:
            return False
        return line in self.written_lines(path)

    def written_lines(self, path: str) -> set[int]:
        if path not in self._written:
            kept = self.kept_lines(old).values() if (old := self._old_paths[path]) else ()
            self._written[path] = set(range(1, self.now.reader.document(path).line_count + 2)).difference(kept)
        return self._written[path]

    def lines_before_cuts(self, old: Document) -> set[int]:
        """Today's lines after which the change took some away."""
        if old.path not in self._cut:
            kept = self.kept_lines(old.path)
            self._cut[old.path] = {new for line, new in kept.items() if line < old.line_count and line + 1 not in kept}
        return self._cut[old.path]

    def kept_lines(self, old_path: str) -> dict[int, int]:
        """By each old line that the change kept, its line today."""
        if old_path not in self._lines:
            documents = self.before.reader.document(old_path), self.later(old_path)
            old, new = ([line.strip() for line in one.data.split(b"\n")] if one else [] for one in documents)
            blocks = Indel.editops(old, new).as_matching_blocks()
            self._lines[old_path] = {one.a + n: one.b + n for one in blocks for n in range(1, one.size + 1)}
        return self._lines[old_path]


def _text_end(document: Document, line: int) -> int:
    start, end = document.line_span(line)
    return start + len(document.data[start:end].rstrip())


def _alike(site: Occurrence, caller: Entity) -> list[Occurrence]:
    document = caller.document
    offsets = (offset for offset in document.offsets_of(site.name) if document.enclosing(offset) == caller)
    uses = (
        Occurrence(document, at, site.name, site.role) for at in offsets if document.role_at(at, site.name) == site.role
    )
    return [one for one in uses if _receiver(one) == _receiver(site)]


def _receiver(site: Occurrence) -> str | None:
    return site.receiver and site.receiver.word
