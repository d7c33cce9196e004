"""What `install` and `uninstall` share."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bridge.base.errors import UsageError
from bridge.front.cli.parser import add_root
from bridge.front.install.changes import FileEdit
from bridge.front.install.clients import Client, Scope, known_clients
from bridge.front.roots import absolute_roots


class FileStep(NamedTuple):
    client: str
    scope: Scope
    path: Path
    plan: Callable[[Path], FileEdit]


def add_shared_arguments(parser: ArgumentParser, clients_default: str, scope_default: str) -> None:
    about = f"{', '.join(known_clients())} (default: {clients_default})"
    # Before Python 3.12, `choices` refuses an empty list of arguments.
    vars(parser.add_argument("clients", nargs="*", metavar="CLIENT", help=about))["suggestions"] = list(known_clients())
    about = f"this project's settings, or those for all of your projects (default: {scope_default})"
    parser.add_argument("--scope", choices=["project", "user"], help=about)
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and write nothing")
    add_root(parser)


def project_folder(arguments: Namespace) -> Path:
    roots = [Path(root) for root in absolute_roots(arguments.root)]
    if missing := [root for root in roots if not root.is_dir()]:
        raise UsageError(f"the root {missing[0]} is not a folder")
    return roots[0]


def named_clients(arguments: Namespace) -> dict[str, Client]:
    known = known_clients()
    for name in arguments.clients:
        if name not in known:
            raise UsageError(f"{name!r} is not a client that codebridge knows: choose from {', '.join(known)}")
        if arguments.scope and arguments.scope not in known[name].places:
            raise UsageError(f"{name} has no settings for one project: use --scope user")
    return {name: known[name] for name in arguments.clients}


def carry_out(step: FileStep, root: Path, *, dry_run: bool) -> bool | None:
    """Whether the file needed changing, or None if it could not be changed."""
    try:
        if step.scope == "project" and not step.path.resolve().is_relative_to(root.resolve()):
            raise ValueError("it is a link that leaves the project")
        change = step.plan(step.path)
        if change.needed and not dry_run:
            change.apply()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        print(f"codebridge: {step.path} was left as it is: {cause}. Mend that, and run this again.", file=sys.stderr)
        return None
    if change.needed and dry_run:
        print(f"{step.client}: would change {step.path}\n{change.diff()}")
    elif change.needed:
        done = "removed" if change.after is None else "created" if change.saved.text is None else "updated"
        print(f"{step.client}: {done} {step.path}")
    return change.needed
