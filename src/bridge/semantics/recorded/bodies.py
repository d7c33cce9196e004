"""Which code runs only when a function is called, and whether an edit keeps to such code."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bridge.index.document import Document, Entity

_Span = tuple[int, int]
_YIELD = re.compile(rb"\byield\b")


class EditedBodies(NamedTuple):
    changed: frozenset[str]
    """The ids of the functions whose own bodies differ."""
    added: frozenset[str]
    """Those of new functions at the top level, under names that the file did not have."""


def is_function(entity: Entity) -> bool:
    return entity.is_callable or entity.kind == "property"


def body_of(entity: Entity) -> _Span | None:
    """None for what is no function or has no body, and where a call around it has more arguments, which run at once."""
    declaration, part = entity.declaration, entity.part
    if not is_function(entity) or declaration.body >= part.end:
        return None
    around = next(entity.document.calls_around(declaration.body), None)
    if around and around.offset >= part.start and not entity.is_title:
        return None
    # A docstring can be read without a call.
    return max(declaration.body, declaration.doc[1] if declaration.doc else 0), part.end


def edited_bodies(old: Document, new: Document) -> EditedBodies | None:
    """None where anything else differs: an import, a constant, a class, a decorator, a signature or a new method."""
    if new.facts.has_errors or new.facts.refused or old.facts.has_errors or old.facts.refused:
        return None
    added = [one for one in new.entities() if _is_new_helper(one, old)]
    before, after = _bodies(old), _bodies(new)
    gaps = [(one.part.start, one.part.end) for one in added]
    if _outline(old, before.values(), ()) != _outline(new, after.values(), gaps):
        return None
    own_before, own_after = _own_texts(old, before), _own_texts(new, after)
    changed = frozenset(name for name, text in own_before.items() if own_after.get(name) != text)
    # A generator's body does not run when it is called.
    if any(_yields(own_before[name]) != _yields(own_after[name]) for name in changed if name in own_after):
        return None
    return EditedBodies(changed, frozenset(one.id for one in added))


def _is_new_helper(entity: Entity, old: Document) -> bool:
    is_plain = entity.kind == "function" and not (entity.qualifier or entity.declaration.decorators or entity.is_title)
    is_special = entity.name.startswith("__") or entity.document.test
    return is_plain and not is_special and not any(True for _ in old.offsets_of(entity.name)) and bool(body_of(entity))


def _bodies(document: Document) -> dict[str, _Span]:
    return {one.id: span for one in document.entities() if (span := body_of(one))}


def _outline(document: Document, bodies: Iterable[_Span], gaps: Iterable[_Span]) -> list[bytes]:
    """Its lines outside the bodies, less comments and blank lines. A string of several lines is kept as it is."""
    prose = list(zip(document.facts.prose[::2], document.facts.prose[1::2], strict=True))
    comments = [span for span in prose if _is_remark(document, span)]
    holes = sorted([*bodies, *gaps, *comments])
    text = _without(document.data, (0, document.size), holes)
    long = (span for span in prose if b"\n" in document.data[slice(*span)])
    strings = [document.data[start:end] for start, end in long if not any(a <= start < b for a, b in holes)]
    return [*filter(None, map(bytes.rstrip, text.split(b"\n"))), *strings]


def _is_remark(document: Document, span: _Span) -> bool:
    """A comment with `@` may instruct a tool, as `@jest-environment` does."""
    return document.is_comment(span[0]) and not re.search(rb"@[\w]+-|@jsx", document.data[slice(*span)])


def _own_texts(document: Document, bodies: dict[str, _Span]) -> dict[str, bytes]:
    """Each body without the bodies in it."""
    spans = sorted(bodies.values())
    return {
        name: _without(document.data, body, [one for one in spans if body[0] < one[0] < body[1]])
        for name, body in bodies.items()
    }


def _without(data: bytes, span: _Span, holes: list[_Span]) -> bytes:
    pieces: list[bytes] = []
    start, end = span
    for hole_start, hole_end in [*holes, (end, end)]:
        pieces.append(data[start:hole_start])
        start = max(start, hole_end)
    return b"".join(pieces)


def _yields(text: bytes) -> bool:
    return bool(_YIELD.search(text))
