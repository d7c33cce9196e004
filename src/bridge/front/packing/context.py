"""Fits symbols into a budget: the best in full, the next as signatures, and the calls between them."""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from bridge.model.discovery import Arrow, ContextResult, ContextSymbol
from bridge.model.errors import UsageError
from bridge.model.records import Answer
from bridge.model.tokens import estimate
from bridge.verbs import Context

_SIGNATURES_SHARE = 0.17
_EDGES_SHARE = 0.06
_LARGEST_SHARE = 0.45
_EXCERPT_SHARE = 0.15
_LEAST_EXCERPT_LINES = 3
_PAGE_TOKENS = 60
_HEADING_CHARACTERS = 140
_ROW_TOKENS = 14
_CUT_TOKENS = 20
_SIGNATURE_CHARACTERS = 140


class _Source(NamedTuple):
    first: int
    last: int
    tokens: float


def packed(result: ContextResult, answer: Answer[Any], verb: Context) -> ContextResult:
    """The engine gives each symbol with all the lines that are worth reading."""
    if result.status != "ok":
        return result
    room = _room(result, answer, verb)
    candidates = _fitting(result.symbols, room)
    names = {one.id: _qualified(one) for one in candidates}
    edges: list[Arrow] = []
    left = room - _signature_tokens(candidates)
    for_edges = min(left, room * _EDGES_SHARE)
    for edge in (edge for edge in result.edges if edge.caller in names and edge.callee in names):
        line = f"  {names[edge.caller] or edge.caller} -> {names[edge.callee]} ({edge.confidence})\n"
        if (tokens := estimate(line)) <= for_edges:
            left, for_edges = left - tokens, for_edges - tokens
            edges.append(edge)
    sources = _sources(candidates, left)
    return replace(result, symbols=tuple(_row(one, sources.get(one)) for one in candidates), edges=tuple(edges))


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


def _fitting(candidates: Sequence[ContextSymbol], room: float) -> Sequence[ContextSymbol]:
    """As many of the first as leave most of the room for source."""
    for count in range(2, len(candidates) + 1) if room < math.inf else ():
        if _signature_tokens(candidates[:count]) > room * _SIGNATURES_SHARE:
            return candidates[: count - 1]
    return candidates


def _qualified(candidate: ContextSymbol) -> str:
    return candidate.id[len(candidate.path) + 2 :]


def _signature_tokens(candidates: Sequence[ContextSymbol]) -> float:
    paths = {one.path for one in candidates}
    rows = (f"{_qualified(one).rpartition('.')[0]} {_signature(one)}" for one in candidates)
    return sum(estimate(f"{path}\n") for path in paths) + sum(_ROW_TOKENS + estimate(row) for row in rows)


def _signature(candidate: ContextSymbol) -> str:
    signature = candidate.signature[:_SIGNATURE_CHARACTERS]
    return signature if candidate.name in signature else f"{candidate.name} {signature}"


def _sources(candidates: Sequence[ContextSymbol], room: float) -> dict[ContextSymbol, _Source]:
    """What the task names and the best match come first, in part if need be. Then, the most worth for each token."""
    whole = {one: _source(one, _lines(one)) for one in candidates}
    leading = [one for one in candidates if one.role == "named" or one is candidates[0]]
    rest = sorted(
        (one for one in candidates if one not in leading), key=lambda one: (whole[one].tokens + 100) / one.worth
    )
    largest = room * (1 if len(candidates) == 1 or _is_subject(candidates) else _LARGEST_SHARE)
    chosen: dict[ContextSymbol, _Source] = {}
    left = room

    def is_free(one: ContextSymbol) -> bool:
        return not any(other != one and _overlap(one, whole[one], other, taken) for other, taken in chosen.items())

    for one in leading + rest:
        source: _Source | None = whole[one]
        if not is_free(one):
            continue
        if whole[one].tokens > min(left, largest):
            share = left if largest == room else min(left, room * _EXCERPT_SHARE)
            source = _excerpt(one, share) if one in leading else None
        if source:
            chosen[one] = source
            left -= source.tokens
    # What is left goes to the first symbol that is not whole.
    wanting = (one for one in leading + rest if chosen.get(one) != whole[one] and is_free(one))
    if one := next(wanting, None):
        left += chosen[one].tokens if one in chosen else 0
        if source := whole[one] if whole[one].tokens <= left else _excerpt(one, left):
            chosen[one] = source
    return chosen


def _is_subject(candidates: Sequence[ContextSymbol]) -> bool:
    """The question is about the first symbol, and the others are only its neighbours."""
    return all(one.role not in ("named", "match") for one in candidates[1:])


def _overlap(one: ContextSymbol, own: _Source, other: ContextSymbol, theirs: _Source) -> bool:
    return one.path == other.path and own.first <= theirs.last and theirs.first <= own.last


def _lines(candidate: ContextSymbol) -> dict[int, str]:
    return dict(enumerate(candidate.source.split("\n"), candidate.first_line))


def _line_tokens(number: int, text: str) -> float:
    return estimate(f"{number} {text}".rstrip() + "\n")


def _source(candidate: ContextSymbol, numbers: Collection[int]) -> _Source:
    """Its cost is what it adds to the symbol's row, where the name then stands for the signature."""
    lines = _lines(candidate)
    tokens = sum(_line_tokens(number, lines[number]) for number in numbers)
    tokens += estimate(f" {candidate.name}") - estimate(_signature(candidate))
    is_cut = candidate.cut_lines or len(numbers) < len(lines)
    return _Source(min(numbers), max(numbers), max(tokens, 0) + (_CUT_TOKENS if is_cut else 0))


def _excerpt(candidate: ContextSymbol, room: float) -> _Source | None:
    """The lines nearest to the one that matters most, else the first."""
    centre, lines = candidate.focus or candidate.first_line, _lines(candidate)
    taken: list[int] = []
    room -= _CUT_TOKENS
    for number in sorted(lines, key=lambda number: abs(number - centre)):
        if (room := room - _line_tokens(number, lines[number])) < 0:
            break
        taken.append(number)
    return _source(candidate, taken) if len(taken) >= _LEAST_EXCERPT_LINES else None


def _row(candidate: ContextSymbol, source: _Source | None) -> ContextSymbol:
    lines = _lines(candidate)
    length = len(lines) + candidate.cut_lines
    kept = [lines[number] for number in range(source.first, source.last + 1)] if source else []
    first = source.first if source else candidate.end_line - length + 1
    return replace(candidate, source="\n".join(kept), first_line=first, cut_lines=length - len(kept), worth=1, focus=0)
