"""A SARIF 2.1 log, with the fields that GitHub's code scanning requires."""

from collections.abc import Sequence
from importlib.metadata import version
from urllib.parse import quote

import msgspec

from bridge.base.records import Gap
from bridge.base.results.checking import Region
from bridge.front.reports.alerts import RULES, Alert, unchecked


def log(alerts: Sequence[Alert], gaps: Sequence[Gap]) -> str:
    rules = [
        {
            "id": kind,
            "shortDescription": {"text": rule.title},
            "fullDescription": {"text": rule.description},
            "help": {"text": rule.help},
        }
        for kind, rule in RULES.items()
    ]
    notifications = [{"level": "warning", "message": {"text": unchecked(gap)}} for gap in gaps]
    run = {
        "tool": {"driver": {"name": "codebridge", "version": version("codebridge"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, alerts)),
    }
    whole = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    # On a runner, the log may be printed where `##[` starts a command.
    return msgspec.json.encode(whole).decode().replace("##[", "#\\u0023[") + "\n"


def _result(alert: Alert) -> dict[str, object]:
    related = {"id": 1, "message": {"text": "broken here"}, **_location(alert.broken)}
    return {
        "ruleId": alert.problem.kind,
        "level": alert.level,
        # In SARIF's messages, `[text](target)` is a link.
        "message": {"text": alert.message.replace("](", "] (")},
        "locations": [_location(alert.shown_at)],
        "relatedLocations": [related] * (alert.broken != alert.shown_at),
    }


def _location(region: Region) -> dict[str, object]:
    lines = {"startLine": region.line, "endLine": region.line}
    place = {
        "artifactLocation": {"uri": quote(region.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": lines | {"startColumn": region.column, "endColumn": region.end_column},
    }
    return {"physicalLocation": place}
