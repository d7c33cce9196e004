"""Sites by the captures of a language's details query."""

from collections.abc import Iterable, Iterator

from bridge.index.document import Document, Entity
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.occurrences import Occurrence


def captured(document: Document, capture: str, start: int, end: int) -> Iterator[Occurrence]:
    for first, last in document.spans_of(capture):
        if start <= first < end:
            name = document.text(first, last)
            role = document.role_at(first, name)
            yield Occurrence(document, first, name, "read" if role in ("prose", "declaration") else role)


def innermost(document: Document, capture: str, offset: int) -> tuple[int, int]:
    """The span around an offset, or an empty one."""
    return max((span for span in document.spans_of(capture) if span[0] <= offset < span[1]), default=(0, 0))


async def bound_symbols(binder: Binder, sites: Iterable[Occurrence]) -> list[Entity]:
    bindings = await binder.bind(site.place for site in sites)
    return [symbol for binding in bindings.values() for symbol in binding.symbols]
