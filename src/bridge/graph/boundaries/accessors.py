"""Calls of the members that a compiler or an annotation generates from a field. They are uses of that field."""

import re
from collections.abc import Collection, Iterable, Sequence

from bridge.graph.boundaries.boundary import Boundary, Crossing, WantedEnds, guess
from bridge.graph.boundaries.origins import Origins
from bridge.index.document import Entity
from bridge.languages.accessors import fields_behind
from bridge.languages.language import Accessor
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class AccessorBoundary(Boundary):
    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        super().__init__(reader)
        self._binder = binder
        self._hierarchy = hierarchy
        self._origins = Origins(reader, binder)

    @property
    def is_present(self) -> bool:
        return True

    async def crossings(self, targets: Sequence[Entity], wanted: WantedEnds) -> Iterable[Crossing]:
        found: list[Crossing] = []
        async for field in paced(targets):
            for accessor in self._reader.languages[field.language].accessors(field):
                if {"call", accessor.role}.intersection(wanted.roles):
                    found += await self._calls(field, accessor, wanted)
        return found

    async def reached_by(self, words: Collection[str], language: str) -> Iterable[Entity]:
        snapshot = self._reader.snapshot
        return [field async for word in paced(words) for field in fields_behind(snapshot, language, word)]

    async def _calls(self, field: Entity, accessor: Accessor, wanted: WantedEnds) -> list[Crossing]:
        family, owner = self._reader.snapshot.family_of(field.path), field.parent
        sites = await self._sites([accessor.name], [family], wanted._replace(roles={"call", "read"}))
        sites = [site for site in sites if _fits(site, accessor)]
        if not sites:
            return []
        types = [owner, *(await self._hierarchy.descendants([owner]))[owner]] if owner else []
        bindings = await self._binder.bind(site.place for site in sites)
        settled = {site: self._is_bound_to(field, owner, bindings[site.place]) for site in sites}
        starts = {site: _chain_start(site) if accessor.is_chained else site for site in sites if settled[site] is None}
        origins = await self._origins.of_receivers(starts.values())
        rivals = {one.parent for one in fields_behind(self._reader.snapshot, field.language, accessor.name)}
        found: list[Crossing] = []
        async for site in paced(sites):
            verdict, binding = settled[site], bindings[site.place]
            if verdict is None:
                origin = self._origin(starts[site], origins.get(starts[site], ""))
                words = {word.removesuffix("Builder") for word in re.findall(r"\w+", origin)}
                is_own = any(one.name in words for one in types)
                is_rival = any(one and one not in types and one.name in words for one in rivals)
                verdict = None if is_own == is_rival else is_own
            use = Occurrence(site.document, site.offset, site.name, accessor.role)
            if verdict and not binding.gap:
                found.append(Crossing(use, field, "generated", is_call=True))
            elif verdict is not False:
                found.append(guess(use, field, "generated", binding)._replace(is_call=True))
        return found

    def _is_bound_to(self, field: Entity, owner: Entity | None, binding: Binding) -> bool | None:
        """None where the server does not settle it."""
        if field in binding.symbols:
            return True
        # A server that runs the generator points at the annotation, or at the type.
        is_near = owner in binding.symbols or any(place.path == field.path for place in binding.local)
        if binding.gap or binding.unbound or is_near:
            return None
        bases = (self._hierarchy.owner(one) for one in binding.symbols if one.kind == "method")
        return any(base and owner and self._hierarchy.extends(owner, base) for base in bases)

    def _origin(self, site: Occurrence, known: str) -> str:
        """With what no server can tell: the type of `this`, and that of a receiver which is generated in turn."""
        receiver, language = site.receiver, site.document.language
        if not receiver or receiver.word in self._reader.languages[language].self_names:
            return " ".join(one.name for one in site.document.around(site.offset) if one.is_type)
        fields = fields_behind(self._reader.snapshot, language, receiver.word) if receiver.is_call else []
        return "\n".join(field.declaration.signature for field in fields) or known


def _fits(site: Occurrence, accessor: Accessor) -> bool:
    if site.call:
        return accessor.role == "call" or site.call.open_ended or site.call.positional == accessor.arity
    return site.document.near(site.offset).endswith(b"::", 0, site.offset)


def _chain_start(site: Occurrence) -> Occurrence:
    """`builder` of `Post.builder().title(a).slug(b)`."""
    while (receiver := site.receiver) and receiver.is_call and receiver.word:
        link = Occurrence(site.document, receiver.offset, receiver.word, "call")
        if not link.receiver or link.name == "build":
            break
        site = link
    return site
