"""The symbols of dependencies. The tree's own uses and imports lead to them, so they are the installed version's."""

import re
from collections.abc import Sequence

from bridge.base.records import Gap
from bridge.index.document import Document, Entity, without_suffix
from bridge.index.modules import components
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.libraries import LibraryClasses
from bridge.semantics.binding.occurrences import Occurrence, find_occurrences
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_ROLES = ("call", "read", "write", "import", "inherit", "type")


class Dependencies:
    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy
        self._libraries = LibraryClasses(reader)
        self.gap: Gap | None = None
        """Of a server that could not say where a name leads."""

    def bound_to(self, binding: Binding) -> list[Entity]:
        """A source before its stub."""
        found = filter(None, map(self._binder.dependency_at, binding.outside))
        stubs = self._reader.languages
        installed = (one for one in found if one.document.is_external)
        return sorted(installed, key=lambda one: one.path.endswith(stubs[one.language].stub_suffixes))

    async def named(self, words: Sequence[str]) -> list[Entity]:
        """From the longest start of a dotted name that the tree writes, the rest is looked up in the dependency."""
        for size in range(len(words), 0, -1):
            found = await self._written(words[:size])
            for word in words[size:]:
                found = [member for one in found for member in self._libraries.members(one, word)]
            if found:
                return list(dict.fromkeys(found))
        return []

    async def implementers(self, target: Entity) -> dict[Entity, int]:
        """The tree's types that extend a dependency's, or their members that override one's, with the distance."""
        hierarchy, snapshot = self._hierarchy, self._reader.snapshot
        owner = target if target.is_type else target.parent
        if not owner:
            return {}
        direct = await hierarchy.naming_as_base(owner)
        tops = [
            child
            for child in direct
            if any(self._binder.dependency_at(base.outside) == owner for base in hierarchy.bases(child) if base.outside)
        ]
        found = dict.fromkeys(tops, 1)
        for below in (await hierarchy.descendants(tops)).values():
            found |= {one: steps + 1 for one, steps in below.items() if one not in found}
        if self._reader.languages[owner.language].structural and snapshot.naming("declares", target.name):
            self._reader.caveats.note(f"types that fit {owner.name} without naming it are not listed")
        if target.is_type:
            return found
        members = {member: steps for one, steps in found.items() for member in hierarchy.members(one, target.name)}
        if self._reader.languages[owner.language].virtual:
            return members
        # In Rust a method implements only the trait of the block that it stands in.
        blocks = [base for one in tops for base in hierarchy.bases(one) if base.written.base == owner.name]
        return {member: steps for member, steps in members.items() if any(base.holds(member) for base in blocks)}

    async def _written(self, words: Sequence[str]) -> list[Entity]:
        reader, name = self._reader, words[-1]
        wanted = [(name, path) for path in reader.snapshot.holding(name)]
        sites = [site for own in (await find_occurrences(reader, wanted, _ROLES, None)).values() for site in own]
        sites.sort(key=lambda site: (not _spells(site, words), site.role != "import"))
        spelled = [site for site in sites if _spells(site, words)]
        sites = spelled or sites
        bindings = await self._binder.bind(site.place for site in sites)
        found: list[Entity] = []
        async for site in paced(sites):
            binding = bindings[site.place]
            self.gap = self.gap or binding.gap
            bound = self.bound_to(binding)
            bound = [one.parent or one if one.kind == "constructor" and one.name != name else one for one in bound]
            modules = filter(None, (reader.dependency(place.path) for place in binding.outside))
            files = [one.module for one in modules if one.is_external and _is_module(one, name)]
            fitting = (one for one in (*bound, *files) if one.is_file or one.name == name)
            found += [one for one in fitting if spelled or _fits(one, words)][:1]
        return list(dict.fromkeys(found))


def _spells(site: Occurrence, words: Sequence[str]) -> bool:
    """Whether the file writes the whole name, in the site or in its imports: `os.path.join`, `std::fmt::Display`."""
    if not words[1:]:
        return False
    qualifier = [site.receiver.word] if site.receiver else []
    for one in site.document.facts.imports:
        written = [*components(one.module), *components(one.name)]
        tails = (
            list[str](),
            [site.name] if qualifier == written[-1:] else [],
            [*qualifier, site.name] if qualifier else [],
        )
        is_its_own = qualifier[-1:] in ([], list(words[-2:-1]))
        if is_its_own and any([*written, *tail] == list(words) for tail in tails):
            return True
    return False


def _fits(one: Entity, words: Sequence[str]) -> bool:
    """The name ends as the qualified one does, and what is left of it stands in the path."""
    qualified = without_suffix(one.declaration.qualified).split(".") if not one.is_file else [words[-1]]
    shared = min(len(qualified), len(words))
    folders = iter(re.split(r"[^\w]+", one.path))
    return qualified[-shared:] == list(words[-shared:]) and all(word in folders for word in words[:-shared])


def _is_module(document: Document, name: str) -> bool:
    return name in re.split(r"[^\w]+", document.path)[-4:]
