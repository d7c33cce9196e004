"""Files that move, and the imports that must follow them."""

import os
import posixpath
import re

from bridge.base.errors import UsageError
from bridge.base.records import Gap
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.exports import is_listed
from bridge.features.common.refactoring.imports import EveryImport
from bridge.features.common.refactoring.modules import (
    file_of,
    importers_of,
    is_taken_from,
    module_in,
    module_uses,
    variable_uses,
)
from bridge.index.files.access import files_under
from bridge.index.modules import module_stem
from bridge.languages.editing import ImportItem, Wanted
from bridge.languages.layout import Extent
from bridge.semantics.pacing import paced
from bridge.semantics.servers import Servers

_CACHES = frozenset({"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"})


def moves_of(draft: Draft, paths: list[str], destination: str, *, is_folder: bool) -> dict[str, str]:
    """As `mv` takes them: several paths, or a folder that exists, mean into that folder."""
    snapshot, moves = draft.snapshot, dict[str, str]()
    is_into = is_folder or bool(paths[1:]) or os.path.isdir(snapshot.roots.absolute(destination or "."))
    for path in paths:
        target = posixpath.join(destination, posixpath.basename(path)) if is_into else destination
        if not path or f"{target}/".startswith(f"{path}/"):
            raise UsageError(
                f"{path or 'the root'} cannot move into itself" if target != path else f"{path} is there already"
            )
        files = [path] if snapshot.is_file(path) else snapshot.under(path)
        moves |= {file: target + file.removeprefix(path) for file in files}
        _report_ignored(draft, path)
    for path, target in list(moves.items()):
        file, is_taken = snapshot.roots.absolute(target), list(moves.values()).count(target) > 1 if paths[1:] else False
        if is_taken or (os.path.lexists(file) and target.lower() != path.lower()) or snapshot.is_file(target):
            raise UsageError(
                f"{target} exists; choose another path"
                + ", or give --merge to join the two" * (path in snapshot.entries)
            )
        if (
            path in snapshot.entries
            and snapshot.family_of(path) != snapshot.family_of(target)
            and snapshot.config.language_of(path)
        ):
            raise UsageError(f"{target} would not be read as {snapshot.language_of(path)}; keep the file's ending")
        moves |= _stub_of(draft, path, target) if snapshot.is_file(path) and path in paths else {}
    return moves


def _stub_of(draft: Draft, path: str, target: str) -> dict[str, str]:
    suffixes = (
        draft.reader.languages[draft.document(path).language].stub_suffixes if path in draft.snapshot.entries else ()
    )
    pairs = ([posixpath.splitext(one)[0] + suffix for one in (path, target)] for suffix in suffixes)
    return {stub: to for stub, to in pairs if draft.snapshot.is_file(stub)}


def _report_ignored(draft: Draft, folder: str) -> None:
    roots = draft.snapshot.roots
    on_disk = (roots.relative(one) or "" for one in files_under(roots.absolute(folder), ("",), _CACHES))
    if left := next((one for one in on_disk if not (draft.snapshot.is_file(one) or one.endswith(".DS_Store"))), None):
        detail = f"{left} is ignored, so it would stay behind"
        draft.reader.caveats.gap(
            "would_break", detail, "apply the patch, then move what is left in that folder by hand"
        )


class FileMoves:
    def __init__(self, draft: Draft, imports: EveryImport, servers: Servers) -> None:
        self._draft = draft
        self._snapshot = draft.snapshot
        self._imports = imports
        self._servers = servers

    async def follow(self) -> None:
        draft, snapshot = self._draft, self._snapshot
        code = [path for path in draft.moved if path in snapshot.entries]
        await self._ask_servers([path for path in code if draft.editor(path).moves_files == "by_server"])
        own = [path for path in code if draft.editor(path).moves_files != "by_server"]
        for path in own:
            self._check(path)
        names = {module_stem(path) for path in draft.moved} | {
            posixpath.basename(posixpath.dirname(path)) for path in own
        }
        users = {*own, *(one for path in own for one in importers_of(draft, path))}
        users |= (
            {
                one
                for name in names - {""}
                for one in snapshot.holding(name)
                if draft.editor(one).moves_files != "by_server"
            }
            if own != list(draft.moved)
            else set()
        )
        users |= {one for path in own for one in snapshot.holding(module_stem(path), snapshot.family_of(path))}
        async for path in paced(sorted(users)):
            if not draft.document(path).is_minified and self._may_change(path):
                self._follow_in(path)

    def _may_change(self, path: str) -> bool:
        """By the index and the text, since most files that have a moved file's name are not worth parsing."""
        draft, document = self._draft, self._draft.document(path)
        if path in draft.moved or not draft.editor(path).dots_modules:
            return True
        stems = {module_stem(one) for one in draft.moved}
        spelled = (one for one in document.facts.imports if not stems.isdisjoint([*one.module.split("."), one.name]))
        return (
            any(spelled)
            or any(document.has(f".{stem}".encode()) for stem in stems)
            or any(file_of(draft, path, one.module) in draft.moved for one in document.facts.imports)
        )

    async def _ask_servers(self, paths: list[str]) -> None:
        draft = self._draft
        for language in dict.fromkeys(draft.document(path).language for path in paths):
            own = {path: draft.moved[path] for path in paths if draft.document(path).language == language}
            reply = await self._servers.of(language).moving(own)
            if isinstance(reply, Gap):
                draft.reader.caveats.add(reply)
            else:
                draft.add_edits(one for one in reply if one.start.path in self._snapshot.entries)

    def _check(self, path: str) -> None:
        draft, editor, target = self._draft, self._draft.editor(path), self._draft.moved[path]
        folder, document = posixpath.dirname(path), draft.document(path)
        neighbours = [one for one in self._snapshot.under(folder) if posixpath.dirname(one) == folder]
        stays_together = all(
            posixpath.dirname(draft.path_after(one)) == posixpath.dirname(target) for one in neighbours
        )
        if editor.moves_files == "by_folder" and not stays_together:
            raise UsageError(f"{path} is a part of its folder's package; move the whole folder, or keep the file in it")
        if editor.conditions(document, path) != editor.conditions(document, target):
            draft.breaks(path, 0, f"would be built under other conditions as {target}")
        if not editor.can_hold(target, None, draft.layout(path)):
            draft.breaks(path, 0, f"has imports or exports of a kind that {target} cannot have")
        is_placed_alike = stays_together and path.count("/") == target.count("/")
        places = () if is_placed_alike else re.finditer(editor.own_place.encode(), document.data)
        for found in (one for one in places if not document.is_prose(one.start())):
            draft.breaks(path, found.start(), f"uses {found[0].decode()}, which would lead elsewhere")

    def _follow_in(self, path: str) -> None:
        draft = self._draft
        items = draft.imports(path) if draft.editor(path).dots_modules or draft.deleted else []
        for item in (
            one
            for one in items
            if not draft.is_cut(path, one.extent.start) or draft.layout(path).covers("later", one.extent.start)
        ):
            self._follow_import(path, item)
        if draft.editor(path).dots_modules:
            self._follow_dotted(path)
        done = {one.module_extent.start for one in items}
        for quoted in (one for one in draft.layout(path).spans("module") if one.start + 1 not in done):
            self._follow_text(path, Extent(quoted.start + 1, quoted.end - 1))

    def _spelled(self, importer: str, module: str, file: str) -> str:
        """What names a file after the change, in the style of what does now."""
        draft, editor = self._draft, self._draft.editor(importer)
        home, target = draft.path_after(importer), draft.path_after(file)
        if target == file and not (home != importer and editor.is_relative(module)):
            return module
        return editor.module_text(self._snapshot, home, target, (module, file))

    def _follow_text(self, path: str, extent: Extent) -> None:
        draft = self._draft
        module, mark, options = draft.layout(path).text(extent).partition("?")
        if "${" in module:
            folder = posixpath.normpath(
                posixpath.join(posixpath.dirname(path), posixpath.dirname(module.partition("${")[0]))
            )
            if module.startswith(".") and (
                path in draft.moved or any(one.startswith(f"{folder}/") for one in draft.moved)
            ):
                draft.breaks(path, extent.start, "puts together the path of a file that may move")
        elif file := file_of(draft, path, module):
            draft.replace(path, extent, self._spelled(path, module, file) + mark + options)
            may_import = draft.editor(path).may_import
            if may_import(path, file) and not may_import(draft.path_after(path), draft.path_after(file)):
                draft.breaks(path, extent.start, f"would not be allowed to import {draft.path_after(file)}")
        elif (module.startswith("../") and path in draft.moved) or (module.startswith("./") and path in draft.moved):
            # It may be ignored or built. It stays where it is, unless its whole folder moves.
            meant = posixpath.normpath(posixpath.join(posixpath.dirname(path), module))
            draft.replace(
                path, extent, draft.editor(path).module_text(self._snapshot, draft.moved[path], meant, (module, meant))
            )

    def _follow_import(self, path: str, item: ImportItem) -> None:
        draft, wanted, editor = self._draft, item.wanted, self._draft.editor(path)
        whole = module_in(draft, path, item)
        module, file = whole or (wanted.module, file_of(draft, path, wanted.module))
        if not file:
            if editor.is_relative(module) and posixpath.dirname(draft.path_after(path)) != posixpath.dirname(path):
                draft.breaks(
                    path, item.extent.start, f"imports {module}, which is not in the index and cannot be followed"
                )
            return
        if item in self._imports[path].dropped or (spelled := self._spelled(path, module, file)) == module:
            return
        target = draft.path_after(file)
        if not (whole and editor.dots_modules):
            self._imports[path].replace(item, wanted._replace(module=spelled), target)
        elif wanted.local == wanted.module and not wanted.member:
            self._imports[path].replace(item, editor.whole_module(spelled, spelled, wanted), target)
        else:
            new = editor.whole_module(self._renamed(path, item, file), spelled, wanted)
            package = posixpath.join(posixpath.dirname(target), editor.package_file)
            self._imports[path].replace(item, new, package if new.member else target)

    def _renamed(self, path: str, item: ImportItem, file: str) -> str:
        """A module that goes by its own name gets the new one, with an ending where that is taken."""
        draft, layout, old = self._draft, self._draft.layout(path), item.wanted.local
        new, scope = module_stem(draft.path_after(file)), next(iter(layout.scopes_around(item.extent.start)), None)
        if old != item.wanted.member or new == old or is_listed(draft, path, old) or is_taken_from(draft, path, old):
            return old
        uses = [one for one in variable_uses(draft, path, old) if layout.scope_of(one) == scope]
        same = [
            one
            for one in draft.imports(path)
            if one.wanted.local == new
            and (found := module_in(draft, path, one))
            and draft.path_after(found[1]) == draft.path_after(file)
        ]
        is_hidden = any(layout.scope_of(one._replace(name=new)) for one in uses)
        if is_hidden or ((layout.bindings(new, scope) or layout.uses_of(new)) and not same):
            new += "_module"
        for use in uses:
            draft.replace(path, use.extent, new)
        return new

    def _follow_dotted(self, path: str) -> None:
        """`a.b.c.f()`, where the import names `a`, `a.b` or all of it."""
        draft, layout, imports = self._draft, self._draft.layout(path), self._imports[path]
        uses = list(module_uses(draft, path))
        for use in uses:
            written, wanted = "".join(layout.text(use.extent).split()), use.item.wanted
            is_whole_name = wanted.local == wanted.module and not wanted.member
            if (
                use.file not in draft.moved
                or (written == wanted.local and not is_whole_name)
                or draft.touches(path, use.extent.start)
            ):
                continue
            found = module_in(draft, path, use.item)
            start, rest = (found[1] if found else ""), written.removeprefix(wanted.local)
            # The name that it starts from may have moved along with it.
            if (
                not is_whole_name
                and start
                and self._spelled(path, "x" + rest, use.file).endswith(rest)
                and start in draft.moved
            ):
                continue
            spelled = self._spelled(path, written if is_whole_name else "x.x", use.file)
            head = spelled.partition(".")[0]
            if (
                any(layout.scope_of(one._replace(name=head)) for one in layout.names_in(use.extent)[:1])
                and head != wanted.head
            ):
                draft.breaks(path, use.extent.start, f"already means something else by {head}")
            draft.replace(path, use.extent, spelled)
            if written != wanted.local:
                imports.add(Wanted(spelled, spelled), draft.moved[use.file], use.item)
                imports.drop_unused([wanted.head])
        # `import a.b` also gave the file `a`.
        for use in (one for one in uses if one.item in imports.dropped and "." in one.item.wanted.local):
            if not draft.touches(path, use.extent.start) and use.file not in draft.moved:
                module = "".join(layout.text(use.extent).split())
                imports.add(Wanted(module, module), use.file, use.item)
