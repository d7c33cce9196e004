"""`search`: the symbols that a sentence is about."""

from bridge.model.discovery import SearchResult
from bridge.model.records import Answer
from bridge.query.arrange import paged
from bridge.query.query import Query
from bridge.search.catalogue import Catalogue
from bridge.search.hits import found_for
from bridge.search.question import question_of
from bridge.search.ranking import SHORTLIST
from bridge.search.upkeep import with_catalogue
from bridge.verbs import Search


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
