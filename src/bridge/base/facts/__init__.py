"""What the syntax of one file says.

Offsets count bytes of the file as `Source` holds it: UTF-8, no byte order mark, lines ending in LF.
Only names with a known role are listed. Any other occurrence of a name outside `prose` is a read, so a name that
the parser made nothing of, in a macro or a half-typed line, is still accounted for.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

Kind = Literal[
    "module", "namespace", "class", "interface", "struct", "enum", "trait", "type",
    "function", "method", "constructor", "macro", "property", "field", "variable", "constant", "route",
]  # fmt: skip
TYPE_KINDS: frozenset[Kind] = frozenset({"class", "interface", "struct", "enum", "trait", "type"})
CALLABLE_KINDS: frozenset[Kind] = frozenset({"function", "method", "constructor", "macro"})
TestRole = Literal["", "case", "named_case", "group", "setup", "fixture"]
"""What a test runner makes of a declaration. A `named_case` is a test only in a test file."""


class Fact(Struct, frozen=True, array_like=True, gc=False):
    pass


class Parameters(Fact, frozen=True):
    """What a callable accepts, a declared receiver (Python's and Rust's `self`) included."""

    names: tuple[str, ...]
    """Those that can be passed by position, in order; "" where one has no name."""
    required: int
    """How many of `names` have no default."""
    variadic: bool = False
    keyword_only: tuple[str, ...] = ()
    required_keywords: tuple[str, ...] = ()
    any_keyword: bool = False
    takes_receiver: bool = False
    """The first of `names` is filled by the receiver, as in a Python method that is not static."""


class Part(Fact, frozen=True):
    """One place where a symbol is declared."""

    offset: int
    """Of the name."""
    start: int
    """Decorators, annotations and `export` are inside `start` and `end`."""
    end: int


class Declaration(Fact, frozen=True):
    """One symbol of a file. Overloads, accessors and definitions under `if` and `else` are its `parts`."""

    name: str
    qualified: str
    """The enclosing declarations and the name, joined by dots, with `~N` where several symbols share them."""
    kind: Kind
    parts: tuple[Part, ...]
    """The implementation first."""
    line: int
    """Of the implementation's name."""
    end_line: int
    body: int
    """Where the implementation's body starts, or its end if it has none."""
    signature: str
    parameters: Parameters | None = None
    """None where that is not known, or overloads differ."""
    decorators: tuple[str, ...] = ()
    """Decorators, annotations and attributes without their arguments: `pytest.fixture`, `Test`, `tokio::test`."""
    doc: tuple[int, int] | None = None
    """The span of its docstring or of the comment above it."""
    stub: bool = False
    """A prototype or forward declaration, whose definition may be in another file. Not an abstract member."""
    local: bool = False
    """Declared inside a function, or with internal linkage: no other file can name it."""
    test_role: TestRole = ""
    result: int = 0
    """Where the implementation's parameters end, or the offset of its name if it has none."""


CallForm = Literal["call", "new", "decorator", "element", "macro"]


class Call(Fact, frozen=True):
    offset: int
    """Of the called name: `total` in `order.total(1)`."""
    name: str
    receiver: str = ""
    """The text before the name, without the separator: `order`, `super()`, `a.b(c)`. Its last 80 bytes at most."""
    positional: int = 0
    keywords: tuple[str, ...] = ()
    open_ended: bool = False
    """There may be more arguments than counted: a spread, or a form whose arguments are not written out."""
    form: CallForm = "call"
    start: int = 0
    """Of its receiver, or else of its name."""
    opens: int = 0
    closes: int = 0
    """The span of its arguments with their brackets, which is empty where there are none."""


class Import(Fact, frozen=True):
    """One name that an import brings in, or a whole module."""

    module: str
    """As written, without quotes: `..orders`, `./util.js`, `example.com/store`, `crate::shapes`, `hash.h`."""
    module_offset: int
    """Inside the last component of `module`, where a server answers `definition` with the imported file."""
    name: str = ""
    """Empty for a whole module, `*` for a star import, `default` for a default import."""
    offset: int = -1
    """Of `name`, or -1 where it is not written."""


class Alias(Fact, frozen=True):
    """A second name for a symbol: `import a as b`, `export { a as b }`, `{ a: b } = require(…)`, `b = mod.a`.

    A default export is the alias `default` of what it exports, and a default import is an alias of `default`.
    """

    name: str
    offset: int
    target: str
    target_offset: int
    """Where `definition` leads to the target: the target's name if it is written, else the alias."""


class Inheritance(Fact, frozen=True):
    """A type that extends, implements, mixes in or embeds another. Listed in source order."""

    child: str
    """The qualified name, which may be declared in another file, as with Rust's `impl Shape for Square`."""
    base: str
    """The last name of the base: `Model` in `models.Model`."""
    offset: int
    """Of `base`."""
    start: int
    """The span of the class or `impl` block."""
    end: int


class FileFacts(Struct, frozen=True, array_like=True):
    """Every list is in order of offset. A list of spans is flat and has no overlaps: start, end, start, end…"""

    declarations: Sequence[Declaration] = ()
    calls: Sequence[Call] = ()
    imports: list[Import] = []
    aliases: list[Alias] = []
    inheritances: list[Inheritance] = []
    prose: Sequence[int] = ()
    """Spans of comments, strings and markup, less any code interpolated in them."""
    import_spans: Sequence[int] = ()
    type_spans: Sequence[int] = ()
    """Spans of type annotations. They may overlap `prose`, as Python's quoted annotations do."""
    writes: Sequence[int] = ()
    """Offsets of names that are assigned to."""
    assigned: Sequence[int] = ()
    """Offsets of names that are given a value of their own, where they are declared too."""
    value_ends: Sequence[int] = ()
    """Where the value of each of those ends."""
    has_errors: bool = False
    refused: str = ""
    """Why the file was not parsed in full, such as a limit that it passed."""
    garbled: Sequence[int] = ()
    """Spans where a syntax error may hide declarations, or make code look like a string."""


Details = dict[str, list[tuple[int, int]]]
"""Spans, in order, by the name of their capture in a details query. The index does not hold them."""
