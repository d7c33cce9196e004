"""Runs a test command as it is, and stores what each test ran. `tests`, `check`, `callers` and `unused` then use it.

$ codebridge record -- pytest
$ codebridge record -- npm test
"""

import os
import signal
import subprocess
import sys
from argparse import REMAINDER, ArgumentParser, Namespace
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from bridge.base import executables, system
from bridge.base.errors import UsageError
from bridge.base.folders import cache_folder, config_path
from bridge.front.roots import absolute_roots

if TYPE_CHECKING:
    from bridge.service.recording import CommandRecording

_SIGNALS = ("SIGINT", "SIGQUIT", "SIGBREAK", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")
_FROM_THE_KEYBOARD = _SIGNALS[:3]
_KILLED = 128


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [--root DIR] -- COMMAND..."
    about = "the repository (default: the one around the working folder)"
    parser.add_argument("--root", default="", metavar="DIR", help=about)
    parser.add_argument("command", nargs=REMAINDER, metavar="COMMAND", help="the command that runs the tests")


def run(arguments: Namespace) -> int:
    from bridge.base import config
    from bridge.semantics.scope import checked_roots
    from bridge.service.recording import CommandRecording

    words: list[str] = arguments.command[1:] if arguments.command[:1] == ["--"] else arguments.command
    if not words:
        raise UsageError("record needs the command that runs your tests, as in `codebridge record -- pytest`")
    (root,) = checked_roots(absolute_roots([arguments.root] if arguments.root else [])).folders
    settings = config.load(config_path())
    with ExitStack() as stack:
        try:
            recording = CommandRecording(root, cache_folder(), settings)
            variables = stack.enter_context(recording.variables(os.environ))
        except OSError as error:
            _say(f"nothing will be recorded: {error}. CODEBRIDGE_CACHE names another folder")
            return _run_command(words, os.environ)
        code = _run_command(words, variables)
        try:
            _report(recording, root)
        except Exception as error:  # noqa: BLE001
            # The exit code is the tests', whatever becomes of the recording.
            _say(f"nothing was recorded, since it could not be stored: {error}")
    return code


def _run_command(words: list[str], variables: Mapping[str, str]) -> int:
    try:
        child = subprocess.Popen(
            executables.command(words) if system.WINDOWS else words, env=variables, close_fds=False
        )
    except OSError as error:
        raise UsageError(f"cannot run {words[0]}: {error.strerror or error}") from None

    def pass_on(number: int, _frame: object) -> None:
        if not (signal.Signals(number).name in _FROM_THE_KEYBOARD and _is_in_foreground()):
            child.send_signal(number)

    numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
    before = {number: signal.signal(number, pass_on) for number in numbers}
    try:
        code = child.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return code if code >= 0 else _KILLED - code


def _is_in_foreground() -> bool:
    """Then the terminal has sent its signal to the command too, and a second would cut its clean-up short."""
    if sys.platform == "win32":
        return True
    with suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def _report(recording: "CommandRecording", root: str) -> None:
    from bridge.front.text.rows import counted

    outcome = recording.finish()
    for problem in outcome.problems:
        _say(problem)
    for one in outcome.runs:
        what = counted(len(one.units), "test file" if one.is_isolated else "test")
        partial = sum(not unit.is_whole for unit in one.units)
        _say(f"recorded {what}" + f", {partial} only in part" * bool(partial))
    if outcome.runs or outcome.problems:
        return
    known = "; ".join(one.runners for one in recording.recorders)
    if not known:
        _say(f"nothing was recorded: {root} has no code in a language that has a recorder")
    elif outcome.processes:
        _say(f"nothing was recorded: no test of {root} ended under a runner that we follow ({known})")
    else:
        _say(
            f"nothing was recorded: no code of {root} ran with the recorder, which follows {known}. "
            "A container does not get it, nor does a command that sets PYTHONPATH or NODE_OPTIONS without keeping it"
        )


def _say(message: str) -> None:
    with suppress(OSError):
        print(f"codebridge: {message}", file=sys.stderr)
