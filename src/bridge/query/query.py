"""What every verb works with: one snapshot, the servers, a deadline, and the gaps and notes found on the way."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import anyio
from anyio.abc import TaskGroup

from bridge.config import Language
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot
from bridge.reading.scope import Scope
from bridge.lsp.supervisor import Supervisor
from bridge.model.analysis import Question
from bridge.model.records import Answer, Gap, Progress, ResultT
from bridge.model.source import Place
from bridge.verbs import Request
from bridge.workspace.files import may_hold

if TYPE_CHECKING:
    from bridge.lsp.analyzer import Analyzer

T = TypeVar("T")
_GAPS_PER_REASON = 5


class Query:
    def __init__(
        self,
        request: Request,
        snapshot: Snapshot,
        supervisor: Supervisor,
        *,
        deadline: float,
        cache_folder: str,
        tasks: TaskGroup,
        in_daemon: bool,
        on_progress: Callable[[Progress], None] | None,
    ) -> None:
        self.request = request
        self.snapshot = snapshot
        self.supervisor = supervisor
        self.deadline = deadline
        self.cache_folder = cache_folder
        self.tasks = tasks
        """For work that goes on after the answer. An exception that escapes there would end the engine."""
        self.in_daemon = in_daemon
        self.on_progress = on_progress
        self.config = snapshot.config
        self.roots = snapshot.roots
        self.scope = Scope.of(snapshot, request.verb)
        self.gaps: dict[Gap, None] = {}
        self.documents: dict[str, Document] = {}
        """Those that this query has read."""
        self._notes = dict.fromkeys(snapshot.notes)
        self._analyzers: dict[str, Analyzer] = {}
        self._shared: dict[Hashable, Any] = {}

    @property
    def overdue(self) -> bool:
        return anyio.current_time() >= self.deadline

    def document(self, path: str) -> Document:
        if not (document := self.documents.get(path)):
            document = self.documents[path] = self.snapshot.document(path)
        return document

    def traits(self, language: str) -> Language:
        return self.config.languages[language]

    def shared(self, helper: Callable[["Query"], T]) -> T:
        """This query's one instance of a helper that remembers what it has worked out."""
        if helper not in self._shared:
            self._shared[helper] = helper(self)
        return self._shared[helper]

    def analyzer(self, language: str) -> "Analyzer":
        if language not in self._analyzers:
            self._analyzers[language] = self.supervisor.analyzer(
                self.snapshot, language, self.config, self.request.search_path, self.deadline, self.on_progress
            )
        return self._analyzers[language]

    async def locate(self, question: Question, places: Iterable[Place]) -> dict[Place, tuple[Place, ...] | Gap]:
        """Ask every server that the places need, all at once. The caller decides whether a gap bears on the answer."""
        by_language: defaultdict[str, list[Place]] = defaultdict(list)
        for place in sorted(set(places)):
            by_language[self.snapshot.language_of(place.path) or ""].append(place)
        replies: dict[Place, tuple[Place, ...] | Gap] = {}

        async def ask(language: str, asked: Sequence[Place]) -> None:
            replies.update(await self.analyzer(language).locate(question, asked))

        async with anyio.create_task_group() as tasks:
            for language, asked in by_language.items():
                tasks.start_soon(ask, language, asked)
        return replies

    def gap(self, gap: Gap) -> None:
        self.gaps[gap] = None

    def note(self, note: str) -> None:
        self._notes[note] = None

    def account_for_unread(self, words: Collection[str], family: str = "", scope: Scope | None = None) -> None:
        """Report each file that was not read, or not parsed in full, and may hold one of the words."""
        snapshot = self.snapshot
        for path in snapshot.derived("refused", lambda: snapshot.naming("refused", "")):
            if family in ("", snapshot.family_of(path)) and (not scope or scope.admits_path(path)):
                document = self.document(path)
                if any(not word or any(True for _ in document.offsets_of(word)) for word in words):
                    detail, fix = f"{path}: {document.facts.refused}", "have git ignore it, or pass --exclude"
                    self.gap(Gap(language=document.language, reason="not_parsed", detail=detail, fix=fix))
        for path, cause in self.snapshot.unreadable.items():
            language = self.snapshot.language_of(path)
            is_folder = path.endswith("/") or not path
            if not is_folder and (not language or (family and self.config.family_of(language) != family)):
                continue
            if is_folder or ((not scope or scope.admits_path(path)) and may_hold(self.roots.absolute(path), words)):
                fix = "make it readable, have git ignore it, or search it with grep"
                self.gap(Gap(language=language or "", reason="unreadable", detail=f"{path or '.'}: {cause}", fix=fix))

    def release(self) -> None:
        """Let go of what was read. The helpers refer back to the query, so it would wait for a rare collection."""
        self._shared.clear()
        self.documents.clear()

    def envelope(self) -> dict[str, Any]:
        """The fields that every answer has, but for `results`."""
        notes = [*self._notes, *(note for analyzer in self._analyzers.values() for note in analyzer.notes())]
        gaps = tuple(_condensed(self.gaps))
        return {"root": str(self.roots), "complete": not gaps, "notes": tuple(dict.fromkeys(notes)), "gaps": gaps}

    def answer(self, results: Iterable[ResultT]) -> Answer[ResultT]:
        found = tuple(results)
        return Answer(results=found, **self.envelope())


def _condensed(gaps: Iterable[Gap]) -> Iterable[Gap]:
    alike: defaultdict[tuple[str, str], list[Gap]] = defaultdict(list)
    for gap in gaps:
        alike[gap.language, gap.reason].append(gap)
    for (language, reason), found in alike.items():
        yield from found[:_GAPS_PER_REASON]
        if rest := found[_GAPS_PER_REASON:]:
            yield Gap(language=language, reason=reason, detail=f"and {len(rest)} more like these", fix=rest[0].fix)
