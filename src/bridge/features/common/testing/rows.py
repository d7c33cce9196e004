"""The tests among some chains, as rows."""

from collections.abc import Mapping

from bridge.base.results.changes import CoveringTest
from bridge.features.common.testing.ranking import doubts_of
from bridge.graph.walks.chains import Chain
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot
from bridge.languages.registry import languages_of
from bridge.semantics.scope import Scope


def test_rows(
    scope: Scope, chains: Mapping[Entity, Chain], observed: Mapping[Entity, int] | None = None
) -> list[CoveringTest]:
    """Those that a coverage file saw, then the likeliest to run the symbol, then those that only set it up."""
    seen = observed or {}
    doubts = doubts_of(chains.values())

    shared = {test for test in doubts if _is_by_shared_fixture(chains[test])}
    has_own = any(chains[test].confidence != "possible" for test in doubts.keys() - shared)

    def rank(test: Entity) -> tuple[bool, bool, float, int, str, int]:
        return (
            test not in seen,
            has_own and test in shared and test not in seen,
            doubts.get(test, float("inf")),
            -seen.get(test, 0),
            test.path,
            test.part.offset,
        )

    wanted = (test for test in {*doubts, *seen} if scope.admits(test.path, test=True))
    return [_row(test, chains.get(test), is_observed=test in seen) for test in sorted(wanted, key=rank)]


def _is_by_shared_fixture(chain: Chain) -> bool:
    return bool(chain.via in ("fixture", "setup") and chain.rest and chain.rest.entity.path != chain.entity.path)


def _row(test: Entity, chain: Chain | None, *, is_observed: bool) -> CoveringTest:
    if is_observed or not chain:
        return test.row(CoveringTest, evidence="observed", confidence="resolved", chain=chain.ids() if chain else ())
    is_served = any(step.via in ("fixture", "setup") for step in chain.steps())
    evidence = "changed" if not chain.edge else "fixture" if is_served else "calls"
    return test.row(CoveringTest, evidence=evidence, confidence=chain.confidence, chain=chain.ids())


def is_skipped(snapshot: Snapshot, test: Entity) -> bool:
    """Whatever the platform and the settings: by a mark of its own, or of a class or a suite around it."""
    runner, document, offset = languages_of(snapshot)[test.language].test_runner, test.document, test.part.offset
    if not runner:
        return False
    if any(runner.skip_marks.intersection(one.marks) for one in document.around(offset)):
        return True
    may_be = any(word in document.data for word in runner.skip_words)
    return may_be and any(start <= offset < end for start, end in document.spans_of("skipped"))
