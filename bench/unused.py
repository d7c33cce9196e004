"""Scores `unused` against the functions that a package's tests really run, beside vulture or knip.

    python bench/unused.py pypi:mako==1.3.5 --with babel lingua pygments -- pytest test
    python bench/unused.py rxjs
    python bench/unused.py django --speed

With a command, it installs the package in an environment of its own and runs its code.
"""

import argparse
import ast
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path

from corpora import corpus
from record_calls import TEST_PATH

VULTURE, KNIP = "vulture==2.14", "knip@5"
PLAIN_DECORATORS = {"staticmethod", "classmethod", "property"}


def trace(output, module, arguments):
    """Run a module, and write down the functions of the working folder that ran."""
    root, seen = os.getcwd() + os.sep, set()

    def on_call(frame, event, value):
        seen.add((frame.f_code.co_filename, frame.f_code.co_qualname))

    sys.argv, sys.path[0] = [module, *arguments], root
    threading.settrace(on_call)
    sys.settrace(on_call)
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        sys.settrace(None)
        ran = [f"{file.removeprefix(root)}::{name.replace('.<locals>', '')}" for file, name in list(seen)]
        Path(output).write_text(json.dumps(ran))


def recorded(root, command, extra):
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(root, Path(scratch, "tree"))
        python, output = f"{scratch}/env/bin/python", Path(scratch, "ran.json")
        subprocess.run(["uv", "venv", "-q", "-p", sys.executable, f"{scratch}/env"], check=True)
        subprocess.run(["uv", "pip", "install", "-q", "-p", python, "-e", copy, "pytest<8.1", *extra], check=True)
        subprocess.run([python, Path(__file__).resolve(), "--trace", output, *command], cwd=copy, check=False)
        return set(json.loads(output.read_text()))


def functions(root):
    """Those outside the tests, by id."""
    found = {}

    def visit(node, path, outer):
        for child in ast.iter_child_nodes(node):
            is_function = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef)
            names = [*outer, child.name] if is_function or isinstance(child, ast.ClassDef) else outer
            if is_function:
                found[f"{path}::{'.'.join(names)}"] = child
            visit(child, path, names)

    for file in root.rglob("*.py"):
        if not TEST_PATH.search(path := file.relative_to(root).as_posix()):
            visit(ast.parse(file.read_bytes()), path, [])
    return found


def named_once(root, declared, ran):
    """No other place has the name, no decorator may register it, and it did not run."""
    paths = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True).split("\0")
    words = Counter(word for path in paths if path for word in re.findall(rb"\w+", (root / path).read_bytes()))
    return {
        symbol
        for symbol, node in declared.items()
        if words[node.name.encode()] == 1 and not node.name.startswith("__") and symbol not in ran
        if all(ast.unparse(mark) in PLAIN_DECORATORS for mark in node.decorator_list)
    }


def by_vulture(root, declared):
    done = subprocess.run(
        ["uv", "tool", "run", "-q", VULTURE, "."], cwd=root, capture_output=True, text=True, check=False
    )
    rows = set(re.findall(r"^(.+?):\d+: unused (?:function|method|property) '(\w+)'", done.stdout, re.MULTILINE))
    if not rows:
        raise SystemExit(f"vulture listed nothing: {done.stderr}")
    return {symbol for symbol, node in declared.items() if (symbol.partition("::")[0], node.name) in rows}


def by_knip(root):
    command = [
        "npx",
        "-y",
        "-p",
        KNIP,
        "-p",
        "typescript@5",
        "knip",
        "--reporter",
        "json",
        "--include",
        "exports,types",
    ]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if not done.stdout.startswith("{"):
        raise SystemExit(f"knip failed: {done.stderr or done.stdout}")
    issues = json.loads(done.stdout)["issues"]
    return {f"{one['file']}::{row['name']}" for one in issues for row in (*one["exports"], *one["types"])}


def share(part, whole):
    return f"{len(part & whole)} of {len(whole)} ({len(part & whole) / max(len(whole), 1):.1%})"


def main():
    # The traced environment lacks what this module imports.
    from measure import cold, parse_seconds, print_table

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("package")
    parser.add_argument("--speed", action="store_true", help="only time it, in P")
    parser.add_argument("--with", dest="extra", nargs="*", default=[], help="more packages that the tests need")
    own, _, command = " ".join(sys.argv[1:]).partition(" -- ")
    options = parser.parse_args(own.split())
    root = corpus(options.package)
    with cold(root) as product:
        product.run("index")
        seconds, answer = product.ask("unused", "--limit", "0")
    rows = answer["results"][0]["symbols"]
    listed, sure = {row["id"] for row in rows}, {row["id"] for row in rows if row["confidence"] == "resolved"}
    if options.speed:
        print(f"{seconds / parse_seconds(root):.1f} P with a cold server; {len(sure)} sure of {len(listed)} listed")
    elif command:
        declared = functions(root)
        ran = recorded(root, command.split(), options.extra) & declared.keys()
        once = named_once(root, declared, ran)
        tools = {"unused, sure": sure, "unused, all rows": listed, "vulture": by_vulture(root, declared)}
        table = [(name, share(found, ran), share(found, once)) for name, found in tools.items()]
        print_table(("", "Listed, though it ran", "Listed, of those named once"), table)
        print("ran, but sure:", *sorted(sure & ran), "\nnamed once, not sure:", *sorted(once - sure))
    else:
        theirs = by_knip(root)
        print_table(("Ours, sure", "knip's", "Both"), [(len(sure), len(theirs), len(sure & theirs))])
        print("only ours:", *sorted(sure - theirs), "\nonly knip's:", *sorted(theirs - listed))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--trace"]:
        trace(sys.argv[2], sys.argv[3], sys.argv[4:])
    else:
        main()
