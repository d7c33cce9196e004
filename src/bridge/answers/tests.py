"""`tests`: the tests that run a symbol, by the call graph and by coverage files."""

from collections.abc import Mapping
from functools import partial

from anyio.to_thread import run_sync

from bridge.query.arrange import arrange, by_confidence
from bridge.graph.sources.implicit import Dependents
from bridge.graph.chains import Chain, Link
from bridge.graph.spread import Spread, members_of
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.reading.selectors import Selected, entities_of, select
from bridge.testing.commands import command_for
from bridge.graph.sources.harness import Harness
from bridge.testing.observed import Observation, observe
from bridge.testing.ranking import doubts_of
from bridge.model.changes import CoveringTest, TestsResult
from bridge.model.records import Answer
from bridge.verbs import Tests

_EFFORT = 300
_COMMAND_CHARACTERS = 3000


async def tests(query: Query, verb: Tests) -> Answer[TestsResult]:
    selected = select(query, verb.symbols)
    entities = entities_of(selected)
    observed = await run_sync(partial(observe, query, entities, verb.coverage), abandon_on_cancel=True)
    await query.shared(Dependents).running(entities)
    room = _COMMAND_CHARACTERS // len(selected)
    return query.answer(
        [
            await _result(query, verb, one, one.entity, observed[one.entity], room)
            if one.entity
            else one.result(TestsResult)
            for one in selected
        ]
    )


def test_rows(query: Query, spread: Spread, observed: Mapping[Entity, int] | None = None) -> list[CoveringTest]:
    """Those that a coverage file saw, then the likeliest to run the symbol."""
    seen = observed or {}
    chains, doubts = spread.chains, doubts_of(spread.chains.values())

    def rank(test: Entity) -> tuple[bool, float, int, str, int]:
        return test not in seen, doubts.get(test, float("inf")), -seen.get(test, 0), test.path, test.part.offset

    wanted = (test for test in {*doubts, *seen} if query.scope.admits(test.path, test=True))
    return [_row(test, chains.get(test), is_observed=test in seen) for test in sorted(wanted, key=rank)]


async def _result(
    query: Query, verb: Tests, one: Selected, entity: Entity, seen: Observation, room: int
) -> TestsResult:
    spread = Spread(query, effort=_EFFORT, likeliest=True)
    members = [Link(member, "member") for member in members_of(query, entity)]
    await spread.run(await query.shared(Dependents).running([entity]), verb.depth, members)
    del spread.chains[entity]
    (page,) = await arrange(query, verb, [test_rows(query, spread, seen.tests)])
    listed = [test for row in page.rows if (test := query.snapshot.entity(row.id))]
    await query.shared(Harness).load(listed)
    command, detail = command_for(query, listed), ""
    if verb.limit and len(command) > room:
        command = command_for(query, listed, whole_files=True)
        detail = "to stay short, the command runs these tests' whole files; a lower --limit names each test"
    elif not listed and spread.beyond:
        detail = f"none within {verb.depth} calls; raise --depth to look further"
    return one.result(
        TestsResult,
        tests=page.rows,
        total=len(page.every),
        counts=by_confidence(page.every),
        command=command,
        covered=seen.covered,
        hubs=spread.hub_ids(every=not verb.limit),
        hub_count=len(spread.hubs),
        detail=detail,
    )


def _row(test: Entity, chain: Chain | None, *, is_observed: bool) -> CoveringTest:
    if is_observed or not chain:
        return test.row(CoveringTest, evidence="observed", confidence="resolved", chain=chain.ids() if chain else ())
    is_served = any(step.link and step.link.via in ("fixture", "setup") for step in chain.steps())
    evidence = "changed" if not chain.link else "fixture" if is_served else "calls"
    return test.row(CoveringTest, evidence=evidence, confidence=chain.confidence, chain=chain.ids())
