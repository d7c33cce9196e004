"""Answers the handshake and the list of tools before the SDK is imported.

Codex starts its first turn without a server that has not listed its tools within a second, and the import takes longer.
"""

import json
from importlib.metadata import version
from typing import IO, Any, NamedTuple, cast

from bridge.front.guidance import INSTRUCTIONS
from bridge.front.program import NAME

VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
"""A client that asks for another is left to the SDK."""


class EarlyLine(NamedTuple):
    """A line that the SDK has yet to be told."""

    line: bytes
    answered: bool


def greet(incoming: IO[bytes], outgoing: IO[bytes], tools: list[dict[str, Any]]) -> list[EarlyLine]:
    """It reads until the tools are listed, or anything else is asked. `incoming` must not read ahead."""
    heard: list[EarlyLine] = []
    while line := incoming.readline():
        match _parsed(line), len(heard):
            case {"id": int() | str() as number, "method": "initialize", "params": {"protocolVersion": asked}}, 0 if (
                asked in VERSIONS
            ):
                _reply(outgoing, number, _introduction(asked))
                heard.append(EarlyLine(line, answered=True))
            case {"method": "notifications/initialized"}, 1:
                heard.append(EarlyLine(line, answered=False))
            case {"id": int() | str() as number, "method": "tools/list"}, 2:
                _reply(outgoing, number, {"tools": tools})
                break
            case _:
                return [*heard, EarlyLine(line, answered=False)]
    return heard


def _introduction(protocol: str) -> dict[str, Any]:
    return {
        "protocolVersion": protocol,
        "capabilities": {"tools": {"listChanged": False}},
        "serverInfo": {"name": NAME, "version": version(NAME)},
        "instructions": INSTRUCTIONS,
    }


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        message: object = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return cast("dict[str, Any]", message) if isinstance(message, dict) else {}


def _reply(outgoing: IO[bytes], number: int | str, result: dict[str, Any]) -> None:
    outgoing.write(json.dumps({"jsonrpc": "2.0", "id": number, "result": result}).encode() + b"\n")
    outgoing.flush()
