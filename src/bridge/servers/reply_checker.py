"""Asks a session, and believes a reply only about code that the server has really read."""

from collections.abc import Sequence
from typing import TypeVar, cast

from bridge.base.source import Place
from bridge.servers.faults import Fault
from bridge.servers.inactive import InactiveCode
from bridge.servers.load_checker import DEFINITION, LoadChecker
from bridge.servers.queries import ServerQuery
from bridge.servers.session import ServerSession

T = TypeVar("T")


class ReplyChecker:
    """Serves one session on one tree."""

    def __init__(self, session: ServerSession) -> None:
        self.session = session
        self._loading = LoadChecker(session)
        self._inactive = InactiveCode(session)

    async def ask(self, query: ServerQuery[T], places: Sequence[Place]) -> list[T | Fault]:
        plan, roots = self.session.plan, self.session.launch.roots
        if not plan.unserved:
            return await self._ask(query, places)
        faults = {place: fault for place in places if (fault := plan.fault_in(roots.absolute(place.path)))}
        served = [place for place in places if place not in faults]
        replies = dict(zip(served, await self._ask(query, served) if served else (), strict=True))
        return [faults.get(place) or replies[place] for place in places]

    async def _ask(self, query: ServerQuery[T], places: Sequence[Place]) -> list[T | Fault]:
        documents = self.session.documents
        with documents.readable(place.path for place in places):
            replies = dict(zip(places, await query.ask(self.session, places), strict=True))
            if query == DEFINITION:
                if self.session.launch.server.asked_twice:
                    for place in [place for place, reply in replies.items() if not reply]:
                        (replies[place],) = await query.ask(self.session, [place])
                await self._check_bindings(replies)
            doubtful = {place.path for place, reply in replies.items() if not reply}
            unloaded = await self._loading.check(doubtful) if doubtful else {}
        if not self.session.launch.server.needs_open and not documents.strays.issuperset(unloaded):
            documents.strays.update(unloaded)
            return await self._ask(query, places)
        return [unloaded.get(place.path, reply) for place, reply in replies.items()]

    async def _check_bindings(self, replies: dict[Place, T | Fault]) -> None:
        for place, reply in replies.items():
            if isinstance(reply, Fault):
                continue
            misread = self.session.misread_files.fault_in(one.path for one in cast("tuple[Place, ...]", reply))
            if fault := misread or await self._inactive.fault_at(place, bound=bool(reply)):
                replies[place] = fault
            elif reply:
                self._loading.saw_bound(place)
