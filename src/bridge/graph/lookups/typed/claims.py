"""What the names of typed languages' frameworks say about one symbol."""

from collections.abc import AsyncIterator, Iterator

from bridge.graph.edges import Edge, EdgeKind
from bridge.graph.lookups.typed.table import TypedNames
from bridge.graph.lookups.uses import Lookup, Resolved, Use
from bridge.graph.source import Exclusion, Explanation
from bridge.index.document import Entity
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.scope import Scope

_Claim = Edge | Exclusion | Explanation


async def typed_claims(names: TypedNames, target: Entity, scope: Scope | None) -> AsyncIterator[_Claim]:
    async for use in paced(await names.uses_of(target)):
        if isinstance(use.place, Resolved) and (not scope or scope.admits_at(use.document, use.offset)):
            lookups = await use.place.resolve(use)
            for claim in _of_query(target, use, lookups) if use.kind == "query" else _of(names, target, lookups):
                yield claim


def _of(names: TypedNames, target: Entity, lookups: list[Lookup]) -> Iterator[_Claim]:
    for lookup in lookups:
        use = lookup.use
        kind = _kind(use, target)
        site = Occurrence(use.document, use.offset, use.name, "call" if kind == "call" else "read")
        renderer = None if use.document.language else names.renderer_of(use.document)
        is_member = use.kind == "member" and target.is_member
        edge = Edge(site.caller, target, kind, "possible", site, "template" if renderer else "string")
        # A function's name in a template is its key, which stays unless it is the function's own.
        is_respelled = use.name != target.name and use.kind != "function" and not target.is_file
        edge = edge._replace(is_fixed=is_respelled or (use.name == target.name and bool(lookup.found[1:])))
        if target in lookup.found:
            yield edge._replace(confidence="dispatch") if lookup.is_sure else edge._replace(likelihood=1)
        elif target.is_file:
            continue
        elif lookup.is_settled:
            yield from [Exclusion(target, site)] if lookup.found and use.name == target.name else []
        elif use.kind != "member":
            continue
        elif is_member and renderer and renderer.members.is_visible(target):
            yield edge
        if target in lookup.found or lookup.is_settled or use.kind == "member":
            yield from _explanations(target, use)
        # A key that a template asks for is only a message's, also where it is defined.
        for catalogue in (one.document for one in lookup.found if use.kind == "translation"):
            for at in catalogue.offsets_of(use.name):
                yield from _explanations(target, use._replace(document=catalogue, offset=at))


def _of_query(target: Entity, use: Use, lookups: list[Lookup]) -> Iterator[_Claim]:
    for lookup in (one for one in lookups if target in one.found):
        site = Occurrence(use.document, lookup.use.offset, lookup.use.name, "read")
        yield Edge(site.caller, target, "string", "dispatch", site, "string", is_fixed=True)
    if lookups and all(one.is_settled for one in lookups):
        yield Explanation(target, use.document.path, use.offset)


def _explanations(target: Entity, use: Use) -> Iterator[Explanation]:
    return (Explanation(target, use.document.path, at) for at in sorted(use.word_starts))


def _kind(use: Use, target: Entity) -> EdgeKind:
    """Like an import, a declaration breaks with the symbol but does not run it."""
    if isinstance(use.place, Resolved) and use.place.declares:
        return "import"
    if use.kind == "class":
        return "string"
    return "call" if target.is_callable else "read"
