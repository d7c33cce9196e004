"""Follows dependents outwards from a change, a level at a time, and counts what it does not follow."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence

from bridge.binding.hierarchy import Hierarchy
from bridge.graph.sources.implicit import Dependents
from bridge.graph.chains import Chain, Link
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.graph.sources.harness import Harness
from bridge.testing.recognition import is_test_case
from bridge.model.records import CONFIDENCES, Gap

# Following a symbol costs about as much as the number of files that hold its name.
_HUB_FILES = 80
_NEAR_HUB_FILES = 25
_HUBS_NAMED = 5
# The effort of a search counts files, since a server's first look at one costs far more than its next.
_EFFORT_OF_A_SECOND_LOOK = 0.03


class Spread:
    def __init__(self, query: Query, *, effort: float, likeliest: bool = False) -> None:
        """With `likeliest`, each symbol keeps the chain that is likeliest to run, rather than the shortest."""
        self.chains: dict[Entity, Chain] = {}
        self.hubs: dict[Entity, None] = {}
        self.beyond: set[Entity] = set()
        """At the last depth, and not followed for that reason."""
        self._query = query
        self._effort = effort
        self._looked_at: set[str] = set()
        self._likeliest = likeliest

    async def run(self, first: Mapping[Entity, Sequence[Link]], depth: int, members: Iterable[Link] = ()) -> None:
        """`first` has the starting symbols with their dependents. `members` of them count as starting symbols too."""
        self.chains |= {entity: Chain(entity) for entity in first}
        start = next(iter(self.chains.values()), None)
        inner = self._extend((start, link) for link in members) if start else []
        links = {entity: [*own] for entity, own in first.items()} | await self._followed(inner)
        frontier = [*(self.chains[entity] for entity in first), *inner]
        harness = self._query.shared(Harness)
        level = 1
        while frontier:
            # However far away a fixture is, its tests are wanted, and finding them asks no server for uses.
            served = await harness.served_by([chain.entity for chain in frontier])
            steps = [(c, link) for c in frontier for link in (*links.get(c.entity, ()), *served[c.entity])]
            frontier = [chain for chain in self._extend(steps) if chain.link and chain.link.leads_on]
            onward = [chain for chain in frontier if not (chain.entity.is_file or is_test_case(chain.entity))]
            links = await self._followed(onward) if level < depth else {}
            if level == depth:
                self.beyond = {chain.entity for chain in onward if not chain.entity.is_test}
            level += 1

    def hub_ids(self, *, every: bool) -> tuple[str, ...]:
        return tuple(hub.id for hub in self.hubs)[: None if every else _HUBS_NAMED]

    def _extend(self, steps: Iterable[tuple[Chain, Link]]) -> list[Chain]:
        """Returns the chains that are new or better."""
        better: dict[Entity, Chain] = {}
        for nearer, link in steps:
            chain, known = nearer.extended(link), self.chains.get(link.dependent)
            if known and not known.link:
                continue
            if known and known.distance == chain.distance:
                chain.uses = known.uses
            if link.use and link.use not in chain.uses[-1:]:
                chain.uses.append(link.use)
            if not known or self._rank(chain) < self._rank(known):
                better[chain.entity] = self.chains[chain.entity] = chain
            elif link.leads_on and known.link and not known.link.leads_on:
                # It keeps its nearer row for the annotation, but the change does run through it.
                better.setdefault(chain.entity, chain)
        return list(better.values())

    def _rank(self, chain: Chain) -> tuple[float, ...]:
        return (chain.cost,) if self._likeliest else (chain.distance, CONFIDENCES.index(chain.confidence), chain.cost)

    async def _followed(self, chains: list[Chain]) -> dict[Entity, list[Link]]:
        """The best first, while the level's share of the effort lasts. A hub is followed only into nearby files."""
        query = self._query
        if chains and query.overdue:
            detail = f"the time ran out at depth {chains[0].distance}"
            query.gap(Gap(language="", reason="timeout", detail=detail, fix="ask again, or raise --timeout"))
            return {}
        # Half is kept for the levels to come.
        reserve = self._effort / 2
        self._looked_at.update(chain.entity.path for chain in chains)
        whole: list[Entity] = []
        links: dict[Entity, list[Link]] = {}
        for chain in sorted(chains, key=lambda chain: (chain.cost, chain.entity.id)):
            entity = chain.entity
            paths = self._paths(entity) if self._effort > reserve and not entity.document.is_minified else None
            if paths is not None and len(paths) <= _HUB_FILES:
                whole.append(entity)
                self._spend(paths)
                continue
            self.hubs[entity] = None
            if paths:
                near = self._nearest(entity, paths)
                links[entity] = await query.shared(Dependents).running_in(entity, near)
                self._spend(near)
        return links | await query.shared(Dependents).running(whole)

    def _spend(self, paths: Sequence[str]) -> None:
        self._effort -= sum(_EFFORT_OF_A_SECOND_LOOK if path in self._looked_at else 1 for path in paths)
        self._looked_at.update(paths)

    def _paths(self, entity: Entity) -> Sequence[str]:
        if entity.declaration.local and not entity.is_member:
            return [entity.path]
        owner = self._query.shared(Hierarchy).owner(entity) if entity.kind == "constructor" else None
        return self._query.snapshot.holding((owner or entity).name)

    def _nearest(self, entity: Entity, paths: Sequence[str]) -> list[str]:
        owner = self._query.shared(Hierarchy).owner(entity) if entity.is_member else None
        knowing = set(self._query.snapshot.holding(owner.name) if owner else paths).intersection(paths)
        ranked = sorted(
            knowing | {entity.path}, key=lambda path: (-len(posixpath.commonpath([path, entity.path])), path)
        )
        return ranked[:_NEAR_HUB_FILES]


def members_of(query: Query, entity: Entity) -> list[Entity]:
    """The code of a type, or the symbols of a file."""
    if entity.is_file:
        return [one for one in entity.document.entities() if one.kind != "field" and not one.outer_function]
    if not entity.is_type:
        return []
    # Go, Rust and C++ declare methods outside the type, even in other files.
    snapshot, hierarchy = query.snapshot, query.shared(Hierarchy)
    elsewhere = query.traits(entity.language).typed
    paths = {entity.path, *(snapshot.holding(entity.name) if elsewhere else ())}
    declared = (one for path in sorted(paths) for one in snapshot.document(path).entities())
    code = (one for one in declared if one.kind in ("method", "property") and one.qualifier.endswith(entity.name))
    return [one for one in code if hierarchy.owner(one) == entity]
