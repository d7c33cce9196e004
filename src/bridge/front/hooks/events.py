"""Tells from an event what the agent did. What asks the daemon is imported only once there is a question."""

import os
import re
from collections.abc import Mapping
from typing import Any, cast

from bridge.base.worktrees import checkouts, repository_around
from bridge.front.hooks import shell
from bridge.front.hooks.dialects import Dialect
from bridge.front.hooks.searches import TextSearch, names_in, search_by_command

_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$", re.MULTILINE)


def remark_on(dialect: Dialect, event: Mapping[str, Any], deadline: float) -> str:
    opened = [shell.native_path(root) for root in _texts(event, "workspace_roots")]
    folder = shell.native_path(_text(event, "cwd")) or next(iter(opened), "") or os.getcwd()
    if event["hook_event_name"] in dialect.starts:
        from bridge.front.hooks.warming import start_warming

        for root in {_repository(one) for one in opened or [folder]} - {""}:
            start_warming(root)
        return ""
    tool, given = event["tool_name"], event.get("tool_input")
    given = cast("dict[str, Any]", given) if isinstance(given, dict) else {}
    if tool in dialect.edits:
        patched = _PATCHED_FILE.findall(_text(given, "command", "patchText", "input"))
        files = _texts(given, "file_path", "filePath", "notebook_path", "path") or patched
        return _after_edit(event, folder, [shell.absolute(folder, file.strip()) for file in files], deadline)
    if tool in dialect.greps:
        places = [shell.absolute(folder, _text(given, "path", "dir_path"))]
        globs = _text(given, "glob", "include", "include_pattern").split()
        search = TextSearch(names_in(_text(given, "pattern")), places, globs, _texts(given, "type"))
        return _after_grep(folder, [search], deadline)
    line = shell.as_bash(_text(given, "command")) if tool in dialect.powershells else _text(given, "command")
    start = shell.absolute(folder, _text(given, "cwd", "workdir", "dir_path", "working_directory"))
    commands = list(shell.commands_in(line, shell.start_of(line, start) if dialect.cwd_follows_cd else start))
    if edited := [path for command in commands for path in shell.edited_by(command)]:
        if any(map(os.path.isdir, edited)):
            own = checkouts(_repository(edited[0]) or folder)
            edited += (one for one in shell.folders_named(line, start) if _repository(one) in own)
        return _after_edit(event, folder, edited, deadline)
    return _after_grep(folder, [search for command in commands if (search := search_by_command(command))], deadline)


def _after_edit(event: Mapping[str, Any], folder: str, paths: list[str], deadline: float) -> str:
    roots = {path: _repository(path) for path in paths}
    if not any(roots.values()):
        return ""
    from bridge.front.hooks.after_edit import newly_broken
    from bridge.front.hooks.remarks import Subject

    # A subagent has not read what its parent was told.
    conversation = f"{_text(event, 'session_id', 'conversation_id')} {_text(event, 'agent_id')}"
    for root in filter(None, dict.fromkeys(roots.values())):
        own = [path for path in paths if roots[path] == root]
        # What another root has to say is told after its next edit.
        if text := newly_broken(Subject(root, root != _repository(folder)), own, conversation, deadline):
            return text
    return ""


def _after_grep(folder: str, searches: list[TextSearch], deadline: float) -> str:
    for search in searches:
        if search.names and (root := _repository(search.places[0])):
            from bridge.front.hooks.after_grep import beyond_grep
            from bridge.front.hooks.remarks import Subject

            return beyond_grep(Subject(root, root != _repository(folder)), search, deadline)
    return ""


def _repository(path: str) -> str:
    """Empty outside git: a hook runs unasked, and must not index whatever folder a conversation starts in."""
    root = repository_around(os.path.realpath(path))
    return root if os.path.exists(os.path.join(root, ".git")) else ""


def _texts(values: Mapping[str, Any], *keys: str) -> list[str]:
    """Clients, and their versions, have different names for one field."""
    found: list[object] = []
    for value in map(values.get, keys):
        found += cast("list[object]", value) if isinstance(value, list) else [value]
    return [each for each in found if isinstance(each, str) and each and "\0" not in each]


def _text(values: Mapping[str, Any], *keys: str) -> str:
    return next(iter(_texts(values, *keys)), "")
