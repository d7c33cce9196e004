"""Edits a copy of a Python application at random. After each edit, what is kept must equal what is worked out anew.

python bench/kept.py CHECKOUT [--steps 20] [--seed 0]
"""

import argparse
import ast
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

from bridge import Bridge
from bridge.semantics.kept.store import Store

SYMBOLS = 6


def edited(source, chance):
    """With a statement gone or copied, a name replaced by another of the file's, or a function renamed."""
    tree, lines = ast.parse(source), source.splitlines(keepends=True)
    nodes = list(ast.walk(tree))
    names = [one for one in nodes if isinstance(one, ast.Name) and lines[one.lineno - 1].isascii()]
    functions = [one for one in nodes if isinstance(one, ast.FunctionDef)]
    statements = [one for one in nodes if isinstance(one, ast.Assign | ast.Expr | ast.Return | ast.ImportFrom)]
    match chance.choice(["statement", "copy", "copy", "name", "function"]):
        case "statement" if statements:
            one = chance.choice(statements)
            lines[one.lineno - 1 : one.end_lineno] = [" " * one.col_offset + "pass\n"]
        case "copy" if functions and statements:
            one, place = chance.choice(statements), chance.choice(functions).body[-1]
            if not lines[place.lineno - 1][: place.col_offset].strip() and not getattr(place, "decorator_list", None):
                lines.insert(place.lineno - 1, " " * place.col_offset + ast.unparse(one) + "\n")
        case "name" if names:
            one = chance.choice(names)
            text = lines[one.lineno - 1]
            lines[one.lineno - 1] = text[: one.col_offset] + chance.choice(names).id + text[one.end_col_offset :]
        case "function" if functions:
            one, other = chance.choice(functions), chance.choice(functions)
            lines[one.lineno - 1] = lines[one.lineno - 1].replace(one.name, f"{other.name}_too", 1)
    return "".join(lines)


def answers(bridge, symbols):
    found = bridge.callers(symbols, limit=0, timeout=900), bridge.tests(symbols, limit=0, timeout=900)
    return [(result, set(answer.gaps)) for answer in found for result in answer.results]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, differences, changed = random.Random(options.seed), 0, 0
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, CODEBRIDGE_CACHE=f"{folder}/cache"):
        root = Path(shutil.copytree(options.checkout, f"{folder}/tree", symlinks=True))
        with Bridge(root, daemon=False) as bridge:
            every = bridge.find("*_* in **/*.py", tests="exclude", limit=0).results[0].symbols
            symbols = chance.sample([one.id for one in every if one.kind in ("function", "method")], SYMBOLS)
            last = answers(bridge, symbols)
            for step in range(options.steps):
                # Only a file on the way to a test is likely to change an answer.
                steps = {
                    one.partition("::")[0]
                    for result, _ in last[SYMBOLS:]
                    for row in result.tests
                    for one in row.chain[1:-1]
                }
                file = root / chance.choice(sorted(path for path in steps if path.endswith(".py")))
                file.write_text(edited(file.read_text(), chance))
                kept = answers(bridge, symbols)
                with mock.patch.object(Store, "versions", lambda *_: []), mock.patch.object(Store, "add"):
                    anew = answers(bridge, symbols)
                changed, last = changed + (anew != last), anew
                for (one, _), other in ((a, b) for a, b in zip(kept, anew, strict=True) if a != b):
                    differences += 1
                    print(
                        f"step {step}, {file.relative_to(root)}: {one.query}: {one.total}, {other[0].total}", flush=True
                    )
    print(f"{options.steps} edits, of which {changed} changed an answer; {differences} differences")
    return bool(differences)


if __name__ == "__main__":
    sys.exit(main())
