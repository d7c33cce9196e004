"""The value extractors, on any text and past their limits."""

import gc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.base.facts.expressions import Applied, CodeScope, Constant, Expression
from bridge.base.facts.packing import pack
from bridge.base.source import Source
from bridge.index.document import Document
from bridge.syntax.extract import extract
from bridge.syntax.values.extract import extract_unit

SHARED = ["a", "b", "é", '""', "''", '"x"', "0", "9" * 12, *"()[]{},.:=*+;@", "\n", " ", "\n<<<<<<< a\n", "\n=======\n"]
PYTHON = [
    "def f(", "class K", "lambda ", "return ", "yield ", "yield from ", "import ", "from . import ", " as ", "for ",
    " in ", "with ", "except ", "global ", "**", ":=", "+=", 'f"{', '}"', " if ", " else ", "\n    ", "self.", "->",
    "a.append(", "a.update(", '{"": a}', "a, *b = ", "def f(a, /, *, b=1, **c): ",
]  # fmt: skip
SCRIPT = [
    "function ", "function* ", "class K ", "=>", "const ", "return ", "yield ", "import ", "export ", "default ",
    " from ", " as ", "require(", "module.exports", "...", "?.", "`${", "}`", "new ", "this", "for (", " of ", "catch ",
    "<A ", "/>", "a.push(", "a.set(", '{"": a}', '{""() {}}', "const {a = 1, [b]: c, ...d} = ", "get ", "static ",
]  # fmt: skip
DIALECTS = {"python": ("python", "a.py"), "javascript": ("javascript", "a.js"), "tsx": ("typescript", "a.tsx")}


def unit_of(dialect, text):
    data = text.encode()
    return extract_unit(dialect, Source("file", data), [(0, len(data))])


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("python", "@wrap\ndef f(a: int = g(1)):\n    b = [a, {'k': a.c[0]}]\n    yield b\n    return lambda: f(*b)\n"),
        ("javascript", "export class K { m(a = 1) { const {b} = a; this.c.push(`${b}`); return () => g(b, [2]) } }"),
    ],
)
def test_a_unit_that_is_taken_apart_leaves_no_cycle(dialect, text):
    def left_of(path):
        return [one for one in gc.get_objects() if type(one) is CodeScope and one.path == path]

    data = text.encode()
    gc.disable()
    try:
        extract_unit(dialect, Source("whole", data), [(0, len(data))])
        extract_unit(dialect, Source("apart", data), [(0, len(data))]).take_apart()
        # Every expression holds its scope.
        assert left_of("whole") and not left_of("apart")
    finally:
        gc.enable()


@pytest.mark.parametrize("dialect", DIALECTS)
@settings(max_examples=300)
@given(draws=st.data())
def test_no_text_fails(dialect, draws):
    pieces = st.sampled_from(SHARED + (PYTHON if dialect == "python" else SCRIPT))
    text = "".join(draws.draw(st.lists(pieces, min_size=3, max_size=25)))
    (language, path), data = DIALECTS[dialect], text.encode()
    document = Document(path, data, pack(extract(language, path, data)), language, reencoded=False, test=False)
    assert all(one.name for one in document.entities())
    for expression in unit_of(dialect, text).named.values():
        name = getattr(expression, "name", "")
        for offset in document.offsets_of(name):
            document.role_at(offset, name)
            document.prose_kind(offset)


def test_a_call_too_deep_to_follow_is_still_a_call_whose_value_escapes():
    text = "x = " + "f(" * 300 + "a" + ")" * 300
    unit = unit_of("python", text)
    for depth in range(300):
        (call,) = unit.named[4 + 2 * depth].users
        assert isinstance(call, Applied) and call.users


def test_a_text_too_long_to_keep_is_an_unknown_text():
    (value,) = unit_of("python", f'x = "{"a" * 600}"').top.assigned["x"]
    assert not isinstance(value, Constant) and [type(part) for part in value.parts()] == [Expression]


def test_a_pattern_of_any_depth_declares_its_name():
    assert "a" in unit_of("javascript", "const " + "[" * 600 + "a" + "]" * 600 + " = b").top.assigned
