"""Uses of a route's name that is gone, as in `reverse`, `url_for` and a template's `url` tag."""

import re

from bridge.features.check.comparison import Comparison, Finding
from bridge.features.check.links import documents_holding
from bridge.graph.http.requests.fitting import Destination
from bridge.graph.http.requests.senders import conventions
from bridge.graph.http.routes.table import route_families
from bridge.graph.lookups.route_names import NamedRoutes, is_held_as_name, last_word, looked_up_by, quoted_names
from bridge.index.document import Document
from bridge.semantics.pacing import paced


async def route_name_findings(comparison: Comparison) -> list[Finding]:
    before, now = comparison.before, comparison.now
    old, new = [NamedRoutes(side.reader.snapshot, (await side.requests.destinations()).every) for side in (before, now)]
    gone = [
        name
        for name, own in (*old.known.items(), *old.vague.items())
        if not {one.declared.path for one in own} <= {one.declared.path for one in _namesakes(new, name)}
    ]
    words = {word for name in gone for word in re.findall(r"\w+", name)[-1:]}
    may_be_elsewhere = bool(words) and await _includes_more(comparison)
    uses: list[tuple[Document, int, str, Destination, bool]] = []
    async for document in paced(await documents_holding(now.reader, words) if words else ()):
        for offset, name in quoted_names(document, words):
            if verdict := _verdict(old, new, document, offset, name):
                uses.append((document, offset, name, verdict[0], verdict[1] and not may_be_elsewhere))
    served = await before.requests.routes.handlers_of(list({route.declared: None for *_, route, _ in uses}))
    return [
        Finding(
            document,
            offset,
            "name",
            _message(name, route, new),
            served[route.declared].handler or before.reader.document(route.declared.path).module,
            is_sure,
        )
        for document, offset, name, route, is_sure in uses
    ]


async def unread_name_findings(comparison: Comparison) -> list[Finding]:
    """A route that we cannot read may have been declared by a string that the change took away."""
    lost: dict[str, Document] = {}
    for old, new in comparison.files:
        if old and comparison.before.lookups.code.frameworks(old.path) and not old.is_test_at(0):
            kept = {name for _, name in quoted_names(new)} if new else set[str]()
            own = (name for at, name in quoted_names(old) if name not in kept and not looked_up_by(old, at, name))
            lost |= dict.fromkeys(own, old)
    words = set(map(last_word, lost)) - {""}
    uses = [
        (document, offset, name)
        async for document in paced(await documents_holding(comparison.now.reader, words) if words else ())
        for offset, name in quoted_names(document, words)
        if name in lost
        and looked_up_by(document, offset, name) in {*conventions().reversers, *conventions().reversing_tags}
    ]
    if not uses:
        return []
    now = NamedRoutes(comparison.now.reader.snapshot, (await comparison.now.requests.destinations()).every)
    message = "no route is known by the name %s, which the change took out of %s"
    return [
        Finding(document, offset, "name", message % (name, lost[name].path), lost[name].module, False)
        for document, offset, name in uses
        if not (now.loosely(name, document.path) or any(regex != ".*" for regex, _ in now.perhaps(name, document.path)))
    ]


def _namesakes(names: NamedRoutes, key: str) -> list[Destination]:
    return names.known.get(key) or names.vague.get(key) or []


def _verdict(
    old: NamedRoutes, new: NamedRoutes, document: Document, offset: int, name: str
) -> tuple[Destination, bool] | None:
    """The route that a string named and no longer does, and whether the framework will surely fail to find it."""
    path = document.path
    if new.exactly(name, path):
        return None
    is_looked_up = bool(looked_up_by(document, offset, name))
    vague_now = new.perhaps(name, path)
    if meant := old.exactly(name, path):
        # The same unknown names were there beside it before, so they did not take its place.
        is_taken = any(regex not in old.vague for regex, _ in vague_now)
        if is_looked_up:
            return meant[0], not is_taken
        is_telling = not name.isalpha() and bool(meant[0].declared.endpoint.name or not name.isidentifier())
        return (meant[0], False) if is_telling or is_held_as_name(document, offset) else None
    if vague := [one for regex, one in old.perhaps(name, path) if regex != ".*"]:
        return (vague[0], False) if is_looked_up and not any(regex != ".*" for regex, _ in vague_now) else None
    # Its namespace is one that we did not see, or it has none, as when a view asks for its own route's name.
    if (meant := old.loosely(name, path)) and not new.loosely(name, path):
        return (meant[0], False) if is_looked_up or is_held_as_name(document, offset) else None
    return None


async def _includes_more(comparison: Comparison) -> bool:
    """Whether the change mounts something that it did not, which may be a dependency's routes of the same names."""
    mounted: list[set[str]] = []
    for side in (comparison.before, comparison.now):
        every = [await side.requests.routes.prefixes(family) for family in route_families(side.reader.snapshot)]
        mounted.append({name for prefixes in every for name in prefixes.outside})
    return bool(mounted[1] - mounted[0])


def _message(name: str, route: Destination, new: NamedRoutes) -> str:
    heirs = (own for own, routes in new.known.items() if any(_is_same(one, route) for one in routes))
    heir = max(heirs, key=len, default="")
    return f"no route is named {name} now; {route.pattern.text} " + (f"is named {heir}" if heir else "had that name")


def _is_same(one: Destination, other: Destination) -> bool:
    return one.pattern == other.pattern and one.declared.endpoint.methods == other.declared.endpoint.methods
