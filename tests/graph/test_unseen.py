"""A result says how else its symbol is reached, and says nothing of an ordinary one."""

import pytest

SOURCE = """
    import atexit, functools, json
    from flask import Flask
    app = Flask(__name__)
    COMMANDS = {}
    def command(function):
        COMMANDS[function.__name__] = function
        return function
    def timed(function):
        return lambda: function()
    class Visitor:
        def visit(self, node):
            return getattr(self, f"visit_{node}")()
        def visit_text(self): ...
        def plain(self): return f"plain_{self}"
        def plain_too(self): ...
        def __add__(self, other): ...
    class Encoder(json.JSONEncoder):
        def default(self, o): ...
        def own(self): ...
    @app.get("/orders")
    def orders(): ...
    @command
    def deploy(): ...
    @timed
    def wrapped(): ...
    @functools.cache
    def cached(): ...
    def leave(): ...
    atexit.register(leave)
    def cli(): ...
    def start(visitor: Visitor):
        visitor.visit("text")
"""
REASONS = {
    "visit_text": "computed_name", "__add__": "syntax", "Encoder.default": "framework", "orders": "entry_point",
    "deploy": "framework", "leave": "escapes", "cli": "entry_point", "own": "escapes",
    "plain": None, "plain_too": None, "wrapped": None, "cached": None,
}  # fmt: skip


@pytest.fixture
def shop(repo):
    return repo.write({"shop.py": SOURCE, "pyproject.toml": '[project.scripts]\nshop = "shop:cli"\n'})


@pytest.mark.parametrize("verb", ["callers", "references", "tests", "impact"])
def test_each_symbol_has_its_own_reason(shop, verb):
    results = getattr(shop.bridge, verb)(list(REASONS)).results
    # A walk goes on to the top-level code that uses one, and to the manifest that names the other.
    further = {"leave": ["entry_point"], "cli": ["framework"]} if verb in ("tests", "impact") else {}
    assert {one.query: [way.reason for way in one.unseen] for one in results} == {
        name: [reason, *further.get(name, ())] if reason else [] for name, reason in REASONS.items()
    }


def test_the_text_says_open(shop):
    assert shop.lines("callers", symbols=["visit_text"]) == [
        "shop.py::Visitor.visit_text  0 callers, open (computed name)",
        "open: shop.py:12 looks up names of the form visit_*",
    ]


def test_a_trace_does_not_claim_all_past_an_indirect_call(shop):
    result = shop.result("trace", ["start", "visit_text"])
    assert (result.exhausted, [way.reason for way in result.unseen]) == (False, ["computed_name"])
    assert shop.result("trace", ["cached", "plain"]).exhausted


def test_a_small_tree_is_followed_to_the_last_test(repo):
    repo.write({"lib.py": "def target(): ...\n"})
    for n in range(170):
        use, test = (
            f"from lib import target\ndef use{n}(): target()\n",
            f"from m{n} import *\ndef test_it(): use{n}()\n",
        )
        repo.write({f"m{n}.py": use, f"test_{n}.py": test})
    assert repo.result("tests", "target").total == 170


def test_a_callback_of_a_missing_dependency_stays_open_when_a_test_calls_it(repo):
    repo.write({
        "rules.py": "from not_installed import Validator\nclass Pets(Validator):\n    def validate(self): ...\n",
        "test_rules.py": "from rules import Pets\ndef test_it():\n    Pets().validate()\n",
    })  # fmt: skip
    result = repo.result("callers", "Pets.validate")
    assert (result.total, [one.reason for one in result.unseen]) == (1, ["framework"])


@pytest.mark.parametrize("requirements", ["graphlike\n", ""], ids=["required", "not known"])
def test_a_missing_dependency_s_base_is_not_hidden_by_a_namesake_or_an_override(repo, requirements):
    repo.write({
        "requirements.txt": requirements,
        "api.py": "class Mutation: ...\n",
        "orders.py": """
            import graphlike
            class Base(graphlike.Mutation):
                def mutate(self): ...
            class Pay(Base):
                def mutate(self):
                    super().mutate()
            """,
    })  # fmt: skip
    results = repo.bridge.callers(["Base.mutate", "Pay.mutate"]).results
    assert [(one.total, [way.reason for way in one.unseen]) for one in results] == [
        (1, ["framework"]),
        (0, ["framework"]),
    ]
    assert repo.result("implementations", "api.py::Mutation").total == (0 if requirements else 2)


def test_a_dependency_that_is_a_project_of_the_tree_may_hold_a_base(repo):
    repo.write({
        "pyproject.toml": '[project]\nname = "app"\ndependencies = ["acme"]\n',
        "core/pyproject.toml": '[project]\nname = "acme"\n[tool.setuptools]\npackage-dir = {acme = "lib"}\n',
        "core/lib/__init__.py": "class Base:\n    def run(self): ...\n",
        "kid.py": "from acme import Base\nclass Kid(Base):\n    def run(self): ...\n",
    })  # fmt: skip
    assert repo.result("implementations", "Base.run").total == 1
