"""The ways to put a server into a folder, each through the usual client of its registry."""

import os
import re
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from glob import escape, glob
from pathlib import Path
from typing import NamedTuple

import anyio

from bridge.base import environment, executables
from bridge.base.config import Install
from bridge.base.system import process_family
from bridge.servers import programs
from bridge.servers.install import archives


class ChannelError(Exception):
    """This channel did not deliver, and the next one may."""


@dataclass(frozen=True)
class Delivery:
    recipe: Install
    folder: str
    report: Callable[[str], None]

    def pinned(self, packages: Sequence[str]) -> list[str]:
        return [package.replace("{version}", self.recipe.version) for package in packages]

    def run(self, *command: str) -> list[str]:
        """Reports each line that the command prints, and returns the last few hundred."""
        lines: deque[str] = deque(maxlen=500)
        with (
            subprocess.Popen(
                executables.command(command, environment.search_path()),
                cwd=self.folder if os.path.isdir(self.folder) else os.path.dirname(self.folder),
                env={**environment.variables(), "GOBIN": os.path.join(self.folder, "bin")},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
                start_new_session=True,
            ) as process,
            process_family(process.pid),
        ):
            for line in filter(None, map(str.strip, process.stdout or ())):
                lines.append(line)
                self.report(line)
            code = process.wait()
        if code:
            said = [f"{os.path.basename(command[0])} exited with code {code}", *list(lines)[-8:]]
            raise ChannelError("\n  ".join(said))
        return list(lines)


def _client(*names: str) -> str:
    if found := next(filter(None, (executables.find(name, environment.search_path()) for name in names)), None):
        return found
    raise ChannelError(f"{' or '.join(names)} is not on PATH")


def _rustup(job: Delivery) -> None:
    """The components go into the default toolchain, where the proxies beside rustup find them."""
    job.run(_client("rustup"), "component", "add", *job.recipe.rustup)


def _npm(job: Delivery) -> None:
    options = ("--ignore-scripts", "--no-audit", "--no-fund", "--prefix", job.folder)
    job.run(_client("npm"), "install", *options, *job.pinned(job.recipe.npm))


def _pypi(job: Delivery) -> None:
    job.run(sys.executable, "-m", "venv", job.folder)
    scripts = os.pathsep.join(os.path.join(job.folder, each) for each in ("bin", "Scripts"))
    if not (pip := executables.find("pip", scripts)):
        raise ChannelError(f"{sys.executable} makes virtual environments that have no pip")
    job.run(pip, "install", "--disable-pip-version-check", *job.pinned(job.recipe.pypi))


def _go(job: Delivery) -> None:
    job.run(_client("go"), "install", "-v", *job.pinned(job.recipe.go))


def _archive(job: Delivery) -> None:
    archive = archives.for_this_platform(job.recipe.archive)
    if archive is None:
        raise ChannelError(f"there is no release archive for {archives.this_platform()}")
    if probe := job.recipe.archive_needs:
        tool = _client(probe.command[0])
        if problem := anyio.run(programs.objection, probe, tool, environment.variables(), os.path.dirname(job.folder)):
            raise ChannelError(f"the release archive runs on {tool}, which {problem}")
    os.makedirs(job.folder)
    try:
        archives.fetch(job.pinned([archive.url])[0], archive.sha256, job.folder, job.report)
    except archives.ArchiveError as error:
        raise ChannelError(str(error)) from error


def _conda(job: Delivery) -> None:
    options = ("--yes", "--prefix", job.folder, "--override-channels", "--channel", "conda-forge")
    job.run(_client("micromamba", "mamba", "conda"), "create", *options, *job.pinned(job.recipe.conda))
    for name, text in job.recipe.conda_lacks.items():
        _replace(Path(job.folder, name), job.pinned([text])[0].encode())


def _replace(file: Path, data: bytes) -> None:
    """Conda links each file to its own cache, which must stay as it is."""
    draft = file.with_name(f"{file.name}.new")
    draft.write_bytes(data)
    if file.exists():
        shutil.copymode(file, draft)
    draft.replace(file)


def _homebrew(job: Delivery) -> None:
    """Homebrew leaves some formulae off PATH, so the first one's programs are linked into the folder."""
    brew = _client("brew")
    job.run(brew, "install", *job.recipe.homebrew)
    prefix = job.run(brew, "--prefix", job.recipe.homebrew[0])
    if not prefix:
        raise ChannelError(f"brew does not say where {job.recipe.homebrew[0]} is")
    os.makedirs(job.folder)
    os.symlink(os.path.join(prefix[-1], "bin"), os.path.join(job.folder, "bin"))


def _debian(job: Delivery) -> None:
    """Unpacks the packages, and those that they need and the system lacks, which takes no root."""
    apt, packages = _client("apt-get"), job.pinned(job.recipe.debian)
    steps = job.run(apt, "install", "--simulate", "--no-install-recommends", *packages)
    needed = [found[1] for step in steps if (found := re.match(r"Inst (\S+)", step))]
    os.makedirs(job.folder)
    job.run(apt, "download", *dict.fromkeys(packages + needed))
    for package in glob(os.path.join(escape(job.folder), "*.deb")):
        job.run(_client("dpkg-deb"), "--extract", package, job.folder)
        os.remove(package)


def _cargo(job: Delivery) -> None:
    job.run(_client("cargo"), "install", "--locked", "--root", job.folder, *job.pinned(job.recipe.cargo))


class Channel(NamedTuple):
    name: str
    """Also its key in an `install` table."""
    deliver: Callable[[Delivery], None]


CHANNELS = (
    Channel("rustup", _rustup),
    Channel("npm", _npm),
    Channel("pypi", _pypi),
    Channel("go", _go),
    Channel("archive", _archive),
    Channel("cargo", _cargo),
    Channel("conda", _conda),
    Channel("homebrew", _homebrew),
    Channel("debian", _debian),
)
"""In the order of preference: the maker's own first."""
