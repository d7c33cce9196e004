"""Child processes for long work. In a thread it would fight the event loop for the interpreter lock.

They are plain subprocesses, since multiprocessing would import the caller's main script again. Each runs a module that
calls `serve`, and ends when its input closes, so it cannot outlive us.
"""

import subprocess
import sys
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import IO, TYPE_CHECKING, TypeVar

import msgspec

from bridge.base.errors import BridgeError

if TYPE_CHECKING:
    from anyio.abc import Process

T = TypeVar("T")
_LENGTH_BYTES = 8
_NICEST = 19


class WorkerError(BridgeError):
    def __init__(self) -> None:
        super().__init__("a background process ended early; the daemon's log may say why")


class BlockingWorker:
    """It starts when it is first asked, and again after it has been closed."""

    def __init__(self, module: str) -> None:
        self._command = _command(module)
        self._process: subprocess.Popen[bytes] | None = None

    def send(self, message: object) -> None:
        with self._failing():
            if not self._process:
                self._process = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert self._process.stdin
            _send(self._process.stdin, message)

    def receive(self, reply_type: type[T]) -> T:
        assert self._process and self._process.stdout
        with self._failing():
            return _receive(self._process.stdout, reply_type)

    @contextmanager
    def _failing(self) -> Generator[None]:
        try:
            yield
        except (EOFError, OSError) as error:
            self.close()
            raise WorkerError from error

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None


class Worker:
    def __init__(self, process: "Process") -> None:
        from anyio.streams.buffered import BufferedByteReceiveStream

        assert process.stdin and process.stdout
        self._requests = process.stdin
        self._replies = BufferedByteReceiveStream(process.stdout)

    async def ask(self, message: object, reply_type: type[T]) -> T:
        import anyio

        try:
            await self._requests.send(_framed(message))
            size = int.from_bytes(await self._replies.receive_exactly(_LENGTH_BYTES))
            return msgspec.msgpack.decode(await self._replies.receive_exactly(size), type=reply_type)
        except (anyio.IncompleteRead, anyio.BrokenResourceError, OSError) as error:
            raise WorkerError from error


@asynccontextmanager
async def started(module: str, *arguments: str) -> AsyncGenerator[Worker]:
    import anyio

    process = await anyio.open_process([*_command(module), *arguments], stderr=None)
    try:
        yield Worker(process)
    finally:
        with anyio.CancelScope(shield=True):
            with suppress(ProcessLookupError):
                process.kill()
            await process.aclose()


def lower_priority() -> None:
    import psutil

    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", _NICEST))


def serve(message_type: type[T], answer: Callable[[T], object]) -> None:
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            _send(sys.stdout.buffer, answer(_receive(sys.stdin.buffer, message_type)))


def _command(module: str) -> list[str]:
    # -P keeps the working folder, which may be the repository, off the import path.
    return [sys.executable, "-P", "-m", module]


def _send(stream: IO[bytes], message: object) -> None:
    # With PYTHONUNBUFFERED set the stream is raw, and may take only a part.
    rest = memoryview(_framed(message))
    while rest:
        rest = rest[stream.write(rest) :]
    stream.flush()


def _receive(stream: IO[bytes], message_type: type[T]) -> T:
    size = int.from_bytes(stream.read(_LENGTH_BYTES))
    if not size or len(data := stream.read(size)) < size:
        raise EOFError
    return msgspec.msgpack.decode(data, type=message_type)


def _framed(message: object) -> bytes:
    data = msgspec.msgpack.encode(message)
    return len(data).to_bytes(_LENGTH_BYTES) + data
