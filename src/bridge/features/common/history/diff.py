"""The symbols that a diff changes."""

from dataclasses import dataclass, field

from bridge.base.results.changes import Changed
from bridge.features.common.history.base import vacated
from bridge.index.document import Document, Entity
from bridge.index.git.diffs import FileDiff, contents, diff
from bridge.index.git.history import History
from bridge.index.git.repository import Repository, Version
from bridge.semantics.changes.versions import Difference, counterpart, differences, parsed, rebound, rebound_names
from bridge.semantics.reader import Reader, report_garbled

_Pair = tuple[Document | None, Document | None]


@dataclass
class Diff:
    rows: list[Changed] = field(default_factory=list[Changed])
    present: list[Entity] = field(default_factory=list[Entity])
    """As they are on disk now."""
    gone: list[Entity] = field(default_factory=list[Entity])
    """As they were, under the names and in the files that they no longer have."""
    paths: list[str] = field(default_factory=list[str])
    other_files: list[str] = field(default_factory=list[str])
    """Not source code."""
    relayed: dict[Entity, set[str]] = field(default_factory=dict[Entity, set[str]])
    """By file, the names that it now imports from elsewhere. A star stands for any."""
    differences: list[Difference] = field(default_factory=list[Difference])
    """One for each row. A symbol that only an import changes is its own earlier version."""

    @property
    def added_ids(self) -> set[str]:
        return {row.id for row in self.rows if row.change == "added"}


def read_diff(reader: Reader, history: History, which: str) -> Diff:
    """It blocks."""
    snapshot = reader.snapshot
    files = diff(history, which)
    found = diff_of(reader, _pairs(reader, [f for f in files if snapshot.language_of(f.new_path or f.old_path or "")]))
    found.paths = [path for file in files if (path := file.new_path or file.old_path)]
    found.other_files = [path for path in found.paths if not snapshot.language_of(path)] + vacated(snapshot, files)
    if any(new and not _today(reader, new) for _, new in found.differences):
        reader.caveats.note(
            f"some of what {which} changes is not in the working tree, which is where uses are looked for"
        )
    return found


def diff_of(reader: Reader, pairs: list[_Pair]) -> Diff:
    """Of the two versions of some source files. It blocks."""
    found = Diff()
    for _, new in pairs:
        if new and new.facts.garbled:
            report_garbled(reader.caveats, new)
    hidden = {old.path for old, new in pairs if old and new and new.facts.garbled}
    changed = [each for each in differences(pairs) if _matters(each) and not _may_be_hidden(each, hidden)]
    known = {each.new for each in changed}
    changed += [Difference(one, one) for pair in pairs for one in rebound(*pair) if one not in known]
    for old, new in sorted(changed, key=lambda each: next((e.is_test, e.path, e.part.start) for e in each[::-1] if e)):
        today = [_today(reader, entity) for entity in (old, new)]
        found.present += filter(None, today)
        found.gone += [old] if old and not today[0] else []
        found.rows += [_row(old, new)] if old or new else []
        found.differences.append(Difference(old, new))
    found.relayed = {new.module: names for old, new in pairs if old and new and (names := rebound_names(old, new))}
    found.present = list(dict.fromkeys(found.present))
    return found


def _pairs(reader: Reader, files: list[FileDiff]) -> list[_Pair]:
    stored: dict[Repository, dict[Version, bytes]] = {}
    for repository in {file.repository for file in files}:
        versions = [one for file in files if file.repository is repository for one in file.change if one and one.blob]
        stored[repository] = contents(repository, versions)

    def document(file: FileDiff, version: Version | None, path: str | None) -> Document | None:
        if not version or not path:
            return None
        if version.blob:
            return parsed(reader.snapshot, path, stored[file.repository][version])
        return reader.document(path) if path in reader.snapshot.entries else None

    pairs: list[_Pair] = []
    for file in files:
        if cause := reader.snapshot.unreadable.get(file.new_path or ""):
            reader.caveats.gap("unreadable", f"{file.new_path}: {cause}", "make it readable")
        else:
            pairs.append(
                (document(file, file.change.old, file.old_path), document(file, file.change.new, file.new_path))
            )
    return pairs


def _may_be_hidden(difference: Difference, garbled: set[str]) -> bool:
    """Below a syntax error a symbol only seems to be deleted or moved."""
    old, new = difference
    return bool(old and old.path in garbled and (not new or (new.name == old.name and new.id != old.id)))


def _matters(difference: Difference) -> bool:
    """A field that a method assigns changes with that method."""
    old, new = difference
    if not new:
        return True
    return (
        new.kind != "field"
        or (old is not None and old.id != new.id)
        or not new.document.enclosing(new.part.offset).is_callable
    )


def _today(reader: Reader, entity: Entity | None) -> Entity | None:
    in_tree = entity and entity.path in reader.snapshot.entries
    return counterpart(entity, reader.document(entity.path)) if entity and in_tree else None


def _row(old: Entity | None, new: Entity | None) -> Changed:
    if not (old and new):
        return next(e.row(Changed, change="added" if new else "deleted") for e in (old, new) if e)
    if old.name == new.name and old.path == new.path and old.qualifier == new.qualifier:
        return new.row(Changed, change="modified")
    return new.row(Changed, change="moved" if old.name == new.name or new.is_file else "renamed", was=old.id)
