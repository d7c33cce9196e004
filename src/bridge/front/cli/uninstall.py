"""Takes codebridge out of MCP clients, with its guidance and hooks.

$ codebridge uninstall
$ codebridge uninstall cursor --scope project
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bridge.front.cli.exits import Exit
from bridge.front.cli.wiring import FileStep, add_shared_arguments, carry_out, named_clients, project_folder
from bridge.front.install import changes
from bridge.front.install.clients import Client, Scope, known_clients
from bridge.front.install.hooks import remove_hooks


def add_arguments(parser: ArgumentParser) -> None:
    add_shared_arguments(parser, "all", "both")


def run(arguments: Namespace) -> int:
    root = project_folder(arguments)
    outcomes = [
        carry_out(step, root, dry_run=arguments.dry_run)
        for name, client in (named_clients(arguments) or known_clients()).items()
        for scope in client.places
        if arguments.scope in (None, scope)
        for step in _steps(name, client, scope, root)
        if step.path.exists()
    ]
    if None in outcomes:
        return Exit.BAD_INPUT
    if not any(outcomes):
        print("nothing to remove")
    return Exit.OK


def _steps(name: str, client: Client, scope: Scope, root: Path) -> Iterator[FileStep]:
    """In the reverse of the order of installing, so that a folder made for both is empty in time."""
    if skill := client.skill(scope, root):
        yield FileStep(name, scope, skill, changes.remove_own_file)
    for file in client.places[scope].hooks:
        yield FileStep(name, scope, root / file, remove_hooks)
    for file in client.places[scope].files:
        yield FileStep(name, scope, root / file, partial(changes.remove_entry, client))
