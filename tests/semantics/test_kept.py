"""What is kept is used again, and is never other than what would be worked out now."""

import errno
import gc
import math
import os
import random
import weakref
from collections import Counter
from pathlib import Path

import pytest
from application import EDITS, FILES, PYTHON, SYMBOLS, answers, toggle

from bridge import Bridge
from bridge.base.facts.expressions import CodeUnit
from bridge.base.folders import cache_folder
from bridge.base.source import Place
from bridge.base.verbs import Index
from bridge.graph.graph import CodeGraph
from bridge.index.store.versions import index_path
from bridge.semantics.flow.cells import Solver
from bridge.semantics.kept.keeper import Keeper
from bridge.semantics.kept.store import Store
from bridge.servers.analyzer import Analyzer
from bridge.servers.service import Service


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
    assert restarted(shop.root) == warm


def test_a_batch_changes_no_answer(shop, monkeypatch):
    monkeypatch.setattr(Store, "versions", lambda *_: [])
    together = shop.bridge.callers(PYTHON, all=True).results
    assert [shop.bridge.callers(one, all=True).results[0] for one in PYTHON] == list(together)


def test_an_edit_inside_a_function_redoes_only_what_read_that_function(shop, worked_out, monkeypatch):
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
    assert (set(worked_out), asked) == ({"shop/log.py::log"}, {"shop/log.py"})
    worked_out.clear()
    shop.edit("shop/log.py", "print(text, 1)", "print(text)")
    shop.bridge.tests(symbols)
    assert worked_out == []


def test_the_users_near_a_hub_are_kept_too(shop, monkeypatch):
    monkeypatch.setattr("bridge.graph.source._SMALL_TREE_FILES", 0)
    monkeypatch.setattr("bridge.graph.walks.spread._WHOLE_FILES", 0)
    monkeypatch.setattr("bridge.graph.walks.spread._HUB_FILES", 0)
    first = shop.bridge.impact("Card.charge", depth=3)
    assert first.results[0].hubs
    monkeypatch.setattr(CodeGraph, "together", None)
    assert shop.bridge.impact("Card.charge", depth=3) == first


def test_answers_hold_when_parsed_code_is_dropped_after_each_question(shop, monkeypatch):
    expected, dropped, take_apart = restarted(shop.root), [], CodeUnit.take_apart
    gc.collect()
    monkeypatch.setattr("bridge.index.cache._CACHED_BYTES", 0)
    monkeypatch.setattr(CodeUnit, "take_apart", lambda unit: (dropped.append(unit.top.path), take_apart(unit)))
    assert answers(shop.bridge) == answers(shop.bridge) == expected
    assert "shop/held.py" in dropped


def test_what_flow_worked_with_is_freed_without_a_collection(shop, monkeypatch):
    solvers, start = [], Solver.__init__

    def started(solver, *arguments, **options):
        solvers.append(weakref.ref(solver))
        start(solver, *arguments, **options)

    monkeypatch.setattr(Solver, "__init__", started)
    gc.disable()
    try:
        answers(shop.bridge)
        assert solvers and not [one for each in solvers if (one := each()) and vars(one)]
    finally:
        gc.enable()


def test_the_fill_leaves_a_copied_library_to_the_questions(repo, worked_out):
    code = "def own():\n    pass\ndef other():\n    own()\n"
    repo.write({"app.py": code, "vendor/library.py": code})
    assert repo.bridge._session.ask(Index(graph=True), repo.bridge.roots).complete
    assert "app.py::own" in worked_out and "vendor/library.py::own" not in worked_out
    assert [row.line for row in repo.result("callers", "vendor/library.py::own").callers] == [4]


def test_what_a_deadline_cut_short_is_not_kept(shop):
    shop.bridge.status()
    assert not shop.bridge.callers("Card.charge", timeout=0.01).complete
    answer = shop.bridge.callers("Card.charge")
    assert answer.complete and answer.results[0].counts == {"resolved": 5, "dispatch": 1, "possible": 1}


def test_after_the_fill_neither_a_walk_nor_callers_works_anything_out(shop, worked_out):
    status = shop.bridge._session.ask(Index(graph=True), shop.bridge.roots)
    assert (status.complete, status.graph_files) == (True, status.files)
    worked_out.clear()
    assert [row.name for row in shop.result("tests", "settle").tests] == ["test_pay"]
    assert shop.result("callers", "settle").callers
    assert worked_out == []
    shop.edit("shop/pay.py", "def fee", "def cost")
    assert shop.bridge.status().graph_files == 0


def filled(repo):
    """The file that it is saved in."""
    assert repo.bridge._session.ask(Index(graph=True), repo.bridge.roots).complete
    (file,) = saved_files(repo)
    return file


def saved_files(repo):
    return [*Path(cache_folder()).glob(f"indexes/{Path(index_of(repo)).stem}*.graph*")]


def index_of(repo):
    return index_path(cache_folder(), [os.path.realpath(repo.root / ".git")])


def restarted(root, symbols=SYMBOLS):
    with Bridge(root, daemon=False) as bridge:
        return answers(bridge, symbols)


def test_the_graph_outlives_its_engine_and_serves_another_worktree(shop, worked_out, tmp_path_factory, monkeypatch):
    # A template that was written a moment ago is read again each time.
    monkeypatch.setattr("bridge.index.files.access._SETTLING_NS", 0)
    first = answers(shop.bridge)
    filled(shop)
    shop.git("worktree", "add", "--detach", str(other := tmp_path_factory.mktemp("other") / "tree"))
    worked_out.clear()
    assert restarted(shop.root) == first
    assert restarted(other) == first
    assert worked_out == []


@pytest.fixture
def asked(monkeypatch):
    """The places that servers were asked about."""
    found, submit = [], Service.submit
    monkeypatch.setattr(Service, "submit", lambda service, job: (found.extend(job.places), submit(service, job)))
    return found


def test_the_replies_outlive_their_engine_too(shop, asked, monkeypatch):
    monkeypatch.setattr("bridge.index.files.access._SETTLING_NS", 0)
    first = answers(shop.bridge)
    filled(shop)
    asked.clear()
    assert restarted(shop.root) == first
    # In each of the three answers, one question tells how a server is set up. TypeScript's may read any file.
    endings = Counter(Path(place.path).suffix for place in asked)
    assert (endings[".py"], endings[".go"]) == (3, 3)
    assert endings[".ts"] > 3


def test_a_fill_asks_again_what_a_question_took_over(shop, asked):
    filled(shop)
    with Bridge(shop.root, daemon=False) as bridge:
        answers(bridge, PYTHON)
        asked.clear()
        bridge._session.ask(Index(graph=True), bridge.roots)
    assert Place("shop/held.py", 9, 19) in asked


def test_a_large_saved_graph_is_read_once_new_work_has_cost_as_much(shop, worked_out, monkeypatch):
    monkeypatch.setattr("bridge.index.files.access._SETTLING_NS", 0)
    first = answers(shop.bridge)
    filled(shop)
    # Only the time between two misses counts, and any is enough.
    monkeypatch.setattr("bridge.semantics.kept.keeper._LEAST_SECONDS_OF_A_MISS", 0)
    monkeypatch.setattr("bridge.semantics.kept.keeper._SAVED_BYTES_PER_SECOND", math.inf)
    worked_out.clear()
    assert restarted(shop.root) == first
    assert 0 < len(worked_out) <= len(SYMBOLS)


def test_a_saved_graph_sees_every_edit_that_was_made_meanwhile(shop, monkeypatch):
    answers(shop.bridge)
    filled(shop)
    for names in (sorted(EDITS)[::2], sorted(EDITS)[1::2]):
        for name in names:
            toggle(shop, name)
        assert restarted(shop.root) == unkept(shop, monkeypatch)


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: data[:99] + b"?" + data[100:]])
def test_a_damaged_graph_costs_only_time(shop, damage):
    first = answers(shop.bridge, PYTHON)
    file = filled(shop)
    file.write_bytes(damage(file.read_bytes()))
    assert restarted(shop.root, PYTHON) == first


def test_a_full_disk_leaves_the_graph_that_was_saved_before(shop, monkeypatch):
    file = filled(shop)
    before = file.read_bytes()
    toggle(shop, "a new caller")

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("bridge.semantics.kept.saving.os.replace", full)
        assert filled(shop).read_bytes() == before
    assert restarted(shop.root, PYTHON) == answers(shop.bridge, PYTHON)


def test_past_its_limit_the_store_forgets_and_answers_stay_right(shop, monkeypatch):
    first = answers(shop.bridge, PYTHON)
    monkeypatch.setattr("bridge.semantics.kept.store._MOST_WEIGHT", 300)
    assert answers(shop.bridge, PYTHON) == answers(shop.bridge, PYTHON) == first
    status = shop.bridge._session.ask(Index(graph=True), shop.bridge.roots)
    assert status.complete == (status.graph_files == status.files)


def test_the_graph_of_several_roots_is_saved(shop, worked_out):
    roots = [shop.root / "shop", shop.root / "tests"]
    with Bridge(roots, daemon=False) as bridge:
        first = bridge.callers("settle").results
        assert bridge._session.ask(Index(graph=True), bridge.roots).complete
    worked_out.clear()
    with Bridge(roots, daemon=False) as bridge:
        assert (bridge.callers("settle").results, worked_out) == (first, [])
