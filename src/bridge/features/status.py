"""`status`."""

from msgspec.structs import replace

from bridge.base.results.status import RecordedStatus, StatusAnswer
from bridge.base.verbs import Status
from bridge.features.common.query import Query
from bridge.features.common.status import status_of
from bridge.index.recordings.runs import numbers_in
from bridge.semantics.pacing import paced
from bridge.semantics.recorded.recording import Recording

_FILES_NAMED = 3


async def status(query: Query, verb: Status) -> StatusAnswer:
    recording = await query.recording()
    return replace(status_of(query, verb), recorded=await _recorded(recording) if recording.runs else None)


async def _recorded(recording: Recording) -> RecordedStatus:
    snapshot = recording.snapshot
    tests = [
        records
        async for name, records in paced(recording.by_test.items())
        if (test := snapshot.entity(name)) and test.is_test_case
    ]
    causes: dict[str, None] = {}
    for run, unit in (record for records in tests for record in records if not record.holds):
        changed = (run.shape.places[number].path for number in numbers_in(run.changed & unit.used | run.for_all))
        causes |= dict.fromkeys(filter(None, (run.new_file, *changed)))
        if len(causes) >= _FILES_NAMED:
            break
    holding = sum(all(record.decides for record in records) for records in tests)
    return RecordedStatus(tests=len(tests), holding=holding, lapsed_by=tuple(causes)[:_FILES_NAMED])
