"""The ways to a symbol that need no framework's own model."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from bridge.graph.edges import Edge
from bridge.graph.http.requests.senders import named_in_settings
from bridge.graph.http.routes.reverse import routes_to
from bridge.graph.http.routes.table import RouteTable
from bridge.graph.outside import is_used, named_outside
from bridge.graph.source import EdgeSource, Inquiry, Known, Opening
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.binding.callbacks import Callbacks
from bridge.semantics.binding.computed import NameTemplate, lookups_anywhere, lookups_in, own_class_calls
from bridge.semantics.binding.decorators import registering
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_MANIFESTS = frozenset({"pyproject.toml", "setup.cfg", "setup.py", "Procfile"})
# The same form stands in TOML, INI, Python strings and command lines.
_OBJECT = re.compile(r"(?<![\w./:-])([A-Za-z_][\w.]*):([A-Za-z_][\w.]*)")


class OpeningSource(EdgeSource):
    kinds = frozenset({"string"})

    def __init__(self, reader: Reader, hierarchy: Hierarchy, callbacks: Callbacks, routes: RouteTable) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._callbacks = callbacks
        self._routes = routes

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        """Lookups by a pattern that the name fits, in the symbol's own file and those of its class's bases."""
        code = [one for one in inquiry.targets if one.is_callable and one not in inquiry.crowded]
        await self._hierarchy.load(map(self._hierarchy.owner, code))
        edges: list[Edge] = []
        async for target in paced(code):
            for lookup in self._near_lookups(target):
                document = self._reader.document(lookup.path)
                site = Occurrence(document, lookup.offset, f"{lookup.head}*{lookup.tail}", "read")
                if not inquiry.scope or inquiry.scope.admits_at(document, lookup.offset):
                    edges.append(Edge(site.caller, target, "string", "possible", site, "string"))
        return edges

    async def openings(self, targets: Sequence[Entity], known: Known) -> Iterable[Opening]:
        code = [one for one in targets if one.is_callable or one.is_type or one.kind == "property"]
        await self._hierarchy.load([*(one for one in code if one.is_type), *map(self._hierarchy.owner, code)])
        routes = await routes_to(self._routes, code)
        found: list[Opening] = []
        async for target in paced(code):
            own = [Opening(target, "entry_point", f"it serves {r.method} {r.pattern}") for r in routes.get(target, ())]
            calls = [one for one in known[target] if one.kind == "call" and one.confidence != "possible"]
            own += [*self._entries(target), *self._by_language(target, is_called=is_used(target, calls))]
            own += self._lookups(target, is_called=bool(calls))
            own += self._own_constructions(target, known[target])
            # A route's decorator, or its place in a list of routes, is explained already.
            own = own or [*self._decorators(target), *_escapes(target, known[target])]
            found += own or await self._by_name(target, known[target])
        async for target in paced(one for one in targets if one.kind in ("field", "variable", "constant")):
            found += await self._by_name(target, known[target])
        return found

    async def _by_name(self, target: Entity, edges: Collection[Edge]) -> list[Opening]:
        way = await named_outside(self._reader, self._callbacks, target, is_used=is_used(target, edges))
        return [Opening(target, way.reason, way.detail)] if way else []

    def _own_constructions(self, target: Entity, edges: Collection[Edge]) -> Iterator[Opening]:
        built = self._hierarchy.owner(target) if target.kind == "constructor" else target if target.is_type else None
        listed = {"{}:{}".format(*edge.site.place) for edge in edges if edge.site}
        for place in own_class_calls(self._hierarchy.order(built) if built else ()):
            yield from [] if place in listed else [Opening(target, "syntax", f"{place} constructs it without its name")]

    def _entries(self, target: Entity) -> Iterator[Opening]:
        for manifest in manifests_naming(self._reader.snapshot, target):
            yield Opening(target, "entry_point", f"{manifest} names it as an entry point", named_in=manifest)
        if setting := self._middleware_setting(target):
            yield Opening(target, "framework", f"{setting} names it as middleware", named_in=setting)
        if target.is_callable and target.name in self._reader.languages[target.language].entry_names:
            yield Opening(target, "entry_point", "the program runs it as it starts", is_guess=True)
        if target.is_test_case or target.is_setup:
            yield Opening(target, "framework", "the test runner calls it")

    def _middleware_setting(self, target: Entity) -> str | None:
        """The file that lists it, or the class that it makes callable."""
        is_hook = target.kind == "constructor" or target.name in self._reader.languages[target.language].call_methods
        listed = (self._hierarchy.owner(target) if is_hook else None) or target
        return next((path for path, _ in named_in_settings(self._reader, listed)), None)

    def _by_language(self, target: Entity, *, is_called: bool) -> Iterator[Opening]:
        language = self._reader.languages[target.language]
        if target.kind == "method" and language.is_special(target) and target.name not in language.call_methods:
            detail = "the language also calls this through its syntax, and those calls may not be listed"
            yield Opening(target, "syntax", detail)
        elif target.kind == "constructor" and language.implicit_constructor_calls:
            detail = "calls that are not written, as by a subclass's constructor or an enum's constants, are not listed"
            yield Opening(target, "syntax", detail, is_guess=True)
        elif target.kind in ("method", "property") and (
            base := self._callbacks.base_declaring(target, guess=False) or (not is_called and self._unread_base(target))
        ):
            verb = "implements" if self._callbacks.base_declaring(target, guess=False) else "may implement"
            yield Opening(
                target, "framework", f"it {verb} a member of {base}, so code outside the root may call it too"
            )

    def _unread_base(self, member: Entity) -> str | None:
        """A base outside the root that cannot be read, as where a dependency is not installed, and may know it."""
        is_private = member.name.startswith(("_", "#")) or "private" in member.declaration.signature.split()
        return None if is_private else self._callbacks.base_declaring(member) or self._guessed_base(member)

    def _guessed_base(self, member: Entity) -> str | None:
        """One that was taken for a class of ours by its name alone."""
        hierarchy, owner = self._hierarchy, self._hierarchy.owner(member)
        types = hierarchy.order(owner) if owner and self._reader.languages[member.language].virtual else ()
        return next((base.written.base for one in types for base in hierarchy.bases(one) if base.is_guess), None)

    def _near_lookups(self, target: Entity) -> list[NameTemplate]:
        snapshot, owner = self._reader.snapshot, self._hierarchy.owner(target)
        near = dict.fromkeys([target.path, *(one.path for one in (self._hierarchy.order(owner) if owner else ()))])
        return list(lookups_in(snapshot, near, target.name))

    def _lookups(self, target: Entity, *, is_called: bool) -> list[Opening]:
        snapshot, lookups = self._reader.snapshot, self._near_lookups(target)
        if not (lookups or is_called):
            lookups = list(lookups_anywhere(snapshot, target))
        return [Opening(target, "computed_name", str(lookup)) for lookup in lookups]

    def _decorators(self, target: Entity) -> Iterator[Opening]:
        for decorator in registering(self._reader, target):
            yield Opening(target, "framework", f"@{decorator} may register it", is_guess=True)


def _escapes(target: Entity, edges: Collection[Edge]) -> Iterator[Opening]:
    for edge in edges if target.is_callable else ():
        if edge.kind == "read" and edge.site and edge.confidence != "possible":
            place = edge.site.place
            yield Opening(target, "escapes", f"{place.path}:{place.line} hands it on as a value", is_guess=True)


def manifests_naming(snapshot: Snapshot, symbol: Entity) -> list[str]:
    module = "/" + posixpath.splitext(symbol.path)[0].removesuffix("/__init__")
    named = _declared(snapshot).get(symbol.declaration.qualified, ())
    return [manifest for written, manifest in named if module.endswith("/" + written.replace(".", "/"))]


@per_snapshot
def _declared(snapshot: Snapshot) -> dict[str, list[tuple[str, str]]]:
    """By qualified name: each module that is given with it, and the manifest."""
    found: dict[str, list[tuple[str, str]]] = {}
    for path in snapshot.paths:
        if path.rpartition("/")[2] in _MANIFESTS:
            for module, name in _OBJECT.findall(snapshot.setting_text(path)):
                found.setdefault(name, []).append((module, path))
    return found
