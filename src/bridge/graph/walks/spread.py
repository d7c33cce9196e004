"""Follows dependents outwards from a change, a level at a time, and counts what it does not follow."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence

from bridge.base.records import CONFIDENCES
from bridge.graph.edges import Edge
from bridge.graph.http.requests.gaps import is_about_untested_clients, is_untested_client
from bridge.graph.walks.chains import Chain, with_holders
from bridge.graph.walks.dependents import Dependents
from bridge.index.document import Entity
from bridge.index.generated import is_bundled
from bridge.semantics.binding.judge import UNLIKELY
from bridge.semantics.pacing import paced

# Following a symbol costs about as much as the number of files that hold its name.
_WHOLE_FILES = 500
_HUB_FILES = 80
_NEAR_HUB_FILES = 25
_HUBS_NAMED = 5
# The effort of a search counts files, since a server's first look at one costs far more than its next.
_EFFORT_OF_A_SECOND_LOOK = 0.03


def steps_past_class(chain: Chain) -> int:
    """How far it has gone beyond a class that only may run the change without naming it."""
    steps = enumerate(chain.steps())
    return max((n for n, step in steps if step.edge and step.edge.kind == "implicit"), default=0)


def _is_code_file(entity: Entity) -> bool:
    """Its top-level code has no callers, while a template has readers."""
    return entity.is_file and bool(entity.language)


def _may_only_replace(edge: Edge) -> bool:
    """A keyword with a function's name can put something in its place, as a patch does, but does not run it."""
    is_guess = edge.confidence == "possible" and edge.kind == "read" and not (edge.through or edge.is_unchecked)
    return is_guess and edge.target.kind == "function" and bool(edge.site and edge.site.is_keyword)


def has_users(entity: Entity) -> bool:
    """Whether a walk looks for them. A bundle's code is a copy, whose original it follows instead."""
    return not (_is_code_file(entity) or entity.is_test_case or (entity.language and is_bundled(entity.document)))


def is_hub(dependents: Dependents, entity: Entity) -> bool:
    return len(_paths(dependents, entity)) > _HUB_FILES


def _effort_of(files: int, *, new: int) -> float:
    return new + _EFFORT_OF_A_SECOND_LOOK * (files - new)


def _paths(dependents: Dependents, entity: Entity) -> Sequence[str]:
    if entity.declaration.local and not entity.is_member:
        return [entity.path]
    owner = dependents.hierarchy.owner(entity) if entity.kind == "constructor" else None
    return dependents.reader.snapshot.holding((owner or entity).name)


class Spread:
    def __init__(
        self,
        dependents: Dependents,
        *,
        effort: float,
        likeliest: bool = False,
        is_sample: bool = False,
        sure_first: bool = False,
    ) -> None:
        """With `likeliest` it seeks tests: each symbol keeps the chain that is likeliest to run, not the shortest.

        With `sure_first`, that is a sure one wherever there is one.
        A sample keeps to its effort in a small tree too, and its caller says what was not followed.
        """
        self.chains: dict[Entity, Chain] = {}
        self.hubs: dict[Entity, None] = {}
        self.beyond: set[Entity] = set()
        """At the last depth, and not followed for that reason."""
        self.followed: dict[Entity, list[Edge]] = {}
        """The edges to each symbol whose users were looked for."""
        self._dependents = dependents
        self._reader = dependents.reader
        self._effort = effort
        self._looked_at: set[str] = set()
        self._likeliest = likeliest
        self._is_sample = is_sample
        self._sure_first = sure_first
        self._room: float = _WHOLE_FILES
        """For following whole levels, in files. The effort is spent only once a level has not fitted."""

    async def run(self, first: Mapping[Entity, Sequence[Edge]], depth: int, members: Iterable[Entity] = ()) -> None:
        """`first` has the starting symbols with their dependents. `members` of the first start too."""
        self.chains |= {entity: Chain(entity) for entity in first}
        start = next(iter(self.chains.values()), None)
        inner = await self._extend((start, Edge(one, start.entity, "member")) for one in members) if start else []
        edges = {entity: [*own] for entity, own in first.items()} | await self._followed(inner)
        frontier = [*(self.chains[entity] for entity in first), *inner]
        level = 1
        while frontier:
            # However far away a fixture is, its tests are wanted.
            served = await self._dependents.served([chain.entity for chain in frontier])
            own = {c.entity: [*with_holders((*edges.get(c.entity, ()), *served[c.entity]))] for c in frontier}
            self.followed |= {one: found for one, found in own.items() if one in edges or _is_code_file(one)}
            steps = (
                (chain, edge)
                for chain in frontier
                for edge in own[chain.entity]
                if not self._leads_nowhere(chain, edge)
            )
            frontier = [chain for chain in await self._extend(steps) if chain.leads_on]
            onward = [chain for chain in frontier if has_users(chain.entity)]
            edges = await self._followed(onward) if level < depth else {}
            if level == depth:
                self.beyond = {chain.entity for chain in onward if not chain.entity.is_test}
            level += 1
        if self._likeliest and not self._is_sample:
            self._reader.caveats.withdraw(is_about_untested_clients)
        if self.hubs and not self._is_sample:
            detail = f"the users of {len(self.hubs)} symbols on the way, such as {next(iter(self.hubs))}, were too many"
            self._reader.caveats.gap("too_wide", f"{detail} to follow in full", "ask about those, which `hubs` names")

    def _leads_nowhere(self, chain: Chain, edge: Edge) -> bool:
        # Following its values has shown that something else is meant there.
        if edge.reason == UNLIKELY and edge.through == "flow":
            return True
        if self._likeliest and chain.edge and _may_only_replace(edge):
            return True
        is_over_http = self._likeliest and (edge.through == "http" or chain.is_over_http)
        return is_over_http and is_untested_client(self._reader, edge.dependent.path)

    def hub_ids(self, *, every: bool) -> tuple[str, ...]:
        return tuple(hub.id for hub in self.hubs)[: None if every else _HUBS_NAMED]

    async def _extend(self, steps: Iterable[tuple[Chain, Edge]]) -> list[Chain]:
        """Returns the chains that are new or better."""
        better: dict[Entity, Chain] = {}
        async for nearer, edge in paced(steps):
            chain, known = nearer.extended(edge), self.chains.get(edge.dependent)
            if known and not known.edge:
                continue
            if known and known.distance == chain.distance:
                chain.uses = known.uses
            if edge.site:
                chain.uses.append(edge)
            is_best = not known or self._rank(chain) < self._rank(known)
            if is_best:
                self.chains[chain.entity] = chain
            # It may keep its row for a nearer annotation, while the change does run through it in another way.
            if is_best or (known and chain.leads_on and not known.leads_on):
                other = better.get(chain.entity)
                if not other or (chain.leads_on, is_best) > (other.leads_on, False):
                    better[chain.entity] = chain
        return list(better.values())

    def _rank(self, chain: Chain) -> tuple[float, ...]:
        if self._likeliest:
            return self._sure_first and chain.confidence == "possible", chain.cost
        return (
            steps_past_class(chain),
            chain.distance,
            chain.via != "dangling",
            CONFIDENCES.index(chain.confidence),
            chain.cost,
        )

    async def _followed(self, chains: list[Chain]) -> dict[Entity, list[Edge]]:
        """All, while they fit. From then on the best, with a share of the effort, and a hub only into nearby files."""
        if not (chains and self._dependents.has_time()):
            return {}
        entities = [chain.entity for chain in sorted(chains, key=lambda chain: (chain.cost, chain.entity.id))]
        self._looked_at.update(entity.path for entity in entities)
        if not self._is_sample and (self._dependents.is_walked_whole or await self._fit(entities)):
            return await self._dependents.running_any(entities)
        # Half is kept for the levels to come.
        reserve = self._effort / 2
        whole: list[Entity] = []
        near: dict[Entity, list[str]] = {}
        async for entity in paced(entities):
            paths = _paths(self._dependents, entity) if self._effort > reserve else None
            if paths is not None and len(paths) <= _HUB_FILES:
                whole.append(entity)
                self._spend(paths)
                continue
            self.hubs[entity] = None
            if paths:
                near[entity] = self._nearest(entity, paths)
                self._spend(near[entity])
        return await self._dependents.running_any(whole) | await self._dependents.running_in(near)

    async def _fit(self, level: list[Entity]) -> bool:
        """Whether there is room for all, which they then take. A file that declares a name seldom uses it much."""
        seen: set[str] = set()
        async for entity in paced(level):
            if self._room <= 0:
                return False
            paths = _paths(self._dependents, entity)
            new = set(paths).difference(self._looked_at, seen, self._reader.snapshot.naming("declares", entity.name))
            self._room -= _effort_of(len(paths), new=len(new))
            seen |= new
        if self._room > 0:
            self._looked_at |= seen
        return self._room > 0

    def _spend(self, paths: Sequence[str]) -> None:
        self._effort -= _effort_of(len(paths), new=len(set(paths) - self._looked_at))
        self._looked_at.update(paths)

    def _nearest(self, entity: Entity, paths: Sequence[str]) -> list[str]:
        owner = self._dependents.hierarchy.owner(entity) if entity.is_member else None
        knowing = set(self._reader.snapshot.holding(owner.name) if owner else paths).intersection(paths)
        declaring = set(self._reader.snapshot.naming("declares", entity.name))

        def distance(path: str) -> tuple[int, bool, str]:
            return -len(posixpath.commonpath([path, entity.path])), path in declaring, path

        return sorted(knowing | {entity.path}, key=distance)[:_NEAR_HUB_FILES]
