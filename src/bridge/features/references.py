"""`references`."""

from bridge.base.errors import UsageError
from bridge.base.records import Answer
from bridge.base.results.symbols import ReferencesResult
from bridge.base.verbs import References, listed
from bridge.features.common.arrange import arrange, by_confidence, doubtful_files
from bridge.features.common.query import Query
from bridge.graph.edges import Edge
from bridge.graph.merge import Incoming
from bridge.graph.relations import ROLES, USES
from bridge.semantics.binding.occurrences import in_other_languages
from bridge.semantics.pacing import paced
from bridge.semantics.selectors import entities_of


async def references(query: Query, verb: References) -> Answer[ReferencesResult]:
    roles = set(listed(verb.role))
    if unknown := sorted(roles - ROLES):
        raise UsageError(f"{unknown[0]!r} is not a role; choose from {', '.join(sorted(ROLES))}")
    selected = await query.selection.select(verb.symbols, external=True)
    found = await query.graph.incoming(entities_of(selected), USES, query.scope, unseen=True)
    uses = [found[one.entity] if one.entity else Incoming() for one in selected]
    kept = [_once([edge for edge in own.edges if not roles or edge.written.role in roles]) for own in uses]
    batches = [[edge.row(role=edge.written.role, explain=verb.explain) async for edge in paced(own)] for own in kept]
    elsewhere = {
        one: await in_other_languages(query.reader, one, (edge.written for edge in own.edges), calls=False)
        for one, own in found.items()
    }
    results = [
        one.result(
            ReferencesResult,
            references=page.rows,
            total=len(page.every),
            counts=by_confidence(page.every),
            excluded=own.excluded,
            other_languages=elsewhere[one.entity] if one.entity else 0,
            unseen=own.unseen,
        )
        for one, own, page in zip(selected, uses, await arrange(query.git, verb, batches), strict=True)
    ]
    return query.answer(results, doubtful_files(batches))


def _once(edges: list[Edge]) -> list[Edge]:
    """A request whose URL is made from the handler's name is one use of it."""
    places = {edge: (edge.written.place.path, edge.written.place.line) for edge in edges}
    named = {place for edge, place in places.items() if edge.through in ("string", "template")}
    return [edge for edge in edges if edge.through != "http" or places[edge] not in named]
