"""What the name of a route means where it is looked up."""

from collections.abc import Collection, Iterable, Iterator

from bridge.graph.http.requests.fitting import Destination
from bridge.graph.http.requests.senders import conventions
from bridge.graph.http.requests.table import RequestTable
from bridge.graph.http.routes.files import candidates
from bridge.graph.http.routes.table import route_families
from bridge.graph.http.routes.unread import unread_uses
from bridge.graph.lookups.route_names import NamedRoutes, last_part, last_word, looked_up_by, name_symbol, quoted_names
from bridge.graph.lookups.uses import Lookup, Use, nearest_to, slip_for
from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot
from bridge.languages.frameworks.lookups import name_frameworks
from bridge.syntax.routes.frameworks import frameworks


def route_uses(document: Document, words: Collection[str] | None = None) -> Iterator[Use]:
    for offset, name in quoted_names(document, words):
        if "/" not in name and looked_up_by(document, offset, name):
            yield Use(document, offset, name, "route")


def names_routes_after_handlers(snapshot: Snapshot, path: str) -> bool:
    used = {name for own in candidates(snapshot, snapshot.family_of(path)).values() for name in own}
    return any(frameworks()[name].named_after_handler for name in used)


class RouteLookups:
    def __init__(self, requests: RequestTable) -> None:
        self._requests = requests
        self._reader = requests.routes.reader
        self._named: NamedRoutes | None = None

    async def named(self) -> NamedRoutes:
        if not self._named:
            every = (await self._requests.destinations()).every if route_families(self._reader.snapshot) else ()
            self._named = NamedRoutes(self._reader.snapshot, every)
        return self._named

    async def symbols(self, routes: list[Destination]) -> list[Entity]:
        """A name that is made of the handler's stands for the handler."""
        unnamed = list({one.declared: None for one in routes if not one.declared.endpoint.name})
        served = await self._requests.routes.handlers_of(unnamed)
        found = (served[one.declared].handler if one.declared in served else self._symbol(one) for one in routes)
        return list(dict.fromkeys(filter(None, found)))

    def _symbol(self, route: Destination) -> Entity | None:
        return name_symbol(self._reader.document(route.declared.path), route)

    async def selected(self, name: str) -> list[Entity]:
        named = await self.named()
        longer = (own for own in named.known if own.endswith((f":{name}", f".{name}")))
        ending = [one for own in longer for one in named.known[own]]
        return await self.symbols(named.known.get(name) or ending)

    async def route(self, use: Use) -> list[Lookup]:
        named, path = await self.named(), use.document.path
        if found := await self.symbols(named.exactly(use.name, path)):
            own = found[0].name if use.name.endswith(found[0].name) else use.name
            return [use.part(len(use.name) - len(own), own).means(found)]
        builtins = {name for one in name_frameworks().values() for name in one.builtins.get("route", ())}
        if not named.known or named.perhaps(use.name, path) or last_part(use.name) in builtins:
            return [use.unknown()]
        return [await self._missing(use, named)]

    async def _missing(self, use: Use, named: NamedRoutes) -> Lookup:
        snapshot, name, path = self._reader.snapshot, use.name, use.document.path
        homes = {home for home in _homes(named, named.known) if not snapshot.is_test(home)}
        if use.document.language and snapshot.family_of(path) not in set(map(snapshot.family_of, homes)):
            return use.unknown()
        names = [f".{last_part(own)}" if name.startswith(".") else own for own in named.known]
        spaces = {_space_of(own) for own in named.known}
        # What a file of routes spells may be declared there in a way that is not read.
        is_spelled = any(self._spells(home, last_part(name)) for home in homes & set(snapshot.holding(last_word(name))))
        slip, why = slip_for(name, names), f"no route is named {name}"
        if slip and not is_spelled:
            return use.fails(why, slip)
        if _space_of(name) not in {"", *spaces} and self._is_named_in_code(_space_of(name)):
            return use.unknown()
        is_url = looked_up_by(use.document, use.offset, name) in conventions().redirectors and not _space_of(name)
        outside = await self._outside()
        is_ours = _space_of(name) in spaces - {""} or not (is_url or outside)
        if not is_ours or (is_spelled and not named.loosely(name, path)) or (snapshot.is_test(path) and not homes):
            return use.unknown()
        # What is mounted beside a namespace's routes may add to it.
        beside = _homes(named, (own for own in named.known if _space_of(own) == _space_of(name)))
        may_add = any(self._reader.document(home).has(text.encode()) for home in beside for text in outside)
        is_sure = bool(beside) and not (is_spelled or may_add or await unread_uses(self._reader))
        return use.fails(why, slip or nearest_to(name, names), is_sure=is_sure)

    def _spells(self, path: str, name: str) -> bool:
        document = self._reader.document(path)
        return not all(looked_up_by(document, *_string_at(document, at, name)) for at in document.offsets_of(name))

    def _is_named_in_code(self, space: str) -> bool:
        """Then something that is not read may give the namespace its routes."""
        word = last_word(space)
        documents = map(self._reader.document, self._reader.snapshot.holding(word))
        return any(name == space for document in documents for _, name in quoted_names(document, {word}))

    async def _outside(self) -> set[str]:
        """What is mounted and not found in the tree, as it is written."""
        every = [await self._requests.routes.prefixes(family) for family in route_families(self._reader.snapshot)]
        return {text for one in every for text in one.outside}


def _homes(named: NamedRoutes, names: Iterable[str]) -> set[str]:
    """The files that declare the routes of these names."""
    return {one.declared.path for name in names for one in named.known[name]}


def _string_at(document: Document, offset: int, name: str) -> tuple[int, str]:
    """With the namespaces before it."""
    start, data = offset, document.near(offset)
    while start and data[start - 1] in b".:":
        start = document.word_start(start - 1)
    return start, document.text(start, offset) + name


def _space_of(name: str) -> str:
    return name.rpartition(":")[0] if ":" in name else name.rpartition(".")[0]
