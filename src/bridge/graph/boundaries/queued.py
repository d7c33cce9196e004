"""Calls that are asked for rather than made: `send_mail.delay(…)`, `queue.enqueue(send_mail)`, `invoke("greet")`."""

import re
from collections.abc import Sequence

from bridge.graph.boundaries.boundary import Crossing, WantedEnds, guess
from bridge.graph.boundaries.exports import Export, last_word
from bridge.graph.boundaries.origins import built_around
from bridge.index.document import Document, Entity
from bridge.index.modules import components, module_path
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.syntax.exports import Convention

_MEMBER = re.compile(rb"\s*\.\s*(\w+)")
_KEY = re.compile(rb"""(\w+)['"]\s*:\s*$""")
_ARGUMENT_END = re.compile(rb"\s*[,)]")
_QUOTES = (b"'", b'"', b"`")


async def by_object(
    binder: Binder, convention: Convention, target: Entity, sites: Sequence[Occurrence]
) -> list[Crossing]:
    queued = [site for site in sites if _is_queued(convention, site)]
    bindings = await binder.bind(site.place for site in queued)
    found: list[Crossing] = []
    for site in queued:
        binding = bindings[site.place]
        if target in binding.symbols:
            found.append(Crossing(site, target, convention.through, is_call=True))
        elif binding.gap or binding.unbound:
            found.append(guess(site, target, convention.through, binding)._replace(is_call=True))
    return found


def _is_queued(convention: Convention, site: Occurrence) -> bool:
    document, end = site.document, site.offset + len(site.name.encode())
    if member := _MEMBER.match(document.near(end), end):
        return member[1].decode() in convention.senders and bool(document.call_at(member.start(1)))
    is_argument = convention.takers and _ARGUMENT_END.match(document.near(end), end)
    return bool(is_argument) and built_around(document, site.offset) in convention.takers


async def by_string(reader: Reader, convention: Convention, export: Export, wanted: WantedEnds) -> list[Crossing]:
    last, snapshot = last_word(export.name), reader.snapshot
    paths = (path for path in snapshot.holding(last) if snapshot.family_of(path) in convention.users) if last else ()
    documents = [reader.document(path) async for path in paced(paths) if wanted.admits_path(path)]
    return [
        Crossing(Occurrence(document, offset, last, "call"), export.entity, convention.through)
        async for document in paced(documents)
        for offset in document.offsets_of(last)
        if document.prose_kind(offset) == "string" and wanted.admits(document, offset)
        if _asks_for(convention, export, document, offset + len(last.encode()))
    ]


def _asks_for(convention: Convention, export: Export, document: Document, end: int) -> bool:
    """Whether the string that ends at an offset is the export's name, in a place where that runs it."""
    data = document.near(end)
    start = data.rfind(data[end : end + 1], document.line_span(document.line_of(end))[0], end)
    if data[end : end + 1] not in _QUOTES or start < 0:
        return False
    text = document.text(start + 1, end)
    if convention.dotted and not export.is_renamed:
        whole = ".".join([*components(module_path(export.entity.path)), export.name])
        if "." not in text or not f".{whole}".endswith(f".{text}"):
            return False
    elif text != export.name:
        return False
    key = _KEY.search(data, document.line_span(max(document.line_of(start) - 1, 1))[0], start)
    return (key and key[1].decode() in convention.keys) or built_around(document, start) in convention.askers
