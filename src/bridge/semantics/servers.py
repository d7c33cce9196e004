"""The language servers as one query asks them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from itertools import groupby
from typing import TYPE_CHECKING, Any

import anyio

from bridge.base.analysis import Heard, Question
from bridge.base.records import Gap, Progress
from bridge.base.results.status import ServerStatus
from bridge.base.source import Place, Source
from bridge.index.snapshot import Snapshot, once_per_snapshot
from bridge.semantics.unlisted_code import unlisted_code
from bridge.servers.neighbours import Neighbours
from bridge.servers.plan import Limit
from bridge.servers.supervisor import Supervisor

if TYPE_CHECKING:
    from bridge.servers.analyzer import Analyzer

Asked = tuple[str, str | None]
"""A language, and the server that stands in for its own."""


class Servers:
    def __init__(
        self,
        supervisor: Supervisor,
        snapshot: Snapshot,
        search_path: str,
        deadline: float,
        on_progress: Callable[[Progress], None] | None,
    ) -> None:
        self._supervisor = supervisor
        self._snapshot = snapshot
        self._terms = search_path, deadline, on_progress
        self._analyzers: dict[Asked, Analyzer] = {}
        self._overlay: tuple[Mapping[str, Source], Hashable] | None = None
        self._whole: Servers | None = None

    @property
    def sees_the_disk(self) -> bool:
        return not self._overlay

    def apart(self) -> "Servers":
        """The same servers, for work whose result is kept with their replies."""
        servers = copy(self)
        servers._analyzers, servers._whole = {}, self._whole or self
        return servers

    def heard(self) -> dict[Asked, Heard]:
        return {key: analyzer.heard for key, analyzer in self._analyzers.items()}

    def recall(self, heard: Mapping[Asked, Heard]) -> None:
        """The notes of an answer are the same whether it asked, or used what was kept."""
        for key, one in heard.items():
            own = self.of(*key).heard
            own.asked |= one.asked
            own.unsettled |= one.unsettled

    async def say_again(self, query: Any, replies: Mapping[Place, object]) -> bool:
        by_analyzer: defaultdict[Analyzer, dict[Place, object]] = defaultdict(dict)
        for path, places in groupby(replies, lambda place: place.path):
            by_analyzer[self.at(path)].update((place, replies[place]) for place in places)
        return all([await analyzer.says_again(query, own) for analyzer, own in by_analyzer.items()])

    def seeing(self, texts: Mapping[str, Source], identity: Hashable) -> "Servers":
        """The same servers, asked about the tree with these texts in it. Replies are kept under its `identity`."""
        servers = copy(self)
        servers._analyzers, servers._overlay = {}, (texts, identity)
        return servers

    def of(self, language: str, stand_in: str | None = None) -> "Analyzer":
        if (language, stand_in) not in self._analyzers and self._whole:
            self._analyzers[language, stand_in] = self._whole.of(language, stand_in).apart()
        elif (language, stand_in) not in self._analyzers:
            snapshot = self._snapshot
            unlisted = unlisted_code(snapshot, snapshot.config.family_of(language))
            self._analyzers[language, stand_in] = self._supervisor.analyzer(
                snapshot, language, snapshot.config, *self._terms, stand_in, unlisted
            )
            if self._overlay:
                self._analyzers[language, stand_in].see(*self._overlay)
        return self._analyzers[language, stand_in]

    def at(self, path: str) -> "Analyzer":
        """The one for a file, which beside components is not its language's own."""
        language = self._snapshot.language_of(path) or ""
        return self.of(language, _neighbours(self._snapshot).server_for(path, language))

    def is_configured(self, language: str) -> bool:
        return bool(self._snapshot.config.languages[language].server)

    async def locate(self, question: Question, places: Iterable[Place]) -> dict[Place, tuple[Place, ...] | Gap]:
        """Ask every server that the places need, all at once. The caller decides whether a gap bears on the answer."""
        by_analyzer: defaultdict[Analyzer, list[Place]] = defaultdict(list)
        for path, in_file in groupby(sorted(set(places)), lambda place: place.path):
            by_analyzer[self.at(path)] += in_file
        replies: dict[Place, tuple[Place, ...] | Gap] = {}

        async def ask(analyzer: "Analyzer", asked: Sequence[Place]) -> None:
            replies.update(await analyzer.locate(question, asked))

        if by_analyzer:
            async with anyio.create_task_group() as tasks:
                for analyzer, asked in by_analyzer.items():
                    tasks.start_soon(ask, analyzer, asked)
        return replies

    def statuses(self) -> list[ServerStatus]:
        return self._supervisor.statuses(self._snapshot.roots)

    def notes(self, matters: Callable[[str, Limit], bool]) -> list[str]:
        return [note for analyzer in self._analyzers.values() for note in analyzer.notes(matters)]


@once_per_snapshot
def _neighbours(snapshot: Snapshot) -> Neighbours:
    return Neighbours(snapshot.config, snapshot.paths)
