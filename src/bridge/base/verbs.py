"""The table of verbs. The command line, the MCP schemas and the Python API are derived from it.

A verb's docstring is its help: the first line says what it answers, and lines that start with `$` are examples.
"""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, get_args

from msgspec import Meta, Struct, field

from bridge.base import limits
from bridge.base.records import Answer, Role
from bridge.base.results import changes, checking, discovery, symbols, upkeep
from bridge.base.results.status import DoctorResult, StatusAnswer

AnswerT = TypeVar("AnswerT", bound=Answer[Any])

Texts = str | Sequence[str]
Selectors = Annotated[
    Texts, Meta(description="symbols: name, Class.method, 'name in folder', path::Class.method, path:line or glob*")
]
Depth = Annotated[int, Meta(ge=1, le=limits.TRAVERSAL_DEPTH, description="most calls away")]
Since = Annotated[str, Meta(description="only what changed since: 7d, 2 weeks, a date or a revision")]
Format = Annotated[
    Literal["text", "mermaid", "dot", "json", "html"], Meta(description="draw the answer; text draws nothing")
]
Explain = Annotated[bool, Meta(description="show how a followed value reached each row")]
Who = Annotated[str, Meta(description="only what this author touched last")]
Changeset = Annotated[bool | str, Meta(description="a diff: HEAD (uncommitted), staged, or main...HEAD")]
REPORT_FORMATS = ("github", "sarif")


def listed(texts: Texts) -> list[str]:
    """One text may stand where a list is due."""
    return [texts] if isinstance(texts, str) else list(texts)


class Verb(Struct, Generic[AnswerT], frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    text_budget: ClassVar[int] = 0
    """The `budget` of a text answer that names none, for a verb whose source is packed rather than cut by rows."""
    least_budget: ClassVar[int] = 0
    """Nothing useful fits in less."""

    include: Annotated[Texts, Meta(description="also index these git-ignored files (globs)")] = ()
    budget: Annotated[int, Meta(ge=0, description="most tokens to return")] = 0
    timeout: Annotated[float, Meta(gt=0, le=86400, description="seconds before a partial answer")] = 120

    @classmethod
    def verb_name(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    def answer_type(cls) -> type[AnswerT]:
        return get_args(cls.__dict__["__orig_bases__"][0])[0]


class Listing(Verb[AnswerT], frozen=True, kw_only=True):
    """A verb whose rows can be narrowed and paged."""

    within: Annotated[Texts, Meta(description="only rows in these folders, files or globs")] = ()
    exclude: Annotated[Texts, Meta(description="no rows in these folders, files or globs")] = ()
    tests: Annotated[Literal["include", "exclude", "only"], Meta(description="rows in test code")] = "include"
    limit: Annotated[int, Meta(ge=0, description="rows per symbol; 0 is all")] = 50
    offset: Annotated[int, Meta(ge=0, description="rows to skip")] = 0


class Ranked(Listing[AnswerT], frozen=True, kw_only=True):
    """A verb whose rows history can rank and filter."""

    rank: Annotated[Literal["relevance", "recent", "path"], Meta(description="order of rows")] = "relevance"
    since: Since = ""
    author: Who = ""
    owners: Annotated[bool, Meta(description="add each row's code owners")] = False


class Find(Ranked[Answer[symbols.FindResult]], frozen=True):
    """Where is it declared? Several matches are an answer.

    $ codebridge find processOrder 'handle_* in src/api'
    """

    symbols: Selectors


class Show(Verb[Answer[symbols.ShowResult]], frozen=True):
    """The source, doc and type of symbols.

    $ codebridge show Order.total src/billing/orders.py:42
    """

    text_budget = 4000

    symbols: Selectors


class Callers(Ranked[Answer[symbols.CallersResult]], frozen=True):
    """Who calls these symbols?

    $ codebridge callers 'processOrder in src/billing' Order.total
    $ codebridge callers Order.total --within src/billing --rank recent --depth 2
    """

    symbols: Selectors
    depth: Depth = 1
    all: Annotated[bool, Meta(description="also list mismatched, unlikely and override calls")] = False
    explain: Explain = False


class References(Ranked[Answer[symbols.ReferencesResult]], frozen=True):
    """Who uses these symbols, and how? For a file: who imports it?

    $ codebridge references Order src/billing/tax.py
    """

    symbols: Selectors
    explain: Explain = False
    role: Annotated[Texts, Meta(description=f"only these uses: {', '.join(get_args(Role))}")] = ()


class Callees(Ranked[Answer[symbols.CalleesResult]], frozen=True):
    """What do these symbols call?

    $ codebridge callees checkout --depth 2
    """

    symbols: Selectors
    depth: Depth = 1


class Implementations(Ranked[Answer[symbols.ImplementationsResult]], frozen=True):
    """What implements, extends or overrides these symbols, transitively?

    $ codebridge implementations PaymentMethod
    $ codebridge implementations Card.pay --up
    """

    symbols: Selectors
    up: Annotated[bool, Meta(description="list their bases instead")] = False


class Trace(Ranked[Answer[symbols.TraceResult]], frozen=True):
    """How does one symbol reach another? The shortest call paths.

    $ codebridge trace checkout Order.total
    """

    symbols: Annotated[Texts, Meta(description="two symbols: from, to")]
    depth: Depth = 6
    format: Format = "text"


class Impact(Ranked[Answer[changes.ImpactResult]], frozen=True):
    """What may break if these symbols, or a diff, change? Affected code, routes, tests and owners.

    $ codebridge impact Order.total
    $ codebridge impact --diff main...HEAD
    """

    symbols: Selectors = ()
    diff: Changeset = False
    depth: Depth = 3
    format: Format = "text"


class Tests(Ranked[Answer[changes.TestsResult]], frozen=True):
    """Which tests cover these symbols, and what runs just those?

    $ codebridge tests Order.total
    $ codebridge tests --diff
    """

    symbols: Selectors = ()
    depth: Depth = limits.TRAVERSAL_DEPTH
    coverage: Annotated[str, Meta(description="a coverage file, or none; the usual ones are found")] = ""
    diff: Changeset = False
    sure: Annotated[bool, Meta(description="leave out the tests that only may reach it")] = False
    all: Annotated[bool, Meta(description="also list those a recording rules out")] = False


class Owners(Listing[Answer[changes.OwnersResult]], frozen=True):
    """Who owns these symbols or paths, and who wrote them?

    $ codebridge owners Order.total src/billing
    """

    symbols: Selectors
    since: Since = ""


class Changes(Listing[Answer[changes.ChangesResult]], frozen=True):
    """Which commits and edits touched these symbols or paths, or their neighbours?

    $ codebridge changes Order.total --since 7d
    """

    symbols: Selectors
    since: Since = ""
    author: Who = ""
    depth: Annotated[int, Meta(ge=0, le=limits.TRAVERSAL_DEPTH, description="most calls away")] = 1


class Routes(Ranked[Answer[symbols.RoutesResult]], frozen=True):
    """Which handler serves this URL?

    $ codebridge routes
    $ codebridge routes /api/orders/17
    """

    pattern: Annotated[str, Meta(description="a URL or part of a route, maybe after a method")] = ""
    unserved: Annotated[bool, Meta(description="list the requests that fit no route instead")] = False


class Diagnostics(Listing[Answer[changes.DiagnosticsResult]], frozen=True):
    """What does the compiler object to, in these files or the changed ones?

    $ codebridge diagnostics src/billing
    """

    paths: Annotated[Texts, Meta(description="files or folders; the changed files by default")] = ()


class Check(Listing[Answer[checking.CheckResult]], frozen=True, kw_only=True):
    """What has my change broken, anywhere in the tree? Only new problems, and the tests to run.

    $ codebridge check
    $ codebridge check --diff main...HEAD --format github
    """

    diff: Annotated[bool | str, Meta(description="the base to compare with; HEAD by default")] = False
    format: Annotated[
        Literal["text", "github", "sarif", "mermaid", "dot", "json", "html"],
        Meta(description="report for CI, or draw what broke"),
    ] = "text"
    allow_gaps: Annotated[bool, Meta(description="exit with 0 although some files could not be checked")] = False


class Unused(Ranked[Answer[upkeep.UnusedResult]], frozen=True):
    """What does nothing reach, or only tests?

    $ codebridge unused
    $ codebridge unused src/billing
    $ codebridge unused --diff
    """

    paths: Annotated[Texts, Meta(description="files or folders; all by default")] = ()
    diff: Annotated[bool | str, Meta(description="only what became unused since HEAD, or this revision")] = False


class Cycles(Listing[Answer[upkeep.CyclesResult]], frozen=True):
    """Which files or packages import each other, and which imports would break that?

    $ codebridge cycles src
    """

    paths: Annotated[Texts, Meta(description="files or folders; all by default")] = ()
    all: Annotated[bool, Meta(description="also count imports for types only, and those in functions")] = False


class Patching(Verb[AnswerT], frozen=True, kw_only=True):
    """A verb that makes a patch."""

    apply: Annotated[bool, Meta(description="write it if safe")] = False


class Rename(Patching[Answer[changes.RenameResult]], frozen=True):
    """Rename a symbol and its uses.

    $ codebridge rename Order.total grand_total --apply
    $ codebridge rename Order.total grand_total | git apply
    """

    symbol: Annotated[str, Meta(description="the symbol to rename")]
    new_name: Annotated[str, Meta(description="its new name")]


class Move(Patching[Answer[changes.PatchResult]], frozen=True):
    """Move symbols into a file, or a file or folder to a new path.

    $ codebridge move levy RATE shop/money.py --apply
    $ codebridge move shop/tax.py shop/money/vat.py
    $ codebridge move shop/dates.py shop/formats.py --merge
    """

    symbols: Annotated[Texts, Meta(description="symbols, files or a folder")]
    destination: Annotated[str, Meta(description="their new path")]
    merge: Annotated[bool, Meta(description="join a file to another")] = False


class Signature(Patching[Answer[changes.PatchResult]], frozen=True):
    """Add, drop or rename parameters, in overrides and calls too.

    $ codebridge signature Order.total --add 'tax: bool = False' --pass tax=True --tests exclude
    $ codebridge signature Order.total --drop legacy --rename cur=currency --apply
    """

    symbol: Annotated[str, Meta(description="the function")]
    add: Annotated[Texts, Meta(description="parameters, as written")] = ()
    pass_: Annotated[Texts, Meta(description="their arguments, as written")] = field(default=(), name="pass")
    drop: Annotated[Texts, Meta(description="parameters' names")] = ()
    rename: Annotated[Texts, Meta(description="old=new")] = ()
    within: Annotated[Texts, Meta(description="pass only in these folders, files or globs")] = ()
    exclude: Annotated[Texts, Meta(description="do not pass in these")] = ()
    tests: Annotated[Literal["include", "exclude", "only"], Meta(description="pass in test code")] = "include"


class Remove(Patching[Answer[changes.PatchResult]], frozen=True):
    """Delete unused symbols, with what only they used.

    $ codebridge remove old_total Order.legacy --apply
    """

    symbols: Selectors


class Outline(Listing[Answer[discovery.OutlineResult]], frozen=True):
    """What is in this file, folder or repository?

    $ codebridge outline
    $ codebridge outline src/billing/orders.py
    """

    least_budget = 80

    paths: Annotated[Texts, Meta(description="files or folders; all by default")] = ()


class Search(Listing[Answer[discovery.SearchResult]], frozen=True):
    """Where is the code about this?

    $ codebridge search retry a failed payment
    """

    least_budget = 80

    words: Annotated[str, Meta(description="what the code does, in plain words")]


class Context(Listing[Answer[discovery.ContextResult]], frozen=True):
    """What should I read for this task? Symbols, with source, edges and tests.

    $ codebridge context 'refunds ignore the tax rate'
    """

    text_budget = 4000
    least_budget = 200

    task: Annotated[str, Meta(description="a task in words, a traceback, or a symbol")]
    depth: Depth = 1


class Unpaged(Listing[AnswerT], frozen=True, kw_only=True):
    """A verb whose answer is one document, which is whole unless a limit is given."""

    limit: Annotated[int, Meta(ge=0, description="most edges, the nearest first; 0 is all")] = 0


class Graph(Unpaged[Answer[discovery.GraphResult]], frozen=True):
    """Draw the neighbourhood of symbols or folders.

    $ codebridge graph Order.total --format html > total.html
    """

    symbols: Selectors
    format: Annotated[Literal["mermaid", "dot", "json", "html"], Meta(description="what to draw it as")] = "mermaid"
    depth: Depth = 1


class Status(Verb[StatusAnswer], frozen=True):
    """The state of the index and the servers, and any gaps.

    $ codebridge status
    """


class Index(Verb[StatusAnswer], frozen=True, kw_only=True):
    """Bring the index up to date now, rather than at the first question.

    $ codebridge index
    $ codebridge index --graph
    """

    graph: Annotated[bool, Meta(description="also work out the whole graph, and wait for it")] = False


class Doctor(Verb[Answer[DoctorResult]], frozen=True):
    """Check each language's server on this repository, and say how to mend what is wrong.

    $ codebridge doctor
    """


VERBS: dict[str, type[Verb[Any]]] = {
    verb.verb_name(): verb
    for verb in (
        Find, Show, Callers, References, Callees, Implementations, Trace, Impact, Tests, Owners, Changes, Routes,
        Diagnostics, Check, Unused, Cycles, Rename, Move, Signature, Remove, Outline, Search, Context, Graph, Status,
    )
}  # fmt: skip

COMMANDS: dict[str, type[Verb[Any]]] = {command.verb_name(): command for command in (Index, Doctor)}
"""What the engine answers for the command line alone."""


class Request(Struct, frozen=True, kw_only=True):
    """A verb, and what the shared engine must know of the client that asks."""

    verb: Verb[Any]
    roots: tuple[str, ...]
    """Absolute folders."""
    config_path: str
    """The client's `servers.toml`, whether or not it exists."""
    search_path: str
    """The client's `PATH`."""
    variables: dict[str, str] | None = None
    """All of the client's environment, from `environment.to_send`. Without it, the engine's own is used."""
