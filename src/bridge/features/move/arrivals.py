"""The imports that the destination gets, beside the names that it has."""

from bridge.base.spans import in_spans
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.imports import EveryImport
from bridge.features.common.refactoring.loading import Loading, is_lazily_annotated
from bridge.features.common.refactoring.modules import file_of, module_in
from bridge.features.move.cargo import Cargo
from bridge.features.move.respelling import rename_uses
from bridge.languages.editing import STAR, ImportItem, Wanted
from bridge.languages.layout import NameUse
from bridge.semantics.binding.decorators import registering
from bridge.semantics.binding.imports import Imports


class ArrivingImports:
    def __init__(self, draft: Draft, imports: EveryImport, destination: str) -> None:
        self._draft = draft
        self._imports = imports
        self._path = destination
        self._loading = Loading(draft)
        self._carried: dict[str, tuple[str, str]] = {}

    def add(self, cargo: Cargo, wanted: Wanted, module_file: str, file: str, uses: list[NameUse], offset: int) -> None:
        """Unless the destination has that name already, for the same thing."""
        draft, there = self._draft, self._draft.layout(self._path)
        meaning = self._meaning(module_file or wanted.module, wanted, file)
        if file in draft.snapshot.entries and self._only_annotate(cargo.path, uses) and self._closes_ring(cargo, file):
            wanted = wanted._replace(is_type=True)
        is_bound = wanted.local not in ("", *draft.editor(self._path).repeatable_names) and wanted.form != "export"
        places = there.bindings(wanted.head) if is_bound else []
        items = [one for one in draft.imports(self._path) if one.extent.start in places]
        others = [self._meaning_there(one) for one in items] + (
            [self._carried[wanted.local]] if wanted.local in self._carried else []
        )
        is_package = "." in wanted.local or any("." in one.wanted.local for one in items)
        is_same = meaning in others or (
            is_package and all(not one.wanted.member and one.wanted.local == one.wanted.module for one in items)
        )
        is_taken = (len(items) < len(places) or (others and not is_same)) and not (is_same and items)
        if is_taken and uses and (name := self._other_name(cargo, wanted)):
            rename_uses(draft, cargo.path, uses, name)
            self.add(cargo, wanted._replace(local=name), module_file, file, [], offset)
        elif is_taken:
            draft.breaks(
                cargo.path,
                uses[0].offset if uses else offset,
                f"needs {wanted.local}, which means something else in {self._path}",
            )
        elif not (meaning in others and any(not one.wanted.is_type for one in items)):
            self._carried |= {wanted.local: meaning} if is_bound else {}
            self._imports[self._path].add(wanted, module_file)
            self._imports[self._path].dropped.update(one for one in items if one.wanted.is_type and not wanted.is_type)

    def _only_annotate(self, path: str, uses: list[NameUse]) -> bool:
        """Whether all stand in annotations that nothing evaluates. A decorator or a base class may read a class's."""
        document, is_lazy = self._draft.document(path), is_lazily_annotated(self._draft.document(path))

        def is_unread(use: NameUse) -> bool:
            holder = document.enclosing(use.offset)
            is_plain = holder.is_callable and not any(registering(self._draft.reader, holder))
            return (
                in_spans(document.facts.type_spans, use.offset)
                and is_plain
                and (is_lazy or document.is_prose(use.offset))
            )

        return bool(uses) and bool(self._draft.editor(path).types_block) and all(map(is_unread, uses))

    def _closes_ring(self, cargo: Cargo, file: str) -> bool:
        """Whether a file leads to the destination, or to one that will import from there."""
        reached = {file, *self._loading.reached_from(file)}
        users = {path for name in cargo.names for path in self._draft.snapshot.holding(name)} - {cargo.path}
        is_taken_back = any(cargo.is_still_used(self._draft, name) for name in cargo.names)
        return not reached.isdisjoint([self._path, *users, *[cargo.path] * is_taken_back])

    def _other_name(self, cargo: Cargo, wanted: Wanted) -> str:
        """For an import that has an alias: the name that it is exported by, if that is free."""
        here, there = self._draft.layout(cargo.path), self._draft.layout(self._path)
        name = wanted.member or wanted.module
        is_valid = self._draft.reader.languages[here.document.language].is_valid_name(name) and name != "default"
        is_free = not any(one.name == name for one in (*here.names, *there.names)) and not there.bindings(name)
        return name if is_valid and is_free and name != wanted.local else ""

    def _meaning_there(self, item: ImportItem) -> tuple[str, str]:
        draft = self._draft
        module_file, whole = file_of(draft, self._path, item.wanted.module), module_in(draft, self._path, item)
        return self._meaning(module_file or item.wanted.module, item.wanted, whole[1] if whole else module_file)

    def _meaning(self, module: str, wanted: Wanted, file: str) -> tuple[str, str]:
        """The same for two imports of one thing, through whichever files."""
        draft = self._draft
        if file and (file != module or not wanted.member):
            return file, ""
        found = (
            Imports(draft.reader).members(draft.document(file).module, wanted.member)
            if file in draft.snapshot.entries
            else []
        )
        return (found[0].path, found[0].declaration.qualified) if found else (module, wanted.member)

    def report_hidden(self, cargo: Cargo) -> None:
        """What arrives must not hide a built-in or starred name that the destination uses."""
        draft, layout = self._draft, self._draft.layout(self._path)
        if draft.editor(self._path).moves_symbols != "anywhere":
            return
        has_star = any(one.wanted.member == STAR for one in draft.imports(self._path))
        for name in (one for one in (*cargo.names, *self._carried) if not layout.bindings(one) and not has_star):
            for use in layout.uses_of(name)[:1]:
                draft.breaks(self._path, use.offset, f"already means something else by {name}")
