"""What passes between the engine and the language servers."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from bridge.base.roots import Roots
from bridge.base.source import Place, Source

Question = Literal["definition", "type_definition", "references", "incoming_calls", "implementations"]


class Edit(NamedTuple):
    start: Place
    end: Place
    text: str


class Tree(Protocol):
    """The roots as they were on disk at one moment."""

    @property
    def roots(self) -> Roots: ...

    @property
    def generation(self) -> int:
        """Grows whenever `stamps` or `paths` differ from those of the tree before."""
        ...

    @property
    def paths(self) -> Sequence[str]:
        """Every file in scope, sorted, source or not."""
        ...

    @property
    def stamps(self) -> Mapping[str, Hashable]:
        """For every source file and manifest, a value that changes whenever the file is written."""
        ...

    def language_of(self, path: str) -> str | None: ...

    def source(self, path: str) -> Source | None:
        """The text of an indexed source file. It still works after the query that made the tree has ended."""
        ...

    def holding(self, text: str) -> Sequence[str]:
        """The source files that may hold a word."""
        ...

    def first_declaration(self, path: str) -> Place | None:
        """The name of a declaration in this file, which a server that has loaded it binds to something."""
        ...

    def unlisted_files(self) -> Sequence[str] | None:
        """Those that are ignored or behind a link, less environments. None if they are too many. It blocks."""
        ...


@dataclass(eq=False, slots=True)
class Heard:
    """What one server was asked for some work, and what it said."""

    server: Hashable
    """Which one it is, or why there is none."""
    environment: Hashable
    """It is another once the server or the dependencies may have changed."""
    replies: dict[Any, dict[Place, Any]] = field(default_factory=dict[Any, dict[Place, Any]])
    """By the kind of question."""
    asked: set[str] = field(default_factory=set[str])
    unsettled: set[str] = field(default_factory=set[str])
    """The files asked about, and those of them with a name that was left unbound."""
    has_failed: bool = False
    """It may do better the next time."""
