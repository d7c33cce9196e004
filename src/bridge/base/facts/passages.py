"""A file as the search tables hold it: one passage for each symbol that is worth finding."""

from bridge.base.facts import Fact, Import, Kind

PASSAGE_BITS = 20
"""A passage's id is its content's, shifted left by this, plus its number in the file."""
LEVELS = 8
"""A word's weight in a passage is one of this many steps."""


class Card(Fact, frozen=True):
    """What ranking and listing need to know of a symbol, so that neither has to load its file."""

    qualified: str
    """Empty for the file's top-level code."""
    name: str
    kind: Kind
    line: int
    end_line: int
    signature: str
    calls: tuple[str, ...]
    """The names that a function calls."""
    local: bool
    """It is nested in a function."""
    test: bool
    """It is a test, whatever its file is named."""


class Mention(Fact, frozen=True):
    """A name that a file uses and does not declare."""

    name: str
    source: Import | None
    """The import that brings it or what qualifies it, if the file says."""
    offset: int


class Links(Fact, frozen=True):
    """What ties a file to others."""

    declared: list[tuple[str, int]]
    """The names that other files can use, each with the number of its passage."""
    mentions: list[Mention]
    imports: list[Import]
    """One for each module."""
    lines: int


class Passages(Fact, frozen=True):
    """The first passage is the file's top-level code. The others are in source order."""

    cards: list[bytes]
    """Each `Card`, packed."""
    terms: list[str]
    """For each passage, its terms with spaces between: a word, then its level."""
    links: bytes
    """`Links`, packed and compressed."""
