"""A provider that is named where it is wanted, as in `Depends(get_user)`. The framework calls it for that code."""

from collections.abc import Collection, Iterable, Sequence

from bridge.base.records import weakest
from bridge.graph.captures import bound_symbols, captured
from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Intermediates, Known, OpenCall
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks import habits_of, may_inject
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class InjectionSource(EdgeSource):
    kinds = frozenset({"call"})

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy, between: Intermediates) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy
        self._between = between

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        edges: list[Edge] = []
        async for target in paced(inquiry.targets):
            if self._is_in_use(target.language):
                edges += await self._by_name(target, known[target], inquiry)
        scope = inquiry.scope
        return [edge for edge in edges if not scope or scope.admits_at(edge.written.document, edge.written.offset)]

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge | OpenCall]:
        """What a function's own head asks for, in place or through an alias."""
        edges: list[Edge] = []
        async for caller in paced(one for one in callers if one.is_callable and self._is_in_use(one.language)):
            document, start, end = caller.document, caller.part.start, caller.declaration.body
            own = list(captured(document, "provider", start, end)) if may_inject(document) else []
            bindings = await self._binder.bind(site.place for site in own)
            for site in own:
                edges += [
                    Edge(caller, one, "call", "resolved", site, "injection")
                    for one in bindings[site.place].symbols
                    if one.is_callable or one.is_type
                ]
            aliases = [site for site in captured(document, "asked_type", start, end) if self._may_be_alias(site)]
            bindings = await self._binder.bind(site.place for site in aliases)
            for site in aliases:
                for alias in (one for one in bindings[site.place].symbols if _is_alias(one)):
                    named = await bound_symbols(
                        self._binder, captured(alias.document, "provider", alias.part.start, alias.part.end)
                    )
                    code = (one for one in named if one.is_callable or one.is_type)
                    edges += [Edge(caller, one, "call", "dispatch", site, "injection") for one in code]
        return edges

    def _is_in_use(self, language: str) -> bool:
        return _is_written(self._reader.snapshot, language)

    def _may_be_alias(self, site: Occurrence) -> bool:
        return any(map(_is_alias, self._reader.named(site.name, site.document.path)))

    async def _by_name(self, target: Entity, known: Iterable[Edge], inquiry: Inquiry) -> list[Edge]:
        """It spreads from each `Depends(target)` through the variables that hold that."""
        is_called_object = target.name in self._reader.languages[target.language].call_methods
        if (target.kind == "constructor" or is_called_object) and (owner := self._hierarchy.owner(target)):
            uses = [use for use in await self._between.uses_of(owner) if (use.kind == "call") == is_called_object]
            for made in filter(None, [_holder(use.written) for use in uses] if is_called_object else ()):
                uses += await self._between.uses_of(made)
            edges = [_injected(use, target) for use in uses if _names_provider(use)]
        elif target.is_callable or target.is_type:
            # An alias outside the scope may serve code inside it.
            uses = (
                await self._between.uses_of(target)
                if inquiry.scope and not inquiry.scope.is_whole and self._is_beside_injection(target)
                else known
            )
            edges = [use._replace(kind="call", through="injection") for use in uses if _names_provider(use)]
        else:
            return []
        waiting, seen = list(edges), set[Entity]()
        while waiting:
            step = waiting.pop()
            for holder in [one for one in await self._served_by(step.written) if one not in seen]:
                seen.add(holder)
                for use in await self._between.uses_of(holder):
                    site, edge = use.written, _injected(use, target, step)
                    if site.document.is_captured("included", site.offset) or site.role == "write":
                        continue
                    if use.dependent.is_callable and (holder.is_member or site.offset < use.dependent.declaration.body):
                        edges.append(edge)
                    waiting.append(edge)
        return edges

    def _is_beside_injection(self, target: Entity) -> bool:
        snapshot = self._reader.snapshot
        holding = set(snapshot.holding(target.name))
        return any(holding.intersection(snapshot.holding(word)) for word in habits_of(target.language).injection_words)

    async def _served_by(self, site: Occurrence) -> list[Entity]:
        """The routers that the call around a site includes, or else the variable that it is assigned to."""
        document = site.document
        for start, end in document.spans_of("inclusion"):
            if start <= site.offset < end:
                return await bound_symbols(self._binder, captured(document, "included", start, end))
        return [holder] if (holder := _holder(site)) else []


@per_snapshot
def _is_written(snapshot: Snapshot, language: str) -> bool:
    habits = habits_of(language)
    words = () if habits.provider_marks else habits.injection_words
    paths = (one for word in words for one in snapshot.holding(word) if snapshot.language_of(one) == language)
    return any(document.spans_of("provider") for document in filter(may_inject, map(snapshot.document, paths)))


def _names_provider(use: Edge) -> bool:
    site = use.site
    return bool(site and may_inject(site.document) and site.document.is_captured("provider", site.offset))


def _injected(use: Edge, target: Entity, *steps: Edge) -> Edge:
    confidence = "dispatch"
    for step in (use, *steps):
        confidence = weakest(confidence, step.confidence)
    return Edge(use.dependent, target, "call", confidence, use.site, "injection", use.reason)


def _holder(site: Occurrence) -> Entity | None:
    holder = next(site.document.around(site.offset), None)
    return holder if holder and _is_variable(holder) else None


def _is_variable(one: Entity) -> bool:
    return one.kind in ("variable", "constant", "field", "type")


def _is_alias(one: Entity) -> bool:
    return _is_variable(one) and may_inject(one.document)
