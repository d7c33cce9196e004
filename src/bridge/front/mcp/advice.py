"""The engine words its advice for the command line. A model is told only of options that its tool lists."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from bridge.base.records import Answer
from bridge.base.results.changes import TestsResult
from bridge.front.program import NAME, as_typed

_BETWEEN_CLAUSES = re.compile(r"(; |: |, or | or (?=--))")
_FLAG = re.compile(r"(?:\b(?P<before>[a-z]+) )?(?<![\w/.-])--(?P<name>[a-z]+)(?: (?P<value>0|exclude|only|none))?\b")
_SHELL_COMMAND = re.compile(r"\b(codebridge|git|npm|pip|uv|cargo|dotnet) [a-z-]+ ")
_FUTILE = "timeout"
"""A call's time is limited whatever it asks for, but the work goes on."""


def _runnable(advice: str) -> str:
    return re.sub(rf"(?<![\w/.-]){NAME}(?= (?:servers|trust|record|doctor|index|stop)\b)", lambda _: as_typed(), advice)


class ToolAdvice:
    def __init__(self, tool: str, offered: Mapping[str, Collection[str]]) -> None:
        """`offered` has the options of every verb."""
        self._tool = tool
        self._offered = offered
        self._known = {_FUTILE}.union(*offered.values())

    def applied(self, answer: Answer[Any]) -> Answer[Any]:
        gaps = (
            replace(gap, detail=self.reworded(gap.detail), fix=_runnable(self.reworded(gap.fix))) for gap in answer.gaps
        )
        results = (replace(result, detail=self.reworded(result.detail)) for result in answer.results)
        return replace(
            answer,
            gaps=tuple(gaps),
            notes=tuple(map(self.reworded, answer.notes)),
            results=tuple(
                replace(one, record_command=_runnable(one.record_command)) if isinstance(one, TestsResult) else one
                for one in results
            ),
        )

    def reworded(self, text: str) -> str:
        """A clause that advises an option which is not listed is left out."""
        parts = ["", *_BETWEEN_CLAUSES.split(text.replace(f"raise --{_FUTILE}", "ask again", "ask again" not in text))]
        kept: list[str] = []
        for separator, clause in zip(parts[::2], parts[1::2], strict=True):
            if _SHELL_COMMAND.search(clause):
                kept += [separator, clause]
            elif all(map(self._is_offered, _FLAG.finditer(clause))):
                kept += [separator, _FLAG.sub(self._spelled, clause)]
        return "".join(kept[1:])

    def _is_offered(self, flag: re.Match[str]) -> bool:
        options = self._offered.get(flag["before"]) or self._offered[self._tool]
        return flag["name"] not in self._known or (flag["name"] in options and flag["name"] != _FUTILE)

    def _spelled(self, flag: re.Match[str]) -> str:
        if flag["name"] not in self._known:
            return flag[0]
        option = f"{flag['name']}={flag['value']}" if flag["value"] else f"`{flag['name']}`"
        return f"{flag['before']} {option}" if flag["before"] else option
