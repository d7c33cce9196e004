"""`callers`, `callees` and `references`."""

from bridge.query.arrange import arrange, by_confidence
from bridge.graph.sources.names.outgoing import Callees as CalleesOf
from bridge.graph.sources.names.outgoing import callees_of
from bridge.binding.hierarchy import Hierarchy
from bridge.graph.sources.imports import importers_of
from bridge.graph.edges import MISMATCHED, THROUGH_OVERRIDE, UNLIKELY, Use, Uses
from bridge.graph.sources.names.incoming import ALL_ROLES, CALLS_AND_VALUES, is_call, uses_of
from bridge.binding.callbacks import Callbacks
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.routes.reverse import routes_to
from bridge.reading.selectors import entities_of, select
from bridge.graph.walk import Edge, Step, walk
from bridge.model.records import CONFIDENCES, Answer, Site
from bridge.model.symbols import CalleesResult, CallersResult, ReferencesResult
from bridge.verbs import Callees, Callers, References


async def callers(query: Query, verb: Callers) -> Answer[CallersResult]:
    selected = select(query, verb.symbols)
    found: dict[Entity, Uses] = {}

    async def expand(entities: list[Entity], last: bool) -> dict[Entity, list[Edge]]:
        # A chain may pass through code that is out of scope, so only its last level can skip that code.
        found.update(
            await uses_of(query, entities, CALLS_AND_VALUES if not found else {"call"}, query.scope if last else None)
        )
        return {
            one: [Edge(u, one, u.caller) for u in found[one].rows if is_call(one, u) and (verb.all or not u.is_aside)]
            for one in entities
        }

    steps = await walk(query, entities_of(selected), verb.depth, expand)
    batches = [_sites(query, steps[one.entity], deep=verb.depth > 1) if one.entity else [] for one in selected]
    await query.shared(Hierarchy).load(
        query.shared(Hierarchy).owner(one) for one in entities_of(selected) if one.is_member
    )
    routes = await routes_to(query, entities_of(selected))
    results: list[CallersResult] = []
    for one, page in zip(selected, await arrange(query, verb, batches), strict=True):
        if not (entity := one.entity):
            results.append(one.result(CallersResult))
            continue
        uses = [use for use in found[entity].rows if _in_scope(query, use)]
        calls = [use for use in uses if is_call(entity, use)]
        result = one.result(
            CallersResult,
            callers=page.rows,
            total=len(page.every),
            counts=by_confidence(page.every),
            excluded=found[entity].excluded,
            mismatched=sum(use.reason == MISMATCHED for use in calls),
            unlikely=sum(use.reason == UNLIKELY for use in calls),
            through_overrides=sum(use.reason == THROUGH_OVERRIDE for use in calls),
            value_uses=sum(not (is_call(entity, use) or use.is_aside) for use in uses),
            routes=tuple(routes.get(entity, ())),
            detail=_unseen_callers(query, entity, has_callers=bool(page.every)),
        )
        results.append(result)
    return query.answer(results)


async def callees(query: Query, verb: Callees) -> Answer[CalleesResult]:
    selected = select(query, verb.symbols)
    found: dict[Entity, CalleesOf] = {}

    async def expand(entities: list[Entity], last: bool) -> dict[Entity, list[Edge]]:
        # Calling a class runs its constructor, not every method.
        code = {one: await code_run_by(query, one) if found else [one] for one in entities}
        found.update(await callees_of(query, {part for parts in code.values() for part in parts}))
        return {one: [Edge(u, to, to) for part in parts for u, to in found[part].rows] for one, parts in code.items()}

    steps = await walk(query, entities_of(selected), verb.depth, expand)
    batches = [_callee_sites(query, steps[one.entity], deep=verb.depth > 1) if one.entity else [] for one in selected]
    results: list[CalleesResult] = []
    for one, page in zip(selected, await arrange(query, verb, batches), strict=True):
        own = found[one.entity] if one.entity else CalleesOf()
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


async def references(query: Query, verb: References) -> Answer[ReferencesResult]:
    selected = select(query, verb.symbols)
    entities = entities_of(selected)
    found = await uses_of(query, (one for one in entities if not one.is_file), ALL_ROLES, query.scope)
    found |= await importers_of(query, [one for one in entities if one.is_file], query.scope)
    uses = [found[one.entity] if one.entity else Uses() for one in selected]
    pages = await arrange(query, verb, [[use.site(role=use.occurrence.role) for use in one.rows] for one in uses])
    return query.answer(
        one.result(
            ReferencesResult,
            references=page.rows,
            total=len(page.every),
            counts=by_confidence(page.every),
            excluded=own.excluded + own.excluded_others,
        )
        for one, own, page in zip(selected, uses, pages, strict=True)
    )


async def code_run_by(query: Query, callee: Entity) -> list[Entity]:
    """What runs when a symbol is called: itself, or a class's constructors."""
    if not callee.is_type:
        return [callee]
    hierarchy = query.shared(Hierarchy)
    await hierarchy.load([callee])
    own = (
        [e for e in one.document.entities() if e.kind == "constructor" and e.parent == one]
        for one in hierarchy.order(callee)
    )
    return next((constructors for constructors in own if constructors), list[Entity]())


def _in_scope(query: Query, use: Use) -> bool:
    return query.scope.admits_at(use.occurrence.document, use.occurrence.offset)


def _sites(query: Query, steps: list[Step], *, deep: bool) -> list[Site]:
    kept = [step for step in steps if _in_scope(query, step.edge.use)]
    if not deep:
        return [step.edge.use.site() for step in kept]
    kept.sort(key=lambda step: (step.depth, CONFIDENCES.index(step.confidence), step.edge.use.rank()))
    return [
        step.edge.use.site(callee=step.edge.callee.id, depth=step.depth, confidence=step.confidence) for step in kept
    ]


def _callee_sites(query: Query, steps: list[Step], *, deep: bool) -> list[Site]:
    """The scope applies to what is called."""
    kept = [step for step in steps if query.scope.admits_symbol(step.edge.callee)]
    kept.sort(key=lambda step: (step.depth, CONFIDENCES.index(step.confidence)))
    return [
        step.edge.use.site(callee=step.edge.callee.id, depth=step.depth if deep else None, confidence=step.confidence)
        for step in kept
    ]


def _unseen_callers(query: Query, entity: Entity, *, has_callers: bool) -> str:
    """What keeps "no callers" from meaning dead code, besides uses as a value."""
    name = entity.name
    if entity.is_file:
        return "a file has no callers; references lists what imports it"
    if behind := query.shared(Hierarchy).property_behind(entity):
        return f"this assignment sets the inherited property {behind.id}; ask about that"
    is_special = (name.startswith("__") and name.endswith("__")) or name.startswith("operator")
    if is_special and entity.kind == "method" and name not in query.traits(entity.language).call_methods:
        return "the language also calls this through its syntax, and those calls may not be listed"
    traits = query.traits(entity.language)
    if entity.kind == "constructor" and traits.overloads and not has_callers:
        return "calls that are not written, as by a subclass's constructor or an enum's constants, are not listed"
    is_open = entity.kind == "method" and not (has_callers and traits.virtual) and not traits.structural
    if is_open and (base := query.shared(Callbacks).base_declaring(entity, guess=False)):
        return f"it implements a member of {base}, so code outside the root may call it too"
    return ""
