"""What depends on a symbol, and what it calls, from every source."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from bridge.base.records import Unseen
from bridge.graph.edges import Edge
from bridge.graph.merge import Incoming, Merge, Outgoing
from bridge.graph.relations import CALLS_AND_VALUES, FAINT, NOTHING, UNREAD, Relation
from bridge.graph.source import EdgeSource, Inquiry, Known, OpenCall, crowds_among
from bridge.index.document import Entity
from bridge.index.tracing import note_file
from bridge.semantics.pacing import all_of, paced
from bridge.semantics.parts import Semantics
from bridge.semantics.scope import Scope

if TYPE_CHECKING:
    from bridge.semantics.recorded.recording import Recording

T = TypeVar("T")
# Enough to keep a server busy while replies are on their way.
_AT_ONCE = 6


class CodeGraph:
    def __init__(self, semantics: Semantics, uses: Callable[[EdgeSource], bool] | None = None) -> None:
        """`uses` picks some of the sources. Only the graph of all is kept."""
        self._semantics = semantics
        self._hierarchy = semantics.hierarchy
        self._uses = uses

    @cached_property
    def _every(self) -> tuple[list[EdgeSource], list[EdgeSource]]:
        # Imported late, since routes bring the parser with them.
        from bridge.graph.assembly import sources_of

        return sources_of(self._semantics)

    @property
    def _sources(self) -> list[EdgeSource]:
        return list(filter(self._uses, self._every[0]))

    @property
    def _of_texts(self) -> list[EdgeSource]:
        return list(filter(self._uses, self._every[1]))

    def cheap(self) -> "CodeGraph":
        """More of its edges stay `possible`, and it lacks calls of a symbol that is handed on as a value."""
        return self._with(lambda source: not source.is_costly)

    def apart(self) -> "CodeGraph":
        return CodeGraph(self._semantics.apart(), self._uses)

    def _with(self, uses: Callable[[EdgeSource], bool]) -> "CodeGraph":
        graph = CodeGraph(self._semantics, uses)
        graph._every = self._every
        return graph

    async def incoming(
        self,
        targets: Iterable[Entity],
        relation: Relation,
        scope: Scope | None = None,
        *,
        as_one: bool = False,
        unseen: bool = False,
    ) -> dict[Entity, Incoming]:
        """A symbol's edges are the same alone and in a batch. Those from the whole tree are kept.

        `as_one` is for who wants what uses any of the targets. A site may then have an edge to only one of those that
        it uses, by preference the one it is bound to, and else an early one. `unseen` is for the symbols that a user
        named: every source is then asked how else they are reached.
        """
        every = dict.fromkeys(targets)
        crowded = crowds_among(every) if as_one else {}
        keeps = (one for one in every if one not in crowded and self._keeps(one))
        alone = list(keeps) if not scope or scope.is_whole else []
        within = () if scope else None
        kept = await _each(alone, lambda one: self._semantics.kept(_incoming, one, relation, within, unseen))
        rest = [one for one in every if one not in kept]
        found = await self.together(rest, relation, scope, as_one=as_one, unseen=unseen) if rest else {}
        return {one: found[one] if one in found else replace(kept[one], edges=[*kept[one].edges]) for one in every}

    async def incoming_in(self, target: Entity, relation: Relation, paths: Sequence[str]) -> Incoming:
        """From some files alone. It is kept too."""
        if self._keeps(target):
            return await self._semantics.kept(_incoming, target, relation, tuple(paths), False)
        return (await self.incoming([target], relation, Scope(self._semantics.reader.snapshot, paths)))[target]

    async def with_observed(
        self,
        recording: "Recording",
        targets: Iterable[Entity],
        relation: Relation,
        scope: Scope | None,
        *,
        unseen: bool,
    ) -> dict[Entity, Incoming]:
        """`incoming`, with the calls that a recording saw. A symbol to whose edges it adds is worked out anew."""
        from bridge.graph.assembly import source_of

        found = await self.incoming(targets, relation, scope, unseen=unseen)
        if not recording.runs:
            return found
        source = source_of(self._semantics, recording)
        if gaining := [one async for one in paced(found) if source.beside(one, found[one].edges)]:
            graph = self._with(lambda _: True)
            graph._every = [*self._every[0], source], self._every[1]
            found |= await graph.together(gaining, relation, scope, as_one=False, unseen=unseen)
        return {one: replace(own, edges=[*map(source.marked, own.edges)]) async for one, own in paced(found.items())}

    def _keeps(self, target: Entity) -> bool:
        """Not of a dependency, a file that is gone, or the tree before a change."""
        reader = self._semantics.reader
        is_present = reader.snapshot.is_file(target.path) and reader.document(target.path) is target.document
        return is_present and not self._uses and self._semantics.servers.sees_the_disk

    async def together(
        self, targets: Iterable[Entity], relation: Relation, scope: Scope | None, *, as_one: bool, unseen: bool
    ) -> dict[Entity, Incoming]:
        """Worked out now, with each site bound once."""
        merges = {target: Merge() for target in targets}
        # A symbol that is passed as a value may be called under another name.
        sought = relation._replace(kinds=relation.kinds | {"read"}) if "call" in relation.kinds else relation
        own = [target for target in merges if _is_code(target) and not target.document.is_external]
        explained = {target: merge.explained for target, merge in merges.items()}
        inquiry = Inquiry(own, sought, scope, crowds_among(own) if as_one else {}, explained)
        outside = inquiry._replace(targets=[target for target in merges if target.document.is_external])
        known = {target: merge.edges.values() for target, merge in merges.items()}
        texts = inquiry._replace(targets=[target for target in merges if not _is_code(target)])
        asking = [(source, outside if source.is_for_dependencies else inquiry) for source in self._sources]
        for source, asked in (*asking, *((source, texts) for source in self._of_texts)):
            if asked.targets and source.kinds & relation.kinds:
                async for claim in paced(await source.incoming(asked, known)):
                    merges[claim.target].add(claim)
        if unseen:
            await self._open(merges)
        return {target: await merge.incoming(relation) async for target, merge in paced(merges.items())}

    async def occurrences(self, gone: Iterable[Entity]) -> list[Edge]:
        """Where the names of an earlier tree's symbols stand in this one, unread by any server."""
        graph = self._with(lambda source: FAINT in source.kinds)
        return [edge for own in (await graph.incoming(gone, UNREAD)).values() for edge in own.edges]

    async def unseen(self, targets: Iterable[Entity]) -> dict[Entity, tuple[Unseen, ...]]:
        """How each is reached besides its calls."""
        return {one: own.unseen for one, own in (await self.incoming(targets, CALLS_AND_VALUES, unseen=True)).items()}

    async def unseen_beside(self, known: Known) -> dict[Entity, tuple[Unseen, ...]]:
        """How each is reached besides these edges."""
        alone = list(filter(self._keeps, known))
        kept = await _each(alone, lambda one: self._semantics.kept(_unseen_beside, one, _Edges(known[one])))
        return kept | await self.opened({one: own for one, own in known.items() if one not in kept})

    async def opened(self, known: Known) -> dict[Entity, tuple[Unseen, ...]]:
        """The same, worked out now."""
        merges = {target: Merge() for target in known}
        for target, merge in merges.items():
            async for edge in paced(known[target]):
                merge.add(edge)
        # A walk's edges have the unexplained occurrences already.
        await self._with(lambda source: FAINT not in source.kinds)._open(merges) if merges else None
        return {target: (await merge.incoming(NOTHING)).unseen async for target, merge in paced(merges.items())}

    async def _open(self, merges: Mapping[Entity, Merge]) -> None:
        known = {target: merge.edges.values() for target, merge in merges.items() if not target.document.is_external}
        code, texts = [one for one in known if _is_code(one)], [one for one in known if not _is_code(one)]
        for source, targets in (
            *((source, code) for source in self._sources),
            *((source, texts) for source in self._of_texts),
        ):
            async for opening in paced(await source.openings(targets, known) if targets else ()):
                merges[opening.target].add(opening)

    async def outgoing(
        self, callers: Iterable[Entity], among: Collection[Entity] | None = None
    ) -> dict[Entity, Outgoing]:
        """Nested functions and a class's methods count as its code. A file's is only what stands outside those."""
        merges = {caller: Merge() for caller in callers}
        known = {caller: merge.edges.values() for caller, merge in merges.items()}
        for source in self._sources if merges else ():
            async for claim in paced(await source.outgoing(list(merges), among, known)):
                if isinstance(claim, OpenCall):
                    merges[claim.caller].add(claim)
                elif among is None or claim.target in among:
                    merges[claim.dependent].add(claim)
        return {caller: await merge.outgoing() async for caller, merge in paced(merges.items())}

    async def onward(self, callees: Collection[Entity]) -> dict[Entity, Outgoing]:
        """`outgoing`, for symbols that were reached by a call. Calling a class runs only its constructor."""
        constructors = await self.constructors(callees)
        code = {one: constructors.get(one, [one]) for one in callees}
        found = await self.outgoing(part for parts in code.values() for part in parts)
        return {one: _joined(one, [found[part] for part in parts]) for one, parts in code.items()}

    async def constructors(self, callees: Iterable[Entity]) -> dict[Entity, list[Entity]]:
        """For each type among them."""
        return await self._hierarchy.constructors(one for one in callees if one.is_type)


def _is_code(target: Entity) -> bool:
    """No server knows a template or the name of a route."""
    return bool(target.language) and target.kind != "route"


class _Edges:
    """Some edges as a key, by what a source may ask of them."""

    def __init__(self, edges: Collection[Edge]) -> None:
        self.edges = edges
        self._gist = frozenset((e.dependent.id, e.site and e.site.key, e.kind, e.confidence, e.through) for e in edges)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Edges) and self._gist == other._gist

    def __hash__(self) -> int:
        return hash(self._gist)

    def __len__(self) -> int:
        return len(self._gist)


async def _incoming(
    semantics: Semantics, target: Entity, relation: Relation, within: Sequence[str] | None, unseen: bool
) -> Incoming:
    """`within` has the paths of a scope, which are none for the whole tree."""
    scope = None if within is None else Scope(semantics.reader.snapshot, within)
    return (await CodeGraph(semantics).together([target], relation, scope, as_one=False, unseen=unseen))[target]


async def _unseen_beside(semantics: Semantics, target: Entity, known: _Edges) -> tuple[Unseen, ...]:
    for edge in known.edges:
        note_file(edge.dependent.path)
        edge.site.document.near(edge.site.offset) if edge.site else None
    return (await CodeGraph(semantics).opened({target: known.edges}))[target]


async def _each(targets: Sequence[Entity], work: Callable[[Entity], Awaitable[T]]) -> dict[Entity, T]:
    found: dict[Entity, T] = {}
    waiting = iter(targets)

    async def take_turns() -> None:
        async for target in paced(waiting):
            found[target] = await work(target)

    await all_of([take_turns] * min(len(targets), _AT_ONCE))
    return found


def _joined(caller: Entity, parts: Sequence[Outgoing]) -> Outgoing:
    edges: list[Edge] = [edge._replace(dependent=caller) for part in parts for edge in part.edges]
    return Outgoing(edges, {n: None for p in parts for n in p.external}, {n: None for p in parts for n in p.unbound})
