"""Selectors, with those that the index alone cannot answer: routes, inherited members and dependencies' symbols."""

import re
from collections.abc import Awaitable, Callable

from bridge.base.verbs import Texts
from bridge.index.document import Entity
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.dependencies import Dependencies
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.libraries import LibraryClasses
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.selectors import Reading, Selected, checked_selectors, read, selected_by

_MEMBER = re.compile(r"(?P<owner>.+?)(?:\.|::|#|->)(?P<name>[\w$]+)(?:\(\))?(?P<place> in .+)?")
_DOTTED = re.compile(r"[\w$]+(?:(?:\.|::|#|/)[\w$]+)*(?:\(\))?")
_URL = re.compile(r"(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) +)?((?:https?:/)?/\S*)", re.IGNORECASE)
_ROUTE = re.compile(r"(?:(.+)::)?route:(\S+)")
_CANDIDATES = 20

HandlersAt = Callable[[str, str], Awaitable[list[Entity]]]
"""What serves a method, which may be empty, and a URL."""
RoutesNamed = Callable[[str], Awaitable[list[Entity]]]


class Selection:
    def __init__(
        self, reader: Reader, binder: Binder, hierarchy: Hierarchy, handlers_at: HandlersAt, routes_named: RoutesNamed
    ) -> None:
        self._routes_named = routes_named
        self._handlers_at = handlers_at
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy

    async def read(self, text: str) -> Reading:
        """A URL means its handler, unless it is a path in the tree too."""
        reader, url = self._reader, _URL.fullmatch(text)
        if route := _ROUTE.fullmatch(text):
            named = [one for one in await self._routes_named(route[2]) if route[1] in (None, one.path)]
            return Reading(named, detail="no route has that name; `routes` lists them")
        if not url or (not url[1] and url[2].startswith(tuple(map(str, reader.snapshot.roots.folders)))):
            return read(reader, text)
        if handlers := await self._handlers_at((url[1] or "").upper(), url[2]):
            return Reading(handlers)
        if url[1] or "://" in text:
            return Reading(detail="no route with a handler in this tree serves that URL; `routes` lists them")
        return read(reader, text)

    async def declared(self, selectors: Texts, *, paths: bool = False) -> list[Selected]:
        """One entry per selector, and one per match of a glob. With `paths`, a folder or any file is an answer too."""
        readings = [(text, await self.read(text)) async for text in paced(checked_selectors(selectors))]
        return [one for text, reading in readings for one in selected_by(self._reader, text, reading, paths=paths)]

    async def select(self, selectors: Texts, *, external: bool = False) -> list[Selected]:
        """As `declared`, with inherited members. With `external`, a symbol of a dependency is an answer too."""
        selected: list[Selected] = []
        async for one in paced(await self.declared(selectors)):
            found = await self.beyond_the_index(one.query, external=external) if one.status == "not_found" else []
            if found[1:]:
                selected.append(Selected(one.query, "ambiguous", others=found[:_CANDIDATES]))
            else:
                selected.append(Selected(one.query, "ok", found[0]) if found else one)
        return selected

    async def beyond_the_index(self, text: str, *, external: bool) -> list[Entity]:
        """For a selector that fits no declaration of the tree."""
        dependencies = Dependencies(self._reader, self._binder, self._hierarchy)
        if member := _MEMBER.fullmatch(text):
            owners = [
                one for one in read(self._reader, member["owner"] + (member["place"] or "")).matches if one.is_type
            ]
            await self._hierarchy.load(owners)
            found = [each for one in owners for each in self._inherited(one, member["name"])]
            if owners:
                return [one for one in dict.fromkeys(found) if external or not one.document.is_external]
        if not (external and _DOTTED.fullmatch(text)) or self._reader.snapshot.language_of(text):
            return []
        found = await dependencies.named(re.findall(r"[\w$]+", text))
        if dependencies.gap and not found:
            self._reader.caveats.note(f"{text} was not looked for in the dependencies: {dependencies.gap.detail}")
        if dependencies.gap and dependencies.gap.reason == "timeout":
            self._reader.caveats.add(dependencies.gap)
        return found

    def _inherited(self, owner: Entity, name: str) -> list[Entity]:
        hierarchy = self._hierarchy
        order = hierarchy.order(owner)
        if own := hierarchy.look_up(order, name) or [m for up in order for m in hierarchy.members(up, name)][-1:]:
            return own
        bases = (self._binder.dependency_at(base.outside) for base in hierarchy.foreign_bases(owner) if base.outside)
        installed = (base for base in bases if base and base.document.is_external)
        return next(
            filter(None, (LibraryClasses(self._reader).members(base, name) for base in installed)), list[Entity]()
        )
