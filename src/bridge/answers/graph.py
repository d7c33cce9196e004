"""`graph`: the neighbourhood of symbols, files or folders, as one drawing."""

from dataclasses import dataclass, field
from functools import partial

import msgspec

from bridge.graph.neighbours import callees_around, callers_around, nearest_first, surest
from bridge.index.document import Entity
from bridge.model.discovery import Arrow, GraphResult
from bridge.model.figure import Drawing, Figure, Node
from bridge.model.records import Answer
from bridge.query.arrange import paged
from bridge.query.query import Query
from bridge.reading.selectors import Selected, select
from bridge.search.overview import overview
from bridge.search.upkeep import with_catalogue
from bridge.verbs import Graph

_MOST_SYMBOLS_OF_A_FOLDER = 40
_MOST_SOURCE_LINES = 400


@dataclass
class _Sketch:
    nodes: dict[str, Node] = field(default_factory=dict[str, Node])
    arrows: list[Arrow] = field(default_factory=list[Arrow])
    contents: dict[str, Entity | list[str]] = field(default_factory=dict[str, Entity | list[str]])
    """What a click on each node shows: a symbol's source, or a list of files."""


async def graph(query: Query, verb: Graph) -> Answer[GraphResult]:
    """The first result that is `ok` holds the `Drawing` as JSON, to which the front gives its format."""
    selected = await select(query.reader, verb.symbols, paths=True)
    found = [one for one in selected if one.status == "ok"]
    sketch = _Sketch()
    starts: dict[Entity, None] = {}
    for one in found:
        if (symbols := _symbols_of(query, one)) is not None:
            starts |= dict.fromkeys(symbols)
        elif not await _add_overview(query, sketch, one.path or ""):
            return query.answer(GraphResult(query=each.query, status="pending") for each in selected)
    await _add_calls(query, sketch, list(starts), verb.depth)
    arrows = list(paged(verb, list(dict.fromkeys(sketch.arrows))))
    ends = {end for arrow in arrows for end in (arrow.caller, arrow.callee)}
    nodes = [node for node in sketch.nodes.values() if node.asked or node.id in ends]
    figure = Figure(title=", ".join(dict.fromkeys(one.query for one in found)), nodes=nodes, edges=arrows)
    sources = {node.id: _source(sketch.contents[node.id]) for node in nodes if verb.format == "html"}
    counts = {"total": len(set(sketch.arrows)), "nodes": len(nodes), "drawn": len(arrows)}
    return query.answer(
        one.result(GraphResult, "", graph=msgspec.json.encode(Drawing(figure, sources)).decode(), **counts)
        if found and one is found[0]
        else one.result(GraphResult)
        for one in selected
    )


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


async def _add_calls(query: Query, sketch: _Sketch, starts: list[Entity], depth: int) -> None:
    near = nearest_first(
        await callees_around(query.reader, query.graph, starts, depth)
        + await callers_around(query.reader, query.graph, starts, depth)
    )
    links = surest(one.edge for one in near)
    asked = set(starts)
    for entity in (*starts, *(end for link in links for end in link[:2])):
        sketch.contents.setdefault(entity.id, entity)
        sketch.nodes.setdefault(entity.id, _node(entity, asked=entity in asked))
    sketch.arrows += [Arrow(caller=one.dependent.id, callee=one.target.id, confidence=one.confidence) for one in links]


def _node(entity: Entity, *, asked: bool) -> Node:
    declaration = entity.declaration
    return Node(
        id=entity.id,
        label=declaration.qualified or entity.name,
        kind=entity.kind,
        path=entity.path,
        line=declaration.line,
        signature=declaration.signature,
        test=entity.is_test,
        asked=asked,
    )


async def _add_overview(query: Query, sketch: _Sketch, folder: str) -> bool:
    query.reader.account_for_unread([""], scope=query.scope)
    if not (
        found := await with_catalogue(
            query.reader, query.host, partial(overview, query.reader, query.binder, folder, _files(query, folder))
        )
    ):
        return False
    contents, arrows = found
    for node, files in contents.items():
        if node.asked or node.id not in sketch.nodes:
            sketch.nodes[node.id] = node
            sketch.contents[node.id] = query.reader.document(node.path).module if node.kind == "file" else files
    sketch.arrows += arrows
    return True


def _source(content: Entity | list[str]) -> tuple[int, str]:
    if isinstance(content, list):
        return 0, "\n".join(content)
    first, last = content.document.line_of(content.part.start), content.declaration.end_line
    shown = min(last, first + _MOST_SOURCE_LINES - 1)
    return first, content.document.lines(first, shown) + (f"\n… {last - shown} more lines" if shown < last else "")
