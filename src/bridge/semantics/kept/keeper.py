"""Gives one query the kept results that still hold, and works out the others."""

from collections import ChainMap
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import anyio

from bridge.index.document import Entity
from bridge.index.files.access import Signature, signatures
from bridge.index.snapshot import Snapshot
from bridge.index.tracing import note_file, tracing
from bridge.index.validity import Passed, passed
from bridge.semantics.kept.moving import UnmovableError, moved
from bridge.semantics.kept.replies import Replies
from bridge.semantics.kept.saving import restore, saved_bytes
from bridge.semantics.kept.store import Kept, Key, Store
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers
from bridge.semantics.texts.state import Texts

Work = Callable[[Reader, Servers, Key], Awaitable[tuple[Any, list[Kept]]]]
"""Works out a key's value with a reader and servers of its own, and says which kept results it used."""
# A saved graph is read once as much time has gone into new work as reading it would take.
_SAVED_BYTES_PER_SECOND = 5_000_000
_LEAST_SECONDS_OF_A_MISS = 0.02
_DONE = iter(())


class Memory(NamedTuple):
    store: Store
    used: list[Kept]
    """They go into the store once the files are known not to have changed meanwhile, since servers read the disk."""
    is_filling: bool = False
    """Nobody waits, so the replies of a server's earlier run are asked for again, in case it read more than we know."""

    @property
    def has_news(self) -> bool:
        return not all(map(self.store.has, self.used))


class Keeper:
    def __init__(self, reader: Reader, servers: Servers, memory: Memory, work: Work) -> None:
        self._reader = reader
        self._snapshot = reader.snapshot
        self._servers = servers
        self._memory = memory
        self._work = work
        self._known: dict[Key, Kept] = {}
        self._busy: dict[Key, anyio.Event] = {}
        self._outside: dict[str, Signature | None] = {}
        self._missed_at: float | None = None

    @cached_property
    def _replies(self) -> Replies:
        return Replies(self._reader, self._servers, self._memory.store, takes_over=not self._memory.is_filling)

    async def get(self, key: Key) -> Kept:
        while key not in self._known:
            if busy := self._busy.get(key):
                await busy.wait()
                continue
            self._busy[key] = anyio.Event()
            try:
                found = self._known[key] = await self._stored(key) or await self._made(key)
            finally:
                self._busy.pop(key).set()
            self._servers.recall(found.heard)
            self._memory.used.extend([] if found.is_passing else [found])
        return self._known[key]

    @cached_property
    def _texts(self) -> Texts:
        store = self._memory.store
        store.texts = Texts(self._snapshot, store.texts)
        self._reader.texts = ChainMap(store.texts.read, self._reader.texts)
        return store.texts

    async def _made(self, key: Key) -> Kept:
        reader, servers = self._reader.apart(self._texts.read), self._servers.apart()
        with closing(reader), tracing() as trace:
            for one in key:
                note_file(one.path) if isinstance(one, Entity) else None
            value, parts = await self._work(reader, servers, key)
        heard, state = servers.heard(), self._snapshot.state
        has_failed = any(one.has_failed for one in heard.values()) or any(one.is_passing for one in parts)
        is_passing = has_failed or reader.overdue or any(gap.reason == "timeout" for gap in reader.caveats.gaps())
        return Kept(key, value, reader.caveats, trace, reader.disk, heard, parts, state, self._texts.stamps, is_passing)

    async def _stored(self, key: Key) -> Kept | None:
        store = self._memory.store
        if store.restoring is not _DONE and not store.versions(key):
            now = anyio.current_time()
            store.missed_seconds += max(now - (self._missed_at or now), _LEAST_SECONDS_OF_A_MISS)
            self._missed_at = now
            if store.restoring or store.missed_seconds * _SAVED_BYTES_PER_SECOND > saved_bytes(self._snapshot):
                await restored(store, self._snapshot)
        # It may be a part of other work, which does not rest on what is read to check it.
        with tracing():
            for one in store.versions(key):
                if found := await self._renewed(one, key):
                    return found
        return None

    async def _renewed(self, old: Kept, key: Key) -> Kept | None:
        """As it is now, if it still holds."""
        since = passed(self._snapshot, old.trace, old.state)
        if not (since and self._disk_holds(old) and (one := _carried_over(old, key, since))):
            return None
        if (parts := await self._parts(one)) is None or (
            heard := await self._replies.renewed(one.heard, one.state)
        ) is None:
            return None
        state, texts = self._snapshot.state, self._texts.stamps
        is_as_it_was = one.state is state and one.texts is texts and parts == one.parts and heard == one.heard
        return one if is_as_it_was else replace(one, state=state, texts=texts, parts=parts, heard=heard)

    def _disk_holds(self, one: Kept) -> bool:
        outside = one.disk.outside
        if not self._texts.hold(self._snapshot, one.disk, one.texts):
            return False
        if unseen := list(outside.keys() - self._outside.keys()):
            self._outside.update(zip(unseen, signatures(unseen), strict=True))
        return outside.items() <= self._outside.items()

    async def _parts(self, one: Kept) -> list[Kept] | None:
        """As they are now, if each has come out the same."""
        parts: list[Kept] = []
        for old in one.parts:
            parts.append(new := await self.get(old.key))
            if new is not old and (
                new.is_passing or new.value != old.value or not new.caveats.says_the_same(old.caveats)
            ):
                return None
        return parts


async def restored(store: Store, snapshot: Snapshot) -> None:
    """Reads what was saved, once. Whoever is cancelled leaves the rest to the next."""
    store.restoring = store.restoring or restore(store, snapshot)
    async for _ in paced(store.restoring):
        pass
    store.restoring = _DONE


def _carried_over(one: Kept, key: Key, since: Passed) -> Kept | None:
    try:
        for edit in since.edits:
            moved(one.caveats.texts(), edit)
            heard = {
                asked: replace(own, replies={query: moved(said, edit) for query, said in own.replies.items()})
                for asked, own in one.heard.items()
            }
            one = replace(one, key=key, trace=since.trace, value=moved(one.value, edit), heard=heard)
    except UnmovableError:
        return None
    return one
