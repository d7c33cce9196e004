"""The sources of edges, in the order in which they are asked."""

from bridge.graph.boundaries.accessors import AccessorBoundary
from bridge.graph.boundaries.edges import BoundarySource
from bridge.graph.boundaries.foreign import ExportBoundary
from bridge.graph.boundaries.rpc import RpcBoundary
from bridge.graph.http.edges import RequestSource
from bridge.graph.http.requests.table import RequestTable
from bridge.graph.http.routes.table import RouteTable
from bridge.graph.source import EdgeSource, Intermediates
from bridge.graph.sources.containers import ContainerSource
from bridge.graph.sources.dangling import DanglingSource
from bridge.graph.sources.dependencies import DependencySource
from bridge.graph.sources.events import EventSource
from bridge.graph.sources.flow import FlowSource
from bridge.graph.sources.harness import HarnessSource
from bridge.graph.sources.implicit import ImplicitSource
from bridge.graph.sources.imports import ImportSource
from bridge.graph.sources.indirect import IndirectSource
from bridge.graph.sources.inheritance import InheritanceSource
from bridge.graph.sources.injection import InjectionSource
from bridge.graph.sources.looked_up import LookupSource
from bridge.graph.sources.names import NameSource
from bridge.graph.sources.observed import ObservedSource
from bridge.graph.sources.openings import OpeningSource
from bridge.graph.sources.spelled import SpelledSource
from bridge.graph.sources.unexplained import UnexplainedSource
from bridge.graph.sources.unexplained.readers import FileReaderSource
from bridge.graph.sources.unparsed import UnparsedSource
from bridge.semantics.parts import Semantics
from bridge.semantics.recorded.recording import Recording


def sources_of(semantics: Semantics) -> tuple[list[EdgeSource], list[EdgeSource]]:
    """Those for code, and those for the other files and for the names of routes."""
    reader, servers, binder, hierarchy = semantics.reader, semantics.servers, semantics.binder, semantics.hierarchy
    routes = RouteTable(semantics)
    names = NameSource(reader, servers, binder, hierarchy, semantics.overrides)
    between = Intermediates(names)
    harness = HarnessSource(reader, hierarchy)
    requests = RequestTable(routes)
    looked_up = LookupSource(requests)
    sources: list[EdgeSource] = [
        names,
        FlowSource(reader, binder, hierarchy),
        BoundarySource(RpcBoundary(reader, binder, routes.services), reader.caveats),
        BoundarySource(ExportBoundary(reader, binder), reader.caveats),
        BoundarySource(AccessorBoundary(reader, binder, hierarchy), reader.caveats),
        InjectionSource(reader, binder, hierarchy, between),
        ContainerSource(reader, binder, hierarchy),
        IndirectSource(reader, binder, hierarchy, between),
        SpelledSource(reader, binder, hierarchy),
        RequestSource(reader, requests),
        looked_up,
        EventSource(semantics),
        DependencySource(reader, binder, hierarchy),
        ImportSource(reader, servers),
        InheritanceSource(reader.snapshot, semantics.relatives),
        harness,
        DanglingSource(reader, binder, hierarchy),
        # These two take up what nothing else explains, so they follow the sources that find uses.
        UnexplainedSource(reader, binder, hierarchy, looked_up),
        ImplicitSource(hierarchy, semantics.callbacks),
        # After all that read sites through the index, which lacks these files.
        UnparsedSource(reader),
        OpeningSource(reader, hierarchy, semantics.callbacks, routes),
    ]
    return sources, [looked_up, FileReaderSource(reader), harness]


def source_of(semantics: Semantics, recording: Recording) -> ObservedSource:
    """It is asked after all others, and outside what is kept."""
    return ObservedSource(semantics.reader, recording)
