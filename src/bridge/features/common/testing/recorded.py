"""What a recording adds to the tests that a spread reached, and which of those it rules out."""

import posixpath
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from bridge.features.common.history.diff import Diff
from bridge.graph.walks.spread import Spread
from bridge.index.document import Document, Entity
from bridge.index.recordings.runs import numbers_in
from bridge.index.snapshot import Snapshot
from bridge.index.texts import text_document
from bridge.semantics.pacing import paced
from bridge.semantics.recorded.aging import AgedRun, keeps_to_bodies
from bridge.semantics.recorded.bodies import edited_bodies, is_function
from bridge.semantics.recorded.recording import Recording, UnitRecord

_OVER_THE_NETWORK = ("http", "task")
_OUT_OF_SIGHT = ("rpc", "ffi")


@dataclass
class SeenTests:
    """What recordings and coverage files say. A coverage file only adds, as it does not say which code it ran."""

    observed: dict[Entity, int] = field(default_factory=dict[Entity, int])
    """They ran it, and nothing else that they ran has changed. With the lines that a coverage file saw each run."""
    suggested: set[Entity] = field(default_factory=set[Entity])
    """Those, and the tests that ran it in another version of the code, or ran what uses it."""
    ruled_out: set[Entity] = field(default_factory=set[Entity])

    def add_covering(self, tests: Mapping[Entity, int]) -> None:
        self.observed |= tests
        self.ruled_out -= tests.keys()


async def recorded_for_symbol(recording: Recording, spread: Spread, symbol: Entity) -> SeenTests:
    found = _that_ran(recording, recording.masks([symbol]))
    if recording.runs and recording.can_tell(symbol):
        found.ruled_out = await _ruled_out(recording, spread, [symbol]) - found.suggested
    elif not symbol.is_type and not symbol.is_file:
        found.suggested |= _tests(recording, recording.ran(_of_users(recording, spread, [symbol])))
    return found


async def recorded_for_diff(
    recording: Recording, spread: Spread, diff: Diff, spread_from: Callable[[Diff], Awaitable[Spread]]
) -> SeenTests:
    """`spread_from` is asked about the part of the diff that is left to the static graph."""
    if not recording.runs:
        return SeenTests()
    snapshot, reshaped = recording.snapshot, await _reshaped(recording.snapshot, diff)
    texts = [text_document(snapshot, path).module for path in diff.other_files]
    told = [
        one for one in diff.present if one.path not in reshaped and not one.is_test_case and recording.can_tell(one)
    ]
    untold = [one for one in (*diff.present, *diff.gone, *texts) if one not in told]
    functions = (one for one in (*diff.present, *diff.gone) if is_function(one) and not one.is_test_case)
    masks = recording.masks([*functions, *texts])
    found = _that_ran(recording, masks)
    users, files = _of_users(recording, spread, untold), _of_files(recording, diff, untold, reshaped)
    nearby = recording.ran({run: users[run] | files[run] for run in recording.runs})
    # The graph seldom knows who reads a data file, so there a test that may have had it from a cache is added too.
    found.suggested |= _tests(recording, {*nearby, *recording.used(recording.masks(texts))})
    if told:
        rest = replace(diff, present=[one for one in diff.present if one not in told])
        kept = (await spread_from(rest)).chains.keys() if untold or diff.relayed else set[Entity]()
        found.ruled_out = await _ruled_out(recording, spread, told) - kept - found.suggested
    return found


def _that_ran(recording: Recording, masks: dict[AgedRun, int]) -> SeenTests:
    ran = recording.ran(masks)
    observed = _tests(recording, (test for test, holds in ran.items() if holds))
    return SeenTests(dict.fromkeys(observed, 0), _tests(recording, ran))


def _tests(recording: Recording, ids: Iterable[str]) -> set[Entity]:
    return {test for test in map(recording.snapshot.entity, ids) if test and test.is_test_case}


def _of_files(
    recording: Recording, diff: Diff, untold: Collection[Entity], reshaped: Collection[str]
) -> dict[AgedRun, int]:
    """What a file does as it is loaded bears on all of its code. So does any change on who reads the file as data."""
    code = [one for one in untold if one.language and not one.is_test_case]
    at_load = [one for one in code if one.path in reshaped or recording.is_lasting(one)]
    # Then even a test that only imports it may fail.
    may_raise = {one.path for one in at_load if one.is_file or one.is_type or (not is_function(one) and one.calls())}
    may_raise |= {one.path for one in diff.gone}
    as_data = {*(one.path for one in diff.present), *(posixpath.dirname(path) + "/" for path in diff.other_files)}
    masks = dict.fromkeys(recording.runs, 0)
    for run in recording.runs:
        for path in {one.path for one in at_load}:
            masks[run] |= run.shape.files.get(path, 0) & ~(_loading(run) if path in may_raise else run.shape.top_level)
        for path in as_data:
            masks[run] |= run.shape.unread.get(path, 0)
    return masks


def _loading(run: AgedRun) -> int:
    """Where tests share a process, it is chance which of them loads a file."""
    return run.shape.lasting & run.shape.top_level


async def _reshaped(snapshot: Snapshot, diff: Diff) -> set[str]:
    """The files in which more has changed than the bodies of functions."""
    old: dict[str, Document] = {}
    new: dict[str, Document] = {}
    for difference in diff.differences:
        for side, entity in zip((old, new), difference, strict=True):
            # A symbol that only an import changes is its own earlier version.
            if entity and difference.old is not difference.new:
                side[entity.path] = entity.document
    reshaped = {one.path for one in (*diff.present, *diff.gone, *diff.relayed)}
    async for path in paced(old.keys() & new.keys() & snapshot.entries.keys()):
        if (edit := edited_bodies(old[path], new[path])) and keeps_to_bodies(snapshot, path, edit):
            reshaped.discard(path)
    return reshaped


def _of_users(recording: Recording, spread: Spread, symbols: Collection[Entity]) -> dict[AgedRun, int]:
    """The nearest functions that use the symbols when a test runs them: by the graph, and as the recording saw."""
    users: set[Entity] = set()
    waiting, seen = list(symbols), set(symbols)
    for one in waiting:
        for edge in spread.followed.get(one, ()):
            user = edge.dependent
            if user in seen or edge.confidence == "possible" or edge.kind in ("import", "type", "implicit"):
                continue
            seen.add(user)
            if is_function(user) or not user.language:
                users.add(user)
            if not is_function(user) or recording.is_lasting(user):
                waiting.append(user)
    masks = recording.masks(users)
    for run, own in recording.masks([one for one in symbols if not one.is_type]).items():
        masks[run] |= _first_callers(run, own & run.shape.lasting)
    return masks


def _first_callers(run: AgedRun, lasting: int) -> int:
    """What called for these places, up to the functions that run anew in each test, and the code of files that did."""
    shape, found = run.shape, lasting
    waiting = list(numbers_in(lasting))
    for place in waiting:
        for caller in (call.caller for call in shape.calls_of.get(place, ())):
            if not found >> caller & 1:
                found |= 1 << caller
                if shape.top_level >> caller & 1:
                    found |= shape.files[shape.places[caller].path]
                elif shape.lasting >> caller & 1:
                    waiting.append(caller)
    return found & ~_loading(run)


async def _ruled_out(recording: Recording, spread: Spread, symbols: Collection[Entity]) -> set[Entity]:
    masks = recording.masks(symbols)
    for run in recording.runs:
        for one in symbols:
            masks[run] |= run.shape.unread.get(one.path, 0)
    remote, hidden = _beyond(spread, _OVER_THE_NETWORK), _beyond(spread, _OUT_OF_SIGHT)

    def clears(test: Entity, record: UnitRecord) -> bool:
        run, unit = record
        sees = all(one.path.endswith(run.shape.recorder.suffixes) for one in symbols)
        return record.decides and sees and not unit.used & masks[run] and not (unit.connects and test in remote)

    found: set[Entity] = set()
    async for test in paced(one for one, chain in spread.chains.items() if one.is_test_case and chain.edge):
        records = recording.by_test.get(test.id, [])
        if records and test not in hidden and all(clears(test, record) for record in records):
            units = {record.unit.unit for record in records}
            if test.path in units or units.issuperset(_units_of(recording.snapshot, test)):
                found.add(test)
    return found


def _beyond(spread: Spread, ways: Collection[str]) -> set[Entity]:
    """What reaches the start in one of these ways, so that another process may run it."""
    found = {edge.dependent for edges in spread.followed.values() for edge in edges if edge.through in ways}
    for one in (waiting := list(found)):
        waiting += (new := {edge.dependent for edge in spread.followed.get(one, ())} - found)
        found |= new
    # The last level's edges are only in the chains.
    return found | {one for one, chain in spread.chains.items() if chain.rest and chain.rest.entity in found}


def _units_of(snapshot: Snapshot, test: Entity) -> Iterator[str]:
    """Each class that may inherit a test runs it again, and needs a record of its own."""
    if not (owner := test.parent):
        yield test.id
        return
    classes = [owner]
    for one in classes:
        heirs = snapshot.heirs(one.name)
        inheriting = (heir for heir in heirs if not heir.document.members(heir.declaration.qualified, test.name))
        classes += [heir for heir in inheriting if heir not in classes]
        is_mixin = heirs and not one.name.startswith("Test") and not one.document.bases_of(one.declaration.qualified)
        if not is_mixin:
            yield f"{one.id}.{test.name}"
