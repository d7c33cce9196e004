"""What `check` found, in the formats that CI reads."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

import msgspec

from bridge.base.records import Answer, Gap
from bridge.base.results.checking import CheckResult, Problem, ProblemKind

_RULES: dict[ProblemKind, str] = {
    "error": "New compiler error",
    "arguments": "Arguments no longer fit",
    "gone": "Use of a name that is gone",
    "override": "Override no longer fits its base",
    "request": "Request to a route that is gone",
    "field": "Client reads a field that is gone",
    "name": "A framework will not find this name",
    "migration": "Model changed without a migration",
}


def report(answer: Answer[Any], result: CheckResult, form: str) -> str:
    rows = [*(("error", row) for row in result.problems), *(("warning", row) for row in result.doubts)]
    return "".join(_github(rows, answer)) if form == "github" else _sarif(rows, answer)


def _said(problem: Problem) -> str:
    return f"{problem.message} (caused by {problem.cause})"


def _unchecked(gap: Gap) -> str:
    return gap.detail + f"; fix: {gap.fix}" * bool(gap.fix)


def _github(rows: list[tuple[str, Problem]], answer: Answer[Any]) -> Iterator[str]:
    for level, row in rows:
        file = _escaped(row.path).replace(":", "%3A").replace(",", "%2C")
        place = f"file={file},line={row.line},col={row.column}"
        yield f"::{level} {place},title={_RULES[row.kind]}::{_escaped(_said(row))}\n"
    yield from (f"::notice title=Not checked::{_escaped(_unchecked(gap))}\n" for gap in answer.gaps)


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _sarif(rows: list[tuple[str, Problem]], answer: Answer[Any]) -> str:
    rules = [{"id": kind, "shortDescription": {"text": text}} for kind, text in _RULES.items()]
    gaps = [{"level": "warning", "message": {"text": _unchecked(gap)}} for gap in answer.gaps]
    run = {
        "tool": {"driver": {"name": "codebridge", "version": version("codebridge"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": gaps}],
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(level, row) for level, row in rows],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return msgspec.json.encode(log).decode() + "\n"


def _sarif_result(level: str, row: Problem) -> dict[str, object]:
    location = {
        "artifactLocation": {"uri": quote(row.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": row.line, "startColumn": row.column},
    }
    return {
        "ruleId": row.kind,
        "level": level,
        "message": {"text": _said(row)},
        "locations": [{"physicalLocation": location}],
    }
