"""Whether a program is the one that is wanted, and new enough."""

import re
import subprocess
from collections.abc import Mapping

import anyio

from bridge import executables
from bridge.config import Probe

_SECONDS = 15


async def objection(probe: Probe, program: str, environment: Mapping[str, str], folder: str) -> str | None:
    """What speaks against the program, as the rest of a sentence about it."""
    try:
        with anyio.fail_after(_SECONDS):
            command = executables.command([program, *probe.command[1:]], environment.get("PATH"))
            done = await anyio.run_process(command, env=environment, cwd=folder, stdin=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return "does not run"
    said = (done.stdout or done.stderr).decode(errors="replace")
    version = re.search(r"\d+(?:\.\d+)+", said)
    # A build from source may name no version, and is then taken to be recent.
    if probe.oldest and version and _numbers(version[0]) < _numbers(probe.oldest):
        return f"is version {version[0]}, and {probe.oldest} or later is needed"
    if re.search(probe.expect, said) is None:
        return f"is version {version[0]}, which does not fit" if version else "is another program"
    return None


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]
