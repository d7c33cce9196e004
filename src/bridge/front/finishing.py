"""What is left to do to an answer in every front: drawing it, or packing its source into the budget."""

from typing import Any

from msgspec.structs import replace

from bridge.base.records import Answer
from bridge.base.verbs import REPORT_FORMATS, AnswerT, Context, Show, Verb


def finished(answer: AnswerT, verb: Verb[AnswerT]) -> AnswerT:
    asked: object = verb
    whole: Answer[Any] = answer
    if (form := getattr(asked, "format", "text")) in REPORT_FORMATS:
        from bridge.front.reports import report

        results = [
            replace(one, report=report(whole, one, form)) if one.status == "ok" else one for one in whole.results
        ]
    elif form != "text":
        from bridge.front.drawing.formats import drawn

        results = drawn(whole, form)
    elif isinstance(asked, Context):
        from bridge.front.packing.context import packed

        results = [packed(result, whole, asked) for result in whole.results]
    elif isinstance(asked, Show):
        from bridge.front.packing.sources import shortened

        results = shortened(whole.results, asked.budget)
    else:
        return answer
    return replace(answer, results=tuple(results))
