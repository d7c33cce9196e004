"""How long a warm `check` takes after an edit to one function, in greps (G).

python bench/check_speed.py [CORPUS]
"""

import ast
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from corpora import corpus
from measure import cold, grep_seconds, name_of, print_table, sampled_symbols

TARGET = 10
EDITS = 12


def edits(root, symbols):
    """For each function, its file with another body, and with another signature."""
    for symbol in symbols:
        file = root / symbol.partition("::")[0]
        lines = file.read_text().split("\n")
        nodes = ast.walk(ast.parse("\n".join(lines))) if file.suffix == ".py" else ()
        node = next((one for one in nodes if isinstance(one, ast.FunctionDef) and one.name == name_of(symbol)), None)
        if node and node.body[0].lineno > node.lineno:
            body, head = list(lines), list(lines)
            body.insert(node.end_lineno, " " * node.body[0].col_offset + "pass")
            head[node.lineno - 1] = head[node.lineno - 1].replace("(", "(added, ", 1)
            yield file, {"body": "\n".join(body), "signature": "\n".join(head)}


def main():
    seconds = {"body": [], "signature": []}
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(corpus(sys.argv[1] if sys.argv[1:] else "django"), Path(scratch, "tree"), symlinks=True)
        symbols = random.Random(0).sample(sampled_symbols(root), 5 * EDITS)
        grep = grep_seconds(root, [name_of(symbol) for symbol in symbols[:9]])
        with cold(root) as product:
            for _, (file, texts) in zip(range(EDITS + 1), edits(root, symbols), strict=False):
                original = file.read_text()
                for kind, text in texts.items():
                    file.write_text(text)
                    started = time.perf_counter()
                    product.check()
                    seconds[kind].append((time.perf_counter() - started) / grep)
                file.write_text(original)
    # The first edit started the server.
    rows = [(kind, f"{median(own[1:]):.1f}", f"{max(own[1:]):.1f}", TARGET) for kind, own in seconds.items()]
    print_table((f"Edit (G is {grep * 1000:.0f} ms)", "Median (G)", "Worst (G)", "Target"), rows)
    return int(any(median(own[1:]) > TARGET for own in seconds.values()))


if __name__ == "__main__":
    sys.exit(main())
