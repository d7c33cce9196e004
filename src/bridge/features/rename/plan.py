"""All the edits of one rename, and the uses that they leave."""

from typing import NamedTuple

from bridge.base.analysis import Edit
from bridge.features.common.refactoring.draft import report_break
from bridge.features.rename.edits import EditSpans, merged, own_edits, server_edits
from bridge.features.rename.refusals import check_capture
from bridge.features.rename.shorthands import Shorthands, spelled_out
from bridge.features.rename.sites import is_edited, is_needed, parameter_uses
from bridge.graph.edges import Edge
from bridge.graph.unexplained import unexplained
from bridge.index.document import Entity
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers


class RenamePlan(NamedTuple):
    edits: dict[str, list[Edit]]
    spans: EditSpans
    edited: list[Edge]
    left: list[Edge]
    """The uses that keep the old name, and may need the new one."""


async def plan_rename(
    reader: Reader,
    servers: Servers,
    binder: Binder,
    declarations: list[Entity],
    start: Entity,
    uses: list[Edge],
    new_name: str,
) -> RenamePlan:
    """`start` is the declaration that the server is asked to rename."""
    target = declarations[0]
    sure = [use async for use in paced(uses) if is_edited(reader, use)]
    sites = [use.written for use in sure]
    sites += [site async for use in paced(sure) if use.kind == "fixture" for site in parameter_uses(use.written)]
    check_capture(reader, target, sites, new_name)
    theirs = [] if target.kind == "route" else await server_edits(reader, servers, start, sites, new_name)
    paths = {*(site.document.path for site in sites), *(edit.start.path for edit in theirs)}
    shorthands = {
        document.path: Shorthands(document, target.name)
        async for document in paced(map(reader.document, sorted(paths)))
        if reader.languages[document.language].shorthand_patterns
    }
    keys = [edit.start for edit in theirs if edit.text == f"{target.name}: {new_name}"]
    if not target.is_member:
        used = {site.place for site in sites}
        keys += [key for own in shorthands.values() for key in own.keys_holding(used)]
    if keys:
        where = f"{keys[0].path}:{keys[0].line}"
        reader.caveats.note(f"{where} keeps {target.name} as a key, so uses through that key are left alone")
    # A use through such a key binds to the symbol too. Only the server's rename tells it from the others.
    edits = merged(theirs, own_edits(reader, declarations, [] if keys else sites, new_name))
    edits |= {path: list(own.corrected(edits[path], new_name)) for path, own in shorthands.items() if path in edits}
    edits = {path: list(spelled_out(reader.document(path), own, target, new_name)) for path, own in edits.items()}
    spans = EditSpans(edit for own in edits.values() for edit in own)

    def is_left(site: Occurrence) -> bool:
        own = shorthands.get(site.document.path)
        return not (spans.touch(Edit(site.place, site.place, "")) or (own and own.is_variable(site.offset)))

    left = [use async for use in paced(uses) if is_left(use.written)]
    may_export_key = any(key.path == target.path for key in keys)
    async for use in paced(left):
        if is_needed(reader, use) and (not keys or (use.written.role == "import" and not may_export_key)):
            report_break(reader, use.written.place, f"very likely uses {target.name}, and is not in the patch")
    for use in await unexplained(reader, binder, [] if may_export_key else left):
        written = "" if use.written.name == target.name else f" as {use.written.name}"
        report_break(reader, use.written.place, f"may use {target.name}{written}, and is not in the patch")
    edited = [use for use in sure if spans.hold(use.written.place)]
    return RenamePlan({path: own for path, own in edits.items() if own}, spans, edited, left)
