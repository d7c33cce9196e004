"""The second, close pass of a search: weighs all the signals for each symbol on the shortlist."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from bridge.base.facts import CALLABLE_KINDS, TYPE_KINDS
from bridge.base.facts.passages import PASSAGE_BITS
from bridge.features.common.search.catalogue import Catalogue, Entry
from bridge.features.common.search.matching import Matching, path_words
from bridge.features.common.search.nearby import best_names, lift_for_calling, tested_modules
from bridge.features.common.search.passages import findable
from bridge.features.common.search.question import Question
from bridge.features.common.search.words import words_of
from bridge.index.document import Entity, without_suffix
from bridge.index.modules import module_stem
from bridge.semantics.scope import Scope

SHORTLIST = 200
_SECONDARY_SHORTLIST = 50
_NEAREST_LISTED = 20
_LEAST_SIMILARITY = 0.3
_RANK_DAMPING = 15
_LENDERS = 12
_TERSE_HEFT = 0.3
_SECONDARY_DISCOUNT = 0.6
_LONG_LINES = 100
_AUXILIARY_FOLDERS = frozenset({"bench", "benchmarks", "doc", "docs", "example", "examples", "samples", "scripts"})


class Signals(NamedTuple):
    """What speaks for a symbol. The first eight are in BM25's units, and the rest run from 0 to about 1."""

    words: float
    words_of_its_file: float
    """The part of `words` that its whole file or its path has too, and so does not single it out."""
    name: float
    inside_name: float
    """Words that are run together in its name, as in `getcwd`."""
    owner: float
    file_text: float
    path: float
    mentioned: float
    """It holds an identifier that the question spells out."""
    meaning: float
    """Its reciprocal rank by embeddings."""
    topic: float
    spelled_out: float
    owner_spelled_out: float
    module_spelled_out: float
    """The question spells out its class or its module, as in `Order.total` or `shop.orders`."""
    coverage: float
    """Having much of the question counts for more than having one word often."""
    tested_file: float
    """The share of the best matching tests that are in a file named after its own."""
    is_the_question: float
    """Its name has the question's words and no others."""
    called_by_hits: float
    called_by_tests: float
    calls: float
    """Behaviour lives in functions that do much."""
    length: float
    is_type: float
    is_data: float
    is_nested: float
    is_auxiliary: float
    """It is in a folder of examples, documentation or scripts."""


# Fitted to commit subjects and changelog entries of several projects, then rounded. bench/locate.py scores a change.
_WEIGHTS = Signals(
    words=7,
    words_of_its_file=-3,
    name=1.5,
    inside_name=1,
    owner=3,
    file_text=3,
    path=5.5,
    mentioned=1,
    meaning=3.5,
    topic=3,
    spelled_out=1.5,
    owner_spelled_out=4,
    module_spelled_out=3,
    coverage=6,
    tested_file=0.7,
    is_the_question=14,
    called_by_hits=1.5,
    called_by_tests=1,
    calls=3.5,
    length=2,
    is_type=-3,
    is_data=-3,
    is_nested=-3.5,
    is_auxiliary=-1.5,
)
_SECONDARY = -2


class Hit(NamedTuple):
    entry: Entry
    score: float
    """Higher is better. It means nothing across questions."""
    coverage: float
    """The share of the question that it has, counting rare words for more."""


class Scorer:
    def __init__(self, catalogue: Catalogue, question: Question, scope: Scope, similar: Mapping[int, float]) -> None:
        """`similar` has the passages that are nearest in meaning, in order."""
        self._catalogue = catalogue
        self._question = question
        self._matching = matching = Matching(catalogue, question, scope)
        self._meanings = {passage: _RANK_DAMPING / (_RANK_DAMPING + rank) for rank, passage in enumerate(similar)}
        near = [passage for passage in similar if similar[passage] >= _LEAST_SIMILARITY][:_NEAREST_LISTED]
        by_meaning = [(path, passage) for passage in near for path in catalogue.paths_of[passage >> PASSAGE_BITS]]
        by_words = matching.shortlist(SHORTLIST, _SECONDARY_SHORTLIST)
        listed = catalogue.entries(dict.fromkeys(by_words + by_meaning))
        self.entries = [entry for entry in listed if scope.admits(entry.path, test=catalogue.is_test(entry))]
        self._terms = {word: term for word, term in matching.terms.items() if term.strengths}
        self._stakes = {word: matching.terms[word].weight + 2 * weight for word, weight in question.words.items()}
        self._spelled = {word for name in question.names for word in words_of(name[-1])[-1:]}
        # A long question that matches well is surer of its words than a short one, but not in proportion.
        self._unit = 0.6 / matching.best + 0.04
        # A sentence is mostly about behaviour. A word or two may as well mean a class or a constant.
        self._heft = _TERSE_HEFT if question.is_terse else 1
        self._by_hits = self._lent([entry for entry in self.entries if not self._is_secondary(entry)])
        tests = [entry for entry in self.entries if catalogue.is_test(entry)]
        self._by_tests = self._lent(tests)
        self._tested = tested_modules((test.path, matching.scores.get(test.passage, 0)) for test in tests)
        self._spelled_parts = {part for name in question.names for part in name}

    def ranked(self) -> list[Hit]:
        scored = [(entry, self.score(entry)) for entry in self.entries]
        called = best_names([one for one in scored if not self._is_secondary(one[0])])
        hits = [Hit(entry, score + lift_for_calling(entry, called), self.coverage(entry)) for entry, score in scored]
        return sorted(hits, key=lambda hit: (-hit.score, hit.entry.path, hit.entry.card.line))

    def hits_for(self, symbols: Iterable[Entity]) -> dict[Entity, Hit]:
        """Whether they are on the shortlist or not. One that has no passage of its own is left out."""
        wanted = set(symbols)
        places = {
            one: (one.path, self._catalogue.passage(one.path, number))
            for document in {one.document for one in wanted if one.path in self._catalogue.content_of}
            for number, one in enumerate(findable(document))
            if one in wanted
        }
        entries = zip(places, self._catalogue.entries(places.values()), strict=True)
        return {one: Hit(entry, self.score(entry), self.coverage(entry)) for one, entry in entries}

    def rarity(self, word: str) -> float:
        """Of a word of the question, times its weight there. It is 0 if no code has the word."""
        return self._terms[word].weight if word in self._terms else 0

    def score(self, entry: Entry) -> float:
        score = sum(map(mul, self.signals(entry), _WEIGHTS))
        return min(score, score * _SECONDARY_DISCOUNT) + _SECONDARY if self._is_secondary(entry) else score

    def coverage(self, entry: Entry) -> float:
        around = path_words(entry.path).keys() | _words(entry.card.qualified)
        terms, stakes = self._matching.terms, self._stakes
        had = (stake for word, stake in stakes.items() if entry.passage in terms[word].strengths or word in around)
        return sum(had) / (sum(stakes.values()) or 1)

    def signals(self, entry: Entry) -> Signals:
        card, terms, unit = entry.card, self._terms, self._unit
        content, file, in_path = (
            entry.passage >> PASSAGE_BITS,
            self._matching.of_file(entry.path),
            path_words(entry.path),
        )
        words = shared = mentioned = 0.0
        for word, term in terms.items():
            if strength := term.strengths.get(entry.passage):
                everywhere = term.spread[content] / (self._catalogue.sizes[content] + 3)
                words += term.weight * strength
                shared += term.weight * strength * min(everywhere + 0.7 * (word in in_path), 1)
                mentioned += term.weight * (word in self._spelled)
        *owners, _ = without_suffix(card.qualified).split(".")
        own = _words(card.name)
        in_name = own & terms.keys()
        is_code = card.kind in CALLABLE_KINDS or card.kind == "property"
        return Signals(
            words=unit * words,
            words_of_its_file=unit * shared,
            name=unit * self._weight(in_name) * len(in_name) / max(len(own), 1),
            inside_name=unit * self._weight({w for w in terms if len(w) > 3 and w in card.name.lower()} - own),
            owner=unit * self._weight((_words(" ".join(owners)) & terms.keys()) - own),
            file_text=unit * file.text,
            path=unit * file.path,
            mentioned=unit * mentioned,
            meaning=self._meanings.get(entry.passage, 0),
            topic=file.topic,
            spelled_out=self._spelled_out(entry, owners),
            owner_spelled_out=not self._spelled_parts.isdisjoint(owners),
            module_spelled_out=module_stem(entry.path) in self._spelled_parts,
            coverage=self.coverage(entry),
            tested_file=self._tested.get(module_stem(entry.path), 0),
            is_the_question=self._is_the_question(entry, owners),
            called_by_hits=self._by_hits.get((entry.path, entry.passage), 0),
            called_by_tests=self._by_tests.get((entry.path, entry.passage), 0),
            calls=self._heft * math.log(1 + len(card.calls)) / 3,
            length=self._heft * math.log(min(card.end_line - card.line + 1, _LONG_LINES)) / 5,
            is_type=self._heft * (card.kind in TYPE_KINDS),
            is_data=not is_code and card.kind not in TYPE_KINDS,
            is_nested=card.local,
            is_auxiliary=entry.path.partition("/")[0] in _AUXILIARY_FOLDERS,
        )

    def _weight(self, words: set[str] | frozenset[str]) -> float:
        return math.fsum(self._terms[word].weight for word in words)

    def _is_secondary(self, entry: Entry) -> bool:
        return entry.card.test or entry.path in self._catalogue.secondary

    def _spelled_out(self, entry: Entry, owners: list[str]) -> float:
        """1 with the right class or module before it, and less for the name alone."""
        fits = [0.0]
        for *before, name in self._question.names:
            if name == entry.card.name:
                around = (*owners, *entry.path.split("/"), module_stem(entry.path))
                fits.append(0.6 if not before else 1 if before[-1] in around else 0.3)
        return max(fits)

    def _is_the_question(self, entry: Entry, owners: list[str]) -> float:
        """A name in the very spelling that was typed comes before one that only has the same words."""
        asked, card = self._question.words.keys(), entry.card
        if len(self._question.text) > 200 or not (own := _words(card.name)):
            return 0
        if f".{card.qualified}".endswith("." + self._question.text.strip()):
            return 1
        said = asked | self._question.joined.keys()
        return 0.5 * (own <= said and asked <= own | _words("".join(owners[-1:])))

    def _lent(self, lenders: list[Entry]) -> dict[tuple[str, int], float]:
        """What the best of some symbols lend to those that they call, which are told by name alone."""
        named: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            if not self._is_secondary(entry):
                named[entry.card.name].append(entry)
        scores = {entry.passage: self._matching.scores.get(entry.passage, 0) for entry in lenders[:_LENDERS]}
        lent: dict[tuple[str, int], float] = {}
        for lender in lenders[:_LENDERS]:
            gift = (scores[lender.passage] / (max(scores.values()) or 1)) ** 2
            for name in lender.card.calls:
                namesakes = [entry for entry in named.get(name, ()) if entry is not lender]
                called = [entry for entry in namesakes if entry.path == lender.path] or namesakes
                for path, passage, _ in called:
                    lent[path, passage] = max(lent.get((path, passage), 0), gift / len(called))
        return lent


@lru_cache(maxsize=20_000)
def _words(name: str) -> frozenset[str]:
    return frozenset(words_of(name))
