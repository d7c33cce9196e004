"""Each way in which a server can fail ends in the right reply or in a gap."""

import psutil
import pytest

from bridge.base.source import Place

CALL, OTHER_CALL, DECLARATION = Place("a.py", 2, 5), Place("b.py", 2, 5), Place("lib.py", 1, 5)
CALLER = "def main():\n    work()\n"


@pytest.fixture(autouse=True)
def files(desk):
    desk.write({"lib.py": "def work(): ...\n", "a.py": CALLER, "b.py": CALLER})


@pytest.mark.parametrize(
    ("fault", "starts"), [("crash-once", 2), ("garbage", 1), ("flood", 1), ("modified", 1), ("late-progress", 1)]
)
def test_a_passing_fault_does_not_change_the_reply(desk, fault, starts):
    desk.script(fault)
    assert desk.locate([CALL]) == {CALL: (DECLARATION,)}
    assert desk.journal().count("start") == starts


def test_a_server_is_not_asked_before_it_says_that_it_is_ready(desk):
    desk.script("late", 'ready = { notification = "scripted/status", when.state = "ready" }')
    assert desk.locate([CALL]) == {CALL: (DECLARATION,)}


def test_a_server_that_keeps_crashing_is_left_to_rest(desk):
    desk.script("crash")
    gap = desk.locate([CALL])[CALL]
    assert (gap.reason, gap.detail) == ("server_failed", "scripted exited with code 3: out of cheese")
    assert [desk.locate([OTHER_CALL])[OTHER_CALL] for _ in range(3)] == [gap] * 3
    assert desk.journal().count("start") == 4
    assert [(status.state, status.pid) for status in desk.statuses()] == [("failed", None)]


def test_a_file_that_kills_the_server_does_not_spoil_the_batch(desk):
    desk.script("poison")
    others = [Place("b.py", 2, column) for column in range(1, 500)]
    replies = desk.locate([CALL, *others])
    assert replies[CALL].reason == "server_failed"
    assert {replies[place] for place in others[100:]} == {(DECLARATION,)}


def test_a_hung_server_is_cancelled_then_killed_and_replaced(desk):
    desk.script("hang-once", "patience = 4")
    assert desk.locate([CALL], seconds=0.5)[CALL].reason == "timeout"
    (hung,) = desk.statuses()
    assert desk.locate([CALL]) == {CALL: (DECLARATION,)}
    assert [event for event in desk.journal() if event in ("start", "cancelled")] == ["start", "cancelled", "start"]
    assert not psutil.pid_exists(hung.pid)


@pytest.mark.parametrize(("fault", "words"), [("off-spec", "against the protocol"), ("not-json", "not JSON-RPC")])
def test_a_reply_that_cannot_be_read_is_a_gap(desk, fault, words):
    desk.script(fault)
    gap = desk.locate([CALL])[CALL]
    assert gap.reason == "server_failed"
    assert words in gap.detail


def test_a_failure_is_not_remembered(desk):
    desk.script("error-once")
    assert "index is corrupt" in desk.locate([CALL])[CALL].detail
    assert desk.locate([CALL]) == {CALL: (DECLARATION,)}


def test_null_means_unbound_where_the_file_s_own_declaration_binds(desk):
    desk.script("unbound")
    assert desk.locate([CALL]) == {CALL: ()}


@pytest.mark.parametrize(("fault", "reply"), [("null-once", (DECLARATION,)), ("unbound", ())])
def test_a_server_that_is_asked_twice_is_believed_the_second_time(desk, fault, reply):
    desk.script(fault, "asked_twice = true")
    assert desk.locate([CALL]) == {CALL: reply}


def test_null_for_a_file_s_own_declaration_means_not_loaded(desk):
    desk.script("unloaded")
    replies = desk.locate([CALL, OTHER_CALL])
    assert (replies[CALL].reason, replies[OTHER_CALL]) == ("not_loaded", (DECLARATION,))


def test_null_for_everything_is_a_failure(desk):
    desk.script("null", "loads_any_file = true")
    assert desk.locate([CALL])[CALL].reason == "server_failed"


def test_a_back_end_that_dies_is_caught_by_the_canary(desk):
    desk.script("dying")
    assert desk.locate([CALL]) == {CALL: (DECLARATION,)}
    assert desk.locate([OTHER_CALL]) == {OTHER_CALL: (DECLARATION,)}
    assert desk.journal().count("start") == 2


def test_a_request_that_the_server_lacks(desk):
    desk.script("none")
    assert desk.locate([DECLARATION], "incoming_calls")[DECLARATION].reason == "unsupported"


def test_work_goes_on_past_the_deadline_and_is_shared(desk):
    desk.script("gated")
    assert desk.locate([OTHER_CALL]) == {OTHER_CALL: (DECLARATION,)}
    replies = desk.locate([CALL, OTHER_CALL], seconds=0.1)
    assert (replies[CALL].reason, replies[OTHER_CALL]) == ("timeout", (DECLARATION,))
    (desk.outside / "gate").touch()
    assert desk.locate([CALL]) == {CALL: (DECLARATION,)}
    assert desk.journal().count("asked") == 2


def test_a_small_query_overtakes_a_huge_one(desk):
    desk.script("slow")
    huge = [Place("a.py", 2, column) for column in range(1, 5001)]
    desk.locate(huge, seconds=0.01)
    assert desk.locate(huge[-1:]) == {huge[-1]: (DECLARATION,)}
    assert desk.journal().count("asked") < len(huge) / 4


def test_an_older_tree_gets_no_reply_from_a_newer_one(desk):
    desk.script("gated", 'on_change = "notify"')
    older = desk.tree()
    analyzer = desk.portal.call(desk.analyzer, "python", older)
    waiting = desk.portal.start_task_soon(analyzer.locate, "definition", [CALL])
    desk.locate([OTHER_CALL])
    desk.write({"b.py": CALLER + "\n"})
    assert desk.locate([OTHER_CALL]) == {OTHER_CALL: (DECLARATION,)}
    (desk.outside / "gate").touch()
    assert waiting.result()[CALL].reason == "changed_during_query"
    assert desk.locate([OTHER_CALL], tree=older)[OTHER_CALL].reason == "changed_during_query"


def test_an_edit_in_another_language_keeps_the_replies(desk):
    desk.script("none")
    desk.write({"main.go": "package main\n"})
    desk.locate([CALL])
    desk.write({"main.go": "package other\n"})
    assert desk.locate([CALL]) == {CALL: (DECLARATION,)}
    assert desk.journal().count("asked") == 1


def test_open_documents_are_bounded(desk):
    desk.script("none", "open_files = 4")
    desk.write({f"m{number}.py": CALLER for number in range(100)})
    desk.locate([Place(f"m{number}.py", 2, 5) for number in range(100)])
    desk.locate([CALL])
    assert desk.journal().count("open") - desk.journal().count("close") == 5


def test_a_fault_of_our_own_is_a_gap_and_spares_other_queries(desk):
    desk.script("none")
    tree = desk.tree()
    tree.source = lambda path: 1 / 0
    assert desk.locate([CALL])[CALL].reason == "internal_error"
    desk.write({"b.py": CALLER + "\n"})
    assert desk.locate([CALL]) == {CALL: (DECLARATION,)}


def test_files_that_only_start_with_a_byte_order_mark_are_not_all_opened(desk):
    desk.script("none", "needs_open = false")
    desk.write({f"m{number}.py": f"# licence\n{CALLER}".encode("utf-8-sig") for number in range(20)})
    desk.locate([Place("m1.py", 3, 5), CALL])
    assert desk.journal().count("open") == 1
