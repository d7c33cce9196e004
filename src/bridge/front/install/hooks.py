"""Our hooks in a client's settings, beside the user's own."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from bridge.base import system
from bridge.front.hooks.dialects import DIALECTS
from bridge.front.install import changes, files, jsonc, receipts, shells
from bridge.front.install.changes import FileEdit
from bridge.front.install.clients import Client, Entry, McpCommand

_SECONDS = 10
"""For the client's own limit. A hook ends by itself well before."""
_OUR_COMMAND = re.compile(rf"(\bcodebridge(?i:\.exe)?['\"]?| -m bridge) hook ({'|'.join(DIALECTS)})( --env .*)?$")


def add_hooks(name: str, client: Client, path: Path) -> FileEdit:
    how = changes.launch(["hook", name])
    if path.suffix == ".js":
        return changes.add_own_file(_plugin(name, how), path)
    saved = files.read(path)
    text = saved.text or ""
    wanted = _entries(name, client, how)
    if _has_all(text, wanted):
        return FileEdit(path, saved, saved.text)
    undoable = not any(_ours(text))
    text = _without_ours(text)
    if client.flat_hooks and "version" not in jsonc.load(text):
        text = jsonc.add(text, ["version"], 1)
    if "hooks" not in jsonc.load(text):
        text = jsonc.add(text, ["hooks"], {})
    for event, entry in wanted.items():
        if event in _events(text):
            text = jsonc.add(text, ["hooks", event, ""], entry)
        elif event in jsonc.load(text)["hooks"]:
            raise ValueError(f"hooks.{event} should be a list")
        else:
            text = jsonc.add(text, ["hooks", event], [entry])
    if not _has_all(text, wanted):
        raise ValueError("hooks cannot be edited without changing other settings")
    return FileEdit(path, saved, text, undoable, installs=True)


def remove_hooks(path: Path) -> FileEdit:
    if path.suffix == ".js":
        return changes.remove_own_file(path)
    saved = files.read(path)
    if saved.text is None or not re.search(r"""bridge(?i:\.exe)?('|\\")? hook """, saved.text):
        return FileEdit(path, saved, saved.text)
    receipt = receipts.find(path, saved.text)
    text = receipt.original(saved.text) if receipt else saved.text
    return FileEdit(path, saved, text and _without_ours(text))


def _entries(name: str, client: Client, how: McpCommand) -> dict[str, Entry]:
    """By event."""
    dialect = DIALECTS[name]
    command = shells.windows_line(how, client.powershell_hooks) if system.WINDOWS else shells.posix_line(how)
    handler = {"type": "command", "command": command, "timeout": _SECONDS * client.hook_ticks}
    entry: Entry = handler if client.flat_hooks else {"hooks": [handler]}
    after = {event: {"matcher": "|".join(tools), **entry} for event, tools in dialect.after.items()}
    return dict.fromkeys(dialect.starts, entry) | after


def _has_all(text: str, wanted: dict[str, Entry]) -> bool:
    events = _events(text)
    return all(entry in events.get(event, ()) for event, entry in wanted.items())


def _events(text: str) -> dict[str, list[Any]]:
    try:
        settings = jsonc.load(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    events: object = cast("Entry", settings).get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(events, dict):
        raise ValueError("its top level and its hooks should be mappings of names to values")
    # Gemini CLI has had switches among its events.
    return {event: entries for event, entries in cast("Entry", events).items() if isinstance(entries, list)}


def _ours(text: str) -> Iterator[list[str]]:
    """The keys of each of our handlers, or of the most around it that holds nothing else."""
    events = _events(text)
    for event, entries in events.items():
        for number, entry in enumerate(entries):
            inner: object = cast("Entry", entry).get("hooks") if isinstance(entry, dict) else None
            handlers = cast("list[object]", inner if isinstance(inner, list) else [entry])
            for place in (place for place, handler in enumerate(handlers) if _is_ours(handler)):
                if len(handlers) > 1:
                    yield ["hooks", event, str(number), "hooks", str(place)]
                else:
                    yield ["hooks", event, str(number)] if len(entries) > 1 else ["hooks", event]


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and bool(_OUR_COMMAND.search(str(cast("Entry", handler).get("command"))))


def _without_ours(text: str) -> str:
    while keys := next(_ours(text), None):
        text = jsonc.remove(text, keys)
    return text


def _plugin(name: str, how: McpCommand) -> str:
    settings = {"command": how.command, "env": how.env, "tools": DIALECTS[name].tools, "seconds": _SECONDS}
    source = Path(__file__).with_name("opencode.js").read_text(encoding="utf-8")
    return f"// {changes.OWN_MARK}\nconst settings = {json.dumps(settings, indent=2)};\n\n{source}"
