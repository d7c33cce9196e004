"""All queries share one event loop, so a long loop must let the others, and its own deadline, have their turn."""

from collections.abc import AsyncIterator, Iterable
from time import perf_counter
from typing import TypeVar

from anyio.lowlevel import checkpoint

T = TypeVar("T")
_TURN_SECONDS = 0.005
# Shared, so that many short loops add up as one long one does.
_turn_ends = 0.0


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """Use it for every loop whose length grows with the repository or the batch."""
    global _turn_ends
    for item in items:
        if perf_counter() > _turn_ends:
            await checkpoint()
            _turn_ends = perf_counter() + _TURN_SECONDS
        yield item
