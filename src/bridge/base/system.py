"""What differs between Linux, macOS and Windows."""

import errno
import io
import os
import stat
import sys
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress

if sys.platform == "win32":
    from bridge.base import windows

TYPE_CHECKING = False  # Every command imports this module, and `typing` is slow to import.
if TYPE_CHECKING:
    import subprocess
    from typing import Any

WINDOWS = sys.platform == "win32"

_RETRY_SECONDS = 0.01
_REPLACE_RETRIES = 200
_SOCKET_PATH_BYTES = 107 if sys.platform == "linux" else 103


def socket_path(folder: str, name: str) -> str:
    """In `folder`, unless that makes the path too long for a socket."""
    path = os.path.join(folder, name)
    if sys.platform == "win32" or len(os.fsencode(path)) <= _SOCKET_PATH_BYTES:
        return path
    # Not TMPDIR: MCP clients often drop it, and every front must arrive at the same path.
    return f"/tmp/codebridge-{os.getuid()}/{name}"


def make_private_folder(folder: str) -> None:
    """Raises PermissionError if the folder is a link or someone else's."""
    os.makedirs(folder, mode=0o700, exist_ok=True)
    if sys.platform == "win32":
        windows.make_private(folder)
    else:
        found = os.lstat(folder)
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid():
            raise PermissionError(f"{folder} is not a folder of this user's own")
        if found.st_mode & 0o077:
            os.chmod(folder, 0o700)


@contextmanager
def locked(path: str) -> Generator[None]:
    """One holder at a time. The lock goes with its holder, however that ends."""
    with open(path, "ab") as file:
        if sys.platform == "win32":
            windows.lock(file.fileno())
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def is_locked(path: str) -> bool:
    """Whether someone is inside `locked(path)`."""
    with suppress(FileNotFoundError, PermissionError), open(path, "rb") as file:
        if sys.platform == "win32":
            return windows.is_locked(file.fileno())
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def is_real_folder(entry: "os.DirEntry[str]") -> bool:
    """Not a link to one. Python takes a junction, the usual link of Windows, for a folder."""
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return False
    return entry.is_dir(follow_symlinks=False)


def replace_file(draft: "str | os.PathLike[str]", path: "str | os.PathLike[str]") -> None:
    """Windows refuses while any program has the file open, which a reader or a virus scanner does only briefly."""
    for _ in range(_REPLACE_RETRIES if WINDOWS else 0):
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(_RETRY_SECONDS)
    return os.replace(draft, path)


def start_detached(command: list[str], **options: "Any") -> "subprocess.Popen[Any]":
    """Starts a process that outlives us and our terminal, in a folder that is no one's repository."""
    import subprocess

    if sys.platform != "win32":
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, cwd="/", start_new_session=True, **options)
    # With no console at all, rather than a hidden one, each of its children would open a window.
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    options |= {"stdin": subprocess.DEVNULL, "cwd": os.environ.get("SYSTEMROOT", os.sep)}
    try:
        return subprocess.Popen(command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options)
    except PermissionError:
        # Our caller lets nothing leave its job, so the process will end with the caller.
        return subprocess.Popen(command, creationflags=flags, **options)


def bind_children() -> None:
    """On Windows, makes all that this process starts end with it, even what is too quick for `process_family`."""
    if sys.platform == "win32":
        windows.bind_children()


@contextmanager
def process_family(pid: int) -> Generator[None]:
    """Kills a child that leads its own session, and all that it started, on leaving or when we are killed."""
    import psutil

    with windows.job_around(pid) if sys.platform == "win32" else _watched_group(pid):
        try:
            yield
        finally:
            members: list[psutil.Process] = []
            with suppress(psutil.Error):
                leader = psutil.Process(pid)
                members = [leader, *leader.children(recursive=True)] if leader.ppid() == os.getpid() else []
            for member in members:
                with suppress(psutil.Error):
                    member.kill()


@contextmanager
def _watched_group(pid: int) -> Generator[None]:
    import subprocess

    # The shell reads from a pipe that only we hold, so it wakes however we end.
    command = ["/bin/sh", "-c", f"exec >/dev/null 2>&1; read _; kill -s KILL -- -{pid}"]
    watcher = subprocess.Popen(command, stdin=subprocess.PIPE, cwd="/", start_new_session=True)
    try:
        yield
    finally:
        watcher.communicate(b"\n")


def prepare_output(stream: object) -> None:
    """Any text can then be printed. Windows would give a pipe its old code page, which few readers expect."""
    if not isinstance(stream, io.TextIOWrapper):
        return
    if sys.platform == "win32" and stream.isatty():
        windows.allow_colour(stream.fileno())
    elif sys.platform == "win32":
        stream.reconfigure(encoding=None if os.environ.get("PYTHONIOENCODING") else "utf-8", newline="\n")
    stream.reconfigure(errors="backslashreplace")


def is_closed_pipe(error: Exception) -> bool:
    """Windows reports a write to one as an invalid argument, with no file's name."""
    if WINDOWS and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and getattr(error, "winerror", None) is None
    return isinstance(error, BrokenPipeError)


def user_folder(kind: str, application: str) -> str:
    """The platform's `cache`, `config` or `data` folder for an application."""
    if sys.platform == "linux":
        # Importing platformdirs takes longer than a whole warm command.
        base = os.environ.get(f"XDG_{kind.upper()}_HOME", "")
        usual = "~/.local/share" if kind == "data" else f"~/.{kind}"
        return os.path.join(base if os.path.isabs(base) else os.path.expanduser(usual), application)
    import platformdirs

    return getattr(platformdirs, f"user_{kind}_dir")(application, appauthor=False)


def tool_settings_folder() -> str:
    """Where programs that follow Unix habits keep their settings, on macOS too."""
    if sys.platform == "win32":
        return os.environ.get("APPDATA") or os.path.expanduser("~/AppData/Roaming")
    return (sys.platform != "darwin" and os.environ.get("XDG_CONFIG_HOME")) or os.path.expanduser("~/.config")


def application_settings_folder() -> str:
    """Where desktop applications keep theirs."""
    return os.path.expanduser("~/Library/Application Support") if sys.platform == "darwin" else tool_settings_folder()


def local_application_folder() -> str | None:
    """Where programs keep what stays on this machine. Only Windows has such a folder."""
    return (os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")) if WINDOWS else None


def short_path(path: str) -> str:
    """On Windows, a spelling of an existing path that has no spaces, if its drive keeps such names."""
    return windows.short_path(path) if sys.platform == "win32" else path


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def release_freed_memory() -> None:
    """glibc keeps what a large query has freed, unless it is asked to give it back."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
