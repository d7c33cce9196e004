"""Uses across a boundary that no server sees. There is one of these sources for each kind of boundary."""

import re
from collections.abc import Collection, Iterable, Sequence

from bridge.graph.boundaries.boundary import Boundary, Crossing, WantedEnds, is_code_of
from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import EdgeSource, Inquiry, Known, Opening
from bridge.index.document import Entity
from bridge.semantics.caveats import Caveats
from bridge.semantics.pacing import paced

_WORD = re.compile(r"\w+")


class BoundarySource(EdgeSource):
    kinds = frozenset({*ROLES, "override", "subtype"})

    def __init__(self, boundary: Boundary, caveats: Caveats) -> None:
        self._boundary = boundary
        self._caveats = caveats

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        if not self._boundary.is_present:
            return ()
        found = await self._boundary.crossings(
            inquiry.targets, WantedEnds(ROLES & inquiry.relation.kinds, inquiry.scope)
        )
        edges = [self._edge(crossing.site.caller, crossing) for crossing in found]
        async for target in paced(inquiry.targets if "override" in inquiry.relation.kinds else ()):
            servers = await self._boundary.implementers(target)
            kind = "subtype" if target.is_type else "override"
            edges += [Edge(one, target, kind, confidence, through="rpc") for one, confidence in servers.items()]
        return edges

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge]:
        if not self._boundary.is_present:
            return ()
        by_path: dict[str, list[Entity]] = {}
        words: dict[str, set[str]] = {}
        async for caller in paced(callers):
            by_path.setdefault(caller.path, []).append(caller)
            code = " ".join(caller.document.text(part.start, part.end) for part in caller.declaration.parts)
            words.setdefault(caller.language, set()).update(_WORD.findall(code))
        reached = [one for language, own in words.items() for one in await self._boundary.reached_by(own, language)]
        targets = [one for one in dict.fromkeys(reached) if among is None or one in among]
        return [
            self._edge(caller, crossing)
            async for crossing in paced(await self._boundary.crossings(targets, WantedEnds({"call"}, None, by_path)))
            for caller in by_path[crossing.site.document.path]
            if is_code_of(caller, crossing.site.offset)
        ]

    async def openings(self, targets: Sequence[Entity], known: Known) -> Iterable[Opening]:
        entrances = await self._boundary.entrances(targets) if self._boundary.is_present else ()
        return [Opening(target, "entry_point", detail) for target, detail in entrances]

    def _edge(self, dependent: Entity, crossing: Crossing) -> Edge:
        site, target, through, confidence, gap, reason, is_call = crossing
        if gap:
            self._caveats.add(gap)
        kind = "call" if is_call else site.role
        return Edge(dependent, target, kind, confidence, site, through, gap.reason if gap else reason)
