"""Problems and doubts as CI shows them. A pull request shows only what stands on a changed line."""

import os
from collections import Counter
from typing import Any, NamedTuple

from msgspec.structs import replace

from bridge.base.records import Answer, Gap
from bridge.base.results.checking import CheckResult, Problem, ProblemKind, Region
from bridge.base.roots import Roots
from bridge.base.worktrees import repository_around


class AlertRule(NamedTuple):
    title: str
    description: str
    help: str


RULES: dict[ProblemKind, AlertRule] = {
    "error": AlertRule(
        "New compiler error",
        "The language server reports an error that it does not report for the base.",
        "Mend the code at the error, or undo the change that caused it.",
    ),
    "arguments": AlertRule(
        "Arguments no longer fit",
        "A function's parameters changed, and a call still passes the old arguments.",
        "Update the call, or give the new parameter a default. `codebridge signature` changes both.",
    ),
    "gone": AlertRule(
        "Use of a name that is gone",
        "A symbol or a file was removed, renamed or moved, and something still uses it.",
        "Update the use, or keep the old name. `codebridge rename` and `codebridge move` change every use.",
    ),
    "override": AlertRule(
        "Override no longer fits its base",
        "A method and the one that it overrides no longer have the same name or take the same arguments.",
        "Change both in the same way.",
    ),
    "request": AlertRule(
        "Request to a route that is gone",
        "A route's method or pattern changed, and something still requests the old one.",
        "Update the request, or keep serving the old route.",
    ),
    "field": AlertRule(
        "Client reads a field that is gone",
        "A field left a handler's response, and a client still reads it.",
        "Update the client, or keep the field.",
    ),
    "name": AlertRule(
        "A framework will not find this name",
        "A template, route, field, tag or setting is named that does not exist, or a template no longer parses.",
        "Correct the name, or declare it.",
    ),
    "migration": AlertRule(
        "Model changed without a migration",
        "A column of a model changed, and the change has no new migration.",
        "Write a migration for it.",
    ),
}


class Alert(NamedTuple):
    """Its paths start at the top of the repository, whatever the root."""

    level: str
    problem: Problem
    shown_at: Region
    broken: Region

    @property
    def message(self) -> str:
        place = f"{self.broken.path}:{self.broken.line}: " * (self.broken != self.shown_at)
        return f"{place}{self.problem.message} (caused by {self.problem.cause})"


def alerts_of(answer: Answer[Any], result: CheckResult) -> list[Alert]:
    """Each cause's first comes before any second, since few may be shown."""
    folders = [answer.root] if os.path.isdir(answer.root) else answer.root.split(os.pathsep)
    roots, seen = Roots(tuple(folders)), Counter[tuple[str, str]]()

    def from_top(region: Region) -> Region:
        folder, _ = roots.split(region.path)
        return replace(region, path=Roots((repository_around(folder),)).relative(roots.absolute(region.path)))

    def turn(alert: Alert) -> tuple[str, int]:
        seen[alert.level, alert.problem.cause] += 1
        return alert.level, seen[alert.level, alert.problem.cause]

    alerts: list[Alert] = []
    for level, rows in (("error", result.problems), ("warning", result.doubts)):
        for row in rows:
            broken = Region(path=row.path, line=row.line, column=row.column, end_column=row.end_column)
            alerts.append(Alert(level, row, from_top(row.changed_at or broken), from_top(broken)))
    return sorted(alerts, key=turn)


def unchecked(gap: Gap) -> str:
    return gap.detail + f"; fix: {gap.fix}" * bool(gap.fix)
