"""What a source of edges is asked, and what it may say."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

from bridge.base.records import UnseenReason
from bridge.graph.edges import Edge, EdgeKind
from bridge.graph.relations import ROLES, Relation
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.scope import Scope

_FEW_NAMESAKES = 12
_SMALL_TREE_FILES = 2000

_IN_CODE = Relation(ROLES - {"import"}, needs_site=True)
HANDED_ON = "is handed on as a value"
"""After a symbol's id, it starts the gap about calls of it that may be missing."""


class Inquiry(NamedTuple):
    targets: Sequence[Entity]
    relation: Relation
    scope: Scope | None
    """Sites outside it are not wanted."""
    crowded: Mapping[Entity, Sequence[Entity]]
    """Targets, each with all of its crowd. A site that uses several of one crowd needs an edge to only one."""

    explained: Mapping[Entity, Collection[tuple[str, int]]] = {}
    """By target, the places of the explanations that the sources before have given."""

    def is_used(self, known: Iterable[Edge]) -> bool:
        return any(edge.site and edge.kind != "import" and self.relation.admits(edge) for edge in known)


class Exclusion(NamedTuple):
    """Proof that a site with the target's name is a use of something else."""

    target: Entity
    site: Occurrence


class Explanation(NamedTuple):
    """A rule has read the word that starts there, so its name for the target is no unexplained occurrence."""

    target: Entity
    path: str
    offset: int


Arriving = Literal["arrives", "overridden", "other", "sole", "cut"]
"""The target arrives at the site; only an override of it does; only other things do; nothing else has its name; or
the work was cut, so that a guess must not set the site aside."""


class FlowVerdict(NamedTuple):
    """What following values found at a site that another source left open."""

    edge: Edge
    finding: Arriving
    trail: tuple[Occurrence, ...] = ()

    @property
    def target(self) -> Entity:
        return self.edge.target

    @property
    def dependent(self) -> Entity:
        return self.edge.dependent


class Opening(NamedTuple):
    """A way to the target that no edge can show. It becomes an entry of the result's `unseen`."""

    target: Entity
    reason: UnseenReason
    detail: str
    """It names the route, the decorator or the place, so that a reader can check it."""
    is_guess: bool = False
    """It counts only if nothing is known to call the target."""
    named_in: str = ""
    """The file that has the target's name. Of the openings for one file, the last says best what for."""


class OpenCall(NamedTuple):
    """A call in a symbol's code. It is listed by its name unless some edge explains it."""

    caller: Entity
    site: Occurrence
    is_external: bool
    is_cut: bool = False
    """It may call more than its edges say, so it is listed even with them."""


Known = Mapping[Entity, Collection[Edge]]
"""By the symbol asked about, what the sources before have found."""


class EdgeSource:
    """It proposes sites and binds them. It may add sites that do not hold the name, and settle others' sites."""

    kinds: ClassVar[frozenset[EdgeKind]]
    """It is asked only for a relation that has one of these."""
    is_costly: ClassVar[bool] = False
    """It mostly settles what others found, and a question about a whole tree does without it."""
    is_for_dependencies: ClassVar[bool] = False
    """It is asked about the symbols of dependencies, and the other sources about the tree's."""

    async def incoming(
        self, inquiry: Inquiry, known: Known
    ) -> Iterable[Edge | Exclusion | Explanation | FlowVerdict | Opening]:
        return ()

    async def openings(self, targets: Sequence[Entity], known: Known) -> Iterable[Opening]:
        """Asked whatever its `kinds`, once all edges are known, and only about the symbols that a user named."""
        return ()

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge | FlowVerdict | OpenCall]:
        """An edge's `dependent` is the caller that was asked about. With `among`, no other target is wanted."""
        return ()


@per_snapshot
def is_small_tree(snapshot: Snapshot) -> bool:
    """There a walk follows everything, and the daemon fills the whole graph."""
    return len(snapshot.entries) <= _SMALL_TREE_FILES


def crowds_among(symbols: Iterable[Entity], few: int = 0) -> dict[Entity, Sequence[Entity]]:
    """Methods that share a name with many others. Judging each site against each of them takes quadratic time."""
    alike: dict[tuple[str, str, str], list[Entity]] = {}
    for one in symbols:
        if one.kind in ("method", "property"):
            alike.setdefault((one.name, one.kind, one.language), []).append(one)
    return {one: crowd for crowd in alike.values() if len(crowd) > max(few, _FEW_NAMESAKES) for one in crowd}


class Intermediates:
    def __init__(self, names: EdgeSource) -> None:
        self._names = names
        self._uses: dict[Entity, list[Edge]] = {}

    async def uses_of(self, symbol: Entity) -> list[Edge]:
        if symbol not in self._uses:
            claims = await self._names.incoming(Inquiry([symbol], _IN_CODE, None, {}), {symbol: ()})
            self._uses[symbol] = [one for one in claims if isinstance(one, Edge) and one.site and not one.is_aside]
        return self._uses[symbol]
