"""The uses of a file that is itself a component: its tags, and its name as a value."""

import posixpath
import re
from collections.abc import Iterable

from bridge.base.records import Role
from bridge.base.source import Place
from bridge.base.spans import in_spans
from bridge.graph.edges import Edge
from bridge.graph.source import Exclusion, Inquiry
from bridge.index.document import Entity
from bridge.languages.imports import DEFAULT, imports_of
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.occurrences import Occurrence, find_occurrences
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope

_ROLES: frozenset[Role] = frozenset({"call", "read", "type"})


class ComponentTags:
    kinds = _ROLES

    def __init__(self, reader: Reader, binder: Binder) -> None:
        self._reader = reader
        self._binder = binder

    async def incoming(self, inquiry: Inquiry) -> Iterable[Edge | Exclusion]:
        languages = self._reader.snapshot.config.languages
        files = [one for one in inquiry.targets if one.is_file and languages[one.language].components]
        if not files:
            return ()
        sites = [(file, site) async for file in paced(files) for site in await self._candidates(file, inquiry.scope)]
        sites = [(file, site) for file, site in sites if site.role in inquiry.relation.kinds]
        bindings = await self._binder.bind(site.place for _, site in sites)
        # From a tag, a server may lead only to the import, or to the type of all components. The module says which.
        vague = {
            site.place: place for _, site in sites if _is_vague(bindings[site.place]) and (place := _module_of(site))
        }
        imported = await self._binder.bind(vague.values())
        bindings |= {site: imported[place] for site, place in vague.items()}
        claims: list[Edge | Exclusion] = []
        async for file, site in paced(sites):
            binding, edge = bindings[site.place], Edge(site.caller, file, site.role, "possible", site)
            named = [one.path for one in binding.symbols if one.name == DEFAULT]
            if file.path in (*named, *(place.path for place in binding.local)) and site.document.path != file.path:
                claims.append(edge._replace(confidence="resolved"))
            elif binding.gap:
                self._reader.caveats.add(binding.gap)
                claims.append(edge._replace(reason=binding.gap.reason))
            elif binding.unbound or not (binding.symbols or self._is_another(file, binding.local, binding.outside)):
                claims.append(edge)
            else:
                claims.append(Exclusion(file, site))
        return claims

    def _is_another(self, file: Entity, *found: Iterable[Place]) -> bool:
        """A registry of components, or a declaration for all files of this kind, says nothing of which one is meant."""
        extension = posixpath.splitext(file.path)[1]
        return any(place.path.endswith(extension) and place.path != file.path for places in found for place in places)

    async def _candidates(self, file: Entity, scope: Scope | None) -> list[Occurrence]:
        snapshot, family = self._reader.snapshot, self._reader.snapshot.family_of(file.path)
        stem = posixpath.basename(file.path).partition(".")[0]
        # A framework may register it everywhere under its file's name.
        everywhere = {"".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", stem))}
        wanted: set[tuple[str, str]] = set()
        for path, imports in imports_of(snapshot, file.path).items():
            document = self._reader.document(path)
            modules = {one.module_offset for one in imports}
            spans = document.facts.import_spans
            for start, end in zip(spans[::2], spans[1::2], strict=True):
                if any(start <= offset < end for offset in modules):
                    given = {each.name for each in document.facts.aliases if start <= each.offset < end}
                    if document.near(start).startswith(b"export", start):
                        everywhere |= given - {DEFAULT}
                    wanted.update((form, path) for name in given - {DEFAULT} for form in _forms(name))
        names = {form for name in everywhere if name.isidentifier() for form in _forms(name)}
        self._reader.account_for_unread(names, family, scope)
        wanted.update((name, path) for name in names for path in snapshot.holding(name, family))
        found = await find_occurrences(self._reader, wanted, _ROLES, scope)
        return [site for sites in found.values() for site in sites if _is_use(site)]


def _is_vague(binding: Binding) -> bool:
    return not (binding.symbols or binding.gap) and (binding.unbound or not binding.local)


def _module_of(site: Occurrence) -> Place | None:
    """The module of the import that gives the site's file this name."""
    facts = site.document.facts
    for alias in facts.aliases:
        if alias.name == site.name and alias.target == DEFAULT and in_spans(facts.import_spans, alias.offset):
            after = [one.module_offset for one in facts.imports if one.module_offset > alias.offset]
            return site.document.place(min(after)) if after else None
    return None


def _forms(name: str) -> set[str]:
    """`BaseButton` may be written `base-button` in a template."""
    return {name, re.sub(r"(?<=\w)(?=[A-Z])", "-", name).lower()}


def _is_use(site: Occurrence) -> bool:
    before = site.document.near(site.offset)[max(site.offset - 2, 0) : site.offset]
    is_tag = before.endswith(b"<") and site.role == "call"
    return is_tag or (before != b"</" and site.name != site.name.lower())
