"""Orders the tests that can reach a symbol by how likely each is to run it.

The call graph cannot tell which branches a test takes. The words that it shares with the symbol can, since a test
tends to speak of what it is for.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache

from bridge.graph.walks.chains import Chain
from bridge.index.document import Entity
from bridge.index.modules import module_stem
from bridge.semantics.binding.likelihood import split_name

_WEIGHT_OF_CHAIN = 6
_WEIGHT_IN_TEST_NAME = 2
_WEIGHT_OF_HEIR = 3
_NEAR = 2
# Tests that take the same way, or stand in one file, are right or wrong together, so each further one counts for less.
_SAME_WAY = 0.3
_SAME_FILE = 0.15
_MOST_REPEATS = 10


def doubts_of(chains: Collection[Chain]) -> dict[Entity, float]:
    """For each test among the chains. Lower is likelier."""
    tests = [chain for chain in chains if chain.entity.is_test_case]
    said = {chain.entity: _words(chain.entity.id) | _words(_text(chain.entity)) for chain in tests}
    counts = Counter(word for words in said.values() for word in words)
    rarity = {word: math.log((len(tests) + 1) / count, len(tests) + 1) for word, count in counts.items()}
    near: defaultdict[Entity, set[str]] = defaultdict(set)
    for chain in chains:
        if 0 < chain.distance <= _NEAR and not chain.entity.is_test:
            near[chain.start] |= _words(chain.entity.declaration.qualified)
    topics = {subject: _Topic(subject, near[subject], rarity) for subject in {chain.start for chain in tests}}

    def doubt(chain: Chain) -> float:
        likeness = topics[chain.start].likeness(said[chain.entity], _words(chain.entity.id))
        likeness += _WEIGHT_OF_HEIR * _knows_its_heir(chain)
        return _WEIGHT_OF_CHAIN * math.log1p(max(chain.cost, 0)) - likeness if chain.edge else -math.inf

    return _varied(sorted((doubt(chain), chain.entity.id, chain) for chain in tests))


def _knows_its_heir(chain: Chain) -> float:
    """Where a call may go to any of several classes: whether the test names ours, or its file does, or lies by it."""
    edges = (step.edge for step in chain.steps() if step.edge)
    heirs = [edge.target.parent for edge in edges if edge.confidence == "dispatch" and not edge.through]
    if not (heir := next((one for one in reversed(heirs) if one), None)):
        return 0
    test, document = chain.entity, chain.entity.document
    if any(test.holds(offset) for offset in document.offsets_of(heir.name)):
        return 1
    is_beside = module_stem(heir.path) in re.split(r"[/.]|test_|_test", document.path)
    return 0.5 * (is_beside or any(document.offsets_of(heir.name)))


class _Topic:
    """The words of a symbol, weighted by where they stand and by how few of the tests use them."""

    def __init__(self, subject: Entity, near: Collection[str], rarity: dict[str, float]) -> None:
        names = [(_words(subject.name), 4), (_words(subject.qualifier), 5), (_words(module_stem(subject.path)), 2)]
        self._anywhere: defaultdict[str, float] = defaultdict(float)
        self._in_name = {word: rarity.get(word, 0) * _WEIGHT_IN_TEST_NAME for words, _ in names for word in words}
        for words, weight in (*names, (_words(_text(subject)), 3), (near, 1)):
            length = max(math.hypot(*(rarity.get(word, 0) for word in words)), 1)
            for word in words:
                self._anywhere[word] += weight * rarity.get(word, 0) / length

    def likeness(self, said: Iterable[str], name: Iterable[str]) -> float:
        return math.fsum([*(self._anywhere.get(word, 0) for word in said), *(self._in_name.get(w, 0) for w in name)])


def _varied(ranked: Iterable[tuple[float, str, Chain]]) -> dict[Entity, float]:
    found: dict[Entity, float] = {}
    repeats: Counter[Entity | str] = Counter()
    for doubt, _, chain in ranked:
        test = chain.entity
        way = next((step.entity for step in chain.steps()[1:-1] if not step.entity.is_test), test)
        same_way, same_file = (min(repeats[key], _MOST_REPEATS) for key in (way, test.path))
        found[test] = doubt + _SAME_WAY * same_way + _SAME_FILE * same_file
        repeats.update((way, test.path))
    return found


def _text(entity: Entity) -> str:
    return "" if entity.is_file else entity.document.text(entity.part.start, entity.part.end)


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(split_name(text))
