"""The index: parsed contents by digest, and which path of which root holds each.

A content never changes, and outlives its last path by a day. So a query reads a consistent tree while the next one
is being written, and a branch switch or a new worktree parses only what was never seen.
"""

import json
import os
import re
import sqlite3
import time
import zlib
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from bridge.base.facts.parsed import FileEntry, NameRole, Parsed
from bridge.index.store.database import DamagedError, Database

_SCHEMA = """
CREATE TABLE contents (id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB UNIQUE, symbols INT, used INT);
CREATE TABLE bodies (content INTEGER PRIMARY KEY, reencoded INT, text BLOB, facts BLOB);
CREATE TABLE files (roots TEXT, path TEXT, signature BLOB, content INT, PRIMARY KEY (roots, path)) WITHOUT ROWID;
CREATE TABLE names (role TEXT, name TEXT, content INT, PRIMARY KEY (role, name, content)) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5(text, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'");
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
"""
_TOKEN = re.compile(r"[0-9A-Za-z_\x80-\U0010ffff]+")
_KEPT_SECONDS = 24 * 3600
_signature_decoder = msgspec.msgpack.Decoder(tuple[int, int, int, int] | None)


class IndexTables:
    def __init__(self, path: str, version: str) -> None:
        self.database = Database(path, version, _SCHEMA)

    def files(self, roots: str) -> dict[str, FileEntry]:
        with self.database.reading() as db:
            rows = db.execute(
                "SELECT path, signature, digest, id FROM files JOIN contents ON id = content WHERE roots = ?", (roots,)
            ).fetchall()
        try:
            return {path: FileEntry(_signature_decoder.decode(sign), digest, id_) for path, sign, digest, id_ in rows}
        except (msgspec.DecodeError, TypeError) as error:
            raise DamagedError(f"{self.database.path} is damaged: {error}") from error

    def content_of(self, digest: bytes) -> int | None:
        with self.database.reading() as db:
            return _content_of(db, digest)

    def is_empty(self) -> bool:
        with self.database.reading() as db:
            return db.execute("SELECT 1 FROM contents LIMIT 1").fetchone() is None

    def add(self, batch: Sequence[Parsed]) -> dict[bytes, int]:
        """Store contents, and return the id of each digest."""
        ids: dict[bytes, int] = {}
        names: list[tuple[str, str, int]] = []
        with self.database.writing() as db:
            for parsed in batch:
                if (content := _content_of(db, parsed.digest)) is None:
                    row = (parsed.digest, parsed.symbols, int(time.time()))
                    content = db.execute("INSERT INTO contents VALUES (NULL, ?, ?, ?)", row).lastrowid or 0
                    db.execute(
                        "INSERT INTO bodies VALUES (?, ?, ?, ?)", (content, parsed.reencoded, parsed.text, parsed.facts)
                    )
                    db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (content, zlib.decompress(parsed.text)))
                    names += [(role, name, content) for role, found in parsed.names.items() for name in found]
                ids[parsed.digest] = content
            db.executemany("INSERT INTO names VALUES (?, ?, ?)", names)
        return ids

    def record(self, roots: str, entries: Mapping[str, FileEntry], gone: Iterable[str]) -> None:
        left = [(roots, path) for path in (*entries, *gone)]
        with self.database.writing() as db:
            db.executemany(
                "UPDATE contents SET used = ? WHERE id = (SELECT content FROM files WHERE roots = ? AND path = ?)",
                [(int(time.time()), *key) for key in left],
            )
            db.executemany("DELETE FROM files WHERE roots = ? AND path = ?", left)
            db.executemany(
                "INSERT INTO files VALUES (?, ?, ?, ?)",
                [(roots, path, msgspec.msgpack.encode(e.signature), e.content) for path, e in entries.items()],
            )

    def collect_garbage(self) -> None:
        """Forget roots that are gone, and contents that no path has held for a day."""
        with self.database.writing() as db:
            for (roots,) in db.execute("SELECT DISTINCT roots FROM files").fetchall():
                if not all(map(os.path.isdir, roots.split(os.pathsep))):
                    db.execute("DELETE FROM files WHERE roots = ?", (roots,))
            unused = "SELECT id FROM contents WHERE used < ? AND id NOT IN (SELECT content FROM files)"
            ids = [content for (content,) in db.execute(unused, (time.time() - _KEPT_SECONDS,)).fetchall()]
            for content in ids:
                text = self.body(content)[0]
                db.execute("INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", (content, text))
            for table, column in (("names", "content"), ("bodies", "content"), ("contents", "id")) if ids else ():
                db.execute(
                    f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))", (json.dumps(ids),)
                )

    def body(self, content: int) -> tuple[bytes, bool]:
        """The text of a content, and whether it was re-encoded."""
        with self.database.reading() as db:
            row = db.execute("SELECT text, reencoded FROM bodies WHERE content = ?", (content,)).fetchone()
        return self._unpacked(row), bool(row[1])

    def facts(self, content: int) -> bytes:
        """Packed."""
        with self.database.reading() as db:
            row = db.execute("SELECT facts FROM bodies WHERE content = ?", (content,)).fetchone()
        return self._unpacked(row)

    def holding(self, text: str) -> list[int] | None:
        """The contents that have every word of the text, in any case. None if it has no word, as an operator."""
        if not (tokens := _TOKEN.findall(text)):
            return None
        with self.database.reading() as db:
            query = " ".join(f'"{token}"' for token in tokens)
            return [content for (content,) in db.execute("SELECT rowid FROM words WHERE words MATCH ?", (query,))]

    def words(self) -> list[str]:
        """Each that some content has, with its ASCII letters in lower case."""
        with self.database.reading() as db:
            return [word for (word,) in db.execute("SELECT term FROM vocabulary")]

    def naming(self, role: NameRole, name: str) -> list[int]:
        with self.database.reading() as db:
            return [row[0] for row in db.execute("SELECT content FROM names WHERE role = ? AND name = ?", (role, name))]

    def declared_names(self) -> list[tuple[str, int]]:
        with self.database.reading() as db:
            return db.execute("SELECT name, content FROM names WHERE role = 'declares'").fetchall()

    def symbol_counts(self) -> dict[int, int]:
        with self.database.reading() as db:
            return dict(db.execute("SELECT id, symbols FROM contents"))

    def _unpacked(self, row: tuple[bytes, ...] | None) -> bytes:
        try:
            return zlib.decompress(row[0] if row else b"")
        except (zlib.error, TypeError) as error:
            raise DamagedError(f"{self.database.path} is damaged: {error}") from error


def _content_of(db: sqlite3.Connection, digest: bytes) -> int | None:
    row = db.execute("SELECT id FROM contents WHERE digest = ?", (digest,)).fetchone()
    return row[0] if row else None
