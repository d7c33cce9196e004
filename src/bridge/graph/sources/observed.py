"""The calls that were seen in a recording that still holds."""

from collections.abc import Iterable, Iterator

from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Entity
from bridge.index.recordings.runs import RanCall, numbers_in
from bridge.semantics.binding.judge import MISMATCHED
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.recorded.aging import AgedRun
from bridge.semantics.recorded.places import call_site, site_at
from bridge.semantics.recorded.recording import Recording


class ObservedSource(EdgeSource):
    """A recording is no part of any footprint, so what this finds must not be kept."""

    kinds = frozenset({"call"})

    def __init__(self, reader: Reader, recording: Recording) -> None:
        self._reader = reader
        self._recording = recording
        self._sites: dict[Entity, dict[tuple[str, int], Occurrence]] = {}

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        found = [edge async for target in paced(inquiry.targets) for edge in self.beside(target, known[target])]
        scope = inquiry.scope
        return [edge for edge in found if not scope or scope.admits_at(edge.written.document, edge.written.offset)]

    def beside(self, target: Entity, known: Iterable[Edge]) -> list[Edge]:
        """Those that the known edges lack, or are not sure of."""
        settled = {edge.written.key for edge in known if edge.site and _is_settled(edge)}
        sites = (site for key, site in self._seen(target).items() if key not in settled)
        return [Edge(site.caller, target, "call", "dispatch", site, "observed") for site in sites]

    def marked(self, edge: Edge) -> Edge:
        """A call that was only inferred to arrive says that it was seen to."""
        is_inferred = edge.kind == "call" and edge.confidence == "dispatch" and edge.is_in_code and not edge.reason
        is_seen = is_inferred and edge.site and edge.site.key in self._seen(edge.target)
        return edge._replace(through="observed") if is_seen else edge

    def _seen(self, target: Entity) -> dict[tuple[str, int], Occurrence]:
        if target not in self._sites:
            self._sites[target] = {site.key: site for site in self._sites_of(target)}
        return self._sites[target]

    def _sites_of(self, target: Entity) -> Iterator[Occurrence]:
        for run in self._recording.runs:
            shape = run.shape
            starts = (
                n for n in numbers_in(shape.mask(target)) if n in shape.functions and shape.owners[n] == target.id
            )
            for call in (call for start in starts for call in shape.calls_of.get(start, ())):
                if call.position[0] and self._holds(run, call) and (site := self._site(run, call, target)):
                    yield site

    def _holds(self, run: AgedRun, call: RanCall) -> bool:
        """An edit inside the callee does not undo the call."""
        callee = 1 << call.callee
        both = callee | 1 << call.caller
        if run.shape.outside & both == both and run.holds(both, but=callee):
            return True
        units = (record.unit for record in self._recording.records if record.run is run)
        return any(unit.ran & both == both and run.holds(unit.used, but=callee) for unit in units)

    def _site(self, run: AgedRun, call: RanCall, target: Entity) -> Occurrence | None:
        path, language = run.shape.places[call.caller].path, self._reader.languages[target.language]
        if not (path in self._reader.snapshot.entries and (then := run.document(path))):
            return None
        is_called = target.kind == "constructor" or target.name in language.call_methods
        by_name = target.kind == "property" or (language.is_special(target) and not is_called)
        if (offset := site_at(then, call.position, target, by_name=by_name)) is None:
            return None
        now = self._reader.document(path)
        if then.digest != now.digest:
            old = then.enclosing(offset)
            new = None if old.is_file else now.entity(old.declaration.qualified)
            if not new or _text(old) != _text(new) or not old.part.start <= offset < old.part.end:
                return None
            offset += new.part.start - old.part.start
        return call_site(now, offset, target)


def _is_settled(edge: Edge) -> bool:
    is_sure = edge.kind == "call" and edge.confidence != "possible" and not edge.is_aside
    return is_sure or edge.is_unchecked or edge.reason == MISMATCHED


def _text(entity: Entity) -> str:
    return entity.document.text(entity.part.start, entity.part.end)
