"""Each way in which a record could wrongly rule a test out. By the graph, every test here reaches all of `lib`."""

import textwrap

import pytest

LIB = """
    LIMIT = 3
    class Shape:
        sides = 4
        def __init__(self):
            self.size = 1
        def area(self):
            return self.sides * self.size
    class Circle(Shape):
        pass
    def a():
        return LIMIT
    def b():
        return Circle().area()
    def run(kind):
        if kind == "a":
            return a()
        return b()
"""
TESTS = """
    from lib import run
    def test_a():
        run("a")
    def test_b():
        run("b")
"""
BOTH = {"test_a", "test_b"}


@pytest.fixture
def recorded(repo):
    repo.write({"pytest.ini": "", "lib.py": LIB, "test_lib.py": TESTS}).commit()
    repo.record()
    return repo


def project(repo, tests, lib="", **more):
    files = {f"{name}.py": text for name, text in more.items()}
    tests = "import pytest\nfrom lib import run\n" + textwrap.dedent(tests)
    repo.write({"pytest.ini": "", "lib.py": textwrap.dedent(LIB) + textwrap.dedent(lib), "test_lib.py": tests} | files)
    repo.commit()
    return repo


def test_a_record_that_holds_decides(recorded):
    assert recorded.evidence("a") == {"test_a": "observed"}
    assert (recorded.answer.total, recorded.answer.ruled_out) == (1, 1)
    assert list(recorded.evidence("a", all=True).items()) == [("test_a", "observed"), ("test_b", "ruled_out")]
    assert "1 test (resolved), 1 ruled out by a recording (--all lists them)" in recorded.lines("tests", symbols="a")[0]
    recorded.edit("lib.py", "return LIMIT", "return helper()")
    recorded.edit("lib.py", "def b", "# A remark moves the lines.\ndef helper():\n    return LIMIT + 1\n\ndef b")
    assert recorded.evidence("a") == recorded.evidence(diff=True) == {"test_a": "observed"}
    (checked,) = recorded.bridge.check().results
    assert ([test.name for test in checked.tests], checked.totals["ruled_out"]) == (["test_a"], 1)


def test_what_runs_no_function_is_left_to_the_graph(recorded):
    for selector in ("LIMIT", "Shape.sides", "Shape.size", "Shape"):
        assert recorded.listed(selector) == BOTH, selector
    assert recorded.observed("Shape") == {"test_b"}


def test_a_change_outside_bodies_is_left_to_the_graph_even_when_recorded_afterwards(recorded):
    for old, new in [
        ("LIMIT = 3", "LIMIT = 4"),
        ("def a():", "def a(extra=1):"),
        ("def a():", "@(lambda f: f)\ndef a():"),
        ("return LIMIT", "yield LIMIT"),
    ]:
        recorded.git("checkout", ".")
        recorded.edit("lib.py", old, new)
        assert recorded.listed(diff=True) == BOTH, new
    recorded.record()
    assert recorded.listed(diff=True) == BOTH


LAPSES = [
    ("lib.py", 'kind == "a"', "kind"),
    ("lib.py", "return Circle().area()", "return a()"),
    ("lib.py", "    pass", "    def area(self):\n        return a()"),
    ("lib.py", "sides = 4", "sides = 5"),
    ("lib.py", "LIMIT = 3", "import os\nLIMIT = 3"),
    ("lib.py", "def run", "def b():\n    return a()\ndef run"),
    ("test_lib.py", 'run("b")', 'run("a")'),
    ("pytest.ini", "", "[pytest]"),
    ("conftest.py", None, "import lib\nlib.b = lib.a\n"),
    ("plugins/new.py", None, "x = 1\n"),
    ("templates/page.html", None, "<p>"),
]


def test_a_record_lapses_when_something_else_may_run(recorded):
    for path, old, new in LAPSES:
        recorded.write({path: new}) if old is None else recorded.edit(path, old, new)
        assert recorded.listed("a") == BOTH, new
        recorded.git("checkout", ".")
        recorded.git("clean", "-fdq")
        assert recorded.listed("a") == {"test_a"}


def test_other_tests_and_documents_leave_a_record_alone(repo):
    project(
        repo, 'def test_b():\n    run("b")\n', test_other='from lib import run\ndef test_a():\n    run("b")\n'
    ).record()
    repo.edit("test_other.py", "def test_a", "KIND = 1\ndef test_a")
    repo.write({"README.md": "Hello", "test_new.py": 'from lib import run\ndef test_new():\n    run("b")\n'})
    assert repo.evidence("a") == {"test_a": "calls", "test_new": "calls"}


def test_edits_on_top_of_each_other(recorded):
    recorded.edit("lib.py", "return Circle().area()", "return a()")
    recorded.commit()
    recorded.edit("lib.py", "return LIMIT", "return 0")
    assert recorded.evidence(diff=True) == {"test_a": "observed", "test_b": "calls"}


def test_a_test_that_ran_it_before_other_edits_stays_listed(repo):
    project(repo, "import lib\ndef test_hidden():\n    vars(lib)[chr(97)]()\n").record()
    repo.edit("lib.py", "LIMIT = 3", "LIMIT = 4")
    assert repo.evidence("a") == repo.evidence(diff=True) == {"test_hidden": "recorded"}


@pytest.mark.parametrize(
    ("tests", "more"),
    [
        ('VALUE = run("a")\ndef test_first(): pass\n', {}),
        ('@pytest.mark.parametrize("value", [run("a")])\ndef test_first(value): pass\n', {}),
        (
            "def test_first():\n    import late\ndef test_again():\n    run('a')\n",
            {"late": "from lib import a\nVALUE = a()\n"},
        ),
    ],
    ids=["import", "collection", "import in a test"],
)
def test_what_ran_as_a_file_was_loaded(repo, tests, more):
    project(repo, tests + 'def test_b():\n    run("b")\n', **more).record()
    assert "test_b" in repo.listed("a")
    assert repo.listed("b") >= {"test_b"}
    repo.edit("lib.py", "return LIMIT", "return 0")
    assert "test_b" in repo.listed(diff=True)
    assert repo.observed("b") == set()


CACHES = {
    "decorated": "@functools.lru_cache\ndef decorated(key):\n    return load_decorated(key)",
    "wrapped": "def plain(key):\n    return load_wrapped(key)\nwrapped = functools.lru_cache(plain)",
    "table": "SEEN = {}\ndef table(key):\n    if key not in SEEN:\n        SEEN[key] = load_table(key)\n    return SEEN[key]",
    "member": "class Held:\n    value = None\n    def get(self, key):\n        if self.value is None:\n            self.value = load_member(key)\n"
    "        return self.value\nHELD = [Held(), Held()]\ndef member(key):\n    return HELD[key].get(key)",
    "rebound": "LAST = None\ndef rebound(key):\n    global LAST\n    if LAST != (key,):\n        LAST = (load_rebound(key),)\n    return LAST",
    "apart": "HAD = {}\ndef fill(key):\n    HAD[key] = load_apart(key)\ndef apart(key):\n    if key not in HAD:\n        fill(key)",
    "odd": "def odd(key, box=[]):\n    box += [] if box else [load_odd(key)]\n    return box",
}


def test_a_cache_hides_the_call_from_later_tests(repo):
    lib = "import functools\n" + "".join(
        f"def load_{name}(key):\n    return key\n{text}\n" for name, text in CACHES.items()
    )
    calls = "".join(f"    lib.{name}(KEY)\n" for name in CACHES)
    tests = "".join(f"def test_{number}():\n{calls.replace('KEY', key)}" for number, key in enumerate("011"))
    project(repo, "import lib\n" + tests, lib).record()
    for name in CACHES:
        assert repo.listed(f"load_{name}") == {"test_0", "test_1", "test_2"}, name
        assert "test_2" not in repo.observed(f"load_{name}")
    assert "test_2" in repo.listed("decorated")


def test_a_function_that_a_decorator_replaces(repo):
    lib = "def jit(function):\n    return lambda: 1\n@jit\ndef fast():\n    return 1\n"
    project(repo, "from lib import fast\ndef test_fast():\n    fast()\n", lib).record()
    assert repo.evidence("fast") == {"test_fast": "calls"}


def test_a_hot_function_is_seen_again_in_the_next_test_and_below_a_cache(repo):
    lib = "import functools\ndef hot():\n    return 1\n@functools.cache\ndef kept():\n    return hot()\n"
    tests = """
        import lib
        def test_first():
            for _ in range(2000):
                lib.hot(), run("a")
            lib.kept()
        def test_second():
            lib.kept(), run("a")
    """
    project(repo, tests, lib).record()
    assert repo.observed("a") == repo.listed("hot") == {"test_first", "test_second"}


def test_shared_fixtures_count_for_all_their_tests(repo):
    tests = """
        import lib, unittest
        @pytest.fixture(scope="module")
        def shared():
            yield run("a")
            lib.closing()
        def test_before():
            run("b")
        def test_first(shared): pass
        def test_beside():
            run("b")
        def test_by_name(request):
            request.getfixturevalue("shared")
        def test_last(shared): pass
        class TestClass(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                lib.opening()
            def test_one(self): pass
            def test_two(self): pass
    """
    project(repo, tests, "def closing(): pass\ndef opening(): pass\n").record()
    assert repo.observed("a") == repo.observed("closing") == {"test_first", "test_by_name", "test_last"}
    assert {"test_before", "test_beside"} & repo.listed("a") == {"test_beside"}
    assert repo.observed("opening") == {"TestClass.test_one", "TestClass.test_two"}


def test_skips_and_failures_decide_nothing(repo):
    tests = """
        @pytest.mark.skip
        def test_marked(): run("a")
        def test_midway():
            pytest.skip(run("b") and "later")
        def test_fails():
            assert not run("b")
        @pytest.mark.xfail
        def test_expected():
            assert not run("b")
        @pytest.fixture
        def broken():
            yield
            raise ValueError
        def test_teardown(broken): run("b")
        @pytest.mark.parametrize("kind", ["b", pytest.param("a", marks=pytest.mark.skip)])
        def test_one_case(kind): run(kind)
        def test_passes(): run("b")
    """
    project(repo, tests).record(code=1)
    assert repo.listed("a") == {
        f"test_{name}" for name in ("marked", "midway", "fails", "expected", "teardown", "one_case")
    }
    assert "test_fails" in repo.observed("b")


def test_some_of_a_tests_parameters_decide_nothing(repo):
    project(repo, '@pytest.mark.parametrize("kind", ["a", "b"])\ndef test_each(kind):\n    run(kind)\n')
    for choice in (["test_lib.py::test_each[b]"], ["-k", "each and not [a]"]):
        repo.record(*repo.pytest, *choice)
        assert repo.evidence("a") == {"test_each": "calls"}
    repo.record()
    assert repo.observed("a") == repo.observed("b") == {"test_each"}


def test_an_inherited_test_needs_a_record_for_each_class(repo):
    tests = """
        class Cases:
            def test_kind(self):
                run(self.kind)
        class TestOne(Cases):
            kind = "b"
        class TestOther(Cases):
            kind = "b"
    """
    project(repo, tests).record(*repo.pytest, "-k", "TestOne")
    assert repo.listed("a") == {"Cases.test_kind"}
    repo.record(*repo.pytest, "-k", "TestOther")
    assert repo.listed("a") == set()


def test_other_processes(repo):
    tests = """
        import multiprocessing, subprocess, sys
        def test_child():
            subprocess.run([sys.executable, "-c", "import lib; lib.a()"], check=True)
        def test_unseen_child():
            run("b"), subprocess.run([sys.executable, "-I", "-c", ""], check=True)
        def test_plain():
            run("b")
    """
    project(repo, tests).record()
    assert repo.evidence("a") == {"test_child": "observed", "test_unseen_child": "calls"}
    pool = """
        POOL = []
        def test_starts():
            POOL.append(multiprocessing.get_context("fork").Pool(1))
        def test_uses():
            POOL[0].apply(run, ["a"]), POOL[0].terminate()
    """
    project(repo, textwrap.dedent(tests) + textwrap.dedent(pool)).record(*repo.pytest, "-k", "not child")
    assert "test_uses" in repo.listed("a")


def test_threads_and_tasks(repo):
    lib = """
        def serve(asked, told):
            while asked.get():
                told.put(1)
        def late(): pass
        def stream():
            while True:
                yield 1
    """
    tests = """
        import asyncio, concurrent.futures, lib, queue, threading
        ASKED, TOLD, STREAM = queue.Queue(), queue.Queue(), lib.stream()
        def start():
            threading.Thread(target=lib.serve, args=(ASKED, TOLD), daemon=True).start()
        def ask(is_first):
            start() if is_first else None
            ASKED.put(1), TOLD.get(), next(STREAM)
        def test_joined():
            thread = threading.Thread(target=run, args=["a"])
            thread.start(), thread.join()
        def test_async():
            asyncio.run(asyncio.to_thread(run, "a"))
        def test_outlived():
            ask(True), run("b")
        def test_served():
            ask(False), run("b")
        GO, DONE = threading.Event(), threading.Event()
        def test_orders():
            pool = concurrent.futures.ThreadPoolExecutor(1)
            pool.submit(GO.wait), pool.submit(lib.late), pool.submit(DONE.set)
        def test_later():
            GO.set(), DONE.wait()
    """
    project(repo, tests, lib).record()
    assert repo.evidence("a") == {"test_joined": "observed", "test_async": "observed", "test_outlived": "calls"}
    assert "test_orders" in repo.listed("late")
    assert repo.listed("serve") >= repo.observed("stream") == {"test_outlived", "test_served"}


def test_data_files(repo):
    tests = """
        import pathlib
        def kind():
            return pathlib.Path("kind" + ".dat").read_text()
        def test_reads():
            run(kind())
        def test_lists():
            run("b"), list(pathlib.Path("cases").iterdir())
        def test_neither():
            run("b")
    """
    project(repo, tests).write({"kind.dat": "b", "cases/one.png": "1"}).commit()
    repo.record()
    assert repo.listed("a") == set()
    repo.write({"kind.dat": "a"})
    assert repo.listed("a") == repo.listed(diff=True) == {"test_reads"}
    repo.write({"kind.dat": "b", "cases/two.png": "2"})
    assert repo.listed("a") == repo.listed(diff=True) == {"test_lists"}


def test_a_file_that_is_edited_during_the_run(repo):
    project(repo, 'def test_b():\n    run("b"), open("lib.py", "a").write("b = a")\n').record()
    assert repo.listed("a") == {"test_b"}


@pytest.mark.parametrize(("extra", "found"), [("", {"test_a": "observed"}), ("# older", dict.fromkeys(BOTH, "calls"))])
def test_an_installed_copy(repo, tmp_path, extra, found):
    repo.write(
        {"pytest.ini": "", "src/lib.py": LIB, "test_lib.py": TESTS, "../site/lib.py": textwrap.dedent(LIB) + extra}
    )
    repo.record(PYTHONPATH=str(tmp_path / "site"))
    assert repo.evidence("a") == found


def test_a_request_that_another_process_may_serve(repo):
    app = 'from flask import Flask\napp = Flask(__name__)\n@app.get("/orders")\ndef orders():\n    return total()\ndef total():\n    return 1\n'
    tests = """
        import socket
        try:
            import requests
        except ImportError:
            pass
        def test_remote():
            with socket.create_server(("127.0.0.1", 0)) as server:
                socket.create_connection(server.getsockname()).close()
            if not server:
                requests.get("http://localhost:5000/orders")
    """
    repo.write({"pytest.ini": "", "app.py": app, "test_app.py": tests})
    repo.record()
    assert repo.listed("total") == {"test_remote"}
