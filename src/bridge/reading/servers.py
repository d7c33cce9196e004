"""The language servers as one query asks them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import anyio

from bridge.index.snapshot import Snapshot
from bridge.lsp.supervisor import Supervisor
from bridge.model.analysis import Question
from bridge.model.records import Gap
from bridge.model.source import Place
from bridge.model.status import ServerStatus
from bridge.reading.host import Host

if TYPE_CHECKING:
    from bridge.lsp.analyzer import Analyzer


class Servers:
    def __init__(
        self, supervisor: Supervisor, snapshot: Snapshot, search_path: str, deadline: float, host: Host
    ) -> None:
        self._supervisor = supervisor
        self._snapshot = snapshot
        self._terms = search_path, deadline, host.on_progress
        self._analyzers: dict[str, Analyzer] = {}

    def of(self, language: str) -> "Analyzer":
        if language not in self._analyzers:
            self._analyzers[language] = self._supervisor.analyzer(
                self._snapshot, language, self._snapshot.config, *self._terms
            )
        return self._analyzers[language]

    def is_configured(self, language: str) -> bool:
        return bool(self._snapshot.config.languages[language].server)

    async def locate(self, question: Question, places: Iterable[Place]) -> dict[Place, tuple[Place, ...] | Gap]:
        """Ask every server that the places need, all at once. The caller decides whether a gap bears on the answer."""
        by_language: defaultdict[str, list[Place]] = defaultdict(list)
        for place in sorted(set(places)):
            by_language[self._snapshot.language_of(place.path) or ""].append(place)
        replies: dict[Place, tuple[Place, ...] | Gap] = {}

        async def ask(language: str, asked: Sequence[Place]) -> None:
            replies.update(await self.of(language).locate(question, asked))

        if by_language:
            async with anyio.create_task_group() as tasks:
                for language, asked in by_language.items():
                    tasks.start_soon(ask, language, asked)
        return replies

    def statuses(self) -> list[ServerStatus]:
        return self._supervisor.statuses(self._snapshot.roots)

    def notes(self) -> list[str]:
        return [note for analyzer in self._analyzers.values() for note in analyzer.notes()]
