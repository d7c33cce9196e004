"""The routes that lead to symbols. For a symbol that no route file names, nothing is parsed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache

from msgspec.structs import replace

from bridge.base.facts.routing import ANY_METHOD, Endpoint
from bridge.base.records import Route
from bridge.graph.http.routes.files import candidates, facts_of, may_route_to
from bridge.graph.http.routes.table import DeclaredRoute, RouteTable, Served
from bridge.graph.http.routes.views import VIEW_METHODS, is_class_view
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem
from bridge.languages.imports import is_default_export
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.syntax.routes.frameworks import frameworks
from bridge.syntax.routes.values import components


async def routes_to(
    table: RouteTable, symbols: Iterable[Entity], sites: Mapping[Entity, Collection[int]] | None = None
) -> dict[Entity, list[Route]]:
    """`sites` are offsets in a symbol's code. A handler that is written in place there counts if it holds one."""
    suspects, served = await _suspects(table, symbols, sites or {})
    routes: dict[Entity, list[Route]] = defaultdict(list)
    for symbol, found in suspects.items():
        for declared in sorted(found, key=lambda each: (each.path, each.endpoint.offset)):
            if declared.endpoint.handler.inline or served[declared].handler == symbol:
                routes[symbol] += await _rows(table, declared, served[declared])
            elif served[declared].handler == symbol.parent and is_class_view(declared.endpoint):
                routes[symbol] += _for_method(await _rows(table, declared, served[declared]), symbol)
    for symbol in suspects:
        routes[symbol] += await _of_rpcs(table, symbol)
    return {symbol: own for symbol, own in routes.items() if own}


async def declared_for(table: RouteTable, symbols: Iterable[Entity]) -> list[DeclaredRoute]:
    """The routes whose handler is one of the symbols, the class of one, or a class that inherits one."""
    asked = list(symbols)
    suspects, served = await _suspects(table, dict.fromkeys([*asked, *await _heirs(table, asked)]), {})
    own = (
        one
        for symbol, found in suspects.items()
        for one in found
        if served[one].handler in (symbol, symbol.parent) or served[one].view == symbol
    )
    return list(dict.fromkeys(own))


async def _heirs(table: RouteTable, symbols: Iterable[Entity]) -> list[Entity]:
    """The classes that may inherit one as the member which serves a request."""
    snapshot, owners = table.reader.snapshot, list[Entity]()
    for symbol in symbols:
        if symbol.kind == "method" and symbol.name in _serving_members(symbol.language) and (owner := symbol.parent):
            is_extended = candidates(snapshot, snapshot.family_of(symbol.path)) and snapshot.naming(
                "extends", owner.name
            )
            owners += [owner] if is_extended and owner.is_type else []
    below = await table.semantics.hierarchy.descendants(owners)
    return [heir for heirs in below.values() for heir in heirs]


@cache
def _serving_members(language: str) -> frozenset[str]:
    own = [one for one in frameworks().values() if one.class_views and language in one.languages]
    actions = (action for one in own for kind in one.resources.values() for action in kind)
    return frozenset([*VIEW_METHODS, *actions] if own else ())


async def _suspects(
    table: RouteTable, symbols: Iterable[Entity], sites: Mapping[Entity, Collection[int]]
) -> tuple[dict[Entity, list[DeclaredRoute]], dict[DeclaredRoute, Served]]:
    reader = table.reader
    files = {symbol: _files(reader, symbol, bool(sites.get(symbol))) async for symbol in paced(symbols)}
    async for symbol, paths in paced(files.items()):
        if (symbol.is_callable or symbol.is_type) and not symbol.is_test_case:
            homes = await table.computed_homes(reader.snapshot.family_of(symbol.path))
            paths.update(
                path for name in _names(symbol) if homes for path in homes & set(reader.snapshot.holding(name))
            )
    facts = await table.facts({path for paths in files.values() for path in paths})
    suspects = {
        symbol: [
            DeclaredRoute(path, endpoint)
            for path in paths & facts.keys()
            for endpoint in _naming(reader.document(path), facts[path].endpoints, symbol, sites.get(symbol, ()))
        ]
        async for symbol, paths in paced(files.items())
    }
    return suspects, await table.handlers_of([declared for found in suspects.values() for declared in found])


async def _of_rpcs(table: RouteTable, symbol: Entity) -> list[Route]:
    """The HTTP rules of the RPC that a symbol is or serves."""
    reader, services = table.reader, table.services
    rpcs = [symbol] if services.is_in_schema(symbol) else (await services.served_by_each([symbol])).get(symbol, ())
    paths = {one.path for one in rpcs if one.path in candidates(reader.snapshot, reader.snapshot.family_of(one.path))}
    places = {(one.path, one.part.offset) for one in rpcs}
    declared = [
        DeclaredRoute(path, endpoint)
        for path, facts in (await facts_of(reader, sorted(paths))).items()
        for endpoint in facts.endpoints
        if (path, endpoint.handler.offset) in places
    ]
    served = await table.handlers_of(declared)
    own = (each for each in declared if symbol in rpcs or served[each].handler == symbol)
    return [row for each in own for row in await _rows(table, each, served[each])]


def _files(reader: Reader, symbol: Entity, has_sites: bool) -> set[str]:
    snapshot = reader.snapshot
    possible = candidates(snapshot, snapshot.family_of(symbol.path))
    is_decorated = any(one.declaration.decorators for one in _with_view_class(symbol))
    has_actions = symbol.is_type and bool(_serving_members(symbol.language))
    may_stand_in_route = has_sites or is_decorated or has_actions or symbol.declaration.local
    own = possible.keys() & ({symbol.path} if may_stand_in_route else set[str]())
    if not possible or symbol.is_file or reader.languages[symbol.language].is_schema:
        return own
    if _is_controller(symbol):
        return set(possible)
    words = _names(symbol) | ({module_stem(symbol.path)} if is_default_export(symbol) else set[str]())
    holding = possible.keys() & {path for word in words for path in snapshot.holding(word)}
    return own | {path for path in holding if may_route_to(reader, path, _names_in(reader.document(path), symbol))}


def _with_view_class(symbol: Entity) -> list[Entity]:
    return [symbol, symbol.parent] if symbol.name in VIEW_METHODS and symbol.parent else [symbol]


def _is_controller(symbol: Entity) -> bool:
    """Routes name it by a convention, so no search for its name finds them."""
    suffixes = (each.controller_suffix for each in frameworks().values() if symbol.language in each.languages)
    return any(suffix and name.endswith(suffix) for suffix in suffixes for name in _names(symbol))


def _names_in(document: Document, symbol: Entity) -> set[str]:
    targets = _names(symbol) | ({"default"} if is_default_export(symbol) else set[str]())
    return _names(symbol) | {alias.name for alias in document.facts.aliases if alias.target in targets}


def _names(symbol: Entity) -> set[str]:
    """A route names a method or its class."""
    return {symbol.name, symbol.qualifier.rpartition(".")[2]} - {""} if symbol.kind == "method" else {symbol.name}


def _naming(
    document: Document, endpoints: Iterable[Endpoint], symbol: Entity, sites: Collection[int]
) -> Iterable[Endpoint]:
    names = _names_in(document, symbol)
    for endpoint in endpoints:
        handler = endpoint.handler
        if handler.offset < 0:
            written = (handler.controller, *(name.text for name in handler.names))
            if any(names.intersection(components(text)[-1:]) for text in written):
                yield endpoint
        elif document.path == symbol.path:
            start, end = handler.inline or (handler.offset, handler.offset + 1)
            own = _with_view_class(symbol) if is_class_view(endpoint) and not handler.inline else [symbol]
            offsets = (*(part.offset for one in own if not one.is_file for part in one.declaration.parts), *sites)
            is_action = symbol.is_type and is_class_view(endpoint) and not handler.inline and symbol.holds(start)
            if is_action or any(start <= offset < end for offset in offsets):
                yield endpoint


async def _rows(table: RouteTable, declared: DeclaredRoute, served: Served) -> list[Route]:
    return [row for pattern in await table.patterns_of(declared) for row in table.rows_of(declared, pattern, served)]


def _for_method(rows: list[Route], method: Entity) -> list[Route]:
    """A view's `post` serves only POST. Its other methods may serve any request."""
    if method.name not in VIEW_METHODS:
        return rows
    verb = method.name.upper()
    return [replace(row, method=verb, handler=method.id) for row in rows if row.method in (verb, ANY_METHOD)]
