"""The folder into which one command's processes write, and its end as a stored run."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from bridge.base import system
from bridge.index.files.access import Signature, signatures
from bridge.index.recordings.joining import joined
from bridge.index.recordings.journals import ProcessJournal, read_journals
from bridge.index.recordings.runs import RanPlace, StoredRun, mask_of
from bridge.index.recordings.store import RunStore, version_of

_PREFIX = "session-"


class TreeAtStart(Struct, frozen=True):
    root: str
    signatures: dict[str, Signature | None]
    languages: dict[str, str]
    """Of the source files."""
    settings: dict[str, list[str]]
    """By recorder, the files that bear on all of its tests."""


class SessionOutcome(NamedTuple):
    runs: list[StoredRun]
    problems: list[str]
    processes: int
    """How many ran any of the tree's code with a recorder."""


@contextmanager
def session(store: RunStore, tree: TreeAtStart) -> Generator[str]:
    """Gives the folder. If we are killed it stays, for `finish_abandoned`."""
    system.make_private_folder(str(store.folder))
    folder = tempfile.mkdtemp(prefix=_PREFIX, dir=store.folder)
    try:
        with system.locked(os.path.join(folder, "lock")):
            Path(folder, "tree.json").write_bytes(msgspec.json.encode({"root": tree.root, "paths": [*tree.signatures]}))
            Path(folder, "start").write_bytes(msgspec.msgpack.encode(tree))
            yield folder
            # Without the lock it would look abandoned. The cache may have been cleared meanwhile.
            with suppress(OSError):
                os.remove(os.path.join(folder, "start"))
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def finish(store: RunStore, folder: str, tree: TreeAtStart, left_behind: Iterable[str] = ()) -> SessionOutcome:
    """`left_behind` are files that the tests wrote. They are no news to them."""
    places: defaultdict[str, dict[RanPlace, int]] = defaultdict(dict)
    by_recorder: defaultdict[str, list[ProcessJournal]] = defaultdict(list)
    for journal in read_journals(folder, places):
        by_recorder[journal.head.recorder].append(journal)
    runs: list[StoredRun] = []
    for recorder, journals in by_recorder.items():
        own = places[recorder]
        settings = mask_of(
            own.setdefault(RanPlace(path, 0, 0, ""), len(own)) for path in tree.settings.get(recorder, ())
        )
        run = joined(journals, list(own), tree.root, settings)
        if run.units:
            versions, texts = _versions(tree, {place.path for place in own if not place.path.endswith("/")})
            store.add(msgspec.structs.replace(run, versions=versions), texts, {*tree.signatures, *left_behind})
            runs.append(run)
    every = [journal for journals in by_recorder.values() for journal in journals]
    return SessionOutcome(runs, list(dict.fromkeys(one for journal in every for one in journal.problems)), len(every))


def finish_abandoned(store: RunStore) -> None:
    """Keeps the tests that had ended when `record` itself was killed."""
    for start in store.folder.glob(f"{_PREFIX}*/start"):
        if system.is_locked(str(start.with_name("lock"))):
            continue
        with suppress(OSError, msgspec.DecodeError):
            # Of several readers, only one can rename it.
            taken = start.rename(start.with_name("taken"))
            try:
                finish(store, str(start.parent), msgspec.msgpack.decode(taken.read_bytes(), type=TreeAtStart))
            finally:
                shutil.rmtree(start.parent, ignore_errors=True)


def _versions(tree: TreeAtStart, paths: set[str]) -> tuple[dict[str, bytes], dict[bytes, bytes]]:
    """The digest of each file, and by digest the texts of the source files."""
    versions, texts = dict.fromkeys(paths, b""), dict[bytes, bytes]()
    for path in paths:
        absolute = os.path.join(tree.root, path)
        digest, raw = version_of(absolute, tree.languages.get(path, ""))
        # Of one that was written since the start, we cannot tell which version ran.
        if digest and signatures([absolute]) == [tree.signatures.get(path)]:
            versions[path] = digest
            if path in tree.languages:
                texts[digest] = raw
    return versions, texts
