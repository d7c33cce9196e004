"""Reads one event and replies to it, in time and with exit code 0, whatever happens."""

import json
import os
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn, cast

from bridge.front.hooks.dialects import DIALECTS, Dialect

_WORK_SECONDS = 3.8
_LAST_SECONDS = 4.3
"""With the interpreter's start, under the five seconds that a hook may take."""


def respond(client: str, settings: Sequence[str] = ()) -> NoReturn:
    """Each of the `settings` is an environment variable, as NAME=VALUE."""
    if client not in DIALECTS:
        # Not exit code 2, which a client takes as an order to block the tool.
        print(f"codebridge: {client!r} has no hooks: choose from {', '.join(DIALECTS)}", file=sys.stderr)
        sys.exit(0)
    deadline = time.monotonic() + _WORK_SECONDS
    replies: list[object] = []

    def work() -> None:
        try:
            for name, _, value in (setting.partition("=") for setting in settings):
                os.environ[name] = value
            replies.append(_reply(DIALECTS[client], sys.stdin.buffer.read(), deadline))
        except Exception:  # noqa: BLE001  No fault of ours may reach the client.
            _log_failure()

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(_LAST_SECONDS)
    if replies and replies[0]:
        with suppress(OSError):
            print(json.dumps(replies[0]), flush=True)
    # The worker may still be reading standard input, which an orderly exit would trip over.
    os._exit(0)


def _reply(dialect: Dialect, data: bytes, deadline: float) -> object:
    try:
        parsed: object = json.loads(data)
    except (ValueError, RecursionError):
        return None
    event = cast("dict[str, Any]", parsed) if isinstance(parsed, dict) else {}
    name = str(event.get("hook_event_name"))
    if name in dialect.starts or event.get("tool_name") in dialect.after.get(name, ()):
        from bridge.front.hooks.events import remark_on

        if text := remark_on(dialect, event, deadline):
            return dialect.reply(name, text)
    return None


def _log_failure() -> None:
    import traceback

    from bridge.base.folders import cache_folder
    from bridge.service.daemon.address import log_file

    with suppress(OSError), open(log_file(cache_folder()), "a", encoding="utf-8", errors="replace") as log:
        log.write(f"a hook failed: {traceback.format_exc()}")
