"""`implementations`: up or down the hierarchy, for types and for members."""

from collections.abc import Sequence

from bridge.query.arrange import arrange
from bridge.binding.hierarchy import Hierarchy
from bridge.binding.overrides import ABSTRACT_KINDS, Overrides
from bridge.graph.edges import weakest
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.reading.selectors import entities_of, select
from bridge.model.records import CONFIDENCES, Answer, Confidence
from bridge.model.symbols import Implementation, ImplementationsResult
from bridge.verbs import Implementations

Relatives = dict[Entity, tuple[int, Confidence]]
"""Each with its distance, and how sure the weakest link on the way is."""


async def implementations(query: Query, verb: Implementations) -> Answer[ImplementationsResult]:
    selected = select(query, verb.symbols)
    found = await relatives_of(query, entities_of(selected), up=verb.up)
    pages = await arrange(query, verb, [_rows(query, found[one.entity]) if one.entity else [] for one in selected])
    return query.answer(
        one.result(
            ImplementationsResult,
            implementations=page.rows,
            total=len(page.every),
            detail=_outside(query, one.entity, verb.up),
        )
        for one, page in zip(selected, pages, strict=True)
    )


async def relatives_of(query: Query, entities: Sequence[Entity], *, up: bool = False) -> dict[Entity, Relatives]:
    """Subtypes and overrides, or with `up` the bases and the members overridden."""
    hierarchy, overrides = query.shared(Hierarchy), query.shared(Overrides)
    members = [entity for entity in entities if not entity.is_type]
    related = await (overrides.above(members) if up else overrides.below(members))
    found = {entity: await _related_types(query, entity, up=up) for entity in entities if entity.is_type}
    for member, others in related.items():
        owner = hierarchy.owner(member)
        types = await _related_types(query, owner, up=up) if owner and others else {}
        found[member] = {other: types.get(hierarchy.owner(other) or other, (1, "resolved")) for other in others}
    return found


async def _related_types(query: Query, start: Entity, *, up: bool) -> Relatives:
    hierarchy, overrides = query.shared(Hierarchy), query.shared(Overrides)
    found: Relatives = {start: (0, "resolved")}
    level = [start]
    while level:
        await hierarchy.load(level)
        below = {} if up else await hierarchy.descendants(level)
        # An implicit implementation names no base, so only the server knows of it.
        implicit = [
            one for one in level if query.traits(one.language).structural and (up or one.kind in ABSTRACT_KINDS)
        ]
        await overrides.link(implicit)
        reached: Relatives = {}
        for one in level:
            if up:
                links = [(base.type, base.sure) for base in hierarchy.bases(one) if base.type]
            else:
                links = [
                    (child, base.sure) for child in below[one] for base in hierarchy.bases(child) if base.type == one
                ]
            links += [(other, True) for other in _implicit(query, one, up=up)] if one in implicit else []
            fitting = [] if up or one != start else await overrides.fitting(one)
            links += [(other, False) for other in fitting if other not in below[one]]
            for other, sure in links:
                if other not in found:
                    reached.setdefault(
                        other, (found[one][0] + 1, weakest(found[one][1], "resolved" if sure else "possible"))
                    )
        found |= reached
        level = list(reached)
    del found[start]
    return found


def _implicit(query: Query, one: Entity, *, up: bool) -> list[Entity]:
    linked = [other for other in query.shared(Overrides).linked(one) if isinstance(other, Entity) and other.is_type]
    if up:
        return [other for other in linked if other.kind in ABSTRACT_KINDS and one.kind not in ABSTRACT_KINDS]
    # What the declared hierarchy holds is reached through it, at its true distance.
    hierarchy = query.shared(Hierarchy)
    return [other for other in linked if other not in hierarchy.order(one) and not hierarchy.extends(other, one)]


def _rows(query: Query, relatives: Relatives) -> list[Implementation]:
    def rank(entity: Entity) -> tuple[int, bool, int, str, int]:
        depth, confidence = relatives[entity]
        return CONFIDENCES.index(confidence), entity.is_test, depth, entity.path, entity.declaration.line

    kept = (entity for entity in relatives if query.scope.admits_symbol(entity))
    return [e.row(Implementation, depth=relatives[e][0], confidence=relatives[e][1]) for e in sorted(kept, key=rank)]


def _outside(query: Query, entity: Entity | None, up: bool) -> str:
    hierarchy = query.shared(Hierarchy)
    owner = entity and (entity if entity.is_type else hierarchy.owner(entity))
    names = dict.fromkeys(base.written.base for base in hierarchy.foreign_bases(owner)) if up and owner else {}
    return f"bases that are not declared in the root: {', '.join(names)}" if names else ""
