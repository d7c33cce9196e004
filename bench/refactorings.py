"""Makes random moves and changes of signatures in a project, and lets its own tests and compiler judge each.

    python bench/refactorings.py CHECKOUT SOURCE_FOLDER 'COMMAND' [--count 100] [--seed 0] [--rope] [--show]

The checkout must be clean, and the shell command must pass in it. It is edited in place and put back. With --rope the
same changes are asked of rope instead, which must be installed.
"""

import argparse
import json
import os
import posixpath
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from corpora import corpus
from measure import grep_seconds, timed

from bridge import Bridge

KINDS = (
    "symbol to a new file",
    "symbol to another file",
    "file",
    "optional parameter",
    "required parameter",
    "renamed parameter",
)
PARAMETERS = {
    ".py": {"optional": ["_traced: bool = False", "_traced=True"], "required": ["_traced: bool", "True"]},
    ".ts": {"optional": ["_traced = false", "true"], "required": ["_traced: boolean", "true"]},
}
_FIRST_PARAMETER = re.compile(r"\(\s*(?:(?:self|cls)\s*,\s*)?(?!self\b|cls\b|this\b)(\w+)\s*[,:=)?]")


def changes(root, folder, count, chance):
    """Each is its kind, its symbol and the arguments of a command."""
    with Bridge(root) as bridge:
        found = bridge.find(f"* in {folder}", tests="exclude", limit=0).results[0].symbols
    symbols = sorted((one for one in found if one.path.endswith(tuple(PARAMETERS))), key=lambda one: one.id)
    holders = {one.id for one in symbols if one.kind == "class"}
    tops = [one for one in symbols if "." not in one.id.partition("::")[2] and not one.name.startswith("__")]
    methods = [one for one in symbols if one.id.rpartition(".")[0] in holders and not one.name.startswith("__")]
    functions = [one for one in (*tops, *methods) if one.kind in ("function", "method")]
    files = sorted({one.path for one in tops if Path(one.path).stem not in ("__init__", "index")})
    for number in range(count):
        kind, top = KINDS[number % len(KINDS)], chance.choice(tops)
        suffix = Path(top.path).suffix
        new = posixpath.join(folder, *chance.choice([[], ["inner"]]), f"moved{suffix}")
        if kind == "file":
            yield kind, None, ["move", chance.choice(files), new]
        elif kind.startswith("symbol"):
            yield (
                kind,
                top,
                ["move", top.id, new if "new" in kind else chance.choice([one for one in files if one != top.path])],
            )
        elif kind == "renamed parameter":
            one = chance.choice([one for one in functions if _FIRST_PARAMETER.search(one.signature)])
            yield kind, one, ["signature", one.id, "--rename", f"{_FIRST_PARAMETER.search(one.signature)[1]}=renamed"]
        else:
            one, (added, passed) = chance.choice(functions), PARAMETERS[suffix][kind.split()[0]]
            yield kind, one, ["signature", one.id, "--add", added, "--pass", passed]


def by_codebridge(root, _, arguments):
    """Whether it was made, how long that took, and what was said."""
    seconds, done = timed([sys.executable, "-m", "bridge", *arguments, "--apply"], cwd=root)
    if "Traceback" in done.stderr or "internal" in done.stdout:
        sys.exit(f"{arguments} crashed:\n{done.stdout}{done.stderr}")
    return not done.returncode, seconds, done.stdout + done.stderr


def by_rope(root, symbol, arguments):
    from rope.base.project import Project

    started, project = time.perf_counter(), Project(str(root), ropefolder=None, ignored_resources=[".*"])
    try:
        _ask_rope(project, root, symbol, arguments)
    except Exception as error:  # noqa: BLE001 - whatever it raises is a refusal
        return False, time.perf_counter() - started, repr(error)
    return True, time.perf_counter() - started, ""


def _ask_rope(project, root, symbol, arguments):
    from rope.refactor import change_signature, move, rename

    verb, subject, *rest = arguments
    file = project.get_file(symbol.path if symbol else subject)
    text = file.read()
    start = symbol and sum(map(len, text.splitlines(keepends=True)[: symbol.line - 1]))
    offset = symbol and re.compile(rf"\b{symbol.name}\b").search(text, start).start()
    if verb == "move":
        target = root / rest[0]
        target.parent.mkdir(exist_ok=True)
        (target.parent / "__init__.py").touch()
        target.touch() if symbol else None
        project.validate()
        if symbol:
            return project.do(move.create_move(project, file, offset).get_changes(project.get_file(rest[0])))
        if target.parent != (root / subject).parent:
            project.do(move.create_move(project, file).get_changes(project.get_folder(posixpath.dirname(rest[0]))))
            file = project.get_file(posixpath.join(posixpath.dirname(rest[0]), file.name))
        return project.do(rename.Rename(project, file).get_changes(target.stem))
    if rest[0] == "--rename":
        old, new = rest[1].split("=")
        parameter = re.compile(rf"\b{old}\b").search(text, offset + len(symbol.name)).start()
        return project.do(rename.Rename(project, file, parameter).get_changes(new))
    changer = change_signature.ChangeSignature(project, file, offset)
    own, default = changer.get_args(), "False" if "=" in rest[1] else None
    place = len(own) if default else sum(value is None for _, value in own)
    adder = change_signature.ArgumentAdder(place, "_traced", default, "True")
    return project.do(changer.get_changes([adder], in_hierarchy=changer.is_method()))


def judged(root, command):
    return subprocess.run(command, shell=True, cwd=root, capture_output=True, text=True, check=False, timeout=600)


def restore(root):
    for arguments in (["reset", "-q", "--hard"], ["clean", "-qfd"]):
        subprocess.run(["git", *arguments], cwd=root, check=True)


def measure(options):
    root, make = options.checkout.resolve(), by_rope if options.rope else by_codebridge
    if subprocess.check_output(["git", "status", "--porcelain"], cwd=root) or judged(root, options.command).returncode:
        sys.exit("the checkout is not clean, or the command fails in it")
    every = list(changes(root, options.folder, options.count, random.Random(options.seed)))
    counts, times, searches = Counter(), [], []
    make(root, *every[0][1:])
    restore(root)
    for kind, symbol, arguments in every:
        try:
            is_made, seconds, said = make(root, symbol, arguments)
            verdict = is_made and judged(root, options.command)
        finally:
            restore(root)
        outcome = "refused" if not is_made else "broken" if verdict.returncode else "works"
        counts.update([outcome, f"{kind}: {outcome}"])
        times.append(seconds)
        searches += [grep_seconds(corpus("django"), ["resolve"])] if len(times) % 10 == 1 else []
        if options.show and outcome != "works":
            detail = (verdict.stdout + verdict.stderr)[-1500:] if is_made else "\n".join(said.splitlines()[:3])
            print(outcome, arguments, detail, sep="\n", file=sys.stderr, flush=True)
    return dict(sorted(counts.items())) | {"median_searches": round(median(times) / median(searches), 1)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("folder")
    parser.add_argument("command")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rope", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each change that does not work")
    with tempfile.TemporaryDirectory() as cache:
        os.environ |= {"CODEBRIDGE_CACHE": cache, "PYTHONDONTWRITEBYTECODE": "1"}
        try:
            print(json.dumps(measure(parser.parse_args())))
        finally:
            subprocess.run([sys.executable, "-m", "bridge", "stop"], capture_output=True, check=False)
