"""What a name is given where it is assigned."""

import re
from bisect import bisect_left
from typing import NamedTuple

from bridge.index.document import Document

_GIVES = re.compile(rb"\s*(?:(?P<annotation>:[^=]+?)?:?=|(?P<each>in|of)\b)\s*(?:(?:await|new)\s+)?")
_NAMES = re.compile(rb"(?:[\w$\x80-\xff]+\.)*([\w$\x80-\xff]+)")


class Assigned(NamedTuple):
    start: int
    end: int
    name: str
    """What the value calls last, or else the last name of the dotted name that it starts with. It may be empty."""
    offset: int
    is_call: bool
    is_attribute: bool
    """The whole value is `something.name`."""
    is_annotated: bool
    is_loop: bool
    """The name is given each element of the value."""


def assigned_at(document: Document, offset: int) -> Assigned | None:
    """`offset` is that of the name."""
    names, data = document.facts.assigned, document.near(offset)
    place = bisect_left(names, offset)
    if place == len(names) or names[place] != offset:
        return None
    end = document.facts.value_ends[place]
    end -= data.endswith(b";", 0, end)
    if not (head := _GIVES.match(data, offset + len(document.word_at(offset).encode()), end)):
        return None
    call, dotted, is_loop = document.call_ending_at(end), _NAMES.match(data, head.end(), end), bool(head["each"])
    call = call if call and call.start == head.end() else None
    name, at = (call.name, call.offset) if call else (dotted[1].decode(), dotted.start(1)) if dotted else ("", end)
    is_attribute = bool(dotted and dotted.end() == end and at > head.end() and not is_loop)
    return Assigned(
        head.end(), end, name, at, bool(call) and not is_loop, is_attribute, bool(head["annotation"]), is_loop
    )


def assigned_between(document: Document, start: int, end: int) -> list[int]:
    """The offsets of the names that are assigned to, in order."""
    every = document.facts.writes, document.facts.assigned
    return sorted({at for own in every for at in own[bisect_left(own, start) : bisect_left(own, end)]})


def assignments_to(document: Document, name: str, start: int, end: int) -> list[Assigned | None]:
    """Between two offsets, in order. None stands for one whose value is not known, as in a pattern."""
    inside = assigned_between(document, start, end)
    word, data = name.encode(), document.near(start, end)
    own = (at for at in inside if data.startswith(word, at) and document.word_at(at) == name)
    return [assigned_at(document, at) for at in own]
