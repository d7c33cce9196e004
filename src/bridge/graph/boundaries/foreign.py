"""The uses of exported symbols: by name in another language, by name in a string, or as an object that is queued."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from bridge.base.records import Role
from bridge.graph.boundaries.boundary import Boundary, Crossing, WantedEnds, guess
from bridge.graph.boundaries.exports import Export, ExportTable, conventions_in
from bridge.graph.boundaries.origins import Origins, module_of
from bridge.graph.boundaries.queued import by_object, by_string
from bridge.graph.boundaries.spelling import any_word
from bridge.index.document import Entity
from bridge.index.modules import components
from bridge.languages.imports import files_of_module
from bridge.languages.stubs import is_stub
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_ROLES_OF_FORMS: dict[str, set[Role]] = {"constructor": {"call"}, "read": {"read"}, "write": {"write"}}


class ExportBoundary(Boundary):
    def __init__(self, reader: Reader, binder: Binder) -> None:
        super().__init__(reader)
        self._snapshot = reader.snapshot
        self._binder = binder
        self._origins = Origins(reader, binder)

    @cached_property
    def _tables(self) -> list[ExportTable]:
        return [ExportTable(self._reader, convention) for convention in conventions_in(self._snapshot)]

    @property
    def is_present(self) -> bool:
        return bool(self._tables)

    async def crossings(self, targets: Sequence[Entity], wanted: WantedEnds) -> Iterable[Crossing]:
        found: list[Crossing] = []
        for table in await self._tables_of(targets):
            convention = table.convention
            async for export in paced(export for target in targets for export in table.of(target)):
                if convention.by_name:
                    found += await self._by_name(table, export, wanted)
                if "call" in wanted.roles and convention.askers:
                    found += await by_string(self._reader, convention, export, wanted)
                if "call" in wanted.roles and (convention.senders or convention.takers):
                    sites = await self._sites([export.entity.name], convention.users, wanted._replace(roles={"read"}))
                    found += await by_object(self._binder, convention, export.entity, sites)
        return found

    async def reached_by(self, words: Collection[str], language: str) -> Iterable[Entity]:
        family = self._snapshot.config.family_of(language)
        tables = [await table.load() for table in self._tables if family in table.convention.users]
        return [one for table in tables async for word in paced(words) for one in table.with_word(word)]

    async def entrances(self, targets: Sequence[Entity]) -> Iterable[tuple[Entity, str]]:
        return [
            (target, f"it is {table.convention.entrance} as {export.name}, by {table.convention.name}")
            for table in await self._tables_of(targets)
            for target in targets
            for export in table.marked(target)
        ]

    async def _tables_of(self, targets: Sequence[Entity]) -> list[ExportTable]:
        family_of = self._snapshot.config.family_of
        families = set(map(family_of, {one.language for one in targets}))
        return [await each.load() for each in self._tables if families & set(map(family_of, each.convention.languages))]

    async def _by_name(self, table: ExportTable, export: Export, wanted: WantedEnds) -> list[Crossing]:
        convention, target, snapshot = table.convention, export.entity, self._snapshot
        roles = set(wanted.roles)
        if only := _ROLES_OF_FORMS.get(export.form if not target.is_type else ""):
            roles = only if roles & {"call", *only} else set[Role]()
        families = set(convention.users) - {snapshot.family_of(target.path)}
        if convention.user_signs:
            families &= {snapshot.family_of(path) for sign in convention.user_signs for path in snapshot.holding(sign)}
        sites = await self._sites([export.name], families, wanted._replace(roles=roles))
        sites = [s for s in sites if s.receiver or not export.owner or convention.declared_by_users]
        # A receiver that stands for the other language, as cgo's `C` does, needs no server.
        qualified = (site for site in sites if convention.receivers and site.receiver)
        plain = {site for site in qualified if site.receiver and re.match(convention.receivers, site.receiver.word)}
        bindings = await self._binder.bind(site.place for site in sites if site not in plain)
        settled = {s: s in plain or self._is_bound_to(table, export, bindings[s.place]) for s in sites}
        origins = await self._origins.of_receivers(site for site in sites if settled[site] is None)
        found: list[Crossing] = []
        async for site in paced(sites):
            binding = bindings.get(site.place, Binding())
            verdict = settled[site]
            verdict = self._is_shown(table, export, site, origins.get(site, "")) if verdict is None else verdict
            if verdict and export.is_sure and not binding.gap:
                found.append(Crossing(site, target, "ffi"))
            elif verdict is not False:
                is_common = site.name in self._reader.languages[site.document.language].builtin_methods
                found.append(guess(site, target, "ffi", binding, likely=bool(verdict) or not is_common))
        return [each._replace(is_call=export.form in ("read", "write")) for each in found]

    def _is_bound_to(self, table: ExportTable, export: Export, binding: Binding) -> bool | None:
        """None where the server does not settle it."""
        for one in binding.symbols:
            is_bodiless = one.is_callable and one.declaration.body >= one.part.end - 1
            if is_stub(self._snapshot, one) or (table.convention.declared_by_users and is_bodiless):
                owner = one.qualifier.rpartition(".")[2] if one.is_member else ""
                is_same = export.name in (owner, one.name) and owner in (export.owner, export.name)
                return is_same or export.form == "inline"
        if any(one.kind not in ("variable", "constant") for one in binding.symbols):
            return False
        if binding.outside:  # An installed build of this tree's own module is still this tree's code.
            return any(table.modules.intersection(components(place.path)) for place in binding.outside)
        return None

    def _is_shown(self, table: ExportTable, export: Export, site: Occurrence, origin: str) -> bool | None:
        """Whether the code around an unbound name says that it is this export. None if it says nothing."""
        convention, module = table.convention, module_of(site)
        if convention.receivers and any(re.match(convention.receivers, line) for line in origin.splitlines()):
            return True
        if convention.declared_by_users:
            is_near = any(site.document.path in self._snapshot.holding(sign) for sign in convention.user_signs)
            if convention.user_signs and not is_near:
                return False
            is_open = not module if site.receiver else not site.document.may_define(site.name)
            return None if is_open or site.document.named(site.name) else False
        if export.owner or (export.form == "inline" and site.receiver and not module):
            owners = {each.owner for each in table.named(export.name)} - {""}
            named = {owner for owner in owners if any_word([re.escape(owner)], "").search(origin)}
            return export.owner in named if named else None
        if module is None:
            is_starred = any(each.name == "*" for each in site.document.facts.imports)
            return None if site.receiver or is_starred else False
        return self._is_ours(table, site, module)

    def _is_ours(self, table: ExportTable, site: Occurrence, module: str) -> bool | None:
        """Whether a module is the native one, or a part of this tree that passes its names on."""
        if table.modules.intersection(components(module)) or module.endswith(".node"):
            return True
        files = files_of_module(self._snapshot, site.document.path, module)
        if not files:
            return False if table.modules and not module.startswith(".") else None
        holders = {path for name in table.modules or ["node"] for path in self._snapshot.holding(name)}
        return True if holders.intersection(files) else None
