"""What `check` found, in the formats that CI reads."""

from typing import Any

from bridge.base.records import Answer
from bridge.base.results.checking import CheckResult
from bridge.front.reports import github, sarif
from bridge.front.reports.alerts import alerts_of


def report(answer: Answer[Any], result: CheckResult, form: str) -> str:
    return (github.annotations if form == "github" else sarif.log)(alerts_of(answer, result), answer.gaps)
