"""Cuts the sources that `show` gives: small ones stay whole, and what they leave is split evenly among the rest."""

from collections.abc import Sequence

from msgspec.structs import replace

from bridge.base.results.symbols import ShowResult

_CHARACTERS_PER_TOKEN = 3.3
_HEADING_CHARACTERS = 200
_NUMBER_CHARACTERS = 6


def shortened(results: Sequence[ShowResult], budget: int) -> Sequence[ShowResult]:
    if not budget:
        return results
    lines = {result.symbol.id: result.source.split("\n") for result in results if result.symbol}
    sizes = {symbol: sum(len(line) + _NUMBER_CHARACTERS for line in own) for symbol, own in lines.items()}
    left = budget * _CHARACTERS_PER_TOKEN - _HEADING_CHARACTERS * len(sizes)
    kept: dict[str, list[str]] = {}
    for symbol in sorted(sizes, key=sizes.__getitem__):
        share = min(sizes[symbol], left / (len(sizes) - len(kept)))
        kept[symbol] = _leading(lines[symbol], share)
        left -= share
    return [
        replace(one, source="\n".join(kept[one.symbol.id]), cut_lines=one.total - len(kept[one.symbol.id]))
        if one.symbol
        else one
        for one in results
    ]


def _leading(lines: list[str], characters: float) -> list[str]:
    for count, line in enumerate(lines):
        characters -= len(line) + _NUMBER_CHARACTERS
        if characters < 0:
            return lines[:count]
    return lines
