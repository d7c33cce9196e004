"""Text and budgets, from records."""

import textwrap

import msgspec

from bridge.base import verbs
from bridge.base.records import Answer, Gap, Site, Symbol, Touch
from bridge.base.results import symbols
from bridge.base.results.changes import RenameResult
from bridge.front import budget, text


def symbol(name, path="orders.py", kind=Symbol, **more):
    short = name.rpartition(".")[2]
    fields = {"name": short, "kind": "function", "language": "python", "line": 3, "end_line": 4}
    return kind(id=f"{path}::{name}", path=path, signature=f"def {short}()", **fields, **more)


def site(path, line, caller="", confidence="resolved", **more):
    caller = f"{path}::{caller}" if caller else path
    fields = {"column": 1, "signature": "", "text": "    total()", "test": False}
    return Site(path=path, line=line, caller=caller, confidence=confidence, **fields, **more)


def answer(*results, gaps=(), notes=()):
    return Answer(root="/shop", complete=not gaps, notes=notes, gaps=gaps, results=results)


def callers(name, count, shown=50, **more):
    rows = tuple(site(f"src/module_{line}.py", line, "some_function") for line in range(min(count, shown)))
    return symbols.CallersResult(query=name, symbol=symbol(name), total=count, callers=rows, **more)


def check(verb, answer, expected, **style):
    assert text.page(answer, verb, **style).text() == textwrap.dedent(expected).lstrip("\n")


def test_callers_are_grouped_by_confidence_and_file():
    touch = Touch(commit="abc", author="Ada", date="2026-01-02T03:04:05Z")
    rows = (
        site("api.py", 4, "checkout", last_touched=touch, owners=("@billing",)),
        site("main.py", 1),
        site("api.py", 9, "Cart.pay"),
        site("api.py", 9, "Cart.pay"),
        site("jobs.py", 7, "retry", "possible"),
    )
    counts = {"resolved": 4, "possible": 1}
    result = symbols.CallersResult(query="total", symbol=symbol("total"), total=5, callers=rows, counts=counts)
    check(verbs.Callers("total"), answer(result), """
        orders.py::total  5 callers (4 resolved, 1 possible), complete, in /shop
        api.py
          4 checkout: total()  [2026-01-02 Ada, @billing]
          9 Cart.pay: total() (2 times)
        main.py
          1: total()
        possible
        jobs.py
          7 retry: total()
    """)  # fmt: skip


def test_a_caller_or_its_class_is_named_once():
    names = ["Cart.pay", "Cart.pay", "Cart.empty", "Till.empty", "", ""]
    rows = tuple(site("api.py", line, name) for line, name in enumerate(names, 1))
    check(verbs.Callers("total"), answer(symbols.CallersResult(query="total", total=6, callers=rows)), """
        total  6 callers, complete, in /shop
        api.py
          1 Cart.pay: total()
          2: total()
          3 .empty: total()
          4 Till.empty: total()
          5 <module>: total()
          6: total()
    """)  # fmt: skip


def test_no_callers_is_not_mistaken_for_dead_code():
    result = callers("total", 0, mismatched=1, through_overrides=2, value_uses=3, excluded=4)
    assert text.page(answer(result), verbs.Callers("total"), flags=False).text() == (
        "orders.py::total  0 callers, 1 mismatched, 2 through overrides (see all=true), "
        "3 as a value (see references), 4 namesakes excluded, complete, in /shop\n"
    )


def test_a_batch_with_gaps_and_selectors_that_fit_nothing():
    gap = Gap(language="go", reason="server_missing", detail="gopls is not installed", fix="install it")
    results = (
        symbols.FindResult(query="total", total=1, symbols=(symbol("Order.total"),)),
        symbols.FindResult(query="pay", status="ambiguous", candidates=(symbol("pay"), symbol("pay", "b.py"))),
        symbols.FindResult(query="totl", status="not_found", suggestions=(symbol("total"),)),
    )
    check(verbs.Find("total"), answer(*results, gaps=(gap,), notes=("not trusted",)), """
        3 results, 1 row, 1 ambiguous, 1 not found, INCOMPLETE, in /shop
        gap: go: gopls is not installed; fix: install it
        note: not trusted

        total  1 declaration
        orders.py
          3-4 Order: def total()

        pay  ambiguous (ask again with one of these ids)
          orders.py::pay  def pay()
          b.py::pay  def pay()

        totl  not found
        did you mean
          orders.py::total  def total()
    """)  # fmt: skip


def test_show_says_nothing_twice():
    source = 'def total():\n    """Adds up."""'
    fields = {"source": source, "first_line": 3, "doc": "Adds up.", "type": "() -> int", "cut_lines": 2}
    check(verbs.Show("total"), answer(symbols.ShowResult(query="total", symbol=symbol("total"), **fields)), '''
        orders.py::total  function, lines 3-4, complete, in /shop
        type: () -> int
        3 def total():
        4     """Adds up."""
        … 2 more lines: raise --budget N
    ''')  # fmt: skip


def test_a_trace_tells_no_path_from_not_far_enough():
    def said(**fields):
        result = symbols.TraceResult(query="a", symbol=symbol("a"), target=symbol("b"), searched_depth=6, **fields)
        return text.page(answer(result), verbs.Trace(["a", "b"])).text()

    assert "all that it reaches" in said(exhausted=True)
    assert "no path within 6 calls" in said()
    path = (site("api.py", 4, "a", "dispatch", callee="orders.py::b"),)
    assert said(total=1, paths=(path,)).endswith("path 1\n  api.py:4 a -> b (dispatch): total()\n")


def test_a_batch_shares_the_budget_and_counts_the_rest():
    batch = answer(*(callers(f"big{n}", 700) for n in range(9)), callers("small", 2))
    sections = text.page(batch, verbs.Callers("x", offset=0)).text().split("\n\n")
    shown = [section.count("total()") for section in sections[1:]]
    assert 7000 < len("\n\n".join(sections).encode()) <= 8000
    assert shown == [shown[0]] * 9 + [2]
    assert sections[1].endswith(f"… {700 - shown[0]} more: --offset {shown[0]}, or --limit 0 for all")


def test_the_next_offset_counts_from_the_one_given():
    page = text.page(answer(callers("total", 700, shown=5)), verbs.Callers("total", offset=10, limit=5, budget=500))
    assert page.text().endswith("… 685 more: --offset 15\n")


def test_limit_0_is_all():
    assert text.page(answer(callers("a", 700, 700)), verbs.Callers("a", limit=0)).text().count("total()") == 700


def test_results_whose_rows_do_not_fit_keep_their_totals():
    shown = text.page(answer(*(callers(f"name{n}", 3) for n in range(500))), verbs.Callers("x")).text()
    assert len(shown.encode()) <= 8000
    assert shown.splitlines()[1:-1] == [f"name{n}  3" for n in range(500)]


def test_json_has_no_budget_unless_given_one():
    whole = answer(callers("a", 50), callers("b", 1))
    assert budget.fit(whole, verbs.Callers("a")) is whole
    cut = budget.fit(whole, verbs.Callers("a", budget=600))
    assert len(msgspec.json.encode(cut)) <= 2400
    assert [result.total for result in cut.results] == [50, 1]
    assert f"left out {50 - len(cut.results[0].callers)} callers" in cut.notes[0]


def test_a_patch_is_never_cut():
    patch = "-old\n+new\n" * 5000
    assert (
        text.page(answer(RenameResult(query="a", patch=patch)), verbs.Rename("a", "b", budget=9)).documents() == patch
    )
