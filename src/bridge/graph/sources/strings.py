"""Strings by which code finds a symbol in order to run it: its dotted path, or its name passed to `getattr`.

For a symbol that no code names, also a template or generated code that is held in a string.
"""

import re
from collections.abc import Iterable

from bridge.binding.occurrences import Occurrence
from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.quoting import QUOTES, is_qualified, quotable_names
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader

_LOOKUP = re.compile(rb"(?:getattr|methodcaller|attrgetter|getMethod|MethodByName|send)\([^\n]*$")
_STAND_IN = re.compile(rb"patch|setattr|mock|spy", re.IGNORECASE)


class StringSource(EdgeSource):
    kinds = frozenset({"string"})

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        scope = inquiry.scope
        strings: dict[str, list[Occurrence]] = {}
        edges: list[Edge] = []
        for target in inquiry.targets:
            # Within a part of the tree there is no telling whether code names it elsewhere.
            is_used = bool(scope and not scope.is_whole) or inquiry.is_used(known[target])
            for name, qualifiers in quotable_names([] if target.declaration.local else [target]).items():
                if name not in strings:
                    paths = (
                        path for path in self._reader.snapshot.holding(name) if not scope or scope.admits_path(path)
                    )
                    strings[name] = [
                        Occurrence(document, offset, name, "read")
                        async for document in paced(map(self._reader.document, paths))
                        async for offset in paced(document.offsets_of(name))
                        if document.prose_kind(offset) == "string" and (not scope or scope.admits_at(document, offset))
                    ]
                sites = [site async for site in paced(strings[name]) if _finds(site, qualifiers, is_used=is_used)]
                edges += [Edge(site.caller, target, "string", "possible", site, "string") for site in sites]
        return edges


def _finds(site: Occurrence, qualifiers: set[str], *, is_used: bool) -> bool:
    data, end = site.document.data, site.offset + len(site.name.encode())
    before, after = data[max(site.offset - 200, 0) : site.offset].rpartition(b"\n")[2], data[end : end + 1]
    is_whole = after in QUOTES and before[-1:] in QUOTES
    is_found = (is_whole and _LOOKUP.search(before)) or (after in QUOTES and is_qualified(before, qualifiers))
    is_code = not is_used and (is_whole or before[-1:] in b".|" or after == b"(")
    return bool(is_found or is_code) and not _STAND_IN.search(before)
