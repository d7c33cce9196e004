"""`signature`."""

import pytest
from patches import GO, TYPESCRIPT, changed, output, refusal

from bridge import UsageError

LOG = {"add": "log: bool = False", "pass_": "log=True"}


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        (LOG, "def f(): ...\nf()", "def f(log: bool = False): ...\nf(log=True)"),
        (LOG, "def f(a, **k): ...\nf(1, **{})", "def f(a, log: bool = False, **k): ...\nf(1, log=True, **{})"),
        (LOG, "def f(*a): ...\nf(*[1])", "def f(*a, log: bool = False): ...\nf(*[1], log=True)"),
        (LOG, "def f(\n    a,  # one\n): ...\nf(\n    1\n)", "def f(\n    a,  # one\n    log: bool = False,\n): ...\nf(\n    1,\n    log=True\n)"),
        (LOG, "def f(a): ...\nf(x for x in [])", "def f(a, log: bool = False): ...\nf((x for x in []), log=True)"),
        ({"add": "n", "pass_": "7"}, "def f(a, b=0): ...\nf(1)\nf(1, 2)\nf(a=1)", "def f(a, n, b=0): ...\nf(1, 7)\nf(1, 7, 2)\nf(a=1, n=7)"),
        ({"add": "n=0", "pass_": "7"}, "def f(a=0): ...\nf()\nf(1)", "def f(a=0, n=0): ...\nf(n=7)\nf(1, 7)"),
        ({"add": ["x", "y"], "pass_": ["y=2", "1"]}, "def f(): ...\nf()", "def f(x, y): ...\nf(1, y=2)"),
        ({"pass_": "b=2"}, "def f(a, b=0): ...\nf(1)\nf(1, 3)", "def f(a, b=0): ...\nf(1, b=2)\nf(1, 3)"),
        ({"drop": "b"}, "def f(a, *, b=0): ...\nf(1, b=2)", "def f(a): ...\nf(1)"),
        ({"drop": "a"}, "def f(a, b): ...\nf(\n    1,  # a\n    2,\n)", "def f(b): ...\nf(\n    2,\n)"),
        ({"drop": "a"}, "def f(a):\n    return [a for a in []]\nf(lambda: print())", "def f():\n    return [a for a in []]\nf()"),
        ({"rename": "a=b"}, "a = 1\ndef f(a=a):\n    return F'{a}', dict(a=a)\nf(a=a)", "a = 1\ndef f(b=a):\n    return F'{b}', dict(a=b)\nf(b=a)"),
        ({"rename": "a=b"}, "def f(a): ...\nlist(map(f, [1]))", "def f(b): ...\nlist(map(f, [1]))"),
        ({"rename": ["a=b", "b=a"]}, "def f(a, b):\n    return a - b\nf(a=1, b=2)", "def f(b, a):\n    return b - a\nf(b=1, a=2)"),
    ],
)  # fmt: skip
def test_python(repo, options, before, after):
    repo.write({"main.py": before + "\n"})
    assert changed(repo, "signature", "f", **options) == {"main.py": after + "\n"}
    assert output(repo) == ""


def test_a_family_with_its_stub_and_its_overloads(repo):
    repo.write({
        "m.py": """
            class Base:
                def pay(self, n, old): return n
            class Card(Base):
                def pay(self, n, gone): return Base.pay(self, n, 0)
            class Proxy(Base):
                def pay(self, *a, **k): return super().pay(*a, **k)
            class Other:
                def pay(self, n, old): return 0
        """,
        "m.pyi": """
            from typing import overload
            class Base:
                @overload
                def pay(self, n: int, old: int) -> int: ...
                @overload
                def pay(self, n: str, old: int) -> str: ...
            class Card(Base): ...
            class Other:
                def pay(self, n, old): ...
        """,
        "main.py": "from m import Card, Other\nprint(Card().pay(1, 2), Other().pay(1, 2))\n",
    })  # fmt: skip
    found = changed(repo, "signature", "m.py::Base.pay", drop="old")
    assert "def pay(self, n): return Base.pay(self, n)\n" in found["m.py"]
    assert found["m.pyi"].count("old") == 1
    assert (output(repo), found["main.py"].count(", 2)")) == ("1 0\n", 1)


def test_a_class_stands_for_its_constructor_and_the_scope_says_who_passes(repo):
    repo.write({"m.py": "class A:\n    def __init__(self): ...\nA()\n", "test_m.py": "from m import A\nA()\n"})
    assert changed(repo, "signature", "A", tests="only", **LOG) == {
        "m.py": "class A:\n    def __init__(self, log: bool = False): ...\nA()\n",
        "test_m.py": "from m import A\nA(log=True)\n",
    }


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ({"add": "n"}, "def f(): ...\nf()", "main.py:2 would lack an argument for n"),
        ({"add": "n", "pass_": "1"}, "def f(): ...\nimport atexit\natexit.register(f)", "hands f on"),
        ({"add": "n", "pass_": "1"}, "def f(a, b=0): ...\nf(*[1, 2])", "spreads its arguments"),
        ({"add": "n", "pass_": "1"}, "class A:\n    def f(self): ...\nclass B:\n    def f(self, x=0): ...\ndef g(a): a.f()", "may call f"),
        ({"add": "n", "pass_": "nowhere"}, "def f(): ...\nf()", "would get a new error"),
        ({"add": "log=0"}, "log = print\ndef f(): log()", "already means something else by log"),
        ({"rename": "a=b"}, "def f(a): ...\nimport threading\nthreading.Thread(target=f, kwargs={'a': 1})", "hands f on"),
        ({"drop": "a"}, "def f(a): return a", "uses the parameter a"),
        ({"drop": "a"}, "def f(a): ...\nf(print())", "may have a side effect"),
        ({"rename": "a=b"}, "def f(a): ...\nf(**{'a': 1})", "in what it spreads"),
        ({"rename": "a=b"}, "from flask import Flask\napp = Flask('')\n@app.route('/<a>')\ndef f(a): ...", "where no patch reaches"),
    ],
)  # fmt: skip
def test_what_would_break_is_not_applied(repo, options, code, words):
    assert words in refusal(
        repo.write({"main.py": code + "\n"}), "signature", "main.py::A.f" if "class A" in code else "f", **options
    )


def test_a_stand_in_would_get_the_new_argument(repo):
    test = 'from unittest.mock import patch\ndef test_g():\n    patch("m.f"%s)\n'
    repo.write({"m.py": "def f(): ...\ndef g(): f()\n", "test_m.py": test % ", lambda: 0"})
    assert "test_m.py:3" in refusal(repo, "signature", "f", **LOG)
    assert changed(repo.write({"test_m.py": test % ", return_value=0"}), "signature", "f", **LOG)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "needs --add"),
        ({"drop": "x"}, "no parameter 'x'; it has a"),
        ({"add": "a"}, "two parameters named a"),
        ({"add": "1"}, "is no parameter"),
        ({"add": "b = ("}, "would not parse"),
        ({"pass_": "1"}, "no parameter to go to"),
        ({"rename": "a"}, "OLD=NEW"),
    ],
)
def test_bad_input(repo, options, words):
    with pytest.raises(UsageError, match=words):
        repo.write({"main.py": "def f(a): ...\n"}).bridge.signature("f", **options)


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        ({"add": "log = false", "pass_": "log=true"}, "function f(a?: number) {}\nf();", "function f(a?: number, log = false) {}\nf(undefined, true);"),
        ({"add": "n: number", "pass_": "7"}, "function f(a = 0) {}\nf(1);", "function f(n: number, a = 0) {}\nf(7, 1);"),
        ({"add": "n = 0"}, "function f(...a: number[]) {}\nf(1);", "function f(n = 0, ...a: number[]) {}\nf(undefined, 1);"),
        ({"rename": "a=b"}, "const f = (a: number) => ({ a, c: a });", "const f = (b: number) => ({ a: b, c: b });"),
        ({"add": "log = false"}, "function f(a: 1): 1;\nfunction f(a: 2): 2;\nfunction f(a: number) { return a; }",
         "function f(a: 1, log?: boolean): 1;\nfunction f(a: 2, log?: boolean): 2;\nfunction f(a: number, log = false) { return a; }"),
    ],
)  # fmt: skip
def test_typescript(repo, options, before, after):
    repo.write(TYPESCRIPT | {"a.ts": before + "\nexport {};\n"})
    assert changed(repo, "signature", "f", **options) == {"a.ts": after + "\nexport {};\n"}


def test_an_arrow_gets_its_brackets(repo):
    repo.write({"a.js": "export const f = a => a;\nf(1);\n"})
    assert changed(repo, "signature", "f", add="b", pass_="2") == {"a.js": "export const f = (a, b) => a;\nf(1, 2);\n"}


def test_go(repo):
    repo.write(GO | {"main.go": """
        package main

        type Payer interface{ Pay(int, int) int }
        type Card struct{}

        func (c Card) Pay(n, old int) int { return n }
        func main() {
        \tvar p Payer = Card{}
        \tprintln(p.Pay(1, 2))
        }
    """})  # fmt: skip
    text = changed(repo, "signature", "Card.Pay", drop="old", add="who string", pass_='"me"')["main.go"]
    assert all(one in text for one in ("Pay(int, string) int", "Pay(n int, who string) int", 'p.Pay(1, "me")'))
    assert output(repo, "go", "run", ".") == "1\n"


def test_java(repo):
    repo.write({
        "Payer.java": "interface Payer {\n    int pay(int n, String... notes);\n}\n",
        "Card.java": "class Card implements Payer {\n    public int pay(int n, String... notes) { return n; }\n    int pay() { return pay(1, \"a\"); }\n}\n",
    })  # fmt: skip
    found = changed(repo, "signature", "Payer.pay", add="boolean log", pass_="true", rename="n=cents")
    assert "int pay(int cents, boolean log, String... notes);" in found["Payer.java"]
    assert '{ return cents; }\n    int pay() { return pay(1, true, "a"); }' in found["Card.java"]
