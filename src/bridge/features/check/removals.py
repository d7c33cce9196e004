"""Uses of a name, an export or a file that is gone."""

from collections.abc import Iterator

from bridge.features.check.comparison import Comparison, Finding
from bridge.graph.edges import Edge
from bridge.graph.relations import DANGLES, USES
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem
from bridge.languages.imports import common_exports
from bridge.semantics.binding.binder import Binding
from bridge.semantics.binding.judge import THROUGH_OVERRIDE
from bridge.semantics.binding.module_uses import imports_in
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced

# A server binds the sites of these to the symbol itself. Others it binds to something else, such as generated code.


def gone_symbols(comparison: Comparison) -> list[Entity]:
    return [
        one
        for one in comparison.diff.gone
        if not (one.is_file or one.is_test_case or one.is_title or one.kind == "constructor")
        if one.is_member or not one.declaration.local
    ]


def fate_of(comparison: Comparison, gone: Entity) -> str:
    name, new = gone.declaration.qualified or gone.path, comparison.successor(gone)
    if not new:
        return f"{name} is gone"
    return f"{name} is now {new.declaration.qualified if new.path == gone.path else new.id}"


async def name_findings(comparison: Comparison) -> list[Finding]:
    now = comparison.now
    gone = await not_inherited(comparison, gone_symbols(comparison))
    sites = [
        (edge, site)
        for found in (await comparison.before.graph.incoming(gone, USES)).values()
        async for edge in paced(found.edges)
        # Routes and events outlive their handlers' names, and a template's names are looked up anew.
        if edge.through not in ("http", "event", "template") and edge.reason != THROUGH_OVERRIDE and not edge.is_aside
        # Unexplained occurrences are weighed apart.
        if not (edge.kind == "string" and edge.confidence == "possible" and edge.written.name == edge.target.name)
        if (site := comparison.site_now(edge.written))
    ]
    bindings = await now.binder.bind(site.place for edge, site in sites if edge.is_in_code)
    sites = [(edge, site) for edge, site in sites if not edge.is_in_code or _is_loose(bindings[site.place])]
    namesakes = {edge.target: now.reader.named(edge.target.name, edge.target.path) for edge, _ in sites}
    heirs = {one for own in namesakes.values() for one in own}
    heirs.update(filter(None, map(comparison.successor, namesakes)))
    taken = {
        edge.written.key
        for found in (await now.graph.incoming(heirs, USES, as_one=True)).values()
        for edge in found.edges
        if edge.confidence != "possible"
    }
    assigned = {edge.target for edge, site in sites if site.role == "write"}
    findings: list[Finding] = []
    async for edge, site in paced(sites):
        target, binding = edge.target, bindings.get(site.place)
        if site.key in taken or (edge.confidence == "possible" and namesakes[target]):
            continue
        if binding and binding.gap:
            now.reader.caveats.add(binding.gap)
        is_sure = gone[target] and _is_sure(edge, site) and target not in assigned and not (binding and binding.gap)
        findings.append(Finding(site.document, site.offset, "gone", fate_of(comparison, target), target, is_sure))
    return findings + await _written_anew(comparison, [one for one in gone if not now.reader.named(one.name, one.path)])


def _is_loose(binding: Binding) -> bool:
    return bool(binding.gap) or (binding.unbound and not binding.symbols and not binding.outside)


def _is_sure(edge: Edge, site: Occurrence) -> bool:
    return site.role != "write" and (
        edge.confidence == "resolved" or (edge.confidence == "dispatch" and bool(edge.through))
    )


async def not_inherited(comparison: Comparison, gone: list[Entity]) -> dict[Entity, bool]:
    """Each with whether its class surely lacks it now: a base that we cannot read may have it."""
    hierarchy = comparison.now.hierarchy
    owners = {one: comparison.successor(one.parent) for one in gone if one.parent and one.parent.is_type}
    await hierarchy.load(owners.values())
    lacking: dict[Entity, bool] = {}
    for one in gone:
        language = comparison.now.reader.languages[one.language]
        if not (owner := owners.get(one)):
            lacking[one] = True
        elif not hierarchy.look_up(order := hierarchy.order(owner), one.name):
            is_open = any(base.written.base not in language.empty_bases for base in hierarchy.foreign_bases(owner))
            is_open = is_open or any(hierarchy.look_up(order, name) for name in language.catch_all_members)
            # Data is not inherited from a dependency's class by chance, while a method often overrides one.
            lacking[one] = not is_open or (one.kind == "field" and not one.is_assigned)
    return lacking


async def _written_anew(comparison: Comparison, gone: list[Entity]) -> list[Finding]:
    """On lines that the change wrote, nothing was bound before."""
    now = comparison.now
    findings: list[Finding] = []
    for one, found in (await now.graph.incoming(gone, DANGLES)).items():
        sites = (edge.site for edge in found.edges if edge.site and edge.site.role != "write")
        findings += [
            Finding(site.document, site.offset, "gone", fate_of(comparison, one), one, is_sure=False)
            for site in sites
            if comparison.is_written(site.document.path, site.place.line)
        ]
    return findings


async def import_findings(comparison: Comparison) -> list[Finding]:
    """A server cannot be relied on to see a deleted file again, so its error at such an import may seem an old one."""
    candidates = [pair async for pair in paced(_orphaned_imports(comparison))]
    bindings = await comparison.now.binder.bind(site.place for site, _ in candidates)
    return [
        Finding(site.document, site.offset, "gone", fate_of(comparison, file), file, not bindings[site.place].gap)
        for site, file in candidates
        if _is_loose(bindings[site.place])
    ]


def _orphaned_imports(comparison: Comparison) -> Iterator[tuple[Occurrence, Entity]]:
    before, now = comparison.before.reader, comparison.now.reader.snapshot
    gone = {old for old, _ in comparison.base.sources if old and old not in now.entries}
    stems = {stem for path in gone for stem in (module_stem(path), *path.split("/")[-2:-1])}
    for path in sorted({path for stem in stems for path in before.snapshot.holding(stem)}):
        document = before.document(path)
        for offset, files in imports_in(before.snapshot, path):
            site = gone.issuperset(files) and comparison.site_now(
                Occurrence(document, offset, document.word_at(offset), "import")
            )
            if site and all(one.offset != site.offset for one in imports_in(now, site.document.path)):
                yield site, before.document(files[0]).module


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
