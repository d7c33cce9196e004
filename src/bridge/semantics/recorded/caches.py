"""What a test may have had from a cache that another test filled, and so without running it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from bridge.index.document import Entity
from bridge.index.recordings.runs import RanCall, StoredRun, mask_of, numbers_in, unpacked
from bridge.languages.recording import Recorder


class RunCaches:
    def __init__(self, run: StoredRun, recorder: Recorder, functions: Mapping[int, Entity]) -> None:
        """`functions` are by place."""
        self._run = run
        self._recorder = recorder
        self._functions = {place: one for place, one in functions.items() if not one.is_test_case}
        self._tests = functions.keys() - self._functions.keys()
        self._callees = _callees(run.calls)

    def below_unseen(self, loaded: int) -> int:
        """What ran for a cache whose later use shows no trace, as the loading of a file does."""
        marked = (place for place, function in self._functions.items() if self._recorder.is_cached(function))
        return _reached([*numbers_in(loaded | unpacked(self._run.cached)), *marked], self._callees)

    def by_keeper(self) -> dict[int, int]:
        """For each function that may look into a cache, what may have filled it."""
        stored = {place: names for place, one in self._functions.items() if (names := self._recorder.stores_in(one))}
        below = {place: _reached([place], self._callees) for place in stored}
        found = defaultdict(int, below)
        # One function may look into the cache, and call another to fill it.
        for caller, callee in {call[:2] for call in self._run.calls if call.callee in stored}:
            if self._names_any(caller, stored[callee]):
                found[caller] |= below[callee]
        # However a cache is written, what fills it runs only the first time.
        once = _callees(self._run.first_calls)
        for call in self._run.first_calls:
            if call.caller not in self._tests and not self._is_passed_on(call):
                found[call.caller] |= _reached([call.callee], once)
        return found

    def _names_any(self, place: int, names: Iterable[str]) -> bool:
        if not (function := self._functions.get(place)):
            return False
        start, end = function.part.start, function.part.end
        return any(True for name in names for _ in function.document.offsets_between(name, start, end))

    def _is_passed_on(self, call: RanCall) -> bool:
        """Whether the caller returns the result at once, and so cannot keep it."""
        line, _, last_line, last_column = call.position
        if not (caller := self._functions.get(call.caller)) or not line or line != last_line:
            return False
        text = caller.document.line(line).rstrip()
        # Some recorders give no columns.
        is_last = len(text.encode()) == last_column if last_column else text.count("(") == 1 and text.endswith(")")
        return text.lstrip().startswith("return ") and is_last


def _callees(calls: Iterable[RanCall]) -> dict[int, set[int]]:
    found: defaultdict[int, set[int]] = defaultdict(set)
    for call in calls:
        found[call.caller].add(call.callee)
    return found


def _reached(starts: Iterable[int], callees: dict[int, set[int]]) -> int:
    """With the starts."""
    found = set(waiting := list(starts))
    for one in waiting:
        waiting += (new := callees.get(one, set()) - found)
        found |= new
    return mask_of(found)
