"""What works without the packages of the extras, and what the rest says."""

import ast
import json
import math
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from bridge.base.tokens import estimate

pytestmark = pytest.mark.usefixtures("no_model")

PROJECT = Path(__file__).parents[2]


@pytest.fixture(params=["tokenizers", "huggingface_hub"])
def package_missing(request, monkeypatch):
    monkeypatch.setitem(sys.modules, request.param, None)


def test_the_benchmark_falls_back_on_the_estimate_and_says_so(repo, run, package_missing):
    repo.write({"lib.py": "def helper():\n    return 1\n\nhelper()\n"})
    code, output, errors = run("benchmark")
    assert code == 0
    assert output.splitlines()[0].endswith("by our own estimate")
    assert "pip install '.[benchmark]'" in errors
    report = json.loads(run("benchmark", "--json")[1])
    callers = next(task for task in report["tasks"] if task["task"] == "callers")
    assert report["tokenizer"] == "estimate"
    assert callers["codebridge"] == math.ceil(estimate(run("callers", "lib.py::helper")[1]))


def test_a_tokenizer_that_was_named_is_never_replaced_by_the_estimate(run, package_missing):
    code, output, errors = run("benchmark", "--tokenizer", "some/model")
    assert (code, output) == (2, "")
    assert "pip install '.[benchmark]'" in errors


def test_installing_embeddings_names_the_extra(run, package_missing):
    code, output, errors = run("embeddings", "install")
    assert (code, output) == (2, "")
    assert "pip install '.[embeddings]'" in errors


def test_every_imported_package_is_declared():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    declared = {plain(re.match(r"[\w.-]+", requirement)[0]) for group in groups for requirement in group}
    imported = set()
    for file in (PROJECT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    # It is installed only on Windows.
    providers = {name: ["pywin32"] for name in imported if name.startswith(("win32", "pywin"))}
    providers |= packages_distributions()
    foreign = imported - sys.stdlib_module_names - {"bridge"}
    assert [name for name in foreign if declared.isdisjoint(map(plain, providers.get(name, [name])))] == []


def plain(name):
    return re.sub(r"[-_.]+", "-", name).lower()
