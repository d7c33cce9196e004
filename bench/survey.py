"""How well applications are read, without labels. Each checkout must be healthy, and is copied before it is touched.

    python bench/survey.py CHECKOUT… [--symbols 8] [--show]

For each: the share of its tests' requests that fit a route; the `name` problems and doubts when all of its code and
templates are checked as new; the share of `callers` and `tests` answers with a gap; and the commands that crashed.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import COMMAND, cold, print_table, timed

TIMEOUT = "300"
SET_ASIDE = re.compile(r"test|spec\.|migrations/|docs/|node_modules/|vendor/|static/")
CHECKED = (".py", ".go", ".java", ".js", ".ts", ".tsx", ".html", ".jinja", ".jinja2", ".j2", ".tmpl", ".gohtml", ".xml")


def git(root, *arguments):
    command = ["git", "-c", "user.name=survey", "-c", "user.email=survey@example.com", *arguments]
    return subprocess.run(command, cwd=root, stdout=subprocess.PIPE, text=True, check=True).stdout


class Survey:
    def __init__(self, product, show):
        self.product, self.show, self.crashes = product, show, 0

    def ask(self, *arguments):
        """The answer, or None for a crash."""
        command = [COMMAND, *arguments, "--json", "--limit", "0", "--timeout", TIMEOUT]
        _, done = timed(command, cwd=self.product.root, env=self.product.env)
        answer = json.loads(done.stdout) if done.stdout.startswith("{") else None
        if answer is None or any(gap["reason"] == "internal_error" for gap in answer["gaps"]):
            self.crashes += 1
            print("crashed:", *arguments, done.stderr[-500:] or answer["gaps"], file=sys.stderr)
            return None
        return answer

    def requests(self):
        """How many of the tests' calls send a request, and the share of those that fit a route."""
        routes, unserved = self.ask("routes"), self.ask("routes", "--unserved", "--tests", "only")
        if not (routes and unserved):
            return "", "", ""
        rows = routes["results"][0]["routes"]
        # A route with several methods counts its requests once for each.
        served = sum({(row["path"], row["line"], row["pattern"]): row.get("tests", 0) for row in rows}.values())
        lost = unserved["results"][0]["requests"]
        self.list("unserved", (f"{row['path']}:{row['line']} {row['method']} {row['url']}" for row in lost[:10]))
        sent = served + len(lost)
        return len(rows), sent, round(100 * served / sent) if sent else "none"

    def names(self):
        root = self.product.root
        paths = [one for one in git(root, "ls-files", "-z").split("\0") if one.endswith(CHECKED)]
        git(root, "rm", "-q", "--cached", "--", *(one for one in paths if not SET_ASIDE.search(one)))
        without = git(root, "commit-tree", "-m", "without the application", git(root, "write-tree").strip()).strip()
        git(root, "reset", "-q")
        answer = self.ask("check", "--diff", without, "--tests", "exclude")
        if not answer or any(gap["reason"] == "timeout" for gap in answer["gaps"]):
            return "no answer", ""
        found = [[row for row in answer["results"][0][key] if row["kind"] == "name"] for key in ("problems", "doubts")]
        for label, rows in zip(("problem", "doubt"), found, strict=True):
            self.list(label, (f"{row['path']}:{row['line']} {row['message']}" for row in rows[:25]))
        return tuple(map(len, found))

    def gaps(self, count):
        found = self.ask("find", "*", "--tests", "exclude")
        every = found["results"][0]["symbols"] if found else []
        code = [one["id"] for one in every if one["kind"] in ("function", "method") and not SET_ASIDE.search(one["id"])]
        chosen = random.Random(0).sample(code, min(count, len(code)))
        answers = list(filter(None, (self.ask(verb, symbol) for symbol in chosen for verb in ("callers", "tests"))))
        self.list("gap", {one["gaps"][0]["detail"][:200]: None for one in answers if one["gaps"]})
        return round(100 * sum(not one["complete"] for one in answers) / len(answers)) if answers else ""

    def list(self, label, lines):
        for line in lines if self.show else ():
            print(f"  {label}: {line}", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--symbols", type=int, default=8)
    parser.add_argument("--show", action="store_true", help="list what was found")
    options = parser.parse_args()
    rows = []
    for checkout in options.checkouts:
        with tempfile.TemporaryDirectory() as folder:
            git(folder, "clone", "--quiet", checkout.resolve(), ".")
            with cold(folder) as product:
                survey = Survey(product, options.show)
                figures = (*survey.requests(), *survey.names(), survey.gaps(options.symbols), survey.crashes)
        rows.append((checkout.name, *figures))
        print(*rows[-1], file=sys.stderr, flush=True)
    heads = "routes", "tests' requests", "that fit a route, %", "problems", "doubts", "answers with a gap, %", "crashes"
    print_table(("application", *heads), rows)


if __name__ == "__main__":
    main()
