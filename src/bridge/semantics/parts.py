"""What tells the meaning of names for one query, or for one result that is kept."""

from collections.abc import Awaitable, Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar, TypeVarTuple

from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.callbacks import Callbacks
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.overrides import Overrides
from bridge.semantics.binding.relatives import Relatives
from bridge.semantics.kept.keeper import Keeper, Memory
from bridge.semantics.kept.store import Kept, Key
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Semantics:
    def __init__(self, reader: Reader, servers: Servers, memory: Memory | Keeper) -> None:
        self.reader = reader
        self.servers = servers
        self.binder = Binder(reader, servers)
        self.hierarchy = Hierarchy(reader, self.binder)
        self._keeper = memory if isinstance(memory, Keeper) else Keeper(reader, servers, memory, self._work)
        self._used: dict[Hashable, Kept] = {}

    @cached_property
    def overrides(self) -> Overrides:
        return Overrides(self.reader, self.servers, self.binder, self.hierarchy)

    @cached_property
    def relatives(self) -> Relatives:
        return Relatives(self.reader.languages, self.hierarchy, self.overrides)

    @cached_property
    def callbacks(self) -> Callbacks:
        return Callbacks(self.reader, self.binder, self.hierarchy)

    async def kept(self, make: Callable[["Semantics", *Arguments], Awaitable[T]], *arguments: *Arguments) -> T:
        """What a function gives for some hashable arguments, with its gaps and notes. Nobody may change the value.

        It is worked out with parts of its own, so it is the same whatever else the query asks.
        """
        key = make, self.reader.scope.excluded, *arguments
        found = self._used[key] = await self._keeper.get(key)
        self.reader.caveats.take(found.caveats)
        return found.value

    def apart(self) -> "Semantics":
        """For work that may be cancelled while the query goes on, which would leave its parts half filled."""
        return Semantics(self.reader, self.servers, self._keeper)

    async def _work(self, reader: Reader, servers: Servers, key: Key) -> tuple[Any, list[Kept]]:
        apart = Semantics(reader, servers, self._keeper)
        return await key[0](apart, *key[2:]), list(apart._used.values())
