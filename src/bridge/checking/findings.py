"""Every kind of breakage, as rows."""

from collections.abc import Iterable

from bridge.binding.occurrences import Occurrence
from bridge.checking.comparison import Finding
from bridge.graph.edges import site_row
from bridge.model.checking import Problem
from bridge.reading.scope import Scope


def problems_and_doubts(findings: Iterable[Finding], scope: Scope) -> tuple[list[Problem], list[Problem]]:
    """A line has one row: that of its first sure finding, or else of its first. Production code comes first."""
    by_line: dict[tuple[bool, str, int], Finding] = {}
    for one in findings:
        if scope.admits_at(one.document, one.offset):
            key = one.document.is_test_at(one.offset), one.document.path, one.document.line_of(one.offset)
            if key not in by_line or one.is_sure > by_line[key].is_sure:
                by_line[key] = one
    ordered = [by_line[key] for key in sorted(by_line)]
    return [_row(one) for one in ordered if one.is_sure], [_row(one) for one in ordered if not one.is_sure]


def _row(finding: Finding) -> Problem:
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
    )
