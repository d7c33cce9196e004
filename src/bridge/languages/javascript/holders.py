"""From a call of a field, the compiler leads to the function that the field was given, and not to the field."""

import re

from bridge.index.document import Document, Entity

_GIVES = rb"([^\s=:(]+)\s*=\s*(?:(?://[^\n]*\n|/\*(?:(?!\*/).)*\*/)\s*)*"
_FIELD_HEAD = re.compile(_GIVES, re.DOTALL)
_STORED_FUNCTION = re.compile(_GIVES + rb"(?:(?:async|function)\b|[(<]|[\w$]+\s*=>)", re.DOTALL)


def holder_at(document: Document, offset: int) -> Entity | None:
    """`offset` is the start of the function in `name = () => …`, or that of the name in `this.name = () => …`."""
    if document.declared_at(offset):
        return None
    data, around = document.near(offset), list(document.around(offset))
    if data.endswith(b"this.", 0, offset) and (stored := _STORED_FUNCTION.match(data, offset)):
        owner = next((one for one in around if one.is_type), None)
        members = document.members(owner.declaration.qualified, stored[1].decode()) if owner else ()
    else:
        members = (one for one in around[:1] if one.is_member and _FIELD_HEAD.fullmatch(data, one.part.offset, offset))
    return next(iter(members), None)
