"""Whether the imports of the changed tree lead somewhere. This needs no server, which may not see a new file."""

import posixpath

from bridge.features.common.refactoring.draft import Draft, report_break
from bridge.features.common.refactoring.modules import file_of, importers_of, module_in
from bridge.index.modules import module_stem
from bridge.languages.editing import STAR, ImportItem
from bridge.semantics.binding.imports import Imports
from bridge.semantics.binding.module_uses import imports_in


def report_unresolved(draft: Draft, after: Draft) -> None:
    """In the changed files, and in those that import a file which loses something."""
    losing = [*draft.moved, *(one for own in draft.receiving.values() for one in own)]
    names = {name for path in losing if path in draft.snapshot.entries for name in _lost_names(draft, after, path)}
    holders = {path for name in names for path in draft.snapshot.holding(name)}
    users = {
        one
        for path in losing
        if path in draft.snapshot.entries
        for one in importers_of(draft, path)
        if one in holders or path in draft.moved
    }
    for path in sorted({*draft.code_paths, *users} - draft.deleted):
        home = draft.path_after(path)
        if (
            home not in after.snapshot.entries
            or after.editor(home).moves_files == "by_server"
            or after.document(home).is_minified
        ):
            continue
        homes = [one for one in (path, *draft.receiving.get(path, ())) if one in draft.snapshot.entries]
        lost = [one for one in after.imports(home) if not _leads_somewhere(after, home, one)]
        foreign = {
            one.wanted[1:3]
            for own in homes
            if lost
            for one in draft.imports(own)
            if not _leads_somewhere(draft, own, one)
        }
        for wanted, extent, *_ in lost:
            is_as_before = any(
                wanted.member == member
                and (
                    wanted.module == module
                    or file_of(after, home, wanted.module)
                    or after.editor(home).is_relative(module)
                )
                for module, member in foreign
            )
            if not (is_as_before or wanted == after.editor(home).types_flag):
                what = f"{wanted.member} from {wanted.module}" if wanted.member else wanted.module
                report_break(
                    draft.reader, after.document(home).place(extent.start), f"would import {what}, which is not there"
                )


def report_captured(draft: Draft, after: Draft) -> None:
    """A new file must not take over an import, or a name of its package, that means something else today."""
    was = {moved: path for path, moved in draft.moved.items() if path not in draft.deleted}
    for file in sorted({*was, *draft.created}.intersection(after.snapshot.entries)):
        editor, stem = after.editor(file), module_stem(file)
        for path in {file, *importers_of(after, file)} if editor.moves_symbols == "anywhere" else ():
            modules = {
                one.wanted.module for one in after.imports(path) if file_of(after, path, one.wanted.module) == file
            }
            homes = [was.get(path, path), *draft.receiving.get(path, ())]
            for home in (one for one in homes if one in draft.snapshot.entries):
                for item in (one for one in draft.imports(home) if one.wanted.module in modules):
                    meant = file_of(draft, home, item.wanted.module)
                    is_edited = draft.touches(home, item.module_extent.start) and home != was.get(file)
                    is_other = meant or not editor.is_relative(item.wanted.module)
                    if is_other and draft.path_after(meant) != file and not is_edited:
                        draft.breaks(home, item.extent.start, f"would import {file} in place of what it does now")
        package = posixpath.join(posixpath.dirname(file), editor.package_file)
        if editor.package_file and package != file and package in after.snapshot.entries:
            is_own = any(file in one.files for one in imports_in(after.snapshot, package))
            for at in after.layout(package).bindings(stem)[: not is_own]:
                report_break(draft.reader, after.document(package).place(at), f"has a {stem}, which {file} would hide")


def _lost_names(draft: Draft, after: Draft, path: str) -> set[str]:
    stays = path not in draft.moved and path in after.snapshot.entries
    return draft.layout(path).top_names - after.layout(path).top_names if stays else set()


def _leads_somewhere(tree: Draft, path: str, item: ImportItem) -> bool:
    whole, member = module_in(tree, path, item), item.wanted.member
    file = whole[1] if whole else file_of(tree, path, item.wanted.module)
    if whole or member == STAR or file not in tree.snapshot.entries:
        return bool(file)
    document = tree.document(file)
    if tree.editor(file).dots_modules and document.members("", member):
        return True
    layout, editor = tree.layout(file), tree.editor(file)
    if (
        layout.bindings(member)
        and editor.form_of(layout) == "import"
        and not any(one.wanted.local == member for one in tree.imports(file) if one.wanted.form == "export")
    ):
        return editor.exported_as(layout, member) == member or any(one.name == member for one in document.facts.aliases)
    return bool(Imports(tree.reader).members(document.module, member)) or any(
        one.wanted.local == member for one in tree.imports(file)
    )
