import os
import re
import subprocess
import sys

import coverage
import pytest

from bridge.base.errors import UsageError

LIBRARY = {"lib.py": "def work():\n    return 1\ndef other():\n    return 2\n"}


def marked(repo):
    """The lines that end in `runs`."""
    paths = (path for path in repo.git("ls-files", "-co", "--exclude-standard").splitlines())
    lines = ((path, *line) for path in paths for line in enumerate((repo.root / path).read_text().splitlines(), 1))
    return {(path, number) for path, number, line in lines if line.endswith(" runs")}


def check(repo, selector, files):
    repo.write(files)
    result = repo.result("tests", selector)
    assert {(test.path, test.line) for test in result.tests} == marked(repo)
    return result.command


def run(repo, command):
    environment = {**os.environ, "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    done = subprocess.run(
        command, shell=True, cwd=repo.root, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_pytest_fixtures_lead_to_their_tests(repo):
    files = {
        "tests/conftest.py": """
            import pytest, lib
            @pytest.fixture
            def base():
                return lib.work()
            @pytest.fixture(scope="session", name="unrelated")
            def _unrelated(): ...
            @pytest.fixture(name="built")
            def _built(base): ...
        """,
        "tests/test_a.py": """
            import pytest, lib
            def test_direct():  # runs
                def nested():
                    lib.work()
                nested()
            def test_fixture(built): ...  # runs
            @pytest.mark.usefixtures("base")
            class TestMarked:
                def test_one(self): ...  # runs
            def test_not(unrelated):
                lib.other()
        """,
        "tests/test_shadowed.py": """
            import pytest
            @pytest.fixture
            def base(): ...
            def test_not(base): ...
        """,
        "tests/auto/conftest.py": """
            import pytest, lib
            @pytest.fixture(autouse=True)
            def always():
                lib.work()
        """,
        "tests/auto/test_b.py": "def test_any(): ...  # runs\n",
    }
    assert "4 passed" in run(repo, check(repo, "work", LIBRARY | files))


def test_unittest_set_up_and_inherited_tests(repo):
    source = """
        import unittest, lib
        class Shared:
            def test_shared(self): ...  # runs
        class First(Shared, unittest.TestCase):
            def setUp(self):
                lib.work()
            def test_own(self): ...  # runs
        class Second(unittest.TestCase):
            def test_not(self):
                lib.other()
    """
    command = check(repo, "work", LIBRARY | {"tests/__init__.py": "", "tests/test_a.py": source})
    assert command.startswith("python -m unittest ")
    assert "Ran 2 tests" in run(repo, command)


def test_a_method_that_nothing_runs_has_no_tests_and_one_called_by_a_built_name_has(repo):
    source = """
        import ast
        class Visitor(ast.NodeVisitor):
            def visit_Name(self, node): ...
            def unused(self): ...
    """
    repo.write({"lib.py": source, "test_a.py": "import lib\ndef test_visit():\n    lib.Visitor().visit(None)\n"})
    assert [(test.name, test.confidence) for test in repo.result("tests", "visit_Name").tests] == [
        ("test_visit", "possible")
    ]
    assert repo.result("tests", "unused").tests == ()


@pytest.mark.parametrize(
    ("runner", "start"), [("vitest", "npx vitest run -t "), ("jest", "npx jest --runTestsByPath -t ")]
)
def test_jest_and_vitest(repo, runner, start):
    files = {
        "package.json": f'{{"devDependencies": {{"{runner}": "*"}}}}',
        "lib.ts": "export function work() {}\n",
        "a.test.ts": """
            import { work } from "./lib";
            describe("v1.2 (set up)", () => {
              beforeEach(() => work());
              it("passes", () => {}); // runs
            });
            describe("plain", () => {
              it.each([1])("calls %d times", () => { work(); }); // runs
              it("does not", () => {});
            });
        """,
    }
    command = check(repo, "work", files)
    assert command.startswith(start) and command.endswith(" a.test.ts")
    titles = ["v1.2 (set up) passes", "plain > calls 1 times", "plain does not"]
    assert [bool(re.search(command.split("'")[1], title)) for title in titles] == [True, True, False]


def test_go(repo):
    files = {
        "svc/go.mod": "module example.com/svc\n\ngo 1.21\n",
        "svc/lib/lib.go": "package lib\nfunc Work() {}\nfunc Outer() { Work() }\n",
        "svc/lib/lib_test.go": """
            package lib
            import "testing"
            func TestOuter(t *testing.T) { t.Run("a", func(*testing.T) { Outer() }) } // runs
            func TestOuterNot(t *testing.T) { t.Fail() }
        """,
    }
    assert check(repo, "Work", files) == "(cd svc && go test ./lib -run '^(TestOuter)$')"


def test_rust(repo):
    files = {
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "pub mod tax;\n",
        "src/tax.rs": """
            pub fn work() -> u8 { 1 }
            #[cfg(test)]
            mod tests {
                use super::*;
                #[test]
                fn inside() { assert_eq!(work(), 1); } // runs
                #[test]
                fn inside_not() { panic!() }
            }
        """,
        "tests/api.rs": "#[test]\nfn outside() { shop::tax::work(); } // runs\n",
    }
    assert set(check(repo, "work", files).split()) == {
        "cargo",
        "test",
        "--no-fail-fast",
        "--lib",
        "--test",
        "api",
        "--",
        "--exact",
        "tax::tests::inside",
        "outside",
    }


def test_junit(repo):
    files = {
        "src/main/java/shop/Tax.java": "package shop;\npublic class Tax { public static void work() {} }\n",
        "src/test/java/shop/TaxTest.java": """
            package shop;
            class TaxTest {
                @Test void calls() { Tax.work(); } // runs
                @Test void doesNot() {}
                @Nested class Inner {
                    @BeforeEach void prepare() { Tax.work(); }
                    @Test void prepared() {} // runs
                }
            }
        """,
    }
    assert check(repo, "work", files) == "mvn test '-Dtest=shop.TaxTest#calls,shop.TaxTest$Inner#prepared'"


def test_coverage_contexts_are_observed_evidence(repo):
    repo.write(
        LIBRARY
        | {"test_a.py": "import lib\ndef test_plain():\n    lib.work()\nclass TestB:\n    def test_hidden(self): ...\n"}
    )
    data = coverage.CoverageData(repo.root / ".coverage")
    for context, lines in {"": [1, 3], "test_a.py::TestB::test_hidden[a|b]|run": [2]}.items():
        data.set_context(context)
        data.add_lines({str(repo.root / "lib.py"): lines})
    data.close()
    result = repo.result("tests", "work")
    assert [(test.name, test.evidence) for test in result.tests] == [
        ("test_hidden", "observed"),
        ("test_plain", "calls"),
    ]
    assert (result.covered, repo.notes) == (True, ())
    os.utime(repo.root / ".coverage", (1, 1))
    assert repo.result("tests", "other").covered is False
    assert repo.notes == (".coverage is older than lib.py, so what it observed may be out of date",)


def test_a_report_without_test_names_says_whether_a_symbol_ran(repo):
    repo.write(
        LIBRARY | {"out/report": "SF:lib.py\nDA:1,1\nDA:2,0\nDA:3,1\nDA:4,1\nend_of_record\n", "coverage.txt": "97%"}
    )
    assert [repo.result("tests", name, coverage="out/report").covered for name in ("work", "other")] == [False, True]
    assert repo.result("tests", "work").covered is None


@pytest.mark.parametrize(
    ("given", "message"), [("", "--coverage none"), ("missing", "not a file"), ("../outside", "outside the root")]
)
def test_an_unreadable_coverage_file_is_an_error(repo, given, message):
    repo.write(LIBRARY | {".coverage": b"SQLite format 3\0 and no more"})
    with pytest.raises(UsageError, match=message):
        repo.bridge.tests("work", coverage=given)
    assert repo.result("tests", "work", coverage="none").tests == ()


def test_a_wide_answer_is_ordered_summed_up_and_narrowed(repo, run):
    repo.write({
        "pay.py": "class Card:\n    def fee(self): ...\nclass Cash:\n    def fee(self): ...\n",
        "conftest.py": "import pytest\nfrom pay import Card\n@pytest.fixture\ndef fee():\n    return Card().fee()\n",
        "test_fee.py": "def test_card_fee(fee): ...\ndef test_card_fee_again(fee): ...\n",
        "test_other.py": """
            from pay import Card
            def test_direct():
                Card().fee()
            def test_unknown(anything):
                anything.fee()
        """,
    })  # fmt: skip
    result = repo.result("tests", "Card.fee")
    assert [row.name for row in result.tests] == ["test_direct", "test_unknown", "test_card_fee", "test_card_fee_again"]
    assert "the others: 1 in test_other.py, 2 in test_fee.py\n" in run("tests", "Card.fee", "--limit", 1)[1]
    sure = repo.result("tests", "Card.fee", sure=True)
    assert (sure.total, sure.unsure, sure.by_file) == (3, 1, {"test_other.py": 1, "test_fee.py": 2})


def test_a_client_leads_to_tests_once_one_loads_it(repo):
    repo.write({
        "api.py": 'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/api/fees")\ndef fees(): ...\n',
        "web/client.ts": 'export function load() { return fetch("/api/fees"); }\n',
        "web/page.ts": 'import { load } from "./client";\nexport const shown = { run: load };\n',
    })  # fmt: skip
    assert [one.reason for one in repo.result("tests", "fees").unseen] == ["entry_point"]
    repo.write({"web/client.test.ts": 'import { load } from "./client";\ntest("loads", () => load());\n'})
    assert [row.name for row in repo.result("tests", "fees").tests] == ["loads"]


def test_a_keyword_with_the_name_of_a_function_on_the_way_runs_nothing(repo):
    views = "def total():\n    return 1\ndef shared():\n    return total()\n"
    tests = """
        import views
        from somewhere import Row, use
        def test_calls():
            use(views), views.shared()
        def test_keyword():
            Row(shared=True)
    """
    repo.write({"views.py": views, "test_views.py": tests})
    assert [test.name for test in repo.result("tests", "total").tests] == ["test_calls"]
    assert [test.name for test in repo.result("tests", "shared").tests] == ["test_calls", "test_keyword"]
