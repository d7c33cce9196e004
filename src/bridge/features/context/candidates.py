"""A symbol that `context` may show, and its row."""

from collections.abc import Iterable
from typing import NamedTuple

from bridge.base.results.discovery import ContextRole, ContextSymbol, PathPlace
from bridge.features.common.search.ranking import Scorer
from bridge.features.common.search.words import words_of
from bridge.graph.edges import Edge
from bridge.index.document import Entity

_SMALL_TYPE_LINES = 30
_HEAD_LINES = 15
_LINES_AROUND = 5

_MOST_WORDY = 12
_LONGEST_STATEMENT = 4
_LONGEST_READ = 1500


class Candidate(NamedTuple):
    entity: Entity
    role: ContextRole
    worth: float
    """How likely it is that the task is about it, from 0 to 1."""
    line: int = 0
    """The line that matters most, if that is known."""
    calls: tuple[Edge, ...] = ()
    """Those that the path goes on by, the most important first."""
    place: PathPlace | None = None

    def row(self, key_lines: tuple[int, ...]) -> ContextSymbol:
        """The front packs these into the budget."""
        entity, (first, last) = self.entity, self._wanted_lines()
        start, end = _lines(entity)
        return entity.row(
            ContextSymbol,
            role=self.role,
            source=entity.document.lines(first, last),
            first_line=first,
            cut_lines=end - start - (last - first),
            place=self.place,
            worth=self.worth,
            focus=self.line,
            key_lines=tuple(number for number in key_lines if first <= number <= last),
        )

    def _wanted_lines(self) -> tuple[int, int]:
        """All of a function. Of a large class or a file, its head or the lines that are pointed at."""
        entity = self.entity
        first, last = _lines(entity)
        is_code = entity.is_callable or entity.kind == "property" or (self.role == "entry" and not entity.is_type)
        if is_code or last - first < _SMALL_TYPE_LINES:
            return first, last
        if self.line:
            return max(self.line - _LINES_AROUND, first), min(self.line + _LINES_AROUND, last)
        members = (one for one in entity.document.entities() if one.is_callable and entity.holds(one.part.start))
        head_end = min((_lines(member)[0] - 1 for member in members), default=last)
        return first, max(min(head_end, first + _HEAD_LINES), first)


def distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    first: dict[Entity, Candidate] = {}
    for one in candidates:
        first.setdefault(one.entity, one)
    return list(first.values())


def _lines(entity: Entity) -> tuple[int, int]:
    return entity.document.line_of(entity.part.start), entity.declaration.end_line


def key_lines(candidate: Candidate, scorer: Scorer | None) -> tuple[int, ...]:
    """The line that is pointed at. Else its head, the calls that the path goes on by, and the task's words."""
    entity = candidate.entity
    document, declaration = entity.document, entity.declaration
    if candidate.line or not scorer:
        return tuple(_statement(entity, candidate.line)) if candidate.line else ()
    called = [number for edge in candidate.calls for number in _statement(entity, edge.written.place.line)]
    numbers = range(declaration.line + 1, min(declaration.end_line, declaration.line + _LONGEST_READ) + 1)
    weights = {number: sum(map(scorer.rarity, set(words_of(document.line(number))))) for number in numbers}
    wordy = sorted(filter(weights.__getitem__, numbers), key=lambda number: -weights[number])[:_MOST_WORDY]
    head = [] if entity.is_file else [declaration.line]
    return tuple(dict.fromkeys([*head, *called, *wordy]))


def _statement(entity: Entity, first: int) -> range:
    """With the lines that close its brackets, if they are few."""
    document = entity.document
    ends = (document.line_of(call.closes - 1) for call in document.calls_between(*document.line_span(first)))
    last = max(ends, default=first)
    return range(first, (last if last < first + _LONGEST_STATEMENT else first) + 1)
