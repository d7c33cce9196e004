"""Notes what some work reads of a snapshot, so that its result can be kept until one of those things changes."""

import re
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from bridge.base.facts.parsed import FileEntry

PATHS = "the list of files"
ANY_TEXT = "the text of any file"
EVERY_BODY = -1
Probe = tuple[Any, ...]
"""A function of a document, and its other arguments."""
_WORD = re.compile(rb"[0-9a-z_\x80-\xff]+")


@dataclass(eq=False, slots=True)
class Footprint:
    files: set[str] = field(default_factory=set[str])
    keys: set[Hashable] = field(default_factory=set[Hashable])
    """What was looked up, whether or not anything was found: words, names in a role, paths and settings."""
    derived: set["Derivation"] = field(default_factory=set["Derivation"])
    bodies: dict[str, int] = field(default_factory=dict[str, int])
    """For each of the `files`, a bit for each body of a function that was looked into."""
    sought: dict[str, AbstractSet[str | Probe]] = field(default_factory=dict[str, AbstractSet[str | Probe]])
    """What each of the `files` was searched for: whole words, and the questions that `Document.probe` was asked."""

    def look_into(self, path: str, bodies: int) -> None:
        self.bodies[path] = self.bodies.get(path, 0) | bodies

    def seek(self, path: str, more: Iterable[str | Probe]) -> None:
        own = self.sought.get(path)
        if not isinstance(own, set):
            own = self.sought[path] = set(own or ())
        own.update(more)

    def shrink(self) -> None:
        """Most files were searched for the same."""
        alike: dict[frozenset[str | Probe], frozenset[str | Probe]] = {}
        self.sought = {path: alike.setdefault(one := frozenset(own), one) for path, own in self.sought.items()}


@dataclass(eq=False, slots=True)
class TreeState:
    """As much of a snapshot as it takes to tell what has changed since."""

    entries: Mapping[str, FileEntry]
    paths: list[str]
    tests: frozenset[str]
    manifests: Mapping[str, Hashable]
    settings: Mapping[str, str]
    frame: object
    """If this differs, everything does."""


@dataclass(eq=False, slots=True, weakref_slot=True)
class Derivation:
    """One value of a `per_snapshot` function. What read it outlasts a change that leaves the value as it was."""

    make: Callable[..., Any]
    arguments: tuple[Hashable, ...]
    value: object
    """Or a token that equals nothing else, where the value is no plain data."""
    trace: Footprint
    state: TreeState
    """The last for which it was seen to hold."""


current: ContextVar[Footprint | None] = ContextVar("trace", default=None)


@contextmanager
def tracing() -> Generator[Footprint]:
    token = current.set(trace := Footprint())
    try:
        yield trace
    finally:
        current.reset(token)
        trace.shrink()


def note_file(path: str) -> None:
    if trace := current.get():
        trace.files.add(path)


def note_whole(path: str) -> None:
    if trace := current.get():
        trace.files.add(path)
        trace.look_into(path, EVERY_BODY)


def note(*keys: Hashable) -> None:
    if trace := current.get():
        trace.keys.update(keys)


def words_in(data: bytes) -> list[bytes]:
    """As the index splits a text."""
    return _WORD.findall(data.lower())
