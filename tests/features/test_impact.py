import anyio
import pytest

from bridge.base.errors import UsageError
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import BREAKS, RUNS, SERVES
from bridge.semantics.kept.keeper import Keeper

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": """
        def rate(country):
            return {"fr": 20}[country]
        def unused():
            return 0
    """,
    "shop/orders.py": """
        from shop.tax import rate
        class Order:
            def total(self):
                return rate("fr")
        class Rush(Order):
            def total(self):
                return 2
    """,
    "shop/web.py": """
        from shop.orders import Order, Rush
        def checkout(order: Order):
            return order.total()
        def hurry():
            return Rush().total()
        def later(job):
            return job.total(1, 2)
        def view():
            return checkout(Order())
    """,
    "tests/test_web.py": """
        from shop.web import checkout
        def test_checkout():
            checkout(None)
    """,
    "CODEOWNERS": "/shop/ @shop\ntax.py @tax\n/docs/ @docs\n",
}


@pytest.fixture
def shop(repo):
    repo.write(SHOP).commit(author="ann")
    return repo


def affected(result):
    return {row.id.partition("::")[2] or row.id: (row.distance, row.via, row.confidence) for row in result.affected}


def changed(result):
    return {(row.id, row.change, row.was) for row in result.changed}


def test_the_text_gives_distances_chains_tests_mentions_and_owners(shop):
    shop.write(
        {
            "settings.yaml": "other: separate\nhook: shop.tax.rate\n",
            "tests/test_mock.py": '# rate\npatch("shop.tax.rate")\n',
        }
    )
    assert shop.lines("impact", symbols="rate") == [
        "shop/tax.py::rate  4 affected (3 resolved, 1 dispatch), 1 test, 1 mention, open (framework)",
        "open: settings.yaml: no code names this file, so a tool may find it by its place",
        "distance 1",
        "shop/orders.py",
        '  4 Order.total: return rate("fr")',
        "distance 1, dispatch",
        "tests/test_mock.py",
        '  2 top level: patch("shop.tax.rate")',
        "distance 2",
        "shop/web.py",
        "  3 checkout -> Order.total",
        "distance 3",
        "shop/web.py",
        "  9 view -> checkout",
        "tests",
        "tests/test_web.py",
        "  2 test_checkout -> checkout -> Order.total",
        "mentions",
        "settings.yaml",
        "  2: hook: shop.tax.rate",
        "owners: @shop @tax",
        "1 symbol at distance 3 not followed: raise --depth N",
    ]


def test_overrides_calls_through_them_and_mismatched_calls_are_covered(shop):
    assert affected(shop.result("impact", "Order.total", depth=1)) == {
        "checkout": (1, "call", "resolved"),
        "Rush.total": (1, "override", "resolved"),
        "hurry": (1, "through_override", "dispatch"),
        "later": (1, "mismatched", "possible"),
    }


def test_a_chain_is_as_sure_as_its_weakest_link(shop):
    result = shop.result("impact", "Rush.total")
    assert affected(result)["view"] == (2, "call", "dispatch")
    assert next(row.chain for row in result.affected if row.name == "view") == (
        "shop/web.py::view", "shop/web.py::checkout", "shop/orders.py::Rush.total"
    )  # fmt: skip


def test_a_change_passes_through_values_special_methods_and_lookups(repo):
    source = """
        def fee(): ...
        HANDLERS = {"a": fee}
        def dispatch(key):
            return HANDLERS[key]()
        class Money:
            def __add__(self, other):
                return fee()
            def never_called(self):
                return fee()
        def make():
            return Money()
        def find(module):
            return getattr(module, "fee")
    """
    repo.write({"a.py": source})
    assert affected(repo.result("impact", "fee")) == {
        "a.py": (1, "read", "resolved"),
        "HANDLERS": (1, "read", "resolved"),
        "dispatch": (1, "call", "dispatch"),
        "Money.__add__": (1, "call", "resolved"),
        "Money.never_called": (1, "call", "resolved"),
        "Money": (2, "implicit", "possible"),
        "make": (3, "call", "possible"),
        "find": (1, "string", "possible"),
    }


def test_a_class_affects_its_subclasses_and_the_users_of_its_methods(shop):
    shop.write(
        {
            "use.py": "from make import made\ndef use():\n    made().total()\n",
            "make.py": "from shop.orders import Order\ndef made() -> Order: ...\n",
        }
    )
    found = affected(shop.result("impact", "Order", depth=1))
    assert (found["Rush"][1], found["use"], found["made"][1]) == ("inherit", (1, "call", "resolved"), "type")


def test_only_a_walk_beyond_the_limit_has_hubs(repo):
    def users(count):
        return {f"user{n}.py": f"from lib import hub\ndef use{n}():\n    hub()\n" for n in range(count)}

    repo.write({"lib.py": "def core(): ...\ndef hub():\n    core()\n", **users(510)})
    assert repo.result("impact", "core").total == 511
    repo.write({f"other{n}.py": "def hub(): ...\n" * (n < 600) for n in range(2000)})
    answer = repo.bridge.impact("core", limit=5)
    (result,) = answer.results
    assert [gap.reason for gap in answer.gaps] == ["too_wide"]
    assert (result.hubs, len(result.affected)) == (("lib.py::hub",), 5)
    assert 5 < result.total < 100
    assert repo.result("impact", "lib.py::hub", limit=5).total == 510
    repo.write(dict.fromkeys(users(510), "") | users(100))
    answer = repo.bridge.impact("core")
    assert (answer.complete, answer.results[0].total) == (True, 101)


@pytest.mark.parametrize("slow", ["lib.py::middle", "lib.py::other"])
def test_at_its_deadline_a_walk_lists_what_it_has(repo, monkeypatch, slow):
    source = "def core(): ...\ndef other(): ...\ndef middle():\n    core()\ndef top():\n    middle()\n"
    repo.write({"lib.py": source}).commit()
    repo.write({"lib.py": source.replace("...", "return 1")})
    repo.bridge.callers("core")
    make = Keeper._made

    async def made(keeper, key):
        if key[2:4] in [(keeper._snapshot.entity(slow), relation.without(SERVES)) for relation in (RUNS, BREAKS)]:
            await anyio.sleep_forever()
        return await make(keeper, key)

    monkeypatch.setattr(Keeper, "_made", made)
    monkeypatch.setattr("bridge.graph.walks.dependents._AT_A_TIME", 1)
    answer = repo.bridge.impact(diff=True, timeout=3)
    assert {gap.reason for gap in answer.gaps} == {"timeout"}
    assert [row.name for row in answer.results[0].affected] == ["middle"]


def test_a_long_walk_leaves_a_share_of_its_time_for_the_rows(repo, monkeypatch):
    repo.write({"lib.py": "def core(): ...\ndef middle():\n    core()\ndef top():\n    middle()\n"})
    repo.bridge.callers("core")
    make, is_late = Keeper._made, []

    async def made(keeper, key):
        if key[2:3] == (keeper._snapshot.entity("lib.py::middle"),):
            try:
                await anyio.sleep_forever()
            finally:
                is_late.append(keeper._reader.overdue)
        return await make(keeper, key)

    monkeypatch.setattr(Keeper, "_made", made)
    monkeypatch.setattr("bridge.graph.walks.dependents._SHARE_FOR_RANKING", 0.95)
    answer = repo.bridge.impact("core", timeout=40)
    assert is_late and not any(is_late)
    assert {gap.reason for gap in answer.gaps} == {"timeout"}
    assert [row.name for row in answer.results[0].affected] == ["middle"]


def test_namesakes_that_are_judged_as_one_do_not_outlast_the_deadline(repo, monkeypatch):
    kinds = "".join(f"class Kind{n}:\n    def run(self):\n        core()\n" for n in range(70))
    repo.write({"lib.py": f"def core(): ...\n{kinds}"})
    repo.bridge.impact("core", depth=1)
    together = CodeGraph.together

    async def slow(graph, *arguments, as_one, unseen):
        await anyio.sleep(60 * as_one)
        return await together(graph, *arguments, as_one=as_one, unseen=unseen)

    monkeypatch.setattr(CodeGraph, "together", slow)
    answer = repo.bridge.impact("core", timeout=2)
    assert ({gap.reason for gap in answer.gaps}, answer.results[0].total) == ({"timeout"}, 70)


def test_a_diff_starts_from_the_symbols_that_changed(shop):
    shop.edit("shop/tax.py", "return 0", "return 1\n# A comment changes nothing.")
    shop.edit("tests/test_web.py", "None", "0")
    shop.write({"docs/page.html.j2": "hello"})
    result = shop.result("impact", diff=True)
    assert changed(result) == {
        ("shop/tax.py::unused", "modified", None),
        ("tests/test_web.py::test_checkout", "modified", None),
    }
    assert (result.affected, result.files, set(result.owners)) == ((), ("docs/page.html.j2",), {"@tax", "@docs"})
    assert [(test.name, test.evidence) for test in result.tests] == [("test_checkout", "changed")]


def test_staged_changes_and_ranges(shop):
    shop.git("checkout", "-qb", "topic")
    shop.edit("shop/tax.py", "20", "21")
    shop.commit()
    shop.edit("shop/web.py", "return order", "return -order")
    shop.git("add", "-A")
    shop.edit("shop/tax.py", "def rate", "\n\ndef rate")
    assert set(affected(shop.result("impact", diff="main...HEAD"))) == {"Order.total", "checkout", "view"}
    assert set(affected(shop.result("impact", diff="staged"))) == {"view"}


@pytest.mark.parametrize(
    ("files", "change"),
    [
        ({"shop/tax.py": "def unused():\n    return 0\n"}, ("shop/tax.py::rate", "deleted", None)),
        (
            {"shop/tax.py": SHOP["shop/tax.py"].replace("rate", "vat")},
            ("shop/tax.py::vat", "renamed", "shop/tax.py::rate"),
        ),
        (
            {"shop/tax.py": None, "shop/vat.py": SHOP["shop/tax.py"]},
            ("shop/vat.py::rate", "moved", "shop/tax.py::rate"),
        ),
    ],
)
def test_uses_of_a_name_that_is_gone_are_affected(shop, files, change):
    shop.write({"other.py": "def rate(): ...\ndef fine():\n    rate()\n"}).commit()
    shop.write(files)
    result = shop.result("impact", diff=True)
    assert change in changed(result)
    assert affected(result)["Order.total"] == (1, "dangling", "possible")
    assert "fine" not in affected(result)
    assert [test.name for test in result.tests] == ["test_checkout"]


def test_removing_an_override_affects_its_callers(shop):
    shop.edit("shop/orders.py", "    def total(self):\n        return 2", "    pass")
    assert "hurry" in affected(shop.result("impact", diff=True))


def test_a_changed_import_affects_what_uses_it_and_a_new_one_nothing(shop):
    shop.edit("shop/orders.py", "from shop.tax", "import os\nfrom shop.tax")
    assert shop.result("impact", diff=True).changed == ()
    shop.edit("shop/orders.py", "import rate", "import unused as rate")
    assert "checkout" in affected(shop.result("impact", diff=True))


def test_bad_requests(shop):
    with pytest.raises(UsageError, match="needs symbols"):
        shop.bridge.impact()
    with pytest.raises(UsageError, match="'--output=x' is not a revision"):
        shop.bridge.impact(diff="--output=x")


def test_a_new_symbol_does_not_affect_its_unbound_namesakes(shop):
    shop.write({"old.py": "def old(thing):\n    return thing.client\n"}).commit()
    shop.write({"new.py": "client = 1\n"})
    assert shop.result("impact", diff=True).affected == ()


def test_without_a_server_edges_are_possible_and_the_answer_has_a_gap(shop):
    shop.configure('[servers.ty]\ncommand = ["no-such-server"]')
    answer = shop.bridge.impact("rate", depth=1)
    assert (answer.complete, affected(answer.results[0])) == (False, {"Order.total": (1, "call", "possible")})
    answer = shop.bridge.rename("rate", "vat")
    assert (answer.complete, [site.line for site in answer.results[0].unsure]) == (False, [1, 4])


def test_an_override_is_shown_at_its_own_line_and_other_lines_come_in_order(repo):
    repo.write({"main.py": """
        class Base:
            def send(self): ...
        class Pooled(Base):
            def send(self):
                self.pool.send()
        def use(unknown, base: Base):
            unknown.send()
            base.send()
    """})  # fmt: skip
    rows = repo.result("impact", "Base.send", depth=1).affected
    assert {(row.name, row.via, row.line, row.lines, row.text) for row in rows} == {
        ("send", "override", 4, (), ""),
        ("use", "call", 6, (7, 8), "base.send()"),
    }
