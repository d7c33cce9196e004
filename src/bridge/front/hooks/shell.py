"""What the commands in a line of shell are, and where they run. Nothing is run or expanded."""

import os
import re
from collections.abc import Iterator
from glob import glob
from typing import NamedTuple

from bridge.base import system
from bridge.syntax.shell import words_of_commands

_MOST_CHARACTERS = 10_000
_LEAD_IN = re.compile(r"\w+=.*|command|env|time|timeout|nice|xargs|[\d.]+s?|-\w+", re.DOTALL)
_MOST_STEPS_UP = 20
_MOST_FILES = 50
_EXEC = ("-exec", "-execdir")
_PATCHERS = ("apply_patch", "patch", "git apply", "git mv", "git rm")
_EDITORS = (*_PATCHERS, "Set-Content", "Add-Content", "Out-File")
_IN_PLACE = re.compile(r"-[a-zA-Z0]{0,3}i.*|--in-place.*")


class ShellCommand(NamedTuple):
    program: str
    """With its subcommand, for git."""
    arguments: list[str]
    folder: str
    piped: bool
    """It reads another command's output."""


def native_path(path: str) -> str:
    """On Windows, Git Bash writes a drive as `/c/`, and an editor as `/c:/`."""
    return re.sub(r"^/([A-Za-z]):?(?:/|$)", r"\1:/", path) if system.WINDOWS else path


def absolute(folder: str, path: str) -> str:
    return os.path.abspath(os.path.join(folder, os.path.expanduser(native_path(path))))


def commands_in(line: str, folder: str) -> Iterator[ShellCommand]:
    for written, piped in words_of_commands(line[:_MOST_CHARACTERS]):
        start = next((at for at, word in enumerate(written) if not _LEAD_IN.fullmatch(word)), len(written))
        match [*map(os.path.basename, written[start : start + 1]), *written[start + 1 :]]:
            case ["cd" | "pushd" | "Set-Location", target]:
                folder = absolute(folder, target)
            case ["bash" | "sh" | "zsh", "-c" | "-lc", script]:
                yield from commands_in(script, folder)
            case ["git", *words]:
                yield _git(words, folder)
            case [program, *words]:
                yield ShellCommand(program, words, folder, piped and "xargs" not in written[:start])
            case _:
                pass


def as_bash(line: str) -> str:
    """A simple line of PowerShell, where a backslash outside quotes is part of a path."""
    return re.sub(r"""('[^']*'|"[^"]*")|\\""", lambda found: found[1] or "/", line)


def start_of(line: str, end: str) -> str:
    """Where a line started that left its shell in `end`. The names of folders that it went up from are lost."""
    marker = os.path.abspath(os.path.join(os.sep, *["\t"] * _MOST_STEPS_UP))
    folders = [marker, *(one.folder for one in commands_in(f"{line}\ntrue", marker))]
    names = folders[-1].split(os.sep)
    down = [name for name in names[1:] if name != "\t"]
    start = end.split(os.sep)[: -len(down) or None]
    # An absolute `cd` needs no start. One in a subshell, or one that failed, has left no trace.
    if "\t" not in names or [*start, *down] != end.split(os.sep):
        return end
    return os.sep.join([*start, *["_"] * (_MOST_STEPS_UP - names.count("\t"))])


def edited_by(command: ShellCommand) -> list[str]:
    """The files that it edits, or its folder where its words do not say which."""
    if command.program == "find" and (start := next((n for n, w in enumerate(command.arguments) if w in _EXEC), 0)):
        program, *arguments = [*command.arguments[start + 1 :], ""]
        command = command._replace(program=os.path.basename(program), arguments=arguments)
    is_in_place = command.program in ("sed", "perl") and any(map(_IN_PLACE.fullmatch, command.arguments))
    if not (is_in_place or command.program in _EDITORS):
        return []
    if command.program in _PATCHERS:
        return [command.folder]
    named = [absolute(command.folder, word) for word in command.arguments if not word.startswith("-")]
    files = [file for path in named for file in ([path] if os.path.lexists(path) else glob(path)[:_MOST_FILES])]
    return [file for file in files if os.path.isfile(file)] or [command.folder]


def folders_named(line: str, folder: str) -> list[str]:
    """For an edit whose files a pipe or a variable supplies."""
    words = (word for word in re.split(r"""[\s;=|&'"()]+""", line[:_MOST_CHARACTERS]) if "/" in word or word == "..")
    return [path for word in dict.fromkeys(words) if os.path.isdir(path := absolute(folder, word))]


def _git(words: list[str], folder: str) -> ShellCommand:
    while words and words[0].startswith("-"):
        if words[0] == "-C" and words[1:]:
            folder = absolute(folder, words[1])
        words = words[2:] if words[0] in ("-C", "-c") else words[1:]
    return ShellCommand(" ".join(["git", *words[:1]]), words[1:], folder, piped=False)
