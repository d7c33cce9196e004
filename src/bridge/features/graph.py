"""`graph`: the neighbourhood of symbols, files or folders, as one drawing."""

from collections import Counter
from functools import partial

from msgspec.structs import replace

from bridge.base.records import Answer
from bridge.base.results.discovery import GraphResult
from bridge.base.verbs import Graph
from bridge.features.common.overview import Overview, overview
from bridge.features.common.query import Query
from bridge.features.common.search.upkeep import with_catalogue
from bridge.features.common.sketch import MOST_SOURCE_LINES, Sketch
from bridge.graph.walks.neighbours import callees_around, callers_around, nearest_first
from bridge.index.document import Entity
from bridge.semantics.selectors import Selected, entities_of

_MOST_SYMBOLS_OF_A_FOLDER = 40
_LINES_OF_A_FOLDED_FILE = 12


async def graph(query: Query, verb: Graph) -> Answer[GraphResult]:
    selected = await query.selection.declared(verb.symbols, paths=True)
    found = [one for one in selected if one.status == "ok"]
    sketch = Sketch()
    starts: dict[Entity, None] = {}
    folders: list[str] = []
    for one in found:
        if (symbols := _symbols_of(query, one)) is None:
            folders.append(one.path or "")
        else:
            starts |= dict.fromkeys(symbols)
    if folders:
        query.reader.account_for_unread([""], scope=query.scope)
        files = {folder: _files(query, folder) for folder in folders}
        survey = partial(overview, query.reader, query.binder, files)
        if not (surveyed := await with_catalogue(query.reader, query.host, survey)):
            return query.answer(GraphResult(query=each.query, status="pending") for each in selected)
        _add_overview(query, sketch, surveyed)
    await _add_calls(query, sketch, list(starts), verb.depth)
    total = len(sketch)
    sketch.keep(verb.offset, verb.limit)
    title = ", ".join(dict.fromkeys(one.query for one in found))
    counts = {"total": total, "nodes": len(sketch.figure(title).nodes), "drawn": len(sketch)}
    unseen = await query.graph.unseen(entities_of([one for one in found if one.entity in starts]))
    results = [
        replace(
            one.result(GraphResult, "", **counts) if found and one is found[0] else one.result(GraphResult),
            unseen=unseen.get(one.entity, ()) if one.entity else (),
        )
        for one in selected
    ]
    return query.answer(await sketch.attached(query, results, verb.format, title))


def _files(query: Query, path: str) -> list[str]:
    snapshot = query.snapshot
    files = (file for file in snapshot.under(path) or [path] if file in snapshot.entries)
    return [file for file in files if query.scope.admits_path(file)]


def _symbols_of(query: Query, selected: Selected) -> list[Entity] | None:
    """None for a folder with too many symbols to draw."""
    if selected.entity and not selected.entity.is_file:
        return [selected.entity]
    symbols: list[Entity] = []
    for path in [selected.entity.path] if selected.entity else _files(query, selected.path or ""):
        own = (
            one for one in query.reader.document(path).entities() if one.is_callable and query.scope.admits_symbol(one)
        )
        symbols += [one for one in own if not (one.parent and one.parent.is_callable)]
        if not selected.entity and len(symbols) > _MOST_SYMBOLS_OF_A_FOLDER:
            return None
    return symbols or ([selected.entity] if selected.entity else [])


async def _add_calls(query: Query, sketch: Sketch, starts: list[Entity], depth: int) -> None:
    callees = await callees_around(query.reader, query.graph, starts, depth)
    callers = await callers_around(query.reader, query.graph, starts, depth)
    near = nearest_first(callees + callers)
    # A walk that met a limit has left out some of the deeper symbols' edges.
    followed = 1 if any(query.caveats.gaps()) else depth
    for whole, steps in ((sketch.with_uses, callees), (sketch.with_users, callers)):
        whole.update(one.id for one in (*starts, *(step.reached for step in steps if step.depth < followed)))
    for entity in starts:
        sketch.add_symbol(entity, asked=True)
    sketch.add_edges(one.edge for one in near)


def _add_overview(query: Query, sketch: Sketch, found: Overview) -> None:
    sketch.files = Sketch()
    for part in found.parts:
        sketch.add_node(part)
    for whole in (sketch.with_users, sketch.with_uses):
        whole.update(file.id for file in found.files.values() if file.asked)
    for file in found.files.values():
        lines = MOST_SOURCE_LINES if file.part_of == file.id else _LINES_OF_A_FOLDED_FILE * file.asked
        sketch.files.add_node(file, query.reader.document(file.path).module, lines)
    pairs = [(found.files[use.caller].part_of, found.files[use.callee].part_of) for use in found.uses]
    weights = Counter(pairs)
    for pair, use in sorted(zip(pairs, found.uses, strict=True), key=lambda one: -weights[one[0]]):
        sketch.files.link(use.caller, use.callee, use.confidence, use.lines)
        if pair[0] != pair[1]:
            sketch.link(*pair, use.confidence, weight=weights[pair])
