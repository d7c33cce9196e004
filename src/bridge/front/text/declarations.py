"""The verbs whose rows are declarations."""

from collections import Counter
from collections.abc import Iterator

from bridge.base.records import Confidence
from bridge.base.results.symbols import FindResult, Implementation, ImplementationsResult, ShowResult
from bridge.base.verbs import Find, Implementations, Show
from bridge.front.text.rows import by_confidence, counted, joined, symbol_line, symbol_rows
from bridge.front.text.view import View


class FindView(View[Find, FindResult]):
    def subject(self, result: FindResult) -> str:
        return result.query

    def summary(self, result: FindResult) -> str:
        return counted(result.total, "declaration")

    def body(self, result: FindResult) -> Iterator[str]:
        return symbol_rows(result.symbols)


class ShowView(View[Show, ShowResult]):
    def summary(self, result: ShowResult) -> str:
        symbol = result.symbol
        return f"{symbol.kind}, lines {result.first_line or symbol.line}-{symbol.end_line}" if symbol else ""

    def body(self, result: ShowResult) -> Iterator[str]:
        source = _squeezed(result.source)
        if result.type and _squeezed(result.type) not in source:
            yield f"type: {' '.join(result.type.split())}"
        if result.doc and _squeezed(result.doc) not in source:
            yield f"doc: {result.doc}"
        lines = result.source.removesuffix("\n").split("\n") if result.source else []
        for number, line in enumerate(lines, result.first_line):
            yield f"{number} {line}".rstrip()
        if result.cut_lines:
            yield f"… {counted(result.cut_lines, 'more line')}: raise {self.option('budget', 'N')}"


def _squeezed(text: str) -> str:
    return "".join(text.split())


class ImplementationsView(View[Implementations, ImplementationsResult]):
    def summary(self, result: ImplementationsResult) -> str:
        total = counted(result.total, "base" if self.verb.up else "implementation")
        counts = Counter[Confidence](row.confidence for row in result.implementations)
        return total + (by_confidence(counts) if counts.total() == result.total else "")

    def body(self, result: ImplementationsResult) -> Iterator[str]:
        return symbol_rows(result.implementations, _implementation_line)


def _implementation_line(row: Implementation) -> str:
    remarks = joined("" if row.confidence == "resolved" else row.confidence, row.depth > 1 and f"depth {row.depth}")
    return symbol_line(row) + (f"  ({remarks})" if remarks else "")
