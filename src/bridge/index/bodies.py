"""An edit that stays inside the bodies of functions: what it touches, and where it moves the rest of the file."""

from bisect import bisect_right
from collections.abc import Hashable
from typing import NamedTuple

from bridge.index.document import Document, whole_word
from bridge.index.tracing import Footprint, Probe

# Beyond it a file may pass a limit on size.
_LARGEST_BYTES = 400_000


class _Changed(NamedTuple):
    number: int
    old: tuple[int, int]
    new: tuple[int, int]


class BodyEdit:
    def __init__(self, old: Document, new: Document, changed: list[_Changed]) -> None:
        self.old = old
        self.new = new
        self._changed = changed
        self._bodies = sum(1 << one.number for one in changed)
        self._text = b"\n".join(old.data[slice(*one.old)] + new.data[slice(*one.new)] for one in changed)
        self._finds: dict[str | Probe, bool] = {}

    def touches(self, trace: Footprint) -> bool:
        path = self.old.path
        return bool(self._bodies & trace.bodies.get(path, 0)) or any(map(self._is_found, trace.sought.get(path, ())))

    def offset(self, old: int) -> int | None:
        """Where it is now. None inside a body that changed."""
        for one in reversed(self._changed):
            if old >= one.old[0]:
                return old + one.new[1] - one.old[1] if old >= one.old[1] else None
        return old

    def line(self, old: int) -> int | None:
        start = self.offset(self.old.line_span(old)[0])
        return None if start is None else self.new.line_of(start)

    def _is_found(self, sought: str | Probe) -> bool:
        if sought not in self._finds:
            if isinstance(sought, str):
                found = bool(sought and sought.encode() in self._text and whole_word(sought).search(self._text))
            else:
                found = self.old.probe(*sought) != self.new.probe(*sought)
            self._finds[sought] = found
        return self._finds[sought]


def body_edit(old: Document | None, new: Document | None) -> BodyEdit | None:
    """None where anything else differs, or the syntax leaves a doubt."""
    if not (old and new and _is_plain(old) and _is_plain(new) and _outline(old) == _outline(new)):
        return None
    pairs = enumerate(zip(zip(*old.bodies, strict=True), zip(*new.bodies, strict=True), strict=True))
    changed = [_Changed(number, a, b) for number, (a, b) in pairs if old.data[slice(*a)] != new.data[slice(*b)]]
    return BodyEdit(old, new, changed)


def _is_plain(document: Document) -> bool:
    facts = document.facts
    return not (facts.has_errors or facts.refused or document.is_minified or document.size > _LARGEST_BYTES)


def _outline(document: Document) -> list[Hashable]:
    """All that may be read without looking into a body, less where it stands."""
    facts, (starts, ends) = document.facts, document.bodies

    def body(offset: int) -> int:
        return bisect_right(starts, offset) + bisect_right(ends, offset)

    return [
        (document.language, document.test, document.reencoded),
        *(document.data[start:end] for start, end in zip([0, *ends], [*starts, document.size], strict=True)),
        *(
            (one.qualified, one.kind, one.signature, one.parameters, one.decorators, bool(one.doc), one.test_role)
            for one in facts.declarations
        ),
        *((one.local, one.stub, *(body(part.offset) for part in one.parts)) for one in facts.declarations),
        *((one.module, one.name, body(one.module_offset)) for one in facts.imports),
        *((one.name, one.target, body(one.offset)) for one in facts.aliases),
        *((one.child, one.base) for one in facts.inheritances),
    ]
