"""Routes with their whole patterns and their handlers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bridge.base.facts.routing import Endpoint, Handler, Name, RouteFacts, RouterKey
from bridge.base.records import Confidence, Route
from bridge.graph.boundaries.services import Services
from bridge.graph.http.routes.computed.homes import homes_of
from bridge.graph.http.routes.files import candidates, computing_files, facts_of, root_modules
from bridge.graph.http.routes.names import Meaning, RouteNames
from bridge.graph.http.routes.prefixes import Prefixes, prefixes_of
from bridge.graph.http.routes.urls import Pattern, pattern_of
from bridge.graph.http.routes.views import library_members, member_of, rests_on_class
from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.parts import Semantics
from bridge.syntax.routes.frameworks import frameworks


class DeclaredRoute(NamedTuple):
    path: str
    endpoint: Endpoint


class Served(NamedTuple):
    """`handler` is None for one outside the tree, or one that could not be found."""

    handler: Entity | None
    label: str
    confidence: Confidence
    view: Entity | None = None
    """The class that the framework makes an object of, where the handler is its member."""


class RouteTable:
    def __init__(self, semantics: Semantics) -> None:
        self.semantics = semantics
        self.reader = semantics.reader
        self.services = Services(self.reader, semantics.hierarchy)
        self._names = RouteNames(self.reader, semantics.binder)
        self._prefixes: dict[str, Prefixes] = {}
        self._homes: dict[str, frozenset[str]] = {}

    async def prefixes(self, family: str) -> Prefixes:
        if family not in self._prefixes:
            self._prefixes[family] = await self.semantics.kept(prefixes_of, family)
        return self._prefixes[family]

    async def facts(self, paths: Iterable[str]) -> dict[str, RouteFacts]:
        """Of those that may have routes, with what is computed worked out. Most need no other file."""
        snapshot, wanted = self.reader.snapshot, sorted(paths)
        found = await facts_of(
            self.reader, (one for one in wanted if one in candidates(snapshot, snapshot.family_of(one)))
        )
        for path in wanted:
            family = snapshot.family_of(path)
            own = found.get(path, RouteFacts())
            if own.computed or any(map(rests_on_class, own.endpoints)) or path in await self.computed_homes(family):
                evaluated = (await self.prefixes(family)).files
                found |= {path: evaluated[path]} if path in evaluated else {}
        return found

    async def computed_homes(self, family: str) -> frozenset[str]:
        if family not in self._homes:
            is_computing = computing_files(self.reader.snapshot, family)
            self._homes[family] = await self.semantics.kept(homes_of, family) if is_computing else frozenset()
        return self._homes[family]

    async def patterns_of(self, declared: DeclaredRoute) -> list[Pattern]:
        prefixes = await self.prefixes(self.reader.snapshot.family_of(declared.path))
        if declared.path not in prefixes.files:
            return []
        endpoint = declared.endpoint
        framework = frameworks()[endpoint.framework]
        found = prefixes.patterns(RouterKey(declared.path, endpoint.router), endpoint.framework, self.reader.caveats)
        if action := self.reader.document(declared.path).declared_at(endpoint.handler.offset):  # ASP.NET's placeholder
            found = [[replace(each, text=each.text.replace("[action]", action.name)) for each in one] for one in found]
        return list(dict.fromkeys(pattern_of(segments, framework) for segments in found))

    def rows_of(self, declared: DeclaredRoute, pattern: Pattern, served: Served) -> Iterator[Route]:
        endpoint = declared.endpoint
        is_placed = pattern.is_known and not self._is_adrift(declared)
        for method in endpoint.methods:
            yield Route(
                method=method,
                pattern=pattern.text,
                handler=served.label,
                framework=endpoint.framework,
                path=declared.path,
                line=self.reader.document(declared.path).line_of(endpoint.offset),
                confidence=served.confidence if is_placed else "possible",
            )

    def _is_adrift(self, declared: DeclaredRoute) -> bool:
        """What gives it its prefix was not found: its function's caller, or a way to it from the root of the site."""
        snapshot = self.reader.snapshot
        prefixes = self._prefixes[snapshot.family_of(declared.path)]
        above = prefixes.above(RouterKey(declared.path, declared.endpoint.router))
        if any(prefixes.router(one).is_handed and not prefixes.parents.get(one) for one in above):
            return True
        roots = root_modules(snapshot, declared.endpoint.framework)
        is_rooted = any(root in f"/{one.path.rpartition('.')[0]}/" for one in above for root in roots)
        return bool(roots) and not is_rooted and not snapshot.is_test(declared.path)

    async def handlers_of(self, routes: Sequence[DeclaredRoute]) -> dict[DeclaredRoute, Served]:
        meanings = await self._names.meanings(
            (path, name) for path, endpoint in routes for name in endpoint.handler.names
        )
        for meaning in meanings.values():
            if meaning.gap:
                self.reader.caveats.add(meaning.gap)
        served: dict[DeclaredRoute, Served] = {}
        for declared in routes:
            document, handler = self.reader.document(declared.path), declared.endpoint.handler
            if handler.offset >= 0:
                entity = _written_there(document, handler)
                # An RPC's route is served by its implementation, where the tree has one.
                servers = await self.services.servers(entity)
                entity = next((one for one in servers if not one.is_test), entity)
                served[declared] = Served(
                    entity, entity.id, "possible" if servers.get(entity) == "possible" else "resolved"
                )
            else:
                served[declared] = self._named(
                    document,
                    handler,
                    {n: meanings[declared.path, n] for n in handler.names},
                    has_views=frameworks()[declared.endpoint.framework].class_views,
                )
        return await self._with_views(served)

    async def _with_views(self, served: dict[DeclaredRoute, Served]) -> dict[DeclaredRoute, Served]:
        hierarchy = self.semantics.hierarchy
        handlers = (
            (one, own.handler) for one, own in served.items() if frameworks()[one.endpoint.framework].class_views
        )
        around = {one: own if own.is_type else own.parent for one, own in handlers if own}
        views = {one: view for one, view in around.items() if view and view.is_type}
        await hierarchy.load(views.values())
        for declared, view in views.items():
            own, action = served[declared], declared.endpoint.handler.action
            if action and own.handler == view:
                given, _ = library_members(hierarchy, view, frameworks()[declared.endpoint.framework])
                member = member_of(hierarchy, view, action)
                handler = member or view
                own = Served(handler, handler.id, own.confidence if member or action in given else "possible")
            served[declared] = own._replace(view=view)
        return served

    def _named(self, document: Document, handler: Handler, meanings: dict[Name, Meaning], *, has_views: bool) -> Served:
        ours = [meaning for meaning in meanings.values() if meaning.entity and not meaning.entity.is_file]
        if handler.controller:
            ours = [Meaning(self._names.likeliest(document.path, handler.controller, lambda e: e.is_type))]
        code = (each for each in ours if each.entity and (each.entity.is_callable or each.entity.is_type))
        meaning = next(code, next(iter(ours), Meaning()))
        if not (entity := meaning.entity):
            written = handler.controller or next((name.text for name in handler.names), "")
            return Served(None, ".".join(filter(None, (written, handler.action))), "possible")
        if handler.action:
            member = entity.document.entity(f"{entity.declaration.qualified}.{handler.action}")
            if not member:  # It is inherited, or the class does not serve this route after all.
                return Served(entity, entity.id, "resolved" if meaning.is_sure and has_views else "possible")
            entity = member
        return Served(entity, entity.id, "resolved" if meaning.is_sure else "possible")


def _written_there(document: Document, handler: Handler) -> Entity:
    return document.declared_at(handler.offset) or document.enclosing(handler.offset)


@per_snapshot
def route_families(snapshot: Snapshot) -> list[str]:
    families = {snapshot.config.family_of(each.languages[0]) for each in frameworks().values()}
    return [family for family in sorted(families) if candidates(snapshot, family)]


async def declared_routes(table: RouteTable, *, tests: bool) -> tuple[list[DeclaredRoute], list[str]]:
    """With the includes that could not be followed."""
    snapshot = table.reader.snapshot
    declared: list[DeclaredRoute] = []
    unfollowed: list[str] = []
    for family in route_families(snapshot):
        if any(tests or not snapshot.is_test(path) for path in candidates(snapshot, family)):
            prefixes = await table.prefixes(family)
            files = (pair for pair in prefixes.files.items() if tests or not snapshot.is_test(pair[0]))
            declared += [DeclaredRoute(path, each) for path, facts in files for each in facts.endpoints]
            unfollowed += prefixes.unfollowed
    return declared, unfollowed
