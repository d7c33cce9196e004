"""What the compiler objects to."""

from collections.abc import Iterator

from bridge.base.results.changes import Diagnostic, DiagnosticsResult
from bridge.base.verbs import Diagnostics
from bridge.front.text.rows import by_file, counted, joined
from bridge.front.text.view import View

_MESSAGE_CHARACTERS = 400


class DiagnosticsView(View[Diagnostics, DiagnosticsResult]):
    def summary(self, result: DiagnosticsResult) -> str:
        found = joined(*(counted(count, _noun(severity)) for severity, count in result.counts.items()))
        return f"{found or 'nothing'} in {counted(result.checked, 'file')} checked"

    def body(self, result: DiagnosticsResult) -> Iterator[str]:
        return by_file(result.diagnostics, lambda row: row.path, _line)


def _noun(severity: str) -> str:
    return "remark" if severity == "information" else severity


def _line(row: Diagnostic) -> str:
    # ty appends its reasoning, such as every folder that it searched. JSON has all of it.
    message = " ".join(row.message.partition("\ninfo:")[0].split())
    if len(message) > _MESSAGE_CHARACTERS:
        message = message[: _MESSAGE_CHARACTERS - 1] + "…"
    return f"{row.line}:{row.column} {_noun(row.severity)}: {message}" + (f" [{row.code}]" if row.code else "")
