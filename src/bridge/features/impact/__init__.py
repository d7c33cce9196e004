"""`impact`: what may break when symbols change, or what a diff may have broken."""

import posixpath
from functools import partial

from msgspec.structs import replace

from bridge.base.errors import UsageError
from bridge.base.records import Answer
from bridge.base.results.changes import ImpactResult
from bridge.base.verbs import Impact, listed
from bridge.features.common.arrange import arrange, by_confidence, doubtful_files
from bridge.features.common.history.affected import spread_from
from bridge.features.common.history.diff import Diff, read_diff
from bridge.features.common.history.git_access import ranked_owners
from bridge.features.common.mentions import telling_mentions
from bridge.features.common.query import Query
from bridge.features.common.sketch import Sketch
from bridge.features.common.testing.rows import test_rows
from bridge.features.impact.routes import affected_routes, earlier_with_routes, removed_routes
from bridge.features.impact.rows import affected_rows
from bridge.graph.edges import Edge
from bridge.graph.walks.ends import unseen_on_the_way
from bridge.graph.walks.spread import Spread
from bridge.index.document import Entity
from bridge.index.quoting import quotable_names
from bridge.semantics.selectors import Selected, entities_of

_EFFORT = 300


async def impact(query: Query, verb: Impact) -> Answer[ImpactResult]:
    if not (verb.diff or listed(verb.symbols)):
        raise UsageError("impact needs symbols, or --diff for the uncommitted changes")
    selected = await query.selection.select(verb.symbols) if listed(verb.symbols) else []
    direct = await query.dependents.of_changed(entities_of(selected))
    sketch = Sketch()
    results = [await _of_symbol(query, verb, sketch, one, direct) for one in selected]
    if verb.diff:
        results.append(await _of_diff(query, verb, sketch, "HEAD" if verb.diff is True else verb.diff))
    doubtful = doubtful_files(rows for one in results for rows in (one.affected, one.tests))
    title = "impact of " + ", ".join(dict.fromkeys(result.query for result in results))
    return query.answer(await sketch.attached(query, results, verb.format, title), doubtful)


async def _of_symbol(
    query: Query, verb: Impact, sketch: Sketch, one: Selected, direct: dict[Entity, list[Edge]]
) -> ImpactResult:
    if not (entity := one.entity):
        return one.result(ImpactResult)
    spread = Spread(query.dependents, effort=_EFFORT)
    members = query.dependents.members(entity)
    await spread.run({entity: direct[entity]}, verb.depth, members)
    names = quotable_names([member for member in members if not member.is_member] if entity.is_file else [entity])
    result = replace(one.result(ImpactResult), unseen=await unseen_on_the_way(spread, query.dependents, entity))
    return await _filled(query, verb, sketch, result, spread, names, Diff(paths=[entity.path]))


async def _of_diff(query: Query, verb: Impact, sketch: Sketch, which: str) -> ImpactResult:
    git = query.git
    diff = await git.run(partial(read_diff, query.reader, git.history, which)) or Diff()
    spread = Spread(query.dependents, effort=3 * _EFFORT)
    earlier = await earlier_with_routes(query, which) if diff.rows else None
    removed = await removed_routes(query, earlier) if earlier else {}
    requests = [edge for own in removed.values() for edge in own]
    await spread_from(diff, spread, query.graph, query.dependents, verb.depth, requests)
    named, added = [entity for entity in diff.present if not entity.is_test_case], diff.added_ids
    names = quotable_names(
        entity for entity in (*diff.gone, *named) if entity.id not in added and not entity.declaration.local
    )
    names |= {posixpath.basename(path): {posixpath.basename(posixpath.dirname(path))} for path in diff.other_files}
    changes = {row.id: row.change for row in diff.rows}
    for entity in (*diff.present, *diff.gone):
        sketch.add_symbol(entity, asked=True, remark=changes.get(entity.id, ""))
    result = ImpactResult(
        query=f"diff {which}",
        unseen=await unseen_on_the_way(spread, query.dependents),
        changed=tuple(diff.rows[: verb.limit or None]),
        files=tuple(diff.other_files[: verb.limit or None]),
        removed_routes=tuple(removed)[: verb.limit or None],
        totals={"changed": len(diff.rows), "files": len(diff.other_files)}
        | ({"removed_routes": len(removed)} if removed else {}),
    )
    if earlier:
        await query.requests.count_strays_as(earlier.requests)
        query.caveats.take(earlier.caveats)
    return await _filled(query, verb, sketch, result, spread, names, diff)


async def _filled(
    query: Query,
    verb: Impact,
    sketch: Sketch,
    result: ImpactResult,
    spread: Spread,
    names: dict[str, set[str]],
    diff: Diff,
) -> ImpactResult:
    rows, class_users = await affected_rows(query, spread, diff)
    mentioned, everyday = await telling_mentions(query.reader, names)
    lines = {(row.path, line) for row in rows for line in row.lines}
    mentioned = [site for site in mentioned if (site.path, site.line) not in lines]
    (affected,) = await arrange(query.git, verb, [rows])
    (tests,) = await arrange(query.git, verb, [test_rows(query.scope, spread.chains)])
    (mentions,) = await arrange(query.git, verb, [mentioned])
    (routes,) = await arrange(query.git, verb, [await affected_routes(query, spread)])
    owners = await query.git.owners([*diff.paths, *(row.path for row in affected.every)])
    if verb.format != "text":
        sketch.add_spread(spread, {row.id for row in (*affected.every, *tests.every)})
        sketch.add_routes(routes.every)
        sketch.add_tests(tests.every)
    totals = {"tests": len(tests.every), "mentions": len(mentions.every), "routes": len(routes.every)}
    totals |= {name: count for name, count in (("everyday", everyday), ("class_users", class_users)) if count}
    return replace(
        result,
        affected=affected.rows,
        total=len(affected.every),
        counts=by_confidence(affected.every),
        tests=tests.rows,
        mentions=mentions.rows,
        owners=ranked_owners(owners.values()),
        hubs=spread.hub_ids(every=not verb.limit),
        hub_count=len(spread.hubs),
        routes=routes.rows,
        totals=result.totals | totals,
        beyond=len(spread.beyond),
    )
