"""Takes codebridge out of MCP clients, with its guidance and hooks.

$ codebridge uninstall
$ codebridge uninstall cursor --scope project
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from bridge.front.cli.exits import Exit
from bridge.front.cli.wiring import FileStep, add_shared_arguments, carry_out, named_clients, project_folder
from bridge.front.install import changes, receipts
from bridge.front.install.clients import Client, Scope, ScopePaths, known_clients
from bridge.front.install.hooks import remove_hooks


def add_arguments(parser: ArgumentParser) -> None:
    add_shared_arguments(parser, "all", "both")


def run(arguments: Namespace) -> int:
    root = project_folder(arguments)
    steps = [
        step
        for name, client in (named_clients(arguments) or known_clients()).items()
        for scope, paths in (*client.places.items(), *client.former_places.items())
        if arguments.scope in (None, scope)
        for step in _steps(name, client, scope, paths, root)
    ]
    made = {folder for step in steps for folder in receipts.folders_made_for(step.path)}
    outcomes = [carry_out(step, root, dry_run=arguments.dry_run) for step in steps if step.path.exists()]
    # A folder that was made for one file may have been emptied only by the removal of another.
    for folder in () if arguments.dry_run else sorted(made, key=len, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)
    if None in outcomes:
        return Exit.BAD_INPUT
    if not any(outcomes):
        print("nothing to remove")
    return Exit.OK


def _steps(name: str, client: Client, scope: Scope, paths: ScopePaths, root: Path) -> Iterator[FileStep]:
    """In the reverse of the order of installing, since hooks and the entry may share a file."""
    if skill := paths.skill(root):
        yield FileStep(name, scope, skill, changes.remove_own_file)
    for file in paths.hooks:
        yield FileStep(name, scope, root / file, remove_hooks)
    for file in paths.files:
        yield FileStep(name, scope, root / file, partial(changes.remove_entry, client))
