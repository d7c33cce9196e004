"""The changed files that are not source code. Each that a program reads and nothing checks is a gap."""

from collections.abc import Sequence

from bridge.graph.graph import CodeGraph
from bridge.graph.lookups.template_files import template_names
from bridge.graph.lookups.typed.table import TypedNames
from bridge.graph.relations import RUNS
from bridge.index.texts import text_document
from bridge.semantics.reader import Reader
from bridge.semantics.texts import is_old_migration, text_kind, texts_holding
from bridge.semantics.texts.wording import TEMPLATE_MARKS

_READS = RUNS._replace(kinds=frozenset({"read"}))


async def account_for_other_files(reader: Reader, graph: CodeGraph, typed: TypedNames, paths: Sequence[str]) -> None:
    snapshot, caveats = reader.snapshot, reader.caveats
    for path in paths:
        if cause := snapshot.unreadable.get(path):
            fix = "check it with its own compiler"
            caveats.gap("unreadable", f"{path}: {cause}", fix, snapshot.language_of(path) or "")
    others = [path for path in paths if path not in snapshot.unreadable and not snapshot.language_of(path)]
    if manifests := [path for path in others if path in snapshot.stamps]:
        caveats.note(f"what the change to {', '.join(manifests[:3])} breaks is not seen: both sides use today's")
    others = [path for path in others if path not in manifests and reader.scope.admits_path(path)]
    others = [path for path in others if path not in template_names(snapshot)]
    # A mapper stays a gap: its names are checked, but not its SQL.
    pages = (path for path in others if text_kind(path) == "page" and snapshot.is_file(path))
    checked = {path for path in pages if typed.renderer_of(reader.document(path))}
    others = [path for path in others if path not in checked]
    # What has no names in it can break a reader only by going.
    others = [
        path for path in others if text_kind(path) not in ("asset", "derived", "document") or not snapshot.is_file(path)
    ]
    pages = (path for path in others if text_kind(path) == "page" and snapshot.is_file(path))
    templates = {one.path for one in await texts_holding(reader, pages, TEMPLATE_MARKS)}
    files = [text_document(snapshot, path).module for path in others]
    for file, found in (await graph.incoming(files, _READS)).items():
        path, is_there = file.path, snapshot.is_file(file.path)
        if found.edges:
            site = found.edges[0].written
            if is_there or file.name in site.document.line(site.place.line) or text_kind(path) == "page":
                detail = f"{path} {'changed' if is_there else 'is gone'}, and no compiler checks it"
                reading = f"{site.place.path}:{site.place.line} may read it"
                caveats.gap("unsupported", f"{detail}; {reading}", "run the tests of the diff")
        elif path in templates or (text_kind(path) in ("schema", "code") and is_there and not is_old_migration(path)):
            caveats.gap("unsupported", f"{path} changed, and no compiler checks it", "run the code that reads it")
