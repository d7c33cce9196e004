import pytest

from bridge import UsageError

LIBRARY = ".venv/lib/python3.12/site-packages/wire/"


def test_calls_of_a_dependency_s_function(repo):
    repo.check_callers("json.dumps", """
        import json, pickle
        from json import dumps as write
        json.dumps(1)  # resolved
        pickle.dumps(1)
        write(1)  # resolved
        def save(codec):
            codec.dumps(1)  # possible
    """)  # fmt: skip
    shown = repo.result("show", "json.dumps")
    assert shown.symbol.external
    assert shown.source.startswith("def dumps")
    assert repo.bridge.show("json.dumbs").results[0].status == "not_found"


def test_the_installed_source_of_a_member_that_the_tree_never_names(repo):
    repo.write({
        ".gitignore": ".venv\n",
        ".venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.12.0\n",
        LIBRARY + "__init__.py": "from .sessions import Session\n",
        LIBRARY + "sessions.py": "class Base:\n    def send(self): return 7\nclass Session(Base): ...\n",
        "main.py": "import wire\n",
    })  # fmt: skip
    assert repo.result("show", "wire.Session.send").source == "    def send(self): return 7"


def test_our_implementations_of_a_dependency_s_type(repo):
    repo.write({"main.py": """
        from json import JSONEncoder
        class Ours(JSONEncoder): ...
        class Dates(Ours):
            def default(self, o): ...
        Ours().encode(1)
    """})  # fmt: skip
    rows = repo.result("implementations", "JSONEncoder").implementations
    assert [(row.name, row.depth) for row in rows] == [("Ours", 1), ("Dates", 2)]
    (override,) = repo.result("implementations", "json.JSONEncoder.default").implementations
    assert override.id == "main.py::Dates.default"
    assert repo.callers("Ours.encode") == {("main.py", 5): "resolved"}


def test_an_inherited_member_and_its_uses_by_role(repo):
    repo.write(
        {"a.py": "class Base:\n    size = 0\nclass Box(Base): ...\nbox = Box()\nbox.size = 1\nprint(box.size)\n"}
    )
    result = repo.result("references", "Box.size", role="write")
    assert (result.symbol.id, [row.line for row in result.references]) == ("a.py::Base.size", [5])
    with pytest.raises(UsageError, match="not a role"):
        repo.bridge.references("Box.size", role="writes")
