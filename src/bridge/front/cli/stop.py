"""Stops the daemon. The next question starts another.

$ codebridge stop
"""

from argparse import SUPPRESS, ArgumentParser, Namespace

from bridge.base.folders import cache_folder
from bridge.front.cli.exits import Exit
from bridge.service.daemon.lifecycle import stop


def add_arguments(parser: ArgumentParser) -> None:
    # The daemon serves every root, but a script may pass the same `--root` to every command.
    parser.add_argument("--root", help=SUPPRESS)


def run(arguments: Namespace) -> int:
    stopped = stop(cache_folder())
    print("\n".join(f"stopped the daemon (pid {pid})" for pid in stopped) or "no daemon was running")
    return Exit.OK
