"""Lets language servers run a repository's own code: its build scripts and macros, and programs inside it.

Trust a repository only if you would build it yourself. The folders inside it are trusted with it.

$ codebridge trust
$ codebridge trust ~/src/shop --revoke
"""

import os
from argparse import ArgumentParser, Namespace

from bridge.base.errors import UsageError
from bridge.base.folders import config_path
from bridge.front.cli.exits import Exit
from bridge.front.roots import absolute_roots


def add_arguments(parser: ArgumentParser) -> None:
    about = "the repository (default: the one around the working folder)"
    parser.add_argument("folders", nargs="*", metavar="ROOT", help=about)
    parser.add_argument("--root", action="append", default=[], metavar="DIR", help="the same as ROOT")
    parser.add_argument("--revoke", action="store_true", help="stop trusting it")


def run(arguments: Namespace) -> int:
    from bridge.base import config
    from bridge.base.trust import set_trust
    from bridge.semantics.scope import checked_roots

    folders, path = absolute_roots([*arguments.folders, *arguments.root]), config_path()
    for folder in map(os.path.realpath, folders) if arguments.revoke else checked_roots(folders).folders:
        changed = set_trust(path, folder, trusted=not arguments.revoke)
        if not arguments.revoke:
            print(f"trusted {folder}, in {path}" if changed else f"{folder} is already trusted")
        elif config.load(path).trusts(folder):
            raise UsageError(f"{folder} lies inside a trusted folder: revoke that one, which {path} lists")
        else:
            print(f"no longer trusted: {folder}" if changed else f"{folder} was not trusted")
    return Exit.OK
