"""The search tables: the passages of each content, by its digest.

FTS5 keeps only which passages have a term. Its own `bm25()` would count contents that the snapshot no longer has, and
reads a row's length for every match, so the weights are part of the terms and the engine adds them up.
"""

import json
import zlib
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

import msgspec

from bridge.base.facts.passages import PASSAGE_BITS, Card, Links, Passages
from bridge.index.store.database import DamagedError, Database

T = TypeVar("T")

_SCHEMA = """
CREATE TABLE contents (id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB UNIQUE, passages INT);
CREATE TABLE links (content INTEGER PRIMARY KEY, links BLOB);
CREATE TABLE vectors (content INTEGER PRIMARY KEY, model TEXT, vectors BLOB);
CREATE INDEX embedded ON vectors (model);
CREATE TABLE cards (id INTEGER PRIMARY KEY, card BLOB);
CREATE VIRTUAL TABLE terms USING fts5(text, content='', detail=none, columnsize=0, tokenize="ascii");
CREATE VIRTUAL TABLE postings USING fts5vocab(terms, instance);
"""
_CONTENT_COLUMNS = {"cards": f"id >> {PASSAGE_BITS}", "links": "content", "vectors": "content", "contents": "id"}
_AMONG = "IN (SELECT value FROM json_each(?))"
_card_decoder = msgspec.msgpack.Decoder(Card)
_links_decoder = msgspec.msgpack.Decoder(Links)
_ids_decoder = msgspec.json.Decoder(list[int])


class SearchTables:
    def __init__(self, path: str, version: str) -> None:
        self.database = Database(path, version, _SCHEMA)

    def contents(self) -> dict[bytes, tuple[int, int]]:
        """By digest: the content's id, and how many passages it has."""
        with self.database.reading() as db:
            return {digest: (id_, count) for id_, digest, count in db.execute("SELECT * FROM contents")}

    def add(self, batch: Mapping[bytes, Passages]) -> None:
        with self.database.writing() as db:
            terms: list[tuple[int, str]] = []
            for digest, passages in batch.items():
                added = db.execute("INSERT OR IGNORE INTO contents VALUES (NULL, ?, ?)", (digest, len(passages.cards)))
                if added.rowcount and (content := added.lastrowid):
                    db.execute("INSERT INTO links VALUES (?, ?)", (content, passages.links))
                    db.executemany(
                        "INSERT INTO cards VALUES (?, ?)", enumerate(passages.cards, content << PASSAGE_BITS)
                    )
                    terms += enumerate(passages.terms, content << PASSAGE_BITS)
            db.executemany("INSERT INTO terms (rowid, text) VALUES (?, ?)", terms)

    def remove(self, contents: Collection[int]) -> None:
        ids = (json.dumps(list(contents)),)
        with self.database.writing() as db:
            # A table without content forgets a row only when it is told the row's terms.
            theirs = (
                f"SELECT doc, group_concat(term, ' ') FROM postings WHERE doc >> {PASSAGE_BITS} {_AMONG} GROUP BY doc"
            )
            rows = db.execute(theirs, ids).fetchall()
            db.executemany("INSERT INTO terms (terms, rowid, text) VALUES ('delete', ?, ?)", rows)
            db.execute("INSERT INTO terms (terms) VALUES ('optimize')")
            for table, column in _CONTENT_COLUMNS.items():
                db.execute(f"DELETE FROM {table} WHERE {column} {_AMONG}", ids)

    def having(self, term: str) -> list[int]:
        """The passages that have a term."""
        with self.database.reading() as db:
            quoted = '"' + term.replace('"', '""') + '"'
            (found,) = db.execute("SELECT json_group_array(rowid) FROM terms WHERE terms MATCH ?", (quoted,)).fetchone()
        return _ids_decoder.decode(found)

    def cards(self, passages: Collection[int]) -> dict[int, Card]:
        return self._blobs("SELECT id, card FROM cards WHERE id", passages, _card_decoder.decode)

    def links(self, contents: Collection[int]) -> dict[int, Links]:
        select = "SELECT content, links FROM links WHERE content"
        return self._blobs(select, contents, lambda blob: _links_decoder.decode(zlib.decompress(blob)))

    def add_vectors(self, model: str, content: int, vectors: bytes) -> None:
        with self.database.writing() as db:
            row = (model, zlib.compress(vectors, 1), content)
            db.execute("INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM contents WHERE id = ?", row)

    def embedded(self, model: str) -> set[int]:
        with self.database.reading() as db:
            (found,) = db.execute("SELECT json_group_array(content) FROM vectors WHERE model = ?", (model,)).fetchone()
        return set(_ids_decoder.decode(found))

    def vectors(self, contents: Collection[int]) -> dict[int, bytes]:
        return self._blobs("SELECT content, vectors FROM vectors WHERE content", contents, zlib.decompress)

    def _blobs(self, select: str, keys: Collection[int], decode: Callable[[bytes], T]) -> dict[int, T]:
        """The keys are distinct, and each must have a row."""
        with self.database.reading() as db:
            rows = db.execute(f"{select} {_AMONG}", (json.dumps(list(keys)),)).fetchall()
        if len(rows) != len(keys):
            raise DamagedError(f"{self.database.path} is damaged: rows are missing")
        try:
            return {key: decode(blob) for key, blob in rows}
        except (msgspec.DecodeError, zlib.error, TypeError, UnicodeDecodeError) as error:
            raise DamagedError(f"{self.database.path} is damaged: {error}") from error
