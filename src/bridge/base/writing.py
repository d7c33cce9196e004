"""Writes one of the user's files."""

import os
import shutil
from pathlib import Path

from bridge.base import system


def write(path: Path, data: bytes) -> None:
    """Atomically, through a link, and with the file's permissions and owner."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError("it is read-only")
    draft = draft_of(path)
    try:
        draft.unlink(missing_ok=True)
        # Nobody may read more of it meanwhile than of the file itself.
        mode = path.stat().st_mode & 0o777 if path.exists() else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
            if draft.stat().st_uid != path.stat().st_uid:
                shutil.chown(draft, path.stat().st_uid, path.stat().st_gid)
        system.replace_file(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def draft_of(path: Path, process: int | None = None) -> Path:
    """What a process that was killed while it wrote may have left."""
    return path.with_name(f".codebridge-{process or os.getpid()}-{path.name[-100:]}")
