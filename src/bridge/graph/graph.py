"""What depends on a symbol, and what it calls, from every source."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from bridge.base.records import Unseen
from bridge.graph.edges import Edge
from bridge.graph.merge import Incoming, Merge, Outgoing
from bridge.graph.relations import CALLS_AND_VALUES, FAINT, NOTHING, UNREAD, Relation
from bridge.graph.source import EdgeSource, Inquiry, Known, OpenCall, crowds_among
from bridge.index.document import Entity
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.pacing import paced
from bridge.semantics.scope import Scope


class CodeGraph:
    def __init__(self, sources: Sequence[EdgeSource], of_texts: Sequence[EdgeSource], hierarchy: Hierarchy) -> None:
        """Sources are asked in this order, and each sees what those before it found.

        `of_texts` alone are asked about the files that are not code.
        """
        self._sources = sources
        self._of_texts = of_texts
        self._hierarchy = hierarchy

    def cheap(self) -> "CodeGraph":
        """More of its edges stay `possible`, and it lacks calls of a symbol that is handed on as a value."""
        return CodeGraph([source for source in self._sources if not source.is_costly], self._of_texts, self._hierarchy)

    async def incoming(
        self,
        targets: Iterable[Entity],
        relation: Relation,
        scope: Scope | None = None,
        *,
        as_one: bool = False,
        unseen: bool = False,
    ) -> dict[Entity, Incoming]:
        """Ask for a whole batch at once: each site is then bound once.

        `as_one` is for who wants what uses any of the targets. A site may then have an edge to only one of those that
        it uses, by preference the one it is bound to, and else an early one. `unseen` is for the symbols that a user
        named: every source is then asked how else they are reached.
        """
        merges = {target: Merge() for target in targets}
        # A symbol that is passed as a value may be called under another name.
        sought = relation._replace(kinds=relation.kinds | {"read"}) if "call" in relation.kinds else relation
        own = [target for target in merges if target.language and not target.document.is_external]
        inquiry = Inquiry(own, sought, scope, crowds_among(own) if as_one else {})
        outside = inquiry._replace(targets=[target for target in merges if target.document.is_external])
        known = {target: merge.edges.values() for target, merge in merges.items()}
        texts = inquiry._replace(targets=[target for target in merges if not target.language])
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
        graph = CodeGraph([source for source in self._sources if FAINT in source.kinds], (), self._hierarchy)
        return [edge for own in (await graph.incoming(gone, UNREAD)).values() for edge in own.edges]

    async def unseen(self, targets: Iterable[Entity]) -> dict[Entity, tuple[Unseen, ...]]:
        """How each is reached besides its calls."""
        return {one: own.unseen for one, own in (await self.incoming(targets, CALLS_AND_VALUES, unseen=True)).items()}

    async def unseen_beside(self, known: Known) -> dict[Entity, tuple[Unseen, ...]]:
        """How each is reached besides these edges."""
        merges = {target: Merge() for target in known}
        for target, merge in merges.items():
            async for edge in paced(known[target]):
                merge.add(edge)
        await self._open(merges)
        return {target: (await merge.incoming(NOTHING)).unseen async for target, merge in paced(merges.items())}

    async def _open(self, merges: Mapping[Entity, Merge]) -> None:
        known = {target: merge.edges.values() for target, merge in merges.items() if not target.document.is_external}
        code, texts = [one for one in known if one.language], [one for one in known if not one.language]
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


def _joined(caller: Entity, parts: Sequence[Outgoing]) -> Outgoing:
    edges: list[Edge] = [edge._replace(dependent=caller) for part in parts for edge in part.edges]
    return Outgoing(edges, {n: None for p in parts for n in p.external}, {n: None for p in parts for n in p.unbound})
