"""Compares `tests` with what really runs: coverage contexts from the suites of published Python packages.

python bench/covering_tests.py [PACKAGE==VERSION ...] [--show]
"""

import argparse
import ast
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import coverage
from corpora import FOLDER, corpus

from bridge import Bridge

PACKAGES = ["click==8.1.7", "marshmallow==3.23.1"]
TEST_TOOLS = ["pytest==8.3.4", "pytest-cov", "coverage", "simplejson", "trio"]
SAMPLE = 100
PAGE = 10


class Function(NamedTuple):
    path: str
    name: str
    line: int
    first: int
    last: int

    @property
    def selector(self):
        return f"{self.path}:{self.line}"


def measured(package):
    """A copy of the package with an environment, and the coverage of its suite, kept where `tests` does not look."""
    folder = FOLDER / "covered" / package.replace("==", "-")
    data = folder.with_name(folder.name + ".coverage")
    if not data.exists():
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(corpus(f"pypi:{package}"), folder)
        python = folder / ".venv" / "bin" / "python"
        subprocess.run(["uv", "venv", "-q", "--python", sys.executable, folder / ".venv"], check=True)
        subprocess.run(["uv", "pip", "install", "-q", "--python", python, "-e", folder, *TEST_TOOLS], check=True)
        options = [
            "-q",
            "--cov=.",
            f"--cov-config={os.devnull}",
            "--cov-context=test",
            "--cov-report=",
            "-o",
            "addopts=",
        ]
        variables = {"COVERAGE_FILE": str(data), "COVERAGE_CORE": "ctrace"}
        done = subprocess.run(
            [python, "-m", "pytest", *options], cwd=folder, env=os.environ | variables, capture_output=True, check=False
        )
        print(f"{package}: {done.stdout.decode().splitlines()[-1]}", file=sys.stderr)
    return folder, data


def functions(folder, path):
    for node in ast.walk(ast.parse((folder / path).read_bytes())):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.body[0].lineno > node.lineno:
            yield Function(path, node.name, node.lineno, node.body[0].lineno, node.end_lineno)


def truth(folder, data_file):
    """For each function that the suite runs, its tests as (file, name)."""
    data = coverage.CoverageData(data_file)
    data.read()
    runs = defaultdict(set)
    for file in sorted(data.measured_files()):
        path = Path(file).relative_to(folder).as_posix()
        if re.search(r"(^|/)(tests?|testing|conftest|\.venv)\b", path.rpartition("/")[0] or path):
            continue
        contexts = data.contexts_by_lineno(file)
        for function in functions(folder, path):
            for context in {
                c for line in range(function.first, function.last + 1) for c in contexts.get(line, ()) if c
            }:
                node = context.rpartition("|")[0].partition("[")[0].split("::")
                runs[function].add((node[0], ".".join(node[1:])))
    return runs


def by_grep(folder, test_files, name):
    """The test files that hold the name, and the tests whose own lines do."""
    word = re.compile(rf"\b{re.escape(name)}\b")
    files, tests = set(), []
    for path in test_files:
        text = (folder / path).read_text()
        if word.search(text):
            files.add(path)
            lines = text.split("\n")
            own = (f for f in functions(folder, path) if word.search("\n".join(lines[f.line - 1 : f.last])))
            tests += [(path, f.name) for f in sorted(own, key=lambda f: f.line) if f.name.startswith("test")]
    return tests, files


def by_bridge(folder, sample):
    with Bridge(folder, daemon=False) as bridge:
        answer = bridge.tests([function.selector for function in sample], limit=0, coverage="none", timeout=900)
    assert all(gap.reason == "too_wide" for gap in answer.gaps), answer.gaps
    print(*(f"  gap: {gap.detail}\n" for gap in answer.gaps), sep="", end="")
    return [[tuple(test.id.split("::")) for test in result.tests] for result in answer.results]


def scores(real, tests, files):
    real_files = {path for path, _ in real}
    # grep does not know a test's class.
    names = real | {(path, name.rpartition(".")[2]) for path, name in real}
    return {
        f"one of the first {PAGE} runs it": bool(names & set(tests[:PAGE])),
        "recall of test files": len(files & real_files) / len(real_files),
        "precision of test files": len(files & real_files) / len(files) if files else None,
    }


def measure(package, show):
    folder, data = measured(package)
    runs = truth(folder, data)
    test_files = sorted({path for tests in runs.values() for path, _ in tests})
    sample = random.Random(0).sample(sorted(runs), min(SAMPLE, len(runs)))
    found = {"codebridge": [], "grep": []}
    for function, tests in zip(sample, by_bridge(folder, sample), strict=True):
        files = {path for path, _ in tests}
        found["codebridge"].append(own := scores(runs[function], tests, files))
        found["grep"].append(scores(runs[function], *by_grep(folder, test_files, function.name)))
        hit, recall, _ = own.values()
        if show and min(hit, recall) < 1:
            missed = sorted({path for path, _ in runs[function]} - files)
            print(f"  {function.selector} {function.name}: hit {hit}, {len(tests)} named, missed {missed}")
    print(f"{package}, means over {len(sample)} of {len(runs)} functions")
    for figure in found["grep"][0]:
        shares = {
            method: mean(row[figure] for row in rows if row[figure] is not None) for method, rows in found.items()
        }
        print(f"  {figure:30}" + "".join(f"{method} {share:6.1%}   " for method, share in shares.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", default=PACKAGES)
    parser.add_argument("--show", action="store_true", help="list the misses")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CODEBRIDGE_CACHE"] = cache
        for package in options.packages:
            measure(package, options.show)


if __name__ == "__main__":
    main()
