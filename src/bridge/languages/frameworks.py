"""The tables of frameworks.toml."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from bridge.index.document import Document


class Habits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Of the frameworks of one language."""

    injection_words: tuple[str, ...] = ()
    provider_marks: frozenset[str] = frozenset()


_NONE = Habits()


def habits_of(language: str) -> Habits:
    return _tables().get(language, _NONE)


def may_inject(document: Document) -> bool:
    """No other file is parsed for injection."""
    return any(word.encode() in document.data for word in habits_of(document.language).injection_words)


@cache
def _tables() -> dict[str, Habits]:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=dict[str, Habits])
