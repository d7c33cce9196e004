"""What a framework would make of the new name, though every use gets it."""

from msgspec.structs import replace

from bridge.features.common.refactoring.draft import report_break
from bridge.graph.edges import Edge
from bridge.graph.lookups.generic_views import implied_uses
from bridge.graph.lookups.table import Lookups
from bridge.graph.lookups.template_files import template_names
from bridge.index.document import Entity
from bridge.semantics.reader import Reader


async def report_new_meanings(
    reader: Reader, lookups: Lookups, target: Entity, edited: list[Edge], new_name: str
) -> None:
    names, stem = lookups.typed, f"/{target.name.lower()}_"
    for path in (one for one in template_names(reader.snapshot) if target.is_type and stem in one):
        for use in (one for one in implied_uses(lookups.code, path) if one.name == target.name):
            report_break(reader, use.document.place(use.offset), f"renders {path}, which is named after its model")
    if await names.is_changed_by(target, new_name):
        report_break(reader, target.place, f"is a query that is read from its name, and {new_name} is not the same one")
    renamed = Entity(target.document, replace(target.declaration, name=new_name))
    for page in {use.written.document: use.written for use in edited if target.is_member}.values():
        renderer = None if page.document.language else names.renderer_of(page.document)
        if renderer and renderer.members.is_visible(target) and not renderer.members.is_visible(renamed):
            report_break(reader, page.place, f"is a template, which cannot see a member named {new_name}")
