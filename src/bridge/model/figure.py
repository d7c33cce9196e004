"""A graph before it has a format. This is also what `--format json` prints."""

from msgspec import Struct

from bridge.model.discovery import Arrow
from bridge.model.records import Record


class Node(Record, frozen=True, kw_only=True):
    id: str
    label: str
    kind: str
    """A symbol's kind, `file` or `folder`."""
    path: str
    line: int = 0
    signature: str = ""
    test: bool = False
    asked: bool = False
    """It is what was asked about, or a part of that."""


class Figure(Record, frozen=True, kw_only=True):
    title: str
    nodes: list[Node]
    edges: list[Arrow]


class Drawing(Struct, frozen=True):
    figure: Figure
    sources: dict[str, tuple[int, str]]
    """By a node's id, the text to show for it and the number of that text's first line, or 0. Only a page has them."""
