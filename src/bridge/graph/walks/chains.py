"""Chains of edges from a change to what depends on it, and how likely each is to carry the change."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import cast

from bridge.base.records import Confidence, weakest
from bridge.base.results.changes import Via
from bridge.graph.edges import Edge, EdgeKind
from bridge.index.document import Entity
from bridge.semantics.binding.judge import MISMATCHED, THROUGH_OVERRIDE, UNLIKELY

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
_VIA_BY_REASON: dict[str | None, Via] = {MISMATCHED: "mismatched", THROUGH_OVERRIDE: "through_override"}
_VIA_BY_KIND: dict[EdgeKind, Via] = {"subtype": "inherit", "stub": "type"}


def via_of(edge: Edge) -> Via:
    """As `impact` names it."""
    if edge.kind == "dangling":
        return "dangling" if edge.site else "implicit"
    kind = edge.site.role if edge.site and edge.kind == "call" and edge.through != "injection" else edge.kind
    return _VIA_BY_REASON.get(edge.reason) or _VIA_BY_KIND.get(kind) or cast("Via", kind)


def with_holders(edges: Iterable[Edge]) -> Iterator[Edge]:
    """Top-level code that builds a variable passes the change on to that variable's readers."""
    for edge in edges:
        yield edge
        if edge.site and not (edge.dependent.is_callable or edge.dependent.is_type):
            holder = next(edge.site.document.around(edge.site.offset), None)
            if holder and holder != edge.dependent:
                yield edge._replace(dependent=holder)


@dataclass(eq=False)
class Chain:
    """From a symbol back to the change."""

    entity: Entity
    edge: Edge | None = None
    via: Via | None = None
    rest: "Chain | None" = None
    distance: int = 0
    confidence: Confidence = "resolved"
    cost: float = 0
    is_over_http: bool = False
    uses: list[Edge] = field(default_factory=list[Edge])
    """All of the symbol's written uses of what is one step nearer."""

    def extended(self, edge: Edge) -> "Chain":
        via = via_of(edge)
        distance, confidence = self.distance + (via != "member"), weakest(self.confidence, edge.confidence)
        cost, is_over_http = self.cost + _cost(edge, via), self.is_over_http or edge.through == "http"
        return Chain(edge.dependent, edge, via, self, distance, confidence, cost, is_over_http)

    @property
    def leads_on(self) -> bool:
        """An import or an annotation can break, but what stands around it behaves as before.

        So does a wrapper for the callers that give it something else.
        """
        return self.via not in ("import", "type") and not (self.edge and self.edge.is_relayed)

    def steps(self) -> list["Chain"]:
        steps: list[Chain] = [self]
        while rest := steps[-1].rest:
            steps.append(rest)
        return steps

    @property
    def start(self) -> Entity:
        return self.steps()[-1].entity

    def ids(self) -> tuple[str, ...]:
        return tuple(step.entity.id for step in self.steps())


def _cost(edge: Edge, via: Via) -> float:
    # An attribute of an unknown object is most often some other class's data.
    likelihood = min(edge.likelihood, _MOST_LIKELIHOOD) * (via not in ("read", "write"))
    # Through a base's member some other override may run. What a source has followed does run.
    doubt = 0 if edge.through and edge.confidence == "dispatch" else _DOUBT[edge.confidence]
    return _COSTS.get(via, 1) + _UNLIKELY * (edge.reason == UNLIKELY) + doubt - likelihood / 2
