"""The environment variables of the client that is asking.

The daemon inherits the variables of whichever client started it. Code that it runs reads them here, not in
`os.environ`, so that one client's variables never decide another client's answer.
"""

import os
import sys
import time
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_HOME = "USERPROFILE" if sys.platform == "win32" else "HOME"
_UTC_OFFSET = "CODEBRIDGE_UTC_OFFSET"
_variables: ContextVar[Mapping[str, str] | None] = ContextVar("variables", default=None)


def variables() -> Mapping[str, str]:
    """Those of this process, unless it is acting for a client."""
    given = _variables.get()
    return os.environ if given is None else given


@contextmanager
def acting_for(client: Mapping[str, str] | None) -> Generator[None]:
    """It also holds in the tasks, and in anyio's threads, that are started meanwhile."""
    token = _variables.set(client)
    try:
        yield
    finally:
        _variables.reset(token)


def to_send(data_folder: str) -> dict[str, str]:
    """This process's variables, with what only it can work out. A request cannot hold what is not Unicode."""
    own = {name: value for name, value in os.environ.items() if _is_unicode(name + value)}
    return own | {"CODEBRIDGE_DATA": data_folder, _UTC_OFFSET: str(time.localtime().tm_gmtoff)}


def other_utc_offset() -> int | None:
    """In seconds, if the client is in another time zone than this process."""
    offset = variables().get(_UTC_OFFSET, "")
    return int(offset) if offset.removeprefix("-").isdecimal() and int(offset) != time.localtime().tm_gmtoff else None


def search_path() -> str:
    return variables().get("PATH", os.defpath)


def expand_home(path: str) -> str:
    """Replaces a leading `~` with the client's home folder."""
    if path[:2] not in ("~", "~/", "~" + os.sep):
        return os.path.expanduser(path)
    return os.path.normpath((variables().get(_HOME) or _account_home()) + path[1:])


def named_folder(variable: str, default: str) -> str:
    """The folder that a variable names, or else the default, which may start with `~`."""
    return expand_home(variables().get(variable) or default)


def _is_unicode(text: str) -> bool:
    return text.isascii() or text.encode(errors="ignore").decode() == text


def _account_home() -> str:
    if sys.platform != "win32" and _HOME in os.environ:
        import pwd

        try:
            return pwd.getpwuid(os.getuid()).pw_dir
        except KeyError:  # A container may run under an id that has no account.
            pass
    return os.path.expanduser("~")
