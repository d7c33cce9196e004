"""The names that cross between moved code and what it leaves behind."""

from collections import defaultdict

from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.exports import enlist, export_lists
from bridge.features.common.refactoring.imports import EveryImport
from bridge.features.common.refactoring.modules import file_of, importers_of, module_in, module_uses
from bridge.features.move.arrivals import ArrivingImports
from bridge.features.move.cargo import Cargo, is_as_good
from bridge.features.move.respelling import drop_qualifier, rename_uses
from bridge.languages.editing import STAR, ImportItem, Wanted
from bridge.languages.layout import Extent, NameUse
from bridge.semantics.binding.imports import Imports


class CrossingNames:
    def __init__(self, draft: Draft, imports: EveryImport, destination: str, cargoes: list[Cargo]) -> None:
        self._draft = draft
        self._imports = imports
        self._path = destination
        self._cargoes = cargoes
        self._arriving = ArrivingImports(draft, imports, destination)
        self._exported: defaultdict[str, list[str]] = defaultdict(list)
        self.left_behind: dict[str, None] = {}
        """The ids of what the moved code needs from its old file."""
        self.uses_in_destination: list[int] = []
        self.found_in_destination: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        """By file, where its moved code uses what the destination declares."""
        self.used: defaultdict[str, set[str]] = defaultdict(set)
        """By file, its names that the moved code uses."""

    def cargo_with(self, file: str, member: str) -> tuple[Cargo, str] | None:
        """With the name that it declares, if a name that a file exports is among what moves."""
        for cargo in (one for one in self._cargoes if one.path == file and member):
            layout, editor = self._draft.layout(file), self._draft.editor(file)
            if name := next((one for one in cargo.names if editor.exported_as(layout, one) == member), None):
                return cargo, name
        return None

    def is_import_of_cargo(self, path: str, offset: int) -> bool:
        item = next((one for one in self._draft.imports(path) if one.extent.holds(offset)), None)
        found = item and self.cargo_with(file_of(self._draft, path, item.wanted.module), item.wanted.member)
        return bool(found) or bool(item and self._leads_to_cargo(path, item))

    def _leads_to_cargo(self, path: str, item: ImportItem) -> bool:
        """By way of a file that hands it on."""
        file, member = file_of(self._draft, path, item.wanted.module), item.wanted.member
        is_code = file in self._draft.snapshot.entries and member not in ("", STAR)
        found = Imports(self._draft.reader).members(self._draft.document(file).module, member) if is_code else []
        return any(one.name == item.wanted.local and self.cargo_with(one.path, one.name) for one in found[:1])

    def spelling(self, importer: str, file: str, like: tuple[str, str] | None = None) -> str:
        """In the style of `like`, or else of the importer's other imports from the tree."""
        draft = self._draft
        homes = [
            importer,
            *(one.path for one in self._cargoes),
            *(one for own in self._cargoes for one in importers_of(draft, own.path)[:3]),
        ]
        written = (
            (one.wanted.module, file_of(draft, home, one.wanted.module))
            for home in homes
            if home not in draft.created
            for one in draft.imports(home)
        )
        like = like or next((one for one in written if one[1] in draft.snapshot.entries), None)
        return draft.editor(importer).module_text(draft.snapshot, importer, file, like)

    def carry(self, cargo: Cargo) -> None:
        draft, layout = self._draft, self._draft.layout(cargo.path)
        editor, uses = draft.editor(cargo.path), defaultdict[str, list[NameUse]](list)
        for statement in cargo.statements:
            for use in (*layout.free_in(statement), *editor.implied_names(layout, statement)):
                uses[use.name].append(use)
        self.used[cargo.path] = {name for name in uses if name in layout.top_names}
        for name, own in uses.items():
            if name not in cargo.names:
                self._provide(cargo, name, own)
        for item in draft.imports(cargo.path):
            is_at_top = self._imports[cargo.path].is_at_top(item) or (
                item.wanted.is_type and cargo.is_whole and not cargo.holds(item.extent.start)
            )
            is_wanted = cargo.is_whole or (
                item.wanted.member != STAR
                and item.wanted.local
                and editor.is_for_every_use(item.wanted)
                and item.wanted.local != "_"
            )
            if is_at_top and is_wanted and (item.wanted.head not in uses or item.wanted.form == "export"):
                self._carry_import(cargo, item, [])
        for statement in cargo.statements:
            for wanted in editor.implied_imports(layout.text(layout.with_comments(statement))):
                self._imports[self._path].add(wanted, "")
        self._follow_inner_imports(cargo)
        self._arriving.report_hidden(cargo)

    def _provide(self, cargo: Cargo, name: str, uses: list[NameUse]) -> None:
        draft, source = self._draft, cargo.path
        layout, places = draft.layout(source), draft.layout(source).bindings(name)
        items = [one for one in draft.imports(source) if one.extent.start in places]
        if (
            items
            and len(items) == len(places)
            and all(self._imports[source].is_at_top(one) or one.wanted.is_type for one in items)
        ):
            exact = [
                one
                for one in items
                if any(layout.data.startswith(one.wanted.local.encode(), use.offset) for use in uses)
            ]
            for item in exact or items[:1]:
                self._carry_import(cargo, item, uses)
        elif draft.editor(source).moves_symbols == "in_folder":
            return
        elif places:
            self._take_from_source(cargo, name, uses)
        elif stars := self._stars_with(source, name):
            self._carry_import(cargo, stars[0], [])
        elif draft.layout(self._path).bindings(name) and layout.starting("name", uses[0].offset):
            draft.breaks(source, uses[0].offset, f"would mean the {name} of {self._path}")

    def _stars_with(self, path: str, name: str) -> list[ImportItem]:
        """The star imports that bring a name, or may."""
        draft = self._draft
        stars = [
            (one, file_of(draft, path, one.wanted.module))
            for one in draft.imports(path)
            if one.wanted.member == STAR and one.wanted.form != "export"
        ]
        found = [
            one for one, file in stars if file and Imports(draft.reader).members(draft.document(file).module, name)
        ]
        return found or [one for one, file in stars if not file and name not in draft.editor(path).built_in_names]

    def _carry_import(self, cargo: Cargo, item: ImportItem, uses: list[NameUse]) -> None:
        draft, source, wanted, editor = self._draft, cargo.path, item.wanted, self._draft.editor(cargo.path)
        whole = module_in(draft, source, item) if editor.moves_symbols == "anywhere" else None
        module, file = whole or (wanted.module, file_of(draft, source, wanted.module))
        if whole and draft.path_after(file) == self._path:
            self._unqualify(cargo, item)
        elif file and not whole and (found := self.cargo_with(file, wanted.member)):
            rename_uses(self._draft, source, uses, found[1])
        elif file and draft.path_after(file) == self._path:
            if wanted.member != STAR and wanted.form != "export":
                self._use_destinations(cargo, wanted, uses)
        else:
            if editor.is_relative(module):
                meant = file or editor.unknown_file(source, module)
                spelled = editor.module_text(draft.snapshot, self._path, meant, (module, meant))
                wanted = (
                    editor.whole_module(wanted.local, spelled, wanted)
                    if whole and wanted.member
                    else wanted._replace(module=spelled)
                )
            self._arriving.add(cargo, wanted, file_of(draft, source, item.wanted.module), file, uses, item.extent.start)

    def _use_destinations(self, cargo: Cargo, wanted: Wanted, uses: list[NameUse]) -> None:
        draft, layout = self._draft, self._draft.layout(self._path)
        name = next(
            (one for one in layout.top_names if draft.editor(self._path).exported_as(layout, one) == wanted.member),
            None,
        )
        if not name and uses:
            draft.breaks(cargo.path, uses[0].offset, f"uses {wanted.local}, which {self._path} only hands on")
        rename_uses(self._draft, cargo.path, uses, name or wanted.local)
        self.found_in_destination[cargo.path][name or wanted.member] = [one.offset for one in uses]

    def _unqualify(self, cargo: Cargo, item: ImportItem) -> None:
        """The code goes into the very module that it names."""
        for use in (
            one for one in module_uses(self._draft, cargo.path) if one.item == item and cargo.holds(one.extent.start)
        ):
            if drop_qualifier(self._draft, cargo.path, use.extent, use.member) and use.member:
                self.found_in_destination[cargo.path].setdefault(use.member.name, []).append(use.extent.start)

    def _take_from_source(self, cargo: Cargo, name: str, uses: list[NameUse]) -> None:
        draft, source = self._draft, cargo.path
        layout, there = draft.layout(source), draft.layout(self._path)
        own, theirs = (list(filter(None, map(one.statement_at, one.bindings(name)))) for one in (layout, there))
        entity = draft.document(source).entity(name)
        is_alike = len(own) == len(theirs) == 1 and is_as_good(layout, own[0], there, theirs[0])
        if is_alike and not (entity and entity.is_type):
            self.found_in_destination[source][name] = [one.offset for one in uses]
            return
        self._report_rebinding(source, name)
        self.left_behind[entity.id if entity else name] = None
        self._arriving.add(cargo, self.wanted(self._path, source, source, name), source, source, uses, uses[0].offset)
        self.export(source, name)

    def wanted(self, importer: str, file: str, home: str, name: str) -> Wanted:
        """The import of a name that `home` declares now, from the file that will."""
        draft = self._draft
        editor, entity = draft.editor(home), draft.document(home).entity(name)
        form = editor.form_of(draft.layout(home if importer in draft.created else importer))
        member = editor.exported_as(draft.layout(home), name) or name
        return Wanted(name, self.spelling(importer, file), member, bool(entity and editor.is_type(entity)), form)

    def export(self, home: str, name: str) -> None:
        self._exported[home].append(name)

    def write_exports(self) -> str:
        """Gives the list that the destination must end with, if it needs one."""
        draft, arriving = self._draft, list[str]()
        for home, names in self._exported.items():
            layout, editor = draft.layout(home), draft.editor(home)
            moving = [name for cargo in self._cargoes if cargo.path == home for name in cargo.names]
            for name in dict.fromkeys(names):
                is_script = editor.form_of(layout) == "call"
                if name in moving and is_script:
                    arriving.append(name)
                elif name in moving or not editor.exported_as(layout, name):
                    draft.add(home, editor.exporting(layout, name))
                    if is_script and export_lists(draft, home):
                        enlist(draft, home, [name])
                    elif is_script:
                        draft.insert(home, len(layout.data), editor.listing_exports([name], layout, layout))
        for one in draft.layout(self._path).spans("sole_export")[:1] if arriving else ():
            draft.breaks(self._path, one.start, f"exports one value, so it cannot export {arriving[0]} too")
        if not arriving or export_lists(draft, self._path):
            enlist(draft, self._path, arriving) if arriving else None
            return ""
        return draft.editor(self._path).listing_exports(
            arriving, draft.layout(self._cargoes[0].path), draft.layout(self._path)
        )

    def _report_rebinding(self, path: str, name: str) -> None:
        """An import copies a value, and would not see a new one."""
        layout, document = self._draft.layout(path), self._draft.document(path)
        writes = (
            one
            for one in layout.uses_of(name)
            if layout.covers("later", one.offset) and one.offset not in layout.bindings(name)
        )
        rebinding = (
            one
            for one in writes
            if document.role_at(one.offset, name) == "write" or layout.starting("binding", one.offset)
        )
        if use := next(rebinding, None):
            self._draft.breaks(path, use.offset, f"gives {name} a new value, which another file would not see")

    def _follow_inner_imports(self, cargo: Cargo) -> None:
        """Those inside the moved code, and the other paths that it writes."""
        draft, source, editor = self._draft, cargo.path, self._draft.editor(cargo.path)
        if cargo.is_whole:
            return
        items = [one for one in draft.imports(source) if cargo.holds(one.extent.start)]
        extents = {one.module_extent for one in items}
        extents |= {
            Extent(one.start + 1, one.end - 1)
            for own in cargo.statements
            for one in draft.layout(source).spans("module", own)
        }
        for extent in extents:
            if editor.is_relative(module := draft.layout(source).text(extent)):
                meant = file_of(draft, source, module) or editor.unknown_file(source, module)
                draft.replace(source, extent, editor.module_text(draft.snapshot, self._path, meant, (module, meant)))

    def tidy(self, cargo: Cargo) -> None:
        """The old file imports what it still uses, and no longer what only the moved code did."""
        source = cargo.path
        for name in (one for one in cargo.names if cargo.is_still_used(self._draft, one)):
            self._report_rebinding(source, name)
            self._imports[source].add(self.wanted(source, self._path, source, name), self._path)
            self.export(source, name)

    def drop_imports(self, cargo: Cargo) -> set[str]:
        """Gives the names that its old file loses by that."""
        unneeded = self.used[cargo.path] - {one.rpartition("::")[2] for one in self.left_behind}
        return {one.wanted.head for one in self._imports[cargo.path].drop_unused(unneeded)}
