"""The declarations and uses that get the new name, and which of the rest would break without it."""

from collections.abc import Iterator

from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import FAINT, OCCURS
from bridge.index.document import Entity
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.binding.overrides import Overrides
from bridge.semantics.binding.shape import can_name
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


async def uses_of(reader: Reader, graph: CodeGraph, family: list[Entity]) -> list[Edge]:
    """The surest edge of each site that is written with the family's name, or with one that is made of it."""
    target = family[0]
    language = reader.languages[target.language]
    found = await graph.incoming(family, OCCURS, as_one=True)
    best: dict[tuple[str, int], Edge] = {}
    async for use in paced(use for own in found.values() for use in own.edges):
        site = use.written
        if _is_derived(use) or (use.kind in ("string", FAINT) and use.confidence == "possible"):
            best.setdefault(site.key, use)
            continue
        if site.name != target.name or use.through == "http" or (use.kind == "fixture" and _has_fixture_name(target)):
            continue
        # What is called by its bare name may be held in a variable, which keeps its own.
        is_held = site.call and not site.receiver and use.through == "flow"
        if not is_held and (not site.call or can_name(target, site, language)):
            known = best.setdefault(site.key, use)
            best[site.key] = use if known is not use and use.rank() < known.rank() else known
    return sorted(best.values(), key=Edge.rank)


def is_edited(reader: Reader, use: Edge) -> bool:
    site, target = use.written, use.target
    if _is_derived(use):
        return False
    if use.confidence == "resolved" or (use.through == "task" and use.confidence == "dispatch" and _is_code(site)):
        return True
    if use.confidence == "dispatch":
        # A function that flows to a site of its own name got there in a variable or a field.
        return bool(use.through) and use.rests_on_name and (use.through != "flow" or target.is_member)
    return not use.through and _is_own_path(reader, site) and len(reader.named(site.name, site.document.path)) == 1


def is_needed(reader: Reader, use: Edge) -> bool:
    """Whether a sure use that keeps the old name depends on it."""
    return use.confidence != "possible" and (not use.through or _is_derived(use) or is_edited(reader, use))


def parameter_uses(request: Occurrence) -> Iterator[Occurrence]:
    """Where a parameter that asks for a fixture is named again: in its function, and by marks that give it values."""
    document, function = request.document, request.caller
    if document.is_prose(request.offset):
        return
    holder = function.parent or document.module
    for offset in document.offsets_of(request.name):
        site = Occurrence(document, offset, request.name, "read")
        if document.is_prose(offset):
            is_for_it = function.holds(offset) or (holder.holds(offset) and site.caller == holder)
            yield from [site] if is_for_it and document.is_captured("parameter_names", offset) else []
        elif offset > request.offset and function.holds(offset) and not site.receiver:
            yield from [] if document.is_captured("label", offset) else [site]


def _is_derived(use: Edge) -> bool:
    """The site has a name that a generator or a binding makes of the symbol's, so the patch cannot simply edit it."""
    site, name = use.written, use.target.name
    if use.is_fixed or (use.through == "generated" and site.name == name):
        return use.is_fixed
    is_across = use.through in ("generated", "rpc", "ffi") or (use.through == "task" and not _is_code(site))
    return is_across and name.replace("_", "").lower() in site.name.replace("_", "").lower()


def _is_code(site: Occurrence) -> bool:
    return not site.document.is_prose(site.offset)


def _is_own_path(reader: Reader, site: Occurrence) -> bool:
    return reader.languages[site.document.language].is_own_path(site.document, site.offset)


def _has_fixture_name(fixture: Entity) -> bool:
    """It is asked for by the name in its decorator, whatever the function is called."""
    part = fixture.part
    return any(part.start <= start < part.offset for start, _ in fixture.document.spans_of("fixture_name"))


async def topmost(hierarchy: Hierarchy, overrides: Overrides, family: list[Entity]) -> Entity:
    """Servers rename a family whole when they start from its base, and may refuse to start lower."""
    for member in sorted(family, key=lambda one: len(hierarchy.order(up)) if (up := hierarchy.owner(one)) else 0):
        if not family[1:] or not (await overrides.above([member]))[member]:
            return member
    return family[0]
