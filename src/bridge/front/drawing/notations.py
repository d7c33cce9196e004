"""A figure as Mermaid or DOT. Names are only ever quoted labels, so no character of theirs is read as markup."""

import re
from collections.abc import Iterator

from bridge.model.figure import Figure, Node
from bridge.model.records import Confidence

# Mermaid reads a label as Markdown, where an underscore that ends a word closes an emphasis.
_MERMAID_MARKUP = re.compile(r"[^\w ./()-]|_(?!_*[^\W_])|^\W|(?<=\d)[.)](?= )")
_MERMAID_ARROWS: dict[Confidence, str] = {"resolved": "-->", "dispatch": "-->|dispatch|", "possible": "-.->|possible|"}
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", **dict.fromkeys(map(chr, range(32)), " ")})
_DOT_STYLES: dict[Confidence, str] = {
    "resolved": "",
    "dispatch": ' [label="dispatch", style=dashed]',
    "possible": ' [label="possible", style=dotted]',
}


def mermaid(figure: Figure) -> str:
    def quoted(text: str) -> str:
        return '"' + _MERMAID_MARKUP.sub(lambda match: f"#{ord(match[0])};", text) + '"'

    names = _names(figure)
    lines = ["flowchart LR"]
    for number, (path, nodes) in enumerate(_groups(figure)):
        rows = [f"  {names[node.id]}[{quoted(node.label)}]" for node in nodes]
        lines += [f"  subgraph f{number}[{quoted(path)}]", *(f"  {row}" for row in rows), "  end"] if path else rows
    lines += [f"  {names[e.caller]} {_MERMAID_ARROWS[e.confidence]} {names[e.callee]}" for e in figure.edges]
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
    lines += [f"  {names[edge.caller]} -> {names[edge.callee]}{_DOT_STYLES[edge.confidence]};" for edge in figure.edges]
    return "\n".join([*lines, "}"]) + "\n"


def _names(figure: Figure) -> dict[str, str]:
    return {node.id: f"n{number}" for number, node in enumerate(figure.nodes)}


def _groups(figure: Figure) -> Iterator[tuple[str, list[Node]]]:
    """Symbols stand in a box for their file. Files and folders stand in none."""
    groups: dict[str, list[Node]] = {}
    for node in figure.nodes:
        groups.setdefault("" if node.kind in ("file", "folder") else node.path, []).append(node)
    yield from groups.items()
