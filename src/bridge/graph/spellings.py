"""The other words that frameworks make of a name: `unitPrice`, `price__gt`, `clean_price`, `findByPrice`."""

import re
from collections.abc import Iterator
from typing import Literal

from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot, per_snapshot

Likeness = Literal["same", "twin", "lookup", "accessor", "longer"]
"""A `twin` has the same words in another style. A `longer` name has them among others."""

_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
# What a generated accessor adds to a field's name.
_GLUE = frozenset(
    {"get", "set", "is", "has", "with", "add", "remove", "clear", "id", "ids", "display", "next", "previous", "by"}
)


def parts_of(name: str) -> list[str]:
    return [part.lower() for part in _PART.findall(name)]


def twins_of(name: str) -> set[str]:
    first, *rest = parts_of(name) or [name]
    styles = ("_".join([first, *rest]), "-".join([first, *rest]), first + "".join(map(str.title, rest)))
    return set(styles if rest else ()) - {name}


def likeness(name: str, word: str) -> Likeness | None:
    """Of a word that is longer than the name."""
    if "__" in word.strip("_"):
        return "lookup" if {name, f"{name}_id"}.intersection(word.split("__")) else None
    own, others = parts_of(name), parts_of(word)
    for start in range(len(others) - len(own) + 1 if len(others) > len(own) > 0 else 0):
        if others[start : start + len(own)] == own:
            return "accessor" if _GLUE.issuperset(others[:start] + others[start + len(own) :]) else "longer"
    return None


def is_hook_for(name: str, method: Entity) -> bool:
    """Whether a method is named as frameworks name what they run for a field, or work out from its name."""
    own, others = parts_of(name), parts_of(method.name)
    is_bodiless = method.declaration.body >= method.part.end
    return (others[1:] == own and bool(method.parent)) or (is_bodiless and "by" in others[: others.index(own[0])])


@per_snapshot
def files_with_longer(snapshot: Snapshot, name: str) -> set[str]:
    """The source files that may have a word built from a name."""
    words, parts = _words(snapshot), parts_of(name)
    spelled = {"_".join(parts), "".join(parts)} if parts else set[str]()
    longer = (word for text in spelled for word in words if text in word and text != word)
    return {path for word in longer for path in snapshot.holding(word)}


def longer_in(document: Document, name: str) -> Iterator[tuple[int, str]]:
    start = 0
    for found in document.matches(re.compile("_?".join(parts_of(name)).encode(), re.IGNORECASE)):
        if found.start() < start:
            continue
        data = found.string
        first = found.start()
        while first and (data[first - 1 : first].isalnum() or data[first - 1] == ord("_")):
            first -= 1
        word = re.match(rb"\w*", data[first : found.end() + 200])
        start = max(found.end(), found.start() + 1, first + len(word[0] if word else b""))
        yield first, data[first:start].decode()


@per_snapshot
def _words(snapshot: Snapshot) -> list[str]:
    return snapshot.words()
