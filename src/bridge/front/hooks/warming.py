"""Builds a repository's index and starts its main servers, in a process that the client does not wait for."""

import subprocess
import sys
import time

from bridge.base import system

_SECONDS = 600
_LEAST_SHARE = 0.1
"""A language with fewer of the files waits for its first question, since a server can take gigabytes."""
_FILES_LOOKED_AT = 300


def start_warming(root: str) -> None:
    # A client waits until the hook's pipes are closed, so the child gets none of them.
    command = [sys.executable, "-P", "-m", __name__, root]
    system.start_detached(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _warm(root: str) -> None:
    from bridge.base.facts import TYPE_KINDS
    from bridge.base.verbs import Outline, Show, Status
    from bridge.front.hooks.asking import ask

    deadline = time.monotonic() + _SECONDS
    if not (status := ask(Status(), root, deadline)):
        return
    if not (outline := ask(Outline(limit=_FILES_LOOKED_AT), root, deadline)):
        return
    main = {language for language, files in status.languages.items() if files >= _LEAST_SHARE * status.files}
    symbols = [symbol for result in outline.results for symbol in result.symbols if symbol.language in main]
    symbols = [symbol for symbol in symbols if symbol.kind not in TYPE_KINDS]
    # Inferring a function's type is the least that needs its server. The most used one is in the main project.
    if most_used := {symbol.language: symbol.id for symbol in reversed(symbols)}:
        ask(Show(list(most_used.values())), root, deadline)


if __name__ == "__main__":
    _warm(sys.argv[1])
