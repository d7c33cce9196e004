"""A server's process, which cannot outlive ours, with its log and the folder that it may write in."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import AsyncGenerator, Generator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import anyio
import filelock
import psutil
from anyio.abc import Process

from bridge.base import executables
from bridge.base.system import process_family
from bridge.servers.launch import Launch
from bridge.servers.plan import Plan

_MAX_BYTES = 2 * 1024 * 1024
_TAIL_BYTES = 2048


class ServerLog:
    """A file that starts again when it is full. A disk that refuses it costs only the log."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._size = 0
        self._tail = b""

    def write(self, data: bytes) -> None:
        self._tail = (self._tail + data)[-_TAIL_BYTES:]
        self._size = self._size + len(data) if self._size < _MAX_BYTES else len(data)
        with suppress(OSError):
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            with open(self.path, "ab" if self._size > len(data) else "wb") as file:
                file.write(data)

    def last_line(self) -> str:
        return self._tail.decode(errors="replace").strip().rpartition("\n")[2][-200:]


def label(launch: Launch) -> str:
    return f"{launch.name}-{hashlib.sha256(os.fsencode(str(launch.roots))).hexdigest()[:12]}"


@contextmanager
def scratch_folder(cache_folder: str, launch: Launch) -> Generator[str]:
    """The same folder at each start, unless another process has it or the cache cannot be written."""
    with ExitStack() as stack:
        try:
            folder = _claim(os.path.join(cache_folder, "servers", label(launch)), stack)
        except OSError:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="codebridge-", ignore_cleanup_errors=True))
        yield os.path.realpath(folder)


def _claim(stem: str, stack: ExitStack, slot: int = 0) -> str:
    folder = f"{stem}-{slot}"
    os.makedirs(folder, exist_ok=True)
    try:
        stack.enter_context(filelock.FileLock(folder + ".lock", blocking=False))
    except filelock.Timeout:
        return _claim(stem, stack, slot + 1)
    return folder


@asynccontextmanager
async def server_process(launch: Launch, program: str, plan: Plan, scratch: str) -> AsyncGenerator[Process]:
    environment = launch.environment(program, plan.env) | executables.NO_WORKING_FOLDER
    arguments = [argument.replace("{scratch}", scratch) for argument in launch.server.command[1:]]
    for folder in plan.discarded:
        shutil.rmtree(folder, ignore_errors=True)
        os.makedirs(folder, exist_ok=True)
    for file, text in plan.files.items():
        os.makedirs(os.path.dirname(file), exist_ok=True)
        Path(file).write_bytes(os.fsencode(text))
        if text.startswith("#!"):
            os.chmod(file, 0o700)
    command = executables.command([program, *arguments, *plan.arguments], environment["PATH"])
    process = await anyio.open_process(command, env=environment, cwd=scratch, start_new_session=True)
    try:
        with process_family(process.pid):
            yield process
    finally:
        with anyio.move_on_after(2, shield=True):
            await process.aclose()
        for folder in plan.discarded:
            shutil.rmtree(folder, ignore_errors=True)


def resident_mb(pid: int) -> int:
    """Of a process and all that it has started."""
    try:
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) >> 20
    except psutil.Error:
        return 0
