"""What a server objects to in a file: asked for where it can be, else awaited."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import anyio
import msgspec
from lsprotocol import types

from bridge.base.nested_values import dig
from bridge.base.results.changes import Diagnostic
from bridge.base.source import Place
from bridge.servers import omnisharp_dialect, wire
from bridge.servers.faults import Fault
from bridge.servers.session import ServerSession

_REPORT = msgspec.json.Decoder(wire.DiagnosticReport)
_TSSERVER_REPORT = msgspec.json.Decoder(wire.TsserverReport)
_TSSERVER_REQUEST = "typescript.tsserverRequest"
_SEVERITIES: dict[int | None, Literal["warning", "information"]] = {2: "warning", 3: "information"}
_NO_SUCH_REQUEST = "$/codebridge/ping"
_QUIET_SECONDS = 0.3
"""A server may publish in steps, syntax first, and nothing in the protocol marks the last one."""


@dataclass(frozen=True)
class Diagnose:
    chunk_size: int = 1

    async def ask(self, session: ServerSession, places: Sequence[Place]) -> list[tuple[Diagnostic, ...] | Fault]:
        return [await _diagnose(session, place.path) for place in places]


async def _diagnose(session: ServerSession, path: str) -> tuple[Diagnostic, ...] | Fault:
    await session.ready()
    with session.documents.opened([path]):
        announced = session.supports(types.TEXT_DOCUMENT_DIAGNOSTIC, "diagnosticProvider")
        if session.launch.server.dialect == "omnisharp":
            items = await omnisharp_dialect.diagnostics(session, path)
        elif announced or session.launch.server.diagnostics == "pull":
            items = await _pull(session, path)
        elif _TSSERVER_REQUEST in (dig(session.capabilities, "executeCommandProvider", "commands") or ()):
            items = await _pull_from_tsserver(session, path)
        else:
            items = await _await_push(session, path)
    if isinstance(items, Fault):
        return items
    records = (_record(session, path, item) for item in items if _is_objection(session, item))
    return tuple(sorted(records, key=lambda each: (each.line, each.column)))


async def _pull(session: ServerSession, path: str) -> list[wire.DiagnosticItem] | Fault:
    params = {"textDocument": {"uri": session.mapper.uri(path)}}
    (report,) = await session.request(types.TEXT_DOCUMENT_DIAGNOSTIC, [params], _REPORT)
    return report if isinstance(report, Fault) else report.items if report else []


async def _pull_from_tsserver(session: ServerSession, path: str) -> list[wire.DiagnosticItem] | Fault:
    """The server in front of it publishes type errors an unknown time after saying that there are none."""
    file = {"file": session.mapper.uri(path)}
    params = [
        {"command": _TSSERVER_REQUEST, "arguments": [f"{kind}DiagnosticsSync", file]}
        for kind in ("syntactic", "semantic")
    ]
    items: list[wire.DiagnosticItem] = []
    for report in await session.request(types.WORKSPACE_EXECUTE_COMMAND, params, _TSSERVER_REPORT):
        if isinstance(report, Fault):
            return report
        for each in report.body if report else ():
            start = wire.Position(each.start.line - 1, each.start.offset - 1)
            items.append(
                wire.DiagnosticItem(
                    wire.Range(start, start), each.text, 1 if each.category == "error" else 2, each.code, "ts"
                )
            )
    return items


async def _await_push(session: ServerSession, path: str) -> list[wire.DiagnosticItem] | Fault:
    silence = f"{session.launch.name} said nothing about {path}, which may or may not mean that it is clean"
    latest: list[wire.DiagnosticItem] | Fault = Fault("unsupported", silence, "run the language's own checker")
    arrived, is_early = anyio.Event(), session.launch.server.diagnostics == "two_steps"

    def hear(method: str, params: Any) -> None:
        nonlocal latest, is_early
        if method != types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS:
            return
        try:
            published = msgspec.convert(params, wire.PublishedDiagnostics)
        except msgspec.ValidationError as error:
            latest = Fault(
                "server_failed", f"{session.launch.name} published diagnostics against the protocol: {error}"
            )
        else:
            if session.mapper.path(published.uri) != path or published.version not in accepted:
                return
            if is_early:
                is_early = False
                return
            latest = published.diagnostics
        arrived.set()

    # Closing a file clears its diagnostics, which must not be taken for the verdict. A round trip lets that pass.
    session.documents.close(path)
    if is_early:  # Such a server ignores a request that it does not know, and answers others side by side.
        await session.connection.request(types.TEXT_DOCUMENT_HOVER, [session.mapper.params(Place(path, 1, 1))])
        await anyio.sleep(_QUIET_SECONDS)
    else:
        await session.connection.request(_NO_SUCH_REQUEST, [{}])
    version = session.documents.reopen(path)
    accepted = (version,) if session.launch.server.diagnostics == "versioned" else (version, None)
    session.listeners.append(hear)
    try:
        if session.launch.server.diagnostics == "silent_when_clean":
            latest = []
            await session.connection.request(types.TEXT_DOCUMENT_HOVER, [session.mapper.params(Place(path, 1, 1))])
            arrived.set()
        with anyio.move_on_after(session.launch.server.patience / 4):
            await session.connection.wait(arrived, "publish diagnostics")
        while arrived.is_set():
            arrived = anyio.Event()
            with anyio.move_on_after(_QUIET_SECONDS):
                await arrived.wait()
    finally:
        session.listeners.remove(hear)
    return latest


def _is_objection(session: ServerSession, item: wire.DiagnosticItem) -> bool:
    """A hint only greys out code in an editor."""
    return item.severity != types.DiagnosticSeverity.Hint and str(item.code) not in session.plan.muted


def _record(session: ServerSession, path: str, item: wire.DiagnosticItem) -> Diagnostic:
    place = session.mapper.place(session.mapper.uri(path), item.range.start)
    return Diagnostic(
        path=path,
        line=place.line,
        column=place.column,
        severity=_SEVERITIES.get(item.severity, "error"),
        message=item.message if isinstance(item.message, str) else item.message.value,
        code="" if item.code is None else str(item.code),
        source=item.source or session.launch.name,
    )
