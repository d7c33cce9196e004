import pytest

from bridge import UsageError
from bridge.index.document import Document


def listed(repo, *paths):
    result = repo.result("unused", paths, limit=0)
    rows = {row.id.partition("::")[2]: row.confidence for row in result.symbols}
    return rows, {row.id.partition("::")[2] for row in result.only_tests}


def test_dead_chains_and_what_only_tests_reach(repo):
    repo.write({
        "app.py": """
            from flask import Flask
            from lib import used as run, imported
            app = Flask(__name__)
            @app.get("/")
            def home():
                run()  # not dead()
        """,
        "lib.py": """
            def used(): return Cart().total()
            def imported(): ...
            def dead(): ping()
            def ping(): pong()
            def pong(): ping()
            def tested(): below_tested()
            def below_tested(): ...
            class Cart:
                def __repr__(self): return shown()
                def total(self): ...
                def spare(self): ...
            def shown(): ...
            class Old:
                def __init__(self): by_old()
            def by_old(): ...
        """,
        "test_lib.py": "from lib import tested\ndef test_it(): tested()\n",
    })  # fmt: skip
    dead = ["imported", "dead", "ping", "pong", "Cart.spare", "Old", "by_old"]
    assert listed(repo) == (dict.fromkeys(dead, "resolved"), {"tested", "below_tested"})
    assert listed(repo, "app.py") == ({}, set())
    assert "  15 function by_old  (only dead code (Old.__init__) uses it)" in repo.lines("unused")
    with pytest.raises(UsageError, match="does not exist"):
        repo.bridge.unused("nowhere")


def test_what_is_named_from_outside_is_not_listed_and_what_may_be_is_possible(repo):
    repo.write({
        "pyproject.toml": '[project.scripts]\nshop = "shop.core:start"\n',
        "settings.py": 'MIDDLEWARE = ["shop.core.Guard"]\n',
        "page.html": "{{ order.in_template }}",
        "README.md": "Call `documented` first. Nothing is forgotten.",
        "shop/__init__.py": "from shop.core import offered\n",
        "shop/management/commands/sweep.py": "class Command: ...\n",
        "shop/core.py": """
            import json
            def start(): Walker().walk(Encoder)
            def offered(): below_offered()
            def below_offered(): ...
            def in_template(): ...
            def documented(): ...
            def forgotten(): ...
            class Guard:
                def process_view(self): ...
            class Encoder(json.JSONEncoder):
                def default(self, o): ...
            class Walker:
                def walk(self, kind): getattr(self, "visit_" + kind)()
                def visit_name(self): ...
        """,
    })  # fmt: skip
    possible = dict.fromkeys(["offered", "documented", "Walker.visit_name"], "possible")
    assert listed(repo) == ({"forgotten": "resolved", **possible}, set())


def test_a_namesake_keeps_nothing_alive(repo):
    repo.write({"a.py": "def load(): ...\n", "b.py": "def load(): ...\n", "main.py": "import a\na.load()\n"})
    assert [(row.id, row.confidence) for row in repo.result("unused").symbols] == [("b.py::load", "resolved")]


def test_typescript_exports_count_only_at_the_package_s_entry(repo):
    repo.write({
        "package.json": '{"name": "shop", "main": "dist/index.js"}',
        "src/index.ts": 'import draw from "./view";\nexport * from "./api";\ndraw();\n',
        "src/api.ts": "export function offered() {}\nfunction hidden() {}\n",
        "src/view.ts": """
            export default function view() { [1].map(function inline() {}); return { onClick() {} }; }
            export const SPARE = 1;
        """,
    })  # fmt: skip
    assert listed(repo) == ({"hidden": "resolved", "SPARE": "resolved", "offered": "possible"}, set())


def test_go_starts_at_main_and_init(repo):
    repo.write({
        "go.mod": "module shop\n\ngo 1.21\n",
        "main.go": "package main\n\nfunc init() { used() }\nfunc main() {}\nfunc used() {}\nfunc Dead() {}\n",
        "api/api.go": "package api\n\nfunc Offered() {}\n",
    })  # fmt: skip
    assert listed(repo) == ({"Dead": "resolved", "Offered": "possible"}, set())


def test_a_visitor_and_a_private_override_are_not_sure(repo):
    repo.write({
        "nodes.py": 'def accept(node, visitor):\n    getattr(visitor, "visit" + type(node).__name__)()\n',
        "main.py": """
            from nodes import accept
            from missing import Base
            class Printer:
                def visitText(self): ...
            class Request(Base):
                def _load(self): ...
            accept(Request(), Printer())
        """,
    })  # fmt: skip
    assert listed(repo) == ({"Printer.visitText": "possible", "Request._load": "possible"}, set())


def test_the_strings_of_a_minified_line_are_each_read_once(repo, monkeypatch):
    strings = ",".join(f'"spare","other-{number}"' for number in range(200))
    urls = 'from django.urls import reverse\n\nprint(reverse("routed"))\n'
    repo.write({"app.py": "def spare(): ...\ndef routed(): ...\n", "a.min.js": f"f({strings});\n", "u.py": urls})
    asked, prose_kind = [], Document.prose_kind
    monkeypatch.setattr(Document, "prose_kind", lambda one, at: (asked.append(at), prose_kind(one, at))[1])
    assert listed(repo) == ({"routed": "resolved", "spare": "possible"}, set())
    assert len(asked) < 2000
