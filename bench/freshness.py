"""The long form of the freshness test: after each random change, the daemon's answers equal a cold run's.

python bench/freshness.py [--steps 1000] [--seed 0]
python bench/freshness.py --checkout FOLDER --steps 20

With a git checkout of a Python application, a copy of it is changed in place of the test's few files.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from edits import edited
from measure import COMMAND, cold

from bridge import Bridge

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from churn import Churn, cold_bridge
from repository import Repository

SYMBOLS = 6


class ApplicationChurn:
    """It changes the files on the way from some functions to their tests, since few others change an answer."""

    def __init__(self, repo, chance):
        self.repo, self.chance = repo, chance
        repo.commit()
        self.first = repo.git("rev-parse", "HEAD").strip()
        every = repo.bridge.find("*_* in **/*.py", tests="exclude", limit=0).results[0].symbols
        self.symbols = chance.sample([one.id for one in every if one.kind in ("function", "method")], SYMBOLS)
        rows = (row for result in self._ask(repo.bridge)[1].results for row in result.tests)
        paths = {one.partition("::")[0] for row in rows for one in row.chain[1:-1]}
        self.files = sorted(repo.root / path for path in paths if path.endswith(".py"))

    def step(self):
        change = self.chance.choice([self.edit] * 4 + [self.copy, self.delete, self.checkout, self.edit_while_stopped])
        change(self.chance.choice([file for file in self.files if file.exists()]))
        return change.__name__

    def answers(self):
        warm = self._ask(self.repo.bridge)
        with cold_bridge(self.repo.root) as bridge:
            return warm, self._ask(bridge)

    def edit(self, file):
        file.write_text(edited(file.read_text(), self.chance))

    def copy(self, file):
        shutil.copy(file, file.with_stem(f"{file.stem}_copy"))

    def delete(self, file):
        file.unlink()

    def checkout(self, _):
        self.repo.commit()
        self.repo.git("checkout", "-qf", "--detach", self.first)

    def edit_while_stopped(self, file):
        for arguments in (["index", "--graph", "--timeout", "900"], ["stop"]):
            subprocess.run([COMMAND, *arguments], cwd=self.repo.root, check=False, capture_output=True)
        self.edit(file)

    def _ask(self, bridge):
        return [verb(self.symbols, limit=0, timeout=900) for verb in (bridge.callers, bridge.tests)]


def gist(answers):
    """Servers reply in any order, and so gaps come in any."""
    every = answers if isinstance(answers, list) else [answers]
    return [(result, set(answer.gaps), set(answer.notes)) for answer in every for result in answer.results]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--checkout", type=Path)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    changes, differences, changed, last = Counter(), 0, 0, None
    with tempfile.TemporaryDirectory() as root, cold(root) as product:
        os.environ.update(product.env)
        if options.checkout:
            shutil.copytree(options.checkout, root, symlinks=True, dirs_exist_ok=True)
        repo = Repository(Path(root), Bridge(root))
        repo.git("init", "-q")
        churn = (ApplicationChurn if options.checkout else Churn)(repo, random.Random(options.seed))
        for step in range(options.steps):
            changes[change := churn.step()] += 1
            warm, fresh = map(gist, churn.answers())
            changed, last = changed + (last not in (None, fresh)), fresh
            has_gaps = not options.checkout and any(gaps for _, gaps, _ in warm)
            if warm != fresh or has_gaps:
                differences += 1
                first = next((pair for pair in zip(warm, fresh, strict=False) if pair[0] != pair[1]), (warm, fresh))
                print(f"step {step}, after {change}:\n  warm {first[0]}\n  cold {first[1]}", flush=True)
    print(f"{options.steps} steps, of which {changed} changed an answer; {differences} differences: {dict(changes)}")
    return bool(differences)


if __name__ == "__main__":
    sys.exit(main())
