"""The one place where what the sources say becomes a symbol's edges."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from bridge.base.records import CONFIDENCES, Unseen, UnseenReason
from bridge.graph.edges import Edge
from bridge.graph.relations import Relation
from bridge.graph.source import Exclusion, Explanation, FlowVerdict, OpenCall, Opening
from bridge.semantics.binding.judge import THROUGH_OVERRIDE, UNLIKELY
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced

_MOST_GUESSES = 5
_AT_A_PLACE = re.compile(r"(\S+:\d+) (.+)")
_OPENINGS_NAMED = 3


@dataclass
class Incoming:
    edges: list[Edge] = field(default_factory=list[Edge])
    """Those with a site, best first, and then the others."""
    excluded_calls: int = 0
    """Calls of the same name that were shown to be something else."""
    excluded: int = 0
    """All such sites."""
    unseen: tuple[Unseen, ...] = ()


@dataclass
class Outgoing:
    edges: list[Edge] = field(default_factory=list[Edge])
    """In source order."""
    external: dict[str, None] = field(default_factory=dict[str, None])
    unbound: dict[str, None] = field(default_factory=dict[str, None])
    """Called names that fit no symbol or too many to list, and callables that are held in variables."""


class Merge:
    """For one symbol. An edge overrules an exclusion, a surer edge a weaker one, and a later one its equal."""

    def __init__(self) -> None:
        self.edges: dict[Hashable, Edge] = {}
        self.explained: set[tuple[str, int]] = set()
        self._excluded: dict[Hashable, Occurrence] = {}
        self._calls: dict[tuple[str, int], OpenCall] = {}
        self._openings: list[Opening] = []

    def add(self, claim: Edge | Exclusion | Explanation | FlowVerdict | OpenCall | Opening) -> None:
        if isinstance(claim, Exclusion):
            self._excluded[claim.site.key, claim.target.id] = claim.site
        elif isinstance(claim, Explanation):
            self.explained.add((claim.path, claim.offset))
        elif isinstance(claim, FlowVerdict):
            key = claim.edge.written.key, claim.target.id
            self.edges[key] = _judged(self.edges[key], claim)
        elif isinstance(claim, Opening):
            self._openings.append(claim)
        elif isinstance(claim, OpenCall):
            self._calls[claim.site.key] = claim
        else:
            key = (claim.site.key, claim.target.id) if claim.site else (claim.dependent.id, claim.kind, claim.target.id)
            if not (known := self.edges.get(key)) or _replaces(claim, known):
                self.edges[key] = claim

    async def incoming(self, relation: Relation) -> Incoming:
        edges = _with_benefit_of_doubt(list(self.edges.values()))
        ranked = [(edge.rank(), edge) async for edge in paced(edges) if edge.site and relation.admits(edge)]
        ranked.sort(key=lambda pair: pair[0])
        unwritten = [edge for edge in edges if not edge.site and relation.admits(edge)]
        excluded = [site for key, site in self._excluded.items() if key not in self.edges]
        calls, unseen = sum(site.role == "call" for site in excluded), _unseen(self._openings, edges)
        return Incoming([*(edge for _, edge in ranked), *unwritten], calls, len(excluded), unseen)

    async def outgoing(self) -> Outgoing:
        found = Outgoing()
        edges = sorted((edge for edge in self.edges.values() if not edge.is_aside), key=lambda edge: edge.written.key)
        async for _, group in paced(groupby(edges, key=lambda edge: edge.written.key)):
            own = sorted(group, key=Edge.rank)
            # The call is then named under `unbound`.
            is_vague = sum(edge.confidence == "possible" for edge in own) > _MOST_GUESSES
            found.edges += [edge for edge in own if not (is_vague and edge.confidence == "possible")]
        explained = {edge.written.key for edge in found.edges}
        for key in sorted(key for key, call in self._calls.items() if call.is_cut or key not in explained):
            call = self._calls[key]
            (found.external if call.is_external else found.unbound)[call.site.name] = None
        return found


def _judged(edge: Edge, verdict: FlowVerdict) -> Edge:
    sure = edge._replace(confidence="dispatch", through="flow", reason=None, likelihood=0, trail=verdict.trail)
    match verdict.finding:
        case "arrives":
            return sure
        case "overridden":
            return sure._replace(reason=THROUGH_OVERRIDE)
        case "sole":
            return sure._replace(through="sole")
        case "other":
            return edge._replace(through="flow", reason=UNLIKELY, named=False, trail=verdict.trail)
        case "cut":
            return edge._replace(reason=None) if edge.reason == UNLIKELY else edge


def _replaces(new: Edge, known: Edge) -> bool:
    """Where a server failed, no other source promotes its sites. A guess does not undo what is known of a site."""
    if known.is_unchecked or (known.confidence == new.confidence == "possible" and not new.reason):
        return False
    # The server sees only a read where a function is handed to a queue.
    if (known.kind, new.kind) == ("read", "call") and new.confidence != "possible":
        return True
    return CONFIDENCES.index(new.confidence) <= CONFIDENCES.index(known.confidence)


def _unseen(openings: list[Opening], edges: list[Edge]) -> tuple[Unseen, ...]:
    """One entry for each reason."""
    is_called = bool(openings) and any(edge.kind == "call" and edge.confidence != "possible" for edge in edges)
    details: dict[UnseenReason, dict[str, None]] = {}
    for opening in {one.named_in or one: one for one in openings}.values():
        if not (opening.is_guess and is_called):
            details.setdefault(opening.reason, {})[opening.detail] = None
    return tuple(Unseen(reason=reason, detail=first_few(list(own))) for reason, own in details.items())


def first_few(details: list[str]) -> str:
    """What is said of one place after another is said once."""
    named, rest = details[:_OPENINGS_NAMED], details[_OPENINGS_NAMED:]
    for number, (before, now) in enumerate(pairwise(list(map(_AT_A_PLACE.fullmatch, named))), 1):
        if before and now and before[2] == now[2]:
            named[number] = f"so does {now[1]}"
    return "; ".join(named) + f"; and {len(rest)} more" * bool(rest)


def _with_benefit_of_doubt(edges: list[Edge]) -> list[Edge]:
    """Where nothing better is found, the unlikely calls are the only lead, so none is set aside."""
    calls = (edge for edge in edges if edge.site and edge.site.role == "call")
    if any(edge.named or (edge.confidence != "possible" and not edge.reason) for edge in calls):
        return edges
    return [
        edge._replace(reason=None) if edge.reason == UNLIKELY and not (edge.through or edge.is_contested) else edge
        for edge in edges
    ]
