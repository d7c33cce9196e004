"""Breaks copies of real repositories, one edit at a time, and scores `check` against what really breaks.

    python bench/check_mutations.py python TRUTH.json     calls that `record_calls.py` saw happen
    python bench/check_mutations.py typescript [CORPUS]   the new errors of tsc, run on the whole project
    python bench/check_mutations.py go [CORPUS]           the new errors of the Go compiler, in the edited package
    python bench/check_mutations.py routes CHECKOUT       the lines that spell the last part of the moved route

No edit moves a line, so a site is a path and a line. A site that the truth cannot judge is left out of precision.
"""

import argparse
import ast
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from corpora import commit_all, corpus
from measure import cold, print_table

TARGET = 0.95
NEW_PARAMETER = {"python": "added, ", "typescript": "added: symbol, ", "go": "added chan bool, "}
NEW_RESULT = {"typescript": (r"\): [^{(]+ \{$", "): symbol {"), "go": (r"\) [^{(]+ \{$", ") chan bool {")}
TSC = ["npx", "-y", "-p", "typescript@5.6", "tsc", "--noEmit", "--pretty", "false", "--incremental", "false", "-p", "."]
GO = ["go", "test", "-vet=off", "-gcflags=-e", "-exec=true"]


class Mutation(NamedTuple):
    kind: str
    path: str
    text: str
    label: str
    broken: set[tuple[str, int]] | None = None
    """None where the compiler will say."""
    sound: set[tuple[str, int]] | None = None
    """None for every other line."""


def edited(root, symbol, kind):
    """The file's new text, or None where the edit does not suit the symbol."""
    lines, language = (root / symbol["path"]).read_text().split("\n"), symbol["language"]
    first, last = symbol["line"] - 1, symbol["end_line"]
    head = lines[first]
    if kind == "remove a function":
        stub = re.match(r"\s*", head)[0] + "pass" if language == "python" else ""
        lines[first:last] = [stub] + [""] * (last - first - 1)
    elif kind == "add a parameter":
        opening = rf"\b{symbol['name']}(<[^(]*>)?\((?:(self|cls),? ?)?"
        lines[first] = re.sub(
            opening,
            lambda found: found[0].rstrip(", ") + ", " * bool(found[2]) + NEW_PARAMETER[language],
            head,
            count=1,
        )
    else:
        lines[first] = re.sub(*NEW_RESULT[language], head)
    return "\n".join(lines) if lines[first] != head else None


def functions(product):
    found = product.ask("find", "*", "--tests", "exclude", "--limit", "0")[1]["results"][0]["symbols"]
    code = [one for one in found if one["kind"] in ("function", "method")]
    return random.Random(0).sample(code, len(code))


def is_plain_python(root, symbol):
    """No call can fit it both with and without one more parameter."""
    nodes = ast.walk(ast.parse((root / symbol["path"]).read_text()))
    node = next((one for one in nodes if isinstance(one, ast.FunctionDef) and one.lineno == symbol["line"]), None)
    return node and not (node.decorator_list or node.args.defaults or node.args.vararg)


def python_mutations(root, product, truth):
    labels = {one["symbol"]: one for one in truth["symbols"]}
    symbols = functions(product)
    names = Counter(one["name"] for one in symbols)
    for symbol in (one for one in symbols if one["id"] in labels and is_plain_python(root, one)):
        calls, others = (
            {(p, n) for p, own in labels[symbol["id"]][key].items() for n in own} for key in ("calls", "not_calls")
        )
        # With a namesake, an inherited method may take the calls of a removed one.
        for kind in ("add a parameter", "remove a function")[: 1 + (names[symbol["name"]] == 1)]:
            inside = {(symbol["path"], n) for n in range(symbol["line"], symbol["end_line"] + 1) if "remove" in kind}
            if text := edited(root, symbol, kind):
                yield Mutation(kind, symbol["path"], text, symbol["id"], calls - inside, others)


def compiled_mutations(root, product, language):
    for symbol in (one for one in functions(product) if one["language"] == language and "_win" not in one["path"]):
        for kind in ("add a parameter", "remove a function", "change a return type"):
            if text := edited(root, symbol, kind):
                yield Mutation(kind, symbol["path"], text, symbol["id"])


def route_mutations(root, product):
    routes = product.ask("routes", "--tests", "exclude", "--limit", "0")[1]["results"][0]["routes"]
    for route in routes:
        lines = (root / route["path"]).read_text().split("\n")
        words = re.findall(r"/([\w-]+)(?=[/\"'])", lines[route["line"] - 1])
        if not words or sum(bool(re.search(rf"/{words[-1]}(/|$)", one["pattern"])) for one in routes) > 1:
            continue
        lines[route["line"] - 1] = lines[route["line"] - 1].replace(f"/{words[-1]}", "/moved")
        # A page of a front end may have the same last part, so the part before it must fit too.
        ending = re.search(rf"[^/]*/{words[-1]}", route["pattern"])[0]
        search = [
            "git",
            "grep",
            "-nE",
            rf"(\}}|{ending.partition('/')[0]})/{words[-1]}[/\"'`?]",
            "--",
            "*.py",
            "*.ts",
            "*.tsx",
            "*.js",
            "*.go",
        ]
        hits = re.findall(r"^(.*?):(\d+):", run(search, root), re.MULTILINE)
        broken = {(path, int(line)) for path, line in hits} - {(route["path"], route["line"])}
        yield Mutation("move a route", route["path"], "\n".join(lines), route["pattern"], broken)


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def compiler_errors(root, language, path=""):
    if language == "typescript":
        return {(file, int(line)) for file, line in re.findall(r"^(\S+)\((\d+),\d+\): error", run(TSC, root), re.M)}
    folder = Path(path).parent
    found = re.findall(r"^(\S+\.go):(\d+):\d+: ", run(GO, root / folder), re.MULTILINE)
    return {((folder / file).as_posix(), int(line)) for file, line in found}


def is_judged(root, mutation, language, site):
    if mutation.sound is not None:
        return site in mutation.sound
    if language != "go":
        return True
    # The compiler does not go on to the packages that import a broken one.
    packages = (re.search(r"^package \w+", (root / path).read_text(), re.M)[0] for path in (site[0], mutation.path))
    return Path(site[0]).parent == Path(mutation.path).parent and len(set(packages)) == 1


def score(root, product, mutation, language, old_errors):
    file = root / mutation.path
    original = file.read_text()
    file.write_text(mutation.text)
    broken = mutation.broken
    broken = compiler_errors(root, language, mutation.path) - old_errors if broken is None else broken
    result = product.check()["results"][0]
    file.write_text(original)
    # A URL may stand a few lines into its call.
    reach = range(4 if language == "routes" else 1)
    sure, doubts = (
        {next(((path, line + n) for n in reach if (path, line + n) in broken), (path, line)) for path, line in sites}
        for sites in ([(row["path"], row["line"]) for row in result[key]] for key in ("problems", "doubts"))
    )
    wrong = {site for site in sure - broken if is_judged(root, mutation, language, site)}
    for name, sites in (("missed", broken - sure - doubts), ("wrong", wrong)):
        if sites:
            print(f"{name}: {mutation.kind}, {mutation.label}: {sorted(sites)[:5]}", file=sys.stderr)
    return Counter(
        edits=1, broken=len(broken), found=len(broken & (sure | doubts)), sure=len(broken & sure), wrong=len(wrong)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("language", choices=("python", "typescript", "go", "routes"))
    parser.add_argument("source", nargs="?")
    parser.add_argument("--edits", type=int, default=40)
    options = parser.parse_args()
    language, source = options.language, options.source or {"typescript": "rxjs", "go": "cobra"}.get(options.language)
    if not source:
        parser.error(f"{language} needs a source")
    truth = json.loads(Path(source).read_text()) if language == "python" else None
    origin = corpus(truth["corpus"]) if truth else Path(source) if Path(source).is_dir() else corpus(source)
    totals = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(origin, Path(scratch, "tree"), symlinks=True)
        # A package from npm carries several builds of its source, which its repository does not.
        if (root / "dist").is_dir():
            shutil.rmtree(root / "dist")
            commit_all(root)
        old_errors = compiler_errors(root, language) if language == "typescript" else set()
        with cold(root) as product:
            if truth:
                mutations = python_mutations(root, product, truth)
            else:
                mutations = (
                    route_mutations(root, product)
                    if language == "routes"
                    else compiled_mutations(root, product, language)
                )
            for _, mutation in zip(range(options.edits), mutations, strict=False):
                totals[mutation.kind] += score(root, product, mutation, language, old_errors)
    totals["all"] = sum(totals.values(), Counter())
    shares = {
        kind: (
            own["found"] / (own["broken"] or 1),
            own["sure"] / (own["broken"] or 1),
            own["sure"] / (own["sure"] + own["wrong"] or 1),
        )
        for kind, own in totals.items()
    }
    rows = [
        (kind, own["edits"], own["broken"], *(f"{one:.1%}" for one in shares[kind])) for kind, own in totals.items()
    ]
    print_table((origin.name, "Edits", "Broken sites", "Found", "As problems", "Problems that are real"), rows)
    return int(min(shares["all"][0], shares["all"][2]) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
