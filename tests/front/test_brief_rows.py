"""A long list of callers is shortened in text, and loses no sure row."""

import pytest

SHARED = "class Cart:\n    def empty(self, why): ...\nclass Bin:\n    def empty(self, why): ...\n"


def test_possible_calls_are_grouped_by_receiver(repo):
    repo.write({
        "shop.py": SHARED,
        "a.py": "def one(cart, thing):\n    cart.empty(1)\n    cart.empty(2)\n    thing.empty(3)\n",
        "b.py": "def two(thing):\n    thing.empty(4)\n",
    })  # fmt: skip
    assert repo.lines("callers", symbols="Cart.empty")[1:] == [
        "possible",
        "a.py",
        "  2 one: cart.empty(1)",
        "    +1 on cart: 3",
        "  4: thing.empty(3)",
        "    +1 on thing in 1 file",
        "(shortened: --limit 0 for all)",
    ]
    assert sum(".empty(" in line for line in repo.lines("callers", symbols="Cart.empty", limit=0)[1:]) == 4


def test_sure_calls_in_a_crowded_test_file_keep_their_lines_and_arguments(repo):
    whys = ["1", "1", '")"', "len([])", "len([])", "6"]
    tests = "".join(f"def test_{number}():\n    assert not Cart().empty({why})\n" for number, why in enumerate(whys))
    repo.write({"shop.py": SHARED, "test_shop.py": f"from shop import Cart\n{tests}"})
    assert repo.lines("callers", symbols="Cart.empty")[1:] == [
        "test_shop.py",
        "  3 test_0: empty(1)",
        "  5",
        '  7: empty(")")',
        "  9: empty(len([]))",
        "  11",
        "  13: empty(6)",
    ]


def test_a_missing_environment_is_noted_only_beside_a_doubtful_row(repo):
    repo.write({
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["not-installed"]\n',
        "shop.py": f"import not_installed\n{SHARED}Cart().empty(1)\nnot_installed.load().empty()\n",
    })  # fmt: skip
    assert not repo.bridge.callers("Cart.empty").notes
    repo.write({"more.py": "import not_installed\ncart = not_installed.load()\ncart.empty(2)\n"})
    assert "no Python environment" in repo.bridge.callers("Cart.empty").notes[0]


def test_a_missing_environment_is_not_noted_for_a_file_that_imports_no_dependency(repo):
    repo.write({
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["not-installed"]\n',
        "shop.py": f"import os\n{SHARED}def clear(thing):\n    thing.empty(1)\n",
    })  # fmt: skip
    assert (repo.callers("Cart.empty"), repo.notes) == ({("shop.py", 7): "possible"}, ())


@pytest.mark.parametrize("verb", ["tests", "impact"])
def test_a_python_answer_does_not_ask_for_npm(repo, verb):
    repo.write({
        "api.py": "from flask import Flask\napp = Flask(__name__)\n@app.get('/cart')\ndef cart(): ...\n",
        "test_api.py": "from api import cart\ndef test_cart():\n    cart()\n",
        "web/package.json": '{"dependencies": {"absent": "1"}}',
        "web/cart.ts": """
            import { lost } from "absent";
            export class Shop { load() { return fetch("/cart"); } }
            export class Other { load(a: number, b: number) {} }
            lost().load(1, 2);
        """,
    })  # fmt: skip
    repo.result(verb, "api.py::cart")
    assert repo.notes == ()


def test_a_tail_that_only_the_name_points_to_is_one_line(repo):
    tail = "".join(f"def use{number}(thing{number % 2}):\n    thing{number % 2}.empty(1)\n" for number in range(80))
    repo.write({"shop.py": SHARED, "a.py": f"{tail}def last(cart):\n    cart.empty(2)\n"})
    assert repo.lines("callers", symbols="Cart.empty")[1:] == [
        "possible",
        "a.py",
        "  162 last: cart.empty(2)",
        "  2 use0: thing0.empty(1)",
        "  4 use1: thing1.empty(1)",
        "+78 that only the name points to, as on thing0, thing1: --limit 0 lists them",
    ]
    assert sum(".empty(" in line for line in repo.lines("callers", symbols="Cart.empty", limit=0)[1:]) == 81


def test_sure_calls_past_the_first_of_a_test_file_keep_their_lines(repo):
    tests = "".join(f"def test_{number}():\n    Cart().empty({number})\n" for number in range(9))
    repo.write({"shop.py": SHARED, "test_shop.py": f"from shop import Cart\n{tests}"})
    assert repo.lines("callers", symbols="Cart.empty")[-2:] == ["  13: empty(5)", "  and 15, 17, 19"]


def test_a_long_list_of_tests_shows_ten_and_says_what_its_command_runs(repo):
    tests = "from shop import pay\nclass TestPay:\n" + "".join(f"    def test_{n:02}(self): pay()\n" for n in range(20))
    repo.write({"shop.py": "def pay(): ...\n", **{f"test_{name}.py": tests for name in "abcd"}})
    lines = repo.lines("tests", symbols="pay")
    assert sum(line.startswith("  ") for line in lines) == 10
    assert "run: python -m pytest test_a.py test_b.py test_c.py test_d.py  # the first files only" in lines
    assert lines[-3] == "… 70 more (70 in these files): --offset 10, or --limit 0 for all"
    assert sum(line.startswith("  ") for line in repo.lines("tests", symbols="pay", offset=10)) == 50


def test_a_batch_keeps_a_line_for_every_selector(repo):
    names = [f"a_long_name_of_step_{number}" for number in range(300)]
    repo.write({"shop.py": "".join(f"def {name}(): ...\n{name}()\n" for name in names)})
    lines = repo.lines("callers", symbols=[*names, "absent"])
    assert lines[1:-1] == [*(f"{name}  1" for name in names), "absent  not found"]


def test_unserved_requests_are_not_counted_again_as_more(repo):
    repo.write({
        "api.py": "from flask import Flask\napp = Flask(__name__)\n@app.get('/cart')\ndef cart(): ...\n",
        "web.js": 'fetch("/cart/x");\nfetch("/cart/y");\n',
    })  # fmt: skip
    assert repo.lines("routes", unserved=True)[1:] == ["web.js", "  1 GET /cart/x", "  2 GET /cart/y"]


def test_mentions_leave_out_an_imports_path_and_count_a_word_in_prose(repo):
    repo.write({
        "slug.js": "export function slug() {}\n",
        "use.js": 'import { slug } from "./slug.js";\n// A slug is made here.\nslug();\n',
        "README.md": "Each post has a slug in its address.\nCall `slug()` to make one.\n",
    })  # fmt: skip
    result = repo.result("rename", "slug.js::slug", "address")
    assert ([(row.path, row.line) for row in result.unsure], result.everyday) == ([("README.md", 2)], 2)


def test_a_client_without_a_server_or_tests_is_no_gap_in_the_tests_of_its_handler(repo):
    repo.write({
        "api.py": "from flask import Flask\napp = Flask(__name__)\n@app.get('/cart')\ndef cart(): ...\n",
        "test_api.py": "from api import cart\ndef test_cart():\n    cart()\n",
        "web/cart.js": 'export function load() { return fetch("/cart"); }\n',
        "web/Page.astro": '---\nimport { load } from "./cart.js";\nload();\n---\n',
    })  # fmt: skip
    assert [test.name for test in repo.result("tests", "api.py::cart").tests] == ["test_cart"]
    repo.write({"web/cart.test.js": 'import Page from "./Page.astro";\ntest("page", () => Page());\n'})
    assert [gap.reason for gap in repo.bridge.tests("api.py::cart").gaps] == ["no_server"]


def test_an_impact_names_ten_of_many_tests_and_callers_no_tests_class(repo):
    tests = "from shop import pay\nclass TestPay:\n" + "".join(f"    def test_{n:02}(self): pay()\n" for n in range(20))
    repo.write({"shop.py": "def pay(): ...\n", "test_a.py": tests})
    lines = repo.lines("impact", symbols="pay")
    assert lines[lines.index("tests (20 in all: --limit 0)") + 2 :] == [f"  {n + 3} test_{n:02}" for n in range(10)]
    assert repo.lines("callers", symbols="pay")[2] == "  3 test_00: pay()"
