"""Results of the verbs that find the way around a repository."""

from typing import Literal

from bridge.base.records import Confidence, Record, Result, Symbol


class OutlineFile(Record, frozen=True, kw_only=True):
    path: str
    lines: int
    used_by: int | None = None
    """How many other files name its symbols. It is counted for a folder's outline only."""
    generated: bool = False
    """Its path marks it as built, generated or vendored."""


class OutlineFolder(Record, frozen=True, kw_only=True):
    path: str
    files: int
    lines: int
    used_by: int
    """How many files outside it name its symbols."""


class OutlineResult(Result, frozen=True, kw_only=True):
    """`total` counts a file's symbols, or a folder's files."""

    of: Literal["file", "folder"] = "file"
    symbols: tuple[Symbol, ...] = ()
    files: tuple[OutlineFile, ...] = ()
    folders: tuple[OutlineFolder, ...] = ()
    lines: int = 0


class SearchResult(Result, frozen=True, kw_only=True):
    symbols: tuple[Symbol, ...] = ()
    weak: bool = False
    """No hit has much of what was asked for, so there may be no such code."""
    capped: bool = False
    """More symbols may have some of the words than `total`, which counts the best."""
    method: Literal["lexical", "hybrid"] = "lexical"
    """`hybrid` if embeddings took part."""


ContextRole = Literal["named", "match", "member", "caller", "callee", "test", "entry", "client"]


class PathPlace(Record, frozen=True, kw_only=True):
    """Where a symbol stands on a path from a client, through an entry point and down its calls."""

    path: int
    """The paths are numbered from 1, the likeliest first."""
    order: int
    """Rows sorted by this are in call order."""
    depth: int
    """How many calls below the entry point it is, and -1 for a client. Its caller is the last row of a lesser depth."""
    confidence: Confidence
    """Of that call. For a client, of its call of the entry point."""
    ways: tuple[str, ...] = ()
    """How an entry point is reached, such as `POST /orders`."""
    targets: int = 1
    """How many symbols that call may reach, as when it goes through an interface."""


class Excerpt(Record, frozen=True, kw_only=True):
    first_line: int
    source: str


class ContextSymbol(Symbol, frozen=True, kw_only=True):
    role: ContextRole
    """Why it is here: the task names it, its words match, it is an entry point that fits, or it is next to those."""
    source: str
    """Empty where only the signature fits."""
    first_line: int
    """The number of the first line of `source`."""
    cut_lines: int
    """How many of its lines are not in `source`."""
    excerpts: tuple[Excerpt, ...] = ()
    """Of those, the further lines that matter."""
    place: PathPlace | None = None
    worth: float = 1
    """For packing, which resets it: how likely it is that the task is about the symbol, from 0 to 1."""
    focus: int = 0
    """For packing too: the line that matters most, if that is known."""
    key_lines: tuple[int, ...] = ()
    """For packing too: the lines to keep where not all fit, the most important first."""


class Arrow(Record, frozen=True, kw_only=True):
    caller: str
    callee: str
    confidence: Confidence


class ContextResult(Result, frozen=True, kw_only=True):
    symbols: tuple[ContextSymbol, ...] = ()
    edges: tuple[Arrow, ...] = ()
    weak: bool = False


class GraphResult(Result, frozen=True, kw_only=True):
    """`total` counts the edges, of which `drawn` are in the graph."""

    graph: str = ""
    nodes: int = 0
    drawn: int = 0
