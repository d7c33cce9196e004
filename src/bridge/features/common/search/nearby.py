"""What the best hits of a search say about the code next to them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice

from bridge.features.common.search.catalogue import Entry
from bridge.index.modules import module_stem

_BEST_HITS = 6
_BEST_TESTS = 20
_FADING = 4
_CALLER_LIFT = 0.8


def best_names(scored: list[tuple[Entry, float]]) -> dict[str, float]:
    """The names of the best hits, from 0 to 1. Calls are told by name alone, so namesakes share."""
    bearers = Counter(entry.card.name for entry, _ in scored)
    best = sorted(scored, key=lambda one: -one[1])[:_BEST_HITS]
    return {
        entry.card.name: math.exp((score - best[0][1]) / _FADING) / bearers[entry.card.name]
        for entry, score in reversed(best)
    }


def lift_for_calling(entry: Entry, names: Mapping[str, float]) -> float:
    """A task that describes a function is often done in its caller."""
    return _CALLER_LIFT * max((names.get(name, 0) for name in entry.card.calls if name != entry.card.name), default=0)


def tested_modules(tests: Iterable[tuple[str, float]]) -> dict[str, float]:
    """From the paths and scores of tests, best first: the share of each module that their files are named after."""
    best = list(islice(tests, _BEST_TESTS))
    whole = sum(score**2 for _, score in best) or 1
    shares: defaultdict[str, float] = defaultdict(float)
    for path, score in best:
        stem = module_stem(path).removeprefix("test_").removesuffix("_test")
        for module in {stem, stem.rpartition("_")[2]}:
            shares[module] += score**2 / whole
    return shares
