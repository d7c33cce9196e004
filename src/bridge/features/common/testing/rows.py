"""The tests among some chains, as rows."""

from collections.abc import Mapping

from bridge.base.results.changes import CoveringTest
from bridge.features.common.testing.ranking import doubts_of
from bridge.features.common.testing.recorded import SeenTests
from bridge.graph.walks.chains import Chain
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot
from bridge.languages.registry import languages_of
from bridge.semantics.scope import Scope


def test_rows(scope: Scope, chains: Mapping[Entity, Chain], seen: SeenTests | None = None) -> list[CoveringTest]:
    """Those that were seen to run it, then the likeliest to, then those that only set it up, then those ruled out."""
    seen = seen or SeenTests()
    doubts = doubts_of(chains.values())

    shared = {test for test in doubts if _is_by_shared_fixture(chains[test])}
    has_own = any(chains[test].confidence != "possible" for test in doubts.keys() - shared)

    def rank(test: Entity) -> tuple[bool, bool, bool, bool, float, int, str, int]:
        is_changed = test in chains and not chains[test].edge
        return (
            test in seen.ruled_out,
            test not in seen.observed and not is_changed,
            test not in seen.observed and test not in seen.suggested and not is_changed,
            has_own and test in shared and test not in seen.observed,
            doubts.get(test, float("inf")),
            -seen.observed.get(test, 0),
            test.path,
            test.part.offset,
        )

    wanted = (test for test in {*doubts, *seen.observed, *seen.suggested} if scope.admits(test.path, test=True))
    return [_row(test, chains.get(test), seen) for test in sorted(wanted, key=rank)]


def _is_by_shared_fixture(chain: Chain) -> bool:
    return bool(chain.via in ("fixture", "setup") and chain.rest and chain.rest.entity.path != chain.entity.path)


def _row(test: Entity, chain: Chain | None, seen: SeenTests) -> CoveringTest:
    if test in seen.observed:
        return test.row(CoveringTest, evidence="observed", confidence="resolved", chain=chain.ids() if chain else ())
    if not chain:
        return test.row(CoveringTest, evidence="recorded", confidence="possible", chain=())
    if test in seen.ruled_out:
        return test.row(CoveringTest, evidence="ruled_out", confidence="possible", chain=chain.ids())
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
