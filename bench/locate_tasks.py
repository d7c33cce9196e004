"""Makes tasks for `locate.py` from a Python project's history.

    python bench/locate_tasks.py CLONE RELEASE > tasks.json

A task is the subject of a commit after RELEASE that changed one to three functions which RELEASE has, outside its
tests. Score it on a checkout of RELEASE.
"""

import argparse
import ast
import json
import re
import subprocess
from functools import cache

CHORE = re.compile(r"(?i)\b(typos?|typing|types|mypy|pyright|ruff|lint|flake8|format|style|annotations?|bump|revert)\b")
TEST = re.compile(r"(^|/)(tests?|testing|docs?|examples)/")


def git(clone, *arguments):
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=False).stdout


def bodies(node, prefix=""):
    for child in node.body:
        if isinstance(child, ast.ClassDef):
            yield from bodies(child, f"{prefix}{child.name}.")
        elif isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + child.name, hash("".join(map(ast.dump, child.body[bool(ast.get_docstring(child)) :])))


@cache
def functions(clone, revision, path):
    try:
        return dict(bodies(ast.parse(git(clone, "show", f"{revision}:{path}"))))
    except SyntaxError:
        return {}


def tasks(clone, release):
    log = git(clone, "log", "--reverse", "--no-merges", "--format=%x00%H %s", "--name-only", f"{release}..HEAD")
    for entry in log.decode(errors="replace").split("\0")[1:]:
        heading, *paths = entry.splitlines()
        commit, _, subject = heading.partition(" ")
        paths = [path for path in paths if path.endswith(".py") and not TEST.search(path)]
        if len(subject.split()) < 4 or CHORE.search(subject) or len(paths) > 3:
            continue
        changed = [
            (path, name)
            for path in paths
            for name, body in functions(clone, f"{commit}^", path).items()
            if functions(clone, commit, path).get(name) != body
        ]
        if 1 <= len(changed) <= 3 and all(name in functions(clone, release, path) for path, name in changed):
            yield {"task": re.sub(r"\s*\(#\d+\)", "", subject), "changed": ["::".join(one) for one in changed]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone")
    parser.add_argument("release")
    parser.add_argument("--most", type=int, default=200, help="how many tasks")
    options = parser.parse_args()
    found = [task for _, task in zip(range(options.most), tasks(options.clone, options.release), strict=False)]
    print(json.dumps({"tasks": found}, indent=1))
