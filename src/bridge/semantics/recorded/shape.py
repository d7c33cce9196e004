"""A run's places as symbols, and what each test may have used without running it. No later edit changes this."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from bridge.index.document import Document, Entity
from bridge.index.recordings.runs import TOP_LEVEL, RanCall, StoredRun, mask_of, numbers_in, unpacked
from bridge.languages.recording import Recorder
from bridge.semantics.recorded.caches import RunCaches
from bridge.semantics.recorded.places import function_at, symbols_at


class UnitShape(NamedTuple):
    unit: str
    tests: tuple[str, ...]
    """The ids of the tests whose own code it ran."""
    ran: int
    used: int
    """With what it may have had from a cache, a thread or another test's set-up."""
    is_whole: bool
    connects: bool


class RunShape:
    """Its paths and ids start with `prefix`, as the snapshot's do."""

    def __init__(
        self, run: StoredRun, prefix: str, recorder: Recorder, document_of: Callable[[str], Document | None]
    ) -> None:
        self.recorder, self.root, self.prefix, self.listing = recorder, run.root, prefix, run.listing
        self.places = [place._replace(path=prefix + place.path) for place in run.places]
        self.versions = {prefix + path: digest for path, digest in run.versions.items()}
        self.symbols: defaultdict[str, int] = defaultdict(int)
        """By id, the places in a symbol's code. A file's are those in its functions."""
        self.files: defaultdict[str, int] = defaultdict(int)
        """By path, all places."""
        self.unread: defaultdict[str, int] = defaultdict(int)
        """By path, the places that stand for a whole file or folder, since it is data or we cannot look into it."""
        self.owners: dict[int, str] = {}
        """By place, the innermost function."""
        self.calls = [*run.calls, *run.outside_calls]
        self.outside = unpacked(run.outside)
        self._tests: dict[int, str] = {}
        functions: dict[int, Entity] = {}
        documents: dict[str, Document | None] = {}
        for number, place in enumerate(self.places):
            self.files[place.path] |= 1 << number
            if place.line and place.path not in documents:
                documents[place.path] = document_of(place.path)
            if place.line and (document := documents[place.path]):
                self._add(number, document)
                if function := function_at(document, place):
                    functions[number] = function
            else:
                self.unread[place.path] |= 1 << number
        self.functions = set(functions)
        """The places that are the starts of their owners."""
        self.top_level = mask_of(number for number, place in enumerate(self.places) if place.name == TOP_LEVEL)
        caches = RunCaches(run, recorder, functions)
        self.lasting = self.outside | caches.below_unseen(0 if run.is_isolated else self.top_level)
        """What any test may have used: it ran outside the tests, as a file was loaded, or to fill a cache."""
        self.units = list(self._units(run, caches.by_keeper()))

    @cached_property
    def calls_of(self) -> dict[int, list[RanCall]]:
        """By callee."""
        found: dict[int, list[RanCall]] = {}
        for call in self.calls:
            found.setdefault(call.callee, []).append(call)
        return found

    def mask(self, entity: Entity) -> int:
        own = self.symbols.get(entity.id, 0)
        return own | self.unread.get(entity.path, 0) if entity.is_file else own

    def _add(self, number: int, document: Document) -> None:
        place = self.places[number]
        if not (symbols := symbols_at(document, place)):
            return
        for one in (*symbols, document.module):
            self.symbols[one.id] |= 1 << number
        self.owners[number] = symbols[0].id
        if test := next((one for one in symbols if one.is_test_case), None):
            self._tests[number] = test.id

    def _units(self, run: StoredRun, kept_by: dict[int, int]) -> Iterator[UnitShape]:
        keepers, tests = mask_of(kept_by), mask_of(self._tests)
        for unit in run.units:
            ran = unpacked(unit.ran)
            used = ran | unpacked(unit.near)
            for keeper in numbers_in(ran & keepers):
                used |= kept_by[keeper]
            own = tuple(dict.fromkeys(self._tests[number] for number in numbers_in(ran & tests)))
            declared = self.prefix + unit.declared
            is_whole = unit.is_whole and (declared in own or declared in self.files)
            # A test that failed in its set-up has run none of its own code. One that is generated has another name.
            own = (declared,) if declared in own or not own else own
            yield UnitShape(self.prefix + unit.unit, own, ran, used, is_whole, unit.connects)
