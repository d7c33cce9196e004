"""Tells a name that binds to nothing from a server that has not loaded the file, or whose back end has died."""

from collections.abc import Collection

from bridge.base.source import Place
from bridge.servers.faults import Fault
from bridge.servers.queries import Locate
from bridge.servers.session import ServerSession

DEFINITION = Locate("definition")
_MOST_SUBSTITUTES = 8


class LoadChecker:
    """Serves one session on one tree."""

    def __init__(self, session: ServerSession) -> None:
        self.session = session
        self._loaded: set[str] = set()
        self._witness: Place | None = None
        """A place that the server has bound, and so must bind again."""

    def saw_bound(self, place: Place) -> None:
        self._loaded.add(place.path)
        self._witness = place

    async def check(self, paths: Collection[str]) -> dict[str, Fault]:
        """For files that got an empty reply: which of them are not loaded. Raises if the server is not alive."""
        session = self.session
        if self._witness and not await self._binding([self._witness]):
            raise session.connection.fail("has stopped binding names that it bound before")
        if (self._witness and session.launch.server.loads_any_file) or not session.launch.server.binds_declarations:
            return {}
        probes = [
            place for path in paths if path not in self._loaded and (place := session.tree.first_declaration(path))
        ]
        bound = await self._binding(probes)
        if not session.launch.server.loads_any_file:
            return {place.path: self._not_loaded(place.path) for place in probes if place not in bound}
        if not self._witness:
            await self._find_witness()
        return {}

    async def _find_witness(self) -> None:
        tree, probes = self.session.tree, list[Place]()
        for path in filter(self.session.launch.serves, tree.stamps):
            if place := tree.first_declaration(path):
                probes.append(place)
            if len(probes) == _MOST_SUBSTITUTES:
                break
        if probes and not await self._binding(probes):
            raise self.session.connection.fail("binds nothing, not even a declaration to itself")

    async def _binding(self, places: list[Place]) -> list[Place]:
        """Those of the places that the server binds."""
        session = self.session
        with session.documents.readable(place.path for place in places):
            replies = await DEFINITION.ask(session, places)
        bound = [place for place, reply in zip(places, replies, strict=True) if isinstance(reply, tuple) and reply]
        for place in bound:
            self.saw_bound(place)
        return bound

    def _not_loaded(self, path: str) -> Fault:
        launch = self.session.launch
        if complaint := self.session.complaint:
            return Fault("not_loaded", f"{launch.name} has not loaded {path}: {complaint}", "mend that, then ask again")
        return Fault("not_loaded", f"{launch.name} has not loaded {path}", launch.server.not_loaded_fix)
