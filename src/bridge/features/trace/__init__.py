"""`trace`: how one symbol reaches another."""

from bridge.base.errors import UsageError
from bridge.base.records import CONFIDENCES, Answer
from bridge.base.results.figure import ListEntry
from bridge.base.results.symbols import TraceResult
from bridge.base.verbs import Trace
from bridge.features.common.arrange import arrange, doubtful_files, paged
from bridge.features.common.query import Query
from bridge.features.common.sketch import Sketch
from bridge.features.trace.paths import MOST_PATHS, PathSearch
from bridge.semantics.selectors import checked_selectors


async def trace(query: Query, verb: Trace) -> Answer[TraceResult]:
    texts = checked_selectors(verb.symbols)
    ends = await query.selection.select(texts)
    if len(texts) != 2 or len(ends) != 2:
        raise UsageError("trace takes two symbols, FROM and TO, and no glob")
    start, goal = ends[0].entity, ends[1].entity
    if not start or not goal:
        return query.answer([next(end for end in ends if not end.entity).result(TraceResult)])
    # A longer path of sure calls is worth more than a short one through a guess.
    search = PathSearch(query.reader, query.graph, start, goal, guesses=False)
    paths = await search.run(verb.depth)
    if not paths and search.skipped_guesses:
        search = PathSearch(query.reader, query.graph, start, goal, guesses=True)
        paths = await search.run(verb.depth)
    paths.sort(key=lambda path: sorted((CONFIDENCES.index(edge.confidence) for edge in path), reverse=True))
    if not paths and search.unfollowed:
        names = ", ".join(sorted(search.unfollowed)[:10])
        query.caveats.note(
            f"calls that could not be bound were not followed, under {len(search.unfollowed)} names such as {names}"
        )
    unseen = () if paths else await search.unseen()
    sites = [tuple(edge.row(callee=edge.target.id) for edge in path) for path in paths]
    # A path is kept whole, in its own order, if history keeps any of its steps.
    pages = await arrange(query.git, verb, sites)
    marked = [{(site.path, site.line, site.column): site for site in page.every} for page in pages]
    kept = [
        tuple(found.get((site.path, site.line, site.column), site) for site in path)
        for path, found in zip(sites, marked, strict=True)
        if found or not path
    ]
    result = TraceResult(
        query=" -> ".join(texts),
        symbol=start.symbol(),
        target=goal.symbol(),
        paths=paged(verb, kept),
        total=len(kept),
        detail=f"more than {MOST_PATHS} paths are this short" if len(paths) == MOST_PATHS else "",
        searched_depth=search.depth,
        searched_symbols=len(search.before) + len(search.after),
        exhausted=search.exhausted and not (search.unfollowed or unseen) and not any(query.caveats.gaps()),
        ran_out=search.exhausted,
        unseen=unseen,
    )
    sketch = Sketch()
    for end in (start, goal):
        sketch.add_symbol(end, asked=True)
    for path, found in zip(paths, marked, strict=True):
        sketch.add_edges(path if found else (), asked=True)
    for number, path in enumerate(kept, 1):
        steps = (ListEntry(site.text, f"{site.path}:{site.line}", site.caller) for site in path)
        sketch.add_list(f"Path {number}", steps)
    if result.detail or not (kept or result.exhausted):
        sketch.cuts.append(result.detail or f"no path was found in {search.depth} steps, but there may be one")
    return query.answer(
        await sketch.attached(query, [result], verb.format, result.query), doubtful_files(kept) if kept else None
    )
