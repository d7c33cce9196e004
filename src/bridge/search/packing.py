"""Fits symbols into a budget: the best in full, the next as signatures, and the calls between them."""

from collections.abc import Sequence
from typing import NamedTuple

from bridge.graph.neighbours import Link
from bridge.index.document import Entity
from bridge.model.discovery import ContextRole, ContextSymbol, Arrow
from bridge.model.tokens import estimate

_SIGNATURES_SHARE = 0.17
_EDGES_SHARE = 0.06
_LARGEST_SHARE = 0.45
_EXCERPT_SHARE = 0.15
_LEAST_EXCERPT_LINES = 3
_SMALL_TYPE_LINES = 30
_HEAD_LINES = 15
_LINES_AROUND = 5
_ROW_TOKENS = 14
_CUT_TOKENS = 20
_SIGNATURE_CHARACTERS = 140


class Candidate(NamedTuple):
    entity: Entity
    role: ContextRole
    worth: float
    """How likely it is that the task is about it, from 0 to 1."""
    line: int = 0
    """The line that matters most, if that is known."""


class _Source(NamedTuple):
    first: int
    last: int
    tokens: float


def fitting(candidates: Sequence[Candidate], room: float) -> Sequence[Candidate]:
    """As many of the first as leave most of the room for source."""
    for count in range(2, len(candidates) + 1):
        if _signature_tokens(candidates[:count]) > room * _SIGNATURES_SHARE:
            return candidates[: count - 1]
    return candidates


def packed(
    candidates: Sequence[Candidate], links: Sequence[Link], room: float
) -> tuple[tuple[ContextSymbol, ...], tuple[Arrow, ...]]:
    edges: list[Arrow] = []
    left = room - _signature_tokens(candidates)
    for_edges = min(left, room * _EDGES_SHARE)
    for link in links:
        names = f"{link.caller.declaration.qualified or link.caller.path} -> {link.callee.declaration.qualified}"
        if (tokens := estimate(f"  {names} ({link.confidence})\n")) <= for_edges:
            left, for_edges = left - tokens, for_edges - tokens
            edges.append(Arrow(caller=link.caller.id, callee=link.callee.id, confidence=link.confidence))
    sources = _sources(candidates, left)
    return tuple(_row(one, sources.get(one)) for one in candidates), tuple(edges)


def _signature_tokens(candidates: Sequence[Candidate]) -> float:
    paths = {one.entity.path for one in candidates}
    rows = (f"{one.entity.qualifier} {_signature(one)}" for one in candidates)
    return sum(estimate(f"{path}\n") for path in paths) + sum(_ROW_TOKENS + estimate(row) for row in rows)


def _signature(candidate: Candidate) -> str:
    declaration = candidate.entity.declaration
    signature = declaration.signature[:_SIGNATURE_CHARACTERS]
    return signature if declaration.name in signature else f"{declaration.name} {signature}"


def _sources(candidates: Sequence[Candidate], room: float) -> dict[Candidate, _Source]:
    """What the task names and the best match come first, in part if need be. Then, the most worth for each token."""
    whole = {one: _source(one, *_wanted_lines(one)) for one in candidates}
    leading = [one for one in candidates if one.role == "named" or one is candidates[0]]
    rest = sorted(
        (one for one in candidates if one not in leading), key=lambda one: (whole[one].tokens + 100) / one.worth
    )
    largest = room * (1 if len(candidates) == 1 or _is_subject(candidates) else _LARGEST_SHARE)
    chosen: dict[Candidate, _Source] = {}
    left = room

    def is_free(one: Candidate) -> bool:
        return not any(other != one and _overlap(one, whole[one], other, taken) for other, taken in chosen.items())

    for one in leading + rest:
        source: _Source | None = whole[one]
        if not is_free(one):
            continue
        if whole[one].tokens > min(left, largest):
            share = left if largest == room else min(left, room * _EXCERPT_SHARE)
            source = _excerpt(one, whole[one], share) if one in leading else None
        if source:
            chosen[one] = source
            left -= source.tokens
    # What is left goes to the first symbol that is not whole.
    wanting = (one for one in leading + rest if chosen.get(one) != whole[one] and is_free(one))
    if one := next(wanting, None):
        left += chosen[one].tokens if one in chosen else 0
        if source := whole[one] if whole[one].tokens <= left else _excerpt(one, whole[one], left):
            chosen[one] = source
    return chosen


def _is_subject(candidates: Sequence[Candidate]) -> bool:
    """The question is about the first symbol, and the others are only its neighbours."""
    return all(one.role not in ("named", "match") for one in candidates[1:])


def _overlap(one: Candidate, own: _Source, other: Candidate, theirs: _Source) -> bool:
    return one.entity.path == other.entity.path and own.first <= theirs.last and theirs.first <= own.last


def _lines(entity: Entity) -> tuple[int, int]:
    return entity.document.line_of(entity.part.start), entity.declaration.end_line


def _wanted_lines(candidate: Candidate) -> tuple[int, int]:
    """All of a function. Of a large class or a file, its head or the lines that are pointed at."""
    entity = candidate.entity
    first, last = _lines(entity)
    if entity.is_callable or entity.kind == "property" or last - first < _SMALL_TYPE_LINES:
        return first, last
    if candidate.line:
        return max(candidate.line - _LINES_AROUND, first), min(candidate.line + _LINES_AROUND, last)
    members = (one for one in entity.document.entities() if one.is_callable and entity.holds(one.part.start))
    head_end = min((_lines(member)[0] - 1 for member in members), default=last)
    return first, max(min(head_end, first + _HEAD_LINES), first)


def _line_tokens(entity: Entity, line: int) -> float:
    return estimate(f"{line} {entity.document.line(line)}".rstrip() + "\n")


def _source(candidate: Candidate, first: int, last: int) -> _Source:
    """Its cost is what it adds to the symbol's row, where the name then stands for the signature."""
    entity = candidate.entity
    tokens = sum(_line_tokens(entity, line) for line in range(first, last + 1))
    tokens += estimate(f" {entity.name}") - estimate(_signature(candidate))
    return _Source(first, last, max(tokens, 0) + (_CUT_TOKENS if (first, last) != _lines(entity) else 0))


def _excerpt(candidate: Candidate, whole: _Source, room: float) -> _Source | None:
    """The lines nearest to the one that matters most, else the first."""
    centre = candidate.line or whole.first
    taken: list[int] = []
    room -= _CUT_TOKENS
    for line in sorted(range(whole.first, whole.last + 1), key=lambda line: abs(line - centre)):
        if (room := room - _line_tokens(candidate.entity, line)) < 0:
            break
        taken.append(line)
    return _source(candidate, min(taken), max(taken)) if len(taken) >= _LEAST_EXCERPT_LINES else None


def _row(candidate: Candidate, source: _Source | None) -> ContextSymbol:
    entity = candidate.entity
    first, last = _lines(entity)
    return entity.row(
        ContextSymbol,
        role=candidate.role,
        source=entity.document.lines(source.first, source.last) if source else "",
        first_line=source.first if source else first,
        cut_lines=last - first + 1 - (source.last - source.first + 1 if source else 0),
    )
