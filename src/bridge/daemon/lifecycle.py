"""Starting and stopping daemons."""

import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from bridge import system
from bridge.daemon.address import Address, log_file, pid_file, run_folder
from bridge.daemon.sockets import connect

if TYPE_CHECKING:
    import psutil

_MODULE = "bridge.front.daemon_main"
_FORMER_MODULE = "bridge.front.resident"
"""What version 0.1.0 runs. Its daemon may outlive an upgrade."""
_LOG_BYTES = 2 * 1024 * 1024
_STOP_SECONDS = 10


def start(address: Address) -> socket.socket:
    """A connection to the daemon, which is started unless another client got there first.

    The client binds the socket and hands it over, so it can be connected to at once and no one has to poll.
    """
    system.make_private_folder(run_folder(address.cache))
    with system.locked(os.path.join(run_folder(address.cache), "start.lock")):
        if connection := connect(address.socket):
            return connection
        _retire(address)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(address.socket)
            os.chmod(address.socket, 0o600)
            listener.listen(socket.SOMAXCONN)
            _spawn(address, listener)
            if connection := connect(address.socket):
                return connection
    raise ConnectionRefusedError(f"cannot connect to {address.socket}")


def stop(cache: str) -> list[int]:
    """Ends every daemon of this cache folder, of whatever version. Returns their pids once they have gone."""
    stopped: list[int] = []
    for record in Path(run_folder(cache)).glob("*.pid"):
        if process := _daemon_process(int(record.stem), cache):
            _end(process)
            stopped.append(process.pid)
        with suppress(FileNotFoundError):
            _remove_if_dead(os.fsdecode(record.read_bytes()))
        record.unlink(missing_ok=True)
    return stopped


def _retire(address: Address) -> None:
    """Removes this install's other sockets. A daemon that has lost its socket finishes its work and exits."""
    for path in Path(address.socket).parent.glob(f"{address.install}-*.sock"):
        path.unlink(missing_ok=True)


def _spawn(address: Address, listener: socket.socket) -> None:
    log = Path(log_file(address.cache))
    log.parent.mkdir(exist_ok=True)
    if log.exists() and log.stat().st_size > _LOG_BYTES:
        log.replace(log.with_suffix(".old.log"))
    with log.open("ab") as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", _MODULE, address.cache, str(listener.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=os.sep,
            pass_fds=[listener.fileno()],
            start_new_session=True,
        )
    threading.Thread(target=process.wait, name="codebridge reaper", daemon=True).start()
    Path(pid_file(address.cache, process.pid)).write_bytes(os.fsencode(address.socket))


def _daemon_process(pid: int, cache: str) -> "psutil.Process | None":
    """None if that daemon has gone, even if its pid has been given to another process."""
    import psutil

    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        arguments = process.cmdline()
        if arguments[-3:-2] in ([_MODULE], [_FORMER_MODULE]) and os.path.samefile(arguments[-2], cache):
            return process
    return None


def _end(process: "psutil.Process") -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        for send_signal in (process.terminate, process.kill):
            send_signal()
            deadline = time.monotonic() + _STOP_SECONDS
            while time.monotonic() < deadline:
                # `wait` would wait for ever on an orphan in a container that reaps none.
                if process.status() == psutil.STATUS_ZOMBIE:
                    return
                time.sleep(0.01)


def _remove_if_dead(socket_path: str) -> None:
    if not socket_path.endswith(".sock"):
        return
    if connection := connect(socket_path):
        connection.close()
    else:
        os.unlink(socket_path)
