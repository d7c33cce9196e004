"""Merge conflicts, and syntax that a grammar lacks."""

import gc
from types import SimpleNamespace

import pytest

from bridge.base.spans import in_spans
from bridge.syntax import parsing
from bridge.syntax.extract import extract

FILES = {
    "python": ("def first():\n@def last(): ...\n", "    %s()\n"),
    "typescript": ("function first() {\n@}\nfunction last() {}\n", "  %s();\n"),
    "go": ("package m\nfunc first() {\n@}\nfunc last() {}\n", "\t%s()\n"),
    "rust": ("fn first() {\n@}\nfn last() {}\n", "    %s();\n"),
    "c": ("void first() {\n@}\nvoid last() {}\n", "  %s();\n"),
    "ruby": ("def first\n@end\ndef last\nend\n", "  %s()\n"),
    "php": ("<?php\nfunction first() {\n@}\nfunction last() {}\n", "  %s();\n"),
}


@pytest.mark.parametrize("language", FILES)
@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_both_sides_of_a_conflict_are_read(language, style):
    frame, call = FILES[language]
    base = f"||||||| old\n{call % 'before'}" if style == "diff3" else ""
    conflict = f"<<<<<<< HEAD\n{call % 'ours'}{base}=======\n{call % 'theirs'}>>>>>>> topic"
    text = frame.replace("@", conflict + "\n")
    facts = extract(language, "file", text.encode())
    assert [one.name for one in facts.declarations] == ["first", "last"]
    assert [one.name for one in facts.calls] == ["ours", "theirs"]
    assert text[slice(*facts.garbled)] == conflict
    assert in_spans(facts.prose, text.index("topic"))


def test_sides_that_open_the_same_block():
    text = "<<<<<<< a\nfunction f(x) {\n=======\nfunction f(x = g()) {\n>>>>>>> b\n}\nfunction last() {}\n"
    facts = extract("javascript", "a.js", text.encode())
    assert [one.qualified for one in facts.declarations] == ["f", "last"]
    assert [one.name for one in facts.calls] == ["g"]


def test_marks_in_a_string_are_no_conflict():
    facts = extract("python", "a.py", b'SAMPLE = """\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n"""\n')
    assert not facts.garbled and not facts.has_errors


@pytest.mark.parametrize("path", ["use.py", "Use.vue"])
def test_a_conflict_is_a_gap_until_its_file_is_excluded(repo, path):
    conflict = "<<<<<<< HEAD\nship(1)\n=======\nship(2)\n>>>>>>> topic\n"
    repo.configure('[languages.vue]\nserver = ""\n')
    repo.write({"use.py": f"from lib import ship\n{conflict}", "lib.py": "def ship(n): ...\n"})
    repo.write({"Use.vue": f"<script>\nimport {{ ship }} from './lib';\n{conflict}</script>\n"})
    repo.write({"lib.js": "export function ship(n) {}\n"})
    symbol = "lib.py::ship" if path == "use.py" else "lib.js::ship"
    for verb in (repo.bridge.callers, repo.bridge.tests, repo.bridge.impact):
        assert any(f"{path}: a merge conflict" in gap.detail for gap in verb(symbol).gaps)
        assert "not_parsed" not in {gap.reason for gap in verb(symbol, exclude=["use.py", "Use.vue"]).gaps}
    assert "not_parsed" not in {gap.reason for gap in repo.bridge.unused(exclude=["use.py", "Use.vue"]).gaps}


def test_go_makes_a_pointer_to_a_value():
    facts = extract(
        "go", "a.go", b'package m\nfunc f() { _ = T{A: new("["), B: new(size(1)), C: new(T), D: new(-1)} }\n'
    )
    assert not facts.garbled and "size" in {one.name for one in facts.calls}


def test_an_error_within_brackets_hides_nothing():
    body = 'func f%d() {\n\tr := T{\n\t\tRule: make("title=[", size()),\n\t}\n\tuse(r)\n}\n'
    text = "package m\n" + "".join(body % n for n in range(3))
    facts = extract("go", "a.go", text.encode())
    assert [one.name for one in facts.declarations] == ["f0", "f1", "f2"]
    assert facts.has_errors and not facts.garbled
    assert [one.name for one in facts.calls].count("size") == 3
    assert in_spans(facts.prose, text.index("title"))


def test_the_time_of_a_full_collection_is_not_held_against_a_file(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(parsing, "time", SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.now))
    budget = parsing.Budget(0)
    gc.collect()
    clock.now = 2
    assert not budget.is_spent()
    gc.collect()
    clock.now = 4
    assert budget.is_spent()
