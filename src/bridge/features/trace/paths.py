"""The shortest call paths from one symbol to another, searched from both ends."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from bridge.base.records import Unseen
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import CALLS
from bridge.index.document import Entity
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

MOST_PATHS = 200
_MOST_SYMBOLS = 5000


class PathSearch:
    def __init__(self, reader: Reader, graph: CodeGraph, start: Entity, goal: Entity, *, guesses: bool) -> None:
        self._reader = reader
        self._graph = graph
        self._guesses = guesses
        self.before: dict[Entity, list[Edge]] = {start: []}
        """What the start reaches, each with the last hops of its shortest paths."""
        self.after: dict[Entity, list[Edge]] = {goal: []}
        self._ends = start, goal
        self.depth = 0
        self.exhausted = self.skipped_guesses = False
        self.unfollowed: set[str] = set()

    async def run(self, depth: int) -> list[list[Edge]]:
        forward, backward = list(self.before), list(self.after)
        while not (met := [one for one in self.before if one in self.after]) and self.depth < depth:
            if not forward or not backward:
                # Past the deadline the servers give nothing, which is not the end of the calls.
                self.exhausted = not self._must_stop()
                break
            if self._must_stop():
                break
            if self._forward_is_cheaper(forward, backward):
                forward = self._visit(self.before, [(hop.target, hop) for hop in await self._calls_from(forward)])
            else:
                backward = self._visit(self.after, [(hop.dependent, hop) for hop in await self._calls_to(backward)])
            self.depth += 1
        paths = (head + tail for one in met for head in self._heads(one) for tail in self._tails(one))
        return list(islice(paths, MOST_PATHS))

    async def unseen(self) -> tuple[Unseen, ...]:
        """Where a search found no path: the ways by which one may still lead to the goal."""
        goal = self._ends[1]
        reached = await self._graph.unseen(self.after if self.exhausted else [goal])
        found = [
            replace(way, detail=f"{one.id}: {way.detail}")
            for one, ways in reached.items()
            for way in ways
            # These start outside the tree, and so not in the first symbol.
            if way.reason != "entry_point" and not one.is_test_case
        ]
        return tuple({way.reason: way for way in reversed(found)}.values())

    def _forward_is_cheaper(self, forward: list[Entity], backward: list[Entity]) -> bool:
        """Going backward misses nothing, since it judges every use of a name, so it wins a tie."""
        lines = sum(one.declaration.end_line - one.declaration.line + 1 for one in forward)
        return lines * 2 < sum(len(self._reader.snapshot.holding(one.name)) for one in backward)

    def _must_stop(self) -> bool:
        reader, seen = self._reader, [*self.before, *self.after]
        what, fix = (
            f"stopped after {self.depth} calls and {len(seen)} symbols",
            "narrow it with --within or --tests exclude",
        )
        if reader.overdue:
            reader.caveats.gap("timeout", what, fix)
        return reader.overdue or len(reader.caveats.capped(seen, _MOST_SYMBOLS, what, fix)) < len(seen)

    async def _calls_from(self, callers: list[Entity]) -> list[Edge]:
        graph = self._graph
        found = await (graph.outgoing(callers) if callers == [self._ends[0]] else graph.onward(callers))
        self.unfollowed.update(name for own in found.values() for name in own.unbound)
        hops = [edge for own in found.values() for edge in own.edges]
        constructors = await graph.constructors(hop.target for hop in hops)
        return hops + [hop._replace(target=part) for hop in hops for part in constructors.get(hop.target, ())]

    async def _calls_to(self, callees: list[Entity]) -> list[Edge]:
        calls = (edge for own in (await self._graph.incoming(callees, CALLS)).values() for edge in own.edges)
        # The code of a nested function is also that of the functions around it, as it is going forward.
        return [
            call._replace(dependent=caller)
            async for call in paced(calls)
            for caller in dict.fromkeys((call.dependent, *call.written.document.around(call.written.offset)))
            if caller in (call.dependent, self._ends[0]) or caller.is_callable
        ]

    def _visit(self, known: dict[Entity, list[Edge]], hops: list[tuple[Entity, Edge]]) -> list[Entity]:
        level: dict[Entity, dict[tuple[Entity, Entity], Edge]] = {}
        for reached, hop in hops:
            if hop.confidence == "possible" and not self._guesses:
                self.skipped_guesses = True
            elif reached not in known and (reached in self._ends or self._reader.scope.admits_symbol(reached)):
                level.setdefault(reached, {}).setdefault((hop.dependent, hop.target), hop)
        known |= {reached: list(found.values()) for reached, found in level.items()}
        return list(level)

    def _heads(self, one: Entity) -> Iterator[list[Edge]]:
        if not self.before[one]:
            yield []
        for hop in self.before[one]:
            yield from ([*head, hop] for head in self._heads(hop.dependent))

    def _tails(self, one: Entity) -> Iterator[list[Edge]]:
        if not self.after[one]:
            yield []
        for hop in self.after[one]:
            yield from ([hop, *tail] for tail in self._tails(hop.target))
