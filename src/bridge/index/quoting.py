"""How a symbol's name reads inside a string."""

import re
from collections.abc import Iterable

from bridge.index.document import Entity
from bridge.index.modules import module_stem

QUOTES = b"\"'`"


def quotable_names(entities: Iterable[Entity]) -> dict[str, set[str]]:
    """Each name, with the words that may qualify it: its class and its module."""
    names: dict[str, set[str]] = {}
    for entity in entities:
        is_unsaid = entity.kind == "constructor" or entity.name.startswith("__") or " " in entity.name
        if not (is_unsaid or entity.is_file):
            names.setdefault(entity.name, set()).add(home_of(entity))
    return names


def home_of(entity: Entity) -> str:
    """The word before its name in a path: that of its class or its module."""
    return entity.qualifier.rpartition(".")[2] or module_stem(entity.path)


def is_one_word(name: str) -> bool:
    """Such a name stands in many texts that do not mean the symbol."""
    return name.isalpha() and (name.islower() or name.istitle() or name.isupper())


def is_qualified(before: bytes, qualifiers: set[str]) -> bool:
    word = re.search(rb"(\w+)(?:\.|::?|#|/)$", before[-80:])
    return bool(word) and word[1].decode() in qualifiers
