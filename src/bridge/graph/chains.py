"""One step from a symbol to something that depends on it, and chains of such steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bridge.graph.edges import MISMATCHED, THROUGH_OVERRIDE, UNLIKELY, Use, weakest
from bridge.index.document import Entity
from bridge.model.changes import Via
from bridge.model.records import Confidence

# How much less likely a step makes it that the dependent really runs the symbol. A resolved call is 1.
_DOUBT: dict[Confidence, float] = {"resolved": 0, "dispatch": 1.5, "possible": 4}
_COSTS: dict[Via, float] = {
    "read": 2,
    "write": 2,
    "type": 4,
    "import": 8,
    "mismatched": 4,
    "implicit": 0,
    "dangling": -3,
    "member": 0.5,
}
_UNLIKELY = 4
_MOST_LIKELIHOOD = 6


class Link(NamedTuple):
    dependent: Entity
    via: Via
    confidence: Confidence = "resolved"
    use: Use | None = None

    @property
    def cost(self) -> float:
        likelihood = min(self.use.likelihood, _MOST_LIKELIHOOD) if self.use else 0
        # An attribute of an unknown object is most often some other class's data.
        likelihood *= self.via not in ("read", "write")
        unlikely = _UNLIKELY if self.use and self.use.reason == UNLIKELY else 0
        return _COSTS.get(self.via, 1) + unlikely + _DOUBT[self.confidence] - likelihood / 2

    @property
    def leads_on(self) -> bool:
        """An import or an annotation can break, but what stands around it behaves as before."""
        return self.via not in ("import", "type")


def links_of(use: Use, via: Via | None = None) -> Iterator[Link]:
    """Top-level code that builds a variable passes the change on to that variable's readers."""
    asides: dict[str | None, Via] = {MISMATCHED: "mismatched", THROUGH_OVERRIDE: "through_override"}
    occurrence = use.occurrence
    via = via or asides.get(use.reason) or occurrence.role
    yield Link(use.caller, via, use.confidence, use)
    if not (use.caller.is_callable or use.caller.is_type):
        holder = next(occurrence.document.around(occurrence.offset), None)
        if holder and holder != use.caller:
            yield Link(holder, via, use.confidence, use)


@dataclass(eq=False)
class Chain:
    """From a symbol back to the change."""

    entity: Entity
    link: Link | None = None
    rest: "Chain | None" = None
    distance: int = 0
    confidence: Confidence = "resolved"
    cost: float = 0
    uses: list[Use] = field(default_factory=list[Use])
    """All of the symbol's uses of what is one step nearer."""

    def extended(self, link: Link) -> "Chain":
        distance = self.distance + (link.via != "member")
        return Chain(
            link.dependent, link, self, distance, weakest(self.confidence, link.confidence), self.cost + link.cost
        )

    def steps(self) -> list["Chain"]:
        return [self, *(self.rest.steps() if self.rest else ())]

    @property
    def start(self) -> Entity:
        return self.rest.start if self.rest else self.entity

    def ids(self) -> tuple[str, ...]:
        return tuple(step.entity.id for step in self.steps())
