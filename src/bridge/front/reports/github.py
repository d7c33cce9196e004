"""Annotations and the job summary of GitHub Actions. A step shows ten annotations of each level, and a summary all."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from bridge.base.records import Answer, Gap
from bridge.base.results.checking import CheckResult
from bridge.front.reports.alerts import RULES, Alert, alerts_of, unchecked
from bridge.front.text.rows import counted

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$!@#]|:(?=[/a-z])|(?<=www)\.")
_SUMMARY_BYTES = 900_000
"""GitHub drops one that is over a mebibyte."""


def annotations(alerts: Sequence[Alert], gaps: Sequence[Gap]) -> str:
    notices = (f"::notice title=Not checked::{_escaped(unchecked(gap))}\n" for gap in gaps)
    return "".join([*map(_annotation, alerts), *notices])


def _annotation(alert: Alert) -> str:
    at = alert.shown_at
    file = _escaped(at.path).replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={at.line},col={at.column}"
    return f"::{alert.level} {place},title={RULES[alert.problem.kind].title}::{_escaped(alert.message)}\n"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def without_commands(text: str) -> str:
    """The runner obeys a line that starts with `::` or holds `##[`, on either stream."""
    return re.sub(r"(?:^|(?<=[\r\n]))([^\S\r\n]*)::", r"\1\\::", text).replace("##[", "##\\[")


def add_summary(answer: Answer[Any]) -> str:
    """Appends to the file that the runner names. Returns why it could not."""
    if not (file := os.environ.get("GITHUB_STEP_SUMMARY")):
        return ""
    try:
        with open(file, "a", encoding="utf-8", errors="replace") as summary:
            summary.writelines(f"{line}\n" for line in _summary(answer))
    except OSError as error:
        return f"the job summary was not written: {error}\n"
    return ""


def _summary(answer: Answer[Any]) -> Iterator[str]:
    results = [one for one in answer.results if isinstance(one, CheckResult)]
    alerts = [alert for result in results for alert in alerts_of(answer, result)]
    problems = sum(alert.level == "error" for alert in alerts)
    totals = f"{counted(problems, 'problem')}, {counted(len(alerts) - problems, 'doubt')}"
    yield f"### codebridge check: {totals}" + ", and not all was checked" * (not answer.complete)
    yield ""
    yield from (f"- Not checked: {_literal(unchecked(gap))}" for gap in answer.gaps)
    rows = list(map(_row, alerts))
    kept = sum(size <= _SUMMARY_BYTES for size in accumulate(len(row.encode(errors="replace")) + 1 for row in rows))
    if rows:
        yield from ("", "| | Where | What | Cause |", "| --- | --- | --- | --- |", *rows[:kept], "")
    if rows[kept:]:
        yield f"{len(rows) - kept} more are in the step's log."


def _row(alert: Alert) -> str:
    cells = (f"{alert.broken.path}:{alert.broken.line}", alert.problem.message, alert.problem.cause)
    return f"| {'problem' if alert.level == 'error' else 'doubt'} | {' | '.join(map(_literal, cells))} |"


def _literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
