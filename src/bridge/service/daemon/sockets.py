"""Connects to a daemon, on its socket or on loopback. The relay uses this, so it imports next to nothing."""

import _socket
import os
import sys

from bridge.base import system
from bridge.service.daemon.address import PORT_SUFFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket

_GREETING_SECONDS = 60


def connect(path: str) -> "socket.socket | None":
    """None if no daemon listens there."""
    import socket

    with socket.socket(family(path)) as connection:
        # With a timeout, a Unix socket whose queue is full fails where it would have waited.
        connection.settimeout(_GREETING_SECONDS if path.endswith(PORT_SUFFIX) else None)
        if not reach(connection, path):
            return None
        connection.settimeout(None)
        return socket.socket(family(path), fileno=connection.detach())


def family(path: str) -> int:
    return _socket.AF_INET if sys.platform == "win32" or path.endswith(PORT_SUFFIX) else _socket.AF_UNIX


def reach(connection: _socket.socket, path: str) -> bool:
    """Connects a new socket of the right `family`. False if no daemon listens there."""
    system.make_private_folder(os.path.dirname(path))
    try:
        if path.endswith(PORT_SUFFIX):
            from bridge.service.daemon import loopback

            return loopback.greet(connection, path)
        connection.connect(path)
    except (FileNotFoundError, ConnectionError):
        return False
    return True
