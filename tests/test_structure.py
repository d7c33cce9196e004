"""Rules of the code map that import-linter cannot state."""

import ast
import re
from collections import Counter
from pathlib import Path

import bridge
from bridge.base import config

PACKAGE = Path(bridge.__file__).parent
TREES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
LANGUAGES = set(config.load("/nonexistent").languages)


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_language_has_a_folder():
    assert {name for name in LANGUAGES if f"languages/{name}/__init__.py" not in TREES} == set()


def test_the_engine_does_not_ask_which_language_it_is_in():
    engine = re.compile(r"(service|features|graph|semantics|index)/")
    asking = [
        f"{path}:{node.lineno}"
        for path, tree in TREES.items()
        if engine.match(path)
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare)
        and any(isinstance(inner, ast.Constant) and inner.value in LANGUAGES for inner in ast.walk(node))
    ]
    assert asking == []


def test_verbs_make_no_edges():
    making = [
        f"{path}:{node.lineno}"
        for path, tree in TREES.items()
        if path.startswith("features/")
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Edge"
    ]
    assert making == []
