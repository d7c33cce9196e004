"""Following values. Each case has a rival class, so that no call is settled by its name alone."""

import textwrap

import pytest

PYTHON = "class Card:\n    def pay(self): ...\nclass Debt:\n    def pay(self): ...\n"
SCRIPT = "export class Card { pay() {} }\nexport class Debt { pay() {} }\n"


def sure_lines(repo, name, text):
    """The marked lines are the callers, and none is a guess."""
    repo.write({name: text})
    rows = repo.result("callers", "Card.pay", limit=0).callers
    marked = {number for number, line in enumerate(text.splitlines(), 1) if line.endswith("sure")}
    assert {row.line: row.confidence != "possible" for row in rows} == dict.fromkeys(marked, True)


PYTHON_CASES = {
    "arguments": """
        def settle(first, second=None, *rest, third, **named):
            first.pay()  # sure
            second.pay()
            third.pay()  # sure
            rest[0].pay()  # sure
            named["debt"].pay()
        settle(Card(), Debt(), Card(), third=Card(), debt=Debt())
    """,
    "one call's result": """
        def same(x):
            return x
        def use(a, b):
            same(a).pay()  # sure
            same(b).pay()
        use(Card(), Debt())
    """,
    "order of assignments": """
        def use(a, b):
            x = a
            x.pay()  # sure
            x = b
            x.pay()
            for _ in range(2):
                x.pay()  # sure
                x = a
        use(Card(), Debt())
    """,
    "containers": """
        def use(a, b):
            cards, by_name = [], {"debt": b}
            cards.append(a)
            by_name.setdefault("cards", []).append(a)
            for n, one in enumerate(sorted(cards)):
                one.pay()  # sure
            by_name["cards"][0].pay()  # sure
            by_name.get("debt").pay()
            first, second = a, b
            second.pay()
            return [each.pay() for each in (first for _ in cards)]  # sure
        use(Card(), Debt())
    """,
    "a class in an attribute": """
        class Job:
            kind = None
            def __init__(self, *args, **kwargs):
                self.method = self.kind()
            def clone(self):
                return type(self)()
        class CardJob(Job):
            kind = Card
        class DebtJob(Job):
            kind = Debt
        def use(a, b):
            a.clone().method.pay()  # sure
            b.clone().method.pay()
        use(CardJob(), DebtJob())
    """,
    "properties and descriptors": """
        class Lazy:
            def __get__(self, instance, owner):
                return instance.held
        class Box:
            lazy = Lazy()
            def __init__(self, held):
                self.held = held
            def get(self):
                return self.held
            made = property(get)
        def use(box):
            box.lazy.pay()  # sure
            box.made.pay()  # sure
        use(Box(Card()))
    """,
    "a proxy": """
        class Proxy:
            def __init__(self, find):
                self._find = find
            def __getattr__(self, name):
                return getattr(self._find(), name)
        current = Proxy(lambda: Card())
        current.pay()  # sure
    """,
    "with": """
        from contextlib import contextmanager
        @contextmanager
        def opened(x):
            yield x
        class Lock:
            def __init__(self, x):
                self.x = x
            def __enter__(self):
                return self.x
        def use(a, b):
            with opened(a) as first, Lock(b) as second:
                first.pay()  # sure
                second.pay()
        use(Card(), Debt())
    """,
    "closures and partial": """
        from functools import partial
        def maker(x):
            def inner():
                x.pay()  # sure
            return inner
        def settle(a, b):
            a.pay()
            b.pay()  # sure
        maker(Card())()
        later = partial(settle, Debt())
        later(Card())
    """,
    "a library's object": """
        import io
        class Page:
            def __init__(self, out):
                self.out = out
            def show(self):
                self.out.pay()
        Page(io.StringIO())
    """,
}


@pytest.mark.parametrize("case", PYTHON_CASES)
def test_python(repo, case):
    sure_lines(repo, "a.py", PYTHON + textwrap.dedent(PYTHON_CASES[case]))


SCRIPT_CASES = {
    "destructuring": """
        function settle({ card, more: [debt] }) {
          card.pay(); // sure
          debt.pay();
        }
        settle({ card: new Card(), more: [new Debt()] });
    """,
    "fields and callbacks": """
        class Wallet {
          constructor(debt) { this.cards = []; this.debt = debt; }
          add(card) { this.cards.push(card); }
          settle() {
            this.cards.forEach((one) => one.pay()); // sure
            this.debt.pay();
          }
        }
        new Wallet(new Debt()).add(new Card());
    """,
    "object literals": """
        function store(first, second) { return { first, get() { return this.second; }, second }; }
        function use(held) {
          held.first.pay();
          held.get().pay(); // sure
        }
        use(store(new Debt(), new Card()));
    """,
}


@pytest.mark.parametrize("suffix", ["js", "ts"])
@pytest.mark.parametrize("case", SCRIPT_CASES)
def test_scripts(repo, case, suffix):
    sure_lines(repo, f"a.{suffix}", SCRIPT + textwrap.dedent(SCRIPT_CASES[case]))


def test_a_site_is_set_aside_only_if_nothing_unknown_arrives(repo):
    repo.write({"a.py": PYTHON + "import pickle\ndef one(x):\n    x.pay()\ndef two(x):\n    x.pay()\ndef three(x):\n    x.pay()\n"
        "one(Debt())\ntwo(Debt())\ntwo(pickle.loads(b''))\n"})  # fmt: skip
    result = repo.result("callers", "Card.pay")
    assert ([(row.line, row.confidence) for row in result.callers], result.unlikely, result.excluded) == (
        [(9, "possible"), (11, "possible")], 1, 0,
    )  # fmt: skip


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, ("dispatch", "sole")),
        ({"b.py": "from a import *\nclass Better(Editor):\n    def alter_table(self): ...\n"}, ("dispatch", "sole")),
        ({"b.py": "class Rival:\n    def alter_table(self): ...\n"}, ("possible", None)),
        ({"b.py": "import gone\nfrom a import *\nforwards(gone.editor())\n"}, ("possible", None)),
        ({".gitignore": ".venv\n", ".venv/pyvenv.cfg": "home = /usr\n", ".venv/lib/python3.11/site-packages/db.py": "class D:\n    def alter_table(self): ...\n"}, ("possible", None)),
    ],
)  # fmt: skip
def test_a_sole_name(repo, files, expected):
    repo.write(
        {
            "a.py": "class Editor:\n    def alter_table(self): ...\ndef forwards(editor):\n    editor.alter_table()\n",
            **files,
        }
    )
    assert [(row.confidence, row.through) for row in repo.result("callers", "Editor.alter_table").callers] == [expected]


def test_a_name_of_the_standard_library_is_never_sole(check_callers):
    check_callers(
        "Log.readline", "class Log:\n    def readline(self): ...\ndef use(x):\n    x.readline()  # possible\n"
    )


def test_explain_gives_the_lines_that_the_value_passed(repo):
    repo.write({"a.py": PYTHON + "def settle(x):\n    x.pay()\ndef main():\n    card = Card()\n    settle(card)\n"})
    (row,) = repo.result("callers", "Card.pay", explain=True).callers
    assert [(step.line, step.text) for step in row.steps] == [(8, "card = Card()"), (5, "def settle(x):")]
    assert repo.lines("callers", symbols="Card.pay", explain=True)[-1] == "    from a.py:8 card = Card()"
    assert repo.result("callers", "Card.pay").callers[0].steps is None


def test_a_visitor_is_given_the_class_that_it_is_named_after(repo):
    sure_lines(repo, "a.py", PYTHON + textwrap.dedent("""
        class Visitor:
            def visit(self, node):
                getattr(self, "visit_" + type(node).__name__)(node)
            def visit_Card(self, node):
                node.pay()  # sure
            def visit_Debt(self, node):
                node.pay()
    """))  # fmt: skip


def test_a_type_that_is_known_in_part_proves_nothing(repo):
    sure_lines(repo, "a.py", PYTHON + "def settle(x=Debt()):\n    x.pay()  # sure\nsettle(Card())\n")


def test_callees_follows_a_function_that_is_held_in_a_variable(repo):
    repo.write({"a.py": "def work(): ...\ndef run(job):\n    job()\nrun(work)\n"})
    assert [(row.callee, row.through) for row in repo.result("callees", "run").callees] == [("a.py::work", "flow")]
    assert repo.callers("work") == {("a.py", 3): "dispatch"}


def test_an_empty_name_is_unknown(check_callers):
    check_callers("Card.pay", PYTHON + 'def use(x):\n    getattr(x, "").pay()  # possible\nuse(Debt())\n')


def test_a_base_that_has_the_member_from_a_dependency(check_callers):
    check_callers("Cookies.get", """
        class Session(dict): ...
        class Cookies(Session):
            def get(self, key): ...
        def use(session: Session, plain: dict):
            session.get("a")  # dispatch
            plain.get("a")
    """)  # fmt: skip


def test_a_name_of_both_a_method_and_data_is_no_guess_for_an_unknown_object(repo):
    repo.write({
        "words.py": """
            class Catalog:
                def plural(self): ...
            class Translation:
                def __init__(self):
                    self.plural = len
            def count(unknown):
                plural = unknown.plural
                plural()
        """,
    })  # fmt: skip
    assert "dispatch" not in repo.callers("Catalog.plural").values()
