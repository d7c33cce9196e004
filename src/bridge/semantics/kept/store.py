"""Holds the kept results of one set of roots."""

from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator, Sized
from dataclasses import dataclass
from typing import Any

from bridge.base.analysis import Heard
from bridge.index.tracing import Footprint, TreeState
from bridge.semantics.caveats import Caveats
from bridge.semantics.reader import DiskReads
from bridge.semantics.servers import Asked
from bridge.semantics.texts.state import Stamps, Texts

# An edit that is undone, or the tree before a change, finds the second.
_VERSIONS = 2
# In files, look-ups and replies, each of which takes about 150 bytes with its share of the edges.
_MOST_WEIGHT = 2_000_000
# Each lists every file. Past this, the results that last held in the older half are forgotten.
_MOST_STATES = 60

Key = tuple[Any, ...]
"""A function, the globs that are excluded, and the function's arguments."""


@dataclass(eq=False, frozen=True, slots=True)
class Kept:
    key: Key
    value: Any
    caveats: Caveats
    trace: Footprint
    disk: DiskReads
    heard: dict[Asked, Heard]
    parts: list["Kept"]
    """The other kept results that it used."""
    state: TreeState
    texts: Stamps
    """With `state`, the last for which it was seen to hold."""
    is_passing: bool
    """A deadline or a server's failure shaped it, so only its own query may use it."""

    @property
    def weight(self) -> int:
        replies = sum(len(own) for one in self.heard.values() for own in one.replies.values())
        given = sum(len(one) for one in self.key if isinstance(one, Sized))
        trace = self.trace
        sought = sum(map(len, {id(own): own for own in trace.sought.values()}.values()))
        return 20 + given + replies + len(trace.files) + len(trace.keys) + len(trace.derived) + sought // 2


class Store:
    def __init__(self) -> None:
        self.texts: Texts | None = None
        self.not_inferring: set[Hashable] = set()
        """The environments of servers that were seen to infer no results."""
        self.filled: tuple[int, int] = 0, 0
        """The generation of the snapshot that was last filled, and how many of its files."""
        self.revision = self.saved = 0
        """How many results were added that it did not have, and how many of those there were when it was saved."""
        self.missed_seconds = 0.0
        self.restoring: Iterator[None] | None = None
        """The steps that are left of reading what was saved."""
        self._kept: OrderedDict[Key, list[Kept]] = OrderedDict()
        self._weight = 0
        self._states: dict[tuple[TreeState, int], Stamps] = {}

    @property
    def load(self) -> float:
        """The share of its limit that it holds."""
        return self._weight / _MOST_WEIGHT

    @property
    def is_full(self) -> bool:
        return self.load > 0.9

    def versions(self, key: Key) -> list[Kept]:
        """The one that was used last comes first."""
        return list(self._kept.get(key, ()))

    def has(self, one: Kept) -> bool:
        return one in self._kept.get(one.key, ())

    def every(self) -> list[Kept]:
        """The one version of each that was used last."""
        return [own[0] for own in self._kept.values()]

    def take_in(self, results: Iterable[Kept]) -> None:
        """Those that were saved."""
        revision = self.revision
        self.add(one for one in results if one.key not in self._kept)
        self.revision = revision

    def add(self, results: Iterable[Kept]) -> None:
        """New ones, and old ones that were used again."""
        for one in results:
            old = self._kept.pop(one.key, [])
            self.revision += not any(other.trace is one.trace for other in old)
            self._set(one.key, old, [one, *(other for other in old if other.trace is not one.trace)][:_VERSIONS])
            self._states[one.state, id(one.texts)] = one.texts
        if len(self._states) > _MOST_STATES:
            self._states = dict(list(self._states.items())[_MOST_STATES // 2 :])
            for key, old in list(self._kept.items()):
                self._set(key, old, [one for one in old if (one.state, id(one.texts)) in self._states])
        while self._weight > _MOST_WEIGHT and self._kept:
            self._set(*self._kept.popitem(last=False), [])

    def _set(self, key: Key, old: list[Kept], new: list[Kept]) -> None:
        if new != old:
            self._weight += sum(one.weight for one in new) - sum(one.weight for one in old)
        if new:
            self._kept[key] = new
        else:
            self._kept.pop(key, None)
