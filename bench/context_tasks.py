"""Scores `context` on a web application: given a test's name in words, does it show the code that the test ran?

    python bench/context_tasks.py CHECKOUT RECORD.json [--tasks N] [--misses]

bench/record_requests.py makes the record. Tests are excluded, so they lend nothing to the answers.
"""

import argparse
import json
import random
import re
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from bridge import Bridge

_FEW_TESTS = 10
_LEAST_WORDS = 2


def words_of(test):
    """With its class's name, where its own says too little."""
    *owners, name = test.partition("::")[2].split(".")
    own = name.removeprefix("test").strip("_").split("_")
    around = re.findall(r"[A-Z]+(?![a-z])|[A-Z][a-z\d]*", " ".join(owners))
    return " ".join([word.lower() for word in around if word not in ("Test", "Tests", "Case")] + own)


def is_code(function):
    """Neither a test's helper, nor the body of a class that was imported late."""
    path, _, name = function.partition("::")
    return not ({"test", "tests"} & set(Path(path).parts) or name.rpartition(".")[2][0].isupper())


def tasks_of(record):
    rare = defaultdict(set)
    for function, tests in record["tests"].items():
        for test in tests if len(tests) <= _FEW_TESTS and is_code(function) else ():
            rare[test].add(function)
    every = {handler for handlers in record["served"].values() for handler in handlers}
    tasks = {
        words_of(test): {"task": words_of(test), "handlers": handlers, "below": sorted(rare[test] - every)}
        for test, handlers in sorted(record["served"].items())
    }
    return [task for words, task in tasks.items() if len(words.split()) >= _LEAST_WORDS]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("record", type=Path)
    parser.add_argument("--tasks", type=int, default=100, help="how many to draw")
    parser.add_argument("--misses", action="store_true", help="list what each answer lacks")
    options = parser.parse_args()
    tasks = tasks_of(json.loads(options.record.read_text(encoding="utf-8")))
    shown, named, seconds = [], [], []
    with Bridge(options.checkout, daemon=False) as bridge:
        for task in random.Random(1).sample(tasks, min(options.tasks, len(tasks))):
            start = time.monotonic()
            rows = bridge.context(task["task"], budget=4000, tests="exclude", timeout=300).results[0].symbols
            seconds.append(time.monotonic() - start)
            shown.append(any(row.id in task["handlers"] and row.source for row in rows))
            lacking = set(task["below"]) - {row.id for row in rows}
            named += [1 - len(lacking) / len(task["below"])] if task["below"] else []
            if options.misses and (lacking or not shown[-1]):
                print(task["task"], "|", [] if shown[-1] else task["handlers"], "|", sorted(lacking)[:8])
    print(f"handler shown: {100 * mean(shown):.1f}% of {len(shown)}")
    print(f"functions below it named: {100 * mean(named or [0]):.1f}% of {len(named)}")
    print(f"median time: {median(seconds):.2f} s")


if __name__ == "__main__":
    main()
