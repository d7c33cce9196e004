"""Adds codebridge to MCP clients.

$ codebridge install
$ codebridge install claude codex --scope user --guidance --hooks
$ codebridge install cursor --dry-run
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bridge.base.errors import UsageError
from bridge.front.cli.exits import Exit
from bridge.front.cli.wiring import FileStep, add_shared_arguments, carry_out, named_clients, project_folder
from bridge.front.install import changes
from bridge.front.install.clients import Client, Scope, known_clients
from bridge.front.install.hooks import add_hooks
from bridge.front.mcp.tools import chosen_tools
from bridge.front.roots import absolute_roots


def add_arguments(parser: ArgumentParser) -> None:
    add_shared_arguments(parser, "those that are installed", "the client's usual one")
    parser.add_argument("--guidance", action="store_true", help="also write a skill that teaches the agent the verbs")
    about = "also add hooks, which follow the agent's greps and edits with what it would miss"
    parser.add_argument("--hooks", action="store_true", help=about)
    about = "the tools to offer: names, `default` or `all`"
    parser.add_argument("--tools", nargs="+", action="extend", default=[], metavar="NAME", help=about)


def run(arguments: Namespace) -> int:
    root = project_folder(arguments)
    chosen_tools(arguments.tools)
    failed = False
    for name, client in (named_clients(arguments) or _detected(root, arguments.scope)).items():
        for step in _steps(name, client, root, arguments):
            changed = carry_out(step, root, dry_run=arguments.dry_run)
            failed |= changed is None
            if changed is False:
                print(f"{name}: nothing to change in {step.path}")
    if any(part.startswith("archive-v") for part in Path(sys.prefix).parts):
        print("This copy is in uv's cache, which uv may clear. Run `uv tool install codebridge`, then install again.")
    return Exit.BAD_INPUT if failed else Exit.OK


def _detected(root: Path, scope: Scope | None) -> dict[str, Client]:
    known = {name: client for name, client in known_clients().items() if scope in (None, *client.places)}
    if found := {name: client for name, client in known.items() if client.is_present(root)}:
        return found
    raise UsageError(f"found no MCP client on this machine: name one of {', '.join(known)}")


def _steps(name: str, client: Client, root: Path, arguments: Namespace) -> Iterator[FileStep]:
    outside_projects = root.resolve() in (Path.home().resolve(), Path(root.anchor))
    if outside_projects and arguments.scope == "project":
        raise UsageError(f"{root} is not a project: run this inside one, or pass --root")
    scope: Scope = arguments.scope or ("user" if outside_projects else next(iter(client.places)))
    roots = [word for folder in _roots(client, scope, root, arguments.root) for word in ("--root", folder)]
    how = changes.launch(["mcp", *roots, *(["--tools", *arguments.tools] if arguments.tools else [])])
    yield FileStep(name, scope, client.file(scope, root), partial(changes.add_entry, client, how))
    if arguments.hooks and (hooks := client.places[scope].hooks):
        yield FileStep(name, scope, root / hooks[0], partial(add_hooks, name, client))
    elif arguments.hooks:
        print(f"{name}: codebridge has no hooks for this client")
    if arguments.guidance and (skill := client.skill(scope, root)):
        yield FileStep(name, scope, skill, partial(changes.add_own_file, changes.SKILL))


def _roots(client: Client, scope: Scope, root: Path, given: list[str]) -> list[str]:
    """An entry for all of the user's projects is tied to one only on request."""
    if len(given) > 1 or (given and scope == "user"):
        return list(absolute_roots(given))
    if scope == "user":
        return [client.root_variable] if client.root_variable else []
    return [] if client.starts_in_project else [str(root)]
