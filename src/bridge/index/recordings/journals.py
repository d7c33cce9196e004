"""The file that a recorder writes in each process, a line of JSON at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from bridge.index.recordings.runs import RanCall, RanPlace, mask_of


class JournalTest(Struct, frozen=True):
    unit: str
    declared: str
    passed: bool
    case: str = ""
    cases: int = 1
    """How many the unit has, or 0 where that is not known."""
    shared: list[int] = []
    """The parts that set it up together with other tests."""
    beside: list[int] = []
    """Those that were set up while it ran, though it did not ask for them."""
    connects: bool = True
    started: float = 0
    ended: float = 0


class JournalEntry(Struct, frozen=True):
    recorder: str = ""
    started: float = 0
    is_isolated: bool = False
    """These three are in the first line."""
    ended: float = 0
    problem: str = ""
    places: list[RanPlace] = []
    """The new ones. A journal numbers its places from 0."""
    part: int = 0
    """A test or a shared set-up, of which several lines may speak. 0 is all that is outside those."""
    ran: list[int] = []
    near: list[int] = []
    cached: list[int] = []
    calls: list[RanCall] = []
    is_open: bool = False
    has_spawned: bool = False
    test: JournalTest | None = None
    """The part was this test, which has ended."""


@dataclass
class JournalPart:
    ran: int = 0
    near: int = 0
    is_open: bool = False
    has_spawned: bool = False


class ProcessJournal:
    """Its places are numbered as in `places`, to which it adds."""

    def __init__(self, head: JournalEntry, places: dict[RanPlace, int]) -> None:
        self.head = head
        self.ended = 0.0
        self.parts: defaultdict[int, JournalPart] = defaultdict(JournalPart)
        self.tests: dict[int, JournalTest] = {}
        self.calls: set[RanCall] = set()
        self.outside_calls: set[RanCall] = set()
        self.cached = 0
        self.problems: list[str] = []
        self._places = places
        self._numbers: list[int] = []

    def add(self, entry: JournalEntry) -> None:
        numbers, part = self._numbers, self.parts[entry.part]
        numbers += (self._places.setdefault(place, len(self._places)) for place in entry.places)
        part.ran |= mask_of(numbers[one] for one in entry.ran)
        part.near |= mask_of(numbers[one] for one in entry.near)
        part.is_open |= entry.is_open
        part.has_spawned |= entry.has_spawned
        self.cached |= mask_of(numbers[one] for one in entry.cached)
        calls = (RanCall(numbers[call.caller], numbers[call.callee], call.position) for call in entry.calls)
        (self.calls if entry.part else self.outside_calls).update(calls)
        self.ended = entry.ended or self.ended
        if entry.problem:
            self.problems.append(entry.problem)
        if entry.test:
            self.tests[entry.part] = entry.test


def read_journals(folder: str, places: defaultdict[str, dict[RanPlace, int]]) -> Iterator[ProcessJournal]:
    """`places` has those of each recorder. A journal is read as far as it is sound, since a kill can cut it."""
    decoder = msgspec.json.Decoder(JournalEntry)
    for path in sorted(Path(folder).glob("*.journal")):
        journal: ProcessJournal | None = None
        with path.open("rb") as lines:
            try:
                for entry in map(decoder.decode, lines):
                    journal = journal or ProcessJournal(entry, places[entry.recorder])
                    journal.add(entry)
            except (msgspec.DecodeError, UnicodeError, IndexError):
                pass
        if journal:
            yield journal
