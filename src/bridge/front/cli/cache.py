"""Shows or clears the cache. All of it but the recordings of tests is rebuilt on demand.

$ codebridge cache
$ codebridge cache clear
"""

import os
import shutil
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from bridge.base.folders import cache_folder
from bridge.front.cli.exits import Exit
from bridge.service.daemon.lifecycle import stop

_PARTS = ("indexes", "recordings", "servers", "logs", "daemon", "hooks", "empty.git")
"""CODEBRIDGE_CACHE may name a folder that holds other things too."""


def add_arguments(parser: ArgumentParser) -> None:
    about = "`clear` stops the daemon first; installed servers and models stay (default: show)"
    parser.add_argument("action", nargs="?", choices=["show", "clear"], default="show", help=about)


def run(arguments: Namespace) -> int:
    cache = cache_folder()
    if arguments.action == "clear":
        stop(cache)
    sizes = {part: _size(part) for name in _PARTS if (part := Path(cache, name)).is_dir()}
    if arguments.action == "clear":
        for part in sizes:
            shutil.rmtree(part)
        print(f"cleared {_megabytes(sum(sizes.values()))} from {cache}")
    else:
        print(f"{cache}  {_megabytes(sum(sizes.values()))}")
        for part, size in sizes.items():
            print(f"  {part.name}  {_megabytes(size)}")
    return Exit.OK


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def _megabytes(size: int) -> str:
    return f"{size / 2**20:.1f} MB"
