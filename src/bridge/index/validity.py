"""What differs between an earlier state of the tree and a snapshot, and whether a trace is touched by that."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from bridge.base.facts.parsed import FileEntry, names_in
from bridge.index.bodies import BodyEdit, body_edit
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot, folders_around, once_per_snapshot
from bridge.index.tracing import ANY_TEXT, PATHS, Derivation, Footprint, TreeState, words_in

_MOST_COMPARED = 500


class TreeChanges(NamedTuple):
    files: dict[str, tuple[Document | None, Document | None]]
    """Source files, as they were and as they are."""
    keys: set[Hashable]
    """The look-ups that may now find something else."""
    moved: Collection[str]
    """The files of any kind that came or went."""


class Passed(NamedTuple):
    trace: Footprint
    """As it would be now."""
    edits: set[BodyEdit]
    """Those that have moved what it read."""


@once_per_snapshot
def changes_since(snapshot: Snapshot, then: TreeState) -> TreeChanges | None:
    """None where they are too many, or of a kind that bears on everything."""
    now = snapshot.state
    old, new = then.entries, now.entries
    changed = [path for path in old.keys() | new.keys() if _digest(old.get(path)) != _digest(new.get(path))]
    if then.frame != now.frame or changed[_MOST_COMPARED:] or not (then.tests ^ now.tests).issubset(changed):
        return None
    # The index forgets a text a day after its last use.
    if any(path in old and snapshot.index.content_of(old[path].digest) != old[path].content for path in changed):
        return None
    files = {path: (_document(snapshot, path, then), _document(snapshot, path, now)) for path in changed}
    keys: set[Hashable] = {ANY_TEXT} if files else set()
    for before, after in files.values():
        keys |= _findable(before) ^ _findable(after)
    moved = set(then.paths).symmetric_difference(now.paths) if then.paths is not now.paths else ()
    for path in moved:
        keys |= {PATHS, ("is", path), *(("under", folder) for folder in folders_around(path))}
    keys |= {("setting", path) for path, text in list(then.settings.items()) if snapshot.setting(path) != text}
    return TreeChanges(files, keys, moved)


def _holds(snapshot: Snapshot, trace: Footprint, then: TreeState) -> bool:
    """Whether the work that left a trace would read the same of this snapshot."""
    if then is snapshot.state:
        return True
    found = changes_since(snapshot, then)
    is_apart = found and trace.files.isdisjoint(found.files) and trace.keys.isdisjoint(found.keys)
    return bool(is_apart) and all(_is_same(snapshot, one) for one in trace.derived)


def passed(snapshot: Snapshot, trace: Footprint, then: TreeState) -> Passed | None:
    """The same, but it may have read files that have changed in bodies that it did not look into."""
    if then is snapshot.state:
        return Passed(trace, set())
    found = changes_since(snapshot, then)
    if not (found and trace.keys.isdisjoint(found.keys)):
        return None
    edits: set[BodyEdit] = set()
    for path in found.files.keys() & trace.files:
        if not (edit := _body_edit(snapshot, *found.files[path])) or edit.touches(trace):
            return None
        edits.add(edit)
    shifted = [one for one in trace.derived if not _is_same(snapshot, one)]
    for one in shifted:
        own = _derivation_passed(snapshot, one)
        if not own or any(found.files.get(edit.old.path) != (edit.old, edit.new) for edit in own.edits):
            return None
        # It may have read on in a file that it was handed.
        if any(edit.touches(trace) for edit in own.edits):
            return None
        edits |= own.edits
    anew = {snapshot.derive(one.make, one.arguments)[1] for one in shifted}
    return Passed(replace(trace, derived=trace.derived.difference(shifted) | anew) if shifted else trace, edits)


@once_per_snapshot
def _derivation_passed(snapshot: Snapshot, one: Derivation) -> Passed | None:
    return passed(snapshot, one.trace, one.state)


@once_per_snapshot
def _body_edit(_: Snapshot, old: Document | None, new: Document | None) -> BodyEdit | None:
    return body_edit(old, new)


def _is_same(snapshot: Snapshot, one: Derivation) -> bool:
    if one.state is not snapshot.state and not _holds(snapshot, one.trace, one.state):
        # It may be about a file that has gone.
        if any(
            isinstance(each, str) and each in one.state.entries and each not in snapshot.entries
            for each in one.arguments
        ):
            return False
        anew = snapshot.derive(one.make, one.arguments)[1]
        if anew.value != one.value:
            return False
        one.trace = anew.trace
    one.state = snapshot.state
    return True


def _digest(entry: FileEntry | None) -> bytes | None:
    return entry and entry.digest


def _document(snapshot: Snapshot, path: str, state: TreeState) -> Document | None:
    entry = state.entries.get(path)
    return entry and snapshot.version(path, entry, test=path in state.tests)


def _findable(document: Document | None) -> set[Hashable]:
    names: Iterable[tuple[str, list[str]]] = names_in(document.facts).items() if document else ()
    return {*words_in(document.data if document else b""), *((role, name) for role, own in names for name in own)}
