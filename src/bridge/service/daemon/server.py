"""Serves an engine on a socket, one request to a connection, until it is idle or no longer wanted."""

import hmac
import logging
import os
import signal
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import anyio
import msgspec
from anyio.abc import SocketListener, SocketStream, TaskGroup
from anyio.streams.buffered import BufferedByteReceiveStream

from bridge.base import limits, system
from bridge.base.errors import BridgeError, UsageError
from bridge.base.records import Answer, Progress
from bridge.base.verbs import Request
from bridge.service.daemon import relay, wire
from bridge.service.daemon.address import pid_file
from bridge.service.daemon.collector import Collector
from bridge.service.daemon.faults import reported
from bridge.service.daemon.loopback import PortFile

Answerer = Callable[[Request, Callable[[Progress], None]], Awaitable[Answer[Any]]]
CommandRunner = Callable[[relay.Command, Callable[[Request], Awaitable[Answer[Any]]]], Awaitable[relay.Output | None]]

_CHECK_SECONDS = 1
_PROGRESS_SECONDS = 0.1
_REQUEST_SECONDS = 30
_HUNG_UP = (anyio.BrokenResourceError, anyio.EndOfStream, anyio.IncompleteRead, ConnectionError, TimeoutError)

log = logging.getLogger(__name__)


class DaemonServer:
    def __init__(
        self,
        answer: Answerer,
        run_command: CommandRunner,
        cache: str,
        listener: socket.socket,
        idle_seconds: float,
        port: PortFile | None = None,
    ) -> None:
        """With `port`, the listener is on loopback, and only a client that has read that file is served."""
        self._answer = answer
        self._run_command = run_command
        self._cache = cache
        self._listener = listener
        self._port = port
        self._path: str = port.path if port else listener.getsockname()
        self._identity = _identity(self._path)
        self._idle_seconds = idle_seconds
        self._clients = 0
        self._last_active = time.monotonic()

    async def run(self) -> None:
        async with await SocketListener.from_socket(self._listener) as listener, anyio.create_task_group() as tasks:
            tasks.start_soon(self._accept, listener, tasks)
            if not system.WINDOWS:
                tasks.start_soon(_cancel_on_signal, tasks.cancel_scope)
            try:
                await self._until_unwanted()
            finally:
                # While we still listen no client replaces the socket, so this cannot remove a successor's.
                if self._reachable():
                    with suppress(PermissionError):  # Windows refuses while a client reads the file.
                        os.unlink(self._path)
            tasks.cancel_scope.cancel()

    async def _accept(self, listener: SocketListener, tasks: TaskGroup) -> None:
        while True:
            try:
                tasks.start_soon(self._admit, await listener.accept())
            except OSError as error:
                # On Windows, a client that gave up while it was waiting is enough.
                log.warning("a connection was lost: %s", error)
                await anyio.sleep(_PROGRESS_SECONDS)

    async def _admit(self, stream: SocketStream) -> None:
        async with stream:
            with suppress(*_HUNG_UP):
                if self._port is None or await _greeted(stream, self._port):
                    await self._serve(stream)

    def _reachable(self) -> bool:
        return self._identity is not None and _identity(self._path) == self._identity

    async def _until_unwanted(self) -> None:
        collector = Collector()
        while True:
            await anyio.sleep(_CHECK_SECONDS)
            is_busy = self._clients > 0 or time.monotonic() - self._last_active < _CHECK_SECONDS
            collector.collect_if_grown(is_busy=is_busy)
            if self._clients:
                continue
            if time.monotonic() - self._last_active > self._idle_seconds:
                return log.info("idle")
            if not self._reachable() or not os.path.exists(pid_file(self._cache, os.getpid())):
                return log.info("replaced, or the cache folder is gone")

    async def _serve(self, stream: SocketStream) -> None:
        self._clients += 1
        try:
            await _send(stream, wire.Accepted())
            if last := await self._outcome(stream):
                await stream.send(last)
        finally:
            self._clients -= 1
            self._last_active = time.monotonic()

    async def _outcome(self, stream: SocketStream) -> bytes:
        """The last line. It is empty if the client hung up first."""
        try:
            with anyio.fail_after(_REQUEST_SECONDS):
                line = await BufferedByteReceiveStream(stream).receive_until(b"\n", limits.REQUEST_BYTES)
        except anyio.DelimiterNotFound:
            return wire.encode_frame(wire.Failed(wire.TOO_LARGE, usage=True))
        latest: list[Progress] = []
        outcome = b""

        def on_progress(progress: Progress) -> None:
            latest[:] = [progress]

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_attend, stream, latest, tasks.cancel_scope)
            outcome = await self._reply(line, on_progress)
            tasks.cancel_scope.cancel()
        return outcome

    async def _reply(self, line: bytes, on_progress: Callable[[Progress], None]) -> bytes:
        async def answer(request: Request) -> Answer[Any]:
            with reported(self._cache):
                return await self._answer(request, on_progress)

        try:
            with reported(self._cache):
                if command := relay.decode_command(line):
                    return relay.encode_output(await self._run_command(command, answer))
                frame = wire.Answered(msgspec.Raw(msgspec.json.encode(await answer(wire.decode_request(line)))))
        except BridgeError as error:
            frame = wire.Failed(str(error).encode(errors="backslashreplace").decode(), isinstance(error, UsageError))
        return wire.encode_frame(frame)


async def _greeted(stream: SocketStream, port: PortFile) -> bool:
    """A stranger is told nothing, and does not keep the daemon awake."""
    with anyio.fail_after(_REQUEST_SECONDS):
        said = await BufferedByteReceiveStream(stream).receive_exactly(len(port.client_secret))
    if known := hmac.compare_digest(said, port.client_secret):
        await stream.send(port.daemon_secret)
    return known


async def _attend(stream: SocketStream, latest: list[Progress], query: anyio.CancelScope) -> None:
    """Passes progress on, and cancels the query when the client hangs up."""
    with suppress(*_HUNG_UP):
        while True:
            with anyio.move_on_after(_PROGRESS_SECONDS):
                await stream.receive()
            if latest:
                # Half a frame would spoil the answer that follows it.
                with anyio.fail_after(_REQUEST_SECONDS, shield=True):
                    await _send(stream, wire.Progressed(latest.pop()))
    query.cancel()


async def _send(stream: SocketStream, frame: wire.Frame) -> None:
    await stream.send(wire.encode_frame(frame))


async def _cancel_on_signal(scope: anyio.CancelScope) -> None:
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
        log.info("stopped by %s", (await anext(signals)).name)
    scope.cancel()


def _identity(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns
