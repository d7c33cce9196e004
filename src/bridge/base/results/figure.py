"""A graph before it has a format. A `Figure` is also what `--format json` prints."""

from msgspec import Struct

from bridge.base.records import Record
from bridge.base.results.discovery import Arrow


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
    remark: str = ""
    """What the verb has to say about it, such as `deleted`."""
    part_of: str = ""
    """For a file of `Drawing.files`, the id of the node that stands for it in the figure."""
    routes: tuple[str, ...] = ()
    """Those that it handles, each as its method and pattern."""
    files: int = 0
    """For a folder, how many source files lie below it, whether or not this node stands for them."""


class FigureEdge(Arrow, frozen=True, kw_only=True):
    weight: int = 1
    """How many sites it stands for. Between folders, how many pairs of files."""
    lines: tuple[int, ...] = ()
    """Those of the sites, in the caller's file."""
    cycle: bool = False
    """The callee leads back to the caller, over edges that are not `possible`."""


class Figure(Record, frozen=True, kw_only=True):
    title: str
    nodes: list[Node]
    edges: list[FigureEdge]
    cuts: tuple[str, ...] = ()
    """What was left out, and how to get it."""


Excerpt = list[tuple[int, str]]
"""Runs of a file's lines, each with the number of its first. A run with no text marks where the whole would end."""


class ListEntry(Struct, frozen=True):
    text: str
    detail: str
    node: str
    """The id of the node that it leads to, which need not be drawn."""


class Drawing(Struct, frozen=True):
    """Only a page has more than the figure."""

    figure: Figure
    files: Figure | None = None
    """What a figure of folders opens into."""
    sources: dict[str, Excerpt] = {}
    lists: dict[str, list[ListEntry]] = {}
    """By title, what the verb found beside the picture."""
    with_users: list[str] = []
    with_uses: list[str] = []
    """The ids of the nodes whose users, and whose uses, are all drawn."""
