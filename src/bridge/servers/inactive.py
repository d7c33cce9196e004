"""Finds the code that `#if` or `cfg` leaves out of the build. There a server binds nothing, or guesses by name."""

from itertools import accumulate

import msgspec
from lsprotocol import types

from bridge.base.nested_values import dig
from bridge.base.source import Place
from bridge.servers import omnisharp_dialect, wire
from bridge.servers.faults import Fault
from bridge.servers.session import ServerSession

Span = tuple[Place, Place]

_TOKENS = msgspec.json.Decoder(wire.SemanticTokens | None)
_REPORT = msgspec.json.Decoder(wire.DiagnosticReport)
_NUMBERS_IN_A_TOKEN, _TYPE = 5, 3


class InactiveCode:
    """Serves one session on one tree."""

    def __init__(self, session: ServerSession) -> None:
        self._session = session
        self._spans: dict[str, list[Span]] = {}

    async def fault_at(self, place: Place, *, bound: bool) -> Fault | None:
        launch = self._session.launch
        shown_by = launch.server.inactive_code
        if shown_by is None or (bound and shown_by == "diagnostics"):
            return None
        if place.path not in self._spans:
            find = self._from_diagnostics if shown_by == "diagnostics" else self._from_tokens
            self._spans[place.path] = await find(place.path)
        if not any(start <= place < end for start, end in self._spans[place.path]):
            return None
        detail = f"{launch.name} leaves out part of {place.path}, whose condition does not hold in this build"
        return Fault("not_loaded", detail, "read those sites yourself, or configure the build so that it holds")

    async def _from_diagnostics(self, path: str) -> list[Span]:
        session = self._session
        if not self._mentions(path, b"cfg"):
            return []
        uri = session.mapper.uri(path)
        (report,) = await session.request(types.TEXT_DOCUMENT_DIAGNOSTIC, [{"textDocument": {"uri": uri}}], _REPORT)
        items = report.items if isinstance(report, wire.DiagnosticReport) else []
        ranges = [item.range for item in items if item.code == "inactive-code"]
        return [(session.mapper.place(uri, each.start), session.mapper.place(uri, each.end)) for each in ranges]

    async def _from_tokens(self, path: str) -> list[Span]:
        """Real comments get no semantic token, so the lines that come as comments are the inactive ones."""
        session = self._session
        if session.launch.server.dialect == "omnisharp":
            return await omnisharp_dialect.excluded_code(session, path) if self._mentions(path, b"endif") else []
        kinds: list[str] = dig(session.capabilities, "semanticTokensProvider", "legend", "tokenTypes") or []
        if "comment" not in kinds or not self._mentions(path, b"endif"):
            return []
        params = {"textDocument": {"uri": session.mapper.uri(path)}}
        (tokens,) = await session.request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, [params], _TOKENS)
        data = tokens.data if isinstance(tokens, wire.SemanticTokens) else []
        lines, comment = accumulate(data[::_NUMBERS_IN_A_TOKEN]), kinds.index("comment")
        inactive = [
            line for line, kind in zip(lines, data[_TYPE::_NUMBERS_IN_A_TOKEN], strict=False) if kind == comment
        ]
        return [(Place(path, line + 1, 1), Place(path, line + 2, 1)) for line in inactive]

    def _mentions(self, path: str, word: bytes) -> bool:
        source = self._session.tree.source(path)
        return source is not None and word in source.data
