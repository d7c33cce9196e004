"""What we tell a server about ourselves, and how we answer its requests."""

import os
from collections.abc import Callable
from typing import Any

from lsprotocol import types

from bridge.base.config import merged
from bridge.base.nested_values import dig
from bridge.servers.connection import Connection
from bridge.servers.launch import Launch
from bridge.servers.plan import Plan
from bridge.servers.positions import ENCODINGS, file_of, uri_of

_ACKNOWLEDGED = (
    types.CLIENT_UNREGISTER_CAPABILITY,
    types.WINDOW_WORK_DONE_PROGRESS_CREATE,
    types.WINDOW_SHOW_MESSAGE_REQUEST,
    types.WORKSPACE_DIAGNOSTIC_REFRESH,
)
_CAPABILITIES = types.ClientCapabilities(
    general=types.GeneralClientCapabilities(position_encodings=list(ENCODINGS)),
    window=types.WindowClientCapabilities(work_done_progress=True),
    workspace=types.WorkspaceClientCapabilities(
        configuration=True,
        workspace_folders=True,
        did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(True, relative_pattern_support=True),
        workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True),
        file_operations=types.FileOperationClientCapabilities(will_rename=True),
    ),
    text_document=types.TextDocumentClientCapabilities(
        definition=types.DefinitionClientCapabilities(link_support=True),
        type_definition=types.TypeDefinitionClientCapabilities(link_support=True),
        implementation=types.ImplementationClientCapabilities(link_support=True),
        references=types.ReferenceClientCapabilities(),
        call_hierarchy=types.CallHierarchyClientCapabilities(),
        rename=types.RenameClientCapabilities(),
        hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown, types.MarkupKind.PlainText]),
        # A server that can be asked for diagnostics does not compute them for every file that is opened.
        diagnostic=types.DiagnosticClientCapabilities(),
        publish_diagnostics=types.PublishDiagnosticsClientCapabilities(version_support=True),
    ),
)


class Handshake:
    def __init__(self, connection: Connection, launch: Launch, plan: Plan) -> None:
        self._connection = connection
        self._launch = launch
        self._plan = plan
        self.registered: set[str] = set()
        """The methods that the server has announced since it was initialized."""
        self._answer(types.WORKSPACE_CONFIGURATION, lambda params: list(map(self._section, params["items"])))
        self._answer(types.WORKSPACE_WORKSPACE_FOLDERS, lambda _: self._folders())
        self._answer(types.WORKSPACE_APPLY_EDIT, lambda _: types.ApplyWorkspaceEditResult(applied=False))
        self._answer(types.CLIENT_REGISTER_CAPABILITY, lambda params: self._register(params["registrations"]))
        for method in _ACKNOWLEDGED:
            self._answer(method, lambda _: None)

    def initialize_params(self) -> dict[str, Any]:
        server = self._launch.server
        # Such a server compiles every file of the folders that it starts with, and those of later ones when asked.
        folders = [] if server.on_change == "reload" else self._folders()
        params = types.InitializeParams(
            capabilities=_CAPABILITIES,
            process_id=os.getpid(),
            client_info=types.ClientInfo("codebridge"),
            root_uri=folders[0].uri if folders else None,
            workspace_folders=folders,
            initialization_options=merged(self._plan.options, server.options),
        )
        plain = self._connection.unstructure(params)
        if server.diagnostics == "two_steps":
            del plain["capabilities"]["textDocument"]["diagnostic"]
        return merged(plain, {"capabilities": server.capabilities})

    def finish(self) -> None:
        self._connection.notify(types.INITIALIZED, types.InitializedParams())
        if settings := self._settings(None):
            params = types.DidChangeConfigurationParams(settings)
            self._connection.notify(types.WORKSPACE_DID_CHANGE_CONFIGURATION, params)
        if self._launch.server.on_change == "reload":
            self.add_folders()
        for file, text in self._plan.overlays.items():
            item = types.TextDocumentItem(uri_of(file), "json", 1, text)
            self._connection.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))

    def add_folders(self) -> None:
        params = types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent(self._folders(), []))
        self._connection.notify(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, params)

    def _answer(self, method: str, handler: Callable[[Any], object]) -> None:
        self._connection.feature(method)(handler)

    def _register(self, registrations: list[dict[str, Any]]) -> None:
        self.registered.update(each["method"] for each in registrations)

    def _folders(self) -> list[types.WorkspaceFolder]:
        folders = self._plan.folders or self._launch.roots.folders
        return [types.WorkspaceFolder(uri_of(folder), os.path.basename(folder)) for folder in folders]

    def _settings(self, scope: str | None) -> dict[str, Any]:
        own = self._plan.folders.get(file_of(scope), {}) if scope else {}
        return merged(merged(self._plan.settings, own), self._launch.server.settings)

    def _section(self, item: dict[str, Any]) -> Any:
        keys: list[str] = item["section"].split(".") if item.get("section") else []
        return dig(self._settings(item.get("scopeUri")), *keys)
