"""Whether the daemon's memory levels off, while an agent's loop goes on in three worktrees of a Python application.

python bench/worktrees.py CHECKOUT [--rounds 480]
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from edits import edited
from measure import COMMAND, cold, timed

PARTS = 8
MOST_GROWTH = 1.1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=480)
    options = parser.parse_args()
    chance, megabytes, means, part = random.Random(0), [], [], max(options.rounds // PARTS, 1)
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
                if (number + 1) % part == 0:
                    means.append(mean(megabytes[-part:]))
                    print(f"the daemon's MB up to round {number + 1}: {means[-1]:.0f}", flush=True)
    return means[-1] > MOST_GROWTH * means[len(means) // 2 - 1]


if __name__ == "__main__":
    sys.exit(main())
