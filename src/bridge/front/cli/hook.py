"""Replies to the event on standard input. `install --hooks` has the client run this.

$ codebridge hook claude < event.json
"""

from argparse import ArgumentParser, Namespace

from bridge.front.hooks.dialects import DIALECTS
from bridge.front.hooks.respond import respond


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("client", choices=list(DIALECTS))
    about = "set this variable first, since the shells of Windows have no common way to"
    parser.add_argument("--env", action="append", default=[], metavar="NAME=VALUE", help=about)


def run(arguments: Namespace) -> int:
    respond(arguments.client, arguments.env)
