"""Joins the journals of a command's processes into one run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bridge.index.recordings.journals import JournalPart, JournalTest, ProcessJournal
from bridge.index.recordings.runs import RanCall, RanPlace, RanUnit, StoredRun, numbers_in, packed


@dataclass
class _Unit:
    first: JournalTest
    ran: int = 0
    near: int = 0
    is_sound: bool = True
    connects: bool = False
    cases: set[str] = field(default_factory=set[str])

    def add(self, test: JournalTest, own: Sequence[JournalPart], beside: Sequence[JournalPart]) -> None:
        for part in own:
            self.ran |= part.ran
            self.near |= part.near
            # Another process may be one that we cannot see into.
            self.is_sound &= not (part.is_open or part.has_spawned)
        for part in beside:
            self.near |= part.ran | part.near
        self.is_sound &= test.passed
        self.connects |= test.connects
        self.cases.add(test.case)

    def stored(self) -> RanUnit:
        is_whole = self.is_sound and 0 < self.first.cases <= len(self.cases)
        return RanUnit(
            self.first.unit, self.first.declared, packed(self.ran), packed(self.near), is_whole, self.connects
        )


def joined(journals: Sequence[ProcessJournal], places: list[RanPlace], root: str, settings: int) -> StoredRun:
    """Of one recorder. `settings` are the places that count as read before every test."""
    units: dict[str, _Unit] = {}
    outside, cached = settings, 0
    for journal in journals:
        cached |= journal.cached
        used = {number for own, test in journal.tests.items() for number in (own, *test.shared, *test.beside)}
        for number, part in journal.parts.items():
            if number in used:
                continue
            if not journal.tests and (starters := _starters(journal, journals)):
                for starter in starters:
                    starter.ran |= part.ran
            else:
                outside |= part.ran
    for journal in journals:
        for number, test in journal.tests.items():
            own, beside = ([journal.parts[one] for one in some] for some in ((number, *test.shared), test.beside))
            # A test from outside the tree, such as one that a test has written, has no path.
            if not test.unit.startswith("::"):
                units.setdefault(test.unit, _Unit(test)).add(test, own, beside)
    return StoredRun(
        recorder=journals[0].head.recorder,
        root=root,
        started=min(journal.head.started for journal in journals),
        places=places,
        outside=packed(outside),
        cached=packed(cached),
        is_isolated=all(journal.head.is_isolated for journal in journals),
        calls=sorted({call for journal in journals for call in journal.calls}),
        first_calls=sorted({call for journal in journals for call in _first_calls(journal)}),
        outside_calls=sorted({call for journal in journals for call in journal.outside_calls}),
        units=[unit.stored() for unit in units.values()],
    )


def _starters(child: ProcessJournal, journals: Sequence[ProcessJournal]) -> list[JournalPart]:
    """The tests that may have started a process, if it also ended within them."""
    return [
        journal.parts[number]
        for journal in journals
        for number, test in journal.tests.items()
        if test.started <= child.head.started <= child.ended <= test.ended and journal.parts[number].has_spawned
    ]


def _first_calls(journal: ProcessJournal) -> Iterator[RanCall]:
    counts, first = Counter[int](), dict[int, int]()
    for number, part in journal.parts.items() if journal.calls else ():
        for place in numbers_in(part.ran if number else 0):
            counts[place] += 1
            first.setdefault(place, number)
    return (call for call in journal.calls if counts[call.callee] == 1 and first.get(call.caller) == first[call.callee])
