import pytest


def test_the_three_confidences(repo):
    repo.check_callers("Card.pay", """
        class Method:
            def pay(self, amount): ...
        class Card(Method):
            def pay(self, amount):
                super().pay(amount)
        class Cash(Method):
            def pay(self, amount): ...
        def checkout(method: Method, card: Card, cash: Cash, unknown):
            card.pay(1)  # resolved
            method.pay(1)  # dispatch
            cash.pay(1)
            unknown.pay(1)  # possible
            unknown.pay(1, 2, 3)
            print("card.pay(1)")
        class Debt:
            def pay(self, amount): ...
    """)  # fmt: skip
    card, method = repo.bridge.callers(["Card.pay", "Method.pay"]).results
    assert (card.excluded, card.mismatched, card.through_overrides) == (2, 1, 0)
    assert (method.total, method.through_overrides) == (3, 2)
    aside = [(row.line, row.reason) for row in repo.result("callers", "Method.pay", all=True).callers if row.reason]
    assert aside == [(9, "through_override"), (11, "through_override"), (13, "mismatched")]


def test_a_sibling_that_inherits_the_member_is_no_dispatch(check_callers):
    check_callers("Card.pay", """
        class Method:
            def pay(self): ...
            def settle(self):
                self.pay()  # dispatch
        class Card(Method):
            def pay(self): ...
        class Cash(Method):
            def count(self):
                self.pay()
        def checkout(cash: Cash, method: Method):
            cash.pay()
            Method.pay(method)
            Method().pay()
            plain = Method()
            plain.pay()
    """)  # fmt: skip


def test_a_mixin_stands_in_front_of_an_unrelated_base(check_callers):
    check_callers("Logged.save", """
        class Model:
            def save(self): ...
            def update(self):
                self.save()  # dispatch
        class Logged:
            def save(self):
                super().save()
        class Order(Logged, Model): ...
        class Note(Model): ...
        def store(order: Order, note: Note, model: Model):
            order.save()  # resolved
            note.save()
            model.save()  # dispatch
    """)  # fmt: skip


def test_a_mixin_may_call_what_the_class_that_it_joins_declares(check_callers):
    check_callers("Model.save", """
        class Model:
            def save(self): ...
        class Logged:
            def save(self):
                super().save()  # possible
        class Touched:
            def touch(self):
                self.save()  # dispatch
        class Elsewhere:
            def touch(self):
                self.save()
        class Other(Elsewhere):
            def save(self): ...
        class Order(Logged, Model): ...
        class Line(Touched, Model): ...
    """)  # fmt: skip


def test_super_binds_to_the_base(check_callers):
    check_callers("Base.run", """
        class Base:
            def run(self): ...
        class Child(Base):
            def run(self):
                super().run()  # resolved
                super(Child, self).run()  # resolved
                Base.run(self)  # resolved
    """)  # fmt: skip


CONSTRUCTIONS = """
    class Point:
        def __init__(self, x): ...
        @classmethod
        def origin(cls):
            return cls(0)  # class init
    class Pixel(Point): ...
    class Label(Point):
        def __init__(self):
            super().__init__(0)  # init
    Spot = Point
    def draw(kind: type[Point]):
        Point(1)  # class init
        Spot(1)  # class init
        Pixel(1)  # init
        Label()
        kind(1)  # init
"""


@pytest.mark.parametrize(("selector", "mark"), [("Point", "class"), ("Point.__init__", "init")])
def test_constructions_call_the_class_and_its_constructor(repo, selector, mark):
    repo.write({"main.py": CONSTRUCTIONS})
    lines = [n for n, line in enumerate(CONSTRUCTIONS.split("\n")) if mark in line.partition("#")[2]]
    assert repo.callers(selector) == {("main.py", line): "resolved" for line in lines}


def test_each_source_adds_what_the_others_cannot_see(repo):
    repo.write({"main.py": """
        from dataclasses import dataclass
        @dataclass
        class Job:
            retries: int
            def __call__(self): ...
            def run(self): ...
        def work(job: Job, unknown):
            job()
            unknown.run()
            return Job(retries=1)
    """})  # fmt: skip
    assert repo.callers("Job.__call__") == {("main.py", 8): "resolved"}, "the server's call hierarchy"
    assert [row.line for row in repo.result("references", "Job.retries").references] == [10], "its references"
    assert repo.callers("Job.run") == {("main.py", 9): "possible"}, "our own sites"


def test_applying_a_decorator_is_a_call_and_a_decorated_function_keeps_its_callers(repo):
    repo.check_callers("traced", """
        def traced(function):
            def wrapper(*arguments):
                return function(*arguments)
            return wrapper
        @traced  # resolved
        def work(): ...
        work()
    """)  # fmt: skip
    assert repo.callers("work") == {("main.py", 7): "resolved"}


def test_reading_or_setting_a_property_calls_it(check_callers):
    check_callers("Cart.total", """
        class Cart:
            @property
            def total(self): ...
            @total.setter
            def total(self, value): ...
        def show(cart: Cart, total):
            print(cart.total)  # resolved
            cart.total = total  # resolved
            print(total)
    """)  # fmt: skip


def test_a_stub_and_overloads_are_one_symbol_at_the_implementation(repo):
    repo.check_callers("load", {
        "lib.pyi": """
            from typing import overload
            @overload
            def load(name: str) -> str: ...
            @overload
            def load(name: int) -> int: ...
        """,
        "lib.py": "def load(name):\n    return name\n",
        "main.py": "from lib import load\nload(1)  # resolved\nload('a')  # resolved\n",
    })  # fmt: skip
    assert repo.result("callers", "lib.pyi::load").symbol.id == "lib.py::load"


def test_aliases_reexports_star_imports_and_a_src_layout(check_callers):
    check_callers("src/pkg/core.py::load", {
        "src/pkg/core.py": "def load(): ...\n",
        "src/pkg/__init__.py": "from .core import load as read\n",
        "src/pkg/short.py": "from . import read as _\n",
        "star.py": "from pkg.core import *\nload()  # resolved\n",
        "main.py": """
            import json
            from pkg import read as get
            from pkg.short import _
            get()  # resolved
            _()  # resolved
            json.load(open("x"))
            {}.get(1)
            print(f"{get()}")  # resolved
        """,
    })  # fmt: skip


def test_a_local_variable_that_holds_the_method(check_callers):
    check_callers("Log.add", """
        class Log:
            def add(self, item): ...
        def fill(log: Log, add):
            add(1)
        def hurry(log: Log):
            add = log.add
            add(1)  # resolved
    """)  # fmt: skip


def test_a_local_variable_that_holds_an_unknown_objects_method(check_callers):
    check_callers(
        "Log.add", "class Log:\n    def add(self): ...\ndef f(log):\n    add = log.add\n    add()  # possible\n"
    )


def test_calls_that_look_like_something_else_are_counted_and_the_likeliest_come_first(repo):
    classes = "class Cache:\n    def fetch(self, key): ...\n    def evict(self): ...\nclass Client:\n    def fetch(self, url): ...\n"
    repo.write({"lib.py": classes, **{f"note{n}.py": f"# fetch {n}\n" for n in range(5)}})
    repo.write({"main.py": """
        import not_installed
        def work(thing, client, options, page_cache, store):
            thing.fetch(1)
            client.fetch(1)
            options.fetch(1), options.setdefault(1)
            not_installed.fetch(1)
            page_cache.fetch(1), page_cache.evict()
            store.fetch(1), store.evict()
    """})  # fmt: skip
    result = repo.result("callers", "Cache.fetch")
    assert ([row.line for row in result.callers], result.unlikely) == ([7, 8, 3], 3)
    assert repo.result("callers", "Cache.fetch", all=True).total == repo.result("references", "Cache.fetch").total == 6
    repo.write({"main.py": "def work(client):\n    client.fetch(1)\n"})
    assert repo.callers("Cache.fetch") == {("main.py", 2): "possible"}, "the only lead is never set aside"


def test_a_built_in_name_is_doubted_but_a_receiver_that_is_probed_is_not(repo):
    repo.write({"lib.py": "class Tree:\n    def copy(self): ...\nTree().copy()\n"})
    repo.write({f"note{n}.py": f"# copy {n}\n" for n in range(5)})
    repo.write({"main.py": """
        def work(options, value):
            options.copy()
            if hasattr(value, "copy"):
                value.copy()
    """})  # fmt: skip
    assert repo.callers("Tree.copy") == {("lib.py", 3): "resolved", ("main.py", 4): "possible"}
    assert repo.result("callers", "Tree.copy").unlikely == 1


@pytest.mark.parametrize("setting", ["store_class = Cloud", "def __init__(self): self.store = Cloud()"])
def test_a_subclass_puts_another_classs_object_in_an_attribute(check_callers, setting):
    check_callers("Cloud.save", f"""
        class Disk:
            def save(self): ...
        class Cloud:
            def save(self): ...
        class Job:
            store_class = Disk
            def __init__(self):
                self.store = self.store_class()
                self.spare = Disk()
            def run(self):
                self.store.save()  # dispatch
                self.spare.save()
        class RemoteJob(Job):
            {setting}
        class Other:
            def __init__(self):
                self.store = Disk()
            def run(self):
                self.store.save()
    """)  # fmt: skip


def test_built_ins_are_excluded_unless_the_file_gives_the_name_a_meaning(repo):
    repo.check_callers("Path.join", {
        "lib.py": "class Path:\n    def join(self, other): ...\nhere = Path()\njoin = here.join\n",
        "plain.py": "', '.join([])\njoin(1)\nrows['a'].join(1)\n",
        "imports.py": "from lib import join\njoin(1)  # resolved\n",
    })  # fmt: skip
    result = repo.result("callers", "Path.join")
    assert (result.excluded, result.unlikely) == (2, 1)


def test_the_projects_own_environment_tells_its_namesakes_apart(check_callers):
    check_callers("Store.fetch", {
        ".gitignore": ".venv\n",
        ".venv/pyvenv.cfg": "home = /nowhere\nversion = 3.11.0\n",
        ".venv/lib/python3.11/site-packages/remote/__init__.py": "class Client:\n    def fetch(self): ...\n",
        "main.py": """
            from remote import Client
            class Store:
                def fetch(self): ...
            Client().fetch()
            Store().fetch()  # resolved
        """,
    })  # fmt: skip


def test_an_import_that_cannot_be_resolved_leaves_the_call_possible(check_callers):
    check_callers(
        "lib.py::work", {"lib.py": "def work(): ...\n", "a.py": "from gone import work\nwork()  # possible\n"}
    )


def test_a_function_passed_as_a_value_is_counted_and_is_a_reference(repo):
    repo.write({"a.py": "def key(item): ...\n", "b.py": "from a import key\nsorted([], key=key)\n"})
    result = repo.result("callers", "a.py::key")
    assert (result.total, result.value_uses) == (0, 1)
    rows = repo.result("references", "a.py::key").references
    assert [(row.line, row.column, row.role) for row in rows] == [(1, 15, "import"), (2, 16, "read")]


def test_a_property_in_the_batch_does_not_turn_reads_into_calls(repo):
    repo.write({"a.py": "def f(): ...\nprint(f)\nclass A:\n    @property\n    def p(self): ...\n"})
    assert [result.total for result in repo.bridge.callers(["f", "A.p"]).results] == [0, 0]


def test_the_roles_of_references(repo):
    repo.write({
        "a.py": "class Order: ...\nlimit = 1\n",
        "b.py": """
            import a
            from a import Order
            class Rush(Order): ...
            def make(other: Order, late: "Order"):
                a.limit = a.limit + 1
                return Order()
        """,
    })  # fmt: skip
    order, limit, module = repo.bridge.references(["Order", "limit", "a.py"]).results
    roles = [(row.line, row.role) for row in order.references]
    assert roles == [(2, "import"), (3, "inherit"), (4, "type"), (4, "type"), (6, "call")]
    assert [row.role for row in limit.references] == ["write", "read"]
    assert [(row.line, row.confidence) for row in module.references] == [(1, "resolved"), (2, "resolved")]


def test_code_that_the_server_takes_for_unreachable_keeps_its_callers(repo):
    repo.write({
        "lib.py": "def work(): ...\n",
        "main.py": """
            import lib
            from lib import work
            class Case:
                def check(self): ...
                def run(self, raises):
                    with raises:
                        raise ValueError
                    return
                    lib.work()
                    work()
                    self.check()
        """,
    })  # fmt: skip
    assert repo.callers("work") == {("main.py", 9): "resolved", ("main.py", 10): "resolved"}
    assert repo.callers("Case.check") == {("main.py", 11): "resolved"}


def test_a_chain_is_as_sure_as_its_weakest_call(repo):
    repo.write({
        "core/a.py": "class A:\n    def low(self): ...\ndef mid(x):\n    x.low()\n    mid(x)\n",
        "web/b.py": "from core.a import mid\ndef top():\n    mid(1)\n",
    })  # fmt: skip
    rows = repo.result("callers", "A.low", depth=3).callers
    assert [(row.caller, row.depth, row.confidence) for row in rows] == [
        ("core/a.py::mid", 1, "possible"),
        ("core/a.py::mid", 2, "possible"),
        ("web/b.py::top", 2, "possible"),
    ]
    assert [row.caller for row in repo.result("callers", "A.low", depth=2, within="web").callers] == ["web/b.py::top"]


def test_filters_order_and_pages(repo):
    call = "from lib import work\nwork()\n"
    repo.write({"lib.py": "def work(): ...\n", "z.py": call, "app/b.py": call, "tests/test_a.py": call})

    def paths(**options):
        return [row.path for row in repo.result("callers", "work", **options).callers]

    assert paths() == ["app/b.py", "z.py", "tests/test_a.py"]
    assert paths(rank="path") == ["app/b.py", "tests/test_a.py", "z.py"]
    assert paths(tests="only") == ["tests/test_a.py"]
    assert paths(tests="exclude", exclude="app") == ["z.py"]
    assert paths(within=["*b.py", str(repo.root / "z.py")]) == ["app/b.py", "z.py"]
    assert paths(limit=1, offset=1) == ["z.py"]
    assert repo.result("callers", "work", limit=1).total == 3


def test_assigning_to_an_inherited_property_calls_its_setter(repo):
    repo.check_callers("App.debug", """
        class App:
            @property
            def debug(self): ...
            @debug.setter
            def debug(self, value): ...
        class Shop(App):
            def run(self):
                self.debug = True  # resolved
                return self.debug  # resolved
        class Other:
            def run(self):
                self.debug = True
    """)  # fmt: skip
    assert "main.py::App.debug" in repo.result("callers", "Shop.debug").detail


def test_a_keyword_in_a_pattern_is_a_reference(repo):
    repo.write({"main.py": """
        class Item:
            price: int
        def cost(item):
            match item:
                case Item(price=cents):
                    price = cents
    """})  # fmt: skip
    assert [row.line for row in repo.result("references", "Item.price").references] == [5]


def test_an_alias_suggests_its_symbol_and_a_range_selects_by_its_start(repo):
    repo.write({"core.py": "def charge():\n    pass\n", "api.py": "from core import charge as bill\n"})
    assert [one.id for one in repo.bridge.callers("bill").results[0].suggestions] == ["core.py::charge"]
    assert repo.result("callers", "core.py:1-2").symbol.id == "core.py::charge"
