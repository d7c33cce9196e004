"""The tests among some chains, as rows."""

from collections.abc import Mapping

from bridge.graph.chains import Chain
from bridge.index.document import Entity
from bridge.model.changes import CoveringTest
from bridge.reading.scope import Scope
from bridge.testing.ranking import doubts_of


def test_rows(
    scope: Scope, chains: Mapping[Entity, Chain], observed: Mapping[Entity, int] | None = None
) -> list[CoveringTest]:
    """Those that a coverage file saw, then the likeliest to run the symbol."""
    seen = observed or {}
    doubts = doubts_of(chains.values())

    def rank(test: Entity) -> tuple[bool, float, int, str, int]:
        return test not in seen, doubts.get(test, float("inf")), -seen.get(test, 0), test.path, test.part.offset

    wanted = (test for test in {*doubts, *seen} if scope.admits(test.path, test=True))
    return [_row(test, chains.get(test), is_observed=test in seen) for test in sorted(wanted, key=rank)]


def _row(test: Entity, chain: Chain | None, *, is_observed: bool) -> CoveringTest:
    if is_observed or not chain:
        return test.row(CoveringTest, evidence="observed", confidence="resolved", chain=chain.ids() if chain else ())
    is_served = any(step.via in ("fixture", "setup") for step in chain.steps())
    evidence = "changed" if not chain.edge else "fixture" if is_served else "calls"
    return test.row(CoveringTest, evidence=evidence, confidence=chain.confidence, chain=chain.ids())
