"""`callees`."""

from bridge.base.records import CONFIDENCES, Answer, Site
from bridge.base.results.symbols import CalleesResult
from bridge.base.verbs import Callees
from bridge.features.common.arrange import arrange, by_confidence
from bridge.features.common.query import Query
from bridge.graph.merge import Outgoing
from bridge.graph.walks.levels import Step, walk
from bridge.index.document import Entity
from bridge.semantics.pacing import paced
from bridge.semantics.scope import Scope
from bridge.semantics.selectors import entities_of


async def callees(query: Query, verb: Callees) -> Answer[CalleesResult]:
    selected = await query.selection.select(verb.symbols)
    direct = await query.graph.outgoing(entities_of(selected))

    async def expand(symbols: list[Entity], level: int) -> dict[Entity, Outgoing]:
        return direct if level == 1 else await query.graph.onward(symbols)

    steps = await walk(query.caveats, list(direct), verb.depth, expand)
    batches = [
        await _rows(query.scope, steps[one.entity], deep=verb.depth > 1) if one.entity else [] for one in selected
    ]
    results: list[CalleesResult] = []
    for one, page in zip(selected, await arrange(query.git, verb, batches), strict=True):
        own = direct[one.entity] if one.entity else Outgoing()
        result = one.result(
            CalleesResult,
            callees=page.rows,
            total=len(page.every),
            counts=by_confidence(page.every),
            external=tuple(own.external),
            unbound=tuple(own.unbound),
        )
        results.append(result)
    return query.answer(results)


async def _rows(scope: Scope, steps: list[Step], *, deep: bool) -> list[Site]:
    """The scope applies to what is called."""
    kept = [step for step in steps if scope.admits_symbol(step.reached)]
    kept.sort(key=lambda step: (step.depth, CONFIDENCES.index(step.confidence)))
    return [s.edge.row(s.confidence, callee=s.reached.id, depth=s.depth if deep else None) async for s in paced(kept)]
