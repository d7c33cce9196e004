"""Hands a whole command line to a daemon that is already running, and takes back what to print.

Importing a parser, the records and the renderer takes longer than most answers do, so this module imports next to
nothing: not `socket`, `json` or `typing`. Both ends run the same Python, so they can speak `marshal`.
"""

import _socket
import marshal
import os
from contextlib import closing, suppress

from bridge.base import environment, folders
from bridge.base.errors import BridgeError
from bridge.service.daemon import sockets
from bridge.service.daemon.address import Address, log_file

Command = tuple[list[str], dict[str, str], dict[str, str]]
"""The arguments; the client's `folder`, `home`, `config_path` and `search_path`; and its environment."""
Output = tuple[int, str, str, bytes]
"""The exit code, text for standard error, text for standard output, and bytes to follow that unchanged."""

GRACE_SECONDS = 12
"""How long past a verb's timeout the daemon may stay silent."""

_COMMAND, _OUTPUT = b"command ", b"output "


def relay(arguments: list[str], timeout: float) -> Output | None:
    """None if no daemon took the command, which the caller must then run itself."""
    cache = folders.cache_folder()
    path = Address(cache).socket
    if not os.path.exists(path):
        return None
    received = bytearray()
    try:
        with closing(_socket.socket(sockets.family(path))) as connection:
            connection.settimeout(timeout + GRACE_SECONDS)
            if not sockets.reach(connection, path):
                return None
            connection.sendall(_encode(_COMMAND, (arguments, _context(), environment.to_send(folders.data_folder()))))
            while part := connection.recv(1 << 16):
                received += part
    except TimeoutError:
        raise silence(cache) from None
    except OSError:
        return None
    return _decode(_OUTPUT, bytes(received[:-1].rpartition(b"\n")[2]))


def silence(cache: str) -> BridgeError:
    return BridgeError(f"the daemon does not answer: run `codebridge stop`, and see {log_file(cache)}")


def decode_command(line: bytes) -> Command | None:
    return _decode(_COMMAND, line)


def encode_output(output: Output | None) -> bytes:
    return _encode(_OUTPUT, output)


def _context() -> dict[str, str]:
    return {
        "folder": os.getcwd(),
        "home": os.path.expanduser("~"),
        "config_path": folders.config_path(),
        "search_path": os.environ.get("PATH", os.defpath),
    }


def _encode(prefix: bytes, value: Command | Output | None) -> bytes:
    return prefix + marshal.dumps(value).hex().encode() + b"\n"


def _decode(prefix: bytes, line: bytes):
    """None for a line of another kind, or one that was cut short."""
    with suppress(ValueError, EOFError):
        if line.startswith(prefix):
            return marshal.loads(bytes.fromhex(line[len(prefix) :].decode()))
    return None
