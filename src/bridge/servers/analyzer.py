"""What the engine asks of a language's server, for one tree and by one deadline."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from typing import Any, TypeVar

import anyio

from bridge.base.analysis import Edit, Heard, Question, Tree
from bridge.base.records import Gap, Progress
from bridge.base.results.changes import Diagnostic
from bridge.base.results.status import ServerSetup
from bridge.base.source import Place, Source
from bridge.servers.diagnostics import Diagnose
from bridge.servers.environment import Environment
from bridge.servers.faults import Fault
from bridge.servers.overlay import Overlaid
from bridge.servers.plan import Limit, contains
from bridge.servers.queries import Describe, Locate, MoveEdits, RenameEdits, ServerQuery
from bridge.servers.service import QueryJob, Service

T = TypeVar("T")


class Analyzer:
    """No method raises for a server's fault. Each place gets a reply, perhaps empty, or a gap."""

    def __init__(
        self,
        service: Service | Fault,
        tree: Tree,
        language: str,
        deadline: float,
        on_progress: Callable[[Progress], None] | None,
        *,
        server: str,
        compiler: bool,
    ) -> None:
        self.server = server
        self.compiler = compiler
        """The server's `references` are exact and cheap."""
        self._service = service
        self._tree = tree
        self._language = language
        self._deadline = deadline
        self._on_progress = on_progress
        self._diagnosed = False
        self.heard = (
            Heard((service.reason, service.detail), None)
            if isinstance(service, Fault)
            else Heard((server, compiler), service.environment)
        )
        self._keeps_replies = False
        self._overlay: tuple[Mapping[str, Source], Hashable] | None = None

    def apart(self) -> "Analyzer":
        """One that keeps all that it hears."""
        other = copy(self)
        other.heard, other._keeps_replies = Heard(self.heard.server, self.heard.environment), True
        return other

    async def says_again(self, query: ServerQuery[Any], replies: Mapping[Place, object]) -> bool:
        return await self._ask(query, list(replies)) == replies

    async def is_unchanged(self, place: Place) -> bool:
        """Whether its environment stands. A server is set up anew, where the files call for that, only once asked."""
        await self._replies(Locate("definition"), [place])
        return isinstance(self._service, Fault) or self._service.environment is self.heard.environment

    async def takes_over(self, earlier: Hashable, place: Place) -> bool:
        """Whether its environment is the same as that of an earlier run of the server."""
        if isinstance(self._service, Fault) or not (isinstance(earlier, Environment) and earlier.setup):
            return False
        return await self.is_unchanged(place) and self._service.environment.takes_over(earlier)

    def see(self, texts: Mapping[str, Source], identity: Hashable) -> None:
        """From now on, it answers as if these files held those texts."""
        self._overlay = texts, identity

    async def locate(self, question: Question, places: Sequence[Place]) -> dict[Place, tuple[Place, ...] | Gap]:
        replies = await self._ask(Locate(question), places)
        if question == "definition":
            self.heard.unsettled.update(
                place.path for place, reply in replies.items() if isinstance(reply, Gap) or not reply
            )
        return replies

    async def hover(self, place: Place) -> str | Gap:
        return (await self._ask(Describe(), [place]))[place]

    async def hovers(self, places: Sequence[Place]) -> dict[Place, str | Gap]:
        return await self._ask(Describe(), places)

    async def rename(self, place: Place, new_name: str) -> tuple[Edit, ...] | Gap:
        return (await self._ask(RenameEdits(new_name), [place]))[place]

    async def moving(self, moves: Mapping[str, str]) -> tuple[Edit, ...] | Gap:
        """The edits that files need before they get these paths."""
        place = Place(min(moves), 1, 1)
        return (await self._ask(MoveEdits(tuple(moves.items())), [place]))[place]

    async def diagnostics(
        self, paths: Sequence[str], overlay: Mapping[str, Source] | None = None
    ) -> dict[str, tuple[Diagnostic, ...] | Gap]:
        """With an overlay, as if its files held those texts. No other query sees them."""
        query = Overlaid(Diagnose(), overlay) if overlay else Diagnose()
        replies = await self._ask(query, [Place(path, 1, 1) for path in paths])
        self.heard.unsettled.update(paths)
        self._diagnosed = True
        return {place.path: reply for place, reply in replies.items()}

    def notes(self, matters: Callable[[str, Limit], bool]) -> list[str]:
        """What limits the answers given so far. `matters` is asked about each file that has an unbound name."""
        if isinstance(self._service, Fault):
            return []
        notes = [limit.note for limit in self._service.limits if self._bears_on_answers(limit, matters)]
        if self._diagnosed and (note := self._service.runner.launch.server.diagnostics_note):
            notes.append(note)
        return list(dict.fromkeys(notes))

    def _bears_on_answers(self, limit: Limit, matters: Callable[[str, Limit], bool]) -> bool:
        paths = self.heard.asked if limit.always else (path for path in self.heard.unsettled if matters(path, limit))
        return any(contains(limit.folder, self._tree.roots.absolute(path)) for path in paths)

    def setup(self) -> ServerSetup:
        """What is known of the server so far. It has no version until something has been asked."""
        runner = None if isinstance(self._service, Fault) else self._service.runner
        if runner is None:
            return ServerSetup(name=self.server, state="missing" if self.server else "none")
        if (session := runner.session) is None:
            return ServerSetup(name=self.server, state=runner.state, log=runner.log.path)
        return ServerSetup(
            name=self.server,
            state=runner.state,
            log=runner.log.path,
            version=session.version,
            program=session.program,
            environment=tuple(session.plan.environment),
            limits=tuple(dict.fromkeys(limit.note for limit in session.limits)),
        )

    async def _ask(self, query: ServerQuery[T], places: Sequence[Place]) -> dict[Place, T | Gap]:
        replies = await self._replies(query, list(dict.fromkeys(places)))
        if self._keeps_replies and replies:
            self.heard.replies.setdefault(query, {}).update(replies)
        return replies

    async def _replies(self, query: ServerQuery[T], places: list[Place]) -> dict[Place, T | Gap]:
        if isinstance(self._service, Fault) or not places:
            return {place: self._service.gap(self._language) for place in places if isinstance(self._service, Fault)}
        self.heard.asked.update(place.path for place in places)
        query = Overlaid(query, *self._overlay) if self._overlay else query
        job = QueryJob(self._tree, query, places, lambda: self._report(len(job.results), len(places)))
        self._service.submit(job)
        try:
            if not job.done.is_set():
                self._report(len(job.results), len(places))
                with anyio.CancelScope(deadline=self._deadline):
                    await job.done.wait()
        finally:
            job.on_advance, job.abandoned = lambda: None, True
        if self._service.environment is not self.heard.environment:
            # Its replies are now of two environments, and a later run must take over neither.
            self.heard.environment = Environment()
        late = self._late(self._service)
        replies = [(place, job.results.get(place, late)) for place in places]
        self.heard.has_failed |= any(isinstance(one, Fault) and one.reason != "unsupported" for _, one in replies)
        return {place: reply.gap(self._language) if isinstance(reply, Fault) else reply for place, reply in replies}

    def _late(self, service: Service) -> Fault:
        doing = "answering" if service.runner.state == "ready" else "loading"
        fix = "ask again, as the work goes on, or raise --timeout"
        return Fault("timeout", f"{self.server} was still {doing} at the deadline", fix)

    def _report(self, done: int, total: int) -> None:
        if self._on_progress:
            self._on_progress(Progress(stage=f"asking {self.server}", done=done, total=total))
