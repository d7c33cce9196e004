"""Every request in the tree, with the handlers that serve it. It is worked out once for a snapshot."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from bridge.base.facts import Call
from bridge.base.facts.routing import ANY_METHOD
from bridge.base.records import Confidence
from bridge.graph.http.requests.fitting import Destination, Destinations
from bridge.graph.http.requests.followed import FollowedRequests
from bridge.graph.http.requests.gaps import RequestGaps, is_same_program, is_to_itself
from bridge.graph.http.requests.senders import (
    Sender,
    conventions,
    is_client,
    may_call_wrapper,
    senders_of,
    sending_calls,
)
from bridge.graph.http.requests.sent import Lost, Routed, Sendings, Sent, Traffic, fits_of
from bridge.graph.http.requests.urls import url_of, without_origin
from bridge.graph.http.requests.written import WrittenRequests
from bridge.graph.http.routes.models import Carriers
from bridge.graph.http.routes.naming import full_names, name_of_route
from bridge.graph.http.routes.reverse import view_methods
from bridge.graph.http.routes.table import DeclaredRoute, RouteTable, Served, declared_routes
from bridge.graph.http.routes.unread import unread_uses
from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced

_BEFORE_PATH = re.compile(rb"[(\s]*")


@per_snapshot
def _kept(snapshot: Snapshot) -> dict[str, Traffic]:
    """By folder, those that no gap bears on."""
    return {}


class RequestTable:
    def __init__(self, routes: RouteTable, binder: Binder, hierarchy: Hierarchy) -> None:
        self.routes = routes
        self.carriers = Carriers(routes, binder)
        self.gaps = RequestGaps(routes.reader)
        self._reader = routes.reader
        self._before: RequestTable | None = None
        self._binder = binder
        self._hierarchy = hierarchy
        self._destinations: Destinations | None = None
        self._traffic: dict[str, Traffic] = {}

    def compare_with(self, before: "RequestTable") -> None:
        """Requests that a change has left without a route say nothing of how well routes are read."""
        self._before = before

    async def destinations(self) -> Destinations:
        if self._destinations is None:
            routes, _ = await declared_routes(self.routes, tests=True)
            self._destinations = Destinations([one async for own in paced(routes) for one in await self._each(own)])
        return self._destinations

    async def _each(self, declared: DeclaredRoute) -> list[Destination]:
        if not (patterns := await self.routes.patterns_of(declared)):
            return []
        document, endpoint = self._reader.document(declared.path), declared.endpoint
        names = full_names(
            await self.routes.prefixes(self._reader.snapshot.family_of(declared.path)), document, endpoint
        )
        return [Destination(declared, one, name_of_route(document, endpoint, one.text), names) for one in patterns]

    async def traffic(self, folder: str = "") -> Traffic:
        """Of the requests that are sent from under a folder, at least."""
        kept, caveats = _kept(self._reader.snapshot), self._reader.caveats
        if found := next(filter(None, (own.get(key) for key in ("", folder) for own in (kept, self._traffic))), None):
            return found
        destinations = await self.destinations()
        sendings = await self.sent(destinations, folder)
        deliveries = [
            Routed(one, fit.destination, fit.is_sure and not self._may_go_elsewhere(one, fit.destination))
            async for one in paced(sendings.sent)
            for fit in fits_of(one, destinations)
        ]
        served = {one.sent[:2] for one in deliveries}
        guesses = [
            Routed(one, fit.destination, is_sure=False)
            async for one in paced(sendings.sent)
            if one[:2] not in served and is_to_itself(self._reader, one, destinations)
            for fit in destinations.endings(one.method, one.url, one.path)
        ]
        found = self._traffic[folder] = Traffic(sendings, deliveries, guesses)
        if not self._reader.overdue and all(
            gap.reason == "too_wide" or gap in self.gaps.said for gap in caveats.gaps()
        ):
            kept[folder] = found
        return found

    async def to(self, routes: Iterable[DeclaredRoute], *, is_whole_wanted: bool = True) -> list[Routed]:
        """A route that tests declare is requested only from the folder that declares it.

        Unless `is_whole_wanted` is false, it is a gap where some may be missing.
        """
        by_folder: dict[str, list[DeclaredRoute]] = defaultdict(list)
        for declared in routes:
            is_test = self._reader.snapshot.is_test(declared.path)
            by_folder[posixpath.dirname(declared.path) if is_test else ""].append(declared)
        found: list[Routed] = []
        for folder, own in sorted(by_folder.items()):
            traffic = await self.traffic(folder)
            found += (one for declared in own for one in traffic.by_route.get(declared, ()))
            if is_whole_wanted:
                wanted = [one async for declared in paced(own) for one in await self._each(declared)]
                self.gaps.of_lost(traffic.lost, wanted, folder)
                self.gaps.of_unknown(wanted, traffic, await self.destinations())
                if not folder:
                    await self.account_for_strays()
                    await self._account_for_moves(wanted, traffic)
        return found

    async def _account_for_moves(self, wanted: list[Destination], traffic: Traffic) -> None:
        """A route that lacks a prefix is still found by its words. One that has none may not be."""
        wordless = [one for one in wanted if not (one.pattern.has_word or one.pattern.prefix)]
        destinations = await self.destinations()
        strays = [one for one in traffic.stray if wordless and is_to_itself(self._reader, one, destinations)]
        if moved := [one for one in wordless if any(one.allows(sent.method) for sent in strays)]:
            _, unfollowed = await declared_routes(self.routes, tests=False)
            if unread := [*unfollowed, *map(str, await unread_uses(self._reader))]:
                self.gaps.of_moved(moved, unread)

    async def account_for_strays(self) -> None:
        """A gap if most requests fit no route, since routes are then missing or misread."""
        gap = self.gaps.for_strays(await self.traffic(), await self.destinations())
        if gap and (before := self._before):
            gap = before.gaps.for_strays(await before.traffic(), await before.destinations())
        if gap:
            self.gaps.add(gap)

    async def sent(self, destinations: Destinations, folder: str = "") -> Sendings:
        """`destinations` tell a URL that is whole from one that a wrapper's callers complete."""
        reader, snapshot = self._reader, self._reader.snapshot
        followed = FollowedRequests(reader, self._binder, self._hierarchy, destinations)
        written = WrittenRequests(reader)
        declared = {(one.declared.path, one.declared.endpoint.offset) for one in destinations.every}
        seeds: list[tuple[str, Call, Sender]] = []
        parts: list[Sendings] = []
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
                    parts.append(written.of(document, calls))
                else:  # It is too large for flow.
                    unread = (call for call, _ in calls if is_client(call) and may_call_wrapper(document, call))
                    parts.append(Sendings([], [Lost(path, call.offset) for call in unread]))
        parts.append(await followed.of(seeds))
        if reader.overdue:
            reader.caveats.timed_out("the time ran out while the URLs of requests were worked out")
        lost = (one for part in parts for one in part.lost)
        # Of a URL that nothing is known of, the host is not known either.
        asked = {one: Sent(*one[:3], one.start._replace(is_open=not one.start.says_something)) for one in lost}
        own = [one for one, sent in asked.items() if is_to_itself(reader, sent, destinations)]
        return Sendings([one for part in parts for one in part.sent], own)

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
        is_server = is_same_program(self._reader, sent.path, home)
        return sent.url.is_open and is_server and not self._reader.document(sent.path).is_test_at(sent.offset)


def _declares(document: Document, call: Call, declared: set[tuple[str, int]]) -> bool:
    gap = _BEFORE_PATH.match(document.data, call.offset + len(call.name.encode()))
    return (document.path, call.offset) in declared or bool(gap and (document.path, gap.end()) in declared)


def _code_of(served: Served, delivery: Routed) -> list[Entity]:
    handler = served.handler
    if not handler or (delivery.destination.declared.endpoint.handler.inline and not handler.is_file):
        return []
    method = view_methods(delivery.destination.declared.endpoint, handler).get(delivery.sent.method)
    return [method, handler] if method else [handler]
