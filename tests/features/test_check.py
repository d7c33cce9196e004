"""`check`, against real servers and real git. A line that a change must break ends in `problem` or `doubt`."""

import json
import re
import subprocess
import sys

import anyio
import pytest

from bridge import UsageError

MARK = re.compile(r"(?:#|//) (problem|doubt)\s*$")
ROWS = {
    "lib.py": "class Rows:\n    def fetch_row(self, id): ...\n",
    "typed.py": """
        from lib import Rows
        old: int = 'an error from before'
        def a(rows: Rows):
            return rows.fetch_row(1)  # problem
    """,
    "loose.py": "def b(rows):\n    return rows.fetch_row(2)  # problem\n",
    "test_a.py": "from lib import Rows\nfrom typed import a\ndef test_a():\n    a(Rows())\n",
}
API = """
    from fastapi import FastAPI
    from pydantic import BaseModel
    app = FastAPI()
    class Order(BaseModel):
        number: int
        total: int
    @app.get("/orders/{number}")
    def read_order(number: int) -> Order: ...
    @app.get("/health")
    def health(): ...
"""


def changed(repo, files, *edits):
    repo.write(files).commit()
    for edit in edits:
        repo.edit(*edit)
    return repo


def assert_marked(repo, **options):
    result = repo.result("check", **options)
    found = {(row.path, row.line): "problem" for row in result.problems}
    found |= {(row.path, row.line): "doubt" for row in result.doubts}
    files = [repo.root / name for name in repo.git("ls-files", "-co").splitlines()]
    assert found == {
        (file.relative_to(repo.root).as_posix(), number): mark[1]
        for file in filter(lambda file: file.is_file(), files)
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if (mark := MARK.search(line))
    }
    return result


def command(repo, *arguments):
    words = [sys.executable, "-m", "bridge", "check", "--no-daemon", *arguments]
    return subprocess.run(words, cwd=repo.root, capture_output=True, text=True, check=False)


def test_a_new_parameter_breaks_typed_and_untyped_calls(repo):
    result = assert_marked(changed(repo, ROWS, ("lib.py", "id", "id, actor")))
    assert {(row.kind, row.cause) for row in result.problems} == {
        ("error", "lib.py::Rows.fetch_row"),
        ("arguments", "lib.py::Rows.fetch_row"),
    }
    assert [(row.kind, row.before, row.after) for row in result.surface] == [
        ("signature", "def fetch_row(self, id)", "def fetch_row(self, id, actor)")
    ]
    assert result.command == "python -m pytest test_a.py::test_a"
    assert [row.id for row in repo.result("tests", diff=True).tests] == ["test_a.py::test_a"]
    assert repo.git("status", "--porcelain") == " M lib.py\n"
    repo.edit("loose.py", "(2)  # problem", "(2, None)")
    assert_marked(repo)


def test_no_tests_are_counted_where_none_were_looked_for(repo):
    changed(repo, ROWS, ("lib.py", "id", "id, actor=None"))
    done = command(repo, "--tests", "exclude")
    assert done.returncode == 0 and "no problems" in done.stdout and "to run" not in done.stdout


def test_a_clean_change_is_one_line(repo):
    changed(repo, ROWS, ("typed.py", "from lib", "# one\n# two\nfrom lib"), ("lib.py", "id", "id, actor=None"))
    done = command(repo)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 1)
    assert "no problems against HEAD" in done.stdout


def test_an_old_error_stays_old_when_its_function_moves_to_another_file(repo):
    wrong = "def wrong() -> int:\n    return 'text'\n"
    changed(repo, {"a.py": f"def stays(): ...\n{wrong}", "b.py": "def other(): ...\n"}, ("a.py", wrong, ""))
    repo.edit("b.py", "...\n", f"...\n{wrong}")
    assert_marked(repo)


def test_a_result_type_breaks_a_file_that_never_names_it(repo):
    files = {
        "tsconfig.json": '{"compilerOptions": {"strict": true}}',
        "a.ts": "export function size(): number { return 1 }\n",
        "b.ts": "import { size } from './a'\nexport function measure() { return size() }\n",
        "c.ts": "import { measure } from './b'\nexport const n: number = measure() // problem\n",
    }
    changed(repo, files, ("a.ts", "number { return 1", "string { return ''"))
    assert [row.cause for row in assert_marked(repo).problems] == ["a.ts::size"]


def test_a_go_type_no_longer_fits_an_interface(repo):
    files = {
        "go.mod": "module m\n\ngo 1.21\n",
        "a.go": "package m\n\ntype T struct{}\n\nfunc (T) Size() int { return 1 }\n\nfunc New() T { return T{} }\n",
        "b.go": "package m\n\ntype Sized interface{ Size() int }\n\nfunc Take(Sized) {}\n",
        "c.go": "package m\n\nfunc use() {\n\tTake(New()) // problem\n}\n",
    }
    assert_marked(changed(repo, files, ("a.go", "Size()", "Size(unit int)")))


def test_a_removed_method_in_code_and_templates(repo):
    files = ROWS | {"page.html": "{{ rows.fetch_row }} # problem\n{{ x.fetch_row }} # doubt\nfetch_row in prose\n"}
    assert_marked(changed(repo, files, ("lib.py", "def fetch_row(self, id): ...", "pass")))


def test_a_method_that_moved_to_the_base_breaks_nothing(repo):
    files = {name: text.replace("  # problem", "") for name, text in ROWS.items()}
    changed(repo, files).write({"lib.py": "class Base:\n    def fetch_row(self, id): ...\nclass Rows(Base): ...\n"})
    assert_marked(repo)


def test_a_deleted_package_breaks_its_importers(repo):
    files = {"pkg/__init__.py": "", "pkg/tax.py": "def rate(): ...\n", "use.py": "import pkg.tax  # problem\n"}
    changed(repo, files).git("rm", "-rq", "pkg")
    assert_marked(repo)


def test_an_override_that_no_longer_fits(repo):
    files = {
        "base.py": "class Base:\n    def pay(self, sum): ...\n",
        "card.py": "from base import Base\nclass Card(Base):\n    def pay(self, sum): ...  # problem\n",
        "cash.py": "from base import Base\nclass Cash(Base):\n    def pay(self, *args, **options): ...\n",
    }
    result = assert_marked(changed(repo, files, ("base.py", "sum", "sum, currency")))
    assert [row.cause for row in result.problems] == ["base.py::Base.pay"]


def test_a_moved_route_strands_its_requests(repo):
    client = "export const a = () => fetch(`/orders/${1}`) // problem\nexport const b = () => fetch('/health')\n"
    result = assert_marked(changed(repo, {"api.py": API, "web.ts": client}, ("api.py", "/orders/", "/purchases/")))
    assert [(row.kind, row.cause) for row in result.problems] == [("request", "api.py::read_order")]
    assert [(row.change, row.before or row.after) for row in result.surface if row.kind == "route"] == [
        ("removed", "GET /orders/{number}"),
        ("added", "GET /purchases/{number}"),
    ]
    repo.edit("web.ts", "/orders/${1}`) // problem", "/purchases/${1}`)")
    assert_marked(repo)


def test_a_client_reads_a_field_that_is_gone(repo):
    client = """
        export async function show() {
          const order = await (await fetch('/orders/1')).json()
          console.log(order.number)
          return order.total // problem
        }
        export const other = (cart: any) => cart.total // doubt
    """
    assert_marked(changed(repo, {"api.py": API, "web.ts": client}, ("api.py", "    total: int\n", "")))


def test_a_call_of_an_rpc_that_is_gone(repo):
    rpc = "  rpc GetOrder(Empty) returns (Empty);\n"
    files = {
        "shop.proto": f'syntax = "proto3";\nmessage Empty {{}}\nservice Shop {{\n{rpc}  rpc Ping(Empty) returns (Empty);\n}}\n',
        "client.py": """
            import shop_pb2_grpc
            def ask(channel):
                stub = shop_pb2_grpc.ShopStub(channel)
                stub.Ping(None)
                return stub.GetOrder(None)  # problem
        """,
    }
    assert_marked(changed(repo, files, ("shop.proto", rpc, "")))


def test_a_dependency_that_is_not_installed_is_a_doubt(repo):
    changed(repo, {"a.py": "x = 1\n"}).write({"a.py": "import not_installed  # doubt\nprint(missing)  # problem\n"})
    assert_marked(repo)


def test_the_base_may_be_a_branch_and_a_range_must_end_at_head(repo):
    changed(repo, ROWS).git("switch", "-qc", "work")
    repo.edit("lib.py", "id", "id, actor")
    repo.commit()
    assert not repo.result("check").problems
    assert_marked(repo, diff="main...HEAD")
    with pytest.raises(UsageError, match="does not end at HEAD"):
        repo.bridge.check(diff="work..main")
    with pytest.raises(UsageError, match="not a revision"):
        repo.bridge.check(diff="--output=x")


def test_without_history_it_says_what_it_compared(repo):
    repo.write({"a.py": "size: int = 'text'  # problem\n"})
    assert assert_marked(repo).base == "an empty tree (there is no commit yet)"
    (repo.root / ".git").rename(repo.root.parent / "away")
    result = repo.result("check")
    assert (result.base, result.total) == ("an empty tree (there is no git history)", 1)


def test_a_file_that_no_server_checked_is_a_gap_by_name(repo):
    repo.configure('[servers.ty]\ncommand = ["no-such-program"]\n')
    answer = changed(repo, {"a.py": "x = 1\n"}, ("a.py", "1", "2")).bridge.check()
    assert any(gap.reason == "server_missing" and "a.py" in gap.detail for gap in answer.gaps)


def test_reports_for_ci(repo):
    changed(repo, {"l, b/lib.py": ROWS["lib.py"], "a, b.py": ROWS["loose.py"]}, ("l, b/lib.py", "id", "id, actor"))
    done = command(repo, "--format", "github")
    assert done.returncode == 4
    assert done.stdout.startswith("::error file=l%2C b/lib.py,line=2,col=9,title=Arguments no longer fit::a, b.py:2: ")
    (run,) = json.loads(repo.result("check", format="sarif").report)["runs"]
    (place,) = (one["relatedLocations"][0]["physicalLocation"] for one in run["results"])
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("a%2C%20b.py", 2)
    assert "fetch_row" in repo.result("check", format="mermaid").graph
    assert command(repo, "--allow-gaps").returncode == 4


def test_gaps_can_be_allowed(repo):
    repo.configure('[servers.ty]\ncommand = ["no-such-program"]\n')
    changed(repo, {"a.py": "x = 1\n"}, ("a.py", "1", "2"))
    assert (command(repo).returncode, command(repo, "--allow-gaps").returncode) == (3, 0)


def test_impact_leads_with_what_broke(repo):
    users = "".join(f"def note{n}(order: Order): ...\n" for n in range(5))
    files = {
        "order.py": "class Order:\n    number = 0\n    rebate = 0\n",
        "use.py": f"from order import Order\n{users}def last(order: Order):\n    return order.rebate\n",
    }
    changed(
        repo, files, ("order.py", "class Order:\n    number = 0\n    rebate = 0", "class Order(int):\n    number = 0")
    )
    (row,) = repo.result("impact", diff=True, limit=1).affected
    assert (row.id, row.via, row.broken, row.text) == ("use.py::last", "dangling", True, "return order.rebate")


def test_impact_leaves_out_derived_files_everyday_words_and_a_class_s_users(repo):
    repo.write(
        {
            "tax.py": "def rate(): ...\nclass Money:\n    def __add__(self, other): ...\n",
            "use.py": "from tax import Money\n" + "".join(f"def f{n}(): Money()\n" for n in range(6)),
            "notes.yaml": "hook: tax.rate\n" + "the rate of things\n" * 11,
            "uv.lock": "tax.rate\n",
            "locale/de.json": '"tax.rate"\n',
        }
    )
    result = repo.result("impact", "rate")
    assert ([(row.path, row.line) for row in result.mentions], result.totals["everyday"]) == ([("notes.yaml", 1)], 11)
    result = repo.result("impact", "Money.__add__")
    assert ([row.name for row in result.affected], result.totals["class_users"]) == (["Money"], 6)


def test_the_type_of_an_assigned_field_breaks_its_readers_and_compiles_little_else(repo):
    files = {
        "box.py": "class Box:\n    def __init__(self, size: str):\n        self.width: str = str(size)\n",
        "make.py": "from box import Box\ndef make() -> Box: ...\n",
        "use.py": "from make import make\nmake().width.upper()  # problem\n",
        "other.py": "def unrelated(width): ...\n",
    }
    changed(repo, files, ("box.py", "str = str(size)", "int = int(size)"))
    assert assert_marked(repo).totals["compiled"] == 3


def test_a_string_that_spells_a_removed_route_is_a_doubt(repo):
    files = {"api.py": API.replace("/health", "/admin/health"), "settings.py": "PROBE = '/admin/health'  # doubt\n"}
    assert_marked(changed(repo, files, ("api.py", "/health", "/alive")))


def test_a_file_with_its_own_function_of_the_name_is_not_compiled(repo):
    route = "export function GET() { return 1; }\n"
    repo.write({"tsconfig.json": "{}", "use.ts": 'import { GET } from "./r0/route";\nGET();\n'})
    repo.write({f"r{n}/route.ts": route for n in range(5)}).commit()
    result = repo.write({"r0/route.ts": "export {};\n"}).result("check")
    assert (result.totals["compiled"], {one.path for one in result.problems}) == (2, {"use.ts"})


def test_a_bundle_is_not_checked(repo):
    repo.write({"lib.py": "def work(): ...\n"}).commit()
    answer = repo.write({"static/app.min.js": "function a(){missing()}\n"}).bridge.check()
    assert (answer.complete, answer.results[0].totals["compiled"]) == (True, 0)
    assert "built or minified files are not checked, and 1 changed" in answer.notes


def test_at_its_deadline_it_gives_what_it_has_found(repo, monkeypatch):
    repo.write({"lib.py": "def work(): ...\n", "use.py": "from lib import work\nwork()\n"}).commit()
    repo.edit("lib.py", "work()", "work(how)")
    assert repo.result("check").total == 1
    monkeypatch.setattr("bridge.features.check.leftover_findings", lambda _: anyio.sleep_forever())
    answer = repo.bridge.check(timeout=3)
    assert ([gap.reason for gap in answer.gaps], answer.results[0].total) == (["timeout"], 1)


def test_a_data_file_that_moves_is_gone_from_its_old_place(repo):
    files = {"rates.json": '{"vat": 20}\n', "tax.py": "def load():\n    return open('rates.json')\n"}
    repo.write(files | {"test_tax.py": "from tax import load\ndef test_load():\n    load()\n"}).commit()
    repo.git("mv", "rates.json", "levies.json")
    assert [gap.detail for gap in repo.bridge.check().gaps] == [
        "rates.json is gone, and no compiler checks it; tax.py:2 may read it"
    ]
    assert [test.name for test in repo.bridge.tests(diff=True).results[0].tests] == ["test_load"]
