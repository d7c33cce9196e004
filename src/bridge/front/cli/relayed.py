"""The daemon's side of a command that was relayed to it."""

import os
from collections.abc import Awaitable, Callable
from typing import Any

from bridge.base.errors import BridgeError, UsageError
from bridge.base.records import Answer
from bridge.base.verbs import COMMANDS, VERBS, Request
from bridge.front.cli.exits import Exit
from bridge.front.cli.invocation import read_invocation
from bridge.service.daemon import wire
from bridge.service.daemon.relay import Command, Output


async def run(command: Command, answer: Callable[[Request], Awaitable[Answer[Any]]]) -> Output | None:
    """None hands the command back: it is no plain question, or `~` means another folder to its client."""
    (name, *arguments), client, variables = command
    verb = VERBS.get(name) or COMMANDS.get(name)
    if verb is None or client["home"] != os.path.expanduser("~"):
        return None
    try:
        invocation = read_invocation(verb, arguments, client["folder"])
        request = Request(
            verb=invocation.verb,
            roots=invocation.roots,
            config_path=client["config_path"],
            search_path=client["search_path"],
            variables=variables,
        )
        wire.encode_request(request)  # Refuses what the other fronts refuse.
    except (UsageError, SystemExit):
        return None
    # A patch and a job's summary are written with the client's rights, not the daemon's.
    if getattr(invocation.verb, "apply", False) or getattr(invocation.verb, "format", "") == "github":
        return None
    try:
        return invocation.output(await answer(request))
    except BridgeError as error:
        return Exit.BAD_INPUT, f"codebridge: {error}\n", "", b""
