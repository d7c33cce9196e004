"""The daemon's process: `python -m bridge.front.daemon_main CACHE_FOLDER WHERE`.

WHERE is the descriptor of a listening socket, or the path of the port file that the daemon is to write.
It joins the engine to the socket server, and to the command line for the commands that are relayed to it.
"""

import gc
import logging
import os
import socket
import sys
from contextlib import ExitStack, suppress

from bridge.base import system
from bridge.service.daemon import loopback
from bridge.service.daemon.address import pid_file

_IDLE_SECONDS = 30 * 60
_SWITCH_SECONDS = 0.0005
"""While a worker thread computes, the event loop waits this long after each system call, and it makes thousands."""


async def _serve(cache: str, listener: socket.socket, port: loopback.PortFile | None) -> None:
    from bridge.front.cli import relayed
    from bridge.service.daemon.server import DaemonServer
    from bridge.service.engine import Engine

    # A batch makes millions of records and leaves few cycles, so frequent collections would only cost time.
    gc.freeze()
    gc.set_threshold(500_000, 20, 20)
    idle_seconds = float(os.environ.get("CODEBRIDGE_IDLE_SECONDS") or _IDLE_SECONDS)
    async with Engine(cache, shared=True) as engine:
        await DaemonServer(engine.answer, relayed.run, cache, listener, idle_seconds, port).run()


def _inherited(descriptor: int) -> socket.socket:
    listener = socket.socket(fileno=descriptor)
    # A child that kept the socket open would make a killed daemon look alive.
    listener.set_inheritable(False)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=listener.close)
    return listener


def main(cache: str, where: str) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    log = logging.getLogger("bridge")
    log.setLevel(logging.INFO)
    log.info("daemon %d starts", os.getpid())
    sys.setswitchinterval(_SWITCH_SECONDS)
    system.bind_children()
    with ExitStack() as stack:
        stack.callback(_forget, cache)
        if where.isdecimal():
            listener, port = _inherited(int(where)), None
        else:
            listener, port = stack.enter_context(loopback.listening(cache, where))
        # Imported only now, since the first client is waiting to see the port.
        import anyio

        anyio.run(_serve, cache, listener, port)


def _forget(cache: str) -> None:
    with suppress(FileNotFoundError, PermissionError):
        os.unlink(pid_file(cache, os.getpid()))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
