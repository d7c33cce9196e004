import pytest

from bridge import UsageError

pytestmark = pytest.mark.usefixtures("no_model")


def roles(result):
    return {symbol.id.partition("::")[2]: symbol.role for symbol in result.symbols}


def named(repo, task):
    return [name for name, role in roles(repo.result("context", task)).items() if role == "named"]


def edges(result):
    return {(e.caller.partition("::")[2], e.callee.partition("::")[2], e.confidence) for e in result.edges}


def test_a_task_gets_source_edges_and_tests(store):
    result = store.result("context", "refunds ignore the tax")
    refund = next(symbol for symbol in result.symbols if symbol.name == "refund")
    assert refund.source == "def refund(order: Order):\n    return order.total() - tax_of(1)"
    assert (refund.first_line, refund.cut_lines) == (9, 0)
    assert roles(result)["test_refund_returns_the_money"] == "test"
    assert {("refund", "tax_of", "resolved"), ("test_refund_returns_the_money", "refund", "resolved")} <= edges(result)


def test_the_text_numbers_each_line(store, run):
    lines = run("context", "tax_of")[1].splitlines()
    assert lines[1:4] == ["shop/tax.py", "  3-5 tax_of (named)", "3 def tax_of(amount):"]
    assert "  Order.total -> tax_of" in lines


def test_a_selector_gets_its_neighbourhood_to_a_depth(store):
    near = {"Order.total": "named", "tax_of": "callee", "refund": "caller", "retryFailedCharge": "caller"}
    assert roles(store.result("context", "Order.total")) == near
    assert roles(store.result("context", "Order.total", depth=2)) == near | {"test_refund_returns_the_money": "test"}


def test_a_namesake_makes_no_edge(repo):
    repo.write({"a.py": "class Cart:\n    def clear(self): ...\ndef reset_cart(items: list):\n    items.clear()\n"})
    result = repo.result("context", "reset and clear the cart")
    assert {"Cart.clear", "reset_cart"} <= roles(result).keys()
    assert not result.edges


def test_selectors_that_fit_several_or_none_are_not_guessed(store):
    store.write({"shop/legacy.py": "def tax_of(): ...\ndef refund(): ..."})
    assert store.bridge.context("tax_of").results[0].status == "ambiguous"
    assert store.bridge.context("shop/tax.py::tax_off").results[0].suggestions[0].name == "tax_of"
    assert [one.name for one in store.result("context", "refund").symbols[:2]] == ["refund", "refund"]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("make `refund` call Order.total twice", ["refund", "Order.total"]),
        ("why is shop/mail.py:3 slow?", ["send_newsletter"]),
        ("FAILED tests/test_payments.py::test_refund_returns_the_money", ["test_refund_returns_the_money"]),
        ("requests.refund fails", []),
        ("/api/orders", []),
        ("../../x.py:3", []),
    ],
)
def test_names_and_places_are_resolved_exactly(store, task, expected):
    assert named(store, task) == expected


def test_a_traceback_from_another_machine_gives_its_frames_innermost_first(store):
    traceback = """Traceback (most recent call last):
      File "/usr/lib/python3.12/site-packages/click/shop/mail.py", line 3, in send_newsletter
      File "C:\\build\\shop\\payments.py", line 10, in refund
      File "/srv/venv/lib/python3.12/site-packages/shop/orders.py", line 9, in total
      File "/srv/app/shop/tax.py", line 70, in tax_of
    TypeError: unsupported operand"""
    assert named(store, traceback) == ["tax_of", "Order.total", "refund"]


def test_frames_of_other_languages(repo):
    repo.write({
        "src/main/java/shop/Cart.java": "package shop;\nclass Cart {\n  void add() {\n  }\n}\n",
        "web/cart.ts": "export function add() {\n}\nexport function drop() {\n}\n",
    })  # fmt: skip
    repo.configure('[servers.jdtls]\ncommand = ["not-installed"]\n[servers.tsc]\ncommand = ["not-installed"]')
    task = "at shop.Cart.add(Cart.java:3)\n  at drop (file:///app/web/cart.ts:4:1)"
    assert list(roles(repo.bridge.context(task).results[0]))[:2] == ["Cart.add", "drop"]


def test_a_long_function_is_cut_around_the_line_that_failed(repo):
    repo.write({"a.py": "def long():\n" + "".join(f"    step_{number}()\n" for number in range(2, 900))})
    (symbol,) = repo.result("context", "it fails at a.py:500 sometimes", budget=600).symbols
    assert "step_500()" in symbol.source
    assert symbol.source.startswith(f"    step_{symbol.first_line}()")
    assert symbol.cut_lines == 899 - len(symbol.source.split("\n"))


@pytest.mark.parametrize("budget", [250, 1000, 4000])
@pytest.mark.parametrize("body", ["total += price * {0}.25  # the discount", "ключ_{0} = '割引 discount 0x{0:08x}'"])
def test_the_text_fits_the_budget_under_a_real_tokenizer(repo, run, count_tokens, budget, body):
    lines = "".join(f"    {body.format(number * 7919)}\n" for number in range(25))
    repo.write({f"m{number}.py": f"def discount_{number}(price):\n{lines}" for number in range(20)})
    text = run("context", "apply the discount to a price", "--budget", budget)[1]
    assert budget * 0.4 < count_tokens(text) <= budget


def test_without_a_server_the_edges_are_possible_and_the_gap_is_told(store):
    store.configure('[servers.ty]\ncommand = ["not-installed"]')
    answer = store.bridge.context("refunds ignore the tax")
    assert answer.gaps[0].reason == "server_missing"
    assert ("refund", "tax_of", "possible") in edges(answer.results[0])


def test_bad_input(store):
    with pytest.raises(UsageError, match="question is empty"):
        store.bridge.context("\n")
    with pytest.raises(UsageError, match="at least 200"):
        store.bridge.context("refund", budget=10)
