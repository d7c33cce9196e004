import pytest

from bridge import UsageError

pytestmark = pytest.mark.usefixtures("no_model")


def test_a_file_lists_its_declarations_with_no_server(store, run):
    store.configure('[servers.ty]\ncommand = ["not-installed"]')
    code, text, _ = run("outline", "shop/orders.py")
    assert code == 0
    assert text.splitlines()[1:] == [
        "  3-9 class Order",
        "    4-5 def __init__(self, prices)",
        "    7-9 def total(self)",
    ]


def test_a_class_lists_its_members_only(repo):
    repo.write({"a.py": "class Order:\n    def total(self): ...\nclass Orders:\n    def count(self): ...\n"})
    assert [one.name for one in repo.result("outline", "a.py::Order").symbols] == ["Order", "total"]


def test_the_map_ranks_files_by_use_and_tests_last(store):
    result = store.result("outline")
    assert [(file.path, file.used_by) for file in result.files[:3]] == [
        ("shop/tax.py", 2), ("shop/orders.py", 2), ("shop/payments.py", 1),
    ]  # fmt: skip
    assert result.files[-1].path == "tests/test_payments.py"
    assert [one.name for one in result.symbols[:3]] == ["tax_of", "Order", "refund"]


def test_a_method_or_a_library_of_the_same_name_is_no_use(repo):
    repo.write({
        "app/util.py": "def get(): ...\ndef dumps(): ...\n",
        "web/view.py": "from json import dumps\ndef view(data): return dumps(data.get())\n",
    })  # fmt: skip
    assert [file.used_by for file in repo.result("outline", "app").files] == [0]


def test_go_packages_and_typescript_imports_count(repo):
    repo.write({
        "store/db.go": "package store\nfunc Open() {}\n",
        "main.go": 'package main\nimport "example.com/m/store"\nfunc main() { store.Open() }\n',
        "web/util.ts": "export function pad() {}\n",
        "web/deep/page.ts": 'import { pad } from "../util.js";\npad();\n',
    })  # fmt: skip
    assert {file.path for file in repo.result("outline").files if file.used_by} == {"store/db.go", "web/util.ts"}


def test_a_large_repository_gets_its_folders(repo):
    repo.write({f"src/{part}/m{number}.py": "def f(): ...\n" for part in ("api", "core") for number in range(20)})
    assert [(one.path, one.files) for one in repo.result("outline").folders] == [("src/api", 20), ("src/core", 20)]


@pytest.mark.parametrize("budget", [150, 500])
@pytest.mark.parametrize("path", [".", "pkg0/module_0.py"])
def test_the_text_fits_the_budget_and_counts_what_is_cut(repo, run, count_tokens, budget, path):
    functions = "".join(f"def f_{number}(a1, b2): ...\n" for number in range(100))
    repo.write({f"pkg{number}/module_{number}.py": functions for number in range(35)})
    text = run("outline", path, "--budget", budget)[1]
    assert budget / 2 < count_tokens(text) <= budget
    assert "more: --offset" in text


def test_a_batch_with_a_missing_path_and_other_bad_input(store):
    results = store.bridge.outline(["shop/nothing.py", "shop/tax.py"]).results
    assert [(one.status, one.total) for one in results] == [("not_found", 0), ("ok", 2)]
    with pytest.raises(UsageError, match="outside the root"):
        store.bridge.outline("../elsewhere")
    with pytest.raises(UsageError, match="too small"):
        store.bridge.outline(budget=3)
