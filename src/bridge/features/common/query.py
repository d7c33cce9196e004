"""Puts together what the verbs work with. Only a verb sees all of it: each part is given the others that it needs."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from bridge.base.records import Answer, ResultT
from bridge.features.common.history.git_access import GitAccess
from bridge.graph.boundaries.accessors import AccessorBoundary
from bridge.graph.boundaries.edges import BoundarySource
from bridge.graph.boundaries.rpc import RpcBoundary
from bridge.graph.boundaries.services import Services
from bridge.graph.graph import CodeGraph
from bridge.graph.source import Intermediates
from bridge.graph.sources.containers import ContainerSource
from bridge.graph.sources.dangling import DanglingSource
from bridge.graph.sources.dependencies import DependencySource
from bridge.graph.sources.flow import FlowSource
from bridge.graph.sources.harness import HarnessSource
from bridge.graph.sources.implicit import ImplicitSource
from bridge.graph.sources.imports import ImportSource
from bridge.graph.sources.indirect import IndirectSource
from bridge.graph.sources.inheritance import InheritanceSource
from bridge.graph.sources.injection import InjectionSource
from bridge.graph.sources.names import NameSource
from bridge.graph.sources.spelled import SpelledSource
from bridge.graph.sources.unexplained import UnexplainedSource
from bridge.graph.sources.unexplained.readers import FileReaderSource
from bridge.graph.sources.unparsed import UnparsedSource
from bridge.graph.walks.dependents import Dependents
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.callbacks import Callbacks
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.overrides import Overrides
from bridge.semantics.binding.relatives import Relatives
from bridge.semantics.binding.selection import Selection
from bridge.semantics.host import Host
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers

if TYPE_CHECKING:
    from bridge.graph.http.requests.table import RequestTable
    from bridge.graph.http.routes.table import RouteTable


class Query:
    def __init__(self, reader: Reader, servers: Servers, host: Host) -> None:
        self.reader = reader
        self.servers = servers
        self.host = host
        self.snapshot = reader.snapshot
        self.scope = reader.scope
        self.caveats = reader.caveats
        self.binder = Binder(reader, servers)
        self.hierarchy = Hierarchy(reader, self.binder)
        self.selection = Selection(
            reader, self.binder, self.hierarchy, lambda method, url: self.requests.handlers_at(method, url)
        )
        self.overrides = Overrides(reader, servers, self.binder, self.hierarchy)
        self.relatives = Relatives(reader.languages, self.hierarchy, self.overrides)
        self.services = Services(reader, self.hierarchy)
        self.callbacks = Callbacks(reader, self.binder, self.hierarchy)

    @cached_property
    def graph(self) -> CodeGraph:
        # Imported late, since routes bring the parser with them.
        from bridge.graph.boundaries.foreign import ExportBoundary
        from bridge.graph.http.edges import RequestSource
        from bridge.graph.sources.openings import OpeningSource

        reader, servers, binder, hierarchy = self.reader, self.servers, self.binder, self.hierarchy
        names = NameSource(reader, servers, binder, hierarchy, self.overrides)
        between = Intermediates(names)
        harness = HarnessSource(reader, hierarchy)
        sources = [
            names,
            FlowSource(reader, binder, hierarchy),
            BoundarySource(RpcBoundary(reader, binder, self.services), self.caveats),
            BoundarySource(ExportBoundary(reader, binder), self.caveats),
            BoundarySource(AccessorBoundary(reader, binder, hierarchy), self.caveats),
            InjectionSource(reader, binder, hierarchy, between),
            ContainerSource(reader, binder, hierarchy),
            IndirectSource(reader, binder, hierarchy, between),
            SpelledSource(reader, binder, hierarchy),
            RequestSource(reader, self.requests),
            DependencySource(reader, binder, hierarchy),
            ImportSource(reader, servers),
            InheritanceSource(self.snapshot, self.relatives),
            harness,
            DanglingSource(reader, binder, hierarchy),
            # These two take up what nothing else explains, so they follow the sources that find uses.
            UnexplainedSource(reader, binder, hierarchy),
            ImplicitSource(hierarchy, self.callbacks),
            # After all that read sites through the index, which lacks these files.
            UnparsedSource(reader),
            OpeningSource(reader, hierarchy, self.callbacks, self.routes),
        ]
        return CodeGraph(sources, [FileReaderSource(reader), harness], hierarchy)

    @cached_property
    def dependents(self) -> Dependents:
        return Dependents(self.reader, self.graph, self.hierarchy)

    @cached_property
    def routes(self) -> "RouteTable":
        # Imported late, since it brings the parser with it.
        from bridge.graph.http.routes.table import RouteTable

        return RouteTable(self.reader, self.binder, self.services)

    @cached_property
    def requests(self) -> "RequestTable":
        from bridge.graph.http.requests.table import RequestTable

        return RequestTable(self.routes, self.binder, self.hierarchy)

    @cached_property
    def git(self) -> GitAccess:
        return GitAccess(self.reader, in_daemon=self.host.in_daemon)

    def envelope(self, doubtful: Collection[str] | None = None) -> dict[str, Any]:
        """The fields that every answer has, but for `results`."""
        notes = tuple(dict.fromkeys([*self.caveats.notes, *self.servers.notes(doubtful)]))
        gaps = tuple(self.caveats.gaps())
        return {"root": str(self.snapshot.roots), "complete": not gaps, "notes": notes, "gaps": gaps}

    def answer(self, results: Iterable[ResultT], doubtful: Collection[str] | None = None) -> Answer[ResultT]:
        """`doubtful` are the files with rows that nothing settled. Unbound names elsewhere then call for no note."""
        found = tuple(results)
        is_ours = all(one.status == "ok" and not (one.symbol and one.symbol.external) for one in found)
        return Answer(results=found, **self.envelope(doubtful if is_ours else None))
