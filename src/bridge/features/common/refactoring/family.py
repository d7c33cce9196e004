"""The declarations that must change together, and the sites that they share with others."""

import re

from bridge.base.errors import UsageError
from bridge.graph.boundaries.schemas import sources_at
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import USES
from bridge.index.document import Entity
from bridge.index.generated import is_generated
from bridge.index.snapshot import Snapshot
from bridge.languages.stubs import stubs_of
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.overrides import Overrides
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


async def family_of(reader: Reader, hierarchy: Hierarchy, overrides: Overrides, target: Entity) -> list[Entity]:
    """The target first."""
    language = reader.languages[target.language]
    namesakes = reader.named(target.name, target.path)
    family = [target, *(other for other in namesakes if language.are_build_variants(target, other))]
    if target.is_member and target.kind != "constructor":
        family = await overrides.family(family)
        if wrappers := await _wrappers(reader, hierarchy, family):
            family = await overrides.family([*family, *wrappers])
    shaped = (one for one in family if (owner := hierarchy.owner(one)) and overrides.is_shape(owner))
    fitting = {other for others in (await overrides.below(shaped)).values() for other in others}
    if left := sorted(other.id for other in fitting.difference(family)):
        reader.caveats.note(f"these fit the same interface without naming it, and stay as they are: {', '.join(left)}")
    await hierarchy.load(map(hierarchy.owner, family))
    return family


async def _wrappers(reader: Reader, hierarchy: Hierarchy, family: list[Entity]) -> list[Entity]:
    """The namesakes in classes that can stand in for the family's, as they have all its methods and pass this on."""
    target, language = family[0], reader.languages[family[0].language]
    passes_on = re.compile(rb"\b(?:self|this)\.\w+\.%b\(" % re.escape(target.name).encode())
    alike = (one for one in reader.named(target.name, target.path) if one.is_callable and one not in family)
    owners = {
        one: owner
        for one in alike
        if language.models
        and one.declaration.parameters == target.declaration.parameters
        and (owner := hierarchy.owner(one))
        and passes_on.search(owner.document.data, owner.part.start, owner.part.end)
    }
    if not owners:
        return []
    own = list(filter(None, map(hierarchy.owner, family)))
    await hierarchy.load([*own, *owners.values()])
    tops = (one for one in own if set(own).isdisjoint(hierarchy.order(one)[1:]))
    methods = ([one for one in top.document.members(top.declaration.qualified) if one.kind == "method"] for top in tops)
    shapes = [names for each in methods if (names := [one.name for one in each if language.is_public(one)])[1:]]
    return [
        one
        for one, owner in owners.items()
        if any(all(hierarchy.members(owner, name) for name in names) for names in shapes)
    ]


def declarations_of(snapshot: Snapshot, hierarchy: Hierarchy, family: list[Entity]) -> list[Entity]:
    """With their prototypes, and the constructors that are named after a class."""
    named = snapshot.named(family[0].name, snapshot.family_of(family[0].path)) if family[0].is_type else []
    found = [*family, *(one for one in named if one.kind == "constructor" and hierarchy.owner(one) in family)]
    return [*found, *(stub for one in found for stub in stubs_of(snapshot, one))]


async def shared_sites(reader: Reader, graph: CodeGraph, family: list[Entity], edited: list[Edge]) -> list[Edge]:
    """The edges by which namesakes that keep the name arrive at sites that are edited."""
    followed = {use.written.key for use in edited if use.through == "flow"}
    others = [one for one in reader.named(family[0].name, family[0].path) if one.is_member and one not in family]
    if not (followed and others):
        return []
    edges = (use for own in (await graph.incoming(others, USES)).values() for use in own.edges)
    return [use async for use in paced(edges) if use.through == "flow" and use.written.key in followed]


def check_source(reader: Reader, target: Entity, family: list[Entity]) -> None:
    if reader.languages[target.language].is_schema and not target.is_file:
        raise UsageError(f"code is generated from {target.id}; edit it and generate again. references lists its uses")
    if one := next((one for one in family if is_generated(one.document)), None):
        sources = sources_at(reader.snapshot, one.document, one.part.offset)
        source = sources[0].id if sources else f"the source that the top of {one.path} names"
        subject = f"{target.id} is" if one == target else f"{target.id} must change with {one.id}, which is"
        raise UsageError(f"{subject} generated; change {source} and generate it again")
