"""What depends on the symbols of a diff."""

from collections.abc import Collection, Iterable, Iterator

from bridge.base.facts import Import
from bridge.features.common.history.diff import Diff
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import DANGLES
from bridge.graph.walks.dependents import Dependents
from bridge.graph.walks.spread import Spread
from bridge.index.document import Entity
from bridge.languages.imports import files_of_module, imported_names, imports_of, submodule_of
from bridge.semantics.binding.module_uses import uses_of_name
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.reader import Reader
from bridge.semantics.texts import text_document, text_kind

ANY = "*"


async def spread_from(
    diff: Diff, spread: Spread, graph: CodeGraph, dependents: Dependents, depth: int, more: Iterable[Edge] = ()
) -> None:
    """`more` are first steps that the graph of the present tree lacks, such as requests of a removed route."""
    named = [entity for entity in diff.present if not entity.is_test_case]
    direct = {entity: list[Edge]() for entity in diff.present} | await dependents.of_changed(named, as_one=True)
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


def users_through(reader: Reader, file: Entity, names: Collection[str]) -> Iterator[Edge]:
    """The uses of those names in the files that import them from it, directly or through others."""
    queue = [(file.path, name) for name in sorted(names)]
    seen = set(queue)
    for path, name in queue:
        for importer in imports_of(reader.snapshot, path):
            for local, sites in _taken(reader, importer, path, name):
                confidence = "possible" if name == ANY else "resolved"
                yield from (Edge(site.caller, file, "read", confidence, site) for site in sites)
                if local and (importer, local) not in seen:
                    seen.add((importer, local))
                    queue.append((importer, local))


def _taken(reader: Reader, importer: str, path: str, name: str) -> Iterator[tuple[str, list[Occurrence]]]:
    """Each name under which a file has it and may hand it on, with its uses there."""
    snapshot, document = reader.snapshot, reader.document(importer)
    for one in (one for own in imported_names(snapshot, importer).values() for one in own):
        modules = (one.module, *one.submodules)
        is_from_it = any(path in files_of_module(snapshot, importer, module)[:1] for module in modules)
        if one.member == ANY and is_from_it:
            yield name, list(uses_of_name(document, name))
        elif one.member and is_from_it and name in (one.member, ANY) and not reader.document(path).entity(one.member):
            yield one.name, list(uses_of_name(document, one.name))
        elif path in submodule_of(snapshot, importer, Import(one.module, 0, one.member)) if one.member else is_from_it:
            yield "", list(uses_of_name(document, one.name if name in (ANY, "default") else name))
