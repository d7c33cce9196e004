"""Shows which language servers this repository needs and has, or installs them into the data folder.

With no name, `install` takes those that this repository lacks. A server on PATH that works is used as it is.
A gopls that was built with an older Go than this repository needs is built again.

$ codebridge servers
$ codebridge servers install go typescript
$ codebridge servers install pyright
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Generator
from contextlib import contextmanager

from bridge.base.errors import BridgeError, UsageError
from bridge.front.cli.exits import Exit
from bridge.front.roots import absolute_roots


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["list", "install"], default="list", help="(default: list)")
    about = "languages or servers (default: those of this repository)"
    parser.add_argument("names", nargs="*", metavar="LANGUAGE", help=about)
    about = "install only through these, such as conda,npm (default: the maker's own first, then any)"
    parser.add_argument("--from", dest="channels", default="", metavar="CHANNELS", help=about)
    parser.add_argument("--root", action="append", default=[], metavar="DIR", help="the repository")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> int:
    from bridge.service.inventory import Inventory

    inventory = Inventory(absolute_roots(arguments.root), [each for each in arguments.channels.split(",") if each])
    failed = False
    for row in inventory.rows(arguments.names) if arguments.action == "install" else ():
        if row.state == "none" and arguments.names:
            raise UsageError(f"{row.languages[0]} has no server: add one to servers.toml, or use it from syntax alone")
        try:
            if row.state in ("missing", "outdated") and (arguments.names or inventory.can_install(row.server)):
                with _progress(row.server) as report:
                    inventory.install(row.server, report)
        except BridgeError as error:
            print(f"codebridge: {error}", file=sys.stderr)
            failed = True
    rows = inventory.rows(arguments.names)
    if arguments.json:
        print(json.dumps({"servers": [row._asdict() for row in rows]}))
    else:
        said = {
            "installed": "{0.server}: {0.program}",
            "missing": "{0.server} is missing: {0.fix}",
            "outdated": "{0.problem}: {0.fix}",
            "none": "syntax only",
        }
        lines = [
            f"{', '.join(row.languages) or 'not chosen'}  {said[row.state].format(row)}{' (untried)' * row.untried}"
            for row in rows
        ]
        print("\n".join(lines) or "no source file was found: name a language, or pass --root")
    return Exit.BAD_INPUT if failed else Exit.OK


@contextmanager
def _progress(name: str) -> Generator[Callable[[str], None]]:
    """At a terminal, a spinner with the installer's last line. Elsewhere, one line."""
    from rich.console import Console
    from rich.text import Text

    console = Console(stderr=True)
    if not console.is_terminal:
        print(f"installing {name}", file=sys.stderr)
    with console.status(f"installing {name}") as status:
        yield lambda line: status.update(Text(f"installing {name}: {line}"[: console.width - 3]))
