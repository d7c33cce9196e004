"""`callers`."""

from functools import partial

from bridge.base.records import CONFIDENCES, Answer, Site, Unseen
from bridge.base.results.symbols import CallersResult
from bridge.base.verbs import Callers
from bridge.features.common.arrange import arrange, by_confidence, doubtful_files
from bridge.features.common.query import Query
from bridge.graph.edges import Edge
from bridge.graph.http.routes.reverse import routes_to
from bridge.graph.merge import Incoming
from bridge.graph.relations import ALL_CALLS, CALLS, CALLS_AND_VALUES
from bridge.graph.walks.levels import Step, walk
from bridge.index.document import Entity
from bridge.semantics.binding.judge import MISMATCHED, THROUGH_OVERRIDE, UNLIKELY
from bridge.semantics.binding.occurrences import in_other_languages
from bridge.semantics.pacing import paced
from bridge.semantics.scope import Scope
from bridge.semantics.selectors import entities_of


async def callers(query: Query, verb: Callers) -> Answer[CallersResult]:
    selected = await query.selection.select(verb.symbols, external=True)
    entities, scope = entities_of(selected), query.scope
    # A chain may pass through code that is out of scope, so only its last level can skip that code.
    incoming = partial(query.graph.with_observed, await query.recording())
    direct = await incoming(entities, CALLS_AND_VALUES, scope if verb.depth == 1 else None, unseen=True)

    async def expand(symbols: list[Entity], level: int) -> dict[Entity, Incoming]:
        if level == 1:
            return direct
        return await incoming(symbols, ALL_CALLS, scope if level == verb.depth else None, unseen=False)

    steps = await walk(query.caveats, entities, verb.depth, expand, (ALL_CALLS if verb.all else CALLS).admits)
    batches = [await _rows(scope, steps[one.entity], verb) if one.entity else [] for one in selected]
    await query.hierarchy.load(map(query.hierarchy.owner, entities))
    routes = await routes_to(query.routes, [one for one in entities if not one.document.is_external])
    results: list[CallersResult] = []
    async for one, page in paced(zip(selected, await arrange(query.git, verb, batches), strict=True)):
        if not (entity := one.entity):
            results.append(one.result(CallersResult))
            continue
        uses = [edge for edge in direct[entity].edges if _is_in(scope, edge)]
        reasons = [edge.reason for edge in uses if ALL_CALLS.admits(edge)]
        result = one.result(
            CallersResult,
            callers=page.rows,
            total=len(page.every),
            counts=by_confidence(page.every),
            faint=sum(row.faint for row in page.every),
            excluded=direct[entity].excluded_calls,
            other_languages=await in_other_languages(query.reader, entity, (e.written for e in uses), calls=True),
            mismatched=reasons.count(MISMATCHED),
            unlikely=reasons.count(UNLIKELY),
            through_overrides=reasons.count(THROUGH_OVERRIDE),
            value_uses=sum(not (ALL_CALLS.admits(edge) or edge.is_aside) for edge in uses),
            unseen=direct[entity].unseen,
            routes=tuple(routes.get(entity, ())),
            detail=_detail(query, entity, direct[entity].unseen),
        )
        results.append(result)
    return query.answer(results, doubtful_files(one.callers for one in results))


def _is_in(scope: Scope, edge: Edge) -> bool:
    return scope.admits_at(edge.written.document, edge.written.offset)


async def _rows(scope: Scope, steps: list[Step], verb: Callers) -> list[Site]:
    kept = [step for step in steps if _is_in(scope, step.edge)]
    if verb.depth == 1:
        return [step.edge.row(explain=verb.explain) async for step in paced(kept)]
    kept.sort(key=lambda step: (step.depth, CONFIDENCES.index(step.confidence), step.edge.rank()))
    return [
        step.edge.row(step.confidence, callee=step.edge.target.id, depth=step.depth, explain=verb.explain)
        async for step in paced(kept)
    ]


def _detail(query: Query, entity: Entity, unseen: tuple[Unseen, ...]) -> str:
    if entity.is_file:
        return "a file has no callers; references lists what imports it"
    if behind := query.hierarchy.property_behind(entity):
        return f"this assignment sets the inherited property {behind.id}; ask about that"
    return next((one.detail for one in unseen if one.reason in ("syntax", "framework")), "")
