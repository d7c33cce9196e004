"""`context`: the paths of a task in call order, then the other symbols by file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from bridge.base.results.discovery import Arrow, ContextResult, ContextSymbol, PathPlace
from bridge.base.verbs import Context
from bridge.front.text.finding import WEAK
from bridge.front.text.rows import counted, joined, one_line, short, symbol_line
from bridge.front.text.view import View


class ContextView(View[Context, ContextResult]):
    def subject(self, result: ContextResult) -> str:
        return result.symbol.id if result.symbol else one_line(result.query)

    def summary(self, result: ContextResult) -> str:
        with_source = sum(bool(symbol.source) for symbol in result.symbols)
        rest = " (see show for the rest)" * any(symbol.cut_lines for symbol in result.symbols)
        weak = WEAK if result.weak and result.total else ""
        return joined(counted(result.total, "symbol"), with_source and f"{with_source} with source{rest}", weak)

    def body(self, result: ContextResult) -> Iterator[str]:
        steps = in_call_order(result.symbols)
        others = [symbol for symbol in result.symbols if not symbol.place]
        if result.symbols and result.symbols[0].place:
            yield from (*_path_lines(steps), *["also"] * bool(others), *_file_lines(others))
        else:
            yield from (*_file_lines(others), *_path_lines(steps))
        laid_out = calls_laid_out(result.symbols)
        if edges := [edge for edge in result.edges if (edge.caller, edge.callee) not in laid_out]:
            yield "calls"
            yield from map(edge_line, edges)


def edge_line(edge: Arrow) -> str:
    doubt = "" if edge.confidence == "resolved" else f" ({edge.confidence})"
    return f"  {short(edge.caller) or edge.caller} -> {short(edge.callee)}{doubt}"


def in_call_order(symbols: Iterable[ContextSymbol]) -> list[tuple[ContextSymbol, PathPlace]]:
    return sorted(((one, one.place) for one in symbols if one.place), key=lambda pair: pair[1].order)


def calls_laid_out(symbols: Iterable[ContextSymbol]) -> set[tuple[str, str]]:
    """The edges that the paths show without a line of their own."""
    calls: set[tuple[str, str]] = set()
    last: dict[tuple[int, int], str] = {}
    for symbol, place in in_call_order(symbols):
        last[place.path, place.depth] = symbol.id
        if caller := last.get((place.path, place.depth - 1)):
            calls.add((caller, symbol.id))
    return calls


def step_headings(steps: Sequence[tuple[ContextSymbol, PathPlace]]) -> Iterator[str]:
    """One for each step. A file has its whole path once, and after that its name, unless another has that name too."""
    paths = {symbol.path for symbol, _ in steps}
    bearers = Counter(path.rpartition("/")[2] for path in paths)
    for symbol, place in steps:
        name = symbol.path.rpartition("/")[2]
        file = symbol.path if symbol.path in paths or bearers[name] > 1 else name
        paths.discard(symbol.path)
        remark = joined(
            symbol.role if symbol.role in ("client", "named") else "",
            "possible" if place.confidence == "possible" else "",
            f"one of {place.targets} that the call may reach" if place.targets > 1 else "",
        )
        title = f"{'>' * place.depth} {file}:{symbol.line} {short(symbol.id) or 'top level'}".lstrip()
        yield title + f" ({remark})" * bool(remark)


def path_titles(steps: Sequence[tuple[ContextSymbol, PathPlace]]) -> dict[int, str]:
    ways = {place.path: f": {joined(*place.ways)}" for _, place in steps if place.ways}
    return {place.path: f"path {place.path}{ways.get(place.path, '')}" for _, place in steps}


def _path_lines(steps: Sequence[tuple[ContextSymbol, PathPlace]]) -> Iterator[str]:
    titles = path_titles(steps)
    for (symbol, place), heading in zip(steps, step_headings(steps), strict=True):
        if title := titles.pop(place.path, None):
            yield title
        yield heading
        yield from _source_lines(symbol)


def _file_lines(symbols: Sequence[ContextSymbol]) -> Iterator[str]:
    for path in dict.fromkeys(symbol.path for symbol in symbols):
        yield path
        for symbol in symbols:
            if symbol.path == path:
                yield from _symbol_lines(symbol)


def _symbol_lines(symbol: ContextSymbol) -> Iterator[str]:
    role = "" if symbol.role in ("match", "member") else f" ({symbol.role})"
    if symbol.source:
        yield f"  {symbol.line}-{symbol.end_line} {short(symbol.id) or 'top level'}{role}"
        yield from _source_lines(symbol)
    else:
        yield f"  {symbol_line(symbol)}{role}"


def _source_lines(symbol: ContextSymbol) -> Iterator[str]:
    if not symbol.source:
        return
    for part in (symbol, *symbol.excerpts):
        for number, line in enumerate(part.source.split("\n"), part.first_line):
            yield f"{number} {line}".rstrip()
    if cut := symbol.cut_lines - sum(one.source.count("\n") + 1 for one in symbol.excerpts):
        yield f"  (+{counted(cut, 'line')})"
