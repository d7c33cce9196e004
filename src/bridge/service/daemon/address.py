"""Where the daemon of a cache folder is found."""

import os
import sys
import zlib
from collections.abc import Iterator

from bridge.base import system

SOCKET_SUFFIX = ".sock"
PORT_SUFFIX = ".port"
"""Of a file that stands in for the socket, and says how to reach the daemon on loopback."""

_PACKAGE = os.path.abspath(os.path.join(__file__, "..", "..", ".."))


class Address:
    """The socket's name carries the version, so a client never meets a daemon that runs other code."""

    def __init__(self, cache: str) -> None:
        self.cache = cache
        self.install = _digest(*map(os.path.normcase, (os.path.realpath(cache), sys.prefix, _PACKAGE)))
        """Tells environments apart."""
        # It changes with every upgrade, and with every edit of a checkout.
        edition = _digest(*sorted(_stamps(_PACKAGE)))
        name = f"{self.install}-{edition}"
        # Python has no Unix sockets on Windows.
        if system.WINDOWS or os.environ.get("CODEBRIDGE_TRANSPORT") == "loopback":
            self.socket = os.path.join(run_folder(cache), name + PORT_SUFFIX)
        else:
            self.socket = system.socket_path(run_folder(cache), name + SOCKET_SUFFIX)


def run_folder(cache: str) -> str:
    return os.path.join(cache, "daemon")


def pid_file(cache: str, pid: int) -> str:
    """It exists while that daemon is wanted, and holds the path of its socket."""
    return os.path.join(run_folder(cache), f"{pid}.pid")


def log_file(cache: str) -> str:
    return os.path.join(cache, "logs", "daemon.log")


def _stamps(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.name.startswith((".", "__pycache__")):
            continue
        if entry.is_dir():
            yield from _stamps(entry.path)
        else:
            found = entry.stat(follow_symlinks=False)
            yield f"{entry.name} {found.st_mtime_ns} {found.st_size}"


def _digest(*texts: str) -> str:
    return format(zlib.crc32(os.fsencode("\0".join(texts))), "08x")
