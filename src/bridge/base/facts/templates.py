"""What the syntax of a template says. The index does not hold it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Access = Literal["read", "write", "both"]
ROOT = ""
"""Among the variables of an inclusion, the data in which the other template finds all else."""
SELECTED = "*"
"""The variable that holds the object which a template has selected."""
CALLED = "()"
"""After the name of a member, where a dialect tells a call from a property."""


class Word(NamedTuple):
    text: str
    offset: int


class Term(NamedTuple):
    """A variable and the members that are taken of it in turn. An empty word stands for an index."""

    words: tuple[Word, ...]
    bound: "Bound | None"
    """What the template itself gave the variable. None for one that it is rendered with."""
    access: Access = "read"
    """Of the last member."""
    is_lenient: bool = False
    """It may name something else, and so is never missing."""


class Bound(NamedTuple):
    how: Literal["value", "element", "unknown", "macros", "given", "keyed", "typed"]
    term: Term | None = None
    template: str = ""
    """The one whose macros it holds, the section whose data it is `given`, or the class that it is `typed` with."""
    entries: "tuple[tuple[str, Bound], ...]" = ()
    """Of a `keyed` one."""


class Section(NamedTuple):
    """A named part of a template: a `define`, a fragment, a statement."""

    word: Word
    parameters: tuple[str, ...] = ()
    is_statement: bool = False
    """The method of its name runs it."""
    given: str = ""
    """The class of its data, if it says."""


class HelperCall(NamedTuple):
    """A use of something that code registers for templates."""

    kind: Literal["tag", "filter", "function"]
    word: Word
    positional: int
    keywords: tuple[str, ...] = ()


class Inclusion(NamedTuple):
    """Another template that this one includes, extends or imports."""

    word: Word
    variables: dict[str, Bound]
    """Those that the other gets from this one, beside what this one is rendered with."""
    is_isolated: bool = False
    """It gets no others."""
    is_optional: bool = False
    macros: tuple[Word, ...] = ()
    """Those that are imported from it."""


@dataclass
class TemplateFacts:
    terms: list[Term] = field(default_factory=list[Term])
    helpers: list[HelperCall] = field(default_factory=list[HelperCall])
    inclusions: list[Inclusion] = field(default_factory=list[Inclusion])
    libraries: list[Word] = field(default_factory=list[Word])
    """The modules of tags and filters that it loads."""
    defined: set[str] = field(default_factory=set[str])
    """Its macros and variables."""
    sections: dict[str, Section] = field(default_factory=dict[str, Section])
    declared: list[Section] = field(default_factory=list[Section])
    """Where sections of different kinds may share a name, all of them."""
    namespace: Word | None = None
    """The interface whose methods its sections are."""
    classes: list[Word] = field(default_factory=list[Word])
    messages: list[Word] = field(default_factory=list[Word])
    error: Word | None = None
    """Why it does not parse, and where."""
