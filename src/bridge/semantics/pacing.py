"""All queries share one event loop, so a long loop must let the others, and its own deadline, have their turn."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Sequence
from time import perf_counter
from typing import Any, TypeVar

import anyio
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


async def all_of(works: Sequence[Callable[[], Coroutine[Any, Any, object]]]) -> None:
    """They take turns. The first error is raised as it is."""
    if len(works) == 1:
        await works[0]()
    elif works:
        try:
            async with anyio.create_task_group() as tasks:
                for work in works:
                    tasks.start_soon(work)
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
