"""The calls into Windows that `system.py` needs. No other system imports this."""

# ruff: noqa: E402
import sys

# A type checker reads no further on another system.
assert sys.platform == "win32"

import msvcrt
import os
import stat
from collections.abc import Generator
from contextlib import contextmanager, suppress

import pywintypes
import win32api
import win32security as security

_LOCKED_BYTE = 2**30
"""No other process can read a locked byte, so it lies far past the end."""
_WITHOUT_WAITING, _EXCLUSIVE = 1, 2
_ALL_ACCESS = 0x1F01FF
_TERMINATE_AND_SET_QUOTA = 0x0101
_ESCAPE_SEQUENCES = 0x4
_OWNER_RIGHTS, _SYSTEM, _ADMINISTRATORS = "S-1-3-4", "S-1-5-18", "S-1-5-32-544"


def lock(descriptor: int) -> None:
    """Waits until no one else holds the file's lock. Closing the file releases it."""
    _lock(descriptor, _EXCLUSIVE)


def is_locked(descriptor: int) -> bool:
    try:
        _lock(descriptor, _WITHOUT_WAITING)
    except OSError:
        return True
    return False


def _lock(descriptor: int, flags: int) -> None:
    import win32file

    place = pywintypes.OVERLAPPED()
    place.Offset = _LOCKED_BYTE
    try:
        win32file.LockFileEx(msvcrt.get_osfhandle(descriptor), flags, 1, 0, place)
    except pywintypes.error as error:
        raise OSError(0, error.strerror, None, error.winerror) from error


def make_private(folder: str) -> None:
    """Leaves access to this user, and to the system and its administrators, who can take it anyway."""
    try:
        token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
        user = security.GetTokenInformation(token, security.TokenUser)[0]
        trusted = [user, *map(security.ConvertStringSidToSid, (_SYSTEM, _ADMINISTRATORS))]
        asked = security.OWNER_SECURITY_INFORMATION | security.DACL_SECURITY_INFORMATION
        found = security.GetNamedSecurityInfo(folder, security.SE_FILE_OBJECT, asked)
        is_link = os.lstat(folder).st_reparse_tag in (stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT)
        if is_link or found.GetSecurityDescriptorOwner() not in trusted:
            raise PermissionError(f"{folder} is not a folder of this user's own")
        rules = found.GetSecurityDescriptorDacl()
        harmless = [*trusted, security.ConvertStringSidToSid(_OWNER_RIGHTS)]
        if rules is not None and all(rules.GetAce(place)[-1] in harmless for place in range(rules.GetAceCount())):
            return
        rules = security.ACL()
        inherited = security.OBJECT_INHERIT_ACE | security.CONTAINER_INHERIT_ACE
        for account in trusted:
            rules.AddAccessAllowedAceEx(security.ACL_REVISION, inherited, _ALL_ACCESS, account)
        changed = security.DACL_SECURITY_INFORMATION | security.PROTECTED_DACL_SECURITY_INFORMATION
        security.SetNamedSecurityInfo(folder, security.SE_FILE_OBJECT, changed, None, None, rules, None)
    except pywintypes.error as error:
        raise PermissionError(f"{folder} cannot be made private: {error.strerror}") from error


@contextmanager
def job_around(pid: int) -> Generator[None]:
    """Windows kills the process and all that it goes on to start when the block is left, or when we end."""
    import psutil

    jobs = [_job_with(pid)]
    try:
        # A launcher has often started the real program by now, and a job takes in only later children.
        with suppress(psutil.Error):
            jobs += [_job_with(child.pid) for child in psutil.Process(pid).children(recursive=True)]
        yield
    finally:
        for job in jobs:
            job.Close()


def bind_children() -> None:
    """The handle is never closed, so the job lasts exactly as long as this process."""
    _job_with(os.getpid()).Detach()


def _job_with(pid: int):
    import win32job

    job = win32job.CreateJobObject(None, "")
    limits = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
    limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
    win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)
    # A quick program may have ended already.
    with suppress(pywintypes.error):
        win32job.AssignProcessToJobObject(job, win32api.OpenProcess(_TERMINATE_AND_SET_QUOTA, False, pid))
    return job


def allow_colour(descriptor: int) -> None:
    """The classic console prints escape sequences as text until it is told otherwise."""
    import ctypes

    handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
    if ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)):
        ctypes.windll.kernel32.SetConsoleMode(handle, mode.value | _ESCAPE_SEQUENCES)


def short_path(path: str) -> str:
    """Its old name of eight and three letters. On a drive that keeps none, the path itself."""
    with suppress(pywintypes.error):
        return win32api.GetShortPathName(path)
    return path
