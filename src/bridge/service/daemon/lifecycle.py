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

from bridge.base import system
from bridge.service.daemon.address import PORT_SUFFIX, SOCKET_SUFFIX, Address, log_file, pid_file, run_folder
from bridge.service.daemon.sockets import connect, family

if TYPE_CHECKING:
    import psutil

_MODULE = "bridge.front.daemon_main"
_LOG_BYTES = 2 * 1024 * 1024
_START_SECONDS = 30
_STOP_SECONDS = 10
_POLL_SECONDS = 0.01


def start(address: Address) -> socket.socket:
    """A connection to the daemon, which is started unless another client got there first."""
    system.make_private_folder(run_folder(address.cache))
    with system.locked(os.path.join(run_folder(address.cache), "start.lock")):
        if connection := connect(address.socket):
            return connection
        _retire(address)
        if connection := (_start_on_port if address.socket.endswith(PORT_SUFFIX) else _start_on_socket)(address):
            return connection
    raise ConnectionRefusedError(f"cannot connect to {address.socket}: see {log_file(address.cache)}")


def stop(cache: str) -> list[int]:
    """Ends every daemon of this cache folder, of whatever version. Returns their pids once they have gone."""
    stopped: list[int] = []
    for record in Path(run_folder(cache)).glob("*.pid"):
        if process := _daemon_process(int(record.stem), cache):
            _end(process)
            stopped.append(process.pid)
        with suppress(FileNotFoundError):
            _remove_if_dead(os.fsdecode(record.read_bytes()))
        _discard(record)
    return stopped


def _start_on_socket(address: Address) -> socket.socket | None:
    """The client binds the socket and hands it over, so it can be connected to at once and no one has to poll."""
    with socket.socket(family(address.socket)) as listener:
        listener.bind(address.socket)
        os.chmod(address.socket, 0o600)
        listener.listen(socket.SOMAXCONN)
        process = _spawn(address, str(listener.fileno()), [listener.fileno()])
        Path(pid_file(address.cache, process.pid)).write_bytes(os.fsencode(address.socket))
        return connect(address.socket)


def _start_on_port(address: Address) -> socket.socket | None:
    """The daemon announces itself. On Windows the process that we start may be only a launcher, with another pid."""
    process = _spawn(address, address.socket, [])
    deadline = time.monotonic() + _START_SECONDS
    while not (connection := connect(address.socket)) and process.poll() is None and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return connection


def _retire(address: Address) -> None:
    """Removes this install's other sockets. A daemon that has lost its socket finishes its work and exits."""
    ours = Path(address.socket)
    for path in ours.parent.glob(f"{address.install}-*{ours.suffix}"):
        _discard(path)


def _spawn(address: Address, where: str, descriptors: list[int]) -> "subprocess.Popen[bytes]":
    log = Path(log_file(address.cache))
    log.parent.mkdir(exist_ok=True)
    if log.exists() and log.stat().st_size > _LOG_BYTES:
        # Windows cannot move a log that an older daemon still writes.
        with suppress(PermissionError):
            log.replace(log.with_suffix(".old.log"))
    with log.open("ab") as output:
        command = [sys.executable, "-P", "-m", _MODULE, address.cache, where]
        process = system.start_detached(command, stdout=output, stderr=output, pass_fds=descriptors)
    threading.Thread(target=process.wait, name="codebridge reaper", daemon=True).start()
    return process


def _daemon_process(pid: int, cache: str) -> "psutil.Process | None":
    """None if that daemon has gone, even if its pid has been given to another process."""
    import psutil

    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        arguments = process.cmdline()
        if arguments[-3:-2] == [_MODULE] and os.path.samefile(arguments[-2], cache):
            return process
    return None


def _end(process: "psutil.Process") -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        # On Windows it is ended outright, and its files stay in use until its children and its launcher have gone too.
        others = [*process.children(recursive=True), *_launcher(process)] if system.WINDOWS else []
        for send_signal in (process.terminate, process.kill):
            send_signal()
            if _wait_for([process, *others]):
                return


def _launcher(process: "psutil.Process") -> "list[psutil.Process]":
    import psutil

    with suppress(psutil.Error):
        if (parent := process.parent()) and _MODULE in parent.cmdline():
            return [parent]
    return []


def _wait_for(processes: "list[psutil.Process]") -> bool:
    import psutil

    deadline = time.monotonic() + _STOP_SECONDS
    for process in processes:
        with suppress(psutil.Error):
            # `wait` would wait for ever on an orphan in a container that reaps none.
            while process.status() != psutil.STATUS_ZOMBIE and process.is_running():
                if time.monotonic() > deadline:
                    return False
                time.sleep(_POLL_SECONDS)
    return True


def _remove_if_dead(socket_path: str) -> None:
    if not socket_path.endswith((SOCKET_SUFFIX, PORT_SUFFIX)):
        return
    if connection := connect(socket_path):
        connection.close()
    else:
        _discard(Path(socket_path))


def _discard(path: Path) -> None:
    """Windows cannot remove a file that someone is reading. One that is left misleads no client."""
    with suppress(FileNotFoundError, PermissionError):
        path.unlink()
