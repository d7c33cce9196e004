"""What `check` answers."""

from typing import Literal

from bridge.base.records import Record, Result
from bridge.base.results.changes import CoveringTest

ProblemKind = Literal["error", "arguments", "gone", "override", "request", "field", "name", "migration"]


class Region(Record, frozen=True, kw_only=True):
    """A part of one line. `end_column` is the first after it."""

    path: str
    line: int
    column: int
    end_column: int


class Problem(Record, frozen=True, kw_only=True):
    path: str
    line: int
    column: int
    kind: ProblemKind
    message: str
    cause: str
    """The id of the changed symbol or file. One that is gone has its old id."""
    caller: str
    """The id of the symbol around the line."""
    text: str
    end_column: int = 0
    changed_at: Region | None = None
    """A line of the cause that the change wrote, or the one beside what it deleted. None if its file left its place."""


class SurfaceChange(Record, frozen=True, kw_only=True):
    """What was removed has its old place."""

    kind: Literal["signature", "route", "export"]
    change: Literal["added", "removed", "changed"]
    id: str
    """Of the symbol, the route's handler or the exporting file."""
    path: str
    line: int
    before: str
    after: str


class CheckResult(Result, frozen=True, kw_only=True):
    problems: tuple[Problem, ...] = ()
    doubts: tuple[Problem, ...] = ()
    surface: tuple[SurfaceChange, ...] = ()
    tests: tuple[CoveringTest, ...] = ()
    command: str = ""
    """Runs the tests that are listed, from the root."""
    base: str = ""
    """What the working tree was compared with, in words."""
    totals: dict[str, int] = {}
    """The other lists' lengths before `limit`, and how many `files` changed and how many were `compiled`."""
    unfollowed: int = 0
    """Symbols on the way to the tests whose users were not all followed. `tests --diff` goes further."""
    graph: str | None = None
    report: str | None = None
    """The annotations or the SARIF log that `format` asked for."""
