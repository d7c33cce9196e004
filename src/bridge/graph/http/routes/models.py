"""The routes that carry a class in their requests or responses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.graph.http.routes.files import candidates
from bridge.graph.http.routes.table import DeclaredRoute, RouteTable
from bridge.index.document import Entity
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.occurrences import Occurrence, find_occurrences

_ALIAS = re.compile(r"""(?:json:|(?:[aA]lias|rename)\s*=\s*|(?:JsonProperty\w*|SerializedName)\()["'](\w+)""")


class Carriage(NamedTuple):
    models: list[Entity]
    """The class, those that extend it, and those with a field of one of these."""
    handlers: dict[Entity, list[DeclaredRoute]]


class Carriers:
    def __init__(self, table: RouteTable, binder: Binder) -> None:
        self._table = table
        self._reader = table.reader
        self._binder = binder
        self._found: dict[Entity, Carriage] = {}
        self._users: dict[Entity, list[Entity]] = {}

    async def of(self, model: Entity) -> Carriage:
        if model not in self._found:
            self._found[model] = await self._carriage(model)
        return self._found[model]

    async def _carriage(self, model: Entity) -> Carriage:
        snapshot = self._reader.snapshot
        files = candidates(snapshot, snapshot.family_of(model.path))
        models, functions = {model: None}, dict[Entity, None]()
        level = [model] if files and not model.is_test else []
        while level:
            await self._load([one for one in level if one not in self._users])
            users = dict.fromkeys(user for one in level for user in self._users[one])
            functions |= {user: None for user in users if user.is_callable and user.path in files}
            level = [user for user in users if user.is_type and user not in models]
            models |= dict.fromkeys(level)
        facts = await self._table.facts({one.path for one in functions})
        handlers = {
            one: [
                DeclaredRoute(one.path, each) for each in facts[one.path].endpoints if _is_of(each.handler.offset, one)
            ]
            for one in functions
            if one.path in facts
        }
        return Carriage(list(models), {one: routes for one, routes in handlers.items() if routes})

    async def _load(self, models: list[Entity]) -> None:
        """What names each in its head: a decorated function, a subclass, or a class with a field of its type."""
        snapshot = self._reader.snapshot
        wanted = [
            (one.name, path)
            for one in models
            for path in snapshot.holding(one.name, snapshot.family_of(one.path))
            if not snapshot.is_test(path)
        ]
        found = await find_occurrences(self._reader, wanted, ("type", "read", "inherit"), None)
        sites = [site for own in found.values() for site in own if _is_in_head(site)]
        bindings = await self._binder.bind(site.place for site in sites)
        self._users |= {one: [] for one in models}
        for site in sites:
            binding = bindings[site.place]
            if binding.gap:
                self._reader.caveats.add(binding.gap)
            for one in (one for one in models if one.name == site.name):
                self._users[one] += [site.caller] if one in binding.symbols or binding.gap else []


def wire_names(field: Entity) -> Iterator[str]:
    """Its own name, that in the other case, and any alias that its declaration gives."""
    yield field.name
    yield re.sub(r"(?<=[a-z\d])_([a-z\d])", lambda found: found[1].upper(), field.name)
    yield re.sub(r"(?<=[a-z\d])([A-Z])", r"_\1", field.name).lower()
    yield from wire_aliases(field)


def wire_aliases(field: Entity) -> list[str]:
    """A Go field's tag stands after its declaration, on the same line."""
    document = field.document
    return _ALIAS.findall(
        document.text(field.part.start, max(field.part.end, document.line_span(field.declaration.line)[1]))
    )


def _is_of(offset: int, function: Entity) -> bool:
    return any(part.offset == offset for part in function.declaration.parts)


def _is_in_head(site: Occurrence) -> bool:
    user = site.caller
    if user.is_type:
        return site.role != "read" or site.offset < user.declaration.body
    return user.is_callable and bool(user.declaration.decorators) and site.offset < user.declaration.body
