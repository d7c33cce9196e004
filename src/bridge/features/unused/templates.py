"""The templates that nothing renders or includes."""

import posixpath
import re
from collections.abc import Callable

from bridge.features.unused.liveness import Liveness
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.lookups.template_files import dialects_in, template_names
from bridge.graph.relations import USES
from bridge.index.document import Entity
from bridge.semantics.reader import Reader


async def dead_templates(
    reader: Reader, graph: CodeGraph, reach: Liveness, judged: dict[str, Entity], is_wanted: Callable[[Entity], bool]
) -> dict[Entity, str]:
    """Each with the reason to doubt that it is dead, which is empty for one that surely is."""
    snapshot, dialects = reader.snapshot, dialects_in(reader.snapshot)
    names = {path: own for path, own in template_names(snapshot).items() if not snapshot.is_test(path)}
    files = [reader.document(path).module for path in names]
    if not any(map(is_wanted, files)):
        return {}

    def is_implied(name: str) -> bool:
        return any(name.partition("/")[0] in one.foreign_folders or re.search(one.implied, name) for one in dialects)

    def is_dead(edge: Edge) -> bool:
        holders = (one.id for one in edge.written.document.around(edge.written.offset) if one.id in judged)
        return edge.dependent in dead or any(one not in reach.by for one in holders)

    found = await graph.incoming(files, USES)
    dead = {one: None for one in files if not any(map(is_implied, names[one.path]))}
    while alive := [
        one for one in dead if any(e.confidence != "possible" and not is_dead(e) for e in found[one].edges)
    ]:
        dead = {one: None for one in dead if one not in alive}
    doubts = {one: _doubt(reader, one, [edge for edge in found[one].edges if not is_dead(edge)]) for one in dead}
    # What a doubtful one uses counts as used, so that one doubt is listed once.
    while used := [one for one in doubts if any(_leads_on(edge, doubts, dead) for edge in found[one].edges)]:
        doubts = {one: doubt for one, doubt in doubts.items() if one not in used}
    return {one: doubt for one, doubt in doubts.items() if is_wanted(one)}


def _leads_on(edge: Edge, doubts: dict[Entity, str], dead: dict[Entity, None]) -> bool:
    return edge.dependent != edge.target and edge.dependent in dead and doubts.get(edge.dependent) != ""


def _doubt(reader: Reader, file: Entity, edges: list[Edge]) -> str:
    if edges:
        return f"{edges[0].written.place.path}:{edges[0].written.place.line} may name it"
    folder = posixpath.basename(posixpath.dirname(file.path))
    is_ours = any(f"/{folder}/" in f"/{path}" for path in reader.snapshot.entries)
    is_top = any(folder in one.folders for one in dialects_in(reader.snapshot))
    return "" if is_ours or is_top else "a library may look for it in that folder"
