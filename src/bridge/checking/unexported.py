"""Uses of a symbol that its file still declares, but has dropped from its list of exports."""

from collections.abc import Iterator

from bridge.checking.comparison import Comparison, Finding
from bridge.graph.relations import USES
from bridge.index.document import Document, Entity
from bridge.languages.imports import common_exports
from bridge.reading.pacing import paced


async def export_findings(comparison: Comparison) -> list[Finding]:
    """No compiler checks a CommonJS module."""
    dropped = [one async for one in paced(_dropped(comparison))]
    uses = [
        (edge, site)
        for found in (await comparison.before.graph.incoming(dropped, USES)).values()
        for edge in found.edges
        if edge.confidence == "resolved" and edge.written.document.path != edge.target.path
        if (site := comparison.site_now(edge.written))
    ]
    bindings = await comparison.now.binder.bind(site.place for _, site in uses)
    findings: list[Finding] = []
    for edge, site in uses:
        binding, message = bindings[site.place], f"{edge.target.name} is no longer exported"
        if binding.gap:
            comparison.now.reader.caveats.add(binding.gap)
        if not (binding.symbols or binding.outside):
            findings.append(Finding(site.document, site.offset, "gone", message, edge.target, not binding.gap))
    return findings


def _dropped(comparison: Comparison) -> Iterator[Entity]:
    for old, new in comparison.base.sources:
        if old and new and (listed := _exports(before := comparison.before.reader.document(old))):
            now = comparison.now.reader.document(new)
            names = sorted(name for name in listed - _exports(now) if now.entity(name))
            yield from filter(None, map(before.entity, names))


def _exports(document: Document) -> set[str]:
    return {document.text(*span) for span in common_exports(document)}
