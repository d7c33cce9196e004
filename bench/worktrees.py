"""Whether the daemon's memory levels off, while an agent's loop goes on in three worktrees of a Python application.

python bench/worktrees.py CHECKOUT [--rounds 90]
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from kept import edited
from measure import COMMAND, cold, timed

MOST_GROWTH = 1.2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=90)
    options = parser.parse_args()
    chance, megabytes = random.Random(0), []
    with tempfile.TemporaryDirectory() as folder:
        trees = [Path(folder, name) for name in ("main", "second", "third")]
        subprocess.run(["git", "clone", "--quiet", options.checkout, trees[0]], check=True)
        for tree in trees[1:]:
            subprocess.run(["git", "worktree", "add", "--quiet", tree], cwd=trees[0], check=True)
        with cold(trees[0]) as product:
            found = product.ask("find", "*_* in **/*.py", "--tests", "exclude", "--limit", "0")[1]
            symbols = [one["id"] for one in found["results"][0]["symbols"] if one["kind"] in ("function", "method")]
            for tree in trees:
                timed([COMMAND, "index", "--graph", "--timeout", "900"], cwd=tree, env=product.env)
            for number in range(options.rounds):
                tree, symbol = trees[number % len(trees)], chance.choice(symbols)
                file = tree / symbol.partition("::")[0]
                source = file.read_text()
                file.write_text(edited(source, chance))
                for question in (["callers", symbol], ["check"], ["tests", symbol]):
                    timed([COMMAND, *question], cwd=tree, env=product.env)
                file.write_text(source)
                megabytes.append(product.memory_mb()[0])
    third = len(megabytes) // 3
    first, second, last = (mean(megabytes[start : start + third]) for start in (0, third, 2 * third))
    print(f"the daemon's MB in each third of {options.rounds} rounds: {first:.0f}, {second:.0f}, {last:.0f}")
    return last > MOST_GROWTH * second


if __name__ == "__main__":
    sys.exit(main())
