"""Joins the matches about one node, so that each option of a route can have a pattern of its own."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Literal

from bridge.syntax.patterns import Match, Matches, Properties, Span
from bridge.syntax.routes.frameworks import Framework

Role = Literal["mount", "group", "endpoint", "middleware"]
_ROLES: tuple[Role, ...] = ("mount", "group", "endpoint", "middleware")
"""A node that fits several has the first of them."""


@dataclass(slots=True, eq=False)
class Clause:
    framework: Framework
    role: Role
    span: Span
    properties: Properties = field(default_factory=Properties)
    captures: dict[str, list[Span]] = field(default_factory=dict[str, list[Span]])

    def all(self, capture: str) -> list[Span]:
        return sorted(set(self.captures.get(capture, ())))

    def first(self, capture: str) -> Span | None:
        return self.captures[capture][0] if self.captures.get(capture) else None

    @property
    def own_span(self) -> Span:
        """Without its receiver, which in a chain of calls holds the clauses before it."""
        receiver = self.first("router")
        return receiver[1] if receiver and receiver[0] == self.span[0] else self.span[0], self.span[1]

    def add(self, properties: Properties, match: Match) -> None:
        self.properties = properties | self.properties
        for capture, nodes in match.items():
            self.captures.setdefault(capture, []).extend(node.byte_range for node in nodes)


def clauses(searches: list[tuple[Framework, Matches]]) -> list[Clause]:
    """A node that several frameworks claim belongs to the first."""
    by_span: dict[Span, Clause] = {}
    for framework, found in searches:
        for capture in (*_ROLES, "option"):
            for properties, match in found.each(capture):
                span = match[capture][0].byte_range
                if span not in by_span and capture != "option":
                    by_span[span] = Clause(framework, capture, span)
                clause = by_span.get(span)
                if clause and clause.framework is framework and capture in (clause.role, "option"):
                    clause.add(properties, match)
    return sorted(
        [*by_span.values(), *_passings(searches, by_span)], key=lambda clause: (clause.span[0], -clause.span[1])
    )


def _passings(searches: list[tuple[Framework, Matches]], claimed: Container[Span]) -> Iterable[Clause]:
    """A call that may pass a router to a function mounts that function on it, unless the call is a clause itself."""
    by_router: dict[Span, Clause] = {}
    for framework, found in searches:
        for _, match in found.each("passing"):
            span, router = match["passing"][0].byte_range, match["router"][0].byte_range
            if span not in claimed and router not in by_router:
                by_router[router] = Clause(framework, "mount", span)
                by_router[router].add({"if_router": None}, match)
    return by_router.values()
