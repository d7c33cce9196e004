"""Breaks a project in many ways, and checks that `tests --diff` selects every test that then fails, beside its peer.

    python bench/recorded_selection.py CHECKOUT pytest|vitest SOURCE_FOLDER [--edits 50] [--spare REGEX]

The checkout must be clean and have its dependencies: a `.venv` with pytest and pytest-testmon, or `node_modules` with
Vitest. It is edited in place and put back. The suite is recorded once. The edits then come in stacks, each on top of
the one before, and are compared with the recorded commit. Broken code is really run, so use --spare for the lines that
guard what is outside the checkout.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from xml.etree import ElementTree

from bridge import Bridge

STACK = 5
SUITE_SECONDS = 120
# Each keeps the syntax sound in both languages. They hit bodies, defaults, constants and class attributes alike.
MUTATIONS = [
    (r" (===?) ", lambda found: f" !{found[1][1:]} "),
    (r" !(==?) ", lambda found: f" ={found[1]} "),
    (r" is not ", lambda _: " is "),
    (r" (and|&&) ", lambda found: " or " if found[1] == "and" else " || "),
    (r"\bif not ", lambda _: "if "),
    (r"\bif \(!", lambda _: "if ("),
    (r"\b[Tt]rue\b", lambda found: "False" if found[0] == "True" else "false"),
    (r"\b[Ff]alse\b", lambda found: "True" if found[0] == "False" else "true"),
    (r"(?<![\w.\\{])\d+\b(?![.}])", lambda found: str(int(found[0]) + 1)),
    (r"(?<== )(['\"/])(?=[^\s/*])", lambda found: f"{found[1]}x"),
]


class Outcome(NamedTuple):
    """Seconds are by unit: a test for pytest and its peer, and a file for Vitest and its peer."""

    seconds: dict
    failed: set


class Pytest:
    peer = "pytest-testmon"
    suffix = ".py"

    def __init__(self, root, scratch):
        self.root, self.scratch = root, scratch
        self.suite = [".venv/bin/python", "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "-o", "addopts="]

    def prepare_peer(self):
        run(
            self.root,
            *self.suite[:5],
            "-o",
            "addopts=",
            "--testmon",
            TESTMON_DATAFILE=str(self.scratch / "peer" / "data"),
        )

    def outcome(self):
        report = self.scratch / "report.xml"
        run(self.root, *self.suite, f"--junitxml={report}", "--continue-on-collection-errors")
        seconds, failed = defaultdict(float), set()
        for case in ElementTree.parse(report).iter("testcase"):
            unit = f"{case.get('classname')}.{case.get('name').partition('[')[0]}"
            seconds[unit] += float(case.get("time"))
            if case.find("failure") is not None or case.find("error") is not None:
                failed.add(unit)
        return Outcome(seconds, failed)

    def unit_of(self, test_id):
        return re.sub(r"\.py::|::|/", ".", test_id.partition("[")[0])

    def by_peer(self, _changed):
        """On a copy of its data, so that it too learns nothing after the first run."""
        copy = shutil.copytree(self.scratch / "peer", self.scratch / "copy", dirs_exist_ok=True)
        listed = run(
            self.root, *self.suite[:5], "-o", "addopts=", "--testmon", "--co", TESTMON_DATAFILE=str(copy / "data")
        )
        shutil.rmtree(copy)
        return {self.unit_of(line) for line in listed.splitlines() if ".py::" in line}


class Vitest:
    peer = "vitest related"
    suffix = ".ts"

    def __init__(self, root, scratch):
        self.root, self.scratch = root, scratch
        self.start = ["node", "node_modules/vitest/vitest.mjs"]
        self.options = ["--run", "--no-cache", "--pool=threads"]
        self.suite = [*self.start, *self.options]
        self._related = {}

    def prepare_peer(self):
        pass

    def outcome(self, *command):
        report = self.scratch / "report.json"
        # Sharing one worker is only quicker. The recording keeps Vitest's isolation.
        options = ["--no-isolate", "--maxWorkers=1", "--reporter=json", f"--outputFile={report}"]
        run(self.root, *(command or self.suite), *options)
        files = {os.path.relpath(one["name"], self.root): one for one in json.loads(report.read_text())["testResults"]}
        failed = {name for name, one in files.items() if one["status"] == "failed"}
        tests = ((name, test) for name, one in files.items() for test in one["assertionResults"])
        failed |= {f"{name}::{test['fullName']}" for name, test in tests if test["status"] == "failed"}
        # Most of a file's time goes into its worker and its imports, which the report leaves out.
        return Outcome(dict.fromkeys(files, 1), failed)

    def unit_of(self, test_id):
        return test_id.partition("::")[0]

    def by_peer(self, changed):
        """It goes by imports, which no edit here changes, so it is asked once about each file."""
        for path in changed - self._related.keys():
            self._related[path] = set(self.outcome(*self.start, "related", path, *self.options).seconds)
        return {unit for path in changed for unit in self._related[path]}


def run(root, *command, **variables):
    done = subprocess.run(
        command,
        cwd=root,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=SUITE_SECONDS,
        check=False,
    )
    return done.stdout


def candidates(root, folder, suffix, spared):
    """Each a file, a line's number and its new text, in a fixed random order."""
    found = []
    for path in sorted((root / folder).rglob(f"*{suffix}")):
        is_doc = False
        for number, line in enumerate(path.read_text().splitlines(keepends=True)):
            is_doc ^= line.count('"""') % 2 == 1
            if not (is_doc or re.search(spared, line) or re.match(r'\s*(#|//|/?\*|"""|import |from |while )', line)):
                edited = (re.sub(pattern, change, line, count=1) for pattern, change in MUTATIONS)
                found += [(path, number, new) for new in edited if new != line]
    random.Random(1).shuffle(found)
    return iter(found)


def breaking_edit(runner, edits, before, whole):
    """Leaves in place the next edit that fails one more test, and neither hangs the suite nor stops it loading."""
    for path, number, new in edits:
        old = path.read_text()
        lines = old.splitlines(keepends=True)
        path.write_text("".join([*lines[:number], new, *lines[number + 1 :]]))
        try:
            after = runner.outcome()
            if after.failed - before and after.seconds.keys() == whole.seconds.keys():
                return path, number, after.failed
        except subprocess.TimeoutExpired:
            pass
        path.write_text(old)
    sys.exit("there are no more edits to try")


def measure(root, runner, edits, count):
    whole = runner.outcome()
    runner.prepare_peer()
    run(root, sys.executable, "-m", "bridge", "record", "--", *runner.suite)
    recordings = Path(os.environ["CODEBRIDGE_CACHE"], "recordings")
    figures = defaultdict(list)
    with Bridge(root, daemon=False) as bridge:

        def selected():
            (result,) = bridge.tests(diff=True, limit=0, coverage="none", timeout=600).results
            return {runner.unit_of(test.id) for test in result.tests}

        for step in range(count):
            if step % STACK == 0:
                run(root, "git", "checkout", "-q", ".")
                failing, changed = whole.failed, set()
            path, number, failing = breaking_edit(runner, edits, failing, whole)
            changed.add(str(path.relative_to(root)))
            selections = {"recorded": selected(), runner.peer: runner.by_peer(changed)}
            hidden = recordings.rename(recordings.with_name("hidden"))
            selections["not recorded"] = selected()
            hidden.rename(recordings)
            for name, units in selections.items():
                share = sum(whole.seconds.get(unit, 0) for unit in units) / sum(whole.seconds.values())
                figures[name].append((set(map(runner.unit_of, failing - whole.failed)) - units, share, step % STACK))
            scores = {name: (sorted(own[-1][0]), round(own[-1][1], 3)) for name, own in figures.items()}
            print(
                f"{step + 1} {path.name}:{number + 1}, {len(failing)} fail; missed and share:", scores, file=sys.stderr
            )
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("runner", choices=["pytest", "vitest"])
    parser.add_argument("folder", help="of the source code to edit")
    parser.add_argument("--edits", type=int, default=50)
    parser.add_argument("--spare", default="(?!)", metavar="REGEX", help="lines to leave alone")
    options = parser.parse_args()
    root = options.checkout.resolve()
    if run(root, "git", "status", "--porcelain", "--untracked-files=no"):
        sys.exit(f"{root} has uncommitted changes")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CODEBRIDGE_CACHE"] = os.path.join(scratch, "cache")
        os.mkdir(os.path.join(scratch, "peer"))
        runner = {"pytest": Pytest, "vitest": Vitest}[options.runner](root, Path(scratch))
        try:
            edits = candidates(root, options.folder, runner.suffix, options.spare)
            figures = measure(root, runner, edits, options.edits)
        finally:
            run(root, "git", "checkout", "-q", ".")
    print("| Selection | Edits with every failing test selected | Share of the suite: one edit | All edits |")
    for name, rows in figures.items():
        first, every = mean(share for _, share, depth in rows if not depth), mean(share for _, share, _ in rows)
        print(f"| {name} | {sum(not missed for missed, _, _ in rows)} of {len(rows)} | {first:.0%} | {every:.0%} |")


if __name__ == "__main__":
    main()
