"""`tests`: the tests that run a symbol or a diff, by the call graph, recordings and coverage files."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from anyio.to_thread import run_sync
from msgspec.structs import replace

from bridge.base.errors import UsageError
from bridge.base.records import Answer, Gap
from bridge.base.results.changes import FIRST_TESTS, CoveringTest, TestsResult
from bridge.base.verbs import Tests, listed
from bridge.features.common.arrange import arrange, by_confidence, doubtful_files
from bridge.features.common.history.affected import spread_from
from bridge.features.common.history.diff import Diff, read_diff
from bridge.features.common.query import Query
from bridge.features.common.testing.commands import command_for, record_command, short_command
from bridge.features.common.testing.observed import Observation, observe
from bridge.features.common.testing.recorded import SeenTests, recorded_for_diff, recorded_for_symbol
from bridge.features.common.testing.rows import is_skipped, test_rows
from bridge.graph.walks.ends import loses_no_test, run_ahead_of_tests, unseen_on_the_way
from bridge.graph.walks.spread import Spread
from bridge.index.document import Entity
from bridge.semantics.binding.module_uses import loaded_by_tests
from bridge.semantics.pacing import paced
from bridge.semantics.selectors import entities_of

_EFFORT = 300
_COMMAND_CHARACTERS = 1000
_CHARACTERS_OF_A_STEP = 20
_FIRST_FILES = 4
_WIDE_TESTS = 30
_WIDE_FILES = 4


async def tests(query: Query, verb: Tests) -> Answer[TestsResult]:
    if not (verb.diff or listed(verb.symbols)):
        raise UsageError("tests needs symbols, or --diff for the uncommitted changes")
    selected = await query.selection.select(verb.symbols) if listed(verb.symbols) else []
    entities = entities_of(selected)
    observed = await _observed(query, verb, entities)
    await query.dependents.running(entities)
    room = _COMMAND_CHARACTERS // (len(selected) + bool(verb.diff)) if verb.limit else 0
    results: list[TestsResult] = []
    ahead: set[str] = set()
    for one in selected:
        result = one.result(TestsResult)
        if entity := one.entity:
            spread = Spread(query.dependents, effort=_EFFORT, likeliest=True, sure_first=verb.sure)
            await spread.run(await query.dependents.running([entity]), verb.depth, query.dependents.members(entity))
            unseen = await unseen_on_the_way(spread, query.dependents, entity)
            ahead |= await _ahead(query, spread)
            del spread.chains[entity]
            result = replace(result, covered=observed[entity].covered, unseen=unseen)
            seen = await recorded_for_symbol(await query.recording(), spread, entity)
            seen.add_covering(observed[entity].tests)
            result = await _filled(query, verb, result, spread, seen, room)
        results.append(result)
    if verb.diff:
        results.append(await _of_diff(query, verb, "HEAD" if verb.diff is True else verb.diff, room, ahead))
    query.caveats.withdraw(
        lambda gap: loses_no_test(gap, ahead) or (not verb.diff and _is_beside_tests(query, gap, entities))
    )
    return query.answer(results, doubtful_files(one.tests for one in results))


def _is_beside_tests(query: Query, gap: Gap, asked: Sequence[Entity]) -> bool:
    """A client that has neither a server nor tests. Its sites were followed by name, and no test lies beyond them."""
    if gap.reason not in ("no_server", "server_missing") or gap.language not in query.snapshot.config.languages:
        return False
    family = query.snapshot.config.family_of(gap.language)
    is_asked = any(query.snapshot.family_of(one.path) == family for one in asked)
    return not (is_asked or loaded_by_tests(query.snapshot, family))


async def _ahead(query: Query, spread: Spread) -> set[str]:
    matters = any(gap.reason == "too_wide" for gap in query.caveats.gaps())
    return await run_ahead_of_tests(spread, query.dependents) if matters else set()


async def _observed(query: Query, verb: Tests, entities: list[Entity]) -> Mapping[Entity, Observation]:
    return await run_sync(partial(observe, query.reader, entities, verb.coverage), abandon_on_cancel=True)


async def _of_diff(query: Query, verb: Tests, which: str, room: int, ahead: set[str]) -> TestsResult:
    diff = await query.git.run(partial(read_diff, query.reader, query.git.history, which)) or Diff()

    async def spread_of(part: Diff) -> Spread:
        spread = Spread(query.dependents, effort=3 * _EFFORT, likeliest=True, sure_first=verb.sure)
        await spread_from(part, spread, query.graph, query.dependents, verb.depth)
        return spread

    spread = await spread_of(diff)
    ahead |= await _ahead(query, spread)
    observed = await _observed(query, verb, [one for one in diff.present if one.is_callable])
    covering = Counter[Entity]()
    for own in observed.values():
        covering.update(own.tests)
    seen = await recorded_for_diff(await query.recording(), spread, diff, spread_of)
    seen.add_covering(covering)
    result = TestsResult(query=f"diff {which}", unseen=await unseen_on_the_way(spread, query.dependents))
    return await _filled(query, verb, result, spread, seen, room)


async def _filled(
    query: Query, verb: Tests, result: TestsResult, spread: Spread, seen: SeenTests, room: int
) -> TestsResult:
    every = test_rows(query.scope, spread.chains, seen)
    ruled_out = sum(row.evidence == "ruled_out" for row in every)
    every = [row for row in every if verb.all or row.evidence != "ruled_out"]
    rows = [row for row in every if not verb.sure or row.confidence != "possible"]
    (page,) = await arrange(query.git, verb, [rows])
    # The command gets the room that the rows leave.
    taken = sum(len(row.name) + _CHARACTERS_OF_A_STEP * min(len(row.chain), 4) for row in page.rows)
    room = room and max(min(room, 2 * room - taken), room // 4)
    shown = [test for row in page.rows if (test := query.snapshot.entity(row.id))]
    command = await short_command(query.snapshot, query.hierarchy, shown, room)
    is_wide = verb.limit == Tests().limit and len(page.every) > len(shown) > FIRST_TESTS and not verb.offset
    first_command = await _first_command(query, shown[:FIRST_TESTS]) if is_wide else ""
    detail = f"none within {verb.depth} calls; raise --depth to look further" if not shown and spread.beyond else ""
    skipped = {test.id async for test in paced(shown) if is_skipped(query.snapshot, test)}
    return replace(
        result,
        tests=tuple(replace(row, skipped=True) if row.id in skipped else row for row in page.rows),
        total=len(page.every),
        counts=by_confidence(page.every),
        by_file=dict(Counter(row.path for row in page.every)),
        unsure=len(every) - len(rows),
        ruled_out=ruled_out,
        command=command.text,
        first_command=first_command,
        record_command=await _record_command(query, page.every),
        hubs=spread.hub_ids(every=not verb.limit),
        hub_count=len(spread.hubs),
        detail="; ".join(filter(None, (detail, *command.remarks))),
    )


async def _first_command(query: Query, tests: Sequence[Entity]) -> str:
    files = list(dict.fromkeys(test.path for test in tests))[:_FIRST_FILES]
    own = [test for test in tests if test.path in files]
    return (await command_for(query.snapshot, query.hierarchy, own, whole_files=True)).text


async def _record_command(query: Query, rows: Sequence[CoveringTest]) -> str:
    recorded = (await query.recording()).by_test
    is_wide = len(rows) >= _WIDE_TESTS and len({row.path for row in rows}) >= _WIDE_FILES
    if not is_wide or any(row.id in recorded or row.evidence == "observed" for row in rows):
        return ""
    first = query.snapshot.entity(rows[0].id)
    return await record_command(query.snapshot, query.hierarchy, first) if first else ""
