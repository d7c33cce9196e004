"""What still names something that has moved, or finds it by its place."""

import posixpath
import re

from bridge.base.records import Site
from bridge.features.common.mentions import mention_sites
from bridge.features.common.query import Query
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.exports import is_listed
from bridge.features.common.refactoring.modules import module_uses
from bridge.features.move.strings import dotted_name
from bridge.graph.edges import Edge, site_row
from bridge.graph.relations import OCCURS
from bridge.graph.unexplained import unexplained
from bridge.index.document import Entity
from bridge.index.modules import module_stem
from bridge.languages.conventions import is_found_by_convention, is_found_by_place
from bridge.languages.frameworks import habits_of
from bridge.languages.layout import Extent, NameUse
from bridge.semantics.binding.decorators import registering
from bridge.semantics.binding.module_uses import imports_in, whole_uses
from bridge.semantics.pacing import paced

Left = tuple[list[Site], list[str]]
"""The rows for a reader, and the files that the servers should check beside the edited ones."""


async def left_by_symbols(query: Query, draft: Draft, symbols: list[Entity]) -> Left:
    destination = next(iter(draft.receiving))
    found = await query.graph.incoming(symbols, OCCURS, unseen=True)
    uses = [use for own in found.values() for use in own.edges]
    is_free = draft.editor(destination).moves_symbols == "in_folder"
    left = [use async for use in paced(uses) if not is_free and _rests_on_place(draft, use)]
    left = [
        *(use for use in left if use.confidence != "possible"),
        *await unexplained(query.reader, query.binder, left),
    ]
    for use in left:
        draft.breaks(
            *use.written.key,
            f"{'may look' if use.confidence == 'possible' else 'looks'} for {use.target.name} where it is now",
        )
    for one in symbols:
        if reason := await _why_it_must_stay(query, draft, one, destination, is_used=bool(found[one].edges)):
            draft.breaks(one.path, one.part.offset, reason)
    modules = {dotted_name(draft, one.path) + "." + one.name for one in symbols if draft.editor(one.path).dots_modules}
    return [*(use.row() for use in left), *await _mentions(draft, modules)], [use.written.document.path for use in uses]


def _rests_on_place(draft: Draft, use: Edge) -> bool:
    """Whether it takes the symbol from its old file, and the patch has not followed. A bare name has its import."""
    site, home = use.written, use.target.path
    document, path = site.document, site.document.path
    if not use.rests_on_name or site.name != use.target.name or use.kind == "fixture":
        return False
    start = document.word_start(site.offset - 1) if site.offset else 0
    before = document.text(start, max(site.offset - 1, start))
    if not document.language or document.is_prose(site.offset):
        is_dotted = document.text(site.offset - 1, site.offset) in ".:" and before == module_stem(home)
        return is_dotted and not draft.touches(path, start) and not _is_kept(draft, use)
    if not site.receiver or draft.layout(path).names_in(Extent(site.offset, site.offset + 1)):
        return False
    own = next((one for one in module_uses(draft, path) if one.member and one.member.offset == site.offset), None)
    is_followed = own and (own.file != home or draft.touches(path, own.extent.start))
    return not (
        is_followed
        or _is_kept(draft, use)
        or (use.through == "flow" and not own and not whole_uses(draft.snapshot, home))
    )


def _is_kept(draft: Draft, use: Edge) -> bool:
    """Its old file imports it, and in Python has it by that."""
    home, name = use.target.path, use.target.name
    return draft.editor(home).dots_modules and any(
        not draft.is_cut(home, one.offset) for one in draft.layout(home).uses_of(name)
    )


async def _why_it_must_stay(query: Query, draft: Draft, one: Entity, destination: str, *, is_used: bool) -> str:
    snapshot, layout = query.snapshot, draft.layout(one.path)
    if one.is_test_case or any(each.is_test_case for each in one.document.members(one.declaration.qualified)):
        return (
            ""
            if snapshot.is_test(destination) or _is_test_name(draft, one.path, destination)
            else f"is a test, which would not be run in {destination}"
        )
    if draft.editor(one.path).moves_symbols == "in_folder":
        return ""
    is_loaded = any(not draft.is_cut(one.path, use.offset) for use in layout.uses_of(one.name))
    if one.is_fixture and not (is_loaded or _serves(query, one.path, destination)):
        return f"is a fixture, which its tests would not find in {destination}"
    if is_found_by_convention(snapshot, one) and not (is_loaded and draft.editor(one.path).dots_modules):
        return f"has {one.name} where a tool looks for it"
    is_loaded = is_loaded or any(destination in each.files for each in imports_in(snapshot, one.path))
    if (
        not (is_loaded or one.is_fixture)
        and (mark := next(registering(query.reader, one), None))
        and not (is_used and "." not in mark)
    ):
        return f"registers {one.name} with @{mark} as the file is loaded, and nothing may load {destination}"
    await query.hierarchy.load([one] * one.is_type)
    if one.is_type and not (is_loaded or is_used) and query.hierarchy.order(one)[1:]:
        return f"has {one.name}, which only its base class may know of, and nothing may load {destination}"
    if (
        one.is_type
        and (place := is_found_by_place(snapshot, one.path))
        and place.binds_classes
        and not is_found_by_place(snapshot, destination)
    ):
        return f"has {one.name} where {place.why}"
    return ""


def _is_test_name(draft: Draft, like: str, path: str) -> bool:
    """For a file that is not there yet, by how the two names start or end."""
    old, new = (posixpath.basename(one) for one in (like, path))
    mark = re.compile(r"^test|[._-](?:test|spec)\.\w+$")
    return (found := mark.search(old)) is None or ((other := mark.search(new)) is not None and found[0] == other[0])


def _serves(query: Query, source: str, destination: str) -> bool:
    shared = query.reader.languages[query.reader.document(source).language].shared_fixtures_file
    return posixpath.basename(destination) == shared and f"{source}/".startswith(posixpath.dirname(destination))


async def left_by_files(query: Query, draft: Draft) -> Left:
    snapshot, reader = query.snapshot, query.reader
    files = [reader.document(path).module for path in draft.moved if path not in snapshot.unreadable]
    for path in (one for one in draft.moved if one in snapshot.unreadable):
        reader.caveats.gap(
            "unreadable", f"{path} moves unread: {snapshot.unreadable[path]}", "check its imports by hand"
        )
    found, left = await query.graph.incoming(files, OCCURS), list[Edge]()
    async for use in paced(use for own in found.values() for use in own.edges):
        if not _has_followed(draft, use):
            left.append(use)
    left = [*(use for use in left if use.confidence != "possible"), *await unexplained(reader, query.binder, left)]
    for use in left:
        draft.breaks(
            *use.written.key,
            f"{'may name' if use.confidence == 'possible' else 'names'} {use.target.path}, and is not in the patch",
        )
    for file in files:
        _report_place(draft, file)
        _report_unfollowed(draft, file)
        _report_named_in_package(draft, file)
    names = {
        dotted_name(draft, path) for path in draft.moved if path in snapshot.entries and draft.editor(path).dots_modules
    }
    doubted = [use.written.document.path for own in found.values() for use in own.edges]
    return [
        *(use.row() for use in left),
        *await _mentions(draft, {*(one for one in names if "." in one), *draft.moved}),
    ], doubted


def _has_followed(draft: Draft, use: Edge) -> bool:
    """Also where it needs no edit. A template's library goes by its file's name, and gets the new one here."""
    site, path = use.written, use.target.path
    document, target = site.document, draft.moved[path]
    start, end = document.line_span(site.place.line)
    if use.through == "template" and path in draft.snapshot.entries and site.name == module_stem(path):
        draft.replace(document.path, NameUse(site.name, site.offset).extent, module_stem(target))
        return True
    imports = imports_in(draft.snapshot, document.path) if document.language and not use.through else ()
    if any(path in one.files for one in imports) and draft.editor(path).moves_files != "by_server":
        return True  # `report_unresolved` judges its imports.
    is_edited = any(start <= one.start <= end for one in draft.splices(document.path))
    together = document.path in draft.moved and posixpath.relpath(
        path, posixpath.dirname(document.path) or "."
    ) == posixpath.relpath(target, posixpath.dirname(draft.moved[document.path]) or ".")
    is_alike = (
        use.confidence == "possible"
        and posixpath.basename(path) == posixpath.basename(target)
        and "/" not in site.name
        and use.target.language
    )
    return is_edited or draft.is_cut(*site.key) or together or bool(is_alike)


def _report_unfollowed(draft: Draft, file: Entity) -> None:
    """A server that cannot follow a move gives no edits, and does not say so."""
    path, stem = file.path, module_stem(file.path)
    if not file.language or draft.editor(path).moves_files != "by_server" or any(map(draft.splices, draft.paths)):
        return
    for other in (
        one for one in draft.snapshot.holding(stem, draft.snapshot.family_of(path)) if one not in draft.moved
    ):
        for offset in [at for at in draft.document(other).offsets_of(stem) if not draft.document(other).is_prose(at)][
            :1
        ]:
            draft.breaks(other, offset, f"may name {path}, and the {file.language} server has no edits for this move")


def _report_named_in_package(draft: Draft, file: Entity) -> None:
    """By its package's list of exports, or by a relative name that a loader is given."""
    path, editor, stem = file.path, draft.editor(file.path), module_stem(file.path)
    package, target = posixpath.join(posixpath.dirname(path), editor.package_file), draft.moved[path]
    is_along = module_stem(target) == stem and posixpath.dirname(draft.path_after(package)) == posixpath.dirname(target)
    if not editor.dots_modules or is_along:
        return
    if (
        package in draft.snapshot.entries
        and is_listed(draft, package, stem)
        and not draft.layout(package).bindings(stem)
    ):
        draft.breaks(package, draft.layout(package).spans("export_list")[0].start, f"lists {path} among its exports")
    for document in map(draft.document, draft.snapshot.holding(stem, draft.snapshot.family_of(path))):
        for found in re.finditer(rb"""["']\.[\w.]*\b%b["']""" % re.escape(stem).encode(), document.data):
            call = next(document.calls_around(found.start()), None)
            if call and call.name in habits_of(document.language).loads_modules:
                draft.breaks(document.path, found.start(), f"may load {path} by a name that is not in the patch")


def _report_place(draft: Draft, file: Entity) -> None:
    snapshot, path, target = draft.snapshot, file.path, draft.moved[file.path]
    if not file.language:
        return
    old, new = (is_found_by_place(snapshot, one) for one in (path, target))
    if old and (old != new or old.key(path) != old.key(target)):
        draft.breaks(path, 0, f"must keep its place: {old.why}")
    if any(one.is_test_case for one in file.document.entities()) and not _is_test_name(draft, path, target):
        draft.breaks(path, 0, f"has tests, which would not be run in {target}")
    for importer, offset in whole_uses(snapshot, path):
        if (
            draft.document(importer).is_prose(offset)
            and not draft.edits_line(importer, offset)
            and posixpath.dirname(path) != posixpath.dirname(target)
            and importer not in draft.moved
        ):
            draft.breaks(importer, offset, f"may load {path} by a name that is not in the patch")


async def _mentions(draft: Draft, texts: set[str]) -> list[Site]:
    """In prose, which no patch edits."""
    last = {re.split(r"[./]", one.rpartition("/")[2])[0] if "/" in one else one.rpartition(".")[2] for one in texts} - {
        ""
    }
    rows: list[Site] = []
    for site, kind in await mention_sites(draft.reader, {word: set() for word in last}, comments=True, telling=True):
        line = site.document.line(site.place.line)
        if any(text in line for text in texts) and not draft.edits_line(site.document.path, site.offset):
            rows.append(site_row(site, "possible", reason=kind))
    return rows
