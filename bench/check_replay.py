"""Runs `check` on commits that a project accepted, each against its parent. A problem there is most likely false.

    python bench/check_replay.py CHECKOUT [--commits 50]

It replays the last commits of the first-parent line that change source code, in a clone. Whether each passed its CI is
not known here. The checkout's `.venv` and `node_modules`, if any, serve every commit.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import cold, print_table

MOST_SHARE = 2 / 50
SOURCES = ("*.py", "*.ts", "*.tsx", "*.js", "*.go")


def git(root, *arguments):
    return subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True, text=True).stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--commits", type=int, default=50)
    options = parser.parse_args()
    checkout, counts = options.checkout.resolve(), {"problems": 0, "doubts": 0, "gaps": 0}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "tree")
        git(scratch, "clone", "-q", "--shared", checkout, root)
        for name in (name for name in (".venv", "node_modules") if (checkout / name).exists()):
            (root / name).symlink_to(checkout / name)
        log = ["rev-list", "--first-parent", "--min-parents=1", "--reverse", f"-{options.commits}", "HEAD"]
        commits = git(root, *log, "--", *SOURCES).split()
        with cold(root) as product:
            for commit in commits:
                git(root, "checkout", "-qf", commit)
                if (root / "go.mod").exists():
                    subprocess.run(["go", "mod", "download"], cwd=root, check=True)
                answer = product.check("--diff", "HEAD^")
                found = answer["results"][0] | {"gaps": answer["gaps"]}
                counts = {name: count + bool(found[name]) for name, count in counts.items()}
                for row in found["problems"][:5]:
                    print(f"{commit[:8]} {row['path']}:{row['line']} {row['message'][:200]}", file=sys.stderr)
                for gap in found["gaps"][:1]:
                    print(f"{commit[:8]} gap: {gap['detail'][:200]}", file=sys.stderr)
    header = ("Repository", "Commits", "With a problem", "With a doubt", "With a gap")
    print_table(header, [(checkout.name, len(commits), *counts.values())])
    return int(counts["problems"] > MOST_SHARE * len(commits))


if __name__ == "__main__":
    sys.exit(main())
