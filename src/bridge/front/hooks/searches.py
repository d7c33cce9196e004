"""Which symbols a grep was after, and where it looked."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.base.patterns import shell_glob_expression
from bridge.front.hooks.shell import ShellCommand, absolute

_MOST_NAMES = 3
_DECORATION = re.compile(r"\\[b<>]|\\s[*+?]?|\(\?:|\\?[()]|\[[.(]\]$|^\^|\$$")
_SYMBOL = re.compile(r"(?:new |await |<|@)?(?:\w*(?:\\?\.|::|->))*([^\W\d]\w+)")
_GREP_VALUES = "efmABCdD"
_SHORT_WITH_VALUE = {"rg": "efgtTmABCjMrEd", "git grep": "efmABC"} | dict.fromkeys(
    ("grep", "egrep", "fgrep"), _GREP_VALUES
)
_LONG_WITH_VALUE = re.compile(
    r"regexp|file|i?glob|type(-not|-add)?|include|exclude(-dir)?|max-\w+|(after-|before-)?context|threads|replace|sortr?"
)
_NOT_FOR_USES = {"v", "invert-match", "f", "file", "files", "files-without-match", "q", "quiet"}
_SELECT_STRING = {"-pattern": "-e", "-include": "-g", "-exclude": "--exclude", "-context": "-C", "-notmatch": "-v"}
_EXTENSIONS = {
    "python": "py,pyi", "py": "py,pyi", "ts": "ts,tsx,mts,cts", "typescript": "ts,tsx,mts,cts", "rust": "rs",
    "js": "js,jsx,mjs,cjs,vue", "ruby": "rb", "kotlin": "kt,kts", "csharp": "cs", "c": "c,h", "elixir": "ex,exs",
    "cpp": "cpp,cc,cxx,h,hh,hpp",
}  # fmt: skip
"""ripgrep's file types, where the name is not the only extension."""


class TextSearch(NamedTuple):
    names: list[str]
    places: list[str]
    """Absolute files, folders or globs."""
    globs: list[str]
    """One that starts with `!` leaves files out."""
    types: list[str]

    def covers(self, root: str, path: str) -> bool:
        file, *places = (each.replace(os.sep, "/") for each in (os.path.join(root, path), *self.places))
        typed = [f"*.{{{_EXTENSIONS.get(name, name)}}}" for name in self.types]
        wanted = [glob for glob in (*self.globs, *typed) if not glob.startswith("!")]
        return (
            any(f"{file}/".startswith(f"{place}/") or _fits(file, place) for place in places)
            and (not wanted or any(_fits(path, glob) for glob in wanted))
            and not any(_fits(path, glob[1:]) for glob in self.globs if glob.startswith("!"))
        )


def names_in(pattern: str) -> list[str]:
    """None if any alternative is other text. `def total` is such: grep is right about where a name is declared."""
    found = [_SYMBOL.fullmatch(_DECORATION.sub("", part)) for part in re.split(r"\\?\|", pattern[:500])]
    names = list(dict.fromkeys(match[1] for match in found if match))
    return names if all(found) and len(names) <= _MOST_NAMES else []


def search_by_command(command: ShellCommand) -> TextSearch | None:
    if command.program in ("Select-String", "sls"):
        command = command._replace(program="rg", arguments=_as_ripgrep(command.arguments))
    if command.program not in _SHORT_WITH_VALUE:
        return None
    options = list(_options(command.arguments, _SHORT_WITH_VALUE[command.program]))

    def values(*names: str) -> list[str]:
        return [value for name, value in options if name in names]

    paths = values("")
    if not (patterns := values("e", "regexp")):
        patterns, paths = paths[:1], paths[1:]
    if values(*_NOT_FOR_USES) or (command.piped and not paths):
        return None
    globs = values("g", "glob", "iglob", "include") + [f"!{glob}" for glob in values("exclude", "exclude-dir")]
    places = [absolute(command.folder, path) for path in paths or [""]]
    return TextSearch(names_in("|".join(patterns)), places, globs, values("t", "type"))


def _as_ripgrep(arguments: list[str]) -> list[str]:
    """The arguments of PowerShell's `Select-String`."""
    words = (_SELECT_STRING.get(word.lower(), "") if word.startswith("-") else word for word in arguments)
    return list(filter(None, words))


def _options(arguments: list[str], short_with_value: str) -> Iterator[tuple[str, str]]:
    """Names and values. What is no option has an empty name."""
    words = iter(arguments)
    for word in words:
        if word == "--":
            yield from (("", rest) for rest in words)
        elif word.startswith("--"):
            name, has_value, value = word[2:].partition("=")
            yield name, next(words, "") if not has_value and _LONG_WITH_VALUE.fullmatch(name) else value
        elif word.startswith("-"):
            for end, letter in enumerate(word[1:], 2):
                if letter in short_with_value:
                    yield letter, word[end:] or next(words, "")
                    break
                yield letter, ""
        else:
            yield "", word


def _fits(path: str, glob: str) -> bool:
    """The glob may name the file or a folder above it, at any depth."""
    try:
        return bool(re.search(f"/(?:{shell_glob_expression(glob.strip('/'))})/", f"/{path}/"))
    except re.error:
        return False
