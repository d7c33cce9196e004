"""Connects to a daemon's socket."""

import os
import socket

from bridge import system


def connect(path: str) -> socket.socket | None:
    """None if nothing listens there."""
    system.make_private_folder(os.path.dirname(path))
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(path)
    except OSError as error:
        connection.close()
        if isinstance(error, FileNotFoundError | ConnectionRefusedError):
            return None
        raise
    return connection
