"""Unused code, and import cycles."""

from collections.abc import Iterator, Sequence

from bridge.base.results.upkeep import CyclesResult, UnusedResult, UnusedSymbol
from bridge.base.verbs import Cycles, Unused
from bridge.front.text.rows import by_confidence, by_file, counted, history, joined, one_line, short
from bridge.front.text.view import View

_NAMED = 10


class UnusedView(View[Unused, UnusedResult]):
    def summary(self, result: UnusedResult) -> str:
        return joined(
            f"{result.total} unused{by_confidence(result.counts)} of {counted(result.checked, 'symbol')}",
            result.only_tests_total and f"{result.only_tests_total} more that only tests reach",
        )

    def body(self, result: UnusedResult) -> Iterator[str]:
        yield from _rows([row for row in result.symbols if row.confidence == "resolved"])
        if possible := [row for row in result.symbols if row.confidence != "resolved"]:
            yield from ("possible", *_rows(possible))
        if result.only_tests:
            is_cut = len(result.only_tests) < result.only_tests_total
            of_all = f" ({len(result.only_tests)} of {result.only_tests_total}; {self.option('limit', 0)} for all)"
            yield from ("only tests reach" + of_all * is_cut, *_rows(result.only_tests))


def _rows(rows: Sequence[UnusedSymbol]) -> Iterator[str]:
    """A reason is given once for each run of rows that share it."""
    said: dict[str, str] = {}

    def line(row: UnusedSymbol) -> str:
        reason = "as above" if row.reason and said.get(row.path) == row.reason else row.reason
        said[row.path] = row.reason
        lines = f"{row.line}-{row.end_line}" if row.end_line > row.line else row.line
        return f"{lines} {row.kind} {short(row.id)}" + f"  ({reason})" * bool(reason) + history(row)

    return by_file(rows, lambda row: row.path, line)


class CyclesView(View[Cycles, CyclesResult]):
    def summary(self, result: CyclesResult) -> str:
        found = joined(*(f"{counted(count, 'cycle')} of {between}" for between, count in result.counts.items()))
        later = f"{counted(result.left_out, 'import')} for types or in functions not counted ({self.option('all')})"
        return joined(found or "no cycles", result.left_out and later)

    def body(self, result: CyclesResult) -> Iterator[str]:
        for cycle in result.cycles:
            paths, imports = self._few(len(cycle.paths)), self._few(len(cycle.imports))
            yield f"{len(cycle.paths)} {cycle.between}: {', '.join(cycle.paths[:paths])}" + ", …" * (
                paths < len(cycle.paths)
            )
            yield f"  broken by removing {counted(len(cycle.imports), 'import')}" + " (fewer may do)" * (
                not cycle.fewest
            )
            yield from (f"  {row.path}:{row.line} {one_line(row.text)}" for row in cycle.imports[:imports])
            if rest := cycle.imports[imports:]:
                yield f"  … {len(rest)} more: {self.option('limit', 0)} for all"

    def _few(self, count: int) -> int:
        return min(count, _NAMED) if self.verb.limit else count
