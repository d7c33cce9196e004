"""Clients that read a field which a route's response no longer has.

No type crosses HTTP, so this goes by names: of a field that left a type which a handler names, or of a key that left
the handler's own text, read after a request to that handler.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.features.check.comparison import Comparison, Finding
from bridge.features.check.removals import fate_of, gone_symbols
from bridge.graph.http.routes.models import wire_aliases
from bridge.graph.http.routes.reverse import declared_for
from bridge.graph.http.routes.table import route_families
from bridge.graph.relations import CALLS
from bridge.index.document import Entity
from bridge.index.quoting import QUOTES
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.changes.versions import text_of
from bridge.semantics.reader import Reader

_KEY = re.compile(rb"""[{,]\s*["']?(\w+)["']?\s*:""")


class _Loss(NamedTuple):
    name: str
    cause: Entity
    message: str
    is_declared: bool
    """The handler declares the type that lost it."""


async def field_findings(comparison: Comparison) -> list[Finding]:
    before = comparison.before
    losses = _losses(comparison)
    routes = await declared_for(before.requests.routes, losses)
    findings: list[Finding] = []
    for delivery, handler, confidence in await before.requests.handlers(await before.requests.to(routes)):
        if handler in losses and (request := comparison.site_now(before.requests.site(delivery.sent))):
            sent = (await comparison.now.requests.traffic()).sent
            others = [one.offset for one in sent if one.path == request.document.path and one.offset > request.offset]
            for start, distance in await _with_callers(comparison, request):
                for loss in losses[handler]:
                    for read in _reads(comparison.now.reader, start, loss.name, handler):
                        is_next = not distance and not any(offset < read.offset for offset in others)
                        is_sure = (
                            is_next and loss.is_declared and confidence != "possible" and _is_of_reply(read, start)
                        )
                        message = f"{loss.message}, so the response of {delivery.destination.pattern.text} lacks it"
                        findings.append(Finding(read.document, read.offset, "field", message, loss.cause, is_sure))
    return findings


def _losses(comparison: Comparison) -> dict[Entity, list[_Loss]]:
    """By function that may be a handler."""
    reader = comparison.before.reader
    fields = [one for one in gone_symbols(comparison) if one.kind == "field" and one.parent and not one.is_assigned]
    keys = [(old, _keys(old) - _words(new)) for old, new in comparison.kept() if old.is_callable and not old.is_test]
    if not (fields or any(own for _, own in keys)) or not route_families(reader.snapshot):
        return {}
    losses = {
        old: [_Loss(key, old, f"the key {key} is gone", is_declared=False) for key in sorted(own)]
        for old, own in keys
        if own
    }
    for field in fields:
        name = next(iter(wire_aliases(field)), field.name)
        for function, is_declared in _functions_naming(comparison, field, name):
            losses.setdefault(function, []).append(_Loss(name, field, fate_of(comparison, field), is_declared))
    return losses


def _keys(function: Entity) -> set[str]:
    return {key.decode() for key in _KEY.findall(function.document.data[function.declaration.body : function.part.end])}


def _words(one: Entity) -> set[str]:
    return {word.decode() for word in re.findall(rb"\w+", text_of(one))}


def _functions_naming(comparison: Comparison, field: Entity, name: str) -> Iterator[tuple[Entity, bool]]:
    """Those that name the field's type, or a type that holds or extends it, unless that has the name today."""
    reader = comparison.before.reader
    level, seen = [field.parent] if field.parent else [], set[Entity]()
    while level:
        holders: list[Entity] = []
        for one in (one for one in level if one not in seen):
            seen.add(one)
            if (today := comparison.successor(one)) and name in _words(today):
                continue
            for document in map(
                reader.document, reader.snapshot.holding(one.name, reader.snapshot.family_of(one.path))
            ):
                for offset in (at for at in document.offsets_of(one.name) if not document.prose_kind(at)):
                    user = document.enclosing(offset)
                    if user.is_type:
                        holders.append(user)
                    # A parameter's type is that of the request.
                    elif user.is_callable and not user.part.offset < offset < user.declaration.result:
                        yield user, offset < user.declaration.body
        level = holders


async def _with_callers(comparison: Comparison, request: Occurrence) -> list[tuple[Occurrence, int]]:
    """A request, and the calls that may get its response from the function that sends it."""
    found, level = [(request, 0)], [request.caller]
    seen, distance = set[Entity](), 0
    while wrappers := {one: None for one in level if one.is_callable and not one.is_test_case and one not in seen}:
        seen.update(wrappers)
        distance += 1
        incoming = await comparison.now.graph.incoming(wrappers, CALLS)
        sites = [edge.written for own in incoming.values() for edge in own.edges if edge.confidence != "possible"]
        found += [(site, distance) for site in sites]
        level = [site.caller for site in sites]
    return found


def _reads(reader: Reader, start: Occurrence, name: str, handler: Entity) -> Iterator[Occurrence]:
    """`.name` and `["name"]`. A client in another language may hand the response to any function of its file."""
    document = start.document
    is_foreign = reader.snapshot.family_of(document.path) != reader.snapshot.family_of(handler.path)
    for offset in document.offsets_of(name):
        is_key = document.data[offset - 1 : offset] in QUOTES and document.data[offset - 2 : offset - 1] == b"["
        is_member = document.data[offset - 1 : offset] == b"." and document.role_at(offset, name) == "read"
        is_near = is_foreign or (offset > start.offset and start.caller.holds(offset))
        if is_near and (is_member or is_key):
            yield Occurrence(document, offset, name, "read")


def _is_of_reply(read: Occurrence, request: Occurrence) -> bool:
    """It is read from a variable that the function first names in or after the request's statement."""
    document, function = read.document, request.caller
    if read.offset < request.offset or read.caller != function:
        return False
    start = document.line_span(request.place.line)[0]
    chain = re.search(
        rb"([\w$]+)[\w$.?!()\[\]\"']*$", document.data[document.line_span(read.place.line)[0] : read.offset]
    )
    earlier = document.data[function.part.start : start]
    return (
        bool(chain) and not re.search(rb"\b%b\b" % re.escape(chain[1]), earlier) and chain[1] not in (b"this", b"self")
    )
