"""The record that counts for each test, out of all stored runs."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from bridge.index.document import Entity
from bridge.index.recordings.runs import numbers_in
from bridge.index.recordings.sessions import finish_abandoned
from bridge.index.recordings.store import RunStore
from bridge.index.snapshot import Snapshot
from bridge.languages.registry import language_at, languages_of
from bridge.semantics.recorded.aging import AgedRun, recorded_document
from bridge.semantics.recorded.bodies import body_of
from bridge.semantics.recorded.shape import RunShape, UnitShape

_MOST_FOLDERS = 8
_reading = threading.Lock()
_known: dict[tuple[str, str], dict[str, RunShape | None]] = {}
"""By folder and prefix, and then by the name of a run, which is never used again."""


class UnitRecord(NamedTuple):
    run: AgedRun
    unit: UnitShape

    @property
    def holds(self) -> bool:
        return self.run.holds(self.unit.used)

    @property
    def decides(self) -> bool:
        return self.unit.is_whole and self.holds


class Recording:
    def __init__(self, snapshot: Snapshot) -> None:
        """It blocks."""
        self.snapshot = snapshot
        self.damaged = 0
        self.records: list[UnitRecord] = []
        """One for each test, or each file of tests."""
        self._earlier: list[UnitRecord] = []
        """The last whole ones of the tests whose record is partial."""
        for root, folder in snapshot.recordings.items():
            store, prefix = RunStore(folder), snapshot.roots.prefix(root)
            self._choose(root, [AgedRun(snapshot, store, shape) for shape in self._shapes(store, prefix)])
        self.runs = list(dict.fromkeys(record.run for record in (*self.records, *self._earlier)))

    @cached_property
    def by_test(self) -> dict[str, list[UnitRecord]]:
        """An inherited test has one for each class that runs it."""
        found: dict[str, list[UnitRecord]] = {}
        for record in self.records:
            for test in record.unit.tests:
                found.setdefault(test, []).append(record)
        return found

    def masks(self, symbols: Collection[Entity]) -> dict[AgedRun, int]:
        found = dict.fromkeys(self.runs, 0)
        for run in self.runs:
            for one in symbols:
                found[run] |= run.shape.mask(one)
        return found

    def ran(self, masks: dict[AgedRun, int]) -> dict[str, bool]:
        """The tests that ran one of the places, each with whether it still must."""
        found = {test: False for run, unit in self._earlier if unit.ran & masks[run] for test in unit.tests}
        for run, unit in self.records:
            if unit.ran & masks[run]:
                holds = run.holds(unit.used, but=masks[run])
                found |= {test: holds or found.get(test, False) for test in unit.tests}
        return found

    def used(self, masks: dict[AgedRun, int]) -> set[str]:
        """Those, and the tests that may have had what one of the places made."""
        return {test for run, unit in self.records if unit.used & masks[run] for test in unit.tests}

    def is_lasting(self, symbol: Entity) -> bool:
        return any(run.shape.mask(symbol) & run.shape.lasting for run in self.runs)

    def can_tell(self, symbol: Entity) -> bool:
        """Whether a test that did not run a symbol has nothing of it."""
        recorder = language_at(self.snapshot, symbol.path).recorder if symbol.language else None
        if not (recorder and symbol.path.endswith(recorder.suffixes) and body_of(symbol)):
            return False
        if self.is_lasting(symbol) or recorder.is_cached(symbol):
            return False
        if any(run.shape.unread.get(symbol.path, 0) & run.shape.lasting for run in self.runs):
            return False
        if not recorder.may_be_replaced(symbol):
            return True
        # A decorator that we do not know may compile the function, or keep its first result.
        masks = self.masks([symbol])
        return any(sum(bool(unit.ran & masks[run]) for unit in run.shape.units) > 1 for run in self.runs)

    def ran_at_all(self) -> Iterator[tuple[AgedRun, int]]:
        """The places in what still holds."""
        masks = {run: run.shape.outside if run.holds(0) else 0 for run in self.runs}
        for record in self.records:
            masks[record.run] |= record.unit.ran if record.holds else 0
        return ((run, number) for run, mask in masks.items() for number in numbers_in(mask))

    def _shapes(self, store: RunStore, prefix: str) -> list[RunShape]:
        # The parts of a batch ask together, and only the first should do the work.
        with _reading:
            finish_abandoned(store)
            known = _known.pop(key := (str(store.folder), prefix), {})
            shapes = {one: known[one] if one in known else self._shape(store, one, prefix) for one in store.names()}
            _known[key] = shapes
            for oldest in list(_known)[:-_MOST_FOLDERS]:
                del _known[oldest]
        self.damaged += sum(shape is None for shape in shapes.values())
        return [shape for shape in shapes.values() if shape]

    def _shape(self, store: RunStore, name: str, prefix: str) -> RunShape | None:
        snapshot, run = self.snapshot, store.run(name)
        recorders = (languages_of(snapshot)[language].recorder for language in snapshot.config.languages)
        if not (run and (recorder := next((one for one in recorders if one and one.name == run.recorder), None))):
            return None
        return RunShape(
            run,
            prefix,
            recorder,
            lambda path: recorded_document(snapshot, store, path, run.versions[path.removeprefix(prefix)]),
        )

    def _choose(self, root: str, runs: list[AgedRun]) -> None:
        """Of each worktree's last record, one that holds, and by preference this worktree's."""
        candidates: defaultdict[str, dict[str, UnitRecord]] = defaultdict(dict)
        whole: dict[str, UnitRecord] = {}
        for run in sorted(runs, key=lambda run: run.shape.root != root):
            for unit in run.shape.units:
                candidates[unit.unit].setdefault(run.shape.root, record := UnitRecord(run, unit))
                if unit.is_whole:
                    whole.setdefault(unit.unit, record)
        for name, by_root in candidates.items():
            chosen = max(by_root.values(), key=lambda record: record.holds)
            self.records.append(chosen)
            if not chosen.unit.is_whole and name in whole:
                self._earlier.append(whole[name])
