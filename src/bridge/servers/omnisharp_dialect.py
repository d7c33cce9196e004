"""OmniSharp's own requests, where its answers to the protocol's are too slow or out of date."""

import os
import re
import sys
from collections.abc import Sequence

import msgspec
from msgspec.json import Decoder

from bridge.base.nested_values import dig
from bridge.base.source import Place, Source
from bridge.servers import wire
from bridge.servers.faults import Fault
from bridge.servers.positions import IN_A_LIBRARY, uri_of
from bridge.servers.session import ServerSession


class _Declared(msgspec.Struct, rename="pascal"):
    file_name: str | None = None
    line: int = 0
    column: int = 0


class _LookedUp(msgspec.Struct, rename="pascal"):
    type: str | None = None


class _QuickFix(msgspec.Struct, rename="pascal"):
    line: int
    column: int
    text: str
    log_level: str
    id: str | None = None


class _CodeCheck(msgspec.Struct, rename="pascal"):
    quick_fixes: list[_QuickFix]


class _Highlight(msgspec.Struct, rename="pascal"):
    start_line: int
    end_line: int
    type: int


class _Highlights(msgspec.Struct, rename="pascal"):
    spans: list[_Highlight] | None = None


_HIGHLIGHTS, _EXCLUDED_CODE = Decoder(_Highlights), 1
_DECLARED: Decoder[_Declared | None] = Decoder(_Declared | None)
_LOOKED_UP: Decoder[_LookedUp | None] = Decoder(_LookedUp | None)
_CODE_CHECK, _ANYTHING = Decoder(_CodeCheck), Decoder(msgspec.Raw)
_SEVERITIES = {"Error": 1, "Warning": 2, "Info": 3}
_PARTIAL = re.compile(rb"\bpartial\s[^{};]*\Z")
_TIMEOUT_MS = 600_000


async def definitions(session: ServerSession, places: Sequence[Place]) -> dict[Place, tuple[Place, ...] | Fault]:
    """For a name from an assembly, the protocol's request writes out the whole type, which takes seconds.

    A name that has several declarations is left out, since this request tells only the first.
    """
    params = {place: _params(session, place) for place in places}
    found: dict[Place, tuple[Place, ...] | Fault] = {}
    elsewhere: list[Place] = []
    replies = await session.request("o#/gotodefinition", list(params.values()), _DECLARED)
    for place, reply in zip(params, replies, strict=True):
        if isinstance(reply, Fault):
            found[place] = reply
        elif reply and reply.file_name and os.path.isabs(reply.file_name):
            target = session.mapper.place(uri_of(reply.file_name), wire.Position(reply.line, reply.column))
            source = session.tree.source(target.path) if target.path in session.tree.stamps else None
            if not (source and _is_partial(source, target)):
                found[place] = (target,)
        elif not (reply and reply.file_name):
            elsewhere.append(place)
    known = await session.request("o#/typelookup", [params[place] for place in elsewhere], _LOOKED_UP)
    for place, reply in zip(elsewhere, known, strict=True):
        found[place] = reply if isinstance(reply, Fault) else (IN_A_LIBRARY,) if reply and reply.type else ()
    return found


async def diagnostics(session: ServerSession, path: str) -> list[wire.DiagnosticItem] | Fault:
    """It keeps its verdict on a file when another one changes, so it is first made to think again."""
    file = [{"FileName": session.tree.roots.absolute(path)}]
    (queued,) = await session.request("o#/reanalyze", file, _ANYTHING)
    (report,) = [queued] if isinstance(queued, Fault) else await session.request("o#/codecheck", file, _CODE_CHECK)
    if isinstance(report, Fault):
        return report
    items: list[wire.DiagnosticItem] = []
    for each in report.quick_fixes if report else ():
        start, severity = wire.Position(each.line, each.column), _SEVERITIES.get(each.log_level, 4)
        items.append(wire.DiagnosticItem(wire.Range(start, start), each.text, severity, each.id, "csharp"))
    return items


async def excluded_code(session: ServerSession, path: str) -> list[tuple[Place, Place]]:
    """The lines that `#if` leaves out. If it cannot tell, that may be any."""
    (reply,) = await session.request("o#/v2/highlight", [{"FileName": session.tree.roots.absolute(path)}], _HIGHLIGHTS)
    if not isinstance(reply, _Highlights):
        return [(Place(path, 1, 1), Place(path, sys.maxsize, 1))]
    excluded = (each for each in reply.spans or () if each.type == _EXCLUDED_CODE)
    return [(Place(path, each.start_line + 1, 1), Place(path, each.end_line + 1, 1)) for each in excluded]


def _is_partial(source: Source, name: Place) -> bool:
    offset = source.offset(name.line, name.column)
    return _PARTIAL.search(source.data, max(0, offset - 200), offset) is not None


def _params(session: ServerSession, place: Place) -> dict[str, object]:
    file, column = session.tree.roots.absolute(place.path), dig(session.mapper.params(place), "position", "character")
    return {"FileName": file, "Line": place.line - 1, "Column": column, "Timeout": _TIMEOUT_MS}
