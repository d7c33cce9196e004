"""Which entry points a task is about."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from operator import mul
from typing import NamedTuple

from bridge.features.common.search.hits import Found
from bridge.features.common.search.matching import path_words
from bridge.features.common.search.question import Question
from bridge.features.common.search.ranking import Hit
from bridge.features.common.search.words import words_of
from bridge.features.context.entries import Entries, Way, entry_habits
from bridge.index.document import Entity

_MOST_CHOSEN = 8
_LEAST_LIKELIHOOD = 0.01
_LEAST_COVERAGE = 0.3
_TELLING_HITS = 10
_SURE_SIGNS = 2
_HITS_BELOW = 40
_BY_SYNONYM = 0.8


class EntrySigns(NamedTuple):
    """What speaks for an entry point. Each runs from 0 to about 1."""

    score: float
    """Its score in the search, as a share of the best hit's."""
    said: float
    """The share of the task that its name, class, address and file hold. Rare words weigh most."""
    name: float
    """The share of its name that the task holds."""
    address: float
    method: float
    """The task's first word for an HTTP method means this one's."""
    opening: float
    """Its name has the task's first word."""
    below: float
    """The score of the best hit that it calls, directly or through another hit."""
    coverage: float
    is_background: float


# Fitted to the names of tests and the handlers that served them, then rounded. bench/context_tasks.py scores a change.
_WEIGHTS = EntrySigns(
    score=4.5, said=3, name=2.3, address=1.2, method=1, opening=1, below=1, coverage=1, is_background=-1
)


class EntryChoice(NamedTuple):
    chances: dict[Entity, float]
    """The likeliest first, each with the chance that it is the one. Empty where the task is about other code."""
    is_sure: bool = False
    """Otherwise the best hits of the search are more likely what the task is about."""


def chosen_entries(entries: Entries, question: Question, found: Found) -> EntryChoice:
    fits = fits_of(entries, question, found)
    telling = {hit.entry.id for hit in found.hits[:_TELLING_HITS]}
    scores = {one: sum(map(mul, fit, _WEIGHTS)) for one, fit in fits.items()}
    best = sorted(scores, key=lambda one: (-scores[one], one.id))[:_MOST_CHOSEN]
    if not any(one.id in telling or _holds_much(one, entries[one], fits[one], question) for one in best):
        return EntryChoice({})
    odds = {one: math.exp(scores[one] - scores[best[0]]) for one in best}
    whole = sum(odds.values())
    is_sure = any(2 * fits[one].score + fits[one].name + fits[one].address >= _SURE_SIGNS for one in best[:2])
    return EntryChoice({one: own / whole for one, own in odds.items() if own / whole >= _LEAST_LIKELIHOOD}, is_sure)


def _holds_much(one: Entity, ways: list[Way], signs: EntrySigns, question: Question) -> bool:
    """In its text, or else in its address, which is mostly written elsewhere."""
    head = _head_words(one, ways)
    held = sum(weight for word, weight in question.words.items() if word in head)
    return signs.coverage >= _LEAST_COVERAGE or held >= sum(question.words.values()) / 2


def fits_of(entries: Entries, question: Question, found: Found) -> dict[Entity, EntrySigns]:
    if not (entries and found.hits):
        return {}
    hits, top = found.scorer.hits_for(entries), max(found.hits[0].score, 1)
    heads = {one: _head_words(one, ways) for one, ways in entries.items()}
    bearers = Counter(word for words in heads.values() for word in words)
    rarity = {word: math.log(1 + len(entries) / count) for word, count in bearers.items()}
    stakes = {word: weight * rarity[word] for word, weight in question.words.items() if word in rarity}
    methods = [_methods_by_word()[word] for word in question.words if word in _methods_by_word()]
    # Who says "remove" means `delete_one` too.
    alike = {word for word, own in _methods_by_word().items() if methods and own & methods[0]}
    asked = question.words.keys() | question.joined.keys()
    below = _scores_below(found.hits)

    def said(words: Iterable[str]) -> float:
        return sum(stakes.get(word, 0) for word in words) / (sum(stakes.values()) or 1)

    def share(words: set[str], also: Iterable[str] = ()) -> float:
        return sum(rarity[word] for word in words & asked.union(also)) / (sum(rarity[word] for word in words) or 1)

    def fit(one: Entity, hit: Hit) -> EntrySigns:
        ways = entries[one]
        return EntrySigns(
            score=hit.score / top,
            said=said(heads[one]),
            name=max(share(_pieces(one.name)), _BY_SYNONYM * share(_pieces(one.name), alike)),
            address=max(share(_address_words(way)) for way in ways),
            method=any(way.method in own for way in ways for own in methods[:1]),
            opening=next(iter(question.words), "") in _pieces(one.name),
            below=max((below.get(name, 0) for name in hit.entry.card.calls if name != one.name), default=0) / top,
            coverage=hit.coverage,
            is_background=all(way.method == "task" for way in ways),
        )

    return {one: fit(one, hit) for one, hit in hits.items()}


def _head_words(one: Entity, ways: list[Way]) -> set[str]:
    addressed = (word for way in ways for word in _address_words(way))
    return {*_pieces(one.declaration.qualified), *addressed, *path_words(one.path)}


def _pieces(name: str) -> set[str]:
    """Without the word that stands for a whole identifier."""
    return {word for part in name.split(".") if (own := words_of(part)) for word in own[:-1] or own}


def _address_words(way: Way) -> set[str]:
    fixed = (part for part in way.address.split("/") if not any(mark in part for mark in "{<:*"))
    return {word for part in fixed for word in _pieces(part.replace("-", "_"))}


def _scores_below(hits: list[Hit]) -> dict[str, float]:
    """By name. Calls are told by name alone here, so namesakes share."""
    code = [hit for hit in hits[:_HITS_BELOW] if not hit.entry.card.test]
    bearers = Counter(hit.entry.card.name for hit in code)
    own = {hit.entry.card.name: hit.score / bearers[hit.entry.card.name] for hit in reversed(code)}
    scores = dict(own)
    for hit in hits:
        card = hit.entry.card
        passed = max((own.get(name, 0) for name in card.calls), default=0) * 0.8
        scores[card.name] = max(scores.get(card.name, 0), passed)
    return scores


@cache
def _methods_by_word() -> Mapping[str, set[str]]:
    methods: dict[str, set[str]] = {}
    for method, words in entry_habits().methods.items():
        for word in words_of(words):
            methods.setdefault(word, set()).add(method)
    return methods
