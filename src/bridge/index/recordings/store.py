"""One repository's folder of runs. A run's file never changes, so readers take no lock."""

import hashlib
import os
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from bridge.base import system
from bridge.index.files.access import TooLargeError, read_file
from bridge.index.parsing import ParseJob, digest_of
from bridge.index.recordings.runs import StoredRun

_SUFFIX = ".run1"
"""It has the version of the format."""
_MOST_RUNS = 40
_NEWEST_RUNS = 10
_UNUSED_SECONDS = 30 * 24 * 3600


class RunStore:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self._texts = self.folder / "texts"

    def names(self) -> list[str]:
        """The newest first."""
        return sorted((path.name for path in self.folder.glob(f"*{_SUFFIX}")), reverse=True)

    def run(self, name: str) -> StoredRun | None:
        """None for one that is damaged, or has just been replaced."""
        try:
            return msgspec.msgpack.decode(zlib.decompress((self.folder / name).read_bytes()), type=StoredRun)
        except (OSError, zlib.error, msgspec.DecodeError):
            return None

    def text(self, digest: bytes) -> bytes | None:
        try:
            return zlib.decompress((self._texts / digest.hex()).read_bytes())
        except (OSError, zlib.error):
            return None

    def listing(self, digest: bytes) -> frozenset[str]:
        return frozenset((self.text(digest) or b"").decode().split("\0"))

    def add(self, run: StoredRun, texts: dict[bytes, bytes], paths: Iterable[str]) -> None:
        listing = "\0".join(sorted(paths)).encode()
        run = msgspec.structs.replace(run, listing=hashlib.sha1(listing, usedforsecurity=False).digest())
        self._texts.mkdir(exist_ok=True)
        with system.locked(str(self.folder / "lock")):
            for digest, text in {**texts, run.listing: listing}.items():
                if self.text(digest) != text:
                    _write(self._texts / digest.hex(), text)
            _write(self.folder / f"{time.time_ns():020}-{os.getpid()}{_SUFFIX}", msgspec.msgpack.encode(run))
            self._prune()

    def _prune(self) -> None:
        """Each worktree keeps the last record of a test, and the last that was whole."""
        seen, whole = set[tuple[str, str]](), set[tuple[str, str]]()
        needed: dict[str, tuple[int, set[bytes]]] = {}
        for name in self.names():
            run = self.run(name)
            if not run or (run.started < time.time() - _UNUSED_SECONDS and not os.path.isdir(run.root)):
                continue
            own = {(run.root, unit.unit) for unit in run.units}
            own_whole = {(run.root, unit.unit) for unit in run.units if unit.is_whole}
            if count := len((own - seen) | (own_whole - whole)):
                needed[name] = count, {run.listing, *run.versions.values()}
            seen |= own
            whole |= own_whole
        older = sorted(list(needed)[_NEWEST_RUNS:], key=lambda name: -needed[name][0])
        for name in older[_MOST_RUNS - _NEWEST_RUNS :]:
            del needed[name]
        digests = {digest.hex() for _, own in needed.values() for digest in own}
        unused = [self.folder / name for name in self.names() if name not in needed]
        for path in (*unused, *(path for path in self._texts.iterdir() if path.name not in digests)):
            with suppress(OSError):
                path.unlink()


def version_of(absolute: str, language: str) -> tuple[bytes, bytes]:
    """A file's digest, which for source code is the one in the index, and its bytes. Empty if it cannot be read."""
    try:
        try:
            raw = read_file(absolute)
        except TooLargeError:
            status = os.stat(absolute)
            return f"{status.st_size} {status.st_mtime_ns}".encode(), b""
    except OSError:
        return b"", b""
    return digest_of(ParseJob(absolute, "", language, 0), raw), raw


def _write(path: Path, data: bytes) -> None:
    draft = path.with_name(f"{path.name}.draft")
    draft.write_bytes(zlib.compress(data, 1))
    system.replace_file(draft, path)
