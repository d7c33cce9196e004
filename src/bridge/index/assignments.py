"""What a name is given, as far as the rest of its line shows.

Binding asks this of thousands of places in one batch. Reading a line costs far less than parsing each file again, or
than keeping every assignment in the index.
"""

import re
from typing import NamedTuple

from bridge.index.document import Document

_ASSIGNED = re.compile(
    rb"[\w$\x80-\xff]++(?P<annotation>[ \t]*:[^=\n]+)?[ \t]*:?=[ \t]*(?:new[ \t]+)?"
    rb"(?P<path>(?:[\w$]+\.)*)(?P<name>[\w$]+)"
    rb"(?:(?P<call>\()|(?P<end>[ \t]*;?[ \t]*$))?",
    re.MULTILINE,
)


class Assigned(NamedTuple):
    name: str
    """The last name of the dotted name that the value starts with."""
    offset: int
    is_call: bool
    is_attribute: bool
    """The whole value is `something.name`."""
    is_annotated: bool


def assigned_at(document: Document, offset: int) -> Assigned | None:
    if not (found := _ASSIGNED.match(document.data, offset)):
        return None
    is_attribute = bool(found["path"]) and found["end"] is not None
    name, start = found["name"].decode(), found.start("name")
    return Assigned(name, start, bool(found["call"]), is_attribute, bool(found["annotation"]))
