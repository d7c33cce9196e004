"""What outlives a query."""

from collections.abc import Callable
from typing import NamedTuple

from anyio.abc import TaskGroup

from bridge.base.records import Progress
from bridge.semantics.kept.keeper import Memory


class Host(NamedTuple):
    tasks: TaskGroup
    """For work that goes on after the answer. An exception that escapes there would end the engine."""
    in_daemon: bool
    on_progress: Callable[[Progress], None] | None
    memory: Memory
