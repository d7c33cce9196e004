import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bridge import Bridge, UsageError

pytestmark = pytest.mark.usefixtures("no_model")


def names(repo, words, **options):
    return [symbol.id.partition("::")[2] for symbol in repo.result("search", words, **options).symbols]


def tables_file():
    (file,) = Path(os.environ["CODEBRIDGE_CACHE"]).glob("indexes/*.search.sqlite")
    return file


def many_files(count, word="thing"):
    return {f"many/m{number}.py": f"def {word}_{number}(): return {number}" for number in range(count)}


@pytest.mark.parametrize(
    ("words", "best"),
    [
        ("retry a failed charge", "retryFailedCharge"),
        ("retrying charges", "retryFailedCharge"),
        ("when the bank declines a card", "retryFailedCharge"),
        ("drop bounced addresses", "send_newsletter"),
        ("sendNewsletter", "send_newsletter"),
        ("Order", "Order"),
        ("RATE", "RATE"),
        ("Order.total", "Order.total"),
        ("`Order.total` is too high", "Order.total"),
        ("mail: tidy up", "send_newsletter"),
        ("something is off in shop/mail.py", "send_newsletter"),
    ],
)
def test_names_docs_comments_and_paths_find_a_symbol(store, words, best):
    assert names(store, words)[0] == best


def test_production_code_comes_before_tests_and_built_files(store):
    store.write({"dist/payments.py": "def refund(money): return money"})
    paths = [symbol.path for symbol in store.result("search", "refund the money").symbols]
    assert paths[0] == "shop/payments.py"
    assert {"dist/payments.py", "tests/test_payments.py"} <= set(paths)


def test_a_function_that_the_hits_call_is_lifted(repo):
    repo.write({"a.py": "def alpha(): return rounding\ndef omega(): return rounding\ndef invoice_rounding(): omega()"})
    assert names(repo, "invoice rounding")[:3] == ["invoice_rounding", "omega", "alpha"]


def test_other_languages_and_scripts(repo):
    repo.write({
        "cache.go": "package cache\n\n// Evict drops the stalest entry.\nfunc Evict() {}\nfunc Keep() {}\n",
        "parse.ts": "export const parseHTTPHeaders = (raw: string) => raw;\n",
        "lib.rs": "fn checksum() {}\n#[test]\nfn checksum_of_nothing() { checksum() }\n",
        "zh.py": "def total():\n    '''计算订单的总价'''\ndef größe(): ...\n",
    })  # fmt: skip
    assert names(repo, "stalest entries")[0] == "Evict"
    assert names(repo, "http header")[0] == "parseHTTPHeaders"
    assert names(repo, "checksum", tests="only") == ["checksum_of_nothing"]
    assert names(repo, "订单") == ["total"]
    assert names(repo, "Größe") == ["größe"]


def test_scope_and_paging(store):
    assert set(names(store, "tax", within="shop/orders.py")) == {"Order.total", ""}
    assert "tax_of" not in names(store, "tax", exclude="shop/tax.py")
    assert names(store, "tax", limit=2, offset=1) == names(store, "tax")[1:3]


def test_weak_hits_and_a_missing_model_are_told(store, run):
    assert not store.result("search", "retry a failed charge").weak
    assert store.result("search", "kubernetes ingress certificate order").weak
    assert store.result("search", "kubernetes").total == 0
    first_line = run("search", "kubernetes ingress certificate order")[1].splitlines()[0]
    assert "by words only, all weak: there may be no such code, complete" in first_line


@pytest.mark.parametrize("words", ['"refund', "refund AND NOT (", "NEAR(refund*", "text:refund^", "refund'; DROP --"])
def test_operators_stay_text(store, words):
    assert names(store, words)[0] == "refund"


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(words=st.text(min_size=1).filter(str.strip))
def test_any_text_is_answered(store, words):
    assert store.result("search", words).query == words


def test_an_empty_question_or_a_tiny_budget_is_refused(store):
    with pytest.raises(UsageError, match="question is empty"):
        store.bridge.search("  ")
    with pytest.raises(UsageError, match="at least 80"):
        store.bridge.search("tax", budget=5)


def test_a_repository_without_source(repo):
    assert repo.write({"notes.txt": "tax"}).result("search", "tax").total == 0


def test_edits_moves_and_deletions_are_seen_at_once(store):
    assert names(store, "newsletter")[0] == "send_newsletter"
    store.write({"shop/mail.py": "def send_digest(): ..."})
    assert names(store, "newsletter") == []
    store.write({"shop/mail.py": None, "a/mail.py": "def send_digest(): ...", "b/mail.py": "def send_digest(): ..."})
    assert [one.path for one in store.result("search", "digest").symbols] == ["a/mail.py", "b/mail.py"]


def test_the_order_does_not_depend_on_what_files_once_held(store, tmp_path, monkeypatch):
    names(store.write(many_files(20, "order")), "order tax")
    after_edits = names(store.write(many_files(20)), "order tax")
    monkeypatch.setenv("CODEBRIDGE_CACHE", str(tmp_path / "another cache"))
    with Bridge(store.root, daemon=False) as store.bridge:
        assert names(store, "order tax") == after_edits


def test_a_deadline_gives_a_gap_and_the_work_goes_on(store):
    store.write(many_files(300)).bridge.status()
    answer = store.bridge.search("thing 217", timeout=0.001)
    assert (answer.complete, answer.results[0].status, answer.gaps[0].reason) == (False, "pending", "indexing")
    assert names(store, "thing 217")[0] == "thing_217"


def test_index_builds_the_tables_and_other_verbs_do_not(store, run):
    run("find", "refund")
    assert not list(Path(os.environ["CODEBRIDGE_CACHE"]).glob("indexes/*.search.sqlite"))
    run("index")
    with closing(sqlite3.connect(tables_file())) as db:
        assert db.execute("SELECT count(*) FROM contents").fetchone() == (6,)


@pytest.mark.parametrize(
    "damage", ["garbage", "DELETE FROM cards", "UPDATE cards SET card = x'00'", "DROP TABLE terms"]
)
def test_damaged_tables_are_built_again(store, run, damage):
    run("index")
    if damage == "garbage":
        tables_file().write_bytes(b"garbage" * 1000)
    else:
        with closing(sqlite3.connect(tables_file())) as db, db:
            db.execute(damage)
    assert names(store, "refund")[0] == "refund"


def test_tables_that_cannot_be_written_are_kept_in_memory(store, run):
    run("index")
    file = tables_file()
    file.unlink()
    file.mkdir()
    answer = store.bridge.search("refund")
    assert answer.results[0].symbols[0].name == "refund"
    assert "kept in memory" in answer.notes[0]


def test_contents_that_the_index_has_dropped_are_removed(repo, run, monkeypatch):
    repo.write(many_files(60, "old"))
    run("index")
    repo.write(many_files(60, "new"))
    run("index")
    later = time.time() + 2 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert names(repo.write({"more.py": "def newest(): ..."}), "new 17")[0] == "new_17"
    with closing(sqlite3.connect(tables_file())) as db:
        assert db.execute("SELECT count(*) FROM contents").fetchone() == (61,)
        assert db.execute("SELECT count(*) FROM postings WHERE term LIKE 'old%'").fetchone() == (0,)


def test_a_class_that_is_spelled_out_lifts_its_methods(repo):
    method = "    def flush(self):\n        return self.pending_rows\n"
    repo.write({"a.py": f"class Writer_log:\n{method}class LogWriter:\n{method}"})
    hits = [one.id for one in repo.result("search", "pending rows are lost by `LogWriter`").symbols]
    assert hits.index("a.py::LogWriter.flush") < hits.index("a.py::Writer_log.flush")


def test_the_file_that_the_matching_tests_are_named_after_comes_first(repo):
    code = "def run(rows):\n    return sorted(rows)\n"
    repo.write({"a.py": code, "zip.py": code, "tests/test_zip.py": "def test_rows_are_sorted_twice(): ...\n"})
    hits = repo.result("search", "rows are sorted twice").symbols
    assert [one.path for one in hits if one.name == "run"] == ["zip.py", "a.py"]
