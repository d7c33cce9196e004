"""The verbs that find the way around a repository."""

from collections import defaultdict
from collections.abc import Iterator

from bridge.base.records import Symbol
from bridge.base.results.discovery import GraphResult, OutlineResult, SearchResult
from bridge.base.verbs import Graph, Outline, Search
from bridge.front.text.rows import counted, joined, one_line, symbol_line, symbol_rows
from bridge.front.text.view import View

_FILES_WITH_SIGNATURES = 10
WEAK = "all weak: there may be no such code"


class OutlineView(View[Outline, OutlineResult]):
    def summary(self, result: OutlineResult) -> str:
        if result.of == "folder":
            return joined(counted(result.total, "source file"), counted(result.lines, "line"), "the most used first")
        return joined(counted(result.total, "declaration"), counted(result.lines, "line"))

    def paged(self, result: OutlineResult) -> str:
        return "files" if result.of == "folder" else "symbols"

    def body(self, result: OutlineResult) -> Iterator[str]:
        return _folder_lines(result) if result.of == "folder" else _nested_lines(result.symbols)


def _nested_lines(symbols: tuple[Symbol, ...]) -> Iterator[str]:
    """A member stands indented under its class, which is then not named again."""
    around: list[str] = []
    for symbol in symbols:
        while around and not symbol.id.startswith(around[-1] + "."):
            around.pop()
        is_child = bool(around) and symbol.id.removeprefix(around[-1] + ".").partition("~")[0] == symbol.name
        if is_child and symbol.name in symbol.signature:
            line = f"{symbol_line(symbol).partition(' ')[0]} {one_line(symbol.signature)}"
        else:
            line = symbol_line(symbol)
        yield "  " * (len(around) + 1) + line
        around.append(symbol.id)


def _folder_lines(result: OutlineResult) -> Iterator[str]:
    for folder in result.folders:
        sizes = joined(counted(folder.files, "file"), counted(folder.lines, "line"), _used(folder.used_by))
        yield f"{folder.path}/  {sizes}"
    by_path: defaultdict[str, list[Symbol]] = defaultdict(list)
    for symbol in result.symbols:
        by_path[symbol.path].append(symbol)
    for file in result.files:
        heading, symbols = (
            f"{file.path}  {joined(counted(file.lines, 'line'), _used(file.used_by))}",
            by_path[file.path],
        )
        if result.total > _FILES_WITH_SIGNATURES:
            yield heading + (": " + " ".join(symbol.name for symbol in symbols) if symbols else "")
        else:
            yield heading
            yield from (f"  {symbol_line(symbol)}" for symbol in sorted(symbols, key=lambda symbol: symbol.line))


def _used(users: int | None) -> str:
    return f"used by {users}" if users else ""


class SearchView(View[Search, SearchResult]):
    def subject(self, result: SearchResult) -> str:
        return one_line(result.query)

    def summary(self, result: SearchResult) -> str:
        method = "by words and meaning" if result.method == "hybrid" else "by words only"
        hits = "the best " * result.capped + counted(result.total, "hit")
        return joined(f"{hits} {method}", WEAK if result.weak and result.total else "")

    def body(self, result: SearchResult) -> Iterator[str]:
        return symbol_rows(result.symbols)


class GraphView(View[Graph, GraphResult]):
    def summary(self, result: GraphResult) -> str:
        if not result.graph:
            return "in the same drawing"
        cut = f" ({result.drawn} drawn: {self.option('limit', 0)} for all)" if result.drawn < result.total else ""
        return joined(counted(result.nodes, "node"), counted(result.total, "edge") + cut)
