"""Writes a patch, all or nothing. A journal in the cache lets the next call undo one that was cut off."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from bridge.base import system, writing
from bridge.base.errors import BridgeError, UsageError
from bridge.base.records import Answer, Gap
from bridge.base.results.changes import FileWrite
from bridge.base.roots import Roots


class WriteStep(Struct, frozen=True):
    """Undoing one that was not taken does nothing."""

    kind: Literal["folder", "write", "move", "delete"]
    path: bytes
    old: bytes | None = None
    new: bytes = b""
    """For a move, where to."""
    mode: int = 0


class WriteJournal(Struct, frozen=True):
    process: int
    steps: list[WriteStep]


class _ChangedMeanwhile(Exception):
    pass


def applied(cache: str, folders: Sequence[str], answer: Answer[Any]) -> Answer[Any]:
    """The answer as its caller gets it. Nothing is written unless it is complete."""
    writes: list[FileWrite] = [one for result in answer.results for one in result.writes or ()]
    results = tuple(replace(one, writes=UNSET, command="") for one in answer.results)
    if not (answer.complete and all(one.status == "ok" for one in results)):
        return replace(answer, results=results)
    try:
        _apply(cache, Roots(tuple(dict.fromkeys(map(os.path.realpath, folders)))), writes)
    except _ChangedMeanwhile as error:
        gap = Gap(language="", reason="changed_during_query", detail=f"{error} changed meanwhile", fix="ask again")
        return replace(answer, complete=False, gaps=(gap,), results=results)
    except OSError as error:
        raise BridgeError(
            f"nothing was changed, since {error.filename or 'a file'} cannot be written: {error.strerror or error}"
        ) from error
    return replace(answer, results=tuple(replace(one, writes=UNSET, patch="", applied=True) for one in answer.results))


def is_under_way(cache: str) -> bool:
    return _journal(cache).exists()


def recover(cache: str) -> list[str]:
    """Waits for one that is being written, and undoes one whose writer has gone. It gives notes for the answer."""
    try:
        with system.locked(str(_journal(cache).with_suffix(".lock"))):
            return _undo(_journal(cache))
    except OSError as error:
        raise BridgeError(
            f"a patch was cut off half-way, and {error.filename} cannot be restored: {error.strerror}"
        ) from error


def _journal(cache: str) -> Path:
    return Path(cache, "applying", "journal")


def _apply(cache: str, roots: Roots, writes: list[FileWrite]) -> None:
    journal = _journal(cache)
    system.make_private_folder(str(journal.parent))
    with system.locked(str(journal.with_suffix(".lock"))):
        _undo(journal)
        steps = list(dict.fromkeys(step for one in writes for step in _steps(roots, one)))
        writing.write(journal, msgspec.msgpack.encode(WriteJournal(os.getpid(), steps)))
        try:
            for step in steps:
                _take(step)
        except BaseException:
            _undo(journal)
            raise
        journal.unlink()
    for step in (one for one in steps if one.kind in ("move", "delete")):
        _remove_empty_folders(roots, Path(os.fsdecode(step.path)).parent)


def _steps(roots: Roots, write: FileWrite) -> Iterator[WriteStep]:
    path, target = (_inside(roots, one) for one in (write.path, write.target))
    is_new, old = write.digest is None and write.data is not None, None
    if is_new == os.path.lexists(path) or (target != path and os.path.lexists(target) and not target.samefile(path)):
        raise _ChangedMeanwhile(write.target if os.path.lexists(target) else write.path)
    if write.digest and hashlib.sha256(old := path.read_bytes()).hexdigest() != write.digest:
        raise _ChangedMeanwhile(write.path)
    missing = (folder for folder in reversed(target.parents) if not folder.exists())
    yield from (WriteStep("folder", bytes(folder)) for folder in missing)
    if write.data is not None:
        if roots.relative(str(path.resolve())) is None:
            raise UsageError(f"nothing was changed, since {write.path} is a link to a file outside the root")
        yield WriteStep("write", bytes(path.resolve()), old, write.data)
    elif old is not None:
        yield WriteStep("delete", bytes(path), old, mode=path.stat().st_mode)
    if target != path:
        yield WriteStep("move", bytes(path), new=bytes(target))


def _inside(roots: Roots, path: str) -> Path:
    """With the links among its folders resolved."""
    written = Path(roots.absolute(path))
    real = written.parent.resolve() / written.name
    if (inner := roots.relative(str(real))) is None or ".git" in inner.lower().split("/"):
        raise UsageError(f"nothing was changed, since {path} leads outside the root's own files")
    return real


def _take(step: WriteStep) -> None:
    path = Path(os.fsdecode(step.path))
    match step.kind:
        case "folder":
            path.mkdir()
        case "write":
            try:
                writing.write(path, step.new)
            except OSError as error:
                raise OSError(error.errno, error.strerror or str(error), str(path)) from error
        case "move":
            system.replace_file(path, os.fsdecode(step.new))
        case "delete":
            path.unlink()


def _undo(journal: Path) -> list[str]:
    """A file that someone has edited since is left as it is."""
    if not journal.exists():
        return []
    process, steps = msgspec.structs.astuple(msgspec.msgpack.decode(journal.read_bytes(), type=WriteJournal))
    notes = ["a patch that was cut off while it was written has been undone"]
    for step in reversed(steps):
        path = Path(os.fsdecode(step.path))
        now = path.read_bytes() if path.is_file() else None
        if step.kind == "folder":
            with suppress(OSError):
                path.rmdir()
        elif step.kind == "move" and not os.path.lexists(path) and os.path.lexists(step.new):
            system.replace_file(os.fsdecode(step.new), path)
        elif step.kind == "delete" and now is None and path.parent.exists():
            writing.write(path, step.old or b"")
            path.chmod(step.mode & 0o7777)
        elif step.kind == "write":
            writing.draft_of(path, process).unlink(missing_ok=True)
            if now == step.new:
                path.unlink() if step.old is None else writing.write(path, step.old)
            elif now != step.old:
                notes.append(f"{path} has changed since, and may still have its part of that patch")
    journal.unlink()
    return notes


def _remove_empty_folders(roots: Roots, folder: Path) -> None:
    with suppress(OSError):
        while roots.relative(str(folder)) and str(folder) not in roots.folders:
            folder.rmdir()
            folder = folder.parent
