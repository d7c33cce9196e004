"""Whether the servers would still say what they said of an earlier tree. Where that is not plain, they are asked."""

import posixpath
from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace

import anyio

from bridge.base.analysis import Heard
from bridge.base.source import Place
from bridge.index.document import Document
from bridge.index.modules import PACKAGE_FILES
from bridge.index.tracing import TreeState
from bridge.index.validity import TreeChanges, changes_since
from bridge.semantics.changes.exposure import Exposure, Versions, typed_comments
from bridge.semantics.changes.inference import types_checked
from bridge.semantics.changes.versions import Difference, differences, import_rows
from bridge.semantics.kept.store import Store
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Asked, Servers
from bridge.semantics.texts import text_kind

# Past this it is quicker to ask again about everything.
_MOST_FILES = 300


class Replies:
    def __init__(self, reader: Reader, servers: Servers, store: Store, *, takes_over: bool) -> None:
        """With `takes_over`, what an earlier run of a server said in the same environment is not asked for again."""
        self._takes_over = takes_over
        self._reader = reader
        self._snapshot = reader.snapshot
        self._servers = servers
        self._store = store
        self._reached: dict[tuple[TreeState, Asked], Collection[str] | None] = {}
        self._taken_over: dict[tuple[Asked, Hashable], bool] = {}
        self._turn = anyio.Lock()

    def _environment(self, asked: Asked) -> Hashable:
        return self._servers.of(*asked).heard.environment

    async def renewed(self, every: dict[Asked, Heard], then: TreeState) -> dict[Asked, Heard] | None:
        """As the servers of today would say it, if that is the same. For places that have not changed since."""
        found: dict[Asked, Heard] = {}
        for asked, heard in every.items():
            now = self._servers.of(*asked).heard
            if heard.server != now.server:
                return None
            if heard.environment is now.environment or await self._is_taken_over(asked, heard):
                if not await self._hold(asked, heard, then):
                    return None
                found[asked] = heard
                continue
            for query, replies in heard.replies.items():
                if not await self._servers.say_again(query, replies):
                    return None
            found[asked] = replace(heard, environment=now.environment)
        return found

    async def _is_taken_over(self, asked: Asked, heard: Heard) -> bool:
        """Whether a server that was started since finds all outside the tree as it was."""
        key = asked, heard.environment
        if self._takes_over and heard.replies and key not in self._taken_over:
            async with self._turn:
                if key not in self._taken_over:
                    self._taken_over[key] = await self._servers.of(*asked).takes_over(key[1], _some_place(heard))
        return self._taken_over.get(key, False)

    async def _hold(self, asked: Asked, heard: Heard, then: TreeState) -> bool:
        if then is self._snapshot.state or not heard.replies:
            return True
        if (then, asked) not in self._reached:
            async with self._turn:
                if (then, asked) not in self._reached:
                    self._reached[then, asked] = await self._reach(then, asked, heard)
        reached = self._reached[then, asked]
        for query, replies in heard.replies.items() if reached is None or reached else ():
            is_local = reached is not None and not getattr(query, "searches", False)
            if is_local and reached and heard.asked.isdisjoint(reached):
                continue
            doubted = {place: one for place, one in replies.items() if not is_local or place.path in (reached or ())}
            if not await self._servers.say_again(query, doubted):
                return False
        return True

    async def _reach(self, then: TreeState, asked: Asked, heard: Heard) -> Collection[str] | None:
        """The files in which a name may now mean something else. None for any."""
        snapshot, found = self._snapshot, changes_since(self._snapshot, then)
        if not found or then.manifests != snapshot.state.manifests or not self._leaves_projects_alone(found, then):
            return None
        if found.moved and not await self._servers.of(*asked).is_unchanged(_some_place(heard)):
            return None
        family = snapshot.config.family_of(asked[0])
        files = [pair for path, pair in found.files.items() if snapshot.family_of(path) == family]
        documents = [one for pair in files for one in pair if one]
        if not all(self._reader.languages[one.language].spreads_by_name for one in documents):
            return None
        changed = [*differences(files), *(each for pair in files for each in _newly_bound(pair))]
        if any(map(self._shapes_its_module, changed)) or any(map(_is_unsound, files)):
            return None
        plain = [one.language for one in documents[-1:] if await self._infers_nothing(asked, one)]
        exposure = Exposure(self._reader, plain, of_bindings=True)
        await exposure.trace(files, changed, _MOST_FILES)
        is_anywhere = exposure.is_in_comments or len(exposure.paths) > _MOST_FILES
        return None if is_anywhere else {*exposure.paths, *(one.path for one in documents)}

    def _shapes_its_module(self, difference: Difference) -> bool:
        """A statement at the top of a file, or its list of exports, can decide which of its declarations count."""
        old, new = difference
        tops = (one for one in difference if one and not one.is_member)
        is_listing = any(self._reader.languages[one.language].is_special(one) for one in tops)
        return is_listing or bool(old and new and old.is_file and old is not new)

    def _leaves_projects_alone(self, found: TreeChanges, then: TreeState) -> bool:
        """Whether no file that came or went can change how a server finds modules."""
        snapshot = self._snapshot
        folders = [set(map(posixpath.dirname, one.entries)) for one in (then, snapshot.state) if found.moved]
        return all(
            all(posixpath.dirname(path) in own for own in folders)
            and posixpath.basename(path).partition(".")[0] not in PACKAGE_FILES
            if path in found.files
            else text_kind(path) in ("document", "page", "asset", "derived")
            for path in found.moved
        )

    async def _infers_nothing(self, asked: Asked, document: Document) -> bool:
        known, key = (
            self._store.not_inferring,
            (self._environment(asked), frozenset(self._snapshot.state.manifests.items())),
        )
        if key not in known and await types_checked(self._servers.apart(), self._snapshot, document) == "declared":
            known.add(key)
        return key in known


def _some_place(heard: Heard) -> Place:
    return next(place for replies in heard.replies.values() for place in replies)


def _newly_bound(versions: Versions) -> Iterator[Difference]:
    """Where the imports differ: the file, and what in it uses their names."""
    old, new = versions
    if old and new and (names := {name for name, _, _ in import_rows(old) ^ import_rows(new)}):
        offsets = (offset for name in names for offset in new.offsets_of(name))
        users = {new.module, *(next(new.around(offset), None) or new.module for offset in offsets)}
        yield from (Difference(one, one) for one in users)


def _is_unsound(versions: Versions) -> bool:
    """Whether its declarations may not show all that has changed."""
    if any(one and (one.facts.has_errors or one.facts.refused) for one in versions):
        return True
    old, new = (
        [*typed_comments(one), *sorted(row for row in import_rows(one) if row[0] == "*")] if one else []
        for one in versions
    )
    return old != new
