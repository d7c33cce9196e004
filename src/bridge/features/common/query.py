"""Puts together what the verbs work with. Only a verb sees all of it: each part is given the others that it needs."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from anyio.to_thread import run_sync

from bridge.base.records import Answer, ResultT
from bridge.features.common.history.base import BaseTree
from bridge.features.common.history.git_access import GitAccess
from bridge.graph.boundaries.services import Services
from bridge.graph.graph import CodeGraph
from bridge.graph.walks.dependents import Dependents
from bridge.semantics.binding.module_uses import imports_a_dependency
from bridge.semantics.binding.selection import Selection
from bridge.semantics.caveats import Caveats
from bridge.semantics.host import Host
from bridge.semantics.parts import Semantics
from bridge.semantics.reader import Reader
from bridge.semantics.recorded.recording import Recording
from bridge.semantics.scope import Scope
from bridge.semantics.servers import Servers
from bridge.servers.plan import Limit

if TYPE_CHECKING:
    from bridge.graph.http.requests.table import RequestTable
    from bridge.graph.http.routes.table import RouteTable
    from bridge.graph.lookups.table import Lookups


class Query(Semantics):
    def __init__(self, reader: Reader, servers: Servers, host: Host) -> None:
        super().__init__(reader, servers, host.memory)
        self.host = host
        self.snapshot = reader.snapshot
        self.scope = reader.scope
        self.caveats = reader.caveats
        self.graph = CodeGraph(self)
        self._recording: Recording | None = None
        self.selection = Selection(
            reader,
            self.binder,
            self.hierarchy,
            lambda method, url: self.requests.handlers_at(method, url),
            lambda name: self.lookups.routes.selected(name),
        )

    def earlier(self, base: BaseTree) -> "Query":
        """The same graph over the tree as it was. The servers see its texts in memory."""
        reader = Reader(base.snapshot, Scope(base.snapshot, ()), Caveats(), self.reader.deadline)
        return Query(reader, self.servers.seeing(base.texts(), base.identity()), self.host)

    @cached_property
    def dependents(self) -> Dependents:
        return Dependents(self.reader, self.graph, self.hierarchy)

    @cached_property
    def routes(self) -> "RouteTable":
        # Imported late, since it brings the parser with it.
        from bridge.graph.http.routes.table import RouteTable

        return RouteTable(self)

    @cached_property
    def requests(self) -> "RequestTable":
        from bridge.graph.http.requests.table import RequestTable

        return RequestTable(self.routes)

    @cached_property
    def lookups(self) -> "Lookups":
        from bridge.graph.lookups.table import Lookups

        return Lookups(self.requests)

    @cached_property
    def services(self) -> Services:
        return Services(self.reader, self.hierarchy)

    @cached_property
    def git(self) -> GitAccess:
        return GitAccess(self.reader, in_daemon=self.host.in_daemon)

    async def recording(self) -> Recording:
        """What `record` has stored, as it was when this query first asked."""
        if not self._recording:
            self._recording = await run_sync(Recording, self.snapshot, abandon_on_cancel=True)
            if self._recording.damaged:
                self.caveats.note("a recording of tests is damaged and was left out; `codebridge record` replaces it")
        return self._recording

    def envelope(self, doubtful: Collection[str] | None = None) -> dict[str, Any]:
        """The fields that every answer has, but for `results`."""

        def matters(path: str, limit: Limit) -> bool:
            if doubtful is None:
                return True
            return path in doubtful and (not limit.needs_import or imports_a_dependency(self.snapshot, path))

        notes = tuple(dict.fromkeys([*self.caveats.notes, *self.servers.notes(matters)]))
        gaps = tuple(self.caveats.gaps())
        return {"root": str(self.snapshot.roots), "complete": not gaps, "notes": notes, "gaps": gaps}

    def answer(self, results: Iterable[ResultT], doubtful: Collection[str] | None = None) -> Answer[ResultT]:
        """`doubtful` are the files with rows that nothing settled. Unbound names elsewhere then call for no note."""
        found = tuple(results)
        is_ours = all(one.status == "ok" and not (one.symbol and one.symbol.external) for one in found)
        return Answer(results=found, **self.envelope(doubtful if is_ours else None))
