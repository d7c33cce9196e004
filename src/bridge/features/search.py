"""`search`: the symbols that a sentence is about."""

from bridge.base.records import Answer
from bridge.base.results.discovery import SearchResult
from bridge.base.verbs import Search
from bridge.features.common.arrange import paged
from bridge.features.common.query import Query
from bridge.features.common.search.catalogue import Catalogue
from bridge.features.common.search.hits import found_for
from bridge.features.common.search.question import question_of
from bridge.features.common.search.ranking import SHORTLIST
from bridge.features.common.search.upkeep import with_catalogue


async def search(query: Query, verb: Search) -> Answer[SearchResult]:
    question = question_of(verb.words)

    async def look_up(catalogue: Catalogue) -> SearchResult:
        hits, weak, method, _ = await found_for(query.reader, query.host, catalogue, question)
        symbols = tuple(catalogue.symbol(hit.entry) for hit in paged(verb, hits))
        capped = len(hits) >= SHORTLIST
        return SearchResult(query=verb.words, symbols=symbols, total=len(hits), weak=weak, capped=capped, method=method)

    return query.answer(
        [await with_catalogue(query.reader, query.host, look_up) or SearchResult(query=verb.words, status="pending")]
    )
