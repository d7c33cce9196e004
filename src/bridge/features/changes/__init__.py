"""`changes`: the commits and uncommitted edits that touched symbols, their neighbours, or paths."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from bridge.base.records import Answer
from bridge.base.results.changes import Change, ChangesResult
from bridge.base.verbs import Changes
from bridge.features.changes.lineage import Lineage
from bridge.features.common.arrange import paged
from bridge.features.common.query import Query
from bridge.graph.relations import RUNS
from bridge.index.document import Entity
from bridge.index.git.blame import edit_of
from bridge.index.git.diffs import contents, uncommitted
from bridge.index.git.history import History, Tracked
from bridge.index.git.repository import Commit, FileChange, Repository
from bridge.index.git.since import Since
from bridge.semantics.changes.versions import differences, parsed
from bridge.semantics.selectors import Selected, entities_of

_MOST_NEIGHBOURS = 60
_MOST_FILES_PARSED = 20

_Touched = list[tuple[Commit, set[str]]]
_Log = dict[Commit, tuple[Repository, list[FileChange]]]


async def changes(query: Query, verb: Changes) -> Answer[ChangesResult]:
    selected = await query.selection.declared(verb.symbols, paths=True)
    git = query.git
    since = await git.since(verb.since)
    around = await _neighbourhoods(query, entities_of(one for one in selected if one.path is None), verb.depth)
    touched = await _touched(query, {e for near in around.values() for e in near[: _MOST_NEIGHBOURS + 1]}, since)
    results: list[ChangesResult] = []
    for one in selected:
        if one.path is not None:
            found = await git.run(partial(_of_path, query, verb, one, since))
            results.append(found or one.result(ChangesResult))
        else:
            results.append(
                _of_symbols(verb, one, around[one.entity], touched) if one.entity else one.result(ChangesResult)
            )
    return query.answer(results)


async def _neighbourhoods(query: Query, starts: list[Entity], depth: int) -> dict[Entity, list[Entity]]:
    """Each symbol, then the users and callees that are in scope, nearest and surest first."""
    found = {start: {start: None} for start in starts}
    beside: dict[Entity, list[Entity]] = {}
    for _ in range(depth):
        wanted = {e for near in found.values() if len(near) <= _MOST_NEIGHBOURS for e in near if e not in beside}
        uses = await query.graph.incoming(wanted, RUNS._replace(needs_site=True))
        calls = await query.graph.outgoing(wanted)
        for entity in wanted:
            others = [*((e, e.target) for e in calls[entity].edges), *((e, e.dependent) for e in uses[entity].edges)]
            beside[entity] = [other for _, other in sorted(others, key=lambda pair: pair[0].rank()[:4])]
        for near in found.values():
            near |= dict.fromkeys([other for entity in near for other in beside.get(entity, ())])
    return {start: [e for e in near if e == start or query.scope.admits_symbol(e)] for start, near in found.items()}


async def _touched(query: Query, entities: set[Entity], since: Since | None) -> _Touched:
    git = query.git
    lineages: list[Lineage] = []

    def trace() -> None:
        by_repository: defaultdict[Repository, list[tuple[str, Entity]]] = defaultdict(list)
        for entity in entities:
            if tracked := git.history.locate(entity.path):
                by_repository[tracked.repository].append((tracked.path, entity))
        for repository, symbols in by_repository.items():
            lineages.append(Lineage(query.snapshot, repository, since, git.abandoned))
            lineages[-1].trace(symbols)

    await git.run(trace)
    return [pair for one in list(lineages) for pair in list(one.touched.items())]


def _of_symbols(verb: Changes, one: Selected, near: list[Entity], touched: _Touched) -> ChangesResult:
    kept, rest = near[: _MOST_NEIGHBOURS + 1], near[_MOST_NEIGHBOURS + 1 :]
    commits: dict[str, Commit] = {}
    ids: defaultdict[str, set[str]] = defaultdict(set)
    wanted_ids = {entity.id for entity in kept}
    # The uncommitted edits of all files make one row.
    for commit, changed in touched:
        if changed & wanted_ids:
            commits[commit.id] = max(commit, commits.get(commit.id, commit))
            ids[commit.id] |= changed
    wanted = _newest_first(verb, list(commits.values()))
    rows = tuple(_row(commit, [e.id for e in kept if e.id in ids[commit.id]]) for commit in paged(verb, wanted))
    detail = f"{len(rest)} more neighbours were not looked at; narrow them with --within" if rest else ""
    return one.result(ChangesResult, changes=rows, total=len(wanted), neighbours=len(kept) - 1, detail=detail)


def _of_path(query: Query, verb: Changes, one: Selected, since: Since | None) -> ChangesResult:
    history, path = query.git.history, one.path or ""
    log: _Log = {}
    for tracked in filter(None, [history.locate(path)]) if path else history.tops():
        for commit, files in _log(tracked, is_file=query.snapshot.is_file(path)).items():
            names = (_path_of(history, tracked.repository, file) for file in files)
            kept = [file for file, name in zip(files, names, strict=True) if _in_scope(query, name)]
            if kept and (not since or since.admits(tracked.repository, commit)):
                log[commit] = tracked.repository, kept
    wanted = _newest_first(verb, list(log))
    today = path if query.snapshot.is_file(path) else ""
    rows = tuple(_row(commit, _symbols(query, *log[commit], today)) for commit in paged(verb, wanted))
    return one.result(ChangesResult, changes=rows, total=len(wanted))


def _log(tracked: Tracked, *, is_file: bool) -> dict[Commit, list[FileChange]]:
    repository, path = tracked
    edits = uncommitted(repository, "" if is_file else path)
    if is_file:
        edits = [edit for edit in edits if edit.new and edit.new.path == path]
        path = next((edit.old.path for edit in edits if edit.old), path)
    dates = [edit_of(Tracked(repository, version.path)) for edit in edits if (version := edit.new or edit.old)]
    return ({max(dates): edits} if edits else {}) | repository.log([path], follow=is_file)


def _symbols(query: Query, repository: Repository, files: list[FileChange], today: str) -> list[str]:
    """The ids of what changed in some files. A file that is not parsed stands for itself."""
    history, snapshot = query.git.history, query.snapshot
    paths = {file: today or _path_of(history, repository, file) for file in files}
    what = "in a commit of over {most} source files, the rest are named by their paths, not by their symbols"
    sources = query.caveats.capped(
        [file for file in files if snapshot.language_of(paths[file])], _MOST_FILES_PARSED, what
    )
    raw = contents(repository, [version for file in sources for version in file if version])
    ids: list[str] = []
    for file, path in paths.items():
        old, new = (parsed(snapshot, path, raw[version]) if version and version in raw else None for version in file)
        ids += [entity.id for each in differences([(old, new)]) if (entity := each.new or each.old)] or [path]
    return list(dict.fromkeys(ids))


def _path_of(history: History, repository: Repository, file: FileChange) -> str:
    path = next(version.path for version in reversed(file) if version)
    return history.path_of(repository, path) or path


def _in_scope(query: Query, path: str) -> bool:
    return query.scope.admits(path, test=query.snapshot.is_test(path))


def _newest_first(verb: Changes, commits: list[Commit]) -> list[Commit]:
    wanted = (commit for commit in commits if commit.is_by(verb.author))
    return sorted(wanted, key=lambda commit: commit.recency, reverse=True)


def _row(commit: Commit, symbols: Sequence[str]) -> Change:
    return Change(
        commit=commit.id, author=commit.author, date=commit.date, subject=commit.subject, symbols=tuple(symbols)
    )
