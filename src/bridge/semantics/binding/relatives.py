"""Everything above or below a type or a member in the hierarchy."""

from collections.abc import Sequence

from bridge.base.records import Confidence, weakest
from bridge.base.source import Place
from bridge.index.document import Entity
from bridge.languages.language import ABSTRACT_KINDS
from bridge.languages.registry import Languages
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.overrides import Overrides
from bridge.semantics.pacing import paced

Related = dict[Entity, tuple[int, Confidence]]
"""Each with its distance, and how sure the weakest link on the way is."""


class Relatives:
    def __init__(self, languages: Languages, hierarchy: Hierarchy, overrides: Overrides) -> None:
        self._languages = languages
        self._hierarchy = hierarchy
        self._overrides = overrides

    async def of(self, entities: Sequence[Entity], *, up: bool = False) -> dict[Entity, Related]:
        """Subtypes and overrides, or with `up` the bases and the members overridden."""
        hierarchy, overrides = self._hierarchy, self._overrides
        members = [entity for entity in entities if not entity.is_type]
        related = await (overrides.above(members) if up else overrides.below(members))
        found = {entity: await self._types(entity, up=up) for entity in entities if entity.is_type}
        for member, others in related.items():
            owner = hierarchy.owner(member)
            types = await self._types(owner, up=up) if owner and others else {}
            found[member] = {other: types.get(hierarchy.owner(other) or other, (1, "resolved")) for other in others}
        return found

    async def complete(self, below: dict[Entity, Related]) -> dict[Entity, list[Place]]:
        """Adds what only a compiler sees, as a base under an alias. Returns the places in the tree with no symbol."""
        asked = [one for one in below if self._languages[one.language].hides_heirs]
        await self._overrides.link(asked)
        unlisted: dict[Entity, list[Place]] = {}
        for one in asked:
            linked = self._overrides.linked(one)
            for heir in (other for other in linked if isinstance(other, Entity) and other not in below[one]):
                further = await self._types(heir, up=False) if heir.is_type else {}
                below[one][heir] = 1, "resolved"
                for other, (depth, confidence) in further.items():
                    below[one].setdefault(other, (depth + 1, confidence))
            places = (place for place in linked if isinstance(place, Place))
            unlisted[one] = sorted(place for place in places if self._hierarchy.is_unwritten(place))
        return unlisted

    async def _types(self, start: Entity, *, up: bool) -> Related:
        found: Related = {start: (0, "resolved")}
        level = [start]
        while level:
            await (self._hierarchy.load(level) if up else self._hierarchy.load_below(level))
            # An implicit implementation names no base, so only the server knows of it.
            implicit = {o for o in level if self._languages[o.language].structural and (up or o.kind in ABSTRACT_KINDS)}
            await self._overrides.link(implicit)
            reached: Related = {}
            async for one in paced(level):
                links = self._written(one, up=up)
                links += [(other, True) for other in await self._implicit(one, up=up)] if one in implicit else []
                fitting = [] if up or one != start else await self._overrides.fitting(one)
                links += [(other, False) for other in fitting if not self._hierarchy.extends(other, one)]
                depth, confidence = found[one]
                for other, sure in links:
                    if other not in found:
                        reached.setdefault(other, (depth + 1, weakest(confidence, "resolved" if sure else "possible")))
            found |= reached
            level = list(reached)
        del found[start]
        return found

    def _written(self, one: Entity, *, up: bool) -> list[tuple[Entity, bool]]:
        bases = self._hierarchy.bases
        if up:
            return [(base.type, base.sure) for base in bases(one) if base.type]
        return [(c, base.sure) for c in self._hierarchy.children(one) for base in bases(c) if base.type == one]

    async def _implicit(self, one: Entity, *, up: bool) -> list[Entity]:
        linked = [other for other in self._overrides.linked(one) if isinstance(other, Entity) and other.is_type]
        if up:
            return [other for other in linked if other.kind in ABSTRACT_KINDS and one.kind not in ABSTRACT_KINDS]
        # What the declared hierarchy holds is reached through it, at its true distance.
        hierarchy = self._hierarchy
        await hierarchy.load(linked)
        return [other for other in linked if other not in hierarchy.lineage(one) and not hierarchy.extends(other, one)]
