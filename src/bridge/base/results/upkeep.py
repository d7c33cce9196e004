"""Results of the verbs that look over a whole tree."""

from typing import Literal

from bridge.base.records import Confidence, Record, Result, Symbol


class UnusedSymbol(Symbol, frozen=True, kw_only=True):
    confidence: Confidence
    reason: str = ""
    """Why it is only `possible`, or what dead code uses it."""


class UnusedResult(Result, frozen=True, kw_only=True):
    symbols: tuple[UnusedSymbol, ...] = ()
    counts: dict[Confidence, int] = {}
    only_tests: tuple[UnusedSymbol, ...] = ()
    only_tests_total: int = 0
    checked: int = 0
    """How many symbols were judged."""


class ClosingImport(Record, frozen=True, kw_only=True):
    path: str
    line: int
    text: str
    target: str
    """The file or folder that it imports."""


class Cycle(Record, frozen=True, kw_only=True):
    """Files or folders of which each leads to every other."""

    between: Literal["files", "packages"]
    paths: tuple[str, ...]
    """In an order in which, without `imports`, each imports only later ones."""
    imports: tuple[ClosingImport, ...]
    """Without these, no cycle is left among `paths`."""
    fewest: bool
    """It is proved that no fewer would do."""


class CyclesResult(Result, frozen=True, kw_only=True):
    cycles: tuple[Cycle, ...] = ()
    counts: dict[str, int] = {}
    left_out: int = 0
    """Imports that lie on a cycle, but are for types only or run later."""
