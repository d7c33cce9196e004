"""What is kept is used again, and is never other than what would be worked out now."""

import random

import pytest
from application import EDITS, FILES, PYTHON, answers, toggle

from bridge import Bridge
from bridge.base.verbs import Index
from bridge.semantics.kept.keeper import Keeper
from bridge.semantics.kept.store import Store
from bridge.servers.analyzer import Analyzer


@pytest.fixture
def shop(repo):
    repo.write(FILES).commit()
    return repo


@pytest.fixture
def worked_out(monkeypatch):
    """The symbols whose edges were worked out, and the names of the other kept results."""
    found, make = [], Keeper._made

    async def made(keeper, key):
        found.append(getattr(key[2] if key[2:] else None, "id", key[0].__name__))
        return await make(keeper, key)

    monkeypatch.setattr(Keeper, "_made", made)
    return found


def unkept(repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Store, "versions", lambda *_: [])
        patch.setattr(Store, "add", lambda *_: None)
        return answers(repo.bridge)


def test_each_edit_changes_the_kept_answer_as_it_does_a_new_one(shop, monkeypatch):
    first = answers(shop.bridge)
    for name in EDITS:
        toggle(shop, name)
        warm = answers(shop.bridge)
        assert warm == unkept(shop, monkeypatch), name
        assert warm != first, f"{name} shows nothing"
        toggle(shop, name)
        assert answers(shop.bridge) == first, f"{name}, undone"


def test_after_many_edits_the_answer_is_that_of_a_new_engine(shop, monkeypatch):
    chance = random.Random(7)
    for _ in range(8):
        for name in (names := chance.sample(sorted(EDITS), 2)):
            toggle(shop, name)
        assert (warm := answers(shop.bridge)) == unkept(shop, monkeypatch), names
    with Bridge(shop.root, daemon=False) as restarted:
        assert answers(restarted) == warm


def test_a_batch_changes_no_answer(shop, monkeypatch):
    monkeypatch.setattr(Store, "versions", lambda *_: [])
    together = shop.bridge.callers(PYTHON, all=True).results
    assert [shop.bridge.callers(one, all=True).results[0] for one in PYTHON] == list(together)


def test_an_edit_inside_a_function_redoes_only_what_read_its_file(shop, worked_out, monkeypatch):
    shop.write({"shop/log.py": "def log(text):\n    print(text)\ndef warn():\n    log('!')\n"})
    symbols = ["Card.charge", "pay_order", "log.py::log"]
    shop.bridge.tests(symbols)
    worked_out.clear()
    shop.bridge.tests(symbols)
    assert worked_out == []
    shop.edit("shop/log.py", "print(text)", "print(text, 1)")
    asked, replies = set(), Analyzer._replies

    async def noted(analyzer, query, places):
        asked.update(place.path for place in places)
        return await replies(analyzer, query, places)

    monkeypatch.setattr(Analyzer, "_replies", noted)
    shop.bridge.tests(symbols)
    assert (set(worked_out), asked) == ({"shop/log.py::log", "shop/log.py::warn"}, {"shop/log.py"})
    worked_out.clear()
    shop.edit("shop/log.py", "print(text, 1)", "print(text)")
    shop.bridge.tests(symbols)
    assert worked_out == []


def test_what_a_deadline_cut_short_is_not_kept(shop):
    shop.bridge.status()
    assert not shop.bridge.callers("Card.charge", timeout=0.01).complete
    answer = shop.bridge.callers("Card.charge")
    assert answer.complete and answer.results[0].counts == {"resolved": 5, "dispatch": 1}


def test_after_the_fill_a_walk_works_nothing_out(shop, worked_out):
    filled = shop.bridge._session.ask(Index(graph=True), shop.bridge.roots)
    assert (filled.complete, filled.graph_files) == (True, filled.files)
    worked_out.clear()
    assert [row.name for row in shop.result("tests", "settle").tests] == ["test_pay"]
    assert worked_out == []
    shop.edit("shop/pay.py", "def fee", "def cost")
    assert shop.bridge.status().graph_files == 0


def test_past_its_limit_the_store_forgets_and_answers_stay_right(shop, monkeypatch):
    first = answers(shop.bridge, PYTHON)
    monkeypatch.setattr("bridge.semantics.kept.store._MOST_WEIGHT", 300)
    assert answers(shop.bridge, PYTHON) == answers(shop.bridge, PYTHON) == first
    filled = shop.bridge._session.ask(Index(graph=True), shop.bridge.roots)
    assert filled.complete == (filled.graph_files == filled.files)
