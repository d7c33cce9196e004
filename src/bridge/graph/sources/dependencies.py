"""The tree's uses of a dependency's symbol."""

from collections.abc import Iterable

from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES
from bridge.graph.source import EdgeSource, Exclusion, Inquiry, Known
from bridge.index.document import Entity
from bridge.index.modules import module_stem
from bridge.semantics.binding.aliases import names_of, places_of
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.dependencies import Dependencies
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.judge import MISMATCHED, THROUGH_OVERRIDE
from bridge.semantics.binding.occurrences import find_occurrences
from bridge.semantics.binding.shape import arguments_fit, can_name
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class DependencySource(EdgeSource):
    kinds = ROLES
    is_for_dependencies = True

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._binder = binder
        self._dependencies = Dependencies(reader, binder, hierarchy)

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge | Exclusion]:
        return [claim async for target in paced(inquiry.targets) for claim in await self._uses(target, inquiry)]

    async def _uses(self, target: Entity, inquiry: Inquiry) -> list[Edge | Exclusion]:
        reader, language = self._reader, self._reader.languages[target.language]
        built = target.parent if target.kind == "constructor" else None
        names = {module_stem(target.path): None} if target.is_file else names_of(reader, built or target)
        wanted = places_of(reader, target, {target.name: None, **names}, inquiry.scope)
        roles = ROLES & inquiry.relation.kinds & ({"call"} if built else ROLES)
        sites = [
            site for own in (await find_occurrences(reader, wanted, roles, inquiry.scope)).values() for site in own
        ]
        bindings = await self._binder.bind(site.place for site in sites)
        overrides = {} if target.is_type else await self._dependencies.implementers(target)
        claims: list[Edge | Exclusion] = []
        async for site in paced(sites):
            binding = bindings[site.place]
            bound = self._dependencies.bound_to(binding)
            bound += [one.parent for one in bound if one.kind == "constructor" and one.parent and site.name != one.name]
            kind = "call" if target.kind == "property" and site.role in ("read", "write") else site.role
            edge = Edge(site.caller, target, kind, "resolved", site)
            if (
                target in bound
                or built in bound
                or (target.is_file and target.path in (p.path for p in binding.outside))
            ):
                claims.append(edge)
            elif any(one in overrides for one in binding.symbols):
                claims.append(edge._replace(confidence="dispatch", reason=THROUGH_OVERRIDE))
            elif binding.gap:
                reader.caveats.add(binding.gap)
                claims.append(edge._replace(confidence="possible", reason=binding.gap.reason))
            elif binding.unbound and can_name(target, site, language):
                reason = None if arguments_fit(target, site, language) else MISMATCHED
                claims.append(edge._replace(confidence="possible", reason=reason))
            else:
                claims.append(Exclusion(target, site))
        return claims
