"""Tests that never run."""

from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot
from bridge.languages.registry import languages_of


def is_skipped(snapshot: Snapshot, test: Entity) -> bool:
    """Whatever the platform and the settings: by a mark of its own, or of a class or a suite around it."""
    runner, document, offset = languages_of(snapshot)[test.language].test_runner, test.document, test.part.offset
    if not runner:
        return False
    if any(runner.skip_marks.intersection(one.marks) for one in document.around(offset)):
        return True
    may_be = any(word in document.data for word in runner.skip_words)
    return may_be and any(start <= offset < end for start, end in document.spans_of("skipped"))
