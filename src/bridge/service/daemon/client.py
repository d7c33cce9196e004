"""Asks the daemon a verb. It imports nothing heavy."""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import msgspec

from bridge.base.errors import BridgeError
from bridge.base.records import Answer, Progress
from bridge.base.verbs import Request
from bridge.service.daemon import relay, wire
from bridge.service.daemon.address import Address, log_file
from bridge.service.daemon.cancellation import Cancellation
from bridge.service.daemon.sockets import connect

OnProgress = Callable[[Progress], None] | None

_ATTEMPTS = 3


class NoDaemon(Exception):
    """None can run here, as in a sandbox or with a read-only cache folder."""


class _Lost(Exception):
    def __init__(self, accepted: bool) -> None:
        self.accepted = accepted


class DaemonClient:
    def __init__(self, cache: str) -> None:
        self._address = Address(cache)

    def answer(self, request: Request, on_progress: OnProgress, cancellation: Cancellation) -> Answer[Any]:
        """Starts the daemon if need be, and again if it dies before it has answered."""
        line = wire.encode_request(request)
        log = log_file(self._address.cache)
        accepted = False
        for _ in range(_ATTEMPTS):
            with self._connect() as connection:
                cancellation.interrupt_with(lambda: _hang_up(connection))
                connection.settimeout(request.verb.timeout + relay.GRACE_SECONDS)
                try:
                    answer = _exchange(connection, line, on_progress)
                    return cast("Answer[Any]", msgspec.json.decode(answer, type=request.verb.answer_type()))
                except _Lost as lost:
                    cancellation.check()
                    accepted |= lost.accepted
                except TimeoutError:
                    raise relay.silence(self._address.cache) from None
        if accepted:
            raise BridgeError(f"the daemon died each time that it was asked this: see {log}")
        raise NoDaemon(f"it exits as it starts: see {log}")

    def _connect(self) -> socket.socket:
        try:
            if connection := connect(self._address.socket):
                return connection
            from bridge.service.daemon.lifecycle import start

            # A long-lived client may have outlived an upgrade.
            self._address = Address(self._address.cache)
            return start(self._address)
        except TimeoutError:
            raise relay.silence(self._address.cache) from None
        except OSError as error:
            raise NoDaemon(str(error)) from error


def _exchange(connection: socket.socket, request: bytes, on_progress: OnProgress) -> msgspec.Raw:
    accepted = False
    with suppress(ConnectionError), connection.makefile("rb") as lines:
        connection.sendall(request)
        while (line := lines.readline()).endswith(b"\n"):
            match wire.decode_frame(line):
                case wire.Accepted():
                    accepted = True
                case wire.Progressed(progress):
                    if on_progress:
                        on_progress(progress)
                case wire.Answered(answer):
                    return answer
                case wire.Failed() as failed:
                    raise failed.error()
    raise _Lost(accepted)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
