"""A container of providers, as in Spring and NestJS: code asks for a type or a token, and gets what provides it."""

from collections.abc import Iterable, Sequence

from bridge.base.records import Confidence
from bridge.graph.captures import bound_symbols, captured, innermost
from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Entity
from bridge.languages.frameworks import habits_of, may_inject
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class ContainerSource(EdgeSource):
    kinds = frozenset({"call"})

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        edges: list[Edge] = []
        async for target in paced(one for one in inquiry.targets if habits_of(one.language).provider_marks):
            provider = self._hierarchy.owner(target) if target.kind == "constructor" else target
            if provider and (provider.is_type or provider.is_callable):
                asking = await self._by_type(provider) if _is_marked(provider) else []
                asking.extend((site, "dispatch") for site in await self._by_token(provider))
                edges += [Edge(site.caller, target, "call", sure, site, "injection") for site, sure in asking]
        scope = inquiry.scope
        return [edge for edge in edges if not scope or scope.admits_at(edge.written.document, edge.written.offset)]

    async def _by_type(self, provider: Entity) -> list[tuple[Occurrence, Confidence]]:
        document, part = provider.document, provider.part
        made = (
            [] if provider.is_type else list(captured(document, "provided_type", part.start, provider.declaration.body))
        )
        types = [provider] if provider.is_type else await bound_symbols(self._binder, made)
        await self._hierarchy.load(types)
        keys = {key.name: key for one in types for key in self._hierarchy.order(one)}
        asking: list[tuple[Occurrence, Confidence]] = []
        for name in dict.fromkeys([*keys, *(site.name for site in made)]):
            sites = self._written(name, provider, "injected")
            bindings = await self._binder.bind(site.place for site in sites)
            # A dependency's type is known by its name alone.
            sites = [one for one in sites if list(bindings[one.place].symbols[:1]) == [*filter(None, [keys.get(name)])]]
            is_only = bool(sites) and not await self._has_rival(provider, name, keys.get(name))
            for site in (one for one in sites if not provider.holds(one.offset) or one.document is not document):
                if not (qualifier := _qualifier_of(site)):
                    asking.append((site, "dispatch" if is_only or _is_preferred(provider) else "possible"))
                elif qualifier.name in _names_of(provider):
                    asking.extend(((site, "dispatch"), (qualifier, "dispatch")))
        return asking

    async def _has_rival(self, provider: Entity, name: str, key: Entity | None) -> bool:
        heirs = [key, *(await self._hierarchy.descendants([key]))[key]] if key else []
        names = dict.fromkeys([name, *(one.name for one in heirs)])
        makers = [site.caller for each in names for site in self._written(each, provider, "provided_type")]
        return any(one != provider and _is_marked(one) for one in (*heirs, *makers))

    async def _by_token(self, provider: Entity) -> list[Occurrence]:
        """From `{ provide: TOKEN, useClass: Provider }` to each place that asks for the token."""
        offers = self._written(provider.name, provider, "offered", habits_of(provider.language).offering_words)
        bindings = await self._binder.bind(site.place for site in offers)
        asking: list[Occurrence] = []
        for offer in (one for one in offers if provider in bindings[one.place].symbols):
            for token in captured(offer.document, "token", *innermost(offer.document, "offer", offer.offset)):
                meant = await bound_symbols(self._binder, [token])
                is_text = token.document.is_prose(token.offset)
                for site in self._written(token.name, provider, "injected"):
                    if site.document.is_prose(site.offset) == is_text and (
                        is_text or await bound_symbols(self._binder, [site]) == meant
                    ):
                        asking.append(site)
        return asking

    def _written(self, name: str, near: Entity, capture: str, words: Sequence[str] = ("",)) -> list[Occurrence]:
        """Where a name is all of a capture, in the files that hold one of the words."""
        snapshot = self._reader.snapshot
        if not words or not any(map(snapshot.holding, habits_of(near.language).injection_words)):
            return []
        documents = map(self._reader.document, snapshot.holding(name, snapshot.family_of(near.path)))
        return [
            site
            for document in filter(may_inject, documents)
            if any(document.has(word.encode()) for word in words)
            for site in captured(document, capture, 0, document.size)
            if site.name == name
        ]


def _is_marked(one: Entity) -> bool:
    return not habits_of(one.language).provider_marks.isdisjoint(one.marks) and may_inject(one.document)


def _is_preferred(one: Entity) -> bool:
    return not habits_of(one.language).preferring_marks.isdisjoint(one.marks)


def _qualifier_of(site: Occurrence) -> Occurrence | None:
    return next(captured(site.document, "provider_name", *innermost(site.document, "asking", site.offset)), None)


def _names_of(provider: Entity) -> list[str]:
    """Those in its annotations, or else its own with a small first letter."""
    given = captured(provider.document, "provider_name", provider.part.start, provider.part.offset)
    return [site.name for site in given] or [provider.name[:1].lower() + provider.name[1:]]
