"""The first, broad pass of a search: BM25 over every passage, and what each file says for all of its symbols."""

import heapq
import math
import posixpath
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from bridge.base.facts.passages import LEVELS, PASSAGE_BITS
from bridge.features.common.search.catalogue import Catalogue
from bridge.features.common.search.question import Question
from bridge.features.common.search.words import words_of
from bridge.index.modules import module_stem
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.scope import Scope

_FOLDER = 0.5
_PLENTY = 3000
_MOST_TOPICAL_PASSAGES = 400


class SearchTerm(NamedTuple):
    weight: float
    """Its weight in the question, times its rarity."""
    strengths: dict[int, float]
    """By passage: its saturated frequency, from 0 to 1."""
    spread: Counter[int]
    """By content: how many passages have it."""


class FileMatch(NamedTuple):
    text: float
    path: float
    topic: float
    """From 0 to 1: how well it fits a prefix such as `parser:`, or a path that is written out."""


class Matching:
    def __init__(self, catalogue: Catalogue, question: Question, scope: Scope) -> None:
        self._scope = scope
        self._catalogue = catalogue
        self._question = question
        self._weights = question.words | question.joined
        self.terms = {word: self._term(word, weight) for word, weight in self._weights.items()}
        self.scores = self._passage_scores()
        self.best = max(self.scores.values(), default=1)
        self._texts = self._text_scores()
        self._paths, self._topics = self._path_scores()

    def of_file(self, path: str) -> FileMatch:
        text = self._texts.get(self._catalogue.content_of[path], 0)
        return FileMatch(text, self._paths.get(path, 0), self._topics.get(path, 0))

    def shortlist(self, primary: int, secondary: int) -> list[tuple[str, int]]:
        """The best paths and passages of the production code, and of the rest."""
        catalogue, scores = self._catalogue, self._topical_passages() | self.scores
        contents = {passage >> PASSAGE_BITS for passage in scores}
        paths = [path for content in contents for path in catalogue.paths_of[content] if self._scope.admits_path(path)]
        best = self._best(scores, [path for path in paths if path not in catalogue.secondary], primary)
        rest = [path for path in paths if path in catalogue.secondary]
        return best + self._best(scores, rest, primary + secondary - len(best))

    def _best(self, scores: dict[int, float], paths: list[str], most: int) -> list[tuple[str, int]]:
        lifts: defaultdict[int, list[tuple[str, float]]] = defaultdict(list)
        for path in paths:
            file = self.of_file(path)
            lifts[self._catalogue.content_of[path]].append((path, (file.text + file.path + file.topic * self.best) / 2))
        rough = (
            (-score - lift, path, passage)
            for passage, score in scores.items()
            if passage >> PASSAGE_BITS in lifts
            for path, lift in lifts[passage >> PASSAGE_BITS]
        )
        return [(path, passage) for _, path, passage in heapq.nsmallest(most, rough)]

    def _term(self, word: str, weight: float) -> SearchTerm:
        catalogue = self._catalogue
        strengths: dict[int, float] = {}
        for level in range(1, LEVELS + 1):
            strengths |= dict.fromkeys(catalogue.tables.having(f"{word}{level}"), level / LEVELS)
        spread = Counter([passage >> PASSAGE_BITS for passage in strengths])
        # The tables also hold contents of other snapshots.
        if foreign := spread.keys() - catalogue.sizes.keys():
            strengths = {key: value for key, value in strengths.items() if key >> PASSAGE_BITS not in foreign}
            spread = Counter({content: count for content, count in spread.items() if content not in foreign})
        return SearchTerm(weight * _rarity(len(strengths), catalogue.passage_count), strengths, spread)

    def _passage_scores(self) -> dict[int, float]:
        """Once the more telling words have brought plenty of passages, the others only add to those."""
        scores: dict[int, float] = {}
        plenty = _PLENTY if self._scope.is_whole else math.inf
        for weight, strengths, _ in sorted(self.terms.values(), key=lambda term: -term.weight):
            for passage in strengths.keys() & scores.keys() if len(scores) > plenty else strengths:
                scores[passage] = scores.get(passage, 0) + weight * strengths[passage]
        return scores

    def _text_scores(self) -> dict[int, float]:
        sizes = self._catalogue.sizes
        usual = self._catalogue.passage_count / max(len(sizes), 1)
        scores: defaultdict[int, float] = defaultdict(float)
        for term in self.terms.values():
            for content, count in term.spread.items():
                scores[content] += term.weight * count / (count + 0.5 + sizes[content] / usual)
        return scores

    def _path_scores(self) -> tuple[dict[str, float], dict[str, float]]:
        catalogue, question = self._catalogue, self._question
        by_word = _paths_by_word(catalogue.snapshot)
        scores: defaultdict[str, float] = defaultdict(float)
        topics: defaultdict[str, float] = defaultdict(float)
        for word, weight in self._weights.items():
            paths = by_word.get(word, {})
            gain = weight * _rarity(len(paths), len(catalogue.content_of))
            for path, share in paths.items():
                scores[path] += gain * share
                if word in question.topic:
                    topics[path] += share / len(question.topic)
        if endings := tuple(f"/{path}" for path in question.paths):
            topics |= {path: 1.0 for path in catalogue.content_of if f"/{path}".endswith(endings)}
        return scores, topics

    def _topical_passages(self) -> dict[int, float]:
        """A file that is named outright is searched whole, even where its code has none of the words."""
        catalogue = self._catalogue
        named = {path: catalogue.sizes[catalogue.content_of[path]] for path, fit in self._topics.items() if fit >= 1}
        own = [catalogue.passage(path, n) for path in named.keys() - catalogue.secondary for n in range(named[path])]
        return dict.fromkeys(own, 0) if len(own) <= _MOST_TOPICAL_PASSAGES else {}


def _rarity(having: int, total: int) -> float:
    return math.log(1 + (total - having + 0.5) / (having + 0.5))


@per_snapshot
def _paths_by_word(snapshot: Snapshot) -> dict[str, dict[str, float]]:
    paths: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for path in snapshot.entries:
        for word, share in path_words(path).items():
            paths[word][path] = share
    return paths


@lru_cache(maxsize=50_000)
def path_words(path: str) -> dict[str, float]:
    """A folder's words count for less than those of the file's own name."""
    return dict.fromkeys(words_of(posixpath.dirname(path)), _FOLDER) | dict.fromkeys(words_of(module_stem(path)), 1.0)
