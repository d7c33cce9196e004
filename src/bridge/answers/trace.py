"""`trace`: the shortest call paths from one symbol to another, searched from both ends."""

from collections.abc import Iterator
from itertools import islice

from bridge.query.arrange import arrange, paged
from bridge.graph.sources.names.outgoing import callees_of
from bridge.graph.edges import Use
from bridge.graph.sources.names.incoming import is_call, uses_of
from bridge.answers.callers import code_run_by
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.reading.selectors import checked_selectors, select
from bridge.model.errors import UsageError
from bridge.model.records import CONFIDENCES, Answer, Gap
from bridge.model.symbols import TraceResult
from bridge.verbs import Trace

_MOST_PATHS = 200
_MOST_SYMBOLS = 5000

Hop = tuple[Entity, Use, Entity]
"""A caller, its call and the callee."""


async def trace(query: Query, verb: Trace) -> Answer[TraceResult]:
    texts = checked_selectors(verb.symbols)
    ends = select(query, texts)
    if len(texts) != 2 or len(ends) != 2:
        raise UsageError("trace takes two symbols, FROM and TO, and no glob")
    start, goal = ends[0].entity, ends[1].entity
    if not start or not goal:
        return query.answer([next(end for end in ends if not end.entity).result(TraceResult)])
    # A longer path of sure calls is worth more than a short one through a guess.
    search = _Search(query, start, goal, guesses=False)
    paths = await search.run(verb.depth)
    if not paths and search.skipped_guesses:
        search = _Search(query, start, goal, guesses=True)
        paths = await search.run(verb.depth)
    paths.sort(key=lambda path: sorted((CONFIDENCES.index(use.confidence) for _, use, _ in path), reverse=True))
    if not paths and search.unfollowed:
        names = ", ".join(sorted(search.unfollowed)[:10])
        query.note(
            f"calls that could not be bound were not followed, under {len(search.unfollowed)} names such as {names}"
        )
    sites = [tuple(use.site(callee=callee.id) for _, use, callee in path) for path in paths]
    # A path is kept whole, in its own order, if history keeps any of its steps.
    pages = await arrange(query, verb, sites)
    marked = [{(site.path, site.line, site.column): site for site in page.every} for page in pages]
    kept = [
        tuple(found.get((site.path, site.line, site.column), site) for site in path)
        for path, found in zip(sites, marked, strict=True)
        if found or not path
    ]
    result = TraceResult(
        query=" -> ".join(texts),
        symbol=start.symbol(),
        target=goal.symbol(),
        paths=paged(verb, kept),
        total=len(kept),
        detail=f"more than {_MOST_PATHS} paths are this short" if len(paths) == _MOST_PATHS else "",
        searched_depth=search.depth,
        searched_symbols=len(search.before) + len(search.after),
        exhausted=search.exhausted,
    )
    return query.answer([result])


class _Search:
    def __init__(self, query: Query, start: Entity, goal: Entity, *, guesses: bool) -> None:
        self._query = query
        self._guesses = guesses
        self.before: dict[Entity, list[Hop]] = {start: []}
        """What the start reaches, each with the last hops of its shortest paths."""
        self.after: dict[Entity, list[Hop]] = {goal: []}
        self._ends = start, goal
        self.depth = 0
        self.exhausted = self.skipped_guesses = False
        self.unfollowed: set[str] = set()

    async def run(self, depth: int) -> list[list[Hop]]:
        forward, backward = list(self.before), list(self.after)
        while not (met := [one for one in self.before if one in self.after]) and self.depth < depth:
            if not forward or not backward:
                self.exhausted = True
                break
            if self._query.overdue or len(self.before) + len(self.after) > _MOST_SYMBOLS:
                detail = f"stopped after {self.depth} calls and {len(self.before) + len(self.after)} symbols"
                reason = "timeout" if self._query.overdue else "too_wide"
                self._query.gap(
                    Gap(language="", reason=reason, detail=detail, fix="narrow it with --within or --tests exclude")
                )
                break
            if self._forward_is_cheaper(forward, backward):
                forward = self._visit(self.before, [(hop[2], hop) for hop in await self._calls_from(forward)])
            else:
                backward = self._visit(self.after, [(hop[0], hop) for hop in await self._calls_to(backward)])
            self.depth += 1
        paths = (head + tail for one in met for head in self._heads(one) for tail in self._tails(one))
        return list(islice(paths, _MOST_PATHS))

    def _forward_is_cheaper(self, forward: list[Entity], backward: list[Entity]) -> bool:
        """Going backward misses nothing, since it judges every use of a name, so it wins a tie."""
        lines = sum(one.declaration.end_line - one.declaration.line + 1 for one in forward)
        return lines * 2 < sum(len(self._query.snapshot.holding(one.name)) for one in backward)

    async def _calls_from(self, callers: list[Entity]) -> list[Hop]:
        code = {one: [one] if one == self._ends[0] else await code_run_by(self._query, one) for one in callers}
        found = await callees_of(self._query, {part for parts in code.values() for part in parts})
        self.unfollowed.update(name for callees in found.values() for name in callees.unbound)
        hops = [(one, use, callee) for one, parts in code.items() for part in parts for use, callee in found[part].rows]
        built = [
            (one, use, part)
            for one, use, callee in hops
            if callee.is_type
            for part in await code_run_by(self._query, callee)
        ]
        return hops + built

    async def _calls_to(self, callees: list[Entity]) -> list[Hop]:
        found = await uses_of(self._query, callees, {"call"})
        calls = [
            (use, one) for one, uses in found.items() for use in uses.rows if is_call(one, use) and not use.is_aside
        ]
        # The code of a nested function is also that of the functions around it, as it is going forward.
        return [
            (caller, use, one)
            for use, one in calls
            for caller in dict.fromkeys((use.caller, *use.occurrence.document.around(use.occurrence.offset)))
            if caller in (use.caller, self._ends[0]) or caller.is_callable
        ]

    def _visit(self, known: dict[Entity, list[Hop]], hops: list[tuple[Entity, Hop]]) -> list[Entity]:
        level: dict[Entity, dict[tuple[Entity, Entity], Hop]] = {}
        for reached, hop in hops:
            if hop[1].confidence == "possible" and not self._guesses:
                self.skipped_guesses = True
            elif reached not in known and (reached in self._ends or self._query.scope.admits_symbol(reached)):
                level.setdefault(reached, {}).setdefault((hop[0], hop[2]), hop)
        known |= {reached: list(found.values()) for reached, found in level.items()}
        return list(level)

    def _heads(self, one: Entity) -> Iterator[list[Hop]]:
        if not self.before[one]:
            yield []
        for hop in self.before[one]:
            yield from ([*head, hop] for head in self._heads(hop[0]))

    def _tails(self, one: Entity) -> Iterator[list[Hop]]:
        if not self.after[one]:
            yield []
        for hop in self.after[one]:
            yield from ([hop, *tail] for tail in self._tails(hop[2]))
