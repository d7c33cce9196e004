"""A server that binds every name to the first declaration of lib.py, but for one fault: scripted_server FAULT FOLDER"""

import asyncio
import os
import sys
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCResponseMessage

FAULT, FOLDER = sys.argv[1], Path(sys.argv[2])
FIRST_RUN = not (FOLDER / "journal").exists()
server = LanguageServer("scripted", "1")
loaded = FAULT not in ("late", "late-progress")
asked = 0


def record(event):
    with (FOLDER / "journal").open("a") as journal:
        print(event, file=journal)


def write_raw(data):
    server.protocol.writer.write(data)


@server.feature(types.INITIALIZED)
async def load(_):
    global loaded
    if not loaded:
        await asyncio.sleep(0.3)
        loaded = True
        server.progress(types.ProgressParams("load", types.WorkDoneProgressEnd()))
        server.protocol.notify("scripted/status", {"state": "ready"})


@server.feature(types.INITIALIZE)
def initialize(_):
    if FAULT == "late-progress":
        server.progress(types.ProgressParams("load", types.WorkDoneProgressBegin("loading")))


server.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda _: record("open"))
server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda _: record("close"))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
async def define(params):
    global asked
    asked += 1
    record("asked")
    about_a = params.text_document.uri.endswith("/a.py")
    if FAULT == "crash" or (FAULT == "crash-once" and FIRST_RUN) or (FAULT == "poison" and about_a):
        print("out of cheese", file=sys.stderr, flush=True)
        os._exit(3)
    if FAULT == "hang-once" and FIRST_RUN:
        try:
            await asyncio.Event().wait()
        finally:
            record("cancelled")
    while FAULT == "gated" and about_a and not (FOLDER / "gate").exists():
        await asyncio.sleep(0.01)
    if FAULT == "slow":
        await asyncio.sleep(0.05)
    if FAULT == "garbage":
        write_raw(b"Welcome!\n\xff\xfe Content-Length: none\r\n\r\n")
    if FAULT == "not-json":
        write_raw(b"Content-Length: 5\r\n\r\nhello")
    if FAULT == "flood":
        print("noise " * 1_000_000, file=sys.stderr, flush=True)
    if FAULT == "modified" and asked == 1:
        raise JsonRpcException("content modified", types.LSPErrorCodes.ContentModified)
    if FAULT == "error-once" and asked == 1:
        raise JsonRpcException("index is corrupt", types.ErrorCodes.InternalError)
    if FAULT == "off-spec":
        server.protocol._send_data(JsonRPCResponseMessage(server.protocol.msg_id, "2.0", [{"uri": 7}]))
        await asyncio.Event().wait()
    unbound = (
        not loaded
        or FAULT == "null"
        or (FAULT == "null-once" and asked == 1)
        or (FAULT == "dying" and FIRST_RUN and asked > 1)
        or (FAULT == "unbound" and params.position.line > 0)
        or (FAULT == "unloaded" and about_a)
    )
    name = types.Range(types.Position(0, 4), types.Position(0, 8))
    return None if unbound else types.Location(f"{server.workspace.root_uri}/lib.py", name)


record("start")
server.start_io()
