"""Classes that serve routes: which requests each takes, by what it declares and what it inherits."""

import re

from msgspec.structs import replace

from bridge.base.facts.routing import ANY_METHOD, Endpoint, RouteFacts
from bridge.graph.http.routes.names import RouteNames, declared_value
from bridge.index.document import Entity
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.pacing import paced
from bridge.syntax.routes.frameworks import Framework, frameworks

VIEW_METHODS = ("get", "post", "put", "patch", "delete", "head", "options")
_MODEL = re.compile(rb"[\s(]*(?:[a-z_]\w*\.)*([A-Z]\w*)\s*\.")


def is_class_view(endpoint: Endpoint) -> bool:
    return frameworks()[endpoint.framework].class_views and not endpoint.handler.action


def rests_on_class(endpoint: Endpoint) -> bool:
    """Whether the handler's class says if there is such a route, or which methods it has."""
    framework = frameworks()[endpoint.framework]
    if endpoint.handler.action:
        return bool(framework.view_bases)
    return framework.methods_from_class and endpoint.methods == (ANY_METHOD,)


def member_of(hierarchy: Hierarchy, view: Entity, name: str) -> Entity | None:
    """Of a class that is loaded."""
    return next(iter(hierarchy.look_up(hierarchy.order(view), name)), None)


def view_methods(endpoint: Endpoint, handler: Entity) -> dict[str, Entity]:
    """Where a class serves a route, its own members that serve it, by HTTP method."""
    is_view = handler.is_type and is_class_view(endpoint)
    members = handler.document.members(handler.declaration.qualified) if is_view else ()
    return {one.name.upper(): one for one in members if one.name in VIEW_METHODS}


def library_members(hierarchy: Hierarchy, view: Entity, framework: Framework) -> tuple[set[str], bool]:
    """Those that the framework's own bases give a class, and whether it has no other base outside the tree."""
    names = [base.document.word_at(base.written.offset) for base in hierarchy.foreign_bases(view)]
    members = {member for name in names for member in framework.view_bases.get(name, ())}
    return members, bool(names) and all(name in framework.view_bases for name in names)


async def narrow_to_classes(files: dict[str, RouteFacts], names: RouteNames, hierarchy: Hierarchy) -> None:
    """Takes out the actions and the methods that a class does not have."""
    views = {
        (path, endpoint): view
        async for path, facts in paced(files.items())
        for endpoint in facts.endpoints
        if rests_on_class(endpoint) and (view := _class_of(names, path, endpoint))
    }
    await hierarchy.load(views.values())
    for path in {path for path, _ in views}:
        every = files[path].endpoints
        narrowed = (_narrowed(hierarchy, one, views[path, one]) if (path, one) in views else one for one in every)
        files[path] = replace(files[path], endpoints=tuple(filter(None, narrowed)))
    for (path, endpoint), view in views.items():
        if endpoint.name.startswith("-") and (stem := _stem_of(hierarchy, view, frameworks()[endpoint.framework])):
            files[path] = _with_stem(files[path], endpoint, stem)


def _stem_of(hierarchy: Hierarchy, view: Entity, framework: Framework) -> str:
    """What the names of its routes start with by default: `order` for `queryset = Order.objects.all()`."""
    value = declared_value(member_of(hierarchy, view, framework.stem_attribute))
    model = _MODEL.match(value.data, *value.span) if value else None
    return model[1].decode().lower() if model else ""


def _with_stem(facts: RouteFacts, endpoint: Endpoint, stem: str) -> RouteFacts:
    """The mount of the class gives it to the actions that are declared there."""
    mounts = {one.parent for one in facts.mounts if one.target in endpoint.handler.names}
    routers = (replace(one, name_prefix=stem) if at in mounts else one for at, one in enumerate(facts.routers))
    endpoints = (replace(one, name=stem + one.name) if one == endpoint else one for one in facts.endpoints)
    return replace(facts, routers=tuple(routers), endpoints=tuple(endpoints))


def _class_of(names: RouteNames, path: str, endpoint: Endpoint) -> Entity | None:
    handler, document = endpoint.handler, names.reader.document(path)
    if handler.offset >= 0:
        found = document.declared_at(handler.offset)
    elif handler.names:
        found = names.imported(path, handler.names[0]) or next(iter(document.members("", handler.names[0].text)), None)
    else:
        found = None
    return found if found and found.is_type else None


def _narrowed(hierarchy: Hierarchy, endpoint: Endpoint, view: Entity) -> Endpoint | None:
    given, is_whole = library_members(hierarchy, view, frameworks()[endpoint.framework])
    if not is_whole:
        return endpoint
    if action := endpoint.handler.action:
        return endpoint if action in given or member_of(hierarchy, view, action) else None
    methods = tuple(name.upper() for name in VIEW_METHODS if member_of(hierarchy, view, name))
    return replace(endpoint, methods=methods or endpoint.methods)
