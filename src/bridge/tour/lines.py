"""The lines of a symbol that matter to a task, for when there is no room for all of it."""

from bridge.index.document import Entity
from bridge.search.ranking import Scorer
from bridge.search.words import words_of
from bridge.tour.candidates import Candidate

_MOST_WORDY = 12
_LONGEST_STATEMENT = 4
_LONGEST_READ = 1500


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
    opened = 0
    for number in range(first, min(first + _LONGEST_STATEMENT, entity.declaration.end_line + 1)):
        line = entity.document.line(number)
        if (opened := opened + line.count("(") - line.count(")")) <= 0:
            return range(first, number + 1)
    return range(first, first + 1)
