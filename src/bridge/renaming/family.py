"""The declarations that must change their name together."""

from bridge.binding.hierarchy import Hierarchy
from bridge.binding.overrides import Overrides
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot
from bridge.languages.stubs import stubs_of
from bridge.reading.reader import Reader


async def family_of(reader: Reader, hierarchy: Hierarchy, overrides: Overrides, target: Entity) -> list[Entity]:
    """The target first."""
    language = reader.languages[target.language]
    namesakes = reader.named(target.name, target.path)
    family = [target, *(other for other in namesakes if language.are_build_variants(target, other))]
    if target.is_member and target.kind != "constructor":
        family = await overrides.family(family)
    shaped = (one for one in family if (owner := hierarchy.owner(one)) and overrides.is_shape(owner))
    fitting = {other for others in (await overrides.below(shaped)).values() for other in others}
    if left := sorted(other.id for other in fitting.difference(family)):
        reader.caveats.note(f"these fit the same interface without naming it, and keep the old name: {', '.join(left)}")
    await hierarchy.load(map(hierarchy.owner, family))
    return family


async def topmost(hierarchy: Hierarchy, overrides: Overrides, family: list[Entity]) -> Entity:
    """Servers rename a family whole when they start from its base, and may refuse to start lower."""
    for member in sorted(family, key=lambda one: len(hierarchy.order(up)) if (up := hierarchy.owner(one)) else 0):
        if not family[1:] or not (await overrides.above([member]))[member]:
            return member
    return family[0]


def declarations_of(snapshot: Snapshot, hierarchy: Hierarchy, family: list[Entity]) -> list[Entity]:
    """With their prototypes, and the constructors that are named after a class."""
    named = snapshot.named(family[0].name, snapshot.family_of(family[0].path)) if family[0].is_type else []
    found = [*family, *(one for one in named if one.kind == "constructor" and hierarchy.owner(one) in family)]
    return [*found, *(stub for one in found for stub in stubs_of(snapshot, one))]
