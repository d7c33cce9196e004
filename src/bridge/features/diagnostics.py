"""`diagnostics`: what the servers object to in some files, as those are now."""

from collections import Counter

from bridge.base.errors import UsageError
from bridge.base.patterns import is_glob
from bridge.base.records import Answer, Gap
from bridge.base.results.changes import Diagnostic, DiagnosticsResult
from bridge.base.verbs import Diagnostics, listed
from bridge.features.common.arrange import paged
from bridge.features.common.query import Query
from bridge.index.git.diffs import changed_files
from bridge.semantics.objections import diagnose_patiently, report_unchecked
from bridge.semantics.scope import Scope, absence, tree_path

_SEVERITIES = ("error", "warning", "information", "hint")
_ONLY_CHANGED = "the files that use these were not checked: impact --diff names them"
_NONE_CHANGED = "no source file is new or edited: name files or folders, or ask impact --diff about deleted ones"


async def diagnostics(query: Query, verb: Diagnostics) -> Answer[DiagnosticsResult]:
    asked = listed(verb.paths)
    paths = _named(query, asked) if asked else await _changed(query)
    sources = [path for path in paths if query.snapshot.language_of(path) and query.scope.admits_path(path)]
    sources = [path for path in sources if verb.tests != "only" or query.snapshot.is_test(path)]
    reports = await _reports(query, sources)
    rows = sorted((row for report in reports for row in report), key=_order)
    result = DiagnosticsResult(
        query=" ".join(asked) or "changed files",
        detail="" if asked or query.git.history.refusals else _ONLY_CHANGED if sources else _NONE_CHANGED,
        total=len(rows),
        counts=dict(Counter(row.severity for row in rows)),
        checked=len(reports),
        diagnostics=paged(verb, rows),
    )
    return query.answer([result])


def _order(row: Diagnostic) -> tuple[int, str, int, int]:
    return _SEVERITIES.index(row.severity), row.path, row.line, row.column


def _named(query: Query, texts: list[str]) -> list[str]:
    snapshot = query.snapshot
    for path in (tree_path(query.snapshot.roots, text) for text in texts):
        if snapshot.is_file(path) and not snapshot.language_of(path):
            raise UsageError(f"{path} is not in a language that is indexed; name a source file or a folder")
        if path and not (is_glob(path) or snapshot.is_file(path) or snapshot.under(path)):
            raise UsageError(absence(snapshot, path))
    return list(filter(Scope(snapshot, texts).admits_path, snapshot.paths))


async def _changed(query: Query) -> list[str]:
    """Empty, with a gap, if git cannot say."""
    git, roots = query.git, query.snapshot.roots
    if (tops := await git.run(git.history.tops)) is None:
        return []
    if len(tops) + len(git.history.refusals) < len(roots.folders):
        raise UsageError("without git there are no changed files; name files or folders, or . for all")
    return list(filter(query.snapshot.is_file, await git.run(lambda: changed_files(roots)) or ()))


async def _reports(query: Query, paths: list[str]) -> list[tuple[Diagnostic, ...]]:
    """One for each file that a server reported on. Every other file is a gap."""
    snapshot = query.snapshot
    for path in (path for path in paths if path not in snapshot.entries):
        detail = f"{path}: {snapshot.unreadable.get(path, 'it was not read')}"
        query.caveats.gap("unreadable", detail, "check it with its own compiler", snapshot.language_of(path) or "")
    replies = await diagnose_patiently(query.servers, snapshot, (path for path in paths if path in snapshot.entries))
    report_unchecked(query.caveats, {path: reply for path, reply in replies.items() if isinstance(reply, Gap)})
    return [reply for reply in replies.values() if not isinstance(reply, Gap)]
