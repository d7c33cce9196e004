"""The daemon on a loopback port, for Windows, where Python has no Unix sockets.

Every user of the machine can connect to a port, or take one that has become free. So the daemon writes two secrets
into a file in its private folder. A client says the first, and sends its request only after it has heard the second.
"""

import _socket
import os
import sys
from collections.abc import Generator
from contextlib import contextmanager

from bridge.base import system
from bridge.service.daemon.address import pid_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket

_HOST = "127.0.0.1"
_SECRET_BYTES = 32


class PortFile:
    def __init__(self, path: str, pid: int, number: int, client_secret: bytes, daemon_secret: bytes) -> None:
        self.path, self.pid, self.number = path, pid, number
        self.client_secret, self.daemon_secret = client_secret, daemon_secret

    @classmethod
    def read(cls, path: str) -> "PortFile | None":
        """None if it is missing or damaged. Windows denies access to one that is just being removed."""
        try:
            with open(path, "rb") as file:
                pid, number, client_secret, daemon_secret = file.read().split()
            return cls(path, int(pid), int(number), client_secret, daemon_secret)
        except (FileNotFoundError, PermissionError, ValueError):
            return None

    def write(self) -> None:
        draft = f"{self.path}.{self.pid}"
        with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(b"%d %d %s %s" % (self.pid, self.number, self.client_secret, self.daemon_secret))
        system.replace_file(draft, self.path)


@contextmanager
def listening(cache: str, path: str) -> "Generator[tuple[socket.socket, PortFile]]":
    """Listens on a free port, and announces it at `path`."""
    import socket

    system.make_private_folder(os.path.dirname(path))
    record = pid_file(cache, os.getpid())
    with open(record, "wb") as file:
        file.write(os.fsencode(path))
    with socket.socket() as listener, system.locked(record):
        if sys.platform == "win32":
            # Otherwise Windows may let a second program bind the same port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        listener.bind((_HOST, 0))
        listener.listen(socket.SOMAXCONN)
        port = PortFile(path, os.getpid(), listener.getsockname()[1], _secret(), _secret())
        port.write()
        yield listener, port


def greet(connection: _socket.socket, path: str) -> bool:
    """Connects, and tells whether it is the user's own daemon that answers."""
    port = PortFile.read(path)
    cache = os.path.dirname(os.path.dirname(path))
    # The port of a daemon that was killed may be another program's by now, and Windows takes seconds to refuse one.
    if port is None or not system.is_locked(pid_file(cache, port.pid)):
        return False
    connection.connect((_HOST, port.number))
    connection.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
    connection.sendall(port.client_secret)
    heard = b""
    while len(heard) < len(port.daemon_secret) and (part := connection.recv(len(port.daemon_secret) - len(heard))):
        heard += part
    return heard == port.daemon_secret


def _secret() -> bytes:
    return os.urandom(_SECRET_BYTES).hex().encode()
