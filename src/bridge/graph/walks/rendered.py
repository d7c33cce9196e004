"""The templates that a step of a path renders."""

from bridge.graph.edges import Edge
from bridge.graph.lookups.table import Lookups
from bridge.graph.lookups.template_files import template_names
from bridge.index.document import Entity
from bridge.semantics.binding.occurrences import Occurrence


async def rendered_by(lookups: Lookups, step: Entity) -> list[Edge]:
    """Those that its own code names, and for a view's method, those that the view's attributes do."""
    if step.is_file or not template_names(lookups.code.snapshot):
        return []
    document, view = step.document, step.parent if step.is_member else step
    edges: list[Edge] = []
    for use in lookups.uses_around(document, [step.part.offset, step.declaration.body]):
        holder = document.enclosing(use.offset)
        is_own = step.holds(use.offset) or (not holder.is_callable and view in (holder, holder.parent))
        for lookup in await lookups.of(use) if is_own and use.kind == "template" else ():
            site = Occurrence(document, use.offset, use.name, "read")
            confidence = "dispatch" if lookup.is_sure else "possible"
            edges += (Edge(step, template, "read", confidence, site, "string") for template in lookup.found)
    return edges
