"""A verb as it was typed, and its answer as it is printed."""

from typing import Any, NamedTuple

import msgspec

from bridge.base.records import Answer
from bridge.base.results.checking import CheckResult
from bridge.base.verbs import REPORT_FORMATS, Verb
from bridge.front import budget, options, text
from bridge.front.cli.exits import Exit
from bridge.front.cli.parser import parse
from bridge.front.finishing import finished
from bridge.front.roots import absolute_roots, chosen_by_paths
from bridge.service.daemon.relay import Output


class Invocation(NamedTuple):
    verb: Verb[Any]
    roots: tuple[str, ...]
    as_json: bool
    daemon: bool
    verbose: bool

    def output(self, answer: Answer[Any]) -> Output:
        answer = finished(answer, self.verb)
        code = _exit_code(answer)
        code = Exit.OK if code == Exit.GAPS and getattr(self.verb, "allow_gaps", False) else code
        if self.as_json:
            return code, "", "", msgspec.json.encode(budget.fit(answer, self.verb)) + b"\n"
        page = text.page(answer, self.verb)
        if (documents := page.documents()) is None:
            return code, "", page.text(), b""
        said = page.text()
        if getattr(self.verb, "format", "") in REPORT_FORMATS:
            from bridge.front.reports.github import without_commands

            said = without_commands(said)
        return code, said, "", documents.encode(errors="surrogateescape")


def read_invocation(verb: type[Verb[Any]], arguments: list[str], working_folder: str = "") -> Invocation:
    values = parse(verb, arguments)
    roots = absolute_roots(given := values.pop("root"), working_folder)
    if not given and (choice := chosen_by_paths(roots, values)):
        roots, values = (choice.root,), choice.values
    as_json, no_daemon, verbose = (values.pop(name) for name in ("json", "no_daemon", "verbose"))
    if not as_json and not values.get("budget"):
        values["budget"] = verb.text_budget
    return Invocation(options.build(verb, values), roots, as_json, not no_daemon, verbose)


def _exit_code(answer: Answer[Any]) -> int:
    if any(isinstance(result, CheckResult) and result.total for result in answer.results):
        return Exit.PROBLEMS
    if not answer.complete:
        return Exit.GAPS
    return Exit.OK if all(result.status == "ok" for result in answer.results) else Exit.UNRESOLVED
