"""The parts that views share: counts, and rows of sites and symbols."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from bridge.base.records import CONFIDENCES, Confidence, Route, Site, Symbol
from bridge.index.generated import is_named_as_from_schema

RowT = TypeVar("RowT")
SymbolT = TypeVar("SymbolT", bound=Symbol)

MOST_NAMED = 6
_TEXT_CHARACTERS = 140


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def by_confidence(counts: Mapping[Confidence, int]) -> str:
    """` (2 resolved, 1 possible)`, or ` (resolved)` where all are alike."""
    present: list[Confidence] = [confidence for confidence in CONFIDENCES if counts.get(confidence)]
    if len(present) == 1:
        return f" ({present[0]})"
    return f" ({', '.join(f'{counts[confidence]} {confidence}' for confidence in present)})" if present else ""


def joined(*parts: str | int) -> str:
    """Leaves out what is empty or 0, so `count and f"{count} more"` can be passed as it is."""
    return ", ".join(str(part) for part in parts if part)


def short(symbol_id: str) -> str:
    """An id without its path. Module-level code has no name."""
    return symbol_id.partition("::")[2]


def label_of(symbol_id: str) -> str:
    return short(symbol_id) or symbol_id


def some(names: Sequence[str], total: int) -> str:
    shown = names[:MOST_NAMED]
    return ", ".join(shown) + (f" and {total - len(shown)} more" if total > len(shown) else "")


def hub_lines(ids: Sequence[str], total: int) -> Iterator[str]:
    if ids:
        yield f"{counted(total, 'hub')} with too many users to follow in full (ask about them): {some(ids, total)}"


def one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _TEXT_CHARACTERS else text[: _TEXT_CHARACTERS - 1] + "…"


def by_file(rows: Iterable[RowT], path: Callable[[RowT], str], line: Callable[[RowT], str]) -> Iterator[str]:
    """Each path once, where its best row stands, with its rows below it."""
    files: dict[str, list[RowT]] = {}
    for row in rows:
        files.setdefault(path(row), []).append(row)
    for name, members in files.items():
        yield name
        # Two uses on one line would read the same.
        for text, same in groupby(map(line, members)):
            times = len(list(same))
            yield f"  {text}" + (f" ({times} times)" if times > 1 else "")


def history(row: Site | Symbol | Route) -> str:
    """Who touched and who owns a row, where that was asked for."""
    touch = row.last_touched
    facts = joined(f"{touch.date[:10]} {touch.author}".strip() if touch else "", " ".join(row.owners or ()))
    return f"  [{facts}]" if facts else ""


def site_line(site: Site, label: str = "") -> str:
    """`40 checkout: return total(order)`. `label` replaces the caller's name."""
    lead = f"{site.line} {label or short(site.caller)}".rstrip()
    steps = "".join(f"\n    from {step.path}:{step.line} {one_line(step.text)}" for step in reversed(site.steps or ()))
    return f"{lead}: {one_line(site.text)}{history(site)}{steps}"


def site_rows(sites: Iterable[Site], line: Callable[[Site], str] = site_line) -> Iterator[str]:
    """Grouped by file, under a heading for each kind of row but the resolved and direct.

    `line` is given each site with its `caller` shortened by what the row above has already said.
    """
    sections: dict[str, list[Site]] = {}
    generated: list[Site] = []
    for site in sites:
        (generated if is_named_as_from_schema(site.path) else sections.setdefault(_section(site), [])).append(site)
    for index, (heading, members) in enumerate(sections.items()):
        if index or heading != "resolved":
            yield heading
        yield from by_file(_without_repeats(members), lambda site: site.path, line)
    if generated:
        files = counted(len({site.path for site in generated}), "generated file")
        yield f"{counted(len(generated), 'row')} in {files} (the JSON answer lists them)"


def _without_repeats(sites: list[Site]) -> Iterator[Site]:
    """The same caller again has no name, and another member of the same class is `.name`."""
    above: dict[str, tuple[Site, str]] = {}
    for site in sites:
        name = short(site.caller)
        if site.path in above:
            previous, said = above[site.path]
            owner, _, member = name.rpartition(".")
            if site.caller == previous.caller:
                name = said if site.line == previous.line else ""
            elif owner and owner == short(previous.caller).rpartition(".")[0]:
                name = f".{member}"
            else:
                name = name or "<module>"
        above[site.path] = site, name
        yield replace(site, caller=f"{site.path}::{name}")


def _section(site: Site) -> str:
    depth = f"depth {site.depth}" if site.depth and site.depth > 1 else ""
    return joined(depth, site.confidence, (site.reason or "").replace("_", " "))


def symbol_line(symbol: Symbol) -> str:
    """`12-30 Order: def total(self)`. The signature holds the name, so only what encloses it is added."""
    lines = str(symbol.line) if symbol.end_line <= symbol.line else f"{symbol.line}-{symbol.end_line}"
    name, signature = short(symbol.id), one_line(symbol.signature)
    if symbol.name in signature:
        name = name.removesuffix(symbol.name).removesuffix(".") if name.endswith(symbol.name) else name
    described = f"{name}: {signature}" if name and signature else signature or f"{symbol.kind} {name}".rstrip()
    return f"{lines} {described}{history(symbol)}"


def symbol_rows(symbols: Iterable[SymbolT], line: Callable[[SymbolT], str] = symbol_line) -> Iterator[str]:
    return by_file(symbols, lambda symbol: symbol.path, line)


def choice_line(symbol: Symbol) -> str:
    """A candidate or suggestion, with the whole id to ask again by."""
    return f"  {symbol.id}  {one_line(symbol.signature) or symbol.kind}"


def route_line(route: Route) -> str:
    doubt = " (possible)" * (route.confidence == "possible")
    return f"{route.method} {route.pattern}  {route.path}:{route.line}{doubt}"


def plain_rows(rows: Sequence[object]) -> Iterator[str]:
    """Rows of any kind, for a verb with no view of its own."""
    yield from site_rows(row for row in rows if isinstance(row, Site))
    yield from symbol_rows(row for row in rows if isinstance(row, Symbol))
    for row in rows:
        if not isinstance(row, Site | Symbol):
            values = astuple(row) if isinstance(row, Struct) else (row,)
            yield "  " + " ".join(str(value) for value in values if value)
