"""What a change has broken."""

from collections.abc import Iterator, Sequence

from bridge.base.results.checking import CheckResult, Problem, SurfaceChange
from bridge.base.verbs import Check
from bridge.front.text.rows import by_file, counted, joined, one_line, short
from bridge.front.text.view import View

_MESSAGE_CHARACTERS = 300
_NAMED_IN_LINE = 3
_COMMAND_IN_LINE = 200


class CheckView(View[Check, CheckResult]):
    """With no problem and no doubt, all is said in the first line."""

    def summary(self, result: CheckResult) -> str:
        totals = result.totals
        if not totals:
            return ""
        others = totals.get("other_files", 0)
        if not (totals["files"] or others):
            return f"no source file differs from {result.base}"
        tests = ""  # None were looked for if they are excluded, or if the time ran out first.
        if "tests" in totals:
            tests = counted(totals["tests"], "test") + " or more" * bool(result.unfollowed) + " to run"
        surface = totals["surface"] and counted(totals["surface"], "public change")
        if _is_clean(result):
            is_short = len(result.command) <= _COMMAND_IN_LINE and totals.get("tests") == len(result.tests)
            way = result.command if is_short else f"see tests {self.option('diff')}"
            tests += f" ({way})" if result.command else ""
            named = [_surface_name(row) for row in result.surface[:_NAMED_IN_LINE]]
            surface = surface and f"{surface} ({joined(*named, '…' * (totals['surface'] > len(named)))})"
        return joined(
            f"{counted(result.total, 'problem') if result.total else 'no problems'} against {result.base}",
            totals["doubts"] and counted(totals["doubts"], "doubt"),
            f"{counted(totals['files'] + others, 'file')} changed and {totals['compiled']} compiled",
            surface,
            tests,
            totals.get("ruled_out", 0) and f"{totals['ruled_out']} ruled out by a recording",
        )

    def body(self, result: CheckResult) -> Iterator[str]:
        if _is_clean(result):
            return
        yield from _problem_rows(result.problems, "broken by")
        yield from self._limited(result, "doubts")
        yield from _problem_rows(result.doubts, "perhaps broken by")
        if result.surface:
            yield "public surface"
            yield from by_file(result.surface, lambda row: row.path, _surface_line)
            yield from self._limited(result, "surface")
        if result.command:
            yield f"run: {result.command}"
            yield from self._limited(result, "tests")
        if result.unfollowed:
            yield f"these are the nearest tests: tests {self.option('diff')} looks further"

    def document(self, result: CheckResult) -> str | None:
        return result.graph if result.report is None else result.report

    def _limited(self, result: CheckResult, name: str) -> Iterator[str]:
        if 0 < self.verb.limit < result.totals[name]:
            yield f"{name}: the first {self.verb.limit} of {result.totals[name]}; {self.option('limit', 0)} for all"


def _is_clean(result: CheckResult) -> bool:
    return not (result.total or result.totals.get("doubts"))


def _problem_rows(problems: Sequence[Problem], lead: str) -> Iterator[str]:
    """By cause. A message is written out once, and stands for the rows below it."""
    by_cause: dict[str, dict[str, list[Problem]]] = {}
    for problem in problems:
        by_cause.setdefault(problem.cause, {}).setdefault(problem.message, []).append(problem)
    for cause, by_message in by_cause.items():
        for number, (message, rows) in enumerate(by_message.items()):
            said = message if len(message) <= _MESSAGE_CHARACTERS else message[: _MESSAGE_CHARACTERS - 1] + "…"
            yield f"and: {said}" if number else f"{lead} {cause}: {said}"
            yield from by_file(rows, lambda row: row.path, _problem_line)


def _problem_line(row: Problem) -> str:
    return f"{f'{row.line} {short(row.caller)}'.rstrip()}: {one_line(row.text)}"


def _surface_name(row: SurfaceChange) -> str:
    name = short(row.id) if row.kind != "route" else ""
    return f"{name or row.after or row.before} {row.change}"


def _surface_line(row: SurfaceChange) -> str:
    return f"{row.line} {row.change}: {' -> '.join(one_line(text) for text in (row.before, row.after) if text)}"
