"""What the syntax of a template says. The index does not hold it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Word(NamedTuple):
    text: str
    offset: int


class Term(NamedTuple):
    """A variable and the members that are taken of it in turn. An empty word stands for an index."""

    words: tuple[Word, ...]
    bound: "Bound | None"
    """What the template itself gave the variable. None for one that it is rendered with."""


class Bound(NamedTuple):
    how: Literal["value", "element", "unknown", "macros"]
    term: Term | None = None
    template: str = ""
    """The one whose macros it holds."""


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
    error: Word | None = None
    """Why it does not parse, and where."""
