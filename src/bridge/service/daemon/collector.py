"""Frees the daemon's dead cycles, by how much memory they may hold."""

import gc
import sys

from bridge.base import system

_GROWTH = 1.2
_GROWTH_WHILE_BUSY = 2
_GROWTH_OF_SURVIVORS = 1.5


class Collector:
    """Python schedules collections by counting the objects that it tracks, and most of ours are not tracked.

    So a few thousand dead cycles, such as a document and its symbols, can hold hundreds of megabytes for hours.
    What survives is frozen, since going through the kept graph takes longer than an answer, and is looked at again
    only when it has grown much.
    """

    def __init__(self) -> None:
        self._settled = self._after_all = sys.getallocatedblocks()

    def collect_if_grown(self, *, is_busy: bool = False) -> None:
        if sys.getallocatedblocks() > self._settled * (_GROWTH_WHILE_BUSY if is_busy else _GROWTH):
            if is_of_all := self._settled > self._after_all * _GROWTH_OF_SURVIVORS:
                gc.unfreeze()
            gc.collect()
            gc.freeze()
            system.release_freed_memory()
            self._settled = sys.getallocatedblocks()
            self._after_all = self._settled if is_of_all else self._after_all
        self._settled = min(self._settled, sys.getallocatedblocks())
