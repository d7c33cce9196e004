"""The envelope of every answer, and the records that all verbs share. They mirror the JSON."""

from typing import Generic, Literal, TypeVar

from msgspec import Struct

from bridge.base.facts import Kind

Confidence = Literal["resolved", "dispatch", "possible"]
CONFIDENCES: tuple[Confidence, ...] = ("resolved", "dispatch", "possible")
Role = Literal["call", "read", "write", "import", "inherit", "type"]
Through = Literal[
    "flow", "sole", "injection", "string", "template", "event", "observed", "generated", "http", "rpc", "ffi", "task"
]
UnseenReason = Literal["entry_point", "escapes", "computed_name", "framework", "syntax"]
GapReason = Literal[
    "no_server", "server_missing", "server_failed", "not_loaded", "unsupported", "refused", "timeout", "indexing",
    "changed_during_query", "unreadable", "not_parsed", "too_wide", "git_failed", "internal_error", "would_break",
    "untrusted",
]  # fmt: skip


def weakest(*confidences: Confidence) -> Confidence:
    return max(confidences, key=CONFIDENCES.index)


class Record(Struct, frozen=True, kw_only=True):
    pass


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A record whose optional fields are left out of the JSON while they have no value."""


class Gap(Record, frozen=True, kw_only=True):
    """Why an answer is not complete, and what mends that."""

    language: str
    reason: GapReason
    detail: str
    fix: str


class Unseen(Record, frozen=True, kw_only=True):
    """A way in which a symbol is reached that no row can show."""

    reason: UnseenReason
    detail: str


class Touch(Record, frozen=True, kw_only=True):
    """The last change to some lines. `commit` is `uncommitted` for an edit in the working tree."""

    commit: str
    author: str
    date: str


class Symbol(Row, frozen=True, kw_only=True):
    id: str
    name: str
    kind: Kind
    language: str
    path: str
    line: int
    end_line: int
    signature: str
    external: bool = False
    """It is declared in a dependency."""
    last_touched: Touch | None = None
    owners: tuple[str, ...] | None = None


class ValueStep(Record, frozen=True, kw_only=True):
    """A line that a value passed."""

    path: str
    line: int
    text: str


class Site(Row, frozen=True, kw_only=True):
    """One use of a name. `caller` is the id of the symbol around it, and `signature` is that symbol's."""

    path: str
    line: int
    column: int
    caller: str
    signature: str
    text: str
    confidence: Confidence
    test: bool
    through: Through | None = None
    """What bound the site, where the language server did not by itself."""
    receiver: str | None = None
    """For a `possible` row: the last name before the dot, with `()` if it is called."""
    faint: bool = False
    """For a `possible` row: nothing but the name points to the symbol."""
    steps: tuple[ValueStep, ...] | None = None
    """With `explain`: how the value that decides the row got there, from where it was made."""
    role: Role | None = None
    callee: str | None = None
    depth: int | None = None
    """How many calls away from the symbol asked about, where the question goes deeper than one."""
    reason: str | None = None
    """`mismatched`, `unlikely` or `through_override`, or the reason of the gap that left the site unchecked."""
    last_touched: Touch | None = None
    owners: tuple[str, ...] | None = None


class Route(Row, frozen=True, kw_only=True):
    """It is declared at `path` and `line`. `handler` is an id, or the name as written if it is in no file here."""

    method: str
    pattern: str
    handler: str
    framework: str
    path: str
    line: int
    confidence: Confidence
    last_touched: Touch | None = None
    owners: tuple[str, ...] | None = None


class Result(Record, frozen=True, kw_only=True):
    """What one selector came to. `pending` means that the deadline came before there was anything to list."""

    query: str
    status: Literal["ok", "ambiguous", "not_found", "pending"] = "ok"
    symbol: Symbol | None = None
    candidates: tuple[Symbol, ...] = ()
    suggestions: tuple[Symbol, ...] = ()
    detail: str = ""
    total: int = 0
    unseen: tuple[Unseen, ...] = ()
    """Empty for most symbols. With any, "no callers" does not mean that the code is dead."""


ResultT = TypeVar("ResultT", bound=Result, covariant=True)


class Answer(Record, Generic[ResultT], frozen=True, kw_only=True):
    root: str
    complete: bool
    notes: tuple[str, ...]
    gaps: tuple[Gap, ...]
    results: tuple[ResultT, ...]


class Progress(Record, frozen=True, kw_only=True):
    stage: str
    done: int
    total: int
