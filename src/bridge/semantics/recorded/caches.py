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
        found = {place: _reached([place], self._callees) for place in self._keepers()}
        # However a cache is written, what fills it runs only the first time.
        once = _callees(self._run.first_calls)
        for call in self._run.first_calls:
            if call.caller not in self._tests and not self._is_passed_on(call):
                found[call.caller] = found.get(call.caller, 0) | _reached([call.callee], once)
        return found

    def _keepers(self) -> set[int]:
        """Those that store something, and their callers that name what it is stored in."""
        stored = {place: names for place, one in self._functions.items() if (names := self._recorder.stores_in(one))}
        found = set(stored)
        for call in self._run.calls:
            if call.callee in stored and call.caller not in found and (caller := self._functions.get(call.caller)):
                between = caller.document.offsets_between
                if any(any(between(name, caller.part.start, caller.part.end)) for name in stored[call.callee]):
                    found.add(call.caller)
        return found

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
