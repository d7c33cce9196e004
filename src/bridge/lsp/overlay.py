"""Diagnostics of texts that are held in memory and stand in for files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bridge.lsp.diagnostics import Diagnose
from bridge.lsp.faults import Fault
from bridge.lsp.session import ServerSession
from bridge.model.changes import Diagnostic
from bridge.model.source import Place, Source


@dataclass(frozen=True, eq=False)
class DiagnoseOverlay:
    """While it is asked the server sees other texts, so the service asks nothing else and keeps no reply."""

    texts: Mapping[str, Source]
    chunk_size: int = 32

    async def ask(self, session: ServerSession, places: Sequence[Place]) -> Sequence[tuple[Diagnostic, ...] | Fault]:
        launch, mapper = session.launch, session.mapper
        if not launch.server.overlays:
            detail = f"{launch.name} cannot check text that is not saved"
            return [Fault("unsupported", detail, "run the language's own checker")] * len(places)
        await session.ready()
        session.mapper = mapper.over(self.texts)
        try:
            guests = session.documents.guests
            own = {path: text for path, text in self.texts.items() if launch.serves(path) or path in guests}
            with session.documents.overlaid(own):
                return await Diagnose().ask(session, places)
        finally:
            session.mapper = mapper
