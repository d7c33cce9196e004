"""Findings as rows, each with the changed line that caused it."""

import re
from collections.abc import Iterable

from bridge.base.results.checking import Problem, Region
from bridge.features.check.comparison import Comparison, Finding
from bridge.graph.edges import site_row
from bridge.index.document import Document
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.scope import Scope

_QUOTED_NAME = re.compile(r"""(?<=["'`])[\w./:-]+(?=["'`])""")


def problems_and_doubts(
    comparison: Comparison, findings: Iterable[Finding], scope: Scope
) -> tuple[list[Problem], list[Problem]]:
    """A line has one row: that of its first sure finding, or else of its first. Production code comes first."""
    by_line: dict[tuple[bool, str, int], Finding] = {}
    for one in findings:
        if scope.admits_at(one.document, one.offset):
            key = one.document.is_test_at(one.offset), one.document.path, one.document.line_of(one.offset)
            if key not in by_line or one.is_sure > by_line[key].is_sure:
                by_line[key] = one
    ordered = [by_line[key] for key in sorted(by_line)]
    rows = [(one.is_sure, _row(one, _changed_at(comparison, one))) for one in ordered]
    return [row for is_sure, row in rows if is_sure], [row for is_sure, row in rows if not is_sure]


def _row(finding: Finding, changed_at: Region | None) -> Problem:
    site = site_row(Occurrence(finding.document, finding.offset, "", "read"), "resolved")
    return Problem(
        path=site.path,
        line=site.line,
        column=site.column,
        kind=finding.kind,
        message=finding.message,
        cause=finding.cause.id,
        caller=site.caller,
        text=site.text,
        end_column=_region_at(finding.document, finding.offset).end_column,
        changed_at=changed_at,
    )


def _changed_at(comparison: Comparison, finding: Finding) -> Region | None:
    """None where the cause's file is gone, or only moved."""
    document, cause = finding.document, finding.cause
    if comparison.is_written(document.path, document.line_of(finding.offset)):
        return _region_at(document, finding.offset)
    is_new = cause.document is comparison.now.reader.documents.get(cause.path)
    successor = cause if is_new else comparison.successor(cause)
    now = successor.document if successor else comparison.later(cause.path)
    if not now or not comparison.is_changed(now.path):
        return None
    old = comparison.earlier(now.path)
    kept = comparison.kept_lines(old.path) if old else {}
    written = comparison.written_lines(now.path) - {now.line_count + 1}
    deleted = comparison.lines_before_cuts(old) if old else set[int]()
    if not successor:
        line = max((new for line, new in kept.items() if line < cause.declaration.line), default=0) + 1
    elif successor.declaration.line in written and not successor.is_file:
        return _region_at(now, successor.part.offset)
    elif old and old.path != now.path and (successor.is_file or cause.path != now.path):
        return None
    else:
        own = range(now.line_of(successor.part.start), successor.declaration.end_line + 1)
        choices = (written.intersection(own), deleted.intersection(own), written, deleted)
        if not (line := min(next(filter(None, choices), {0}))):
            return None
    line = max(min(line, now.line_count), 1)
    return Region(path=now.path, line=line, column=1, end_column=len(now.line(line)) + 1)


def _region_at(document: Document, offset: int) -> Region:
    path, line, column = document.place(offset)
    quoted = _QUOTED_NAME.match(document.line(line), column - 1)
    size = len(quoted[0] if quoted else document.word_at(offset))
    return Region(path=path, line=line, column=column, end_column=column + max(size, 1))
