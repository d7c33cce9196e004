"""Results of the verbs about changing code."""

from typing import Literal

from msgspec import UNSET, UnsetType

from bridge.base.records import Confidence, Record, Result, Route, Site, Symbol
from bridge.base.results.requests import RemovedRoute

Via = Literal[
    "call", "read", "write", "import", "inherit", "type", "mismatched", "through_override", "dangling",
    "override", "member", "encloses", "implicit", "string", "fixture", "setup",
]  # fmt: skip


class Changed(Symbol, frozen=True, kw_only=True):
    """A deleted symbol has its old place."""

    change: Literal["modified", "added", "deleted", "renamed", "moved"]
    was: str | None = None
    """Its id before it was renamed or moved."""


class Affected(Symbol, frozen=True, kw_only=True):
    distance: int
    confidence: Confidence
    """Of the weakest link in `chain`."""
    chain: tuple[str, ...]
    """Ids, from this symbol to the changed one."""
    via: Via
    """How it depends on the next in `chain`."""
    lines: tuple[int, ...]
    """Where it uses what is one step nearer to the change. The first is the line of `via`."""
    text: str
    """The first of those lines."""
    broken: bool = False
    """It uses a name that the diff removed, or passes arguments that fitted only before it."""


class CoveringTest(Symbol, frozen=True, kw_only=True):
    evidence: Literal["observed", "recorded", "calls", "fixture", "changed", "ruled_out"]
    """`recorded` ran it in another version of the code, or ran what uses it. Only `all` lists `ruled_out`."""
    confidence: Confidence
    chain: tuple[str, ...]
    """Ids, from the test to the symbol. Empty for a test that only a recording or a coverage file names."""
    skipped: bool = False
    """It is marked never to run. Only `tests` says so."""


class ImpactResult(Result, frozen=True, kw_only=True):
    affected: tuple[Affected, ...] = ()
    tests: tuple[CoveringTest, ...] = ()
    mentions: tuple[Site, ...] = ()
    """The name in strings and in files that are not code."""
    routes: tuple[Route, ...] = ()
    removed_routes: tuple[RemovedRoute, ...] = ()
    """Those whose method or pattern a diff has taken away."""
    owners: tuple[str, ...] = ()
    changed: tuple[Changed, ...] = ()
    """The symbols of a diff."""
    files: tuple[str, ...] = ()
    """The files of a diff that are not source code."""
    hubs: tuple[str, ...] = ()
    """Ids of affected symbols whose own users were too many to follow: the nearest few, unless `limit` is 0."""
    hub_count: int = 0
    counts: dict[Confidence, int] = {}
    """`total`, by confidence."""
    totals: dict[str, int] = {}
    """The lengths of the other lists before `limit`, and of what is only counted: `everyday`, `class_users`."""
    beyond: int = 0
    """Affected symbols at the last depth, whose users were not looked for."""
    graph: str | None = None
    """The drawing that `format` asked for. The first result that is `ok` has it, for all."""


WHOLE_FILES = "to stay short, the command runs these tests' whole files"
FIRST_TESTS = 10
"""How many of a long list the default text shows."""


class TestsResult(Result, frozen=True, kw_only=True):
    tests: tuple[CoveringTest, ...] = ()
    counts: dict[Confidence, int] = {}
    by_file: dict[str, int] = {}
    """`total`, by the tests' files, in the order of their first tests."""
    unsure: int = 0
    """How many `sure` left out."""
    ruled_out: int = 0
    """How many could reach it by the graph, and did not in a recording that still holds."""
    command: str = ""
    """Runs the tests that are listed, from the root."""
    first_command: str = ""
    """Where a default answer has more tests than it lists, this runs the first few files."""
    record_command: str = ""
    """Where the answer is wide and nothing is recorded, the command that would settle it."""
    covered: bool | None = None
    """Whether a coverage file saw the symbol run. None where none measured its file."""
    hubs: tuple[str, ...] = ()
    """Ids of symbols on the way whose users were too many to follow: the nearest few, unless `limit` is 0."""
    hub_count: int = 0


class Author(Record, frozen=True, kw_only=True):
    author: str
    lines: int
    date: str


class OwnersResult(Result, frozen=True, kw_only=True):
    owners: tuple[str, ...] = ()
    authors: tuple[Author, ...] = ()


class Change(Record, frozen=True, kw_only=True):
    commit: str
    author: str
    date: str
    subject: str
    symbols: tuple[str, ...]


class ChangesResult(Result, frozen=True, kw_only=True):
    changes: tuple[Change, ...] = ()
    neighbours: int = 0
    """How many callers and callees were looked at too."""


class Diagnostic(Record, frozen=True, kw_only=True):
    path: str
    line: int
    column: int
    severity: Literal["error", "warning", "information", "hint"]
    message: str
    code: str
    source: str


class DiagnosticsResult(Result, frozen=True, kw_only=True):
    diagnostics: tuple[Diagnostic, ...] = ()
    counts: dict[str, int] = {}
    """`total`, by severity."""
    checked: int = 0
    """How many files a server reported on."""


class FileWrite(Record, frozen=True, kw_only=True):
    """One file of a patch, on its way from the engine to the client that writes it."""

    path: str
    target: str
    digest: str | None
    """The SHA-256 of what it must still hold. None for a file that is new, or only moves."""
    data: bytes | None
    """None for one that is deleted, or only moves."""


class PatchResult(Result, frozen=True, kw_only=True):
    patch: str = ""
    """Empty once it is applied. `total` counts the places that it changes."""
    unsure: tuple[Site, ...] = ()
    """What may need the change too."""
    everyday: int = 0
    """Lines of prose that have the name as an ordinary word. They are not in `unsure`."""
    applied: bool = False
    files: int = 0
    edits: dict[str, int] = {}
    """`total`, by the path that each file has afterwards."""
    moved: dict[str, str] = {}
    deleted: list[str] = []
    command: str = ""
    """Once it is applied, this runs the tests nearest to the change."""
    writes: list[FileWrite] | UnsetType = UNSET
    """No answer that a caller gets has these."""


class RenameResult(PatchResult, frozen=True, kw_only=True):
    pass
