"""The questions that a server can be asked about places, and how its replies become our records."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import msgspec
from lsprotocol import types
from msgspec.json import Decoder

from bridge.base.analysis import Edit, Question
from bridge.base.source import Place
from bridge.servers import omnisharp_dialect, wire
from bridge.servers.faults import Fault
from bridge.servers.kotlin_dialect import LibraryLog
from bridge.servers.positions import IN_A_LIBRARY, Mapper
from bridge.servers.session import ServerSession

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Places = tuple[Place, ...]

_LOCATIONS: Decoder[list[wire.Location] | wire.Location | None] = Decoder(list[wire.Location] | wire.Location | None)
_ITEMS: Decoder[list[msgspec.Raw] | None] = Decoder(list[msgspec.Raw] | None)
_CALLS: Decoder[list[wire.IncomingCall] | None] = Decoder(list[wire.IncomingCall] | None)
_HOVER: Decoder[wire.Hover | None] = Decoder(wire.Hover | None)
_EDIT: Decoder[wire.WorkspaceEdit | None] = Decoder(wire.WorkspaceEdit | None)
_METHODS: dict[Question, tuple[str, str]] = {
    "definition": (types.TEXT_DOCUMENT_DEFINITION, "definitionProvider"),
    "type_definition": (types.TEXT_DOCUMENT_TYPE_DEFINITION, "typeDefinitionProvider"),
    "references": (types.TEXT_DOCUMENT_REFERENCES, "referencesProvider"),
    "implementations": (types.TEXT_DOCUMENT_IMPLEMENTATION, "implementationProvider"),
    "incoming_calls": (types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, "callHierarchyProvider"),
}


class ServerQuery(Protocol[T_co]):
    """Equal queries share their replies."""

    @property
    def chunk_size(self) -> int:
        """How many places to send at once. Another caller waits for no more than a few chunks."""
        ...

    async def ask(self, session: ServerSession, places: Sequence[Place]) -> Sequence[T_co | Fault]: ...


async def _ask_at(
    session: ServerSession, request: tuple[str, str], places: Sequence[Place], decoder: Decoder[T], **extra: object
) -> list[T | Fault | None]:
    if not session.supports(*request):
        return [session.unsupported(request[0])] * len(places)
    return await session.request(request[0], [session.mapper.params(place) | extra for place in places], decoder)


@dataclass(frozen=True)
class Locate:
    question: Question

    @property
    def chunk_size(self) -> int:
        return 2 if self.searches else 96

    @property
    def searches(self) -> bool:
        """Whether code anywhere may add to a reply."""
        return self.question not in ("definition", "type_definition")

    async def ask(self, session: ServerSession, places: Sequence[Place]) -> list[Places | Fault]:
        if self.question != "definition":
            with session.searching(() if self.question == "type_definition" else places):
                return await self._ask_by_protocol(session, places)
        replies = await self._definitions(session, places)
        if not (pattern := session.launch.server.built_in_hover):
            return replies
        unbound = [place for place, reply in zip(places, replies, strict=True) if not reply]
        hovers = zip(unbound, await Describe().ask(session, unbound), strict=True)
        built_in = {place for place, text in hovers if isinstance(text, str) and re.search(pattern, text)}
        return [(IN_A_LIBRARY,) if place in built_in else reply for place, reply in zip(places, replies, strict=True)]

    async def _definitions(self, session: ServerSession, places: Sequence[Place]) -> list[Places | Fault]:
        dialect = session.launch.server.dialect
        if dialect is None:
            return await self._ask_by_protocol(session, places)
        if dialect == "kotlin":
            log = LibraryLog(session)
            with log.listening():
                replies = await self._ask_by_protocol(session, places)
            return [reply or log.found_at(place) for place, reply in zip(places, replies, strict=True)]
        found = await omnisharp_dialect.definitions(session, places)
        left = [place for place in places if place not in found]
        found.update(zip(left, await self._ask_by_protocol(session, left), strict=True))
        return [found[place] for place in places]

    async def _ask_by_protocol(self, session: ServerSession, places: Sequence[Place]) -> list[Places | Fault]:
        request = _METHODS[self.question]
        if self.question == "incoming_calls":
            prepared = await _ask_at(session, request, places, _ITEMS)
            return [
                items if isinstance(items, Fault) else await _call_sites(session, items or []) for items in prepared
            ]
        extra = {"context": {"includeDeclaration": False}} if self.question == "references" else {}
        replies = await _ask_at(session, request, places, _LOCATIONS, **extra)
        if self.question == "references":
            replies = [_without_stand_ins(session, reply) if isinstance(reply, list) else reply for reply in replies]
        return [reply if isinstance(reply, Fault) else _places(session, reply) for reply in replies]


def _without_stand_ins(session: ServerSession, locations: list[wire.Location]) -> list[wire.Location]:
    """The uses in the code that they stand for are bound by its own server."""
    return [each for each in locations if not session.mapper.is_stand_in(each.uri or "")]


def _places(session: ServerSession, reply: list[wire.Location] | wire.Location | None) -> Places | Fault:
    """Sorted, since ty's order depends on what it was asked before."""
    found: set[Place] = set()
    for location in [reply] if isinstance(reply, wire.Location) else reply or ():
        uri, span = location.target_uri or location.uri, location.target_selection_range or location.range
        if uri is None or span is None:
            return Fault("server_failed", f"{session.launch.name} sent a location with no file or no range")
        found.add(session.mapper.place(uri, span.start))
    return tuple(sorted(found))


async def _call_sites(session: ServerSession, items: list[msgspec.Raw]) -> Places | Fault:
    found: dict[Place, None] = {}
    for calls in await session.request(types.CALL_HIERARCHY_INCOMING_CALLS, [{"item": item} for item in items], _CALLS):
        if isinstance(calls, Fault):
            return calls
        for call in calls or ():
            found.update((session.mapper.place(call.caller.uri, span.start), None) for span in call.ranges)
    return tuple(found)


@dataclass(frozen=True)
class Describe:
    chunk_size: int = 32

    async def ask(self, session: ServerSession, places: Sequence[Place]) -> list[str | Fault]:
        replies = await _ask_at(session, (types.TEXT_DOCUMENT_HOVER, "hoverProvider"), places, _HOVER)
        return [reply if isinstance(reply, Fault) else _text(reply) for reply in replies]


def _text(hover: wire.Hover | None) -> str:
    parts = [] if hover is None else hover.contents if isinstance(hover.contents, list) else [hover.contents]
    return "\n\n".join(part if isinstance(part, str) else part.value for part in parts).strip()


@dataclass(frozen=True)
class RenameEdits:
    new_name: str
    chunk_size: int = 1

    async def ask(self, session: ServerSession, places: Sequence[Place]) -> list[tuple[Edit, ...] | Fault]:
        request = (types.TEXT_DOCUMENT_RENAME, "renameProvider")
        with session.searching(places):
            replies = await _ask_at(session, request, places, _EDIT, newName=self.new_name)
        return [reply if isinstance(reply, Fault) else _edits(session.mapper, reply) for reply in replies]


@dataclass(frozen=True)
class MoveEdits:
    """All the moves are asked about at once, at any one place."""

    moves: tuple[tuple[str, str], ...]
    chunk_size: int = 1

    async def ask(self, session: ServerSession, places: Sequence[Place]) -> list[tuple[Edit, ...] | Fault]:
        method, uri = types.WORKSPACE_WILL_RENAME_FILES, session.mapper.uri
        await session.ready()
        files = [{"oldUri": uri(old), "newUri": uri(new)} for old, new in self.moves]
        (reply,) = await session.request(method, [{"files": files}], _EDIT)
        return [reply if isinstance(reply, Fault) else _edits(session.mapper, reply)] * len(places)


def _edits(mapper: Mapper, reply: wire.WorkspaceEdit | None) -> tuple[Edit, ...]:
    if reply is None:
        return ()
    by_document = [(each.text_document.uri, each.edits) for each in reply.document_changes or () if each.text_document]
    edits = {
        Edit(mapper.place(uri, edit.range.start), mapper.place(uri, edit.range.end), edit.new_text)
        for uri, edits in by_document or (reply.changes or {}).items()
        if not mapper.is_stand_in(uri)
        for edit in edits
    }
    return tuple(sorted(edits))
