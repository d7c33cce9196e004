import pytest

from bridge import UsageError

FILES = {
    "src/billing/__init__.py": "from .orders import Order\n",
    "src/billing/orders.py": '''
        class Order:
            @staticmethod
            def total():
                """The sum.

                With tax.
                """
                return 1

        def process(order): ...
        def handle_refund(): ...
    ''',
    "src/shipping/orders.py": "def process(order): ...\ndef handle_return(): ...\n",
    "app/[id]/page.tsx": "export function Page() {}\n",
    "Shape.java": "class Shape {\n  Shape() {}\n  void scale(int by) {}\n  void scale(double by) {}\n}\n",
    "hash.h": "int hash(int x);\n",
    "hash.c": "int hash(int x) { return x; }\n",
    "README.md": "",
}
TOTAL = "src/billing/orders.py::Order.total"


@pytest.fixture
def shop(repo):
    return repo.write(FILES)


def found(repo, selector, **options):
    return [symbol.id for symbol in repo.bridge.find(selector, **options).results[0].symbols]


def test_every_form_of_selector(shop):
    forms = {
        TOTAL: TOTAL,
        "Order.total": TOTAL,
        "Order::total": TOTAL,
        "Order#total": TOTAL,
        "total()": TOTAL,
        "billing.orders.Order.total": TOTAL,
        "billing.Order.total": TOTAL,
        "src/billing/orders.py:8": TOTAL,
        "src/billing/orders.py:2": TOTAL,
        "billing/orders.py::total": TOTAL,
        f"{shop.root}/{TOTAL}": TOTAL,
        "./src/billing/orders.py::Order::total": TOTAL,
        "src/billing/orders.py:9": "src/billing/orders.py",
        "billing.orders": "src/billing/orders.py",
        "process in src/shipping": "src/shipping/orders.py::process",
        "process in src/shipping/orders.py": "src/shipping/orders.py::process",
        "app/[id]/page.tsx::Page": "app/[id]/page.tsx::Page",
        "Shape": "Shape.java::Shape",
        "Shape.java::Shape.scale~2": "Shape.java::Shape.scale~2",
        "scale~1": "Shape.java::Shape.scale~1",
        "hash": "hash.c::hash",
        "hash.h::hash": "hash.c::hash",
    }
    assert {selector: found(shop, selector) for selector in forms} == {key: [id_] for key, id_ in forms.items()}


def test_a_batch_never_guesses_and_one_miss_spoils_nothing(shop):
    selectors = ["process", "proces", "Shape.java::Shape.scale", "total in src/shipping", "handle_*"]
    ambiguous, unknown, overloaded, elsewhere, *matches = shop.bridge.callers(selectors).results
    assert (ambiguous.status, len(ambiguous.candidates), ambiguous.symbol) == ("ambiguous", 2, None)
    assert (unknown.status, unknown.suggestions[0].name) == ("not_found", "process")
    assert "--include" in unknown.detail
    assert [symbol.line for symbol in overloaded.candidates] == [3, 4]
    assert (elsewhere.status, elsewhere.suggestions[0].id) == ("not_found", TOTAL)
    assert [(one.query, one.symbol.name) for one in matches] == [
        ("handle_*", "handle_refund"),
        ("handle_*", "handle_return"),
    ]


def test_find_lists_every_match_within_the_scope(shop):
    assert len(found(shop, "process")) == 2
    assert found(shop, "handle_* in src/billing") == ["src/billing/orders.py::handle_refund"]
    assert found(shop, "Order.*") == [TOTAL]
    assert found(shop, "process", within="src/shipping") == ["src/shipping/orders.py::process"]


def test_a_glob_is_capped_and_counted(repo):
    repo.write({"a.py": "".join(f"def step_{n}(): ...\n" for n in range(60))})
    answer = repo.bridge.callers("step_*")
    assert len(answer.results) == 50
    assert [gap.reason for gap in answer.gaps if "matches 60" in gap.detail] == ["too_wide"]


@pytest.mark.parametrize(
    ("selector", "cause"),
    [
        ("src/billing/orders.py:999", "has 11 lines"),
        ("src/gone.py::f", "does not exist"),
        ("src/billing", "is a folder"),
        ("README.md", "not source code"),
        ("'; DROP TABLE names; --", "--include"),
        ('"* OR NEAR(', "--include"),
        ("::", "--include"),
    ],
)
def test_what_names_no_symbol_says_why(shop, selector, cause):
    (result,) = shop.bridge.callers(selector).results
    assert result.status == "not_found"
    assert cause in result.detail


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"symbols": "../secret.py::f"}, "outside the root"),
        ({"symbols": "/etc/passwd"}, "outside the root"),
        ({"symbols": "total in ../"}, "outside the root"),
        ({"symbols": "out/secret.py::f"}, "outside the root"),
        ({"symbols": "total", "within": "../"}, "outside the root"),
        ({"symbols": "total", "include": "../*"}, "outside the root"),
        ({"symbols": "total", "within": "src/biling"}, "does not exist"),
        ({"symbols": [" "]}, "a symbol is needed"),
        ({"symbols": ["total"] * 1001}, "limit of 1000"),
    ],
)
def test_bad_input_names_its_cause(shop, options, cause):
    (shop.root.parent / "secret.py").write_text("def f(): ...\n")
    (shop.root / "out").symlink_to(shop.root.parent)
    with pytest.raises(UsageError, match=cause):
        shop.bridge.callers(**options)


def test_show_gives_source_doc_and_type(shop):
    result = shop.result("show", "Order.total")
    assert (result.first_line, result.doc) == (2, "The sum.\n\nWith tax.")
    assert result.source.splitlines()[0::6] == ["    @staticmethod", "        return 1"]
    assert result.type.startswith("def total()")


def test_show_shares_its_budget_and_counts_what_it_cuts(repo):
    repo.write({"a.py": "def short(): ...\ndef long():\n" + "    print('some text')\n" * 500})
    long, short = repo.bridge.show(["long", "short"], budget=500).results
    assert (short.source, short.cut_lines) == ("def short(): ...", 0)
    assert 0 < len(long.source.splitlines()) == 501 - long.cut_lines < 100


def test_a_built_copy_is_the_last_candidate(repo):
    repo.write(dict.fromkeys(["dist/pay.py", "src/pay.py"], "def pay(): ...\n"))
    assert [one.path for one in repo.bridge.callers("pay").results[0].candidates] == ["src/pay.py", "dist/pay.py"]
