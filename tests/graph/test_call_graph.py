import pytest

from bridge import UsageError

SHOP = {
    "shop.py": """
        import json
        class Priced:
            def total(self): ...
        class Order(Priced):
            def __init__(self):
                audit()
            @property
            def empty(self): ...
            def total(self):
                return rate()
        class Rush(Order):
            def total(self): ...
        class Failure(ValueError): ...
        def rate(): ...
        def audit(): ...
        def unused(): ...
        def quote(item: Priced):
            return item.total()
        def checkout(log):
            order = Order()
            log.flush(json.dumps(order.empty))
            return quote(order)
        def guess(thing):
            thing.total()
    """
}


@pytest.fixture
def shop(repo):
    return repo.write(SHOP)


def short(symbol_id):
    return symbol_id.partition("::")[2]


def test_callees_name_what_is_outside_and_what_is_unknown(shop):
    result = shop.result("callees", "checkout")
    assert [short(row.callee) for row in result.callees] == ["Order", "Order.empty", "quote"]
    assert (result.external, result.unbound) == (("dumps",), ("flush",))


def test_callees_follow_dispatch_and_constructors(shop):
    rows = shop.result("callees", "checkout", depth=3).callees
    assert {(short(row.callee), row.depth, row.confidence) for row in rows if row.depth > 1} == {
        ("audit", 2, "resolved"),
        ("Priced.total", 2, "resolved"),
        ("Order.total", 2, "dispatch"),
        ("Rush.total", 2, "dispatch"),
        ("rate", 3, "dispatch"),
    }


@pytest.mark.parametrize(
    ("selector", "up", "expected"),
    [
        ("Priced", False, [("Order", 1), ("Rush", 2)]),
        ("Rush", True, [("Order", 1), ("Priced", 2)]),
        ("Priced.total", False, [("Order.total", 1), ("Rush.total", 2)]),
        ("Rush.total", True, [("Order.total", 1), ("Priced.total", 2)]),
        ("rate", False, []),
    ],
)
def test_implementations(shop, selector, up, expected):
    rows = shop.result("implementations", selector, up=up).implementations
    assert [(short(row.id), row.depth) for row in rows] == expected


def test_bases_outside_the_root_are_named(shop):
    assert "ValueError" in shop.result("implementations", "Failure", up=True).detail


def test_a_namesake_base_is_not_ours_and_a_cycle_ends(repo):
    repo.write({
        "a.py": "class Base: ...\nclass One(Two): ...\nclass Two(One): ...\n",
        "b.py": "class Base: ...\nclass Mine(Base): ...\n",
        "c.py": "from a import Base as Root\nclass Theirs(Root): ...\n",
    })  # fmt: skip
    assert [row.id for row in repo.result("implementations", "a.py::Base").implementations] == ["c.py::Theirs"]
    assert [row.name for row in repo.result("implementations", "One").implementations] == ["Two"]


def steps(result):
    return [[(short(step.callee), step.confidence) for step in path] for path in result.paths]


def test_trace_goes_through_dispatch_and_constructors(shop):
    path = [("quote", "resolved"), ("Order.total", "dispatch"), ("rate", "resolved")]
    assert steps(shop.result("trace", ["checkout", "rate"])) == [path]
    assert [len(path) for path in shop.result("trace", ["checkout", "audit"]).paths] == [2]
    assert steps(shop.result("trace", ["guess", "rate"])) == [[("Order.total", "possible"), ("rate", "resolved")]]


def test_no_path_says_how_far_it_looked(shop):
    none, shallow = shop.result("trace", ["checkout", "unused"]), shop.result("trace", ["checkout", "rate"], depth=2)
    assert (none.paths, none.exhausted) == ((), True)
    assert (shallow.paths, shallow.exhausted, shallow.searched_depth) == ((), False, 2)


def test_trace_takes_two_symbols(shop):
    assert shop.bridge.trace(["checkout", "total"]).results[0].status == "ambiguous"
    with pytest.raises(UsageError, match="two symbols"):
        shop.bridge.trace("checkout")
