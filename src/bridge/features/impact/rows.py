"""Which chains are worth a row, in what order, and which of them a change has broken."""

from collections import Counter

from bridge.base.records import CONFIDENCES
from bridge.base.results.changes import Affected, Via
from bridge.features.common.history.diff import Diff
from bridge.features.common.query import Query
from bridge.graph.edges import Edge
from bridge.graph.walks.chains import Chain
from bridge.graph.walks.spread import Spread, steps_past_class
from bridge.index.document import Entity
from bridge.semantics.binding.shape import arguments_fit
from bridge.semantics.pacing import paced

_FEW_CONSTRUCTIONS = 5


async def affected_rows(query: Query, spread: Spread, diff: Diff) -> tuple[list[Affected], int]:
    """With the number of a class's users that are left out."""
    chains = [c for c in spread.chains.values() if query.scope.admits_symbol(c.entity)]
    chains, class_users = _without_class_users(_affected(chains))
    earlier = {new: old for old, new in diff.differences if old and new}
    rows = [
        _row(chain, chain.via, _broken_use(query, chain, earlier))
        async for chain in paced(sorted(chains, key=rank))
        if chain.via
    ]
    rows.sort(key=lambda row: not row.broken)
    return rows, class_users


def _affected(chains: list[Chain]) -> list[Chain]:
    """Tests and texts are listed apart, and an import is worth a row only in a file that has no other."""
    using = {chain.entity.path for chain in chains if chain.via and chain.via != "import"}
    return [
        chain
        for chain in chains
        if chain.via and chain.distance and chain.entity.language and not chain.entity.is_test_case
        if chain.via != "import" or chain.entity.path not in using
        if chain.via != "setup"
    ]


def _without_class_users(chains: list[Chain]) -> tuple[list[Chain], int]:
    """Few users of a class run a method that nothing names. What constructs it is listed, if that is little."""
    kept = [chain for chain in chains if not steps_past_class(chain)]
    building = [chain for chain in chains if steps_past_class(chain) == 1 and chain.via == "call"]
    counts = Counter(chain.rest for chain in building)
    kept += [chain for chain in building if counts[chain.rest] <= _FEW_CONSTRUCTIONS]
    return kept, len(chains) - len(kept)


def _broken_use(query: Query, chain: Chain, earlier: dict[Entity, Entity]) -> Edge | None:
    def is_broken(use: Edge) -> bool:
        old, language = earlier.get(use.target), query.reader.languages[use.target.language]
        if not old or not use.is_in_code:
            return False
        return arguments_fit(old, use.written, language) and not arguments_fit(use.target, use.written, language)

    return next((use for use in chain.uses if use.kind == "dangling" or is_broken(use)), None)


def rank(chain: Chain) -> tuple[int, int, bool, float, str, int]:
    entity = chain.entity
    return (
        chain.distance,
        CONFIDENCES.index(chain.confidence),
        entity.is_test,
        chain.cost,
        entity.path,
        entity.part.offset,
    )


def _row(chain: Chain, via: Via, broken: Edge | None) -> Affected:
    uses = [broken or chain.edge, *chain.uses] if chain.edge and (broken or chain.edge.site) else []
    return chain.entity.row(
        Affected,
        distance=chain.distance,
        confidence=chain.confidence,
        chain=chain.ids(),
        via=via,
        lines=tuple(sorted({use.written.place.line for use in uses})),
        text=uses[0].row().text if uses else "",
        broken=bool(broken),
    )
