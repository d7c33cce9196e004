"""`references`."""

from bridge.binding.occurrences import in_other_languages
from bridge.graph.merge import Incoming
from bridge.graph.relations import USES
from bridge.model.records import Answer
from bridge.model.symbols import ReferencesResult
from bridge.query.arrange import arrange, by_confidence
from bridge.query.query import Query
from bridge.reading.pacing import paced
from bridge.reading.selectors import entities_of, select
from bridge.verbs import References


async def references(query: Query, verb: References) -> Answer[ReferencesResult]:
    selected = await select(query.reader, verb.symbols)
    found = await query.graph.incoming(entities_of(selected), USES, query.scope, unseen=True)
    uses = [found[one.entity] if one.entity else Incoming() for one in selected]
    batches = [
        [edge.row(role=edge.written.role, explain=verb.explain) async for edge in paced(own.edges)] for own in uses
    ]
    elsewhere = {
        one: await in_other_languages(query.reader, one, (edge.written for edge in own.edges), calls=False)
        for one, own in found.items()
    }
    return query.answer(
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
    )
