"""`outline`: a file's declarations, or a folder's files and main symbols, the most used first."""

from collections.abc import Collection, Iterable
from functools import partial

from bridge.base.records import Answer, Symbol
from bridge.base.results.discovery import OutlineFile, OutlineFolder, OutlineResult
from bridge.base.verbs import Outline
from bridge.features.common.arrange import paged
from bridge.features.common.overview import parts_of
from bridge.features.common.query import Query
from bridge.features.common.search.catalogue import Catalogue
from bridge.features.common.search.upkeep import with_catalogue
from bridge.features.common.search.usage import SharedName, Usage, usage_of
from bridge.index.document import Entity
from bridge.index.generated import is_built_path
from bridge.semantics.selectors import Selected

_MOST_FOLDERS = 28
_FILES_WORTH_FOLDERS = 30
_SYMBOLS = 160
_LEAST_PER_FILE = 3
_SECONDARY_USER = 0.1


async def outline(query: Query, verb: Outline) -> Answer[OutlineResult]:
    results: list[OutlineResult] = []
    for one in await query.selection.declared(verb.paths, paths=True) if verb.paths else [Selected(".", "ok", path="")]:
        if one.entity:
            results.append(_of_file(query, verb, one, one.entity))
        elif one.path is None:
            results.append(one.result(OutlineResult))
        elif query.snapshot.is_file(one.path):
            results.append(one.result(OutlineResult, detail=f"{one.path} is not source code that could be read"))
        else:
            found = await with_catalogue(query.reader, query.host, partial(_of_folder, query, verb, one))
            results.append(found or OutlineResult(query=one.query, status="pending"))
    return query.answer(results)


def _of_file(query: Query, verb: Outline, selected: Selected, whole: Entity) -> OutlineResult:
    """Of a whole file, or of one symbol in it."""
    document = whole.document
    if document.facts.has_errors or document.facts.refused:
        query.caveats.note(f"{whole.path} {document.facts.refused or 'has syntax errors'}: declarations may be missing")
    symbols = [
        entity.symbol()
        for entity in document.entities()
        if (whole.is_file or entity == whole or entity.id.startswith(f"{whole.id}."))
        and not _is_local_data(entity)
        and query.scope.admits_at(document, entity.part.offset)
    ]
    return selected.result(
        OutlineResult,
        symbols=paged(verb, symbols),
        files=(_file(whole.path, document.line_count),),
        total=len(symbols),
        lines=document.line_count,
    )


def _file(path: str, lines: int, used_by: int | None = None) -> OutlineFile:
    return OutlineFile(path=path, lines=lines, used_by=used_by, generated=is_built_path(path))


def _is_local_data(entity: Entity) -> bool:
    return (
        entity.kind in ("variable", "constant", "field") and entity.document.enclosing(entity.part.offset).is_callable
    )


async def _of_folder(query: Query, verb: Outline, selected: Selected, catalogue: Catalogue) -> OutlineResult:
    usage = await usage_of(catalogue)
    query.reader.account_for_unread([""], scope=query.scope)
    folder = selected.path or ""
    users = {
        path: usage.users_of_file(path)
        for path in query.snapshot.under(folder)
        if path in usage.lines and query.scope.admits(path, test=path in catalogue.tests)
    }
    ranked = sorted(
        users,
        key=lambda path: (path in catalogue.secondary, -_weight(catalogue, users[path]), -usage.lines[path], path),
    )
    page = paged(verb, ranked)
    return selected.result(
        OutlineResult,
        of="folder",
        symbols=_main_symbols(catalogue, usage, page),
        files=tuple(_file(path, usage.lines[path], len(users[path])) for path in page),
        folders=() if verb.offset or len(users) < _FILES_WORTH_FOLDERS else _folders(catalogue, usage, folder, users),
        total=len(users),
        lines=sum(usage.lines[path] for path in users),
    )


def _weight(catalogue: Catalogue, users: Iterable[str]) -> float:
    """Counted so that the sum does not depend on the order of a set."""
    secondary = [user in catalogue.secondary for user in users]
    return len(secondary) - (1 - _SECONDARY_USER) * sum(secondary)


def _main_symbols(catalogue: Catalogue, usage: Usage, paths: Collection[str]) -> tuple[Symbol, ...]:
    """Every file's most used symbol comes before any file's second, so a budget takes from all files alike."""
    symbols = [symbol for path in paths for symbol in usage.declared[path]]
    entries = catalogue.entries((path, catalogue.passage(path, number)) for path, number in symbols)
    cards = dict(zip(symbols, entries, strict=True))

    def rank(symbol: SharedName) -> tuple[float, bool, int]:
        card = cards[symbol].card
        return -_weight(catalogue, usage.users.get(symbol, ())), card.name.startswith("_"), card.line - card.end_line

    each = max(_SYMBOLS // max(len(paths), 1), _LEAST_PER_FILE)
    best = [sorted(usage.declared[path], key=rank)[:each] for path in paths]
    in_turn = (own[turn] for turn in range(each) for own in best if turn < len(own))
    return tuple(catalogue.symbol(cards[symbol]) for symbol in in_turn)


def _folders(catalogue: Catalogue, usage: Usage, top: str, users: dict[str, set[str]]) -> tuple[OutlineFolder, ...]:
    weights = {path: 0 if path in catalogue.secondary else 1 + _weight(catalogue, users[path]) for path in users}
    rows: list[tuple[float, OutlineFolder]] = []
    for folder, paths in parts_of(top, weights, _MOST_FOLDERS).items():
        outside = {user for path in paths for user in users[path]}.difference(paths)
        lines = sum(usage.lines[path] for path in paths)
        row = OutlineFolder(path=folder or ".", files=len(paths), lines=lines, used_by=len(outside))
        rows.append((_weight(catalogue, outside) if any(map(weights.get, paths)) else -1, row))
    rows.sort(key=lambda pair: (-pair[0], -pair[1].lines, pair[1].path))
    return tuple(row for _, row in rows) if len(rows) > 1 else ()
