"""Results of the verbs about symbols and their uses."""

from bridge.base.records import Confidence, Result, Route, Site, Symbol
from bridge.base.results.requests import RequestedRoute, UnservedRequest


class FindResult(Result, frozen=True, kw_only=True):
    symbols: tuple[Symbol, ...] = ()


class ShowResult(Result, frozen=True, kw_only=True):
    source: str = ""
    first_line: int = 0
    """The number of the first line of `source`, which starts at the symbol's decorators."""
    cut_lines: int = 0
    doc: str = ""
    type: str = ""


class CallersResult(Result, frozen=True, kw_only=True):
    callers: tuple[Site, ...] = ()
    counts: dict[Confidence, int] = {}
    """`total`, by confidence."""
    excluded: int = 0
    other_languages: int = 0
    """Files of unrelated languages that have the name in their code, with no row here."""
    faint: int = 0
    """How many of `total` are `faint`."""
    mismatched: int = 0
    unlikely: int = 0
    """Unbound calls whose receiver, by its name or its other methods, looks like something else."""
    through_overrides: int = 0
    value_uses: int = 0
    """Uses that may call it later, such as passing it as a callback. `references` lists them."""
    routes: tuple[Route, ...] = ()


class ReferencesResult(Result, frozen=True, kw_only=True):
    references: tuple[Site, ...] = ()
    counts: dict[Confidence, int] = {}
    excluded: int = 0
    other_languages: int = 0


class CalleesResult(Result, frozen=True, kw_only=True):
    callees: tuple[Site, ...] = ()
    counts: dict[Confidence, int] = {}
    external: tuple[str, ...] = ()
    """Names of the called symbols that are declared outside the roots."""
    unbound: tuple[str, ...] = ()
    """Called names that neither a server nor the index could tie to a symbol."""


class Implementation(Symbol, frozen=True, kw_only=True):
    confidence: Confidence
    depth: int


class ImplementationsResult(Result, frozen=True, kw_only=True):
    implementations: tuple[Implementation, ...] = ()


class TraceResult(Result, frozen=True, kw_only=True):
    target: Symbol | None = None
    paths: tuple[tuple[Site, ...], ...] = ()
    searched_depth: int = 0
    searched_symbols: int = 0
    ran_out: bool = False
    """No call was left that could be followed, so a greater depth finds no more."""
    exhausted: bool = False
    """The search ran out of symbols to visit, not out of depth."""
    graph: str | None = None
    """The drawing that `format` asked for."""


class RoutesResult(Result, frozen=True, kw_only=True):
    routes: tuple[RequestedRoute, ...] = ()
    requests: tuple[UnservedRequest, ...] = ()
    """With `unserved`, in place of the routes."""
