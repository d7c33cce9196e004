"""The command line. A command imports only what it uses."""

import os
import sys
from contextlib import suppress

from bridge.base import system
from bridge.base.errors import BridgeError
from bridge.front.cli.commands import TOOLS
from bridge.front.cli.exits import Exit
from bridge.service.daemon.relay import Output, relay

_NEVER_RELAYED = {"-h", "--help", "--no-daemon", "--verbose", "--version"}
_DEFAULT_TIMEOUT = 120
"""That of the verbs, which are too slow to import here."""


def main(arguments: list[str] | None = None) -> int:
    # Python sets a stream that was closed before it started to None.
    if not sys.stderr:
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    if not sys.stdout:
        print("codebridge: standard output is closed; to drop the answer, send it to /dev/null", file=sys.stderr)
        return Exit.BAD_INPUT
    for stream in (sys.stdout, sys.stderr):
        system.prepare_output(stream)
    try:
        code = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except (BridgeError, OSError) as error:
        if system.is_closed_pipe(error):
            # Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return Exit.CLOSED_PIPE
        print(f"codebridge: {error}", file=sys.stderr)
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    return code


def emit(output: Output) -> int:
    """Prints it, and returns its exit code."""
    code, remarks, text, exact = output
    sys.stderr.write(remarks)
    sys.stdout.write(text)
    sys.stdout.flush()
    # JSON and patches are for programs to read: no terminal's encoding or line ends may change them.
    rest = memoryview(exact)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    return code


def _run(arguments: list[str]) -> int:
    # An agent waits for its hook after most tool calls, so that goes around the parser.
    is_hook = arguments[:1] == ["hook"] and len(arguments) % 2 == 0 and not arguments[1].startswith("-")
    if is_hook and set(arguments[2::2]) <= {"--env"}:
        from bridge.front.hooks.respond import respond

        respond(arguments[1], arguments[3::2])
    # A person at a terminal gets colour and a progress bar, and does not notice the imports.
    plain = not (sys.stdout.isatty() or sys.stderr.isatty()) and _NEVER_RELAYED.isdisjoint(arguments)
    if plain and arguments and arguments[0] not in TOOLS and (output := relay(arguments, _timeout(arguments))):
        return emit(output)
    from bridge.front.cli.dispatch import dispatch

    return dispatch(arguments)


def _timeout(arguments: list[str]) -> float:
    """Only to know how long to wait. The daemon checks the option."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    with suppress(ValueError, IndexError):
        if 0 < (seconds := float(words[words.index("--timeout") + 1])) < 1e6:
            return seconds
    return _DEFAULT_TIMEOUT
