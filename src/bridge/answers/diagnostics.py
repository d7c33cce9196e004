"""`diagnostics`: what the servers object to in some files, as those are now."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

import anyio
from anyio.to_thread import run_sync
from msgspec.structs import replace

from bridge.model.changes import Diagnostic, DiagnosticsResult
from bridge.model.errors import UsageError
from bridge.model.patterns import is_glob
from bridge.model.records import Answer, Gap
from bridge.query.arrange import paged
from bridge.query.query import Query
from bridge.reading.scope import Scope, absence, tree_path
from bridge.verbs import Diagnostics, listed
from bridge.workspace.diffs import changed_files
from bridge.workspace.history import History

if TYPE_CHECKING:
    from bridge.lsp.analyzer import Analyzer

_SEVERITIES = ("error", "warning", "information", "hint")
_SKIPPED_NAMED = 10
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
        detail="" if asked else _ONLY_CHANGED if sources else _NONE_CHANGED,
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
    if len(await run_sync(History(query.snapshot.roots).tops)) < len(query.snapshot.roots.folders):
        raise UsageError("without git there are no changed files; name files or folders, or . for all")
    return list(filter(query.snapshot.is_file, await run_sync(changed_files, query.snapshot.roots)))


async def _reports(query: Query, paths: list[str]) -> list[tuple[Diagnostic, ...]]:
    """One for each file that a server reported on. Every other file is a gap."""
    by_analyzer: defaultdict[Analyzer, list[str]] = defaultdict(list)
    for path in paths:
        language = query.snapshot.language_of(path) or ""
        if path in query.snapshot.entries:
            by_analyzer[query.servers.at(path)].append(path)
        else:
            detail = f"{path}: {query.snapshot.unreadable.get(path, 'it was not read')}"
            query.caveats.gap("unreadable", detail, "check it with its own compiler", language)
    replies: dict[str, tuple[Diagnostic, ...] | Gap] = {}

    async def ask(analyzer: "Analyzer") -> None:
        own = await analyzer.diagnostics(by_analyzer[analyzer])
        # A server may cancel a request while it takes in the files that are opened for the others.
        failed = [path for path, reply in own.items() if isinstance(reply, Gap) and reply.reason == "server_failed"]
        for path in failed if len(failed) < len(own) else ():
            own |= await analyzer.diagnostics([path])
        replies.update(own)

    async with anyio.create_task_group() as tasks:
        for analyzer in by_analyzer:
            tasks.start_soon(ask, analyzer)
    skipped: defaultdict[Gap, list[str]] = defaultdict(list)
    for path in sorted(replies):
        if isinstance(reply := replies[path], Gap):
            skipped[reply].append(path)
    for gap, own in skipped.items():
        named = ", ".join(own[:_SKIPPED_NAMED]) + f" and {len(own) - _SKIPPED_NAMED} more" * bool(own[_SKIPPED_NAMED:])
        query.caveats.add(gap if named in gap.detail else replace(gap, detail=f"{gap.detail} (not checked: {named})"))
    return [reply for reply in replies.values() if not isinstance(reply, Gap)]
