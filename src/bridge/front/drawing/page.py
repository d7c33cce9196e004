"""A drawing as one HTML page that needs nothing else."""

import html
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import Any

import msgspec

from bridge.base.records import Answer
from bridge.base.results.figure import Drawing
from bridge.front.drawing.layers import layers_of

_SCRIPTS = ("graph.js", "groups.js", "picture.js", "pane.js", "page.js")


def page(drawing: Drawing, answer: Answer[Any]) -> str:
    data = {
        "figure": drawing.figure,
        "files": drawing.files,
        "sources": drawing.sources,
        "lists": drawing.lists,
        "whole": {"from": drawing.with_users, "to": drawing.with_uses},
        "layers": layers_of(drawing.figure),
        "warnings": list(_warnings(drawing, answer)),
        "notes": answer.notes,
    }
    return Template(_asset("page.html")).substitute(
        title=html.escape(drawing.figure.title),
        # With no `<` in it, nothing in the data can end its element.
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
        style=_asset("page.css"),
        script="\n".join(map(_asset, _SCRIPTS)),
    )


def _warnings(drawing: Drawing, answer: Answer[Any]) -> Iterator[str]:
    """A page is passed on without the command's other output, so it must say by itself what it lacks."""
    for gap in answer.gaps:
        yield f"Incomplete: {gap.detail}" + f". Fix: {gap.fix}" * bool(gap.fix)
    yield from (f"Cut: {cut}" for cut in drawing.figure.cuts)
    for result in answer.results:
        if result.status != "ok":
            yield f"Not drawn: {result.query} is {result.status.replace('_', ' ')}"
        if ways := "; ".join(one.detail for one in result.unseen):
            yield f"Also reached in a way that has no arrow: {result.query}: {ways}"


def _asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text(encoding="utf-8")
