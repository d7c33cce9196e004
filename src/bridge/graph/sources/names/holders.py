"""A call of a variable that has the symbol's name. That it binds to the variable proves nothing of what that holds."""

from bridge.binding.judge import Case
from bridge.binding.occurrences import Occurrence
from bridge.index.assignments import assigned_at
from bridge.reading.reader import Reader


def is_followed(read: Occurrence) -> bool:
    """As in `add = log.add`, where the binder leads from the variable's uses to the symbol."""
    document = read.document
    start = document.line_span(document.line_of(read.offset))[0]
    variable = document.data.find(read.name.encode(), start, read.offset)
    value = assigned_at(document, variable) if variable >= 0 else None
    return bool(value and value.offset == read.offset and value.is_attribute and not value.is_annotated)


def is_held(reader: Reader, case: Case) -> bool:
    """Whether a call goes through a parameter, a variable or a field, which code may have set to the symbol."""
    target, site, binding = case
    if site.role != "call" or site.name != target.name or not (target.is_callable or target.is_type):
        return False
    if any(one.kind in ("variable", "constant", "field") for one in binding.symbols):
        return True
    # A module lands at the start of its file.
    return any(reader.document(place.path).offset(place.line, place.column) for place in binding.local)
