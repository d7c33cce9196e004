"""`move`: the patch that moves symbols into a file, or files to a new path."""

import os
import posixpath

from bridge.base.errors import UsageError
from bridge.base.records import Answer
from bridge.base.results.changes import PatchResult
from bridge.base.verbs import Move
from bridge.features.common.query import Query
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.imports import EveryImport
from bridge.features.common.refactoring.outcome import PatchOutcome, unresolved
from bridge.features.common.refactoring.resolving import report_captured, report_unresolved
from bridge.features.common.refactoring.startup import Startup
from bridge.features.common.refactoring.trial import try_draft
from bridge.features.move.accounting import left_by_files, left_by_symbols
from bridge.features.move.files import FileMoves, moves_of
from bridge.features.move.strings import follow_modules, follow_paths
from bridge.features.move.transplant import Transplant
from bridge.index.modules import module_stem
from bridge.semantics.scope import typed_path
from bridge.semantics.selectors import entities_of


async def move(query: Query, verb: Move) -> Answer[PatchResult]:
    selected = await query.selection.declared(verb.symbols, paths=True)
    if refused := unresolved(query, selected):
        return refused
    draft, destination = Draft(query.reader), typed_path(query.snapshot.roots, verb.destination)
    imports = EveryImport(draft)
    paths = [one.path for one in selected if one.path is not None]
    symbols = entities_of(one for one in selected if one.path is None)
    _check_destination(draft, destination, verb)
    if paths and symbols:
        raise UsageError("move takes either symbols or paths, not both")
    transplant = Transplant(draft, imports, destination)
    if symbols:
        await transplant.take_symbols(symbols)
    elif verb.merge and (destination in query.snapshot.entries or paths[1:]):
        transplant.take_files(paths)
    else:
        draft.moved |= moves_of(draft, paths, destination, is_folder=verb.destination.endswith(("/", os.sep)))
    if paths:
        await FileMoves(draft, imports, query.servers).follow()
        await follow_modules(draft)
        await follow_paths(draft)
    _add_packages(draft)
    transplant.finish()
    unsure, doubted = await (left_by_symbols(query, draft, symbols) if symbols else left_by_files(query, draft))
    outcome = await PatchOutcome.of(query, draft)
    report_unresolved(draft, outcome.tree)
    report_captured(draft, outcome.tree)
    Startup(draft, outcome.tree).report(transplant.advice)
    stems = {
        module_stem(path)
        for pair in (*draft.moved.items(), *((one.path, destination) for one in symbols))
        for path in pair
    }
    await try_draft(draft, query.servers, doubted, stems, outcome.tree)
    changed = symbols or [query.reader.document(path).module for path in draft.moved if path in query.snapshot.entries]
    return await outcome.answer(verb, selected[0].result(PatchResult, unsure=tuple(unsure)), changed)


def _check_destination(draft: Draft, destination: str, verb: Move) -> None:
    roots = draft.snapshot.roots
    if roots.folders[1:] and not any(f"{destination}/".startswith(roots.prefix(one)) for one in roots.folders):
        raise UsageError(f"{verb.destination} must start with the name of a root")
    real = os.path.realpath(roots.absolute(destination or "."))
    if roots.relative(real) is None or ".git" in destination.lower().split("/"):
        raise UsageError(f"{verb.destination} leads outside the root's own files")
    folder = posixpath.dirname(destination)
    while folder and not os.path.lexists(roots.absolute(folder)):
        folder = posixpath.dirname(folder)
    if folder and not os.path.isdir(roots.absolute(folder)):
        raise UsageError(f"{folder} is a file, so nothing can go into it")


def _add_packages(draft: Draft) -> None:
    """A new folder inside a package becomes one too."""
    snapshot = draft.snapshot
    arriving = {**{to: path for path, to in draft.moved.items() if path in snapshot.entries}, **draft.created}
    for path, like in sorted(arriving.items()):
        name, folder, new = draft.editor(like).package_file, posixpath.dirname(path), list[str]()
        while name and folder and not snapshot.under(folder):
            new.append(f"{folder}/{name}")
            folder = posixpath.dirname(folder)
        was_in_package = snapshot.is_file(posixpath.join(posixpath.dirname(like), name))
        if was_in_package and (snapshot.is_file(posixpath.join(folder, name)) or not folder or folder == "src"):
            for file in (one for one in new if one not in arriving and one not in draft.created):
                draft.create(file, like)
