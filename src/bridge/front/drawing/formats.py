"""Gives the engine's drawing the format that was asked for."""

import msgspec
from msgspec.structs import replace

from bridge.front.drawing import notations
from bridge.front.drawing.page import page
from bridge.model.discovery import GraphResult
from bridge.model.figure import Drawing
from bridge.verbs import Graph


def drawn(result: GraphResult, verb: Graph) -> GraphResult:
    return (
        replace(result, graph=_text(msgspec.json.decode(result.graph, type=Drawing), verb)) if result.graph else result
    )


def _text(drawing: Drawing, verb: Graph) -> str:
    match verb.format:
        case "mermaid":
            return notations.mermaid(drawing.figure)
        case "dot":
            return notations.dot(drawing.figure)
        case "json":
            return msgspec.json.encode(drawing.figure).decode() + "\n"
        case "html":
            return page(drawing.figure, drawing.sources)
