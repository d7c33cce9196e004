"""`implementations`: up or down the hierarchy, for types and for members."""

from bridge.base.records import CONFIDENCES, Answer
from bridge.base.results.symbols import Implementation, ImplementationsResult
from bridge.base.source import Place
from bridge.base.verbs import Implementations
from bridge.features.common.arrange import arrange
from bridge.features.common.query import Query
from bridge.index.document import Entity
from bridge.semantics.binding.dependencies import Dependencies
from bridge.semantics.binding.relatives import Related
from bridge.semantics.selectors import entities_of


async def implementations(query: Query, verb: Implementations) -> Answer[ImplementationsResult]:
    selected = await query.selection.select(verb.symbols, external=True)
    external = [one for one in entities_of(selected) if one.document.is_external]
    found = await query.relatives.of([one for one in entities_of(selected) if one not in external], up=verb.up)
    for entity, related in found.items():
        across = await (query.services.served_by(entity) if verb.up else query.services.servers(entity))
        related.update((other, (1, confidence)) for other, confidence in across.items() if other not in related)
    unlisted = {} if verb.up else await query.relatives.complete(found)
    for entity in external:
        below = {} if verb.up else await Dependencies(query.reader, query.binder, query.hierarchy).implementers(entity)
        found[entity] = {other: (depth, "resolved") for other, depth in below.items()}
    pages = await arrange(query.git, verb, [_rows(query, found[one.entity]) if one.entity else [] for one in selected])
    return query.answer(
        one.result(
            ImplementationsResult,
            implementations=page.rows,
            total=len(page.every),
            detail=_by_macros(unlisted.get(one.entity) if one.entity else None) or _outside(query, one.entity, verb.up),
        )
        for one, page in zip(selected, pages, strict=True)
    )


def _rows(query: Query, relatives: Related) -> list[Implementation]:
    def rank(entity: Entity) -> tuple[int, bool, int, str, int]:
        depth, confidence = relatives[entity]
        return CONFIDENCES.index(confidence), entity.is_test, depth, entity.path, entity.declaration.line

    kept = (entity for entity in relatives if query.scope.admits_symbol(entity))
    return [e.row(Implementation, depth=relatives[e][0], confidence=relatives[e][1]) for e in sorted(kept, key=rank)]


def _by_macros(places: list[Place] | None) -> str:
    where = ", ".join(dict.fromkeys(f"{place.path}:{place.line}" for place in places or ()))
    return where and f"also implemented by code that a macro writes, at {where}"


def _outside(query: Query, entity: Entity | None, up: bool) -> str:
    if entity and entity.document.is_external:
        return "the bases of a dependency's symbol are not followed; show has its source" if up else ""
    hierarchy = query.hierarchy
    owner = entity and (entity if entity.is_type else hierarchy.owner(entity))
    names = dict.fromkeys(base.written.base for base in hierarchy.foreign_bases(owner)) if up and owner else {}
    return f"bases that are not declared in the root: {', '.join(names)}" if names else ""
