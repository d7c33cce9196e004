from itertools import pairwise
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from syntax.snapshots import FIXTURES, SAMPLES, damaged, language_of

from bridge.base import config, limits
from bridge.syntax import parsing, spans
from bridge.syntax.extract import extract


def facts_of(path, source):
    return extract(language_of(path), path, dedent(source).encode())


def ids(path, source):
    return [declaration.qualified for declaration in facts_of(path, source).declarations]


def called(path, source):
    return [call.name for call in facts_of(path, source).calls]


def test_every_language_has_a_fixture():
    assert set(map(language_of, SAMPLES)) == set(config.load(str(FIXTURES / "none.toml")).languages)


def test_a_language_without_a_query_file_is_refused():
    assert extract("../cobol", "a.cob", b"").refused == "there is no grammar for ../cobol"


def test_a_half_typed_line_spoils_nothing_around_it():
    source = """
        def before(): first()
        def typing(:
            total = second(1,
        def after(): third()
    """
    assert facts_of("a.py", source).has_errors
    assert "before" in ids("a.py", source)
    assert {"first", "second", "third"} <= set(called("a.py", source))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("int ZEXPORT inflate(stream s) { return 0; }", ["inflate"]),
        ("API_EXPORT DWORD open_it(int mode);", ["open_it"]),
        ("static DWORD open_it(int mode);", ["open_it"]),
        (
            "LIB_BEGIN_NAMESPACE\nclass LIB_API Table { int size() LIB_NOEXCEPT { return 0; } };",
            ["Table", "Table.size"],
        ),
        ("struct Pool { int used GUARDED_BY(lock); };", ["Pool", "Pool.used"]),
        ("// Objective-C\n@interface Cart : Base\n- (int)total;\n@end\n", ["Cart", "Cart.total"]),
    ],
)
def test_macros_and_dialects_of_a_header_do_not_hide_its_declarations(source, expected):
    assert ids("a.h", source) == expected


def test_a_static_function_is_local_except_in_a_header():
    source = "static int twice(int x) { return 2 * x; }"
    assert [facts_of(path, source).declarations[0].local for path in ("a.cpp", "a.h")] == [True, False]


def test_a_call_in_a_macro_that_reads_as_a_declaration_is_found():
    assert "fail" in called("a.cpp", "void run() { EXPECT_THROW(fail(), int); }")


def test_items_that_a_rust_macro_wraps_are_declared():
    source = "cfg_io! { impl File { pub fn open() { read(1); } } }"
    assert ids("a.rs", source) == ["File.open"]
    assert [(call.name, call.open_ended) for call in facts_of("a.rs", source).calls][1:] == [("read", False)]


def test_a_negated_call_is_a_call():
    assert called("a.kt", "fun run() {\n  if (!ready(1)) return\n}\n") == ["ready"]


def test_the_members_of_numbered_symbols_follow_their_parent():
    source = "package a\nfunc init() { run := func() {} }\nfunc init() { run := func() {} }\n"
    assert ids("a.go", source) == ["init~1", "init~1.run", "init~2", "init~2.run"]


def test_declarations_nested_too_deep_are_refused_and_the_outer_ones_kept():
    depth = limits.NESTING_DEPTH + 5
    facts = facts_of("a.js", "function f() {" * depth + "}" * depth)
    assert len(facts.declarations) == limits.NESTING_DEPTH
    assert str(limits.NESTING_DEPTH) in facts.refused


def test_a_file_that_spends_its_budget_is_refused_and_the_next_is_read(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(parsing.Budget, "is_spent", lambda *_: True)
        assert "too deeply nested" in facts_of("a.py", "a" + ".b()" * 5000).refused
    assert called("a.py", "a.b()") == ["b"]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
@settings(max_examples=40)
@given(draws=st.data())
def test_the_facts_of_a_damaged_file_are_sound(sample, draws):
    data = draws.draw(damaged(sample))
    facts = extract(language_of(sample), sample.name, data)
    assert not facts.refused
    assert all(data.startswith(call.name.encode(), call.offset) for call in facts.calls)
    assert len({declaration.qualified for declaration in facts.declarations}) == len(facts.declarations)
    assert all(
        p.start <= p.offset < p.end <= len(data) for declaration in facts.declarations for p in declaration.parts
    )
    for offsets in (facts.prose, facts.import_spans, facts.type_spans, facts.writes, [c.offset for c in facts.calls]):
        assert all(earlier < later for earlier, later in pairwise(offsets))


def test_the_innermost_of_prose_and_code_decides():
    assert spans.without([(0, 20), (6, 9), (30, 35)], [(4, 12), (15, 20)]) == [0, 4, 6, 9, 12, 15, 30, 35]


@pytest.mark.parametrize(
    ("path", "source", "value"),
    [
        ("a.py", "total = shop.cart.add(1, ')') + 2\n", "shop.cart.add(1, ')') + 2"),
        ("a.ts", "const total = shop.cart.add(1, ')') + 2;\n", "shop.cart.add(1, ')') + 2"),
        ("a.go", "package a\nfunc f() { total := shop.cart.add(1, ')') + 2 }\n", "shop.cart.add(1, ')') + 2"),
    ],
)
def test_the_spans_of_a_call_and_of_an_assignment(path, source, value):
    facts = facts_of(path, source)
    (call,) = facts.calls
    assert (source[call.start : call.opens], source[call.opens : call.closes]) == ("shop.cart.add", "(1, ')')")
    assert list(facts.assigned) == [source.index("total")]
    assert list(facts.value_ends) == [source.index(value) + len(value)]
