"""Rows that a deadline left unchecked are counted, so that they do not read as callers."""

from bridge.base import verbs
from bridge.base.records import Answer, Site
from bridge.base.results.symbols import CallersResult
from bridge.front import text


def test_unchecked_rows_are_counted_unless_all_are_asked_for():
    fields = {"column": 1, "caller": "a.py::pay", "signature": "", "test": False}
    sure = Site(path="a.py", line=1, text="order.save()", confidence="resolved", **fields)
    late = [
        Site(path="b.py", line=n, text="x.save()", confidence="possible", reason="timeout", **fields) for n in range(9)
    ]
    result = CallersResult(query="save", total=10, callers=(sure, *late))
    answer = Answer(root="/shop", complete=False, notes=(), gaps=(), results=(result,))
    assert text.page(answer, verbs.Callers("save")).text().splitlines()[1:] == [
        "a.py",
        "  1 pay: order.save()",
        "9 rows were not checked in time, and may be namesakes (--all lists them)",
        "  in b.py (9)",
    ]
    assert text.page(answer, verbs.Callers("save", all=True)).text().count("x.save()") == 9
