"""Finds programs, and says how to start them, without ever looking in the working folder.

That folder may be a repository. On Windows, `shutil.which` and a bare name in a command both look there first.
"""

import os
import re
import sys
from collections.abc import Sequence

_WINDOWS = sys.platform == "win32"
_BATCH_FILES = (".cmd", ".bat")
_SUFFIXES = (".exe", ".com", *_BATCH_FILES)
_NPM_SHIM = re.compile(r'(?s)_prog=node".*"%_prog%" +"%dp0%\\([^"%]+)" %\*')
_ALWAYS_SPECIAL = re.compile(r'["%\r\n]')
_SPECIAL_OUTSIDE_QUOTES = re.compile(r"[&|<>^]")

NO_WORKING_FOLDER = {"NoDefaultCurrentDirectoryInExePath": "1"} if _WINDOWS else {}
"""In a child's environment, this keeps the child from looking there too."""


def find(name: str, search_path: str | None = None) -> str | None:
    """The full path of a program on `search_path`, which is PATH by default. A name may itself be a full path."""
    if os.path.dirname(name):
        return _runnable(name) if os.path.isabs(name) else None
    folders = (os.environ.get("PATH", os.defpath) if search_path is None else search_path).split(os.pathsep)
    folders = [folder.strip('"') for folder in folders] if _WINDOWS else folders
    found = (_runnable(os.path.join(folder, name)) for folder in folders if os.path.isabs(folder))
    return next(filter(None, found), None)


def command(words: Sequence[str], search_path: str | None = None) -> list[str]:
    """What to start in order to run `words`, of which the first is a name or a full path.

    Raises OSError if there is no such program, or if it cannot be given these arguments safely.
    """
    name, *arguments = words
    program = name if os.path.isabs(name) and not _WINDOWS else find(name, search_path)
    if program is None:
        raise FileNotFoundError(f"{name} is not installed, or is not on PATH")
    if not (_WINDOWS and program.lower().endswith(_BATCH_FILES)):
        return [program, *arguments]
    if direct := _behind_npm_shim(program, search_path):
        return [*direct, *arguments]
    # cmd.exe reads a batch file's command line as code, and Python quotes only the words that hold a space.
    for word in (program, *arguments):
        if _ALWAYS_SPECIAL.search(word) or (" " not in word and _SPECIAL_OUTSIDE_QUOTES.search(word)):
            raise OSError(f"{program} is a batch file, and cmd.exe would misread {word!r}: use a plainer path")
    return [program, *arguments]


def _runnable(path: str) -> str | None:
    # Beside each of its batch files npm puts a shell script with no suffix, which Windows cannot run.
    suffixes = _SUFFIXES if _WINDOWS and not path.lower().endswith(_SUFFIXES) else ("",)
    files = (path + suffix for suffix in suffixes)
    return next((file for file in files if os.access(file, os.X_OK) and not os.path.isdir(file)), None)


def _behind_npm_shim(shim: str, search_path: str | None) -> list[str] | None:
    """Node and the script that it is to run, so that no shell comes between."""
    with open(shim, encoding="utf-8", errors="replace") as file:
        script = _NPM_SHIM.search(file.read())
    folder = os.path.dirname(shim)
    if script and (node := find("node.exe", folder) or find("node.exe", search_path)):
        return [node, os.path.normpath(os.path.join(folder, *script[1].split("\\")))]
    return None
