"""A site is excluded only where that is proved, and each has its true role."""

import json
import os
import subprocess
import sys

import pytest

from bridge import Bridge
from bridge.base.errors import UsageError

LIB = {"lib.py": "def target(x):\n    return x\n"}


def test_a_variable_may_hold_a_symbol_that_is_used_as_a_value(repo):
    repo.write({**LIB, "a.py": "def run(target):\n    target(1)\n"})
    assert (repo.callers("lib.py::target"), repo.result("callers", "lib.py::target").excluded) == ({}, 1)
    repo.write({"b.py": "import functools, lib\ntarget = functools.partial(lib.target)\ntarget(1)\n"})
    assert {("b.py", 3)} <= set(repo.callers("lib.py::target", all=True))
    assert repo.result("callers", "lib.py::target").excluded == 0


@pytest.mark.parametrize("value", ['await import("./lib.js")', "await load()"])
def test_a_module_that_is_taken_apart(repo, value):
    use = f"async function run() {{\n  const {{ scan }} = {value};\n  scan();\n}}\n"
    repo.write({"lib.js": "export function scan() {}\n", "a.js": use})
    assert set(repo.callers("lib.js::scan")) == {("a.js", 3)}


def test_a_platform_twin_is_no_namesake(repo):
    pay = "export function pay() {}\n"
    repo.write({"x.ts": pay, "x.ios.ts": pay, "y.ts": pay, "a.ts": 'import { pay } from "./x";\npay();\n'})
    assert (repo.callers("x.ios.ts::pay"), repo.callers("y.ts::pay")) == ({("a.ts", 2): "possible"}, {})


def test_code_without_a_grammar_is_listed(repo):
    repo.write({**LIB, "run": "#!/usr/bin/perl\n# target\ntarget 1;\n", "a.go": "package a\nvar _ = target()\n"})
    assert repo.callers("lib.py::target") == {("run", 3): "possible"}
    assert repo.result("callers", "lib.py::target").other_languages == 1
    repo.write({"fast.pyx": "cdef int go():\n    return target(1)\n"}).commit()
    answer = repo.bridge.callers("lib.py::target", depth=3)
    assert [row.path for row in answer.results[0].callers] == ["fast.pyx", "run"]
    for other in (repo.bridge.impact, repo.bridge.tests, repo.bridge.changes, repo.bridge.references):
        assert [gap.reason for gap in other("lib.py::target").gaps] == ["not_parsed"]
    assert "fast.pyx" in repo.bridge.graph("lib.py::target").results[0].graph
    assert repo.bridge.context("target").results[0].symbols[0].id == "lib.py::target"
    assert "fast.pyx" in {row.path for row in repo.bridge.rename("lib.py::target", "aim").results[0].unsure}


def test_a_keyword_writes_a_field_and_a_pattern_reads_one(repo):
    repo.write({
        "m.py": 'from dataclasses import dataclass\n@dataclass\nclass User:\n    pw: str\nUser(pw="x")\n',
        "p.ts": "class P { x = 1 }\nconst { x } = new P();\nfunction f(p: P, q: any) {\n  const { x } = p;\n  { const { x } = q; }\n}\n",
    })  # fmt: skip
    assert [row.role for row in repo.result("references", "User.pw").references] == ["write"]
    found = [(row.line, row.role, row.confidence) for row in repo.result("references", "P.x").references]
    assert found == [(2, "read", "resolved"), (4, "read", "resolved"), (5, "read", "possible")]


def test_a_glob_that_fits_no_file_gets_a_note(repo):
    assert repo.write(LIB).bridge.callers("target", within=["sbu/*", "*.py"]).notes == ("within: sbu/* fits no file",)


def test_an_empty_coverage_file_is_an_error_only_when_named(repo):
    assert repo.write({**LIB, ".coverage": ""}).bridge.tests("target").notes[0].startswith(".coverage is empty")
    with pytest.raises(UsageError):
        repo.bridge.tests("target", coverage=".coverage")


def test_a_root_that_moves_during_a_query_is_an_error(repo, monkeypatch):
    from bridge.index.indexer import Indexer

    update = Indexer.update
    monkeypatch.setattr(Indexer, "update", lambda *given: (repo.root.rename(f"{repo.root}2"), update(*given))[1])
    with pytest.raises(UsageError, match="does not exist"):
        repo.write(LIB).bridge.callers("target")


def test_routes_are_neither_lost_nor_invented(repo):
    repo.write({
        "urls.py": 'import bottle\nfrom django.urls import re_path\ndef docs(r): ...\n'
        'urlpatterns = [re_path(r"^docs(?:/[a-z]+)+$", docs), re_path(r"^(a|aa)+$", docs)]\n',
        "routes/web.php": "<?php\nRoute::resource('posts', 'P', ['only' => ['index']]);\n"
        "Route::apiResource('tags', 'T', ['except' => ['index', 'update']]);\n",
    })  # fmt: skip
    assert [row.handler for row in repo.result("routes", "/docs/a/b").routes] == ["urls.py::docs"]
    assert [gap.detail.rpartition(": ")[2] for gap in repo.bridge.routes().gaps] == ["bottle (urls.py)"]
    assert [repo.bridge.routes(word).results[0].total for word in ("posts", "tags")] == [1, 3]
    assert [gap.reason for gap in repo.bridge.routes("/" + "a" * 200 + "!").gaps] == [
        "too_wide",
        "unsupported",
    ]


def test_bad_streams_and_roots_get_a_clear_error(environment):
    with pytest.raises(UsageError, match="not 5"):
        Bridge(5)
    command = [sys.executable, "-m", "bridge"]
    closed = subprocess.run([*command, "--help"], stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1), check=False)
    assert (closed.returncode, b"standard output is closed" in closed.stderr) == (2, True)
    served = subprocess.run([*command, "mcp"], input=b"\nnot json\n", capture_output=True, check=True, timeout=60)
    reply = json.loads(served.stdout)
    assert (reply["id"], reply["error"]["code"]) == (None, -32700)


def test_an_own_property_does_not_dispatch_to_a_class_of_the_same_shape(repo):
    repo.check_callers("B.t", {"m.ts": """
        interface HasT { t(): number }
        export class A {
          get t(): HasT["t"] { return () => 1 }
          go(other: HasT) {
            other.t();  // dispatch
            return this.t();
          }
        }
        export class B { t() { return 2; } }
    """})  # fmt: skip


def test_the_unknown_part_of_a_long_union(repo):
    kinds = "".join(f"class {name}:\n    def pay(self): pass\n" for name in [*"ABCDEFGH", "Loan"])
    choices = "".join(f"    if n == {n}: loan = {name}()\n" for n, name in enumerate("ABCDEFGH"))
    use = f"from kinds import *\ndef run(n, other):\n{choices}    if n == 9: loan = other\n    loan.pay()\n"
    repo.write({"kinds.py": kinds, "use.py": f"{use}run(9, Loan())\n"})
    assert set(repo.callers("Loan.pay")) == {("use.py", 12)}


@pytest.mark.parametrize("module", ["a", "z"])
def test_a_base_whose_name_is_taken_further_down(repo, module):
    step = "class Step:\n    pass\n"
    repo.write({f"{module}.py": step, "geo.py": f"from {module} import Step\nclass Valid(Step):\n    pass\n{step}"})
    counts = [len(repo.result("implementations", f"{one}.py::Step").implementations) for one in (module, "geo")]
    assert counts == [1, 0]
