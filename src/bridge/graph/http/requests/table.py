"""Every request in the tree, with the handlers that serve it."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from bridge.base.facts.routing import ANY_METHOD, RouterKey
from bridge.base.records import Confidence
from bridge.graph.http.requests.declared import declared_requests
from bridge.graph.http.requests.finding import Paths, followed_from, sendings
from bridge.graph.http.requests.fitting import Destination, Destinations
from bridge.graph.http.requests.gaps import RequestGaps, is_about_strays, is_same_program, is_to_itself
from bridge.graph.http.requests.linked import linked_requests
from bridge.graph.http.requests.sent import Followed, Routed, Sendings, Sent, Traffic, fits_of
from bridge.graph.http.requests.urls import url_of, without_origin
from bridge.graph.http.routes.models import Carriers
from bridge.graph.http.routes.naming import full_names, name_of_route
from bridge.graph.http.routes.table import DeclaredRoute, RouteTable, Served, declared_routes, route_families
from bridge.graph.http.routes.unread import unread_uses
from bridge.graph.http.routes.views import VIEW_METHODS, is_class_view, member_of
from bridge.index.document import Entity
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.parts import Semantics


class RequestTable:
    def __init__(self, routes: RouteTable) -> None:
        self.routes = routes
        self.carriers = Carriers(routes, routes.semantics.binder)
        self.gaps = RequestGaps(routes.reader)
        self._reader = routes.reader
        self._semantics = routes.semantics

    async def destinations(self) -> Destinations:
        return await self._semantics.kept(RequestTable._destinations)

    @staticmethod
    async def _destinations(semantics: Semantics) -> Destinations:
        table = RequestTable(RouteTable(semantics))
        routes, _ = await declared_routes(table.routes, tests=True)
        return Destinations([one async for own in paced(routes) for one in await table._each(own)])

    async def _each(self, declared: DeclaredRoute) -> list[Destination]:
        if not (patterns := await self.routes.patterns_of(declared)):
            return []
        document, endpoint = self._reader.document(declared.path), declared.endpoint
        prefixes = await self.routes.prefixes(self._reader.snapshot.family_of(declared.path))
        names = full_names(prefixes, document, endpoint)
        own_turn = declared.path, endpoint.offset, endpoint.router
        order = (*prefixes.order(RouterKey(declared.path, endpoint.router)), own_turn)
        view = "".join(one.text.rpartition(".")[2] for one in endpoint.handler.names[:1])
        named = ((one, name_of_route(document, endpoint, one.text)) for one in patterns)
        return [Destination(declared, pattern, name, names, order, view) for pattern, name in named]

    async def traffic(self, folder: str = "") -> Traffic:
        """Of the requests that are sent from under a folder, at least."""
        return await self._semantics.kept(RequestTable._traffic, folder)

    @staticmethod
    async def _traffic(semantics: Semantics, folder: str) -> Traffic:
        return await RequestTable(RouteTable(semantics))._routed(folder)

    async def _routed(self, folder: str) -> Traffic:
        destinations = await self.destinations()
        found = await self.sent(folder)
        deliveries = [
            Routed(one, fit.destination, fit.is_sure and not self._may_go_elsewhere(one, fit.destination))
            async for one in paced(found.sent)
            for fit in fits_of(one, destinations)
        ]
        served = {one.sent[:2] for one in deliveries}
        guesses = [
            Routed(one, fit.destination, is_sure=False)
            async for one in paced(found.sent)
            if one[:2] not in served and is_to_itself(self._reader, one, destinations)
            for fit in destinations.endings(one.method, one.url, one.path)
        ]
        return Traffic(found, deliveries, guesses)

    async def to(self, routes: Iterable[DeclaredRoute], *, is_whole_wanted: bool = True) -> list[Routed]:
        """A route that tests declare is requested only from the folder that declares it.

        Unless `is_whole_wanted` is false, it is a gap where some may be missing.
        """
        wanted = tuple(routes)
        return await self._semantics.kept(RequestTable._to, wanted, is_whole_wanted) if wanted else []

    @staticmethod
    async def _to(semantics: Semantics, routes: tuple[DeclaredRoute, ...], is_whole_wanted: bool) -> list[Routed]:
        return await RequestTable(RouteTable(semantics))._delivered(routes, is_whole_wanted=is_whole_wanted)

    async def _delivered(self, routes: Iterable[DeclaredRoute], *, is_whole_wanted: bool) -> list[Routed]:
        by_folder: dict[str, dict[DeclaredRoute, None]] = defaultdict(dict)
        # What used these asks again after a change, which may have taken some away.
        for declared in (one for one in routes if one.path in self._reader.snapshot.entries):
            is_test = self._reader.snapshot.is_test(declared.path)
            by_folder[posixpath.dirname(declared.path) if is_test else ""][declared] = None
        found: list[Routed] = []
        for folder, own in sorted(by_folder.items()):
            traffic = await self.traffic(folder)
            found += (one for declared in own for one in traffic.by_route.get(declared, ()))
            if is_whole_wanted:
                wanted = [one for one in (await self.destinations()).every if one.declared in own]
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
        calls = (one for one in traffic.stray if not one.is_link)
        strays = [one for one in calls if wordless and is_to_itself(self._reader, one, destinations)]
        if moved := [one for one in wordless if any(one.allows(sent.method) for sent in strays)]:
            _, unfollowed = await declared_routes(self.routes, tests=False)
            if unread := [*unfollowed, *map(str, await unread_uses(self._reader))]:
                self.gaps.of_moved(moved, unread)

    async def account_for_strays(self) -> None:
        """A gap if most requests fit no route, since routes are then missing or misread."""
        await self._semantics.kept(RequestTable._strays)

    @staticmethod
    async def _strays(semantics: Semantics) -> None:
        table = RequestTable(RouteTable(semantics))
        table.gaps.of_strays(await table.traffic(), await table.destinations())

    async def count_strays_as(self, before: "RequestTable") -> None:
        """Requests that a change has left without a route say nothing of how well routes are read."""
        if self._reader.caveats.withdraw(is_about_strays):
            before.gaps.of_strays(await before.traffic(), await before.destinations(), self._reader.caveats)

    async def sent(self, folder: str = "") -> Sendings:
        async def of(paths: Paths, in_brief: bool) -> Followed:
            return await self._semantics.kept(RequestTable._followed, paths, in_brief)

        return await self._with_uncalled(await sendings(self._reader, await self.destinations(), folder, of))

    async def _with_uncalled(self, found: Sendings) -> Sendings:
        """With the requests that no call sends."""
        every = [await self.routes.prefixes(family) for family in route_families(self._reader.snapshot)]
        declared = (one for own in every for one in declared_requests(own))
        return found._replace(sent=[*found.sent, *declared, *await linked_requests(self._reader)])

    async def sent_to(self, destinations: Destinations) -> Sendings:
        """For other routes than the tree's. They tell a whole URL from one that a wrapper's callers complete."""
        follow = partial(followed_from, self._semantics, destinations)
        return await self._with_uncalled(await sendings(self._reader, destinations, "", follow))

    @staticmethod
    async def _followed(semantics: Semantics, paths: Paths, in_brief: bool) -> Followed:
        return await followed_from(semantics, await semantics.kept(RequestTable._unplaced), paths, in_brief)

    @staticmethod
    async def _unplaced(semantics: Semantics) -> Destinations:
        return (await semantics.kept(RequestTable._destinations)).unplaced()

    async def handlers(self, deliveries: Sequence[Routed]) -> list[tuple[Routed, Entity, Confidence]]:
        """A class that serves a route is listed with its method for the request, if it has one."""
        served = await self.routes.handlers_of(list({one.destination.declared: None for one in deliveries}))
        return [
            (one, handler, "dispatch" if one.is_sure and own.confidence != "possible" else "possible")
            async for one in paced(deliveries)
            if (own := served[one.destination.declared])
            for handler in _code_of(self._semantics.hierarchy, own, one)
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


def _code_of(hierarchy: Hierarchy, served: Served, delivery: Routed) -> list[Entity]:
    handler = served.handler
    if not handler or (delivery.destination.declared.endpoint.handler.inline and not handler.is_file):
        return []
    if handler == served.view and is_class_view(delivery.destination.declared.endpoint):
        method = delivery.sent.method.lower()
        fallback = member_of(hierarchy, handler, "get") if method == "head" else None
        handler = (member_of(hierarchy, handler, method) if method in VIEW_METHODS else None) or fallback or handler
    return list(dict.fromkeys([handler, served.view or handler]))
