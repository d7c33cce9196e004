"""A call of a variable that has the symbol's name. That it binds to the variable proves nothing of what that holds."""

from bridge.binding.judge import Case
from bridge.reading.reader import Reader


def is_held(reader: Reader, case: Case) -> bool:
    """Whether a call goes through a parameter, a variable or a field, which code may have set to the symbol."""
    target, site, binding = case
    if site.role != "call" or site.name != target.name or not (target.is_callable or target.is_type):
        return False
    if any(one.kind in ("variable", "constant", "field") for one in binding.symbols):
        return True
    # A module lands at the start of its file.
    return any(reader.document(place.path).offset(place.line, place.column) for place in binding.local)
