"""One SQLite file that is only a cache: when it is damaged or of another version, it starts again."""

import os
import queue
import sqlite3
import threading
from collections.abc import Generator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock

from bridge.base.errors import BridgeError

MEMORY = ":memory:"
_NO_ROOM = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR}
_WAIT_SECONDS = 60
# One for the event loop and one for a thread. Each costs two file descriptors.
_READERS = 2


class DamagedError(BridgeError):
    """The file must be discarded and built again."""


class UnwritableError(BridgeError):
    """The folder is full or read-only."""


class Database:
    """Any thread may use it. A read sees what was last committed, and does not wait for a write.

    In memory there is one connection, so there they take turns.
    """

    def __init__(self, path: str, version: str, schema: str) -> None:
        self.path = path
        self._lock = threading.RLock()
        # The reader that was used last has the pages in its cache.
        self._readers: queue.LifoQueue[sqlite3.Connection] = queue.LifoQueue()
        if path == MEMORY:
            self._writer = _connect(path, version, schema)
            return
        with self._translating():
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
            with FileLock(path + ".lock", timeout=_WAIT_SECONDS):
                try:
                    with self._translating():
                        self._open(version, schema)
                except DamagedError:
                    self._remove()
                    self._open(version, schema)
            # Its time tells other versions that it is in use, even if it is only read.
            with suppress(OSError):
                os.utime(path)

    @contextmanager
    def reading(self) -> Generator[sqlite3.Connection]:
        if self.path == MEMORY:
            with self._lock, self._translating():
                yield self._writer
        else:
            with self._reader() as connection, self._translating():
                yield connection

    @contextmanager
    def writing(self) -> Generator[sqlite3.Connection]:
        with self._lock, self._translating(), self._writer as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        """Waits for whoever is using it. Any later use raises `DamagedError`."""
        with self._lock, ExitStack() as held:
            for _ in range(0 if self.path == MEMORY else _READERS):
                held.enter_context(self._reader()).close()
            self._writer.close()

    def discard(self) -> None:
        self.close()
        if self.path != MEMORY:
            with self._translating():
                self._remove()

    def _open(self, version: str, schema: str) -> None:
        """All connections at once: later, the path may name a rebuilt file, whose ids mean other contents."""
        with ExitStack() as opened:
            self._writer = _connect(self.path, version, schema)
            opened.callback(self._writer.close)
            readers: list[sqlite3.Connection] = []
            for _ in range(_READERS):
                readers.append(reader := _connect(self.path, version, schema))
                opened.callback(reader.close)
                reader.execute("PRAGMA query_only = ON")
            opened.pop_all()
        for reader in readers:
            self._readers.put(reader)

    @contextmanager
    def _reader(self) -> Generator[sqlite3.Connection]:
        connection = self._readers.get()
        try:
            yield connection
        finally:
            self._readers.put(connection)

    def _remove(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                os.remove(self.path + suffix)

    @contextmanager
    def _translating(self) -> Generator[None]:
        try:
            yield
        except OSError as error:
            raise UnwritableError(f"cannot write {self.path}: {error.strerror or error}") from error
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _NO_ROOM:
                raise UnwritableError(f"cannot write {self.path}: {error}") from error
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise BridgeError(f"another process keeps {self.path} locked; end it or ask again") from error
            raise DamagedError(f"{self.path} is damaged: {error}; run `codebridge cache clear`") from error


def _connect(path: str, version: str, schema: str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 1048576;"
        )
        if connection.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,):
            connection.executescript(f"BEGIN; CREATE TABLE version (version TEXT); {schema}")
            connection.execute("INSERT INTO version VALUES (?)", (version,))
            connection.commit()
        if connection.execute("SELECT version FROM version").fetchall() != [(version,)]:
            raise DamagedError(f"{path} is of another version")
    except BaseException:
        connection.close()
        raise
    return connection
