"""Asks the three questions, and counts the tokens of each way to answer them."""

import os
import random
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from bridge.base.errors import BridgeError, UsageError
from bridge.base.facts import CALLABLE_KINDS
from bridge.base.records import Record, Symbol
from bridge.base.roots import Roots
from bridge.base.verbs import AnswerT, Callers, Context, Outline, Verb
from bridge.front import text
from bridge.front.benchmark.baseline import Baseline, Match
from bridge.front.finishing import finished
from bridge.front.text.rows import site_rows
from bridge.service.daemon.session import Session

MOST_FILES_READ = 10
_FILES_PER_SYMBOL = 5
_PATIENCE_SECONDS = 1800


class Figures(Record, frozen=True, kw_only=True):
    """Tokens, summed over the questions."""

    task: str
    questions: int
    codebridge: int
    grep: int
    grep_and_reading: int
    times_fewer: float
    median_times_fewer: float


class BenchmarkReport(Record, frozen=True, kw_only=True):
    root: str
    tokenizer: str
    tasks: list[Figures]
    caller_rows: int
    """The tokens of the `callers` answers without their first lines and notes."""
    caller_rows_by_grep: int
    """The tokens that `rg -n` takes for just the rows that `callers` listed."""
    symbols: list[str]
    gaps: list[str]


class _Cost(NamedTuple):
    ours: int
    grep: int
    reading: int


class Benchmark:
    def __init__(self, session: Session, roots: Sequence[str], count: Callable[[str], int]) -> None:
        self._session = session
        self._roots = roots
        self._count = count
        self._gaps: dict[str, None] = {}
        self._caller_rows = self._caller_rows_by_grep = 0
        (whole,) = self._ask(Outline(limit=0, timeout=_PATIENCE_SECONDS)).results
        if whole.status != "ok":
            raise BridgeError("the index is still being built; run `codebridge index`, then this again")
        self._baseline = Baseline(Roots(tuple(map(os.path.realpath, roots))), whole.files, count)

    def report(self, tokenizer: str, sample_size: int) -> BenchmarkReport:
        symbols = self._sample(sample_size)
        tasks = [
            _figures("map", [self._map()]),
            _figures("callers", [self._callers(symbol) for symbol in symbols]),
            _figures("understand", [self._understand(symbol) for symbol in symbols]),
        ]
        return BenchmarkReport(
            root=os.pathsep.join(self._roots),
            tokenizer=tokenizer,
            tasks=tasks,
            caller_rows=self._caller_rows,
            caller_rows_by_grep=self._caller_rows_by_grep,
            symbols=[symbol.id for symbol in symbols],
            gaps=list(self._gaps),
        )

    def _sample(self, size: int) -> list[Symbol]:
        """Seeded, and blind to how often a function is used. Nobody greps for `__init__`, so such are left out."""
        (production,) = self._ask(Outline(limit=0, tests="exclude")).results
        files = [file for file in production.files if not file.generated]
        chance = random.Random(0)
        weights = [file.lines + 1 for file in files]
        drawn = chance.choices([file.path for file in files], weights, k=_FILES_PER_SYMBOL * size) if files else []
        functions: dict[Symbol, None] = {}
        for path in drawn:
            if len(functions) < size:
                declared = self._ask(Outline(path, limit=0, tests="exclude")).results[0].symbols
                own = [one for one in declared if one.kind in CALLABLE_KINDS and one.kind != "constructor"]
                if own := [one for one in own if not one.name.startswith("__")]:
                    functions[chance.choice(own)] = None
        if not functions:
            raise UsageError(f"no function was found outside the tests of {self._roots[0]}; pass another --root")
        return list(functions)

    def _map(self) -> _Cost:
        verb = Outline()
        answer = self._ask(verb)
        shown = text.page(answer, verb).text()
        described = [file.path for file in answer.results[0].files if f"\n{file.path}  " in shown]
        return _Cost(self._count(shown), self._baseline.listing(), self._baseline.reading(described))

    def _callers(self, symbol: Symbol) -> _Cost:
        verb = Callers(symbol.id, limit=0)
        answer = self._ask(verb)
        matches = self._baseline.grep(symbol.name)
        rows = answer.results[0].callers
        self._caller_rows += self._count("".join(f"{line}\n" for line in site_rows(rows)))
        self._caller_rows_by_grep += self._baseline.printed({Match(row.path, row.line): 0 for row in rows})
        reading = self._baseline.reading(_to_read(symbol, matches))
        return _Cost(self._count(text.page(answer, verb).text()), self._baseline.printed(matches), reading)

    def _understand(self, symbol: Symbol) -> _Cost:
        verb = Context(symbol.id, budget=Context.text_budget)
        answer = self._ask(verb)
        matches = self._baseline.grep(symbol.name)
        callees = [row.path for row in answer.results[0].symbols if row.role == "callee" and row.source]
        paths = list(dict.fromkeys([symbol.path, *callees, *_to_read(symbol, matches)]))[:MOST_FILES_READ]
        shown = text.page(answer, verb).text()
        return _Cost(self._count(shown), self._baseline.printed(matches), self._baseline.reading(paths))

    def _ask(self, verb: Verb[AnswerT]) -> AnswerT:
        answer = finished(self._session.ask(verb, self._roots), verb)
        self._gaps |= dict.fromkeys(f"{gap.detail}; fix: {gap.fix}" for gap in answer.gaps)
        return answer


def _to_read(symbol: Symbol, matches: list[Match]) -> list[str]:
    """The declaration's own line gives no cause to open a file."""
    return list(dict.fromkeys(one.path for one in matches if one != (symbol.path, symbol.line)))[:MOST_FILES_READ]


def _figures(task: str, costs: list[_Cost]) -> Figures:
    ours, grep, reading = map(sum, zip(*costs, strict=True))
    return Figures(
        task=task,
        questions=len(costs),
        codebridge=ours,
        grep=grep,
        grep_and_reading=grep + reading,
        times_fewer=round((grep + reading) / ours, 1),
        median_times_fewer=round(median((cost.grep + cost.reading) / cost.ours for cost in costs), 1),
    )
