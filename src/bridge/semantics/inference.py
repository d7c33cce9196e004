"""Whether an edit inside functions can change what a server says of other files."""

import re
from collections.abc import Iterator
from typing import Literal

from bridge.base.records import Gap
from bridge.base.source import Source
from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot
from bridge.languages.language import Language
from bridge.languages.registry import language_at
from bridge.semantics.objections import diagnose
from bridge.semantics.servers import Servers

_REACHES_OUT = re.compile(rb"\b(?:global|yield)\b")


async def types_checked(
    servers: Servers, snapshot: Snapshot, document: Document
) -> Literal["none", "declared", "inferred"]:
    """A server that does not say is taken to infer, which leaves nothing out."""
    path, probe = document.path, language_at(snapshot, document.path).inference_probe
    reply = (await diagnose(servers, snapshot, [path], {path: Source(path, probe.encode())}))[path] if probe else None
    if reply is None or isinstance(reply, Gap):
        return "inferred"
    lines, last = {one.line for one in reply if one.severity == "error"}, probe.count("\n")
    return "inferred" if last in lines else "declared" if last - 1 in lines else "none"


def hidden_edits(language: Language, old: Document, new: Document) -> list[Entity] | None:
    """The edited functions, if nothing else differs and only their results could show in another file."""
    if not language.hides_bodies or any(one.facts.has_errors or one.facts.refused for one in (old, new)):
        return None
    before, after = _functions(old), _functions(new)
    if list(_between(old, before)) != list(_between(new, after)):
        return None
    edited = [pair for pair in zip(before, after, strict=True) if _body(pair[0]) != _body(pair[1])]
    return None if any(_shows(language, one) for pair in edited for one in pair) else [one for _, one in edited]


def _functions(document: Document) -> list[Entity]:
    found: list[Entity] = []
    for one in document.entities():
        if (one.is_callable or one.kind == "property") and not (found and one.part.start < found[-1].part.end):
            found.append(one)
    return found


def _between(document: Document, functions: list[Entity]) -> Iterator[bytes]:
    start = 0
    for one in functions:
        yield document.data[start : one.declaration.body]
        start = one.part.end
    yield document.data[start:]


def _body(function: Entity) -> bytes:
    return function.document.data[function.declaration.body : function.part.end]


def _shows(language: Language, function: Entity) -> bool:
    """Whether it assigns to a member or a global that may take its type from that, or is a generator."""
    document, parameters = function.document, function.declaration.parameters
    own = {*language.self_names, *(parameters.names[:1] if parameters and function.is_member else ())}
    offsets = (*document.facts.assigned, *document.facts.writes)
    members = (at for at in offsets if function.holds(at) and document.data.endswith(b".", 0, at))
    receivers = {document.word_at(document.word_start(at - 1)) for at in members}
    sets_member = receivers if language.hooks.keys_are_members else receivers & own
    return bool(sets_member or _REACHES_OUT.search(_body(function)))
