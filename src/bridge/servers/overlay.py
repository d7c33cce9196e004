"""Questions about texts that are held in memory and stand in for files."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from bridge.base.source import Place, Source
from bridge.servers.faults import Fault
from bridge.servers.queries import Locate, ServerQuery
from bridge.servers.session import ServerSession

T = TypeVar("T")


@dataclass(frozen=True)
class Overlaid(Generic[T]):
    """While it is asked the server sees other texts, so the service asks nothing else."""

    query: ServerQuery[T]
    texts: Mapping[str, Source] = field(compare=False)
    identity: Hashable = None
    """Of the whole tree with these texts in it. With one, the replies are kept, whatever becomes of the files."""

    @property
    def chunk_size(self) -> int:
        """It grows with the texts, since the server takes them in again for each chunk."""
        return max(32, max(8, len(self.texts)) * self.query.chunk_size)

    async def ask(self, session: ServerSession, places: Sequence[Place]) -> Sequence[T | Fault]:
        launch, mapper = session.launch, session.mapper
        guests = session.documents.guests
        own = {path: text for path, text in self.texts.items() if launch.serves(path) or path in guests}
        others = [path for path in self.texts if path.endswith(launch.server.also_reads)]
        if (own and not launch.server.overlays) or (others and not launch.server.unsaved_notification):
            detail = f"{launch.name} cannot check text that is not saved" + (f" in {others[0]}" if others else "")
            return [Fault("unsupported", detail, "run the language's own checker")] * len(places)
        await session.ready()
        session.mapper = mapper.over(self.texts)
        try:
            with session.documents.overlaid(own):
                if others:
                    await self._show_others(session, places, others)
                return await self.query.ask(session, places)
        finally:
            session.mapper = mapper

    async def _show_others(self, session: ServerSession, places: Sequence[Place], paths: Sequence[str]) -> None:
        """A first question in each file makes it read what that imports. It is restarted afterwards."""
        starts = list({place.path: place for place in places}.values())
        with session.documents.opened(place.path for place in starts):
            await Locate("definition").ask(session, starts)
        for path in paths:
            params = {"uri": session.mapper.uri(path), "changes": [{"text": self.texts[path].text()}]}
            session.connection.notify(session.launch.server.unsaved_notification, params)
