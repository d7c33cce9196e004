"""`tests`: the tests that run a symbol, by the call graph and by coverage files."""

from functools import partial

from anyio.to_thread import run_sync
from msgspec.structs import replace

from bridge.graph.spread import Spread
from bridge.index.document import Entity
from bridge.model.changes import TestsResult
from bridge.model.records import Answer, Unseen
from bridge.query.arrange import arrange, by_confidence
from bridge.query.query import Query
from bridge.reading.pacing import paced
from bridge.reading.selectors import Selected, entities_of, select
from bridge.testing.commands import command_for
from bridge.testing.observed import Observation, observe
from bridge.testing.rows import test_rows
from bridge.testing.skipped import is_skipped
from bridge.verbs import Tests

_EFFORT = 300
_COMMAND_CHARACTERS = 3000


async def tests(query: Query, verb: Tests) -> Answer[TestsResult]:
    selected = await select(query.reader, verb.symbols)
    entities = entities_of(selected)
    observed = await run_sync(partial(observe, query.reader, entities, verb.coverage), abandon_on_cancel=True)
    await query.dependents.running(entities)
    unseen = await query.graph.unseen(entities)
    room = _COMMAND_CHARACTERS // len(selected)
    return query.answer(
        [
            await _result(query, verb, one, one.entity, observed[one.entity], unseen[one.entity], room)
            if one.entity
            else one.result(TestsResult)
            for one in selected
        ]
    )


async def _result(
    query: Query, verb: Tests, one: Selected, entity: Entity, seen: Observation, unseen: tuple[Unseen, ...], room: int
) -> TestsResult:
    spread = Spread(query.dependents, effort=_EFFORT, likeliest=True)
    await spread.run(await query.dependents.running([entity]), verb.depth, query.dependents.members(entity))
    del spread.chains[entity]
    (page,) = await arrange(query.git, verb, [test_rows(query.scope, spread.chains, seen.tests)])
    listed = [test for row in page.rows if (test := query.snapshot.entity(row.id))]
    command, detail = await command_for(query.snapshot, query.hierarchy, listed, whole_files=False), ""
    if verb.limit and len(command.text) > room:
        command = await command_for(query.snapshot, query.hierarchy, listed, whole_files=True)
        detail = "to stay short, the command runs these tests' whole files; a lower --limit names each test"
    elif not listed and spread.beyond:
        detail = f"none within {verb.depth} calls; raise --depth to look further"
    skipped = {test.id async for test in paced(listed) if is_skipped(query.snapshot, test)}
    return one.result(
        TestsResult,
        tests=tuple(replace(row, skipped=True) if row.id in skipped else row for row in page.rows),
        total=len(page.every),
        counts=by_confidence(page.every),
        command=command.text,
        covered=seen.covered,
        unseen=unseen,
        hubs=spread.hub_ids(every=not verb.limit),
        hub_count=len(spread.hubs),
        detail="; ".join(filter(None, (detail, *command.remarks))),
    )
