"""What the commands in a line of shell are, and where they run. Nothing is run or expanded."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.base import system
from bridge.syntax.shell import words_of_commands

_MOST_CHARACTERS = 10_000
_LEAD_IN = re.compile(r"\w+=.*|command|env|time|timeout|nice|xargs|[\d.]+s?|-\w+", re.DOTALL)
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
            case ["cd", target]:
                folder = absolute(folder, target)
            case ["bash" | "sh" | "zsh", "-c" | "-lc", script]:
                yield from commands_in(script, folder)
            case ["git", *words]:
                yield _git(words, folder)
            case [program, *words]:
                yield ShellCommand(program, words, folder, piped and "xargs" not in written[:start])
            case _:
                pass


def edits_files(command: ShellCommand) -> bool:
    if command.program in ("sed", "perl"):
        return any(map(_IN_PLACE.fullmatch, command.arguments))
    return command.program in ("apply_patch", "patch", "git apply", "git mv", "git rm")


def _git(words: list[str], folder: str) -> ShellCommand:
    while words and words[0].startswith("-"):
        if words[0] == "-C" and words[1:]:
            folder = absolute(folder, words[1])
        words = words[2:] if words[0] in ("-C", "-c") else words[1:]
    return ShellCommand(" ".join(["git", *words[:1]]), words[1:], folder, piped=False)
