"""Statements that go from their files into another, with the imports that they need there."""

import os
import posixpath
import re

from bridge.base.errors import UsageError
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.exports import enlist, export_lists, unlist, write_lists
from bridge.features.common.refactoring.family import check_source
from bridge.features.common.refactoring.imports import EveryImport
from bridge.features.common.refactoring.loading import first_run
from bridge.features.move.cargo import Cargo, cargo_of, is_as_good, whole_file
from bridge.features.move.needs import CrossingNames
from bridge.features.move.surroundings import report_surroundings
from bridge.features.move.users import Users
from bridge.index.document import Entity
from bridge.languages.imports import DEFAULT
from bridge.languages.layout import Extent


class Transplant:
    def __init__(self, draft: Draft, imports: EveryImport, destination: str) -> None:
        self._draft = draft
        self._imports = imports
        self._path = destination
        self._cargoes: list[Cargo] = []
        self._needs = CrossingNames(draft, imports, destination, self._cargoes)
        self._twins: set[tuple[str, Extent]] = set()
        """The statements that the destination has already."""

    @property
    def advice(self) -> str:
        along = ", ".join(self._needs.left_behind)
        return along and f"move these along too: {along}"

    async def take_symbols(self, symbols: list[Entity]) -> None:
        draft = self._draft
        for one in symbols:
            check_source(draft.reader, one, [one])
        for path in dict.fromkeys(one.path for one in symbols):
            self._open(path)
            self._cargoes.append(cargo_of(draft, path, [one for one in symbols if one.path == path]))
        self._load()
        if draft.editor(self._path).moves_symbols == "anywhere":
            await Users(draft, self._imports, self._path, self._cargoes, self._needs).follow()
        else:
            for cargo in self._cargoes:
                self._needs.drop_imports(cargo)

    def take_files(self, paths: list[str]) -> None:
        draft = self._draft
        for path in paths:
            if path not in draft.snapshot.entries:
                raise UsageError(f"{path} is no file of code, so it cannot be merged")
            self._open(path)
            self._cargoes.append(whole_file(draft, path))
            draft.moved[path] = self._path
            draft.deleted.add(path)
            if draft.editor(path).dots_modules and draft.layout(path).spans("docstring"):
                draft.reader.caveats.note(f"the docstring of {path} is left out")
        self._load()
        if self._path not in draft.created:
            Users(draft, self._imports, self._path, self._cargoes, self._needs).follow_in_destination()

    def _open(self, source: str) -> None:
        draft, snapshot, path = self._draft, self._draft.snapshot, self._path
        editor, document = draft.editor(source), draft.document(source)
        if (
            not editor.moves_symbols
            or (not draft.layout(source).statements and document.data.strip())
            or source.endswith(".ipynb")
        ):
            raise UsageError(
                f"code cannot be moved out of {source}; move knows the symbols of Python, JavaScript, TypeScript and Go"
            )
        if path == source:
            raise UsageError(f"that is in {path} already")
        if snapshot.family_of(path) != snapshot.family_of(source) or not path.endswith(editor.plain_suffixes):
            endings = ", ".join(editor.plain_suffixes)
            raise UsageError(f"{path or 'the root'} cannot hold code from {source}; name a file that ends in {endings}")
        if editor.moves_symbols == "in_folder" and posixpath.dirname(path) != posixpath.dirname(source):
            raise UsageError(
                f"in {document.language} a symbol moves only within its package; name a file beside {source}"
            )
        if path not in snapshot.entries and path not in draft.created:
            if os.path.lexists(snapshot.roots.absolute(path)):
                raise UsageError(f"{path} exists, but is ignored or cannot be read; choose another path")
            draft.create(path, source)
            self._imports[path].style = draft.layout(source)
        for one in (source, path):
            if draft.document(one).facts.has_errors:
                raise UsageError(f"{one} does not parse; mend it first")
        draft.receiving.setdefault(path, []).append(source)

    def _load(self) -> None:
        draft = self._draft
        for cargo in self._cargoes:
            for statement in cargo.statements:
                draft.cut(cargo.path, draft.layout(cargo.path).with_comments(statement))
                self._twins.update([(cargo.path, statement)] * self._is_there(cargo, statement))
            report_surroundings(draft, cargo, self._path)
        for cargo in self._cargoes:
            self._hand_over_exports(cargo)
        for cargo in self._cargoes:
            self._needs.carry(cargo)

    def _is_there(self, cargo: Cargo, statement: Extent) -> bool:
        """Whether the destination has the very same statement. Another one for one of its names is a clash."""
        draft, layout = self._draft, self._draft.layout(cargo.path)
        others = [(self._path, draft.layout(self._path).statements)]
        others += [(one.path, one.statements) for one in self._cargoes[: self._cargoes.index(cargo)]]
        names = [name for name in cargo.names if any(map(statement.holds, layout.bindings(name)))]
        is_there, may_be_once = False, names or layout.covers("main", statement.start)
        for path, statements in others:
            there = draft.layout(path)
            if may_be_once and any(is_as_good(layout, statement, there, one) for one in statements):
                is_there = True
                continue
            for name in (one for one in names if one not in draft.editor(path).repeatable_names):
                own = [at for at in there.bindings(name) if any(one.holds(at) for one in statements)]
                for clash in [at for at in own if not self._needs.is_import_of_cargo(path, at)][:1]:
                    draft.breaks(path, clash, f"already has a {name}; rename one of the two first")
        return is_there

    def _hand_over_exports(self, cargo: Cargo) -> None:
        draft, source, editor = self._draft, cargo.path, self._draft.editor(cargo.path)
        names = [
            name
            for _, own in export_lists(draft, source)
            for name in own
            if name and (cargo.is_whole or name in cargo.names)
        ]
        # A package's own file is its public face, which goes on offering what it did.
        if posixpath.basename(source) != editor.package_file:
            unlist(draft, source, names)
        if editor.dots_modules:
            unlisted = not export_lists(draft, source) and cargo.is_whole
            enlist(draft, self._path, [one for one in cargo.names if not one.startswith("_")] if unlisted else names)
        for name in () if editor.dots_modules else names:
            self._needs.export(source, name)
        exported = (editor.exported_as(draft.layout(source), name) for name in cargo.names)
        if DEFAULT in exported and re.search(rb"(?m)^export default\b", draft.document(self._path).data):
            draft.breaks(self._path, 0, "has a default export already")

    def finish(self) -> None:
        draft, path = self._draft, self._path
        for cargo in (one for one in self._cargoes if not one.is_whole):
            self._needs.tidy(cargo)
        ending = self._needs.write_exports()
        write_lists(draft)
        self._imports.write()
        if not self._cargoes:
            return
        gap, blocks = draft.editor(path).gap, [self._text_of(one) for one in self._cargoes]
        text = gap.join(filter(None, blocks))
        if path in draft.created:
            heading = draft.editor(path).heading(draft.layout(self._cargoes[0].path))
            top = "\n".join(filter(None, (heading, self._imports[path].first_lines)))
            draft.insert(path, 0, gap.join(filter(None, (top, text, ending))))
            return
        layout, offset = draft.layout(path), self._offset()
        above = layout.before_blank_lines(offset)
        has_more = any(one.text for one in draft.splices(path) if one.start <= offset) or any(
            not draft.is_cut(path, one.start) for one in layout.spans("statement", Extent(0, above))
        )
        before = ("\n" * (layout.data[above - 1 : above] not in (b"", b"\n")) + gap) * bool(has_more)
        if text:
            draft.replace(path, Extent(above, offset), before + text + gap * bool(layout.data[offset:].strip()))
        if ending:
            draft.insert(path, len(layout.data), "\n" + ending)

    def _text_of(self, cargo: Cargo) -> str:
        """Neighbours keep what stood between them."""
        draft, layout, pieces, end = self._draft, self._draft.layout(cargo.path), list[str](), 0
        there, gap = draft.document(self._path).data, draft.editor(cargo.path).gap
        # Comments that stand by themselves go with a whole file, unless the destination has them too.
        loose = (one for one in layout.spans("comment") if cargo.is_whole and not layout.statement_at(one.start))
        lines = (layout.lines_of(one) for one in loose if layout.data[slice(*one)] not in there)
        extents = {layout.with_comments(one): one for one in cargo.statements}
        extents |= {one: one for one in lines if one and not any(own.holds(one.start) for own in extents)}
        for whole, statement in sorted(extents.items()):
            text = draft.take(cargo.path, whole).rstrip("\n") + "\n"
            if (cargo.path, statement) not in self._twins:
                between = layout.data[end : whole.start]
                pieces += [gap if between.strip() else between.decode().strip(" \t"), text] if pieces else [text]
                end = whole.end
        return "".join(pieces)

    def _offset(self) -> int:
        """Before the first statement that needs it while the file is loaded, or else at the end."""
        draft, layout = self._draft, self._draft.layout(self._path)
        first = first_run(layout, self._needs.uses_in_destination)
        is_script = draft.editor(self._path).form_of(layout) == "call"
        ends = [one.start for kind in ("main", *["export_list"] * is_script) for one in layout.spans(kind)]
        statement = layout.statement_at(min(ends if first is None else [first, *ends], default=-1))
        offset = layout.line_start(layout.with_comments(statement).start) if statement else len(layout.data)
        for cargo in self._cargoes:
            source = draft.layout(cargo.path)
            for name, uses in self._needs.found_in_destination[cargo.path].items():
                is_early = first_run(source, uses) is not None or (first is not None and layout.document.call_at(first))
                late = [at for at in layout.bindings(name)[:1] if at >= offset and not layout.starting("hoisted", at)]
                if late and is_early:
                    draft.breaks(self._path, late[0], f"makes {name} only after what would need it has run")
        return offset
