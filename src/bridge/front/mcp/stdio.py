"""MCP on the standard streams, which the SDK takes over after our greeting."""

import os
import sys
from collections.abc import AsyncIterator, Sequence
from typing import Any, cast

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from bridge.front.mcp.greeting import EarlyLine


async def serve_stdio(server: Server[Any], heard: Sequence[EarlyLine]) -> None:
    passed_on, messages = anyio.create_memory_object_stream[SessionMessage | Exception]()
    replies, to_send = anyio.create_memory_object_stream[SessionMessage]()
    was_greeted = anyio.Event()
    if not any(one.answered for one in heard):
        was_greeted.set()
    lines = cast("anyio.AsyncFile[str]", _lines(heard, was_greeted))
    async with stdio_server(stdin=lines) as (incoming, outgoing), outgoing, anyio.create_task_group() as tasks:

        async def answer_unparsed() -> None:
            """The SDK drops a line that is not JSON without a word."""
            error = types.ErrorData(code=types.PARSE_ERROR, message="Parse error: the line is not JSON")
            async with incoming, passed_on:
                async for message in incoming:
                    if _is_not_json(message):
                        await outgoing.send(SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=None, error=error)))
                    else:
                        await passed_on.send(message)

        async def serve() -> None:
            async with replies:
                await server.run(messages, replies, server.create_initialization_options())

        tasks.start_soon(answer_unparsed)
        tasks.start_soon(serve)
        async for reply in to_send:
            if was_greeted.is_set():
                await outgoing.send(reply)
            was_greeted.set()  # The client has had the reply to its handshake.
        tasks.cancel_scope.cancel()


async def _lines(heard: Sequence[EarlyLine], was_greeted: anyio.Event) -> AsyncIterator[str]:
    # A child that we start must not read the client's messages.
    with open(os.dup(sys.stdin.fileno()), "rb") as rest:
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), sys.stdin.fileno())
        for one in heard:
            yield one.line.decode(errors="replace")
            await was_greeted.wait()
        async for line in anyio.wrap_file(rest):
            yield line.decode(errors="replace")


def _is_not_json(message: object) -> bool:
    """An empty line is no message."""
    errors: list[dict[str, object]] = getattr(message, "errors", list)()
    return any(error["type"] == "json_invalid" and str(error["input"]).strip() for error in errors)
