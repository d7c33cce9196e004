"""An occurrence of a name is a use until something shows that it is not."""

import re

import pytest

STOPS = re.compile(r"stops\b")


def stops(repo, selector, new_name="renamed"):
    """The places that keep a rename from being safe."""
    answer = repo.bridge.rename(selector, new_name)
    assert {gap.reason for gap in answer.gaps} <= {"would_break"}
    places = {gap.detail.split()[0] for gap in answer.gaps}
    assert "and" not in places, "too many for one answer to name"
    return places


def check_stops(repo, selector, files):
    """Exactly the lines that have the word `stops`."""
    repo.write(files)
    lines = ((name, *pair) for name in files for pair in enumerate((repo.root / name).read_text().splitlines(), 1))
    assert stops(repo, selector) == {f"{name}:{number}" for name, number, line in lines if STOPS.search(line)}


ORDER = {"shop.py": "class Order:\n    paid_at = None\n    def total(self): ...\nOrder().total(), Order().paid_at\n"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", 'import lib\nlib.show(["total"])  # stops\n'),
        ("a.py", 'import lib\nlib.sort("-lines.total")  # stops\n'),
        ("a.py", 'import lib\nlib.show("id, total")  # stops\n'),
        ("a.py", 'print("{0.total} due".format(1))  # stops\n'),
        ("a.py", 'eval("a.total() + b == 2")  # stops\n'),
        ("a.py", 'PAGE = "<b>{{ it.total }}</b>"  # stops\n'),
        ("a.py", "def f(it):\n    return it.total  # stops\n"),
        ("a.py", 'def f():\n    """The total.\n\n    >>> f().total()  # stops\n    """\n'),
        ("guide.rst", "The total:\n\n>>> order.total()  # stops\n"),
        ("page.html", "<p>total</p>\n{% if it.total %} stops\n{# it.total #}\n{{ total }}\n"),
        ("page.html", '<p class="total" id="total">\n<input data-field="total"> stops\n<!-- it.total -->\n'),
        ("templates/mail.txt", "Your total:\n{{ it.total }} stops\n"),
        ("jobs.yaml", "# total\nrun: total  # stops\nabout: the total of it\n"),
        ("jobs.json", '{"about": "the total of it",\n"run": "total", "stops": 1}\n'),
        ("jobs.ini", "[job]\n; total\nrun = shop.Order.total ; stops\n"),
        ("beans.xml", '<a>the total of it</a>\n<bean init-method="total"/> stops\n<call>total</call> stops\n'),
    ],
)
def test_what_may_name_a_method(repo, name, text):
    check_stops(repo, "Order.total", ORDER | {name: text})


def test_what_names_something_else(repo):
    files = {
        "README.md": "Call `order.total()`:\n\n```python\norder.total()\n```\n",
        "locale/de.json": '{"x": "total"}',
        "site.css": ".total { color: red }",
        ".github/workflows/ci.yml": "jobs:\n  a:\n    name: total\n",
        "migrations/0001_first.py": 'def up(row):\n    return row.total(), "total"\n',
        "cart.py": "class Cart:\n    def total(self): ...\n",
        "page.html": "{{ cart.total }} {% url 'shop:total' %} {% include 'shop/total.html' %}\n",
        "web.js": "export function total() {}\ntotal();\n",
        "a.py": """
            import statistics
            from django.urls import path, reverse
            path("total", print, name="total"), reverse("shop:total"), open("total.csv"), print("/shop/total/")
            print("the total is due", "Call total() first.", {"total": 1}["total"], "total-row")  # order.total()
            print("cart.Cart.total", "statistics.total")
        """,
    }
    check_stops(repo, "Order.total", ORDER | files)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "def f(rows):\n    rows.filter(paid_at=1)  # stops\n"),
        ("a.py", "def f(**all): ...\nf(paid_at=1)  # stops\ndef g(paid_at): ...\ng(paid_at=1)\n"),
        (
            "a.py",
            "class Bill:\n    paid_at = 0\nBill.rows.filter(paid_at=1)\nBill.rows.get(order__paid_at__gt=1)  # stops\n",
        ),
        ("a.py", 'def f(it):\n    it.sort("-order__paid_at")  # stops\n    it.get_paid_at_display()  # stops\n'),
        ("a.py", 'print({"paid_at": 1})  # stops\nlast_paid_at = "last_paid_at"\n'),
        ("a.py", 'QUERY = "SELECT id, paid_at FROM orders"  # stops\n'),
        ("a.py", "import lib\nclass Form(lib.Form):\n    def clean_paid_at(self): ...  # stops\n"),
        ("a.py", "import lib\nclass Form(lib.Form):\n    def show_paid_at(self): ...\nForm().show_paid_at()\n"),
        ("orders.json", '[{"fields": {\n"paid_at": null, "stops": 1}}]\n'),
        ("page.html", "{{ it.get_paid_at_display }} stops\n{{ last_paid_at }}\n"),
        ("web.js", "export const when = (it) => it.paidAt; // stops\n"),
    ],
)
def test_what_may_name_a_field(repo, name, text):
    check_stops(repo, "Order.paid_at", ORDER | {name: text})


def test_a_function_that_is_only_called_is_not_found_by_a_word_elsewhere(repo):
    files = {
        "steps.py": "def clean(): ...\nclean()\n",
        "a.py": 'print("clean", {"clean": 1}, "form.clean")\n',
        "page.html": "{{ clean }} {{ form.clean }}",
    }
    check_stops(repo, "clean", files)
    repo.write({"b.py": "import steps, sys\ngetattr(steps, sys.argv[1])()\n", "page.html": ""})
    assert stops(repo, "clean") == {"a.py:1"}


def test_a_call_from_another_language(repo):
    files = {"api.py": "class Api:\n    def load_rows(self): ...\n", "web.js": "window.api.load_rows(); // stops\n"}
    check_stops(repo, "load_rows", files)


def test_a_function_in_the_settings_of_a_tool(repo):
    files = {
        "shop/__init__.py": "from .cli import main\n",
        "shop/cli.py": "def main(): ...\nmain()\n",
        "pyproject.toml": '[project.scripts]\nshop = "shop.cli:main"  # stops\nmain = "other:run"\n',
        "deploy.yaml": "handler: shop.main  # stops\nsecond: shop/cli.main  # stops\n",
    }
    check_stops(repo, "shop/cli.py::main", files)


def test_a_url_that_a_decorator_may_make_of_the_name(repo):
    views = "import lib\n@lib.action(detail=True)\ndef mark_read(): ...\n@lib.get('/in')\ndef inbox(): ...\n"
    files = {"views.py": views, "test_a.py": 'get("/mail/1/mark-read/")  # stops\nget("/api/inbox/")\n'}
    check_stops(repo, "mark_read", files)
    assert stops(repo, "inbox") == set()


def test_a_lookup_by_a_computed_name(repo):
    source = """
        class Printer:
            def show(self, kind):
                return getattr(self, "show_" + kind)()  # stops
            def show_list(self): ...
    """
    check_stops(repo, "show_list", {"a.py": source})


def test_a_variable_that_holds_the_function_has_its_own_name(repo):
    check_stops(repo, "a.py::scan", {"a.py": "def scan(): ...\ndef run(scan):\n    scan()\nrun(scan)\n"})


def test_keys_and_mocks_in_typescript(repo):
    files = {
        "tsconfig.json": '{"compilerOptions": {"strict": true}}',
        "lib.ts": "export interface Row { size?: number }\nexport function scan(row: Row) { return row.size; }\n",
        "a.ts": """
            import { scan } from "./lib";
            declare function load(value: unknown): any;
            scan({ size: 1 });
            scan(load({ size: 1 })); // stops
            const other: { size: string } = { size: "" };
        """,
    }
    check_stops(repo, "Row.size", files)
    mock = 'declare const vi: any;\nvi.mock("./lib", () => ({ scan: vi.fn() })); // stops\n'
    check_stops(repo, "lib.ts::scan", {"a.test.ts": mock, "b.ts": "export const b = { scan: 1 };\n"})


def test_only_the_doc_comments_that_are_compiled(repo):
    source = """
        /// Doubles, unlike `twice()` elsewhere.
        /// ```
        /// k::twice(1); // stops
        /// ```
        /// ```text
        /// twice(1)
        /// ```
        pub fn twice(n: u8) -> u8 { n * 2 }
    """
    manifest = '[package]\nname = "k"\nversion = "0.1.0"\nedition = "2021"\n'
    check_stops(repo, "twice", {"Cargo.toml": manifest, "src/lib.rs": source})


def test_a_getter_in_a_template_and_a_query_made_of_a_name(repo):
    files = {
        "src/a/Pet.java": "package a;\npublic class Pet { String breed; public int getAge() { return 1; } }\n",
        "src/a/Repo.java": "package a;\npublic interface Repo<T> {}\n",
        "src/a/Pets.java": "package a;\ninterface Pets extends Repo<Pet> {\n  Pet findFirstByBreedOrId(String a);\n}\n",
        "pet.html": '<p>age</p>\n<p th:text="${pet.age}"></p>\n',
    }
    assert stops(repo.write(files), "Pet.breed") == {"src/a/Pets.java:3"}
    assert stops(repo, "getAge") == {"pet.html:2"}


LIBRARY = {
    ".gitignore": ".venv\n",
    ".venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.11.0\n",
    ".venv/lib/python3.11/site-packages/web/__init__.py": "from . import generic\n",
    ".venv/lib/python3.11/site-packages/web/generic.py": "from web import base\nclass Page(base.View): ...\n",
    ".venv/lib/python3.11/site-packages/web/base.py": """
        class View:
            layout = ""
            verbs = ["post"]
            def load_rows(self): ...
            def run(self, kind):
                getattr(self, "clean_%s" % kind)
        class Backend:
            def check_user(self): ...
    """,
}
PAGES = """
    from web.generic import Page
    class Rows:
        def load_rows(self): ...
    class Home(Rows, Page):
        layout = "wide"
        def post(self):
            return self.load_rows(), self.post(), self.clean_title(), self.helper(), self.layout, Auth().check_user()
        def clean_title(self): ...
        def helper(self): ...
        def get_extra(self): ...
        class Meta:
            ordering = []
    class Auth:
        def check_user(self): ...
        def __len__(self): ...
    BACKENDS = ["pages.Auth"]
    urlpatterns = []
    def test_home(): ...
"""


def test_what_a_dependency_calls_by_its_name_is_refused(repo):
    repo.write(LIBRARY | {"pages.py": PAGES})
    lines = {"Rows.load_rows": 3, "layout": 5, "post": 6, "clean_title": 8, "get_extra": 10, "ordering": 12}
    lines |= {"check_user": 14, "__len__": 15, "urlpatterns": 17}
    assert {name: stops(repo, name) for name in lines} == {name: {f"pages.py:{n}"} for name, n in lines.items()}
    assert stops(repo, "helper") == set()


def test_a_test_keeps_the_start_of_its_name(repo):
    repo.write({"test_a.py": "def test_home(): ...\n"})
    assert (stops(repo, "test_home", "test_start"), stops(repo, "test_home", "home")) == (set(), {"test_a.py:1"})


def doubts(repo):
    result = repo.bridge.check().results[0]
    assert not result.problems
    return {(row.path, row.line, row.kind) for row in result.doubts}


def test_check_doubts_what_is_left_of_a_name_that_is_gone(repo):
    files = {
        "shop.py": "class Order:\n    def total(self): ...\nclass Cart:\n    def total(self): ...\n",
        "a.py": 'def f(it):\n    return it.total()\nCOLUMNS = ["total"]\nprint("the total")\n',
        "page.html": "{{ it.total }}\n{{ cart.total }}\n",
    }
    repo.write(files).commit()
    repo.write({"shop.py": files["shop.py"].replace("total", "amount", 1), "b.py": 'NEW = ["total"]\n'})
    assert doubts(repo) == {("a.py", 2, "gone"), ("a.py", 3, "gone"), ("page.html", 1, "gone"), ("b.py", 1, "gone")}


def test_what_only_moved_is_still_found_by_its_bare_name(repo):
    repo.write({"old.py": "def send_mail(): ...\n", "jobs.yaml": "a: send_mail\nb: old.send_mail\n"}).commit()
    repo.write({"old.py": "", "new.py": "def send_mail(): ...\n"})
    assert doubts(repo) == {("jobs.yaml", 2, "gone")}


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("def get_extra", "def extra", {("pages.py", 10, "override")}),
        ("def get_extra(self)", "def get_extra(self, user)", {("pages.py", 10, "arguments")}),
        ("def get_extra(self)", "def get_extra(self, user=None)", set()),
        ("urlpatterns", "patterns", {("pages.py", 17, "override")}),
        ("Home(Rows, Page)", "Home(Rows)", {("pages.py", 6, "override"), ("pages.py", 8, "override")}),
    ],
)
def test_check_doubts_a_hook_that_its_caller_may_no_longer_find(repo, old, new, found):
    repo.write(LIBRARY | {"pages.py": PAGES}).commit()
    repo.edit("pages.py", old, new)
    assert doubts(repo) == found


def test_check_doubts_a_function_that_is_handed_on_and_needs_more(repo):
    repo.write({"a.py": "import lib\ndef tick(now): ...\nlib.every(5, tick)\n", "jobs.yaml": "run: a.tick\n"}).commit()
    repo.edit("a.py", "tick(now)", "tick(now, zone)")
    assert doubts(repo) == {("a.py", 3, "arguments"), ("jobs.yaml", 1, "arguments")}


@pytest.mark.parametrize(
    ("path", "is_gap"),
    [
        ("views/home.html", True),
        ("views/unnamed.html", True),
        ("rates.json", True),
        ("tables.sql", True),
        ("notes.md", False),
        ("site.css", False),
        ("ci.yaml", False),
        ("migrations/0001_first.sql", False),
    ],
)
def test_a_changed_file_that_a_program_reads_is_a_gap(repo, path, is_gap):
    repo.write(
        {"a.py": 'open("rates.json"), open("notes.md"), open("site.css"), open("views/home.html")\n', path: "{{ a }}"}
    )
    repo.commit()
    repo.write({path: "{{ b }}"})
    assert [gap.detail.split()[0] for gap in repo.bridge.check().gaps] == [path] * is_gap
    assert "1 file changed" in repo.lines("check")[0]


def listed(repo, *symbols, **options):
    return {(row.id, row.confidence) for row in repo.result("tests", *symbols, **options).tests}


def test_tests_are_reached_through_a_template_and_what_includes_it(repo):
    files = {
        "tags.py": "import lib\ndef page_range(): ...\n@lib.tag\ndef pager():\n    return page_range()\n",
        "templates/pager.html": "{% pager %}",
        "templates/list.html": '{% include "pager.html" %}',
        "other/list.html": "",
        "views.py": 'import lib\ndef rows():\n    return lib.render("list.html")\ndef home():\n    return lib.render("other/list.html")\n',
        "test_a.py": "import views\ndef test_rows():\n    views.rows()\ndef test_home():\n    views.home()\n",
    }
    assert listed(repo.write(files), "page_range") == {("test_a.py::test_rows", "possible")}


@pytest.mark.parametrize(
    ("end", "reason", "named"),
    [
        ("@lib.listener\ndef end():\n    middle()\n", "framework", "a.py::end"),
        ("class End(lib.Job):\n    def run(self):\n        middle()\n", "framework", "a.py::End.run"),
        ("def end():\n    middle()\nlib.every(5, end)\n", "escapes", "a.py::end"),
        ("middle()\n", "entry_point", "a.py:5"),
    ],
)
def test_a_walk_that_ends_at_a_framework_is_open(repo, end, reason, named):
    repo.write({"a.py": f"import lib\ndef start(): ...\ndef middle():\n    start()\n{end}"})
    for verb in ("tests", "impact"):
        assert named in {one.reason: one.detail for one in repo.result(verb, "start").unseen}[reason]
    repo.commit()
    repo.edit("a.py", "def start(): ...", "def start(): return 1")
    assert "open" in repo.lines("tests", diff=True)[0]


def test_a_walk_that_ends_in_dead_code_is_complete(repo):
    repo.write({"a.py": "def start(): ...\ndef middle():\n    start()\n"})
    assert repo.lines("tests", symbols="start") == ["a.py::start  0 tests, complete"]


FEES = {
    "fees/__init__.py": "from .old import fee, rate\n",
    "fees/old.py": "def fee(): ...\ndef rate(): ...\n",
    "fees/new.py": "def fee(): ...\n",
    "api.py": "from fees import fee as price\n",
    "data/rates.csv": "1\n",
    "load.py": 'def load():\n    return open("data/rates.csv")\n',
    "tests/unit/conftest.py": 'import os\npytest_plugins = ["plugin"]\nos.environ["A"] = "1"\n',
    "tests/unit/plugin.py": 'import os\nos.environ["B"] = "1"\n',
    "tests/unit/test_a.py": "import api, fees\ndef test_price():\n    api.price()\ndef test_rate():\n    fees.rate()\n",
    "tests/test_b.py": "from load import load\ndef test_load():\n    load()\n",
}


@pytest.mark.parametrize(
    ("path", "old", "new", "names"),
    [
        (
            "fees/__init__.py",
            "from .old import fee, rate",
            "from .new import fee\nfrom .old import rate",
            {"test_price"},
        ),
        ("data/rates.csv", "1", "2", {"test_load"}),
        ("tests/unit/conftest.py", '"1"', '"2"', {"test_price", "test_rate"}),
        ("tests/unit/plugin.py", '"1"', '"2"', {"test_price", "test_rate"}),
    ],
)
def test_the_tests_of_a_diff_that_changes_no_function(repo, path, old, new, names):
    repo.write(FEES).commit()
    repo.edit(path, old, new)
    assert {row.name for row in repo.result("tests", diff=True).tests} == names


def test_callers_says_where_the_name_is_text(repo):
    repo.write({"a.js": 'export class Cart { total() {} }\nexport const f = (cart) => cart["total"]();\n'})
    assert [one.detail for one in repo.result("callers", "total").unseen] == ["a.js:2 has its name as text"]


def test_unused_is_not_sure_of_what_may_be_looked_up(repo):
    files = {
        "main.py": "import formats, plain, sys\nfrom cli import Cli\ngetattr(formats, sys.argv[1])(plain.used, Cli().run)\n",
        "formats.py": "def as_csv(): ...\n",
        "plain.py": "def used(): ...\ndef spare(): ...\n",
        "cli.py": "class Cli:\n    def run(self, action):\n        getattr(self, action)()\n    def purge(self): ...\n",
    }
    rows = repo.write(files).result("unused").symbols
    assert {row.name: row.confidence for row in rows} == {
        "spare": "resolved",
        "as_csv": "possible",
        "purge": "possible",
    }


def test_what_only_a_story_uses(repo):
    files = {
        "package.json": '{"private": true}',
        "badge.js": "export function Badge() {}\n",
        "badge.stories.js": 'import { Badge } from "./badge";\nexport default { component: Badge };\n',
    }
    assert [row.id for row in repo.write(files).result("unused").only_tests] == ["badge.js::Badge"]


@pytest.mark.parametrize("head", ["class Base:", "class Card(Base):"])
def test_check_doubts_an_override_that_is_parted_from_its_base(repo, head):
    source = "class Base:\n    def fee(self): return 0\nclass Card(Base):\n    def fee(self): return 2\n"
    repo.write({"a.py": source}).commit()
    repo.edit("a.py", f"{head}\n    def fee", f"{head}\n    def cost")
    assert [(row.kind, row.line) for row in repo.result("check").doubts] == [("override", 4)]
    repo.edit("a.py", "def fee", "def cost")
    assert repo.result("check").doubts == ()


COMMON_JS = {
    "package.json": "{}",
    "svc/index.js": "module.exports.user = require('./user');\n",
    "svc/user.js": "const get = () => 1;\nmodule.exports = { get };\n",
    "pick.js": "const pick = (x) => x;\nmodule.exports = pick;\n",
    "tokens.js": "const types = { REFRESH: 'r' };\nmodule.exports = { types };\n",
    "settings.js": "exports.port = 1;\n",
    "app.js": """
        const { user } = require('./svc');
        const pick = require('./pick');
        const { types } = require('./tokens');
        const settings = require('./settings');
        exports.run = () => [
          pick(1),
          user.get(),
          types.REFRESH.length,
          settings.port.toFixed(),
        ];
    """,
    "app.test.js": "const { run } = require('./app');\nrequire('node:test');\ntest('runs', () => run());\n",
}


def test_check_sees_names_break_in_scripts_that_no_compiler_checks(repo):
    repo.write(COMMON_JS).commit()
    for path, old, new, line in [
        ("app.js", "./pick", "./nope", 2),
        ("app.js", "const pick = require('./pick');", "", 6),
        ("svc/index.js", "exports.user", "exports.users", 1),
        ("pick.js", "exports = pick", "exports = { pick }", 6),
        ("tokens.js", "REFRESH", "RENEW", 8),
        ("settings.js", "port =", "prt =", 9),
        ("pick.js", "(x) => x", "(x) => [x].at(0)", None),
    ]:
        repo.edit(path, old, new)
        result = repo.result("check")
        assert [(row.path, row.line) for row in (*result.problems, *result.doubts)] == [("app.js", line)] * bool(line)
        repo.git("checkout", ".")


def test_a_deleted_file_reaches_what_imported_it(repo):
    repo.write(COMMON_JS).commit()
    repo.write({"svc/index.js": None})
    result = repo.result("check")
    assert [(row.path, row.line) for row in (*result.problems, *result.doubts)] == [("app.js", 1)]
    assert [row.path for row in repo.result("tests", diff=True).tests] == ["app.test.js"]


def test_check_after_deleting_a_class(repo):
    seed = "import unittest\nclass Seed(unittest.TestCase):\n    def setUp(self):\n        self.child = 1\n"
    repo.write({"test_seed.py": seed, "a.py": 'FIELDS = ("id", "child")\n'}).commit()
    result = repo.write({"test_seed.py": None}).result("check")
    assert (result.problems, result.doubts) == ((), ())


def test_check_doubts_names_that_are_no_symbols(repo):
    models = 'class Meal:\n    child = Key("Child", related_name="meals")\n'
    repo.write({
        "shop/models.py": f"{models}def use(one):\n    one.meals\n    one.filter(meals__id=1)\n    meals = 1\n",
        "shop/migrations/0001_a.py": "",
        "shop/migrations/0002_b.py": 'dependencies = [("shop", "0001_a")]\n',
        "shop/templatetags/loud.py": "",
        "shop/templates/a.html": "{% load loud %}\n<p>loud meals</p>\n",
    }).commit()  # fmt: skip
    repo.edit("shop/models.py", '"meals"', '"dishes"')
    repo.write({"shop/migrations/0001_a.py": None, "shop/templatetags/loud.py": None})
    assert [(row.path.removeprefix("shop/"), row.line) for row in repo.result("check").doubts] == [
        ("migrations/0002_b.py", 1), ("models.py", 4), ("models.py", 5), ("templates/a.html", 1)
    ]  # fmt: skip
