"""Counts the tokens of our answers about a repository, beside those of grep and reading files.

$ codebridge benchmark
$ codebridge benchmark --symbols 50 --tokenizer ~/models/tokenizer.json
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

import msgspec

from bridge.base import limits
from bridge.base.errors import UsageError
from bridge.front import extras
from bridge.front.benchmark.baseline import LINE_CHARACTERS
from bridge.front.benchmark.measure import MOST_FILES_READ, Benchmark, BenchmarkReport
from bridge.front.benchmark.tokenizer import DEFAULT, ESTIMATE, EXTRA, chosen_counter
from bridge.front.cli.exits import Exit
from bridge.front.cli.parser import add_root
from bridge.front.roots import absolute_roots
from bridge.service.daemon.session import Session

_COLUMNS = "{:<11}{:>10}{:>12}{:>12}{:>18}{:>13}{:>8}"
_METHOD = f"""\
method: functions are drawn at random with a fixed seed, from code that is no test, nor built or vendored.
  map         `outline`, against `rg --files` and reading just the files that the outline describes
  callers     `callers --limit 0`, against `rg -n -w NAME` and reading the files that it names
  understand  `context SYMBOL`, against that grep and reading the symbol's file, its callees' and grep's
Grep sees only source files, and {LINE_CHARACTERS} characters of a line. Built and vendored files are never read, and
for a symbol at most {MOST_FILES_READ} files are, whole. An agent that reads parts of files falls between the two."""


def add_arguments(parser: ArgumentParser) -> None:
    add_root(parser)
    parser.add_argument("--symbols", type=int, default=20, metavar="N", help="functions to ask about (default: 20)")
    about = f"a tokenizer.json, or a model on the Hugging Face hub to download it from once (default: {DEFAULT})"
    parser.add_argument("--tokenizer", metavar="NAME", help=about)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--no-daemon", action="store_true", help="do all the work in this process")


def run(arguments: Namespace) -> int:
    if not 1 <= arguments.symbols <= limits.SELECTORS:
        raise UsageError(f"--symbols must be from 1 to {limits.SELECTORS}")
    roots = absolute_roots(arguments.root)
    tokenizer, count = chosen_counter(arguments.tokenizer)
    if tokenizer == ESTIMATE:
        print(f"tokens are estimated, because {extras.missing(EXTRA)}", file=sys.stderr)
    with closing(Session(daemon=not arguments.no_daemon)) as session:
        report = Benchmark(session, roots, count).report(tokenizer, arguments.symbols)
    print(msgspec.json.encode(report).decode() if arguments.json else _table(report))
    return Exit.GAPS if report.gaps else Exit.OK


def _table(report: BenchmarkReport) -> str:
    rows = [
        (one.task, one.questions, *(f"{tokens:,}" for tokens in (one.codebridge, one.grep, one.grep_and_reading)),
         one.times_fewer, one.median_times_fewer)
        for one in report.tasks
    ]  # fmt: skip
    heading = ("task", "questions", "codebridge", "grep alone", "grep and reading", "times fewer", "median")
    counter = "our own estimate" if report.tokenizer == ESTIMATE else f"the tokenizer of {report.tokenizer}"
    return "\n".join([
        f"tokens in {report.root}, by {counter}",
        *(f"gap: {gap}" for gap in report.gaps),
        *(_COLUMNS.format(*row) for row in (heading, *rows)),
        f"`callers` rows alone take {report.caller_rows:,} tokens; by `rg -n`, {report.caller_rows_by_grep:,}.",
        "", _METHOD,
    ])  # fmt: skip
