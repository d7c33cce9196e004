"""What coverage files saw: whether a symbol ran, and under which tests."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from bridge.base.errors import UsageError
from bridge.index.document import Entity
from bridge.index.files.access import read_file, signatures
from bridge.index.files.coverage import NotCoverageError, Report, TextReport, recorded_as, usual_reports
from bridge.index.store.coverage_data import MAGIC, CoverageData
from bridge.semantics.reader import Reader
from bridge.semantics.scope import tree_path

NO_COVERAGE = "none"
_REPORT_BYTES = 512 * 2**20
_NAMES_OF_OTHER_THINGS = ("coverage.txt", "c.out", "coverage.info")


@dataclass
class Observation:
    covered: bool | None = None
    tests: dict[Entity, int] = field(default_factory=dict[Entity, int])
    """With the number of the symbol's lines that each ran."""


def observe(reader: Reader, entities: Sequence[Entity], given: str) -> dict[Entity, Observation]:
    """It blocks."""
    found = {entity: Observation() for entity in entities}
    for absolute in _report_paths(reader, entities, given):
        name = reader.snapshot.roots.relative(absolute)
        try:
            (signature,) = signatures([absolute])
            report = _report(absolute, signature)
            for entity in entities:
                _add(reader, report, absolute, entity, found[entity])
        except (OSError, UsageError) as error:
            if isinstance(error, NotCoverageError) and not given and absolute.endswith(_NAMES_OF_OTHER_THINGS):
                continue
            if not given and isinstance(error, UsageError) and not os.path.getsize(absolute):
                reader.caveats.note(f"{name} is empty, so no coverage was read from it")
                continue
            cause = f"cannot read {name}: {error.strerror}" if isinstance(error, OSError) else str(error)
            raise UsageError(f"{cause}; write the coverage file again, or pass --coverage {NO_COVERAGE}") from error
    for entity in entities if given not in ("", NO_COVERAGE) else ():
        if found[entity].covered is None:
            reader.caveats.note(f"{given} did not measure {entity.path}")
    return found


def _report_paths(reader: Reader, entities: Sequence[Entity], given: str) -> list[str]:
    if given in ("", NO_COVERAGE):
        return [] if given else usual_reports(reader.snapshot.roots, (entity.path for entity in entities))
    path = tree_path(reader.snapshot.roots, given)
    roots = reader.snapshot.roots
    is_placed = any(path.startswith(roots.prefix(folder)) for folder in roots.folders)
    absolute = os.path.realpath(roots.absolute(path)) if is_placed else ""
    if not os.path.isfile(absolute) or roots.relative(absolute) is None:
        raise UsageError(f"--coverage: {given} is not a file in {roots}")
    return [absolute]


@lru_cache(maxsize=2)
def _report(absolute: str, signature: object) -> Report:
    with open(absolute, "rb") as file:
        is_database = file.read(len(MAGIC)) == MAGIC
    return CoverageData(absolute) if is_database else TextReport(absolute, read_file(absolute, _REPORT_BYTES))


def _add(reader: Reader, report: Report, absolute: str, entity: Entity, observation: Observation) -> None:
    roots, lines = reader.snapshot.roots, _body_lines(entity)
    home = os.path.dirname(absolute)
    spellings = recorded_as(entity.path, report.files, home=home, roots=roots, paths=reader.snapshot.paths)
    if not spellings or not lines:
        return
    written, edited = signatures([absolute, roots.absolute(entity.path)])
    if written and edited and written[0] < edited[0]:
        reader.caveats.note(
            f"{roots.relative(absolute)} is older than {entity.path}, so what it observed may be out of date"
        )
    observation.covered = bool(observation.covered)
    for spelling in spellings:
        for context, executed in report.executed(spelling).items():
            if count := len(lines & executed):
                observation.covered = True
                for test in _tests_named(reader, context):
                    observation.tests[test] = max(count, observation.tests.get(test, 0))


def _body_lines(entity: Entity) -> set[int]:
    """A declaration's own line runs when its file is loaded, so only the bodies of functions count."""
    document = entity.document
    code = (
        [entity]
        if entity.is_callable or entity.kind == "property"
        else [
            one
            for one in document.entities()
            if entity.holds(one.part.offset) and (one.is_callable or one.kind == "property")
        ]
    )
    lines: set[int] = set()
    for one in code:
        for number, part in enumerate(one.declaration.parts):
            head, last = document.line_of(part.offset), document.line_of(part.end - 1)
            first = max(head + 1, 0 if number else document.line_of(one.declaration.body))
            lines.update(range(min(first, last), last + 1))
    return lines


def _tests_named(reader: Reader, context: str) -> list[Entity]:
    """`tests/test_a.py::TestA::test_b[1]|run` from pytest-cov, or `tests.test_a.TestA.test_b` from coverage.py."""
    node = re.sub(r"\|(?:run|setup|teardown)$", "", context).partition("[")[0]
    words = [word for word in re.split(r"::|[./\\]", re.sub(r"\.py(?=::)", "", node)) if word]
    scores: dict[Entity, int] = {}
    for test in (one for one in (reader.snapshot.named(words[-1]) if words else ()) if one.is_test_case):
        own = re.split(r"[./]", f"{os.path.splitext(test.path)[0]}.{test.declaration.qualified}")
        # An inherited test is recorded under the class that ran it.
        is_whole = own[-len(words) :] == words or words[-len(own) :] == own
        scores[test] = len(set(own) & set(words)) + 100 * is_whole
    best = max(scores.values(), default=0)
    return [test for test, score in scores.items() if score == best]
