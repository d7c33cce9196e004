"""Where a receiver or a name comes from, for types that no server knows because their code is not here."""

from collections.abc import Iterable

from bridge.base.source import Place
from bridge.index.assignments import assigned_at
from bridge.index.brackets import open_brackets
from bridge.index.document import Document, Entity
from bridge.index.modules import components
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_SMALL_FUNCTION_LINES = 8

Stretch = tuple[Document, int, int]


class Origins:
    def __init__(self, reader: Reader, binder: Binder) -> None:
        self._reader = reader
        self._binder = binder

    async def of_receivers(self, sites: Iterable[Occurrence]) -> dict[Occurrence, str]:
        """The code that makes each receiver: its last word, that word's declaration, and a factory called there."""
        named = {site: r for site in sites if (r := site.receiver) and r.word and r.offset >= 0}
        places = {site: site.document.place(receiver.offset) for site, receiver in named.items()}
        bindings = await self._binder.bind(places.values())
        declared = {binding: self._declarations(binding) async for binding in paced(set(bindings.values()))}
        made = {s: self._maker(*s) for own in declared.values() for s in own}
        makers = await self._binder.bind(filter(None, made.values()))
        texts: dict[Occurrence, str] = {}
        async for site, receiver in paced(named.items()):
            own = declared[bindings[places[site]]]
            factories = [one for s in own if (place := made[s]) for one in makers[place].symbols if one.is_callable]
            stretches = [*own, *map(_stretch_of, factories)]
            if receiver.is_call:  # `createClient(Service).call()` and `Service.newStub().call()`
                start = site.document.word_start(max(receiver.offset - 1, 0))
                stretches.append((site.document, start, site.offset))
            texts[site] = "\n".join([receiver.word, *(document.text(a, b) for document, a, b in stretches)])
        return texts

    def _declarations(self, binding: Binding) -> list[Stretch]:
        stretches = [_stretch_of(one) for one in binding.symbols if not one.is_file]
        for place in binding.local:
            if place.path in self._reader.snapshot.entries:
                document = self._reader.document(place.path)
                offset = document.offset(place.line, place.column)
                stretches.append(_parameter(document, offset) or _statement(document, offset))
        return stretches

    def _maker(self, document: Document, start: int, end: int) -> Place | None:
        """The first call on the right of an assignment."""
        value = document.near(start, end).find(b"=", start, end)
        calls = document.calls_between(value, end) if value >= 0 else []
        return document.place(calls[0].offset) if calls else None


def _stretch_of(one: Entity) -> Stretch:
    declaration, document = one.declaration, one.document
    if one.is_type:
        return document, one.part.offset, one.part.offset + len(one.name.encode())
    if declaration.end_line == declaration.line:
        return _statement(document, one.part.offset)
    is_small = document.text(one.part.offset, one.part.end - 1).count("\n") < _SMALL_FUNCTION_LINES
    return document, one.part.start, one.part.end if is_small else max(declaration.body, one.part.offset)


def _parameter(document: Document, offset: int) -> Stretch | None:
    """One alone, since its neighbours have other types."""
    function, data = document.enclosing(offset), document.near(offset)
    start, end = function.part.offset, function.declaration.body
    if not (function.is_callable and start < offset < end):
        return None
    after = data.find(b",", offset, end)
    return document, max(start, data.rfind(b",", start, offset)), after if after >= 0 else end


def _statement(document: Document, offset: int) -> Stretch:
    """From the start of a name's line, where its type may stand, to the end of what it is given."""
    (start, end), value = document.line_span(document.line_of(offset)), assigned_at(document, offset)
    return document, start, max(end, value.end if value else end)


def module_of(site: Occurrence) -> str | None:
    """What the file imports the name from, or the name that qualifies it. None if it imports neither."""
    document, receiver = site.document, site.receiver
    word = receiver.word if receiver else site.name
    alias = next((each for each in document.facts.aliases if each.name == word), None)
    for each in document.facts.imports:
        is_aliased = alias and document.line_of(alias.offset) == document.line_of(max(each.offset, each.module_offset))
        if word == each.name or is_aliased or (not each.name and word in components(each.module)[-1:]):
            return f"{each.module}.{each.name}" if receiver and each.name.isidentifier() else each.module
    return None


def built_around(document: Document, offset: int) -> str:
    """The name before the innermost open bracket: a function's, or a type's as in Go's `Note{Text: …}`."""
    at, call = next(open_brackets(document, offset), -1), next(document.calls_around(offset), None)
    return call.name if call and call.opens == at else document.word_at(document.word_start(at)) if at >= 0 else ""
