"""Work that was cut short proves nothing, and files that have no part in a question do not cut it short."""

from itertools import pairwise

import pytest

PAY = {"pay.py": "class Card:\n    def charge(self): ...\nclass Cash:\n    def charge(self): ...\n"}
IMPORT = "from pay import Card, Cash\n"
SHOP = (
    IMPORT
    + "class Shop:\n    def __init__(self):\n        self.till = Cash()\ndef sell(shop):\n    shop.till.charge()\n"
)


def many(text, number=60):
    return {f"a{n}.py": text for n in range(number)}


def relays(number):
    """`step0` hands its argument to `use` through so many others."""
    names = [*(f"step{n}" for n in range(number)), "use"]
    return "".join(f"def {one}(x):\n    {other}(x)\n" for one, other in pairwise(names))


@pytest.mark.parametrize(
    "padding", ["# till\n", "till = 1\n", "class Other:\n    def open(self):\n        self.till = 1\n"]
)
def test_a_store_in_another_file_is_found_among_many_files_with_its_name(repo, padding):
    main = IMPORT + "from shop import Shop, sell\nshop = Shop()\nshop.till = Card()\nsell(shop)\n"
    repo.write(PAY | many(padding) | {"shop.py": SHOP, "z.py": main})
    assert repo.callers("Card.charge") == {("shop.py", 6): "dispatch"}


def test_too_many_stores_leave_the_call_possible(repo):
    main = IMPORT + "from shop import Shop, sell\nshop = Shop()\nshop.till = Card()\nsell(shop)\n"
    repo.write(PAY | many("def f(o):\n    o.till = 1\n") | {"shop.py": SHOP, "z.py": main})
    assert repo.callers("Card.charge") == {("shop.py", 6): "possible"}


def test_a_function_s_callers_are_found_among_calls_of_namesakes(repo):
    files = {"h.py": "def send(x):\n    x.charge()\n", "z.py": IMPORT + "from h import send\nsend(Card())\n"}
    repo.write(PAY | many("def f(socket):\n    socket.send(1)\n") | files)
    assert repo.callers("Card.charge") == {("h.py", 2): "dispatch"}


def test_a_receiver_that_was_not_followed_to_the_end_is_not_sure_by_its_name(repo):
    use = "from xmlrpc.client import ServerProxy\ndef use(x):\n    x.reimburse()\n"
    repo.write({"pay.py": "class Card:\n    def reimburse(self): ...\n", "use.py": use})
    assert repo.callers("Card.reimburse") == {("use.py", 3): "dispatch"}
    repo.write({"use.py": use + "use(None)\n" * 40 + "use(ServerProxy('u'))\n"})
    assert repo.callers("Card.reimburse") == {("use.py", 3): "possible"}


def test_a_guess_does_not_set_aside_a_call_whose_receiver_was_not_followed_to_the_end(repo):
    store = "class Store:\n    def get(self, key): ...\nStore().get(1)\ndef use(x):\n    x.get(1)\n"
    assert repo.write({"m.py": store}).callers("Store.get") == {("m.py", 3): "resolved"}
    repo.write({"m.py": store + "use({})\n" * 40 + "use(Store())\n"})
    assert repo.callers("Store.get") == {("m.py", 3): "resolved", ("m.py", 5): "possible"}


def test_a_guess_does_not_depend_on_how_many_files_have_the_word(repo):
    repo.write(
        {"m.py": "class Card:\n    def wipe(self): ...\nCard().wipe()\ndef f(x):\n    x.other()\n    x.wipe()\n"}
    )
    alone = repo.callers("Card.wipe")
    assert repo.write(many("# wipe\n", 10)).callers("Card.wipe") == alone


def test_a_function_that_is_handed_on_too_far_is_a_gap_for_callers_and_not_for_rename(repo):
    code = "def notify(): ...\ndef use(x):\n    x()\n{}step0(notify)\n"
    assert repo.write({"m.py": code.format(relays(2))}).callers("notify") == {("m.py", 3): "dispatch"}
    repo.write({"m.py": code.format(relays(12))})
    (gap,) = repo.bridge.callers("notify").gaps
    assert gap.reason == "too_wide"
    assert "m.py:28" in gap.detail
    assert repo.bridge.rename("notify", "tell").complete


def test_a_function_that_a_recursion_hands_round_is_no_gap(repo):
    repo.write({
        "m.py": """
            def notify(): ...
            def walk(node, visit, leave=None):
                for child in node:
                    walk(child, visit)
                    walk(child, leave=visit, visit=print)
                    descend(child, visit)
                visit()  # dispatch
                leave()  # dispatch
            def descend(node, then):
                walk(node, then)
            walk([], notify)
        """
    })  # fmt: skip
    assert repo.callers("notify") == repo.marked()
    assert repo.bridge.callers("notify").complete


def test_each_of_many_uses_as_a_value_is_followed(repo):
    uses = "".join(f"def run{n}(f):\n    f()\nrun{n}(notify)\n" for n in range(45))
    assert len(repo.write({"m.py": f"def notify(): ...\n{uses}"}).callers("notify")) == 45


@pytest.mark.parametrize(
    "files",
    [
        {"m.py": "def fill(into):\n    into.append(Card())\ndef pay():\n    ways = [Cash()]\n    fill(ways)\n    use(ways.pop())\n"},
        {"m.py": "def pay():\n    ways = [Cash()]\n    same = ways\n    same.append(Card())\n    use(ways.pop())\n"},
        {"m.py": "WAYS = [Cash()]\ndef pay():\n    use(WAYS.pop())\n", "n.py": "from m import WAYS\nWAYS.append(Card())\n"},
        {"m.py": "way = Cash()\ndef pay():\n    use(way)\n", "n.py": "import m\nm.way = Card()\n"},
        {"m.py": "class Shop:\n    till = Cash()\ns = Shop()\nsetattr(s, 'till', Card())\nuse(s.till)\n"},
        {"m.py": "class Shop:\n    till = Cash()\n    def __init__(self, **k):\n        vars(self).update(k)\nuse(Shop(till=Card()).till)\n"},
    ],
)  # fmt: skip
def test_a_value_that_is_changed_under_another_name_does_not_rule_a_call_out(repo, files):
    repo.write(PAY | {"use.py": "def use(x):\n    x.charge()\n"})
    repo.write({name: f"{IMPORT}from use import use\n{text}" for name, text in files.items()})
    assert ("use.py", 2) in repo.callers("Card.charge")


def test_a_list_that_stays_where_it_is_still_rules_a_call_out(repo):
    code = "def use(x):\n    x.charge()\ndef pay():\n    ways = [Cash()]\n    len(ways)\n    for one in ways:\n        use(one)\n"
    result = repo.write(PAY | {"m.py": IMPORT + code}).result("callers", "Card.charge")
    assert (result.callers, result.unlikely) == ((), 1)


def test_a_keyword_far_into_a_copying_call_is_a_use(repo):
    head = "from dataclasses import dataclass, replace\n@dataclass\nclass Order:\n    note: str\n    total: int\n"
    repo.write({"m.py": f"{head}replace(Order('', 1), note='{'x' * 600}',\n    total=0)\n"})
    assert 7 in {row.line for row in repo.result("references", "Order.total").references}


MAKER = {
    "a.py": "class Box:\n    def size(self): ...\ndef make():\n    box = Box()\n    print(1)\n    return box\n",
    "b.py": "from a import make\nmake().size()\n",
}


def test_check_follows_an_inferred_result_in_a_large_tree(repo):
    repo.write(MAKER | {f"pad/p{n}.py": "" for n in range(510)}).commit()
    repo.edit("a.py", "box = Box()", "box = 1")
    assert [(one.path, one.line) for one in repo.result("check").problems] == [("b.py", 2)]


def test_another_result_is_a_gap_where_the_server_infers_none(repo):
    repo.configure('[servers.ty.settings.ty.configuration.analysis]\nreturn-type-inference = "never"\n')
    repo.write(MAKER).commit()
    repo.edit("a.py", "print(1)", "print(2)")
    assert repo.result("check").totals["compiled"] == 1
    repo.edit("a.py", "box = Box()", "box = 1")
    (gap,) = repo.bridge.check().gaps
    assert "a.py::make" in gap.detail


def test_a_value_that_goes_too_far_is_a_gap_for_tests_only_where_one_may_be_lost(repo):
    code = f"def notify(): ...\ndef use(x):\n    x()\n{relays(12)}"
    test = "import m\ndef test_start():\n    m.start()\n"
    repo.write({"m.py": code + "def start():\n    step0(notify)\n", "test_m.py": test})
    answer = repo.bridge.tests("notify")
    assert (answer.complete, [row.name for row in answer.results[0].tests]) == (True, ["test_start"])
    assert not repo.bridge.impact("notify").complete
    start = "def start():\n    step0(notify)\n"
    repo.write({"m.py": f"{code}{start}notify()\n"})
    assert repo.bridge.tests("notify").complete, "a call at load hands nothing on"
    for at_load in (
        "step0(notify)",
        start + "start()",
        start + "x = start()",
        "A = [notify]\nfor a in A:\n    step0(a)",
    ):
        repo.write({"m.py": f"{code}{at_load}\n"})
        assert {gap.reason for gap in repo.bridge.tests("notify").gaps} == {"too_wide"}, at_load
