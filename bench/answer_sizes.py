"""How long the default text is: of `callers`, for methods whose name several classes share, and of `tests`.

    python bench/answer_sizes.py ROOT [--symbols N] [--python PYTHON] [--show]
    python bench/answer_sizes.py ROOT --tests RECORD.json [--symbols N] [--python PYTHON] [--show]

`--python` names the interpreter of another installation, to compare two versions on the same symbols. The record's
`tests` has the tests that ran each function, as `record_requests.py` writes it.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from bridge import Bridge
from bridge.base.tokens import estimate

_LEAST_CLASSES = 3
_FIRST = 10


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


def text_of(options, verb, symbol):
    command = [options.python, "-m", "bridge", verb, symbol, "--root", options.root, "--timeout", "300"]
    text = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    if options.show:
        print(text)
    return text


def callers_sizes(options):
    texts = [text_of(options, "callers", symbol) for symbol in shared_methods(options.root, options.symbols)]
    return {"characters": sum(map(len, texts)), "tokens": round(sum(map(estimate, texts)))}


def tests_shown(text):
    """As (file, name), in the order of the text."""
    file = ""
    for line in text.splitlines():
        if row := re.match(r"  \d+ (?:\w+\.)*(\w+)", line):
            yield file, row[1]
        else:
            file = line


def tests_sizes(options):
    ran = json.loads(options.tests.read_text())["tests"]
    sizes, hits = [], []
    for symbol in random.Random(1).sample(sorted(ran), min(options.symbols, len(ran))):
        text = text_of(options, "tests", symbol)
        real = {(test.partition("::")[0], re.split(r"[:.]", test)[-1]) for test in ran[symbol]}
        sizes.append(len(text))
        hits.append(not real.isdisjoint(list(tests_shown(text))[:_FIRST]))
    return {"median characters": median(sizes), "most": max(sizes), "in the first ten": round(100 * mean(hits), 1)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("--tests", type=Path, metavar="RECORD")
    parser.add_argument("--symbols", type=int, default=40)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--show", action="store_true", help="print each answer")
    options = parser.parse_args()
    print(json.dumps(tests_sizes(options) if options.tests else callers_sizes(options)))


if __name__ == "__main__":
    main()
