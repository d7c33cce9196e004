"""Fits symbols into a budget: the best in full or in their key lines, the next by name, and the calls between them."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from bridge.base.errors import UsageError
from bridge.base.records import Answer
from bridge.base.results.discovery import Arrow, ContextResult, ContextSymbol
from bridge.base.tokens import estimate
from bridge.base.verbs import Context
from bridge.front.packing.excerpts import KeptLines, SymbolLines, signature_of
from bridge.front.text.context import calls_laid_out, edge_line, in_call_order, path_titles, step_headings
from bridge.front.text.rows import short

_NAMES_SHARE = 0.17
_NAMES_SHARE_WITH_PATHS = 0.34
_EDGES_SHARE = 0.06
_EDGES_SHARE_WITH_PATHS = 0.02
_LARGEST_SHARE = 0.24
_LEAST_LARGEST = 110
_BRIEF_SHARE = 0.03
_LEAST_BRIEF_TOKENS = 80
_LEADING_SHARE = 0.1
_STEEPNESS = 3
_LEAST_FOR_EXCERPT = 0.25
_WORTH_OF_EXCERPT = 0.6
_READING_TOKENS = 100
"""What it costs a reader to turn to another symbol, however short."""
_PAGE_TOKENS = 60
_HEADING_CHARACTERS = 140
_ROW_TOKENS = 14


def packed(result: ContextResult, answer: Answer[Any], verb: Context) -> ContextResult:
    """The engine gives each symbol with all the lines that are worth reading."""
    if result.status != "ok":
        return result
    room = _room(result, answer, verb)
    has_paths = any(one.place for one in result.symbols)
    symbols = _fitting(result.symbols, room * (_NAMES_SHARE_WITH_PATHS if has_paths else _NAMES_SHARE))
    left = room - _name_tokens(symbols)
    for_edges = min(left, room * (_EDGES_SHARE_WITH_PATHS if has_paths else _EDGES_SHARE))
    edges, spent = _edges(result.edges, symbols, for_edges)
    # Who asks about one symbol wants all of it.
    largest = math.inf if result.symbol or not verb.budget else max(verb.budget * _LARGEST_SHARE, _LEAST_LARGEST)
    rows = _Sharing(symbols, left - spent, largest).rows()
    steps = [symbol for symbol, _ in in_call_order(rows)]
    others = [one for one in rows if not one.place]
    return replace(result, symbols=(*steps, *others) if rows and rows[0].place else (*others, *steps), edges=edges)


def _room(result: ContextResult, answer: Answer[Any], verb: Context) -> float:
    """The tokens that the first line, the gaps and the notes leave."""
    if not verb.budget:
        return math.inf
    subject = result.symbol.id if result.symbol else verb.task[:_HEADING_CHARACTERS]
    gaps = (f"gap: {gap.language}: {gap.detail}; fix: {gap.fix}" for gap in answer.gaps)
    taken = _PAGE_TOKENS + estimate("\n".join([subject, answer.root, *gaps, *(f"note: {n}" for n in answer.notes)]))
    if verb.budget < (least := math.ceil(taken) + _PAGE_TOKENS):
        raise UsageError(f"a budget of {verb.budget} tokens is too small for this answer; give at least {least}")
    return verb.budget - taken


def _fitting(symbols: Sequence[ContextSymbol], room: float) -> Sequence[ContextSymbol]:
    for count in range(2, len(symbols) + 1) if room < math.inf else ():
        if _name_tokens(symbols[:count]) > room:
            return symbols[: count - 1]
    return symbols


def _name_tokens(symbols: Sequence[ContextSymbol]) -> float:
    steps, others = in_call_order(symbols), [one for one in symbols if not one.place]
    lines = [*step_headings(steps), *path_titles(steps).values(), *{one.path for one in others}]
    rows = (f"{short(one.id).rpartition('.')[0]} {signature_of(one)}" for one in others)
    return sum(estimate(f"{line}\n") for line in lines) + sum(_ROW_TOKENS + estimate(row) for row in rows)


def _edges(edges: Sequence[Arrow], symbols: Sequence[ContextSymbol], room: float) -> tuple[tuple[Arrow, ...], float]:
    """With the tokens that they take."""
    shown, laid_out = {one.id for one in symbols}, calls_laid_out(symbols)
    kept: list[Arrow] = []
    spent = 0.0
    for edge in (edge for edge in edges if edge.caller in shown and edge.callee in shown):
        tokens = 0 if (edge.caller, edge.callee) in laid_out else estimate(f"{edge_line(edge)}\n")
        if spent + tokens <= room:
            spent += tokens
            kept.append(edge)
    return tuple(kept), spent


class _Sharing:
    """Shares the room for source. Each symbol's selection only ever grows."""

    def __init__(self, symbols: Sequence[ContextSymbol], room: float, largest: float) -> None:
        self._all = [SymbolLines(one) for one in symbols]
        self._room = self._left = room
        self._largest = largest
        self._chosen: dict[SymbolLines, KeptLines] = {}

    def rows(self) -> list[ContextSymbol]:
        leading = [one for one in self._all if one.symbol.role == "named" or one is self._all[0]]
        brief = max(self._room * _BRIEF_SHARE, _LEAST_BRIEF_TOKENS)
        for one in leading:
            is_main = len(leading) == 1 and one.symbol.role != "match"
            share = self._left if is_main else self._room * _LEADING_SHARE
            self._grow(one, one.within(min(self._left, self._largest, max(share, self._if_short(one)))))
        for one in (one for one in self._all if one.symbol.role in ("entry", "client")):
            self._grow(one, one.within(min(brief, self._largest), only_key=True))
        for _, one, selection in sorted(self._offers(brief), key=lambda offer: offer[0]):
            self._grow(one, selection)
        # What is left goes to the first symbols that are not whole.
        for one in sorted(self._all, key=lambda one: (one not in leading, -one.symbol.worth)):
            self._grow(one, one.within(min(self._left + self._of(one).tokens, self._largest)))
        return [one.row(self._of(one)) for one in self._all]

    def _if_short(self, one: SymbolLines) -> float:
        return one.whole.tokens if one.whole.tokens <= min(self._largest, self._left / 2) else 0

    def _offers(self, brief: float) -> Iterator[tuple[float, SymbolLines, KeptLines]]:
        """Each with its price for what it is worth. A few steps that can be read beat scraps of many."""
        for one in self._all:
            worth, whole = one.symbol.worth ** (_STEEPNESS if one.symbol.place else 1), one.whole
            if one.symbol.place and worth >= _LEAST_FOR_EXCERPT and whole.tokens > 2 * brief:
                part = one.within(min(2 * brief, self._largest), only_key=True)
                yield (part.tokens + _READING_TOKENS) / (worth * _WORTH_OF_EXCERPT), one, part
                worth *= 1 - _WORTH_OF_EXCERPT
            if whole.tokens <= self._largest:
                yield (whole.tokens + _READING_TOKENS) / worth, one, whole

    def _of(self, one: SymbolLines) -> KeptLines:
        return self._chosen.get(one, KeptLines())

    def _grow(self, one: SymbolLines, selection: KeptLines) -> None:
        more = selection.tokens - self._of(one).tokens
        is_taken = any(
            other is not one and other.symbol.path == one.symbol.path and taken.numbers & selection.numbers
            for other, taken in self._chosen.items()
        )
        if len(selection.numbers) > len(self._of(one).numbers) and more <= self._left and not is_taken:
            self._chosen[one] = selection
            self._left -= more if self._left < math.inf else 0
