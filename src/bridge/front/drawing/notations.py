"""A figure as Mermaid or DOT. Names are only ever quoted labels, so no character of theirs is read as markup."""

import re
from collections.abc import Iterator

from bridge.base.records import Confidence
from bridge.base.results.figure import Figure, FigureEdge, Node

# Mermaid reads a label as Markdown, where an underscore that ends a word closes an emphasis.
_MERMAID_MARKUP = re.compile(r"[^\w ./()-]|_(?!_*[^\W_])|^\W|(?<=\d)[.)](?= )")
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", **dict.fromkeys(map(chr, range(32)), " ")})
_DOT_STYLES: dict[Confidence, str] = {"resolved": "", "dispatch": ", style=dashed", "possible": ", style=dotted"}


def mermaid(figure: Figure) -> str:
    def quoted(text: str) -> str:
        return '"' + _MERMAID_MARKUP.sub(lambda match: f"#{ord(match[0])};", text) + '"'

    names = _names(figure)
    lines = ["flowchart LR"]
    for number, (path, nodes) in enumerate(_groups(figure)):
        rows = [f"  {names[node.id]}[{quoted(node.label)}]" for node in nodes]
        lines += [f"  subgraph f{number}[{quoted(path)}]", *(f"  {row}" for row in rows), "  end"] if path else rows
    for edge, label in _labelled(figure):
        arrow = ("-.->" if edge.confidence == "possible" else "-->") + f"|{label}|" * bool(label)
        lines.append(f"  {names[edge.caller]} {arrow} {names[edge.callee]}")
    if asked := [names[node.id] for node in figure.nodes if node.asked]:
        lines += ["  classDef asked stroke-width:3px", f"  class {','.join(asked)} asked"]
    return "\n".join(lines) + "\n"


def dot(figure: Figure) -> str:
    def quoted(text: str) -> str:
        return f'"{text.translate(_DOT_ESCAPES)}"'

    names = _names(figure)
    lines = ["digraph calls {", "  rankdir=LR;", "  node [shape=box];"]
    for number, (path, nodes) in enumerate(_groups(figure)):
        rows = [f"  {names[node.id]} [label={quoted(node.label)}{', penwidth=3' * node.asked}];" for node in nodes]
        heading = f"  subgraph cluster_{number} {{ label={quoted(path)};"
        lines += [heading, *(f"  {row}" for row in rows), "  }"] if path else rows
    for edge, label in _labelled(figure):
        style = f' [label="{label}"{_DOT_STYLES[edge.confidence]}]' * bool(label)
        lines.append(f"  {names[edge.caller]} -> {names[edge.callee]}{style};")
    return "\n".join([*lines, "}"]) + "\n"


def _labelled(figure: Figure) -> Iterator[tuple[FigureEdge, str]]:
    """An edge says its confidence unless that is `resolved`, and an edge of a folder its weight."""
    folders = {node.id for node in figure.nodes if node.kind == "folder"}
    for edge in figure.edges:
        weighed = edge.weight > 1 and not folders.isdisjoint((edge.caller, edge.callee))
        yield edge, f"{edge.confidence * (edge.confidence != 'resolved')} {str(edge.weight) * weighed}".strip()


def _names(figure: Figure) -> dict[str, str]:
    return {node.id: f"n{number}" for number, node in enumerate(figure.nodes)}


def _groups(figure: Figure) -> Iterator[tuple[str, list[Node]]]:
    """Symbols stand in a box for their file. Files and folders stand in none."""
    groups: dict[str, list[Node]] = {}
    for node in figure.nodes:
        groups.setdefault("" if node.kind in ("file", "folder") else node.path, []).append(node)
    yield from groups.items()
