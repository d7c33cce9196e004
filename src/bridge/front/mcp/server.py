"""The MCP server, on the official SDK. It lists its tools without touching the daemon or the repository."""

import re
from importlib.metadata import version
from itertools import count
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.shared.exceptions import MCPError

from bridge.base.errors import BridgeError, UsageError
from bridge.base.records import Progress
from bridge.front.guidance import INSTRUCTIONS
from bridge.front.mcp.calls import ANSWER_SECONDS, ToolCalls
from bridge.front.program import NAME

_PROGRESS_SECONDS = 1
_LAST_SECONDS = ANSWER_SECONDS + 4
"""When to stop waiting for an engine that has missed its deadline."""


def new_server(calls: ToolCalls, tools: list[dict[str, Any]]) -> Server[Any]:
    listed = types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in tools])

    async def list_tools(_context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        return listed

    async def call_tool(context: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in calls.tools:
            raise MCPError(
                types.INVALID_PARAMS, f"there is no tool {call.name!r}; the tools are {', '.join(calls.tools)}"
            )
        latest = [Progress(stage="working", done=0, total=0)]

        def on_progress(progress: Progress) -> None:
            latest[0] = progress

        result = _result(
            f"no answer in time, INCOMPLETE\nCall `{call.name}` again, as the work goes on, or ask for less.\n"
        )
        with anyio.move_on_after(_LAST_SECONDS):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_report_progress, context, latest)
                try:
                    result = _result(await calls.answer(call.name, call.arguments or {}, on_progress))
                except BridgeError as error:
                    result = _error(f"{str(error).rstrip('.')}. {_next_step(call.name, error)}")
                tasks.cancel_scope.cancel()
        return result

    return Server(
        NAME,
        version=version(NAME),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _report_progress(context: ServerRequestContext[Any], latest: list[Progress]) -> None:
    # MCP wants a number that only grows, and each stage counts from 0 again.
    for tick in count(1):
        await anyio.sleep(_PROGRESS_SECONDS)
        now = latest[0]
        await context.session.report_progress(tick, None, now.stage + f" {now.done}/{now.total}" * bool(now.total))


def _next_step(tool: str, error: BridgeError) -> str:
    if not isinstance(error, UsageError):
        return f"Call `{tool}` once more; if it fails again, use grep and tell the user."
    if re.search(r"(?<!/)\broots?\b", str(error)):
        return "Call again with `root` as the repository's absolute path, and other paths relative to it."
    return "Call again with that corrected."


def _result(text: str, *, is_error: bool = False) -> types.CallToolResult:
    # Text only: given `structuredContent` too, some clients show the model that and drop the text.
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=is_error)


def _error(text: str) -> types.CallToolResult:
    return _result(f"error: {text}", is_error=True)
