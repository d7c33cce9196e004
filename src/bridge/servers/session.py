"""One run of a server, from `initialize` to the end of its process."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, TypeVar

import anyio
import msgspec
from anyio.to_thread import run_sync
from lsprotocol import types

from bridge.base.analysis import Tree
from bridge.base.nested_values import dig
from bridge.base.source import Place
from bridge.servers import disk, wire
from bridge.servers.adapters import plan_for
from bridge.servers.connection import Connection, Reply
from bridge.servers.dependency_watch import DependencyWatch
from bridge.servers.documents import Changes, Documents, changes_between, guests_among
from bridge.servers.environment import Environment, environment_of
from bridge.servers.faults import Fault
from bridge.servers.handshake import Handshake
from bridge.servers.misread_files import MisreadFiles
from bridge.servers.plan import Limit, Plan, ServerProject
from bridge.servers.positions import Mapper
from bridge.servers.process import ServerLog
from bridge.servers.readiness import Readiness

T = TypeVar("T")

_TRY_AGAIN = frozenset(
    {types.LSPErrorCodes.ContentModified, types.LSPErrorCodes.ServerCancelled, types.LSPErrorCodes.RequestCancelled}
)
_MOST_EDITED_FILES = 100
_NAME = re.compile(r"[\w$]+")
_RETRY_DELAYS = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2)


class ServerSession:
    tree: Tree
    mapper: Mapper
    documents: Documents
    environment: Environment
    """These four exist once `follow` has been called."""

    def __init__(self, project: ServerProject, plan: Plan, connection: Connection, log: ServerLog, pid: int) -> None:
        self.launch = project.launch
        self.plan = plan
        self.connection = connection
        self.pid = pid
        self.program = project.program
        self.version = ""
        self.initialized = False
        self.complaint = ""
        """Why the server could not load the project, if it has said so."""
        self.readiness = Readiness(self.launch.server.ready)
        self.listeners: list[Callable[[str, Any], None]] = [self.readiness.hear, self._record]
        self._project = project
        self._log = log
        self._handshake = Handshake(connection, self.launch, plan)
        self.capabilities: dict[str, Any] = {}
        self._dependencies = DependencyWatch(plan.watched, plan.dependencies)
        self._heard: Mapping[str, Hashable] | None = None
        self._on_disk: dict[str, disk.Stamp] = {}
        self.misread_files = MisreadFiles(self.launch)
        self._edited: set[str] = set()
        connection.on_notification = self._hear

    async def initialize(self) -> None:
        roots = self.launch.roots
        self._on_disk = await run_sync(disk.stamps, roots, filter(self.launch.concerns, self._project.paths))
        (reply,) = await self.connection.request(types.INITIALIZE, [self._handshake.initialize_params()])
        result = self._decoded(types.INITIALIZE, reply, msgspec.json.Decoder(wire.Initialized))
        if result is None or isinstance(result, Fault):
            raise self.connection.fail(f"could not be initialized: {result}")
        self.capabilities = result.capabilities
        self.version = _version_in(str(dig(result.server_info, "version") or ""))
        self._handshake.finish()
        self.initialized = True
        await run_sync(self.misread_files.scan, self._project.paths)
        await run_sync(self._dependencies.wait, abandon_on_cancel=True)

    @property
    def limits(self) -> list[Limit]:
        return self.plan.limits

    def environment_changed(self) -> bool:
        return self._dependencies.has_changed()

    async def follow(self, tree: Tree, stamps: Mapping[str, Hashable]) -> bool:
        """Tells the server what has changed. False if only a new start will do."""
        if stamps is self._heard:
            return True
        first = self._heard is None
        changes = await self._changes_since_start(tree) if first else changes_between(self._heard or {}, stamps)
        if not await self._can_follow(tree, changes):
            return False
        await run_sync(self.misread_files.scan, changes)
        changes = self._arrivals_and_departures(tree) | changes
        self._project = replace(self._project, paths=tree.paths)
        if first:
            started = self._project, self.version, self.plan, self._dependencies
            self.environment = await run_sync(environment_of, *started, tree, abandon_on_cancel=True)
            self.documents = Documents(self.connection, self.launch, tree, self._handshake.add_folders)
        self.tree, self._heard = tree, stamps
        encoding = self.launch.server.encoding or self.capabilities.get("positionEncoding", "utf-16")
        guests = guests_among(stamps, tree, self.launch)
        for path in self.documents.guests.keys() - guests.keys():
            self.documents.close(path)
        self.documents.guests = guests
        self.mapper = Mapper(tree, str(encoding), self._dependencies.add, guests, self.plan.stand_ins)
        self.documents.strays.update(self.misread_files.paths, guests)
        self.documents.update(tree, changes, self._edited.union(self.plan.anchors, self.misread_files.kept()))
        return True

    async def _changes_since_start(self, tree: Tree) -> Changes:
        now = await run_sync(disk.stamps, tree.roots, filter(self.launch.concerns, tree.paths))
        return changes_between(self._on_disk, now)

    def _arrivals_and_departures(self, tree: Tree) -> Changes:
        """Of files of any kind, since code may import or embed one."""
        if tree.paths is self._project.paths:
            return {}
        return changes_between(dict.fromkeys(self._project.paths), dict.fromkeys(tree.paths))

    async def _can_follow(self, tree: Tree, changes: Changes) -> bool:
        on_change = self.launch.server.on_change
        if changes and (on_change == "restart" or any(map(self.launch.is_manifest, changes))):
            return False
        if on_change == "open":
            self._edited.update(filter(self.launch.serves, changes))
        if on_change in ("open", "reload") and types.FileChangeType.Deleted in changes.values():
            return False
        self._edited.update(await run_sync(self._disguised, changes))
        if len(self._edited) > _MOST_EDITED_FILES:
            return False
        alters_stand_ins = self.plan.stand_ins and not all(map(self.launch.serves, changes))
        if not alters_stand_ins and all(change == types.FileChangeType.Changed for change in changes.values()):
            return True
        plan = await run_sync(plan_for, replace(self._project, paths=tree.paths), abandon_on_cancel=True)
        same, self.plan = plan == self.plan, plan
        return same

    def _disguised(self, changes: Changes) -> list[str]:
        """Files rewritten under their old modification time, which a server takes for unchanged until they are open."""
        now = disk.stamps(self.launch.roots, filter(self.launch.serves, changes))
        same = [path for path, stamp in now.items() if stamp and stamp[0] == (self._on_disk.get(path) or [None])[0]]
        self._on_disk |= now
        return same

    def searching(self, places: Sequence[Place]) -> AbstractContextManager[None]:
        """A server searches only the projects that it has loaded, so this loads the others that hold these names."""
        unanchored, names = self.plan.unanchored, set[str]()
        for place in places if unanchored else ():
            source = self.tree.source(place.path)
            names.update(_NAME.findall(source.line(place.line)[place.column - 1 :])[:1] if source else ())
        holders = {path for name in names for path in self.tree.holding(name)}
        return self.documents.opened(sorted(unanchored[path] for path in holders & unanchored.keys()))

    def supports(self, method: str, provider: str) -> bool:
        return self.capabilities.get(provider) not in (None, False) or method in self._handshake.registered

    async def ready(self) -> None:
        await self.connection.wait(self.readiness.reached, "finish loading")

    async def request(
        self, method: str, params: Sequence[object], decoder: msgspec.json.Decoder[T]
    ) -> list[T | Fault | None]:
        await self.ready()
        replies = await self.connection.request(method, params)
        for delay in _RETRY_DELAYS:
            again = [i for i, reply in enumerate(replies) if isinstance(reply, wire.Error) and reply.code in _TRY_AGAIN]
            if not again:
                break
            await anyio.sleep(delay)
            await self.ready()
            for i, reply in zip(again, await self.connection.request(method, [params[i] for i in again]), strict=True):
                replies[i] = reply
        return [self._decoded(method, reply, decoder) for reply in replies]

    def _decoded(self, method: str, reply: Reply, decoder: msgspec.json.Decoder[T]) -> T | Fault | None:
        if isinstance(reply, wire.Error):
            return self._meaning_of(method, reply)
        try:
            return decoder.decode(reply)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            return Fault("server_failed", f"{self.launch.name} answered {method} against the protocol: {error}")

    def _meaning_of(self, method: str, error: wire.Error) -> Fault | None:
        server, message = self.launch.server, error.message.partition("\n")[0][:300]
        if error.code == types.ErrorCodes.MethodNotFound:
            return self.unsupported(method)
        if method == types.TEXT_DOCUMENT_RENAME and error.code not in _TRY_AGAIN:
            reason, fix = " ".join(error.message.split())[:300], "check the patch, which has only our own sites"
            return Fault("refused", f"{self.launch.name} refused to rename: {reason}", fix)
        if server.unbound_errors and re.search(server.unbound_errors, message):
            return None
        return Fault("server_failed", f"{self.launch.name} answered {method} with an error: {message}")

    def unsupported(self, method: str) -> Fault:
        fix = f"choose another server for languages.{self.launch.language} in servers.toml"
        return Fault("unsupported", f"{self.launch.name} does not answer {method}", fix)

    def _hear(self, method: str, params: Any) -> None:
        for listener in self.listeners:
            listener(method, params)

    def _record(self, method: str, params: Any) -> None:
        if method in (types.WINDOW_LOG_MESSAGE, types.WINDOW_SHOW_MESSAGE):
            message, pattern = str(dig(params, "message")), self.launch.server.load_error
            self._log.write(f"{message}\n".encode(errors="replace"))
            if pattern and (found := re.search(pattern, message)):
                self.complaint = found[0][:300]


def _version_in(text: str) -> str:
    """gopls sends all its build information as JSON, with its own version last."""
    numbers = re.findall(r'"Version":"v?([^"]+)"', text)[-1:] or re.findall(r"\d+\.\d[\w.-]*", text)
    return numbers[0] if numbers else ""
