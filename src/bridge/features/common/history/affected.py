"""What depends on the symbols of a diff."""

from collections.abc import Iterable

from bridge.features.common.history.diff import Diff
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import DANGLES
from bridge.graph.walks.dependents import Dependents
from bridge.graph.walks.relays import users_through
from bridge.graph.walks.spread import Spread
from bridge.index.texts import text_document
from bridge.semantics.texts import text_kind


async def spread_from(
    diff: Diff, spread: Spread, graph: CodeGraph, dependents: Dependents, depth: int, more: Iterable[Edge] = ()
) -> None:
    """`more` are first steps that the graph of the present tree lacks, such as requests of a removed route."""
    named = [entity for entity in diff.present if not entity.is_test_case]
    direct = {entity: list[Edge]() for entity in diff.present} | await dependents.of_any_changed(named)
    added = diff.added_ids
    for entity in (entity for entity in named if entity.id in added):
        # Older code reaches a new symbol only by binding to it, or as a method of an object that it is handed.
        direct[entity] = [
            k for k in direct[entity] if k.confidence != "possible" or (entity.is_member and k.kind != "read")
        ]
    dangling = await graph.incoming((one for one in diff.gone if not one.is_test_case), DANGLES)
    direct |= {one: found.edges for one, found in dangling.items()}
    reader = dependents.reader
    texts = [text_document(reader.snapshot, path).module for path in diff.other_files if text_kind(path) != "derived"]
    direct |= await dependents.running(texts)
    relayed = (edge for file, names in diff.relayed.items() for edge in users_through(reader, file, names))
    for edge in (*more, *relayed):
        direct.setdefault(edge.target, []).append(edge)
    await spread.run(direct, depth)
    for entity in diff.gone:
        spread.chains.pop(entity, None)
