import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge.base.facts.parsed import Parsed
from bridge.index.store.database import MEMORY, DamagedError
from bridge.index.store.index import IndexTables
from bridge.index.store.search import SearchTables
from bridge.syntax.extract import extract


def parsed(name):
    data = f"def {name}(): ...\n".encode()
    return Parsed.of(name.encode(), data, extract("python", "a.py", data), reencoded=False)


def read_during_write(database, statement, read):
    with ThreadPoolExecutor(1) as thread, database.writing() as db:
        db.execute(statement)
        return thread.submit(read).result(timeout=10)


def test_the_index_is_read_while_it_is_written(tmp_path):
    index = IndexTables(str(tmp_path / "a.sqlite"), "1")
    (content,) = index.add([parsed("work")]).values()
    seen = read_during_write(index.database, "DELETE FROM bodies", lambda: (index.holding("work"), index.body(content)))
    assert seen == ([content], (b"def work(): ...\n", False))
    with pytest.raises(DamagedError):
        index.body(content)


def test_the_search_tables_are_read_while_they_are_written(tmp_path):
    tables = SearchTables(str(tmp_path / "a.sqlite"), "1")
    insert = "INSERT INTO terms (rowid, text) VALUES (7, 'refund')"
    assert read_during_write(tables.database, insert, lambda: tables.having("refund")) == []
    assert tables.having("refund") == [7]


@pytest.mark.parametrize("in_memory", [False, True])
def test_a_batch_may_hold_a_content_twice_and_a_discarded_index_says_so(tmp_path, in_memory):
    index = IndexTables(MEMORY if in_memory else str(tmp_path / "a.sqlite"), "1")
    ids = index.add([parsed("work"), parsed("work")])
    assert index.holding("work") == [ids[b"work"]]
    index.database.discard()
    index.database.discard()
    assert {path.name for path in tmp_path.iterdir()} <= {"a.sqlite.lock"}
    for use in (index.is_empty, index.collect_garbage):
        with pytest.raises(DamagedError):
            use()


def test_readers_keep_to_their_file_when_another_takes_its_name(tmp_path):
    path = tmp_path / "indexes" / "a.sqlite"
    index = IndexTables(str(path), "1")
    (content,) = index.add([parsed("work")]).values()
    shutil.rmtree(path.parent)
    assert list(IndexTables(str(path), "1").add([parsed("other")]).values()) == [content]
    with index.database.reading():
        assert index.body(content)[0] == b"def work(): ...\n"
