"""`impact`: what may break when symbols change, or what a diff may have broken."""

import posixpath
from collections import Counter
from functools import partial

from msgspec.structs import asdict, replace

from bridge.base.errors import UsageError
from bridge.base.records import CONFIDENCES, Answer, Route, weakest
from bridge.base.results.changes import Affected, ImpactResult, Via
from bridge.base.results.requests import RemovedRoute
from bridge.base.verbs import Impact, listed
from bridge.features.common.arrange import arrange, by_confidence
from bridge.features.common.history.affected import spread_from
from bridge.features.common.history.base import read_base
from bridge.features.common.history.diff import Diff, read_diff
from bridge.features.common.history.git_access import ranked_owners
from bridge.features.common.mentions import telling_mentions
from bridge.features.common.query import Query
from bridge.features.common.sketch import Sketch
from bridge.features.common.testing.rows import test_rows
from bridge.graph.edges import Edge
from bridge.graph.http.requests.removed import removals
from bridge.graph.http.routes.reverse import routes_to
from bridge.graph.http.routes.table import route_families
from bridge.graph.walks.chains import Chain
from bridge.graph.walks.ends import unseen_on_the_way
from bridge.graph.walks.spread import Spread, steps_past_class
from bridge.index.document import Entity
from bridge.index.quoting import quotable_names
from bridge.semantics.binding.shape import arguments_fit
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope
from bridge.semantics.selectors import Selected, entities_of

_EFFORT = 300
_FEW_CONSTRUCTIONS = 5


async def impact(query: Query, verb: Impact) -> Answer[ImpactResult]:
    if not (verb.diff or listed(verb.symbols)):
        raise UsageError("impact needs symbols, or --diff for the uncommitted changes")
    selected = await query.selection.select(verb.symbols) if listed(verb.symbols) else []
    direct = await query.dependents.of_changed(entities_of(selected))
    sketch = Sketch()
    results = [await _of_symbol(query, verb, sketch, one, direct) for one in selected]
    if verb.diff:
        results.append(await _of_diff(query, verb, sketch, "HEAD" if verb.diff is True else verb.diff))
    title = "impact of " + ", ".join(dict.fromkeys(result.query for result in results))
    return query.answer(await sketch.attached(results, verb.format, title))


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
    removed = await _removed_routes(query, which) if diff.rows else {}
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
    return await _filled(query, verb, sketch, result, spread, names, diff)


async def _removed_routes(query: Query, which: str) -> dict[RemovedRoute, list[Edge]]:
    """Each with the requests that it served, those that have any first."""
    git = query.git
    base = (
        await git.run(partial(read_base, query.snapshot, git.history, which))
        if route_families(query.snapshot)
        else None
    )
    if not base:
        return {}
    reader = Reader(base.snapshot, Scope(base.snapshot, ()), query.caveats, query.reader.deadline)
    earlier = Query(reader, query.servers.seeing(base.texts(), base.identity()), query.host)
    found: dict[RemovedRoute, list[Edge]] = {}
    for route, handler, sites in sorted(
        await removals(earlier.requests, query.requests), key=lambda one: not one.sites
    ):
        edges = [
            Edge(site.caller, handler, "dangling", "dispatch" if is_sure else "possible", site, "http")
            for site, is_sure in sites.items()
        ]
        found[RemovedRoute(**asdict(route), requests=tuple(edge.row() for edge in edges))] = edges
    return found


async def _filled(
    query: Query,
    verb: Impact,
    sketch: Sketch,
    result: ImpactResult,
    spread: Spread,
    names: dict[str, set[str]],
    diff: Diff,
) -> ImpactResult:
    chains = [c for c in spread.chains.values() if query.scope.admits_symbol(c.entity)]
    chains, class_users = _without_class_users(_affected(chains))
    earlier = {new: old for old, new in diff.differences if old and new}
    rows = [
        _row(chain, chain.via, _broken_use(query, chain, earlier))
        async for chain in paced(sorted(chains, key=_rank))
        if chain.via
    ]
    rows.sort(key=lambda row: not row.broken)
    mentioned, everyday = await telling_mentions(query.reader, names)
    lines = {(row.path, line) for row in rows for line in row.lines}
    mentioned = [site for site in mentioned if (site.path, site.line) not in lines]
    (affected,) = await arrange(query.git, verb, [rows])
    (tests,) = await arrange(query.git, verb, [test_rows(query.scope, spread.chains)])
    (mentions,) = await arrange(query.git, verb, [mentioned])
    (routes,) = await arrange(query.git, verb, [await _routes(query, spread)])
    owners = await query.git.owners([*diff.paths, *(row.path for row in affected.every)])
    if verb.format != "text":
        sketch.add_spread(spread, {row.id for row in (*affected.every, *tests.every)})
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


async def _routes(query: Query, spread: Spread) -> list[Route]:
    """A route is as sure as the chain to its handler."""
    chains = sorted((c for c in spread.chains.values() if c.leads_on), key=_rank)
    chains = [chain for chain in chains if chain.entity.language and not chain.entity.is_test_case]
    sites = {chain.entity: [use.written.offset for use in chain.uses] for chain in chains}
    found = await routes_to(query.routes, sites, sites)
    rows: dict[tuple[str, str, str, int], Route] = {}
    for chain in chains:
        for row in found.get(chain.entity, ()):
            if query.scope.admits(row.path, test=query.snapshot.is_test(row.path)):
                doubted = replace(row, confidence=weakest(row.confidence, chain.confidence))
                rows.setdefault((row.method, row.pattern, row.path, row.line), doubted)
    return list(rows.values())


def _affected(chains: list[Chain]) -> list[Chain]:
    """Tests and texts are listed apart, and an import is worth a row only in a file that has no other."""
    using = {chain.entity.path for chain in chains if chain.via and chain.via != "import"}
    return [
        chain
        for chain in chains
        if chain.via and chain.distance and chain.entity.language and not chain.entity.is_test_case
        if chain.via != "import" or chain.entity.path not in using
        if chain.via != "setup"
    ]


def _without_class_users(chains: list[Chain]) -> tuple[list[Chain], int]:
    """Few users of a class run a method that nothing names. What constructs it is listed, if that is little."""
    kept = [chain for chain in chains if not steps_past_class(chain)]
    building = [chain for chain in chains if steps_past_class(chain) == 1 and chain.via == "call"]
    counts = Counter(chain.rest for chain in building)
    kept += [chain for chain in building if counts[chain.rest] <= _FEW_CONSTRUCTIONS]
    return kept, len(chains) - len(kept)


def _broken_use(query: Query, chain: Chain, earlier: dict[Entity, Entity]) -> Edge | None:
    def is_broken(use: Edge) -> bool:
        old, language = earlier.get(use.target), query.reader.languages[use.target.language]
        if not old or use.through not in (None, "flow", "sole"):
            return False
        return arguments_fit(old, use.written, language) and not arguments_fit(use.target, use.written, language)

    return next((use for use in chain.uses if use.kind == "dangling" or is_broken(use)), None)


def _rank(chain: Chain) -> tuple[int, int, bool, float, str, int]:
    entity = chain.entity
    return (
        chain.distance,
        CONFIDENCES.index(chain.confidence),
        entity.is_test,
        chain.cost,
        entity.path,
        entity.part.offset,
    )


def _row(chain: Chain, via: Via, broken: Edge | None) -> Affected:
    uses = [broken or chain.edge, *chain.uses] if chain.edge and (broken or chain.edge.site) else []
    return chain.entity.row(
        Affected,
        distance=chain.distance,
        confidence=chain.confidence,
        chain=chain.ids(),
        via=via,
        lines=tuple(sorted({use.written.place.line for use in uses})),
        text=uses[0].row().text if uses else "",
        broken=bool(broken),
    )
