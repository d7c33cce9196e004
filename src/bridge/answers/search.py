"""`search`: the symbols that a sentence is about."""

from functools import partial
from typing import Literal, NamedTuple

from bridge.query.arrange import paged
from bridge.query.budgets import check_budget
from bridge.search.catalogue import Catalogue
from bridge.search.embeddings import meaning
from bridge.search.upkeep import with_catalogue
from bridge.search.question import Question, question_of
from bridge.search.ranking import SHORTLIST, Hit, ranked
from bridge.query.query import Query
from bridge.query.status import status
from bridge.model.discovery import SearchResult
from bridge.model.records import Answer
from bridge.model.status import StatusAnswer
from bridge.verbs import Index, Search

_LEAST_BUDGET = 80
_TELLING_HITS = 10
_STRONG_COVERAGE = 0.35
_STRONG_SIMILARITY = 0.5


class Found(NamedTuple):
    hits: list[Hit]
    weak: bool
    method: Literal["lexical", "hybrid"]


async def search(query: Query, verb: Search) -> Answer[SearchResult]:
    check_budget(verb, _LEAST_BUDGET)
    question = question_of(verb.words)

    async def look_up(catalogue: Catalogue) -> SearchResult:
        hits, weak, method = await found_for(query, catalogue, question)
        symbols = tuple(catalogue.symbol(hit.entry) for hit in paged(verb, hits))
        capped = len(hits) >= SHORTLIST
        return SearchResult(query=verb.words, symbols=symbols, total=len(hits), weak=weak, capped=capped, method=method)

    return query.answer([await with_catalogue(query, look_up) or SearchResult(query=verb.words, status="pending")])


async def found_for(query: Query, catalogue: Catalogue, question: Question) -> Found:
    query.account_for_unread([""], scope=query.scope)
    similar = await meaning.similar_passages(query, catalogue, question.text)
    hits = ranked(catalogue, question, query.scope, similar or {})
    strong = any(
        hit.coverage >= _STRONG_COVERAGE or (similar or {}).get(hit.entry.passage, 0) >= _STRONG_SIMILARITY
        for hit in hits[:_TELLING_HITS]
    )
    return Found(hits, not strong, "lexical" if similar is None else "hybrid")


async def index(query: Query, verb: Index) -> StatusAnswer:
    """The `index` command: the snapshot is fresh by now, and the search tables follow."""
    await with_catalogue(query, partial(meaning.prepare, query))
    return await status(query, verb)
