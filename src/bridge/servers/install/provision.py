"""Installs a server into our data folder, through the first channel that delivers it."""

import os
import shutil
from collections.abc import Callable, Collection, Generator
from contextlib import contextmanager
from pathlib import Path

import filelock

from bridge.base.config import Server
from bridge.base.errors import BridgeError, UsageError
from bridge.servers.install.channels import CHANNELS, ChannelError, Delivery
from bridge.servers.programs import FINISHED, install_folder


def is_installed(name: str, server: Server) -> bool:
    folder = install_folder(name, server)
    return folder is not None and os.path.exists(os.path.join(folder, FINISHED))


def check_channels(names: Collection[str]) -> None:
    known = [channel.name for channel in CHANNELS]
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"{unknown[0]!r} is not a channel. There are: {', '.join(known)}")


def install(name: str, server: Server, report: Callable[[str], None], only: Collection[str] = ()) -> None:
    """Reports each line that the registry's client prints. Until it has finished, no query sees the folder."""
    folder = install_folder(name, server)
    if folder is None or server.install is None:
        raise BridgeError(f"servers.toml does not say how to install {name}: put {server.command[0]} on PATH")
    was_installed = is_installed(name, server)
    try:
        os.makedirs(os.path.dirname(folder), exist_ok=True)
        with filelock.FileLock(folder + ".lock"):
            # Another process may have installed it while we waited. One that was there before is being repaired.
            if was_installed or not is_installed(name, server):
                with _restored_on_failure(folder):
                    _install(name, Delivery(server.install, folder, report), only)
    except OSError as error:
        raise BridgeError(f"cannot install {name} into {folder}: {error}") from error


@contextmanager
def _restored_on_failure(folder: str) -> Generator[None]:
    """A server that is outdated for one repository still serves others, so a failed repair must not lose it."""
    former = folder + ".former"
    if os.path.exists(os.path.join(folder, FINISHED)):
        shutil.rmtree(former, ignore_errors=True)
        os.rename(folder, former)
    try:
        yield
    finally:
        if os.path.exists(former) and not os.path.exists(os.path.join(folder, FINISHED)):
            shutil.rmtree(folder, ignore_errors=True)
            os.rename(former, folder)
        shutil.rmtree(former, ignore_errors=True)


def _install(name: str, job: Delivery, only: Collection[str]) -> None:
    problems: list[str] = []
    for channel in CHANNELS:
        if not getattr(job.recipe, channel.name) or (only and channel.name not in only):
            continue
        # Conda and virtual environments cannot be moved, so they are built in place.
        shutil.rmtree(job.folder, ignore_errors=True)
        try:
            channel.deliver(job)
        except ChannelError as error:
            problems.append(str(error))
            continue
        os.makedirs(job.folder, exist_ok=True)
        Path(job.folder, FINISHED).touch()
        return
    shutil.rmtree(job.folder, ignore_errors=True)
    nothing = f"its entry names no package in {' or '.join(only)}" if only else "its entry names no package"
    by_hand = f"\nTo install it yourself: {job.recipe.by_hand}" if job.recipe.by_hand else ""
    raise BridgeError(f"cannot install {name}: " + "\n".join(problems or [nothing]) + by_hand)
