"""How long the default text of `callers` is, for methods whose name several classes share.

    python bench/answer_sizes.py ROOT [--symbols N] [--python PYTHON] [--show]

`--python` names the interpreter of another installation, to compare two versions on the same symbols.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from bridge import Bridge
from bridge.base.tokens import estimate

_LEAST_CLASSES = 3


def shared_methods(root, count):
    """One method for each name that is drawn."""
    bearers = defaultdict(list)
    with Bridge(root, daemon=False) as bridge:
        files = bridge.outline(tests="exclude", limit=0, timeout=600).results[0].files
        for result in bridge.outline([file.path for file in files if file.lines > 200], limit=0, timeout=600).results:
            for symbol in result.symbols:
                if symbol.kind == "method" and not symbol.name.startswith("__"):
                    bearers[symbol.name].append(symbol.id)
    draw = random.Random(1)
    names = sorted(name for name, ids in bearers.items() if len(ids) >= _LEAST_CLASSES)
    return [draw.choice(sorted(bearers[name])) for name in draw.sample(names, min(count, len(names)))]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("--symbols", type=int, default=40)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--show", action="store_true", help="print each answer")
    options = parser.parse_args()
    tokens = heads = 0
    for symbol in shared_methods(options.root, options.symbols):
        command = [options.python, "-m", "bridge", "callers", symbol, "--root", options.root, "--timeout", "300"]
        text = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
        first, *rest = text.splitlines()
        tokens += estimate(text)
        heads += estimate("\n".join([first, *(line for line in rest if line.startswith("note:"))]))
        if options.show:
            print(text)
    print(json.dumps({"tokens": round(tokens), "in first lines and notes": round(heads)}))


if __name__ == "__main__":
    main()
