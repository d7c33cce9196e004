"""The symbols that a question is about, by their words and, where there is a model, their meaning."""

from typing import Literal, NamedTuple

from bridge.features.common.search.catalogue import Catalogue
from bridge.features.common.search.embeddings import meaning
from bridge.features.common.search.question import Question
from bridge.features.common.search.ranking import Hit, Scorer
from bridge.semantics.host import Host
from bridge.semantics.reader import Reader

_TELLING_HITS = 10
_STRONG_COVERAGE = 0.35
_STRONG_SIMILARITY = 0.5


class Found(NamedTuple):
    hits: list[Hit]
    weak: bool
    method: Literal["lexical", "hybrid"]
    scorer: Scorer


async def found_for(reader: Reader, host: Host, catalogue: Catalogue, question: Question) -> Found:
    reader.account_for_unread([""], scope=reader.scope)
    similar = await meaning.similar_passages(reader, host, catalogue, question.text)
    scorer = Scorer(catalogue, question, reader.scope, similar or {})
    hits = scorer.ranked()
    strong = any(
        hit.coverage >= _STRONG_COVERAGE or (similar or {}).get(hit.entry.passage, 0) >= _STRONG_SIMILARITY
        for hit in hits[:_TELLING_HITS]
    )
    return Found(hits, not strong, "lexical" if similar is None else "hybrid", scorer)
