"""One file's text and facts, and the symbols that it declares."""

import inspect
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeVar, TypeVarTuple

from bridge.base.facts import CALLABLE_KINDS, TYPE_KINDS, Alias, Call, Declaration, Details, Inheritance, Kind, Part
from bridge.base.facts.packing import unpack
from bridge.base.records import Role, Symbol
from bridge.base.source import Place, Source
from bridge.base.spans import in_spans, is_among
from bridge.index.tracing import EVERY_BODY, Footprint, current, tracing

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
SymbolT = TypeVar("SymbolT", bound=Symbol)
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" + bytes(range(128, 256)))
_MINIFIED_LINE_BYTES = 500
_MANY_NAMES = 100
WORD = re.compile(rb"[\w\x80-\xff]+")
_BLANK = re.compile(rb"\s*")
_LONE_STRING = re.compile(rb"""[A-Za-z]{0,2}(?:"{3}|'{3}|["'][^\n]*["'];?[ \t]*(?:#|$))""", re.MULTILINE)
"""How one may start. Only then is the file parsed for it."""
_GOES_ON = (b"(", b"[", b",", b"\\", b'"', b"'")
_ASSIGNED = re.compile(rb"\s*=")
_COMMENT_MARKS = re.compile(r"^[ \t]*(?:/\*+|\*+/|\*(?= |$)|//[/!]?|#+|--+) ?|[ \t]*\*+/$", re.MULTILINE)
_QUOTED = re.compile(r"""[A-Za-z]{0,2}("{3}|'{3}|"|')(.*)\1""", re.DOTALL)


def without_suffix(qualified: str) -> str:
    return re.sub(r"~\d+(?=\.|$)", "", qualified) if "~" in qualified else qualified


@lru_cache(maxsize=2048)
def whole_word(name: str) -> re.Pattern[bytes]:
    """It starts with the name itself, which lets the search skip ahead."""
    word = name.encode()
    before = rb"(?<![\w\x80-\xff].{%d})" % len(word) if word[0] in _WORD_BYTES else b""
    after = rb"(?![\w$\x80-\xff])" if word[-1] in _WORD_BYTES else b""
    return re.compile(re.escape(word) + after + before, re.DOTALL)


class Document(Source):
    """Each way of reading it notes which bodies of functions it looks into, so that an edit of another spoils nothing.

    The declarations, imports, aliases and bases are the file's outline, which may be read freely.
    """

    is_external = False
    """It is a file of an installed dependency."""
    digest = b""
    """Of one that is in the index."""

    def __init__(self, path: str, data: bytes, facts: bytes, language: str, *, reencoded: bool, test: bool) -> None:
        """`facts` are packed."""
        super().__init__(path, data, reencoded=reencoded)
        self.facts, self._declarations, self._calls = unpack(facts)
        self._probed: dict[Hashable, Any] = {}
        self._derived: dict[Hashable, tuple[Any, Iterable[tuple[str, int]], Iterable[tuple[str, Any]]]] = {}
        """Each value, with the `bodies` and the `sought` of its footprint, which whole would outweigh most values."""
        self.language = language
        self.test = test

    @property
    def module(self) -> "Entity":
        """The symbol that stands for the file's top-level code."""
        size, name = self.size, self.path.rpartition("/")[2]
        return Entity(self, Declaration(name, "", "module", (Part(0, 0, size),), 1, max(self.line_count, 1), 0, ""))

    @cached_property
    def is_minified(self) -> bool:
        return self.size > _MINIFIED_LINE_BYTES * (self._data.count(b"\n") + 10)

    @property
    def data(self) -> bytes:
        """What reads this is redone after any edit of the file. `near`, `has` and `probe` ask for less."""
        self._look_into_all()
        return self._data

    def near(self, start: int, end: int | None = None) -> bytes:
        if trace := self._trace():
            starts, ends = self.bodies
            first, last = bisect_right(ends, start), bisect_left(starts, start + 1 if end is None else end)
            if first < last:
                trace.look_into(self.path, (1 << last) - (1 << first))
        return self._data

    def text(self, start: int = 0, end: int | None = None) -> str:
        return self.near(start, self.size if end is None else end)[start:end].decode(errors="replace")

    def has(self, text: bytes) -> bool:
        return self.probe(_has, text)

    def matches(self, pattern: re.Pattern[bytes]) -> list[re.Match[bytes]]:
        """All in the file. Only the bodies that have one are looked into."""
        found = _matches(self, pattern)
        if self._trace():
            self.probe(_count, pattern)
            for one in found:
                self.near(*one.span())
        return found

    def probe(self, ask: "Callable[[Document, *Arguments], T]", *arguments: *Arguments) -> T:
        """For a plain value that any file has. What asked outlasts an edit that leaves the value as it was."""
        key = ask, *arguments
        if trace := self._trace():
            trace.seek(self.path, [key])
        if key not in (probed := self._probed):
            with tracing():
                probed[key] = ask(self, *arguments)
        return probed[key]

    def derived(self, key: Hashable, make: Callable[[], T]) -> T:
        """What follows from the file's text alone is made once, and goes with the document."""
        if key not in (derived := self._derived):
            with tracing() as own:
                value = make()
            derived[key] = value, (*own.bodies.items(),), (*own.sought.items(),)
        value, looked_into, sought_in = derived[key]
        if trace := self._trace():
            for path, bodies in looked_into:
                trace.look_into(path, bodies)
            for path, sought in sought_in:
                trace.seek(path, sought)
        return value

    @cached_property
    def bodies(self) -> tuple[list[int], list[int]]:
        """Where the whole lines of each outermost function's body start, and where they end."""
        code = (one for one in self.facts.declarations if one.kind in CALLABLE_KINDS or one.kind == "property")
        starts, ends = list[int](), list[int]()
        for body, end in sorted((one.body, one.parts[0].end) for one in code if one.body < one.parts[0].end):
            first, last = self.line_span(self.line_of(body))
            start = last + 1 if self._data[first:body].strip() else first
            first, last = self.line_span(self.line_of(end - 1))
            # What follows on its last line is the code around it.
            stop = first if self._data[end:last].strip(b"; \t") else last + 1
            if start < stop and (not ends or ends[-1] <= start):
                starts.append(start)
                ends.append(stop)
        return starts, ends

    def _trace(self) -> Footprint | None:
        """A file that is not in the index is accounted for as a whole, by its stamp."""
        return current.get() if self.digest else None

    def _look_into_all(self) -> None:
        if trace := self._trace():
            trace.look_into(self.path, EVERY_BODY)

    def forget(self) -> None:
        """What was derived, which may be many times its size. Kept edges hold on to the document itself."""
        self._derived, self._probed = {}, {}

    def entities(self) -> list["Entity"]:
        return [Entity(self, declaration) for declaration in self.facts.declarations]

    def entity(self, qualified: str) -> "Entity | None":
        declaration = self._declarations.qualified(qualified)
        return Entity(self, declaration) if declaration else None

    def named(self, name: str) -> list["Entity"]:
        return [Entity(self, declaration) for declaration in self._declarations.named(name)]

    def member_names(self, qualified: str) -> Collection[str]:
        return self._declarations.inside(qualified).keys()

    def members(self, qualified: str, name: str | None = None) -> list["Entity"]:
        """What is declared directly in a symbol, in source order: all of it, or under one name."""
        inside = self._declarations.inside(qualified)
        places = sorted(p for own in inside.values() for p in own) if name is None else inside.get(name, ())
        return [Entity(self, self._declarations[place]) for place in places]

    def declared_at(self, offset: int) -> "Entity | None":
        """The symbol whose name starts here."""
        declaration = self._declarations.at(offset)
        return Entity(self, declaration) if declaration else None

    def alias_at(self, offset: int) -> Alias | None:
        return self._aliases.get(offset)

    def call_at(self, offset: int) -> Call | None:
        self.near(offset)
        return self._calls.at(offset)

    def calls_between(self, start: int, end: int) -> list[Call]:
        self.near(start, end)
        return self._calls.between(start, end)

    def calls_around(self, offset: int) -> Iterator[Call]:
        """Those whose arguments hold an offset, from the innermost out."""
        self.near(offset)
        return self._calls.around(offset)

    def call_ending_at(self, end: int) -> Call | None:
        call = next(self.calls_around(end - 1), None)
        return call if call and call.closes == end else None

    def bases_of(self, child: str) -> list[Inheritance]:
        """What the file gives as the bases of the type with this qualified name."""
        return self._inheritances[0].get(child, [])

    def extending(self, base: str) -> list[Inheritance]:
        return self._inheritances[1].get(base, [])

    def spans_of(self, capture: str) -> list[tuple[int, int]]:
        """Of a capture in the language's details query. The first use parses the file."""
        found = self._details.get(capture, [])
        if self._trace():
            self.probe(Document._count_of, capture)
            for span in found:
                self.near(*span)
        return found

    def _count_of(self, capture: str) -> int:
        return len(self._details.get(capture, []))

    def is_captured(self, capture: str, offset: int) -> bool:
        self.near(offset)
        spans = self._details.get(capture, [])
        place = bisect_right(spans, offset, key=lambda span: span[0])
        return bool(place) and offset < spans[place - 1][1]

    @property
    def package(self) -> str:
        """What the file's `package` line says."""
        return next((self.text(*span) for span in self.spans_of("package")), "")

    def around(self, offset: int) -> Iterator["Entity"]:
        """The symbols that hold an offset, from the innermost out."""
        return (Entity(self, declaration) for declaration in self._declarations.around(offset))

    def enclosing(self, offset: int) -> "Entity":
        """The symbol whose code this is. A variable's initialiser belongs to the code around the variable."""
        data_kinds = ("variable", "constant", "field")
        return next((entity for entity in self.around(offset) if entity.kind not in data_kinds), None) or self.module

    def offsets_of(self, name: str) -> Iterator[int]:
        """Every whole-word occurrence, as `grep -w` finds them."""
        if trace := self._trace():
            trace.seek(self.path, [name])
        # Most searches find nothing, and plain bytes are the quickest way to learn that. An empty key is no word.
        first = self._data.find(name.encode()) if name else -1
        return (found.start() for found in (whole_word(name).finditer(self._data, first) if first >= 0 else ()))

    def offsets_between(self, name: str, start: int, end: int) -> Iterator[int]:
        """The same, of those that start in a span."""
        found = whole_word(name).finditer(self.near(start, end), start, end + len(name.encode()) + 1) if name else ()
        return (one.start() for one in found if one.start() < end)

    def offsets_of_each(self, names: Collection[str]) -> Iterator[tuple[int, str]]:
        """In no order. For many names the text is read once, rather than once for each."""
        plain = {name.encode(): name for name in names if name.isidentifier()} if len(names) > _MANY_NAMES else {}
        if trace := self._trace():
            trace.seek(self.path, names)
        for word in WORD.finditer(self._data) if plain else ():
            if word[0] in plain and not self._data.startswith(b"$", word.end()):
                yield word.start(), plain[word[0]]
        yield from ((offset, name) for name in names if name.encode() not in plain for offset in self.offsets_of(name))

    def word_at(self, offset: int) -> str:
        self.near(end := offset)
        while end < self.size and (self._data[end] in _WORD_BYTES or self._data[end] == ord("$")):
            end += 1
        return self.text(offset, end)

    def word_start(self, end: int) -> int:
        """Where the word that ends at an offset starts."""
        self.near(end)
        while end > 0 and (self._data[end - 1] in _WORD_BYTES or self._data[end - 1] == ord("$")):
            end -= 1
        return end

    def follows_dot(self, offset: int) -> bool:
        return self.near(offset)[offset - 1] == ord(".")

    def role_at(self, offset: int, name: str) -> Role | Literal["declaration", "prose"]:
        facts = self.facts
        if call := self.call_at(offset):
            return "call" if call.name == name else "prose"
        if in_spans(facts.import_spans, offset):
            return "prose" if self.is_prose(offset) else "import"
        if (declared := self.declared_at(offset)) and declared.name == name:
            return "declaration"
        if offset in self._base_offsets:
            return "inherit"
        if in_spans(facts.type_spans, offset):
            return "type"
        if self.is_prose(offset):
            return "prose"
        if is_among(facts.writes, offset):
            return "write"
        # Where the parser lost its way, a name before a parenthesis is the best sign of a call.
        unparsed = facts.has_errors or facts.refused
        return "call" if unparsed and self._data.startswith(b"(", offset + len(name.encode())) else "read"

    def may_define(self, name: str) -> bool:
        """Whether the file declares, assigns or imports a name, in any scope."""
        return self.probe(Document._may_define, name)

    def _may_define(self, name: str) -> bool:
        is_written = any(self.role_at(at, name) in ("declaration", "write", "import") for at in self.offsets_of(name))
        return is_written or any(one.name == "*" for one in self.facts.imports)

    def is_prose(self, offset: int) -> bool:
        self.near(offset)
        return in_spans(self.facts.prose, offset)

    def is_comment(self, start: int) -> bool:
        """Whether the span of prose that starts here is a comment rather than a string."""
        return self.near(start).startswith((b"#", b"//", b"/*", b"--", b"<!--", b"=begin"), start)

    def is_test_at(self, offset: int) -> bool:
        """In a test file, or in a test that stands beside the code, as in Rust."""
        return self.test or any(one.test_role in ("case", "group") for one in self._declarations.around(offset))

    def prose_kind(self, offset: int) -> Literal["", "string", "comment"]:
        """Empty for code, which a quoted annotation is. A docstring and a test's title count as comments."""
        prose = self.facts.prose
        if not self.is_prose(offset) or in_spans(self.facts.type_spans, offset):
            return ""
        start = prose[bisect_right(prose, offset) - 1]
        for entity in self.around(offset):
            doc, is_in_head = entity.declaration.doc, entity.part.offset <= offset < entity.declaration.body
            if (doc and doc[0] <= offset < doc[1]) or (entity.is_title and is_in_head):
                return "comment"
        if self.is_comment(start) or _BLANK.fullmatch(self._data, 0, start):
            return "comment"
        return "comment" if self._is_lone_string(start, offset) else "string"

    def _is_lone_string(self, start: int, offset: int) -> bool:
        """One that is a whole statement: the docstring of a module or of a variable, or a directive."""
        line = self.line_span(self.line_of(start))[0]
        # In this order, since the pattern reads to the end of the line, and a minified one has thousands of strings.
        if not (_BLANK.fullmatch(self._data, line, start) and _LONE_STRING.match(self._data, start)):
            return False
        above = self._data[self._data.rfind(b"\n", 0, max(line - 1, 0)) + 1 : line].rstrip()
        # Most strings at the start of a line go on from the line above, and that needs no parse.
        goes_on = above.endswith(_GOES_ON) and not (b"#" in above or b"//" in above or above.endswith(b'"""'))
        return not goes_on and self.is_captured("lone_string", offset)

    @cached_property
    def _details(self) -> Details:
        from bridge.syntax.extract import extract_details

        return extract_details(self.language, self.path, self._data)

    @cached_property
    def _aliases(self) -> dict[int, Alias]:
        return {alias.offset: alias for alias in self.facts.aliases}

    @cached_property
    def _inheritances(self) -> tuple[dict[str, list[Inheritance]], dict[str, list[Inheritance]]]:
        by_child: dict[str, list[Inheritance]] = {}
        by_base: dict[str, list[Inheritance]] = {}
        for each in self.facts.inheritances:
            by_child.setdefault(each.child, []).append(each)
            by_base.setdefault(each.base, []).append(each)
        return by_child, by_base

    @cached_property
    def _base_offsets(self) -> frozenset[int]:
        return frozenset(inheritance.offset for inheritance in self.facts.inheritances)


def _has(document: Document, text: bytes) -> bool:
    return text in document.data


def _count(document: Document, pattern: re.Pattern[bytes]) -> int:
    return len(_matches(document, pattern))


def _matches(document: Document, pattern: re.Pattern[bytes]) -> list[re.Match[bytes]]:
    return document.derived(pattern, lambda: list(pattern.finditer(document.near(0, 0))))


class Entity:
    """A declaration in its document. Two are equal if their ids are."""

    __slots__ = ("declaration", "document", "id")

    def __init__(self, document: Document, declaration: Declaration) -> None:
        self.document = document
        self.declaration = declaration
        self.id = f"{document.path}::{declaration.qualified}" if declaration.qualified else document.path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entity) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return self.id

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def kind(self) -> Kind:
        return self.declaration.kind

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def language(self) -> str:
        return self.document.language

    @property
    def part(self) -> Part:
        """The implementation."""
        return self.declaration.parts[0]

    @property
    def place(self) -> Place:
        return self.document.place(self.part.offset)

    @property
    def is_file(self) -> bool:
        return not self.declaration.qualified

    @property
    def is_type(self) -> bool:
        return self.kind in TYPE_KINDS

    @property
    def is_callable(self) -> bool:
        return self.kind in CALLABLE_KINDS

    @property
    def is_member(self) -> bool:
        return self.kind in ("method", "property", "field", "constructor") or bool((up := self.parent) and up.is_type)

    @property
    def is_assigned(self) -> bool:
        """A field that only an assignment in a method declares."""
        return self.kind == "field" and any(up.is_callable for up in self.document.around(self.part.offset))

    @property
    def is_attached(self) -> bool:
        """A function that an assignment to a member declares: `schema.methods.isLocked = function () {}`."""
        part = self.part
        is_assignment = _ASSIGNED.match(self.document.near(part.offset), part.offset + len(self.name.encode()))
        return self.kind == "method" and bool(is_assignment) and self.document.text(part.offset - 1, part.offset) == "."

    @property
    def is_test(self) -> bool:
        return self.document.is_test_at(self.part.offset)

    @property
    def is_test_case(self) -> bool:
        role = self.declaration.test_role
        return role == "case" or (role == "named_case" and self.document.test and not self.outer_function)

    @property
    def is_fixture(self) -> bool:
        return self.declaration.test_role == "fixture"

    @property
    def is_setup(self) -> bool:
        """The runner calls it around each test that stands beside it."""
        return self.declaration.test_role == "setup" and self.is_test

    @property
    def marks(self) -> list[str]:
        """The last word of each decorator: `fixture` for `pytest.fixture`."""
        return [re.split(r"[.:]", mark)[-1] for mark in self.declaration.decorators]

    @property
    def arity(self) -> int:
        return len(self.declaration.parameters.names) if self.declaration.parameters else 0

    @property
    def doc(self) -> str:
        """Its docstring or the comment above it, without the marks."""
        if not self.declaration.doc:
            return ""
        text = self.document.text(*self.declaration.doc).strip()
        quoted = _QUOTED.fullmatch(text)
        return inspect.cleandoc(quoted[2] if quoted else _COMMENT_MARKS.sub("", text)).strip()

    @property
    def is_title(self) -> bool:
        """A test block. Its name is its title, or else that of the function which is given a computed one."""
        is_quoted = self.document.text(self.part.offset - 1, self.part.offset) in ("'", '"', "`")
        return self.declaration.local and (is_quoted or self.declaration.decorators == (self.name,))

    @property
    def qualifier(self) -> str:
        """The qualified name of what it is declared in, which may be in another file, as a Go method's type."""
        return self.declaration.qualified.rpartition(".")[0]

    @property
    def parent(self) -> "Entity | None":
        return self.document.entity(self.qualifier) if self.qualifier else None

    @property
    def outer_function(self) -> "Entity | None":
        """The innermost function that it is declared in."""
        return next((up for up in self.document.around(self.part.offset) if up != self and up.is_callable), None)

    def holds(self, offset: int) -> bool:
        return any(part.start <= offset < part.end for part in self.declaration.parts)

    def calls(self) -> list[Call]:
        spans = sorted((part.start, part.end) for part in self.declaration.parts)
        return list({call.offset: call for span in spans for call in self.document.calls_between(*span)}.values())

    def symbol(self) -> Symbol:
        return self.row(Symbol)

    def row(self, row_type: type[SymbolT], **more: Any) -> SymbolT:
        """Its record, as a kind of row that has more fields than a symbol."""
        declaration = self.declaration
        return row_type(
            id=self.id,
            name=declaration.name,
            kind=declaration.kind,
            language=self.language,
            path=self.path,
            line=declaration.line,
            end_line=declaration.end_line,
            signature=declaration.signature,
            external=self.document.is_external,
            **more,
        )
