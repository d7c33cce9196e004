"""A hook's command as one line, which the client hands to a shell."""

import ntpath
import re
import shlex

from bridge.base import system
from bridge.front.install.clients import McpCommand

_PLAIN = re.compile(r"[\w./:~=+-]+")
_EXPANDED_IN_QUOTES = re.compile(r'["$`%\r\n]')


def posix_line(how: McpCommand) -> str:
    settings = [f"{variable}={value}" for variable, value in how.env.items()]
    return shlex.join([*(["/usr/bin/env", *settings] if settings else []), *how.command])


def windows_line(how: McpCommand, powershell: bool) -> str:
    """Git Bash, PowerShell and cmd.exe agree only on a program with forward slashes and no quotes."""
    program, *arguments = how.command
    folder, name = ntpath.split(program)
    if not _PLAIN.fullmatch(folder.replace("\\", "/")):
        program = ntpath.join(system.short_path(folder), name)
    settings = [word for variable, value in how.env.items() for word in ("--env", f"{variable}={value}")]
    line = " ".join(map(_quoted, [program, *arguments, *settings]))
    # PowerShell takes a line that starts with a quote for a string, not a command.
    return f"& {line}" if powershell and line.startswith('"') else line


def _quoted(word: str) -> str:
    word = word.replace("\\", "/")
    if special := _EXPANDED_IN_QUOTES.search(word):
        raise ValueError(f"a hook's shell would misread the {special[0]!r} in {word}, so that needs a plainer path")
    return word if _PLAIN.fullmatch(word) else f'"{word}"'
