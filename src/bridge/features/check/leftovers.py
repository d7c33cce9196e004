"""What no compiler sees break: occurrences of a name that is gone, and callers outside the tree."""

import re
from collections.abc import Iterable, Mapping

from bridge.features.check.comparison import Comparison, Finding
from bridge.features.check.removals import fate_of, gone_symbols, not_inherited
from bridge.features.check.signatures import demanding_more
from bridge.graph.edges import Edge
from bridge.graph.outside import is_used, named_outside
from bridge.graph.relations import OCCURS
from bridge.graph.unexplained import unexplained
from bridge.index.document import Entity
from bridge.index.quoting import home_of, is_qualified
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.texts.wording import Words

_RECEIVER = re.compile(rb"(\w+)\.$")


async def leftover_findings(comparison: Comparison) -> list[Finding]:
    before = comparison.before
    gone, demanding = gone_symbols(comparison), demanding_more(comparison)
    found = await before.graph.incoming([*gone, *demanding], OCCURS)
    edges = {one: own.edges for one, own in found.items()}
    findings = await _still_written(comparison, list(await not_inherited(comparison, gone)), edges)
    async for old in paced(gone):
        findings += await _no_longer_found(comparison, old, edges[old])
    async for old, new in paced(demanding.items()):
        findings += await _called_unseen(comparison, old, new, edges[old])
    return findings + await _orphaned_overrides(comparison) + await _parted_overrides(comparison, gone)


async def _still_written(
    comparison: Comparison, gone: list[Entity], edges: Mapping[Entity, list[Edge]]
) -> list[Finding]:
    before, now = comparison.before, comparison.now
    loose = await unexplained(before.reader, before.binder, (edge for one in gone for edge in edges[one]))
    # With its class gone too, a member's bare name is most often another's.
    loose = [edge for edge in loose if edge.is_pointed or not _went_with_class(comparison, edge.target)]
    sites = [(edge.target, site) for edge in loose if (site := comparison.site_now(edge.written))]
    # On the lines that the change wrote, there was nothing to find before.
    anew = await now.graph.occurrences(gone)
    sites += [(edge.target, edge.written) for edge in anew if comparison.is_written(*edge.written.place[:2])]
    return [
        Finding(site.document, site.offset, "gone", fate_of(comparison, old), old, _is_sure(comparison, old, site))
        async for old, site in paced(sites)
        if not _follows(comparison, old, site)
    ]


def _went_with_class(comparison: Comparison, old: Entity) -> bool:
    return bool(old.is_member and old.parent and not comparison.successor(old.parent))


def _follows(comparison: Comparison, old: Entity, site: Occurrence) -> bool:
    """Whether the site finds what the symbol has become. One that only moved still has its bare name."""
    new = comparison.successor(old)
    if not new or new.name != old.name:
        return bool(new) and new.name == site.name
    return home_of(new) == home_of(old) or not is_qualified(site.document.data[: site.offset], {home_of(old)})


def _is_sure(comparison: Comparison, old: Entity, site: Occurrence) -> bool:
    """In a template, on a receiver that is named after the class, if nothing else in the tree declares the name."""
    if site.document.language or not old.is_member or comparison.now.reader.named(old.name, old.path):
        return False
    wording = Words(site.document).at(site.offset, site.offset + len(site.name.encode()))
    receiver = _RECEIVER.search(wording.before[-80:]) if wording.form == "template" and site.name == old.name else None
    return bool(receiver) and receiver[1].decode().replace("_", "").lower().endswith(home_of(old).lower())


async def _no_longer_found(comparison: Comparison, old: Entity, edges: list[Edge]) -> list[Finding]:
    """Unless what held it has gone too, or has moved with it."""
    before, new = comparison.before, comparison.successor(old)
    holder = comparison.successor(old.parent or old.document.module)
    if not holder or (new and new.name == old.name and old.is_member):
        return []
    way = await named_outside(before.reader, before.callbacks, old, is_used=is_used(old, edges))
    if not way or (old.is_member and not old.is_callable and not new and holder.document.named(old.name)):
        return []
    place = new or holder
    message = f"{fate_of(comparison, old)}, and may have been found by its name: {way.detail}"
    return [Finding(place.document, place.part.offset, "override", message, old, is_sure=False)]


async def _called_unseen(comparison: Comparison, old: Entity, new: Entity, edges: list[Edge]) -> list[Finding]:
    """What is given a function, or finds it by its name, passes the arguments that it did before."""
    before, needs = comparison.before, f"{new.declaration.signature} needs more arguments"
    handed = (edge for edge in edges if edge.kind in ("read", "string") and not edge.is_aside)
    handed = (edge for edge in handed if edge.confidence != "possible" or edge.named or edge.through)
    sites = [site for edge in handed if edge.through != "injection" and (site := comparison.site_now(edge.written))]
    injected = {edge.written.key for edge in edges if edge.through == "injection"}
    findings = [
        Finding(site.document, site.offset, "arguments", f"it is handed on here, and {needs}", new, is_sure=False)
        for site in sites
        if not (injected or comparison.is_written(*site.place[:2]) or _has_member_taken(site))
    ]
    if way := await before.callbacks.naming(old, is_used=is_used(old, edges)):
        findings.append(Finding(new.document, new.part.offset, "arguments", f"{needs}, and {way.detail}", new, False))
    return findings


def _has_member_taken(site: Occurrence) -> bool:
    document = site.document
    return bool(document.language) and document.data.startswith(b".", site.offset + len(site.name.encode()))


async def _orphaned_overrides(comparison: Comparison) -> list[Finding]:
    """The methods of a class whose bases have changed, and that overrode a member of one that it has no more."""
    before, now = comparison.before, comparison.now
    rebased = [(old, new) for old, new in comparison.kept() if old.is_type and _bases(old) != _bases(new)]
    await before.hierarchy.load(old for old, _ in rebased)
    await now.hierarchy.load(new for _, new in rebased)
    findings: list[Finding] = []
    for old, new in rebased:
        for member in (one for one in old.document.members(old.declaration.qualified) if one.kind == "method"):
            base, kept = before.callbacks.base_declaring(member, guess=False), comparison.successor(member)
            if base and kept and kept.parent == new and not now.callbacks.base_declaring(kept):
                message = f"it no longer overrides a member of {base}"
                findings.append(Finding(kept.document, kept.part.offset, "override", message, new, is_sure=False))
    return findings


async def _parted_overrides(comparison: Comparison, gone: list[Entity]) -> list[Finding]:
    """A method that loses its name without its family no longer overrides, or is no longer overridden."""
    methods = [one for one in gone if one.kind in ("method", "property")]
    relatives = comparison.before.relatives
    above, below = await relatives.of(methods, up=True), await relatives.of(methods)

    def keeping(others: Iterable[Entity]) -> list[Entity]:
        return [new for one in others if (new := comparison.successor(one)) and new.name == one.name]

    findings: list[Finding] = []
    for old in methods:
        # To delete an override is to ask for the base's.
        new, bases = comparison.successor(old), keeping(above[old])
        if new and new.name != old.name and bases:
            message = f"it no longer overrides {bases[0].declaration.qualified}, which now runs in its place"
            findings.append(Finding(new.document, new.part.offset, "override", message, old, is_sure=False))
        elif not bases and not (new and new.name == old.name):
            message = f"it no longer overrides anything: {fate_of(comparison, old)}"
            findings += (
                Finding(o.document, o.part.offset, "override", message, old, False) for o in keeping(below[old])
            )
    return findings


def _bases(one: Entity) -> list[str]:
    return [each.base for each in one.document.bases_of(one.declaration.qualified)]
