"""The questions that verbs ask of the graph. A verb chooses one of these, and has no idea of its own of an edge."""

from typing import Final, NamedTuple, get_args

from bridge.base.records import Role
from bridge.graph.edges import Edge, EdgeKind
from bridge.semantics.binding.judge import MISMATCHED, THROUGH_OVERRIDE, UNLIKELY

ROLES: frozenset[Role] = frozenset(get_args(Role))
FAINT: Final = "faint"
"""The kind of an unexplained occurrence that is too weak a lead to list or to follow, though it may break."""


class Relation(NamedTuple):
    kinds: frozenset[EdgeKind]
    left_out: frozenset[str] = frozenset()
    """The reasons of edges that do not count."""
    needs_site: bool = False

    def admits(self, edge: Edge) -> bool:
        return edge.kind in self.kinds and edge.reason not in self.left_out and bool(edge.site or not self.needs_site)

    def without(self, other: "Relation") -> "Relation":
        return self._replace(kinds=self.kinds - other.kinds)


NOTHING = Relation(frozenset())
CALLS = Relation(frozenset({"call"}), frozenset({MISMATCHED, UNLIKELY, THROUGH_OVERRIDE}), needs_site=True)
"""The calls that are worth following."""
ALL_CALLS = CALLS._replace(left_out=frozenset())
CALLS_AND_VALUES = ALL_CALLS._replace(kinds=frozenset({"call", "read"}))
"""With the uses that may call it later, such as passing it as a callback."""
USES = Relation(frozenset({*ROLES, "string", "fixture"}), needs_site=True)
"""Every place where it is written."""
OCCURS = USES._replace(kinds=USES.kinds | {FAINT})
"""With every occurrence of its name that nothing explains. All that can break if the name goes."""
UNREAD = Relation(frozenset({"string", FAINT}))
"""The occurrences that no server reads."""
SERVES = Relation(frozenset({"fixture", "setup"}))
"""What a test runner runs it for. Finding these asks no server for uses."""
RUNS = Relation(
    frozenset({"call", "read", "write", "inherit", "string", "encloses", "implicit", *SERVES.kinds}),
    frozenset({MISMATCHED, THROUGH_OVERRIDE}),
)
"""The code that may run it, or touch its value."""
BREAKS = Relation(frozenset({*ROLES, *RUNS.kinds, "override", "subtype", "stub"}))
"""All that a new signature, name or behaviour can break."""
DANGLES = Relation(frozenset({"dangling"}))
"""What still uses a symbol that is gone."""
