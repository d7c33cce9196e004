"""The lines of one symbol that an answer may hold, and what they cost."""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from bridge.base.results.discovery import ContextSymbol, Excerpt
from bridge.base.tokens import estimate

_LEAST_LINES = 3
_CUT_TOKENS = 9
_SIGNATURE_CHARACTERS = 140


class KeptLines(NamedTuple):
    numbers: frozenset[int] = frozenset()
    tokens: float = 0
    """What it adds to the symbol's row."""


class SymbolLines:
    def __init__(self, symbol: ContextSymbol) -> None:
        self.symbol = symbol
        self._texts = dict(enumerate(symbol.source.split("\n"), symbol.first_line))
        self._costs = {number: estimate(f"{number} {text}".rstrip() + "\n") for number, text in self._texts.items()}
        self.whole = self._selection(self._texts)

    def within(self, room: float, *, only_key: bool = False) -> KeptLines:
        """All of it, or else its key lines and then those nearest to them. Empty if too little fits."""
        if self.whole.tokens <= room:
            return self.whole
        left = room - _CUT_TOKENS
        taken: list[int] = []
        for number in self._by_importance():
            is_key = number in self.symbol.key_lines
            if self._costs[number] <= left and (is_key or not only_key or len(taken) < _LEAST_LINES):
                left -= self._costs[number]
                taken.append(number)
            elif not is_key:
                break
        least = 1 if self.symbol.role == "entry" else _LEAST_LINES
        return self._selection(taken) if len(taken) >= least else KeptLines()

    def row(self, chosen: KeptLines) -> ContextSymbol:
        symbol, length = self.symbol, len(self._texts) + self.symbol.cut_lines
        first, *later = [*self._runs(chosen.numbers)] or [Excerpt(first_line=symbol.end_line - length + 1, source="")]
        cut = length - (first.source.count("\n") + 1 if chosen.numbers else 0)
        bare = replace(symbol, worth=1, focus=0, key_lines=())
        return replace(bare, source=first.source, first_line=first.first_line, cut_lines=cut, excerpts=tuple(later))

    def _by_importance(self) -> list[int]:
        key = self.symbol.key_lines or (self.symbol.focus or self.symbol.first_line,)
        # What follows a call is mostly what becomes of its result.
        rest = sorted(self._texts.keys() - key, key=lambda one: (min(abs(one - k - 0.25) for k in key), one))
        return [*(number for number in key if number in self._texts), *rest]

    def _runs(self, numbers: Collection[int]) -> Iterator[Excerpt]:
        for _, pairs in groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0]):
            run = [number for _, number in pairs]
            yield Excerpt(first_line=run[0], source="\n".join(self._texts[number] for number in run))

    def _selection(self, numbers: Collection[int]) -> KeptLines:
        """Off the paths, the name then stands for the signature."""
        symbol = self.symbol
        saved = 0 if symbol.place else estimate(signature_of(symbol)) - estimate(f" {symbol.name}")
        is_cut = symbol.cut_lines or len(numbers) < len(self._texts)
        tokens = max(sum(self._costs[number] for number in numbers) - saved, 0) + (_CUT_TOKENS if is_cut else 0)
        return KeptLines(frozenset(numbers), tokens)


def signature_of(symbol: ContextSymbol) -> str:
    signature = symbol.signature[:_SIGNATURE_CHARACTERS]
    return signature if symbol.name in signature else f"{symbol.name} {signature}"
