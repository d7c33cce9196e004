"""The parts of a server's replies that we read.

A batch has tens of thousands of replies, and msgspec decodes these many times faster than cattrs does
lsprotocol's full types.
"""

from typing import Any

from msgspec import Raw, Struct

NULL = Raw(b"null")


class Wire(Struct, rename="camel", gc=False):
    pass


class RequestMessage(Wire, omit_defaults=True):
    jsonrpc: str
    id: int
    method: str
    params: object = None


class Error(Wire):
    code: int = 0
    message: str = ""


class Message(Wire):
    id: int | str | None = None
    method: str | None = None
    params: Any = None
    result: Raw = NULL
    error: Error | None = None


class Position(Wire):
    line: int
    character: int


class Range(Wire):
    start: Position
    end: Position


class Location(Wire):
    """A `Location` or a `LocationLink`."""

    uri: str | None = None
    range: Range | None = None
    target_uri: str | None = None
    target_selection_range: Range | None = None


class CallItem(Wire):
    uri: str


class IncomingCall(Wire, rename={"caller": "from", "ranges": "fromRanges"}):
    caller: CallItem
    ranges: list[Range]


class Markup(Wire):
    value: str


class Hover(Wire):
    contents: str | Markup | list[str | Markup]


class TextEdit(Wire):
    range: Range
    new_text: str


class DocumentIdentifier(Wire):
    uri: str


class DocumentChange(Wire):
    """Edits to a document or, with no document, the creation, renaming or deletion of a file."""

    text_document: DocumentIdentifier | None = None
    edits: list[TextEdit] = []


class WorkspaceEdit(Wire):
    changes: dict[str, list[TextEdit]] | None = None
    document_changes: list[DocumentChange] | None = None


class DiagnosticItem(Wire):
    range: Range
    message: str | Markup
    severity: int | None = None
    code: int | str | None = None
    source: str | None = None


class DiagnosticReport(Wire):
    items: list[DiagnosticItem]


class PublishedDiagnostics(Wire):
    uri: str
    diagnostics: list[DiagnosticItem]
    version: int | None = None


class SemanticTokens(Wire):
    data: list[int]


class TsserverLocation(Wire):
    line: int
    offset: int


class TsserverDiagnostic(Wire):
    start: TsserverLocation
    text: str
    category: str
    code: int | None = None


class TsserverReport(Wire):
    body: list[TsserverDiagnostic]


class Initialized(Wire):
    capabilities: dict[str, Any]
    server_info: dict[str, Any] | None = None
