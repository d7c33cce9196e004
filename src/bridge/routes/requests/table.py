"""Every request in the tree, with the handlers that serve it. It is worked out once for a snapshot."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bridge.binding.binder import Binder
from bridge.binding.hierarchy import Hierarchy
from bridge.binding.occurrences import Occurrence
from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.model.facts import Call
from bridge.model.records import Confidence
from bridge.model.routing import ANY_METHOD
from bridge.reading.pacing import paced
from bridge.routes.every import declared_routes
from bridge.routes.models import Carriers
from bridge.routes.requests.fitting import NESTED_REPEAT, Destination, Destinations
from bridge.routes.requests.followed import FollowedRequests
from bridge.routes.requests.senders import Sender, conventions, senders_of, sending_calls
from bridge.routes.requests.sent import Sent, fits_of
from bridge.routes.requests.urls import url_of, without_origin
from bridge.routes.requests.written import WrittenRequests
from bridge.routes.table import DeclaredRoute, RouteTable, Served
from bridge.syntax.routes.frameworks import frameworks
from bridge.syntax.routes.values import components, singular

_BRIEF = "thousands of calls send requests, so those made through wrappers, subclasses or fixtures are not listed"
_BEFORE_PATH = re.compile(rb"[(\s]*")


class Routed(NamedTuple):
    """A request, and one route that serves it."""

    sent: Sent
    destination: Destination
    is_sure: bool


class Traffic:
    """It holds nothing of a reader, so the next one can use it."""

    def __init__(self, sent: list[Sent], deliveries: list[Routed], *, is_brief: bool) -> None:
        self.sent = sent
        self.is_brief = is_brief
        self.by_route: dict[DeclaredRoute, list[Routed]] = defaultdict(list)
        self.by_file: dict[str, list[Routed]] = defaultdict(list)
        for one in deliveries:
            self.by_route[one.destination.declared].append(one)
            self.by_file[one.sent.path].append(one)
        served = {(one.sent.path, one.sent.offset) for one in deliveries}
        self.stray = [one for one in sent if (one.path, one.offset) not in served]
        """The requests that fit no route."""


@per_snapshot
def _kept(snapshot: Snapshot) -> dict[str, Traffic]:
    """By folder, those that no gap bears on."""
    return {}


class RequestTable:
    def __init__(self, routes: RouteTable, binder: Binder, hierarchy: Hierarchy) -> None:
        self.routes = routes
        self.carriers = Carriers(routes, binder)
        self._reader = routes.reader
        self._binder = binder
        self._hierarchy = hierarchy
        self._destinations: Destinations | None = None
        self._traffic: dict[str, Traffic] = {}

    async def destinations(self) -> Destinations:
        if self._destinations is None:
            every: list[Destination] = []
            routes, _ = await declared_routes(self.routes, tests=True)
            async for declared in paced(routes):
                for pattern in await self.routes.patterns_of(declared):
                    name = name_of_route(self._reader.document(declared.path), declared, pattern.text)
                    every.append(Destination(declared, pattern, name))
            self._destinations = Destinations(every)
        return self._destinations

    async def traffic(self, folder: str = "") -> Traffic:
        """Of the requests that are sent from under a folder, at least."""
        traffic = await self._worked_out(folder)
        if traffic.is_brief:
            self._reader.caveats.note(_BRIEF)
        return traffic

    async def _worked_out(self, folder: str) -> Traffic:
        kept, caveats = _kept(self._reader.snapshot), self._reader.caveats
        if found := next(filter(None, (own.get(key) for key in ("", folder) for own in (kept, self._traffic))), None):
            return found
        destinations = await self.destinations()
        sent, is_brief = await self._sent(destinations, folder) if destinations.every else ([], False)
        deliveries = [
            Routed(one, fit.destination, fit.is_sure and not self._may_go_elsewhere(one, fit.destination))
            async for one in paced(sent)
            for fit in fits_of(one, destinations)
        ]
        found = self._traffic[folder] = Traffic(sent, deliveries, is_brief=is_brief)
        if self._reader.overdue:
            caveats.timed_out("the time ran out while the URLs of requests were worked out")
        elif all(gap.reason == "too_wide" for gap in caveats.gaps()):
            kept[folder] = found
        return found

    async def to(self, routes: Iterable[DeclaredRoute]) -> list[Routed]:
        """A route that tests declare is requested only from the folder that declares it."""
        found: list[Routed] = []
        for declared in sorted(routes, key=lambda one: self._reader.snapshot.is_test(one.path)):
            folder = posixpath.dirname(declared.path) if self._reader.snapshot.is_test(declared.path) else ""
            found += (await self.traffic(folder)).by_route.get(declared, ())
            for pattern in await self.routes.patterns_of(declared):
                if NESTED_REPEAT.search(pattern.regex):
                    self._reader.caveats.note(f"requests to {pattern.text} are not listed: it has a nested repeat")
        return found

    async def sent(self, destinations: Destinations) -> list[Sent]:
        """`destinations` tell a URL that is whole from one that a wrapper's callers complete."""
        sent, is_brief = await self._sent(destinations, "")
        if is_brief:
            self._reader.caveats.note(_BRIEF)
        return sent

    async def _sent(self, destinations: Destinations, folder: str) -> tuple[list[Sent], bool]:
        reader, snapshot = self._reader, self._reader.snapshot
        followed = FollowedRequests(reader, self._binder, self._hierarchy, destinations)
        written = WrittenRequests(reader)
        declared = {(one.declared.path, one.declared.endpoint.offset) for one in destinations.every}
        seeds: list[tuple[str, Call, Sender]] = []
        sent: list[Sent] = []
        for family in sorted({family for one in conventions().senders for family in one.families}):
            words = {word.lstrip("$") or sender.keys[0] for word, sender in senders_of(family).items()}
            paths = {path for word in words for path in snapshot.holding(word, family)}
            async for path in paced(sorted(path for path in paths if not folder or path.startswith(f"{folder}/"))):
                document = snapshot.document(path)
                every = [] if document.is_minified or reader.overdue else document.calls_between(0, len(document.data))
                calls = [
                    one for one in sending_calls(document, family, every) if not _declares(document, one[0], declared)
                ]
                if calls and followed.reads(path):
                    seeds += ((path, *one) for one in calls)
                elif calls and not reader.languages[document.language].models:
                    sent += written.of(document, calls)
        return [*sent, *await followed.of(seeds)], followed.is_brief

    async def handlers(self, deliveries: Sequence[Routed]) -> list[tuple[Routed, Entity, Confidence]]:
        """A class that serves a route is listed with its method for the request, if it has one."""
        served = await self.routes.handlers_of(list({one.destination.declared: None for one in deliveries}))
        return [
            (one, handler, "dispatch" if one.is_sure and own.confidence != "possible" else "possible")
            async for one in paced(deliveries)
            if (own := served[one.destination.declared])
            for handler in _code_of(own, one)
        ]

    async def handlers_at(self, method: str, url: str) -> list[Entity]:
        """Without a method, those of every method."""
        destinations, wanted = await self.destinations(), url_of(without_origin(url) or "/", in_test=False)
        methods = (
            [method] if method else sorted({m for one in destinations.every for m in one.declared.endpoint.methods})
        )
        fitting = [
            Routed(Sent("", 0, each, wanted), fit.destination, fit.is_sure)
            for each in methods
            if wanted and (method or each != ANY_METHOD or len(methods) == 1)
            for fit in destinations.fits(each, wanted)
        ]
        found = [handler for _, handler, _ in await self.handlers(fitting)]
        return list(dict.fromkeys(one for one in found if not any(other.parent == one for other in found)))

    def site(self, sent: Sent) -> Occurrence:
        document = self._reader.document(sent.path)
        return Occurrence(document, sent.offset, document.word_at(sent.offset), "call")

    def _may_go_elsewhere(self, sent: Sent, destination: Destination) -> bool:
        """A server that calls a host which it is told at run time more often calls another server than itself."""
        snapshot, home = self._reader.snapshot, destination.declared.path
        if snapshot.is_test(home) and not sent.path.startswith(posixpath.dirname(home)):
            return True
        is_same_program = snapshot.family_of(sent.path) == snapshot.family_of(home) and (
            sent.path.split("/")[0] == home.split("/")[0] or "/" not in home
        )
        return sent.url.is_open and is_same_program and not self._reader.document(sent.path).is_test_at(sent.offset)


def name_of_route(document: Document, declared: DeclaredRoute, pattern: str) -> str:
    """What code calls it by: the name that it is given, its handler's, or its words, as in `edit_user_post`."""
    endpoint = declared.endpoint
    if endpoint.name:
        return endpoint.name
    if endpoint.handler.controller:
        parts = re.sub(r"\(.*\)", "", pattern).strip("/").split("/")
        pairs = zip(parts, [*parts[1:], ""], strict=True)
        words = [singular(one) if after[:1] == ":" or after == "new" else one for one, after in pairs if one[:1] != ":"]
        is_action = len(words) > 1 and words[-1] == endpoint.handler.action
        return "_".join([words[-1], *words[:-1]] if is_action else words) or "root"
    if endpoint.handler.offset >= 0:
        return document.word_at(endpoint.handler.offset)
    return "".join(components(" ".join(name.text for name in endpoint.handler.names[:1]))[-1:])


def _declares(document: Document, call: Call, declared: set[tuple[str, int]]) -> bool:
    gap = _BEFORE_PATH.match(document.data, call.offset + len(call.name.encode()))
    return (document.path, call.offset) in declared or bool(gap and (document.path, gap.end()) in declared)


def _code_of(served: Served, delivery: Routed) -> list[Entity]:
    handler = served.handler
    if not handler or (delivery.destination.declared.endpoint.handler.inline and not handler.is_file):
        return []
    is_view = handler.is_type and frameworks()[delivery.destination.declared.endpoint.framework].class_views
    method = handler.document.members(handler.declaration.qualified, delivery.sent.method.lower()) if is_view else []
    return [*method, handler]
