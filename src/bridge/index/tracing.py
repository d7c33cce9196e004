"""Notes what some work reads of a snapshot, so that its result can be kept until one of those things changes."""

import re
from collections import defaultdict
from collections.abc import Callable, Generator, Hashable, Mapping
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
    bodies: set[tuple[str, int]] = field(default_factory=set[tuple[str, int]])
    """Of the `files`, the bodies of functions that were looked into, by their number. `EVERY_BODY` is for all."""
    sought: defaultdict[str, set[str | Probe]] = field(default_factory=lambda: defaultdict(set))
    """What each of the `files` was searched for: whole words, and the questions that `Document.probe` was asked."""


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


@dataclass(eq=False, slots=True)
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


def note_file(path: str) -> None:
    if trace := current.get():
        trace.files.add(path)


def note_whole(path: str) -> None:
    if trace := current.get():
        trace.files.add(path)
        trace.bodies.add((path, EVERY_BODY))


def note(*keys: Hashable) -> None:
    if trace := current.get():
        trace.keys.update(keys)


def words_in(data: bytes) -> list[bytes]:
    """As the index splits a text."""
    return _WORD.findall(data.lower())
