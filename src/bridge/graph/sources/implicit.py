"""What depends directly on each of a batch of symbols."""

from collections.abc import Collection, Iterator, Sequence

from bridge.binding.hierarchy import Hierarchy
from bridge.graph.sources.imports import importers_of
from bridge.graph.edges import MISMATCHED, THROUGH_OVERRIDE
from bridge.graph.sources.names.incoming import ALL_ROLES, uses_of
from bridge.binding.callbacks import Callbacks
from bridge.graph.chains import Link, links_of
from bridge.search.mentions import lookups_of
from bridge.answers.implementations import relatives_of
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.reading.scope import Scope
from bridge.languages.stubs import stubs_of
from bridge.model.records import Role

_RUNNING: frozenset[Role] = frozenset({"call", "read", "inherit"})


class Dependents:
    def __init__(self, query: Query) -> None:
        self._query = query
        self._hierarchy = query.shared(Hierarchy)
        self._running: dict[Entity, list[Link]] = {}

    async def of_changed(self, entities: Sequence[Entity]) -> dict[Entity, list[Link]]:
        """All that a new signature, name or behaviour can break."""
        query = self._query
        symbols = [entity for entity in entities if not entity.is_file]
        found = await self._links(symbols, ALL_ROLES, None)
        for entity, relatives in (await relatives_of(query, [e for e in symbols if e.is_type or e.is_member])).items():
            named = {link.dependent for link in found[entity] if link.via == "inherit"}
            found[entity] += [
                Link(other, "inherit" if entity.is_type else "override", confidence)
                for other, (depth, confidence) in relatives.items()
                if other not in named and (depth == 1 or not entity.is_type)
            ]
        for entity in symbols:
            found[entity] += [Link(stub, "type") for stub in stubs_of(query.snapshot, entity)]
        for file, uses in (await importers_of(query, [entity for entity in entities if entity.is_file])).items():
            found[file] = [link for use in uses.rows for link in links_of(use)]
        return found

    async def running(self, entities: Sequence[Entity]) -> dict[Entity, list[Link]]:
        """The code that may run each symbol or read its value."""
        missing = [entity for entity in entities if entity not in self._running and not entity.is_file]
        self._running |= await self._links(missing, _RUNNING, None)
        return {entity: self._running.get(entity, []) for entity in entities}

    async def running_in(self, entity: Entity, paths: Sequence[str]) -> list[Link]:
        return (await self._links([entity], _RUNNING, Scope(self._query.snapshot, paths)))[entity]

    async def _links(
        self, entities: Sequence[Entity], roles: Collection[Role], scope: Scope | None
    ) -> dict[Entity, list[Link]]:
        uses = await uses_of(self._query, entities, roles, scope)
        await self._hierarchy.load(self._hierarchy.owner(entity) for entity in entities if entity.is_member)
        found: dict[Entity, list[Link]] = {}
        for entity in entities:
            # A call that does not fit, or is bound to an override, matters only if the symbol's signature may change.
            rows = [
                use
                for use in uses[entity].rows
                if roles == ALL_ROLES or use.reason not in (MISMATCHED, THROUGH_OVERRIDE)
            ]
            links = [link for use in rows for link in links_of(use)]
            is_used = any(use.occurrence.role != "import" for use in rows)
            lookups = lookups_of(self._query, entity, scope, is_used=is_used)
            links += [link for use in lookups for link in links_of(use, "string")]
            found[entity] = [*links, *self._unwritten(entity, is_used=is_used)]
        return found

    def _unwritten(self, entity: Entity, *, is_used: bool) -> Iterator[Link]:
        """Ways to run a symbol that do not name it."""
        if (outer := entity.outer_function) and entity.kind != "field" and not is_used:
            yield Link(outer, "encloses", "possible")
        owner = self._hierarchy.owner(entity) if entity.kind in ("method", "property", "constructor") else None
        if owner and (self._query.shared(Callbacks).runs_unnamed(entity, owner, is_used=is_used)):
            yield Link(owner, "implicit", "possible")
