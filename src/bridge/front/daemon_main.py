"""The daemon's process: `python -m bridge.front.daemon_main CACHE_FOLDER LISTENING_DESCRIPTOR`.

It joins the engine to the socket server, and to the command line for the commands that are relayed to it.
"""

import gc
import logging
import os
import socket
import sys
from pathlib import Path

_IDLE_SECONDS = 30 * 60
_SWITCH_SECONDS = 0.0005
"""While a worker thread computes, the event loop waits this long after each system call, and it makes thousands."""


async def _serve(cache: str, listener: socket.socket) -> None:
    from bridge.daemon.server import DaemonServer
    from bridge.engine.engine import Engine
    from bridge.front.cli import relayed

    # A batch makes millions of records and next to no cycles, so frequent collections would only cost time.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    idle_seconds = float(os.environ.get("CODEBRIDGE_IDLE_SECONDS") or _IDLE_SECONDS)
    async with Engine(cache, shared=True) as engine:
        await DaemonServer(engine.answer, relayed.run, cache, listener, idle_seconds).run()


def main(cache: str, descriptor: int) -> None:
    # Imported here because a spawned worker process imports this module again.
    import anyio

    from bridge.daemon.address import pid_file

    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    log = logging.getLogger("bridge")
    log.setLevel(logging.INFO)
    log.info("daemon %d starts", os.getpid())
    sys.setswitchinterval(_SWITCH_SECONDS)
    listener = socket.socket(fileno=descriptor)
    # A child that kept the socket open would make a killed daemon look alive.
    listener.set_inheritable(False)
    os.register_at_fork(after_in_child=listener.close)
    try:
        anyio.run(_serve, cache, listener)
    finally:
        Path(pid_file(cache, os.getpid())).unlink(missing_ok=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
