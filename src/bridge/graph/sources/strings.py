"""Strings by which code finds a symbol in order to run it: its dotted path, or its name passed to `getattr`.

For a symbol that no code names, also a template or generated code that is held in a string.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from bridge.binding.occurrences import Occurrence
from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.quoting import QUOTES, is_qualified, quotable_names
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader
from bridge.reading.scope import Scope

_LOOKUP = re.compile(rb"(?:getattr|methodcaller|attrgetter|getMethod|MethodByName|send)\([^\n]*$")
_STAND_IN = re.compile(rb"patch|setattr|mock|spy", re.IGNORECASE)


class StringSource(EdgeSource):
    kinds = frozenset({"string"})

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        names = {one: quotable_names([one]) for one in inquiry.targets if not one.declaration.local}
        strings = await self._strings({name for own in names.values() for name in own}, inquiry.scope)
        edges: list[Edge] = []
        async for target, own in paced(names.items()):
            # Within a part of the tree, or among namesakes that share their sites, unused code cannot be told.
            is_partial = bool(inquiry.scope and not inquiry.scope.is_whole) or target in inquiry.crowded
            is_used = is_partial or inquiry.is_used(known[target])
            for name, qualifiers in own.items():
                sites = [site async for site in paced(strings[name]) if _finds(site, qualifiers, is_used=is_used)]
                edges += [Edge(site.caller, target, "string", "possible", site, "string") for site in sites]
        return edges

    async def _strings(self, names: set[str], scope: Scope | None) -> dict[str, list[Occurrence]]:
        by_path: defaultdict[str, list[str]] = defaultdict(list)
        async for name in paced(names):
            for path in self._reader.snapshot.holding(name):
                by_path[path].append(name)
        found: dict[str, list[Occurrence]] = {name: [] for name in names}
        async for path in paced(path for path in sorted(by_path) if not scope or scope.admits_path(path)):
            document = self._reader.document(path)
            async for offset, name in paced(document.offsets_of_each(by_path[path])):
                if document.prose_kind(offset) == "string" and (not scope or scope.admits_at(document, offset)):
                    found[name].append(Occurrence(document, offset, name, "read"))
        return found


def _finds(site: Occurrence, qualifiers: set[str], *, is_used: bool) -> bool:
    data, end = site.document.data, site.offset + len(site.name.encode())
    before, after = data[max(site.offset - 200, 0) : site.offset].rpartition(b"\n")[2], data[end : end + 1]
    is_whole = after in QUOTES and before[-1:] in QUOTES
    is_found = (is_whole and _LOOKUP.search(before)) or (after in QUOTES and is_qualified(before, qualifiers))
    is_code = not is_used and (is_whole or before[-1:] in b".|" or after == b"(")
    return bool(is_found or is_code) and not _STAND_IN.search(before)
