"""JSON-RPC with one server process."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, cast

import anyio
import msgspec
from anyio.abc import ByteReceiveStream, ByteSendStream, Process
from lsprotocol import types
from pygls.client import JsonRPCClient
from pygls.protocol import JsonRPCRequestMessage, default_converter

from bridge.servers import wire
from bridge.servers.faults import Breakdown
from bridge.servers.process import ServerLog

Reply = msgspec.Raw | wire.Error

_decode = msgspec.json.Decoder(wire.Message).decode
_encode = msgspec.json.Encoder().encode
_BUSY_REQUESTS, _GATHER_SECONDS = 100, 0.002
_STREAM_ERRORS = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)

_HEADER = re.compile(rb"content-length: *(\d{1,10})\r?\n(?:[^\r\n]+\r?\n)*\r?\n", re.IGNORECASE)
_LONGEST_HEADER = 1024


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Unframer:
    """Finds the bodies in a stream. Anything between them, such as a banner that a launcher prints, is skipped."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        buffer = self._buffer
        buffer += data
        bodies: list[bytes] = []
        start = 0
        while header := _HEADER.search(buffer, start):
            end = header.end() + int(header[1])
            if end > len(buffer):
                start = header.start()
                break
            bodies.append(bytes(buffer[header.end() : end]))
            start = end
        else:
            start = max(start, len(buffer) - _LONGEST_HEADER)
        del buffer[:start]
        return bodies


class _Outbox:
    """Gathers what is written between two turns of the event loop into one write."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._filled = anyio.Event()

    def write(self, data: bytes) -> None:
        self._data += data
        self._filled.set()

    def close(self) -> None:
        self._data.clear()

    async def drain_into(self, stream: ByteSendStream) -> None:
        with suppress(*_STREAM_ERRORS):
            while True:
                await self._filled.wait()
                data, self._data, self._filled = bytes(self._data), bytearray(), anyio.Event()
                await stream.send(data)


class _Batch:
    def __init__(self, size: int) -> None:
        self.size = size
        self.replies: dict[int, Reply] = {}
        self.done = anyio.Event()


class Connection(JsonRPCClient):
    """pygls sends our notifications and answers the server's requests. Our own requests go in batches, past its
    per-message futures and converters, and none of them can wait for ever."""

    def __init__(self, name: str, process: Process, log: ServerLog, patience: float) -> None:
        self._json_converter = default_converter()
        super().__init__(converter_factory=lambda: self._json_converter)
        self.on_notification: Callable[[str, Any], None] = lambda method, params: None
        self.fault: Breakdown | None = None
        self._name = name
        self._process = process
        self._log = log
        self._patience = patience
        self._heard_at = anyio.current_time()
        self._ids = count(1)
        self._waiting: dict[int, _Batch] = {}
        self._outbox = _Outbox()
        self.protocol.set_writer(self._outbox)

    async def serve(self) -> None:
        """Carries messages until the process ends."""
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._outbox.drain_into, process.stdin)
                tasks.start_soon(self._drain, process.stderr)
                await self._read(process.stdout)
                with anyio.move_on_after(0.5):
                    await process.wait()
                tasks.cancel_scope.cancel()
            last_words = f": {line}" if (line := self._log.last_line()) else ""
            self.fail(f"exited with code {process.returncode}{last_words}")
        finally:
            self.fail("was stopped")

    async def shut_down(self) -> None:
        with suppress(Breakdown):
            await self.request(types.SHUTDOWN, [None])
            self.notify(types.EXIT)
        # Lets the last messages out, among them the cancellations for a server that hung.
        await anyio.sleep(0.01)

    def fail(self, what_happened: str) -> Breakdown:
        """Gives up on the server, and wakes all that wait for it."""
        if self.fault is None:
            self.fault = Breakdown(f"{self._name} {what_happened}", f"read {self._log.path}, or run: codebridge doctor")
            for batch in self._waiting.values():
                batch.done.set()
        return self.fault

    def notify(self, method: str, params: object = None) -> None:
        self.protocol.notify(method, params)

    def unstructure(self, params: object) -> Any:
        return self._json_converter.unstructure(params)

    async def request(self, method: str, params: Sequence[object]) -> list[Reply]:
        """Sends one request for each of `params`, which are plain JSON values, and returns the replies in order."""
        if self.fault:
            raise self.fault.with_traceback(None)
        batch = _Batch(len(params))
        ids = [next(self._ids) for _ in params]
        for number, value in zip(ids, params, strict=True):
            self._waiting[number] = batch
            self._outbox.write(frame(_encode(wire.RequestMessage("2.0", number, method, value))))
        try:
            if ids:
                await self.wait(batch.done, f"answer {method}")
            return [batch.replies[number] for number in ids]
        finally:
            for number in ids:
                if self._waiting.pop(number, None):
                    self.notify(types.CANCEL_REQUEST, types.CancelParams(number))

    async def wait(self, event: anyio.Event, purpose: str) -> None:
        """Waits for as long as the server shows signs of work: replies or progress."""
        started = anyio.current_time()
        while not event.is_set() and not self.fault:
            left = max(started, self._heard_at) + self._patience - anyio.current_time()
            if left <= 0:
                self.fail(f"did not {purpose} in {self._patience:g} s")
            with anyio.move_on_after(min(left, 0.25)):
                await event.wait()
        if self.fault:
            raise self.fault.with_traceback(None)

    async def _drain(self, stream: ByteReceiveStream) -> None:
        with suppress(*_STREAM_ERRORS):
            async for data in stream:
                self._log.write(data)

    async def _read(self, stream: ByteReceiveStream) -> None:
        unframer = Unframer()
        with suppress(*_STREAM_ERRORS):
            async for data in stream:
                for body in unframer.feed(data):
                    self._receive(body)
                if len(self._waiting) > _BUSY_REQUESTS:
                    # Waking for each reply costs more than decoding it.
                    await anyio.sleep(_GATHER_SECONDS)

    def _receive(self, body: bytes) -> None:
        try:
            message = _decode(body)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            # It may have been a reply, and then its request would wait in vain.
            self.fail(f"sent a message that is not JSON-RPC ({error})")
            return
        if message.method is None:
            self._heard_at = anyio.current_time()
            self._deliver(cast("int", message.id), message.error or message.result)
        elif message.id is not None:
            self.protocol.handle_message(JsonRPCRequestMessage(message.id, message.method, "2.0", message.params))
        else:
            if message.method == types.PROGRESS:
                self._heard_at = anyio.current_time()
            self.on_notification(message.method, message.params)

    def _deliver(self, number: int, reply: Reply) -> None:
        if batch := self._waiting.pop(number, None):
            batch.replies[number] = reply
            if len(batch.replies) == batch.size:
                batch.done.set()
