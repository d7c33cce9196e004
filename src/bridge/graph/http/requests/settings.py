"""Middleware that a setting names by its module's path."""

from collections.abc import Iterator

from bridge.graph.http.requests.senders import conventions
from bridge.index.document import Entity
from bridge.index.modules import module_stem
from bridge.semantics.reader import Reader


def named_in_settings(reader: Reader, target: Entity) -> Iterator[tuple[str, int]]:
    """Each path and offset where a list of middleware may name it."""
    snapshot = reader.snapshot
    is_named = not target.qualifier and (target.is_type or target.is_callable)
    for path in snapshot.holding(conventions().middleware_setting) if is_named else ():
        if path in snapshot.holding(target.name):
            dotted = f"{module_stem(target.path)}.{target.name}"
            yield from ((path, offset) for offset in reader.document(path).offsets_of(dotted))
