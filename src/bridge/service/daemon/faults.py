"""Turns a bug in the engine into an error that says where to look."""

import time
import traceback
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from bridge.base.errors import BridgeError
from bridge.service.daemon.address import log_file


@contextmanager
def reported(cache: str) -> Generator[None]:
    """Only a BridgeError leaves the block."""
    try:
        yield
    except Exception as error:
        cause = _first_cause(error)
        if cause is error and isinstance(error, BridgeError):
            raise
        if isinstance(cause, BridgeError):
            raise cause from None
        raise BridgeError(f"internal error ({type(cause).__name__}: {cause}); {_log(cache)}") from error


def _first_cause(error: BaseException) -> BaseException:
    inner: tuple[BaseException, ...] = getattr(error, "exceptions", ())
    return _first_cause(inner[0]) if inner else error


def _log(cache: str) -> str:
    log = Path(log_file(cache))
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} ERROR {traceback.format_exc()}")
    except OSError as error:
        return f"the details could not be written to {log}: {error.strerror}"
    return f"the details are in {log}"
