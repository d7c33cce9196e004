"""The places where a file declares something, each put in its enclosing scope."""

from dataclasses import dataclass
from typing import get_args

from tree_sitter import Node

from bridge.base import limits
from bridge.base.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from bridge.base.spans import in_spans
from bridge.syntax import spans
from bridge.syntax.patterns import Group, Match, Matches, Properties, Span

KINDS: tuple[Kind, ...] = get_args(Kind)
VALUE_KINDS: frozenset[Kind] = frozenset({"variable", "constant", "field"})


@dataclass(slots=True, eq=False)
class Definition:
    """One part of a symbol, or, with no `kind`, a scope that declares nothing: a lambda or an `impl` block."""

    kind: Kind | None
    start: int
    end: int
    offset: int
    properties: Properties
    match: Match
    parent: "Definition | None" = None
    is_function: bool = False
    hides_values: bool = False
    """Variables declared directly inside it are local, so they are no symbols."""

    def node(self, capture: str) -> Node | None:
        return self.match[capture][0] if capture in self.match else None

    @property
    def is_type(self) -> bool:
        return self.kind in TYPE_KINDS or "type" in self.properties


class Scopes:
    """`definitions` is in source order, but for members that are declared by assignment, which come last."""

    def __init__(self, found: Matches) -> None:
        self.definitions: list[Definition] = []
        self.assigned: list[int] = []
        """Offsets of the names of local variables."""
        self.functions: list[Span] = []
        self.too_deep = False
        self._members: list[Definition] = []
        candidates = _candidates(found)
        self.value_ends = {one.offset: one.end for one in candidates if one.kind in VALUE_KINDS}
        self._nest(candidates)
        self.definitions += self._members

    def _nest(self, candidates: list[Definition]) -> None:
        stack: list[Definition] = []
        for definition in candidates:
            while stack and not _encloses(stack[-1], definition):
                stack.pop()
            if len(stack) >= limits.NESTING_DEPTH:
                self.too_deep = True
            elif self._place(definition, stack):
                self.definitions.append(definition)
                if "leaf" not in definition.properties:
                    stack.append(definition)

    def _place(self, definition: Definition, stack: list[Definition]) -> bool:
        """Whether it declares something where it stands."""
        properties = definition.properties
        parent = definition.parent = stack[-1] if stack and "global" not in properties else None
        if "outer" in properties and parent:
            definition.parent = parent.parent
        if "member" in properties:
            definition.parent = next((scope for scope in reversed(stack) if scope.is_type), None)
            if definition.parent and definition.parent.kind:
                self._members.append(definition)
            else:
                self.assigned.append(definition.offset)
            return False
        is_local_value = parent and parent.hides_values and definition.kind in VALUE_KINDS
        if is_local_value or ("outside_functions" in properties and any(s.kind in CALLABLE_KINDS for s in stack)):
            self.assigned.append(definition.offset)
            return False
        if definition.kind in CALLABLE_KINDS or definition.kind == "property" or "function" in properties:
            definition.is_function = True
            self.functions.append((definition.start, definition.end))
        definition.hides_values = definition.is_function or "block" in properties
        return True


def _encloses(outer: Definition, inner: Definition) -> bool:
    if inner.start >= outer.end:
        return False
    # `int a, b;` is one node with two names, and neither is inside the other.
    return inner.start > outer.start or inner.end < outer.end or outer.kind is None or inner.kind is None


def _candidates(found: Matches) -> list[Definition]:
    """Where several patterns capture one name or one body, the first in the query file wins."""
    groups: list[tuple[Group, Kind]] = [(group, kind) for kind in KINDS for group in found.groups(f"define.{kind}")]
    imported = spans.merged(found.spans("import"))
    candidates: list[Definition] = []
    names: set[int] = set()
    bodies: set[int] = set()
    for (_, properties, group), kind in sorted(groups, key=lambda pair: pair[0].rank):
        capture = f"define.{kind}"
        for match in group:
            offset, name_end = _name_span(found, match, properties)
            if offset in names or offset == name_end or (kind in VALUE_KINDS and in_spans(imported, offset)):
                continue
            if _claim_body(match, bodies):
                names.add(offset)
                candidates.append(Definition(kind, *_extent(match, capture), offset, properties, match))
    for properties, match in found.each("scope"):
        if _claim_body(match, bodies):
            start, end = _extent(match, "scope")
            candidates.append(Definition(None, start, end, start, properties, match))
    candidates.sort(key=lambda definition: (definition.start, -definition.end, definition.offset))
    return candidates


def _name_span(found: Matches, match: Match, properties: Properties) -> Span:
    start, end = found.unquoted(match["name"][0])
    if "dotted" in properties:
        return max(start, found.data.rfind(b".", start, end) + 1), end
    return min(end, start + ("sigil" in properties)), end


def _claim_body(match: Match, bodies: set[int]) -> bool:
    if "body" not in match:
        return True
    is_free = match["body"][0].id not in bodies
    bodies.add(match["body"][0].id)
    return is_free


def _extent(match: Match, capture: str) -> Span:
    start, end = match[capture][0].byte_range
    return start, max(end, match["body"][0].end_byte) if "body" in match else end
