"""Gives the engine's drawing the format that was asked for."""

from typing import Any

import msgspec
from msgspec.structs import replace

from bridge.base.records import Answer
from bridge.base.results.figure import Drawing
from bridge.front.drawing import notations
from bridge.front.drawing.page import page


def drawn(answer: Answer[Any], form: str) -> list[Any]:
    """The results, of any verb whose results have a `graph`."""
    return [
        replace(result, graph=_text(msgspec.json.decode(result.graph, type=Drawing), answer, form))
        if result.graph
        else result
        for result in answer.results
    ]


def _text(drawing: Drawing, answer: Answer[Any], form: str) -> str:
    match form:
        case "mermaid":
            return notations.mermaid(drawing.figure)
        case "dot":
            return notations.dot(drawing.figure)
        case "html":
            return page(drawing, answer)
        case _:
            return msgspec.json.encode(drawing.figure).decode() + "\n"
