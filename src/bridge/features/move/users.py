"""The imports, the qualified names and the dotted strings by which other files reach symbols that move."""

import posixpath
import re

from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.exports import export_lists, is_listed
from bridge.features.common.refactoring.imports import EveryImport
from bridge.features.common.refactoring.modules import (
    ModuleUse,
    file_of,
    importers_of,
    module_in,
    module_uses,
    variable_uses,
)
from bridge.features.move.cargo import Cargo
from bridge.features.move.needs import CrossingNames
from bridge.features.move.respelling import drop_qualifier, rename_uses
from bridge.features.move.strings import dotted_name, dotted_strings, in_patterns
from bridge.index.document import Document
from bridge.index.modules import module_stem
from bridge.languages.editing import STAR, ImportItem, Wanted
from bridge.languages.frameworks import habits_of
from bridge.languages.layout import Extent, Layout, NameUse
from bridge.semantics.pacing import paced


class Users:
    def __init__(
        self, draft: Draft, imports: EveryImport, destination: str, cargoes: list[Cargo], needs: CrossingNames
    ) -> None:
        self._draft = draft
        self._imports = imports
        self._path = destination
        self._cargoes = cargoes
        self._needs = needs
        self._lost: dict[str, set[str]] = {}
        """By old file, the imports that only the moved code used."""
        self._qualified: set[tuple[str, str]] = set()

    async def follow(self) -> None:
        draft, snapshot = self._draft, self._draft.snapshot
        self._lost = {one.path: self._needs.drop_imports(one) for one in self._cargoes}
        for cargo in self._cargoes:
            family = snapshot.family_of(cargo.path)
            naming = {path for name in cargo.names for path in snapshot.holding(name, family)}
            stem = set(snapshot.holding(module_stem(cargo.path), family))
            naming |= set(snapshot.holding("mock", family)) if draft.editor(cargo.path).hoists_imports else set[str]()
            importers = {*importers_of(draft, cargo.path), *(naming & stem), *({self._path} - draft.created.keys())}
            async for path in paced(sorted(importers - {cargo.path})):
                self._follow_in(cargo, path)
        for cargo in (one for one in self._cargoes if draft.editor(one.path).dots_modules):
            await self._follow_strings(cargo)

    def follow_in_destination(self) -> None:
        """For whole files, whose other users follow as they do any file."""
        draft, path = self._draft, self._path
        for cargo in self._cargoes:
            self._lost[cargo.path] = set()
            self._follow_in(cargo, path)
            for item in (one for one in draft.imports(path) if file_of(draft, path, one.wanted.module) == cargo.path):
                if item.wanted.member or not item.wanted.local:
                    self._imports[path].dropped.add(item)

    def _follow_in(self, cargo: Cargo, path: str) -> None:
        draft = self._draft
        for item in draft.imports(path):
            file = file_of(draft, path, item.wanted.module)
            is_arriving = path == self._path and self._needs.is_import_of_cargo(path, item.extent.start)
            if item in self._imports[path].dropped or not (file == cargo.path or is_arriving):
                continue
            if item.wanted.member == STAR:
                self._follow_star(cargo, path, item)
            elif found := self._needs.cargo_with(file, item.wanted.member):
                self._follow_import(path, item, found[1]) if found[0] == cargo else None
            elif is_arriving:
                self._follow_import(path, item, item.wanted.local)
            elif item.wanted.form == "export" and not item.wanted.member:
                draft.breaks(path, item.extent.start, f"hands on all of {cargo.path} as {item.wanted.local}")
        uses = [one for one in module_uses(draft, path) if one.file == cargo.path and one.member]
        for use in (one for one in module_uses(draft, path) if one.file == cargo.path and not one.member):
            if draft.editor(path).hoists_imports and _is_handed_on(draft.layout(path), use.extent.start):
                draft.breaks(path, use.extent.start, f"hands on all of {cargo.path}")
        for use in uses:
            self._follow_qualified(cargo, path, use)
        self._imports[path].drop_unused(one.item.wanted.head for one in uses if draft.touches(path, one.extent.start))
        self._report_loaders(cargo, path)

    def _lands_in(self, path: str, offset: int) -> str:
        return self._path if any(one.path == path and one.holds(offset) for one in self._cargoes) else path

    def _follow_import(self, path: str, item: ImportItem, name: str) -> None:
        draft, layout, wanted = self._draft, self._draft.layout(path), item.wanted
        if self._lands_in(path, item.extent.start) != self._path:
            module = self._needs.spelling(path, self._path, (wanted.module, file_of(draft, path, wanted.module)))
            self._imports[path].replace(item, wanted._replace(module=module), self._path)
            return
        self._imports[path].dropped.add(item)
        scope = next(iter(layout.scopes_around(item.extent.start)), None)
        uses = [
            one
            for one in variable_uses(draft, path, wanted.local)
            if layout.scope_of(one) == scope and wanted.form != "export"
        ]
        if wanted.local != name and (wanted.form == "export" or is_listed(draft, path, wanted.local)):
            draft.breaks(path, item.extent.start, f"hands {name} on as {wanted.local}")
        rename_uses(draft, path, uses, name)
        self._needs.uses_in_destination += [one.offset for one in uses if path == self._path]

    def _follow_star(self, cargo: Cargo, path: str, item: ImportItem) -> None:
        draft, layout, source = self._draft, self._draft.layout(path), self._draft.layout(cargo.path)
        editor, has_list = draft.editor(cargo.path), bool(export_lists(draft, cargo.path))
        is_there = any(
            one.wanted.member == STAR and file_of(draft, path, one.wanted.module) == self._path
            for one in draft.imports(path)
        )
        for name in cargo.names:
            is_public = is_listed(draft, cargo.path, name) if has_list else not name.startswith("_")
            was_offered = is_public if editor.dots_modules else editor.exported_as(source, name) == name
            hands_on = (
                item.wanted.form == "export"
                or posixpath.basename(path) == editor.package_file
                or self._is_passed_on(path, name)
            )
            if path == self._path:
                self._needs.uses_in_destination += [one.offset for one in layout.uses_of(name)]
            elif (
                was_offered
                and not (layout.bindings(name) or (is_there and not editor.dots_modules))
                and (hands_on or layout.uses_of(name))
            ):
                module = self._needs.spelling(path, self._path, (item.wanted.module, cargo.path))
                wanted = self._needs.wanted(path, self._path, cargo.path, name)._replace(
                    module=module, form=item.wanted.form
                )
                self._imports[path].add(wanted, self._path, item)

    def _is_passed_on(self, path: str, name: str) -> bool:
        holders = self._draft.snapshot.holding(name)
        return is_listed(self._draft, path, name) or not set(holders).isdisjoint(importers_of(self._draft, path))

    def _follow_qualified(self, cargo: Cargo, path: str, use: ModuleUse) -> None:
        draft, document, member = self._draft, self._draft.document(path), use.member or NameUse("", 0)
        is_replaced = document.role_at(member.offset, member.name) == "write" or (
            document.is_prose(member.offset) and _replaces(document, member.offset)
        )
        found = self._needs.cargo_with(cargo.path, member.name)
        if is_replaced and not self._follows_stand_in(cargo, document, member.offset, member.name):
            return
        if not (found or is_replaced):
            return
        self._qualified.update([(cargo.path, member.name)] * (not is_replaced))
        if self._lands_in(path, use.extent.start) == self._path:
            drop_qualifier(draft, path, use.extent, member)
            self._needs.uses_in_destination += [use.extent.start] * (path == self._path)
        else:
            draft.replace(path, use.extent, self._qualifier(path, use))

    def _qualifier(self, path: str, use: ModuleUse) -> str:
        """The name by which a file has the destination. It gets one in the form in which it had the old file."""
        draft, layout, editor, item = self._draft, self._draft.layout(path), self._draft.editor(path), use.item
        for other in (
            one
            for one in draft.imports(path)
            if one.wanted.local and one.wanted.form != "export" and self._imports[path].is_at_top(one)
        ):
            if (
                (found := module_in(draft, path, other))
                and found[1] == self._path
                and other.wanted.is_type <= item.wanted.is_type
            ):
                return other.wanted.local
        written = module_in(draft, path, item) or (item.wanted.module, "")
        is_dotted = editor.dots_modules and (
            "." in layout.text(use.extent) or (item.wanted.local == item.wanted.module and not item.wanted.member)
        )
        module = (
            dotted_name(draft, use.file, self._path) if is_dotted else self._needs.spelling(path, self._path, written)
        )
        name = module if is_dotted else re.sub(r"\W+(\w)", lambda one: one[1].upper(), module_stem(self._path))
        head = name.partition(".")[0]
        is_own_package = (
            is_dotted
            and all(one.wanted.local == one.wanted.module for one in draft.imports(path) if one.wanted.head == head)
            and head == item.wanted.head
        )
        if not is_own_package and (
            layout.bindings(head)
            or any(one.name == head for one in layout.names)
            or not draft.reader.languages[layout.document.language].is_valid_name(head)
        ):
            name = module_stem(self._path).replace("-", "_") + "_module"
        wanted = editor.whole_module(name, module, Wanted(name, module) if is_dotted else item.wanted)
        self._imports[path].add(wanted, "" if wanted.member else self._path, item)
        return name

    def _follows_stand_in(self, cargo: Cargo, document: Document, offset: int, name: str) -> bool:
        """Whether what puts a stand-in in the place of one of the old file's names must do so in the destination."""
        needs, draft = self._needs, self._draft
        is_moved, is_used_by_cargo = name in cargo.names, name in needs.used[cargo.path]
        stays = cargo.is_still_used(draft, name) if is_moved else name not in self._lost[cargo.path]
        if not stays:
            return is_moved or is_used_by_cargo
        may_run_cargo = any(document.has(one.encode()) or cargo.is_still_used(draft, one) for one in cargo.names)
        if (
            is_used_by_cargo
            and may_run_cargo
            and not (is_moved and len(cargo.names) == 1 and self._is_named_once(cargo, name))
        ) or (cargo.path, name) in self._qualified:
            draft.breaks(document.path, offset, f"replaces {name} in {cargo.path}, and what moves would not see that")
        return False

    def _is_named_once(self, cargo: Cargo, name: str) -> bool:
        layout = self._draft.layout(cargo.path)
        return all(one.offset in layout.bindings(name) for one in layout.uses_of(name) if cargo.holds(one.offset))

    async def _follow_strings(self, cargo: Cargo) -> None:
        draft = self._draft
        old, new = dotted_name(draft, cargo.path), dotted_name(draft, cargo.path, self._path)
        async for document, extent, dot in in_patterns(draft, old):
            after = document.text(extent.end, document.line_span(document.line_of(extent.start))[1])
            words = re.findall(r"\w+", after)
            if words[:1] and words[0] in cargo.names and after.startswith(dot + words[0]):
                draft.replace(document.path, extent, new.replace(".", dot))
            elif not set(words).isdisjoint(cargo.names):
                draft.breaks(document.path, extent.start, f"has a pattern that expects what moves in {cargo.path}")
        async for document, offset, _, rest in dotted_strings(draft, {old}):
            name = rest[0] if rest else ""
            if len(rest) == 1 and document.language and _replaces(document, offset):
                follows = self._follows_stand_in(cargo, document, offset, name)
            else:
                follows = name in cargo.names or name in self._lost[cargo.path]
            if follows:
                draft.replace(document.path, Extent(offset, offset + len(old.encode())), new)

    def _report_loaders(self, cargo: Cargo, path: str) -> None:
        """A module that is mocked, or is loaded with no name of its own."""
        draft, layout = self._draft, self._draft.layout(path)
        for quoted in (one for one in layout.spans("module") if not layout.covers("import", one.start)):
            if file_of(draft, path, layout.text(quoted)[1:-1]) != cargo.path:
                continue
            exported = (draft.editor(cargo.path).exported_as(draft.layout(cargo.path), one) for one in cargo.names)
            call = next(layout.document.calls_around(quoted.start), None)
            if (
                _is_handed_on(layout, quoted.start)
                or (call and "mock" in call.name.lower())
                or any(name == "default" or (name and any(layout.document.offsets_of(name))) for name in exported)
            ):
                draft.breaks(path, quoted.start, f"loads or mocks {cargo.path} as a whole, and may need what moves")


def _is_handed_on(layout: Layout, offset: int) -> bool:
    return layout.covers("export_list", offset) or layout.covers("sole_export", offset)


def _replaces(document: Document, offset: int) -> bool:
    call = next(document.calls_around(offset), None)
    return bool(call and call.name in habits_of(document.language).stand_ins)
