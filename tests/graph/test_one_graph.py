"""Every verb reads the same edges, within its deadline, and says where it stopped."""

import itertools

import anyio
import pytest

from bridge.graph.graph import CodeGraph
from bridge.semantics.pacing import paced


def ids(rows):
    return {row.id for row in rows}


def test_references_lists_the_requests_for_a_fixture_that_impact_follows(repo):
    repo.write({
        "conftest.py": "import pytest\n@pytest.fixture\ndef crate(): ...\n",
        "test_a.py": 'import pytest\ndef test_one(crate): ...\n@pytest.mark.usefixtures("crate")\ndef test_two(): ...\n',
    })  # fmt: skip
    rows = repo.result("references", "crate").references
    assert {row.caller for row in rows} == ids(repo.result("impact", "crate").tests)
    assert (rows[-1].line, rows[-1].confidence, rows[-1].through) == (3, "dispatch", "injection")
    assert len(rows) == 2


def test_a_fixture_is_inherited_with_its_class(repo):
    repo.write({"test_a.py": """
        import pytest
        class Base:
            @pytest.fixture
            def crate(self): ...
        class TestOne(Base):
            def test_it(self, crate): ...
    """})  # fmt: skip
    (test,) = repo.result("tests", "crate").tests
    assert test.name == "test_it"
    assert test.confidence != "possible"


def test_tests_and_impact_agree_on_a_field_that_is_only_written(repo):
    repo.write({
        "m.py": 'class Memo:\n    text: str\ndef convert(memo: Memo):\n    memo.text = ""\n',
        "test_m.py": "from m import *\ndef test_convert():\n    convert(Memo())\n",
    })  # fmt: skip
    found = [ids(repo.result(verb, "Memo.text").tests) for verb in ("tests", "impact")]
    assert found == [{"test_m.py::test_convert"}] * 2


def test_a_crowd_of_overrides_is_renamed_and_followed_whole(repo):
    one = "class S{0}(Base):\n    def run(self): ...\ndef use{0}(s: S{0}):\n    s.run()\n"
    other = "class Other:\n    def run(self): ...\ndef apart(o: Other):\n    o.run()\n"
    repo.write({"a.py": "class Base:\n    def run(self): ...\n" + "".join(map(one.format, range(30))) + other})
    renamed = repo.result("rename", "S7.run", "go")
    assert (renamed.total, renamed.unsure) == (61, ())
    affected = {row.name for row in repo.result("impact", "Base.run", limit=0).affected}
    assert affected == {"run", *(f"use{n}" for n in range(30))}


def test_a_chain_of_bases_has_no_greatest_length(repo):
    chain = "".join(f"class C{n}(C{n - 1}):\n    def run(self): ...\n" for n in range(1, 130))
    repo.write({"a.py": "class C0:\n    def run(self): ...\ndef go(c: C0):\n    c.run()\n" + chain})
    assert repo.callers("C129.run") == {("a.py", 4): "dispatch"}


def test_too_many_aliases_are_a_gap(repo):
    repo.write({"a.py": "def a0(): ...\n" + "".join(f"a{n + 1} = a0\n" for n in range(210))})
    (gap,) = repo.bridge.callers("a0").gaps
    assert (gap.reason, gap.detail) == (
        "too_wide",
        "a.py::a0: the aliases of 200 of its 211 or more names were followed",
    )


def test_endless_work_stalls_no_other_query_and_ends_at_its_deadline(repo, monkeypatch):
    async def endless(*_, **options):
        started.append(True)
        async for _ in paced(itertools.count()):
            pass

    async def ask_both():
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(anyio.to_thread.run_sync, lambda: done.append(repo.bridge.callers("work", timeout=4)))
            while not started:
                await anyio.sleep(0.01)
            done.append(repo.bridge.find("work"))

    started, done = [], []
    repo.write({"a.py": "def work(): ..."}).result("find", "work")
    monkeypatch.setattr(CodeGraph, "incoming", endless)
    monkeypatch.setattr("bridge.base.limits.LATE_SECONDS", 0)
    anyio.run(ask_both)
    assert [(one.results[0].status, [gap.reason for gap in one.gaps]) for one in done] == [
        ("ok", []),
        ("pending", ["timeout"]),
    ]


@pytest.mark.parametrize(
    ("files", "importer", "module", "expected"),
    [
        (["src/shop/__init__.py", "src/shop/json.py"], "app.py", "json", []),
        (["src/shop/__init__.py", "src/shop/json.py"], "app.py", "shop.json", ["src/shop/json.py"]),
        (["a/__init__.py", "a/b/c.py", "a/d.pyi", "a/d.py"], "a/b/c.py", "..d", ["a/d.py", "a/d.pyi"]),
        (["web/lib/index.ts"], "web/app/page.ts", "../lib", ["web/lib/index.ts"]),
        (["web/lib/a.ts"], "web/app/page.ts", "../lib/a.js", ["web/lib/a.ts"]),
        (["web/lib/a.ts", "lib/a.ts"], "web/app/page.ts", "#lib/a", ["web/lib/a.ts"]),
        (["ui/src/index.ts", "react.ts"], "web/page.ts", "@shop/ui", ["ui/src/index.ts"]),
        (["ui/src/index.ts", "react.ts"], "web/page.ts", "react", []),
        (["store/a.go", "store/a_test.go", "store/sub/b.go"], "main.go", "example.com/m/store", ["store/a.go"]),
        (["src/lib.rs", "src/a/mod.rs", "src/a/b.rs", "src/c.rs"], "src/a/b.rs", "super::super::c", ["src/c.rs"]),
        (["src/lib.rs", "src/a/mod.rs", "src/a/b.rs"], "src/a/b.rs", "crate", ["src/lib.rs"]),
    ],
)
def test_which_files_an_import_means(repo, monkeypatch, files, importer, module, expected):
    from bridge.features import status
    from bridge.languages.imports import files_of_module

    repo.write(dict.fromkeys([*files, importer], "\n") | {
        "go.mod": "module example.com/m\n",
        "ui/package.json": '{"name": "@shop/ui", "main": "dist/index.js"}',
        "web/tsconfig.json": '{"compilerOptions": {"paths": {"#lib/*": ["./lib/*"],}}} // mine',
    })  # fmt: skip
    snapshots, status_of = [], status.status_of
    monkeypatch.setattr(
        status, "status_of", lambda query, verb: snapshots.append(query.snapshot) or status_of(query, verb)
    )
    repo.bridge.status()
    assert list(files_of_module(snapshots[-1], importer, module)) == expected
