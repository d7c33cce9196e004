"""Replies to the event on standard input. `install --hooks` has the client run this.

$ codebridge hook claude < event.json
"""

from argparse import ArgumentParser, Namespace

from bridge.front.hooks.dialects import DIALECTS
from bridge.front.hooks.respond import respond


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("client", choices=list(DIALECTS))


def run(arguments: Namespace) -> int:
    respond(arguments.client)
