"""The templates that nothing renders or includes."""

import posixpath
import re
from collections.abc import Callable, Iterator

from bridge.base.patterns import is_glob
from bridge.features.unused.liveness import Liveness
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.lookups.template_files import dialects_in, template_names
from bridge.graph.lookups.typed.pages import TypedPages, stem_of, typed_dialects_in
from bridge.graph.relations import USES
from bridge.index.document import Entity
from bridge.semantics.reader import Reader

_BY_DATA = "a name that is put together may choose it"


async def dead_templates(
    reader: Reader, graph: CodeGraph, reach: Liveness, judged: dict[str, Entity], is_wanted: Callable[[Entity], bool]
) -> dict[Entity, str]:
    """Each with the reason to doubt that it is dead, which is empty for one that surely is."""
    snapshot, dialects = reader.snapshot, dialects_in(reader.snapshot)
    names = {path: own for path, own in template_names(snapshot).items() if not snapshot.is_test(path)}
    typed = dict.fromkeys(_typed_pages(reader))
    names |= {path: [posixpath.basename(path)] for path in typed if path not in names}
    files = [reader.document(path).module for path in names]
    if not any(map(is_wanted, files)):
        return {}

    def is_implied(name: str) -> bool:
        return any(name.partition("/")[0] in one.foreign_folders or re.search(one.implied, name) for one in dialects)

    def is_dead(edge: Edge) -> bool:
        holders = (one.id for one in edge.written.document.around(edge.written.offset) if one.id in judged)
        is_only_loaded = edge.target.path in typed and is_glob(edge.written.name)
        return is_only_loaded or edge.dependent in dead or any(one not in reach.by for one in holders)

    found = await graph.incoming(files, USES)
    dead = {one: None for one in files if not any(map(is_implied, names[one.path]))}
    while alive := [
        one for one in dead if any(e.confidence != "possible" and not is_dead(e) for e in found[one].edges)
    ]:
        dead = {one: None for one in dead if one not in alive}
    doubts = {one: _doubt(reader, one, [edge for edge in found[one].edges if not is_dead(edge)]) for one in dead}
    doubts |= {one: _BY_DATA for one in dead if one.path in typed and all(map(is_dead, found[one].edges))}
    # What a doubtful one uses counts as used, so that one doubt is listed once.
    while used := [one for one in doubts if any(_leads_on(edge, doubts, dead) for edge in found[one].edges)]:
        doubts = {one: doubt for one, doubt in doubts.items() if one not in used}
    return {one: doubt for one, doubt in doubts.items() if is_wanted(one)}


def _typed_pages(reader: Reader) -> Iterator[str]:
    """Go and Java pass a template's name on in many ways, so one is spared if any string has that."""
    snapshot = reader.snapshot
    for pages in (TypedPages(reader, name) for name in typed_dialects_in(snapshot)):
        rules = pages.dialect.typed
        for page in map(reader.document, pages.paths if rules and rules.style != "mappers" else ()):
            if not pages.is_page(page) or snapshot.is_test(page.path) or re.search(pages.dialect.implied, page.path):
                continue
            stem = stem_of(page.path)
            holders = map(reader.document, snapshot.holding(stem, pages.dialect.language))
            if not any(one.prose_kind(at) == "string" for one in holders for at in one.offsets_of(stem)):
                yield page.path


def _leads_on(edge: Edge, doubts: dict[Entity, str], dead: dict[Entity, None]) -> bool:
    return edge.dependent != edge.target and edge.dependent in dead and doubts.get(edge.dependent) != ""


def _doubt(reader: Reader, file: Entity, edges: list[Edge]) -> str:
    if edges:
        return f"{edges[0].written.place.path}:{edges[0].written.place.line} may name it"
    folder = posixpath.basename(posixpath.dirname(file.path))
    is_ours = any(f"/{folder}/" in f"/{path}" for path in reader.snapshot.entries)
    is_top = any(folder in one.folders for one in dialects_in(reader.snapshot))
    return "" if is_ours or is_top else "a library may look for it in that folder"
