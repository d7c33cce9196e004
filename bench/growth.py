"""Whether work grows with the job, and whether a heavy query stalls a small one.

python bench/growth.py                      each verb on each shape, at n and 10n
python bench/growth.py --only sites:rename  one shape, or one verb on it
python bench/growth.py --stall              small queries, while heavy ones run in the same daemon
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from corpora import commit_all
from measure import COMMAND, cold, print_table, timed

from bridge import Bridge

MOST_GROWTH = 15
MOST_SMALL_SECONDS = 1
# Files newer than this are hashed at every query.
SETTLING_SECONDS = 2
WARM_UP = {"warm.py": "def warm_up(): ...\n\n\ndef warmer():\n    warm_up()\n"}


def each(n, template):
    return "".join(template.format(i=i, previous=i - 1) for i in range(1, n + 1))


def chain(n):
    link = "class C{i}(C{previous}):\n    def run(self):\n        return super().run()\n\n"
    return {
        "chain.py": "class C0:\n    def run(self):\n        return 0\n\n" + each(n, link),
        "test_chain.py": f"from chain import C{n}\n\ndef test_run():\n    C{n}().run()\n",
    }


def subclasses(n):
    base = "class Base:\n    def run(self):\n        return 0\n\n"
    one = "class S{i}(Base):\n    def run(self):\n        return {i}\n\ndef use_{i}(s: S{i}):\n    return s.run()\n\n"
    return {"family.py": base + each(n, one) + "def use(base: Base):\n    return base.run()\n"}


def sites(n):
    callers = each(n, "def caller_{i}():\n    return work()\n\n")
    return {"sites.py": f"def work():\n    return 0\n\n{callers}def main():\n" + each(n, "    caller_{i}()\n")}


def functions(n):
    one = (
        'def step_{i}():\n    """Charge order {i}."""\n    return 1 + {i}\n\ndef use_{i}():\n    return step_{i}()\n\n'
    )
    return {
        "steps.py": each(n, one),
        "test_steps.py": "import steps\n\n" + each(n, "def test_{i}():\n    steps.step_{i}()\n\n"),
        "CODEOWNERS": "*.py @team\n",
    }


def routes(n):
    one = '@app.get("/orders{i}/<int:key>")\ndef order_{i}(key):\n    return key\n\n'
    return {"app.py": "from flask import Flask\n\napp = Flask(__name__)\n\n" + each(n, one)}


def minified(n):
    return {"app.js": "function work() {}\n", "library.min.js": "var a=[" + each(n, '"work","work-{i}",') + "];\n"}


def errors(n):
    return {"wrong.py": each(n, "def wrong_{i}():\n    return missing_{i}\n\n")}


def steps(n):
    return [f"step_{i}" for i in range(1, n + 1)]


def about(symbols, *verbs):
    return {verb: {"symbols": symbols} for verb in verbs}


def rename(symbol):
    return {"rename": {"symbol": symbol, "new_name": "renamed"}}


class Shape(NamedTuple):
    n: int
    files: Callable[[int], dict[str, str]]
    questions: Callable[[int], dict[str, dict]]
    """For a size, the arguments of each verb."""
    edit: Callable[[str], str] = str
    """What is done to each file after the commit."""


SHAPES = {
    "chain": Shape(
        20, chain, lambda n: about("C0.run", "impact", "callers", "implementations", "tests") | rename("C0.run")
    ),
    "subclasses": Shape(
        100,
        subclasses,
        lambda n: about("Base.run", "callers", "impact", "implementations", "references") | rename("Base.run"),
    ),
    "sites": Shape(
        500,
        sites,
        lambda n: {
            **rename("work"),
            **about("work", "callers", "references", "graph"),
            **about("main", "callees"),
            **about(["main", "work"], "trace"),
            "context": {"task": "work"},
        },
    ),
    "selectors": Shape(100, functions, lambda n: about(steps(n), "impact", "callers", "tests", "find", "show")),
    "diff": Shape(200, functions, lambda n: {"impact": {"diff": True}}, lambda text: text.replace("1 +", "2 +")),
    "functions": Shape(
        500, functions, lambda n: {"outline": {"paths": "steps.py"}, "search": {"words": "charge an order"}}
    ),
    "history": Shape(
        100, functions, lambda n: about(steps(n), "owners", "changes"), lambda text: text.replace("1 +", "2 +")
    ),
    "routes": Shape(200, routes, lambda n: {"routes": {}}),
    "minified": Shape(500, minified, lambda n: {"unused": {}}),
    "errors": Shape(200, errors, lambda n: {"diagnostics": {"paths": "wrong.py"}}),
}

HEAVY = (
    ("sites", 8000, ("rename", "work", "renamed")),
    ("sites", 8000, ("callers", "work")),
    ("chain", 200, ("impact", "C0.run")),
    ("subclasses", 2000, ("callers", "Base.run")),
    ("diff", 4000, ("impact", "--diff")),
)


class Cost(NamedTuple):
    cpu: float
    wall: float
    problem: str


def build(scratch, shape, n):
    root = Path(tempfile.mkdtemp(dir=scratch))
    files = shape.files(n) | WARM_UP
    for name, text in files.items():
        (root / name).write_text(text)
    commit_all(root)
    for name, text in files.items():
        (root / name).write_text(shape.edit(text))
    return root


def cost(root, verb, arguments, timeout):
    """In an engine of its own, since one verb's cached replies would serve the next."""
    with Bridge(root, daemon=False) as bridge:
        bridge.callers("warm_up")
        if verb in ("search", "context"):
            bridge.search("warm up")
        cpu, wall = time.process_time(), time.perf_counter()
        answer = getattr(bridge, verb)(**arguments, timeout=timeout)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    problems = {gap.reason for gap in answer.gaps} | {result.status for result in answer.results} - {"ok"}
    return Cost(cpu, wall, ", ".join(sorted(problems)))


def is_chosen(only, shape, verb):
    return not only or shape in only or f"{shape}:{verb}" in only


def marked(figure, met):
    return figure if met else f"**{figure}**"


def growth(scratch, options):
    """Whether every verb met the target. The CPU seconds are this process's: those of servers and git are not ours."""
    os.environ.update(CODEBRIDGE_CACHE=f"{scratch}/cache", CODEBRIDGE_SERVERS=f"{scratch}/none.toml")
    rows, all_met = [], True
    for name, shape in SHAPES.items():
        if not (verbs := [verb for verb in shape.questions(1) if is_chosen(options.only, name, verb)]):
            continue
        n = max(round(shape.n * options.scale), 1)
        # The first size only pays for the imports that a verb makes on first use.
        trees = [(size, build(scratch, shape, size)) for size in (1, n, 10 * n)]
        time.sleep(SETTLING_SECONDS)
        for verb in verbs:
            _, small, large = (cost(root, verb, shape.questions(size)[verb], options.timeout) for size, root in trees)
            # Windows counts CPU time in steps, so a short run can show none.
            ratio, problem = large.cpu / max(small.cpu, 0.001), large.problem or small.problem
            met = ratio <= MOST_GROWTH and not problem
            all_met &= met
            cpu = f"{small.cpu:.3f}", f"{large.cpu:.3f}", marked(f"{ratio:.1f}", met)
            wall = f"{small.wall:.3f}", f"{large.wall:.3f}", f"{large.wall / small.wall:.1f}"
            rows.append((name, verb, n, *cpu, *wall, problem))
            print(f"{name}:{verb} {ratio:.1f}", file=sys.stderr, flush=True)
    cpu = "CPU s at n", "at 10n", f"ratio (at most {MOST_GROWTH})"
    print_table(("shape", "verb", "n", *cpu, "wall s at n", "at 10n", "ratio", "gaps"), rows)
    return all_met


def stall(scratch, options):
    """Whether every small query was answered in time."""
    rows, all_met = [], True
    small = build(scratch, SHAPES["sites"], 3)
    for name, size, arguments in HEAVY:
        if not is_chosen(options.only, name, arguments[0]):
            continue
        n = max(round(size * options.scale), 1)
        root = build(scratch, SHAPES[name], n)
        time.sleep(SETTLING_SECONDS)
        # A daemon for each, since work that a deadline cuts short goes on.
        with cold(small) as product, ThreadPoolExecutor(1) as thread:
            product.run("callers", "work")
            warm_up = [COMMAND, "callers", "warm_up"]
            subprocess.run(warm_up, cwd=root, env=product.env, check=True, capture_output=True)
            command = [COMMAND, *arguments, "--timeout", str(options.deadline)]
            heavy = thread.submit(timed, command, cwd=root, env=product.env)
            answers = []
            while not (answers and heavy.done()):
                answers.append(timed([COMMAND, "callers", "work"], cwd=small, env=product.env))
                time.sleep(0.05)
            seconds, done = heavy.result()
        slowest, failed = max(taken for taken, _ in answers), sum(one.returncode != 0 for _, one in answers)
        met = slowest < MOST_SMALL_SECONDS and not failed
        all_met &= met
        ended = f"{seconds:.2f}", f"{max(seconds - options.deadline, 0):.2f}", done.returncode
        rows.append((name, arguments[0], n, *ended, len(answers), failed, marked(f"{slowest:.2f}", met)))
    heavy_columns = "shape", "verb", "n", "s", f"s past its {options.deadline:g} s deadline", "exit code"
    print_table((*heavy_columns, "small queries", "failed", f"slowest, s (under {MOST_SMALL_SECONDS})"), rows)
    return all_met


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", action="extend", default=[], metavar="SHAPE[:VERB]")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--timeout", type=float, default=120, help="of each query that is measured for growth")
    parser.add_argument("--stall", action="store_true", help="measure stalls instead of growth")
    parser.add_argument("--deadline", type=float, default=5, help="of each heavy query")
    options = parser.parse_args()
    if options.stall:
        cases = [(name, arguments[0]) for name, _, arguments in HEAVY]
    else:
        cases = [(name, verb) for name, shape in SHAPES.items() for verb in shape.questions(1)]
    for chosen in options.only:
        if not any(is_chosen([chosen], *case) for case in cases):
            parser.error(f"there is no {chosen}; there are: {' '.join(map(':'.join, cases))}")
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if (stall if options.stall else growth)(scratch, options) else 1


if __name__ == "__main__":
    sys.exit(main())
