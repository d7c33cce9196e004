"""The visitor pattern: `getattr(visitor, "visit_" + type(node).__name__)(node)` gives each method its own class."""

import re

from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.binding.computed import templates_in
from bridge.semantics.reader import Reader

_CLASS_NAME = re.compile(r"__name__|\.name\b|_name\b")
_PREFIXED = re.compile(r"(_*[a-z]+_?)([A-Za-z]\w*)")


def visited_by(reader: Reader, method: Entity) -> Entity | None:
    """The one class that the rest of a method's name names, if code joins its first word to a class's name."""
    parts = _PREFIXED.fullmatch(method.name) if method.is_member else None
    classes = [one for one in reader.named(parts[2], method.path) if one.kind == "class"] if parts else []
    classes = [one for one in classes if not one.is_test] or classes
    return classes[0] if parts and len(classes) == 1 and _is_joined(reader.snapshot, parts[1]) else None


@per_snapshot
def _is_joined(snapshot: Snapshot, prefix: str) -> bool:
    documents = map(snapshot.document, snapshot.holding(prefix))
    lines = (one.line(form.line) for one in documents for form in templates_in(one) if form.head == prefix)
    return any(map(_CLASS_NAME.search, lines))
