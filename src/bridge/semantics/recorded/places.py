"""Which symbols a recorded place belongs to, and where a recorded call is written."""

import re

from bridge.index.document import Document, Entity
from bridge.index.recordings.runs import TOP_LEVEL, RanPlace
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.recorded.bodies import is_function

_END_OF_CALL = re.compile(r"[\s,\w.*]*\)?;?")


def function_at(document: Document, place: RanPlace) -> Entity | None:
    """The one that is the place itself, rather than a function around a lambda."""
    if place.column:
        return None
    start, end = document.line_span(place.line)
    own = [one for one in document.named(place.name) if is_function(one)]
    return next(
        (one for one in reversed(own) if any(p.start <= end and start < p.end for p in one.declaration.parts)), None
    )


def symbols_at(document: Document, place: RanPlace) -> list[Entity]:
    """The functions of which it is a part, from the innermost out, with the symbols around those."""
    if place.name == TOP_LEVEL or not place.line:
        return []
    if not (function := function_at(document, place)):
        function = _around_point(document, place) if place.column else _around_line(document, place.line)
    return [function, *(one for one in document.around(function.part.offset) if one != function)] if function else []


def site_at(document: Document, position: tuple[int, int, int, int], callee: Entity, *, by_name: bool) -> int | None:
    """The offset of the called name, or else of the start of what is called. `by_name` is for what syntax can run."""
    line, column, last_line, last_column = position
    if not last_column:
        return _site_on_line(document, line, callee, by_name=by_name)
    start, end = document.line_span(line)[0] + column, document.line_span(last_line)[0] + last_column
    if not start < end <= document.size:
        return None
    if document.text(word := document.word_start(end), end) == callee.name:
        return word
    if call := document.call_ending_at(end):
        return call.offset if call.name == callee.name or not by_name else None
    return start if document.text(end - 1, end) == ")" and not by_name else None


def call_site(document: Document, offset: int, callee: Entity) -> Occurrence:
    name = document.word_at(offset)
    is_read = callee.kind == "property" and document.role_at(offset, name) != "write"
    return Occurrence(document, offset, name, "call" if callee.kind != "property" else "read" if is_read else "write")


def _site_on_line(document: Document, line: int, callee: Entity, *, by_name: bool) -> int | None:
    """Before 3.11 Python gives no columns."""
    start, end = document.line_span(line)
    calls = document.calls_between(start, end)
    named = [one for one in document.offsets_between(callee.name, start, end) if not document.is_prose(one)]
    if named := [one for one in named if not document.declared_at(one)]:
        return None if named[1:] else named[0]
    return calls[0].offset if len(calls) == 1 and not by_name else None


def _around_point(document: Document, place: RanPlace) -> Entity | None:
    """A function's name and a semicolon after it, or the call around a test's body, belong to the code around."""
    offset = document.offset(place.line, place.column)
    for one in filter(is_function, document.around(offset)):
        rest = document.text(offset, one.part.end)
        if one.is_title:
            is_own = offset >= one.declaration.body and not _END_OF_CALL.fullmatch(rest)
        else:
            is_own = one.name == place.name or (offset > one.part.offset and rest != ";")
        if is_own:
            return one
    return None


def _around_line(document: Document, line: int) -> Entity | None:
    start, end = document.line_span(line)
    first = end - len(document.near(start)[start:end].lstrip())
    around = (one for at in (first, end - 1) for one in document.around(at) if one.declaration.body <= at)
    return next(filter(is_function, around), None)
