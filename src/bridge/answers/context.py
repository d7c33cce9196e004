"""`context`: what to read for a task, or around a symbol."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from bridge.graph.neighbours import callees_around, callers_around, nearest_first, surest
from bridge.graph.walk import Step
from bridge.index.document import Entity
from bridge.model import limits
from bridge.model.discovery import Arrow, ContextResult, ContextRole, ContextSymbol
from bridge.model.errors import UsageError
from bridge.model.records import Answer
from bridge.query.arrange import paged
from bridge.query.query import Query
from bridge.reading.pacing import paced
from bridge.reading.selectors import Selected, entities_of, select
from bridge.search.anchors import anchors_in
from bridge.search.catalogue import Catalogue
from bridge.search.hits import found_for
from bridge.search.question import Question, question_of
from bridge.search.upkeep import with_catalogue
from bridge.verbs import Context

_SMALL_TYPE_LINES = 30
_HEAD_LINES = 15
_LINES_AROUND = 5
_MATCHES = 16
_MATCHES_BEFORE_NEIGHBOURS = 10
_TESTS = 3
_NEIGHBOURS = 4
_LEADS = 2
_FILES_WORTH_BINDING = 60
_SELECTOR = re.compile(r"\S+(?: in \S+)?")
_ID = re.compile(r"\S+\.\w+::\S+")


class Candidate(NamedTuple):
    entity: Entity
    role: ContextRole
    worth: float
    """How likely it is that the task is about it, from 0 to 1."""
    line: int = 0
    """The line that matters most, if that is known."""


async def context(query: Query, verb: Context) -> Answer[ContextResult]:
    question = question_of(verb.task)
    selected = await _as_selector(query, verb.task.strip())
    if subjects := entities_of(selected):
        return query.answer([await _around(query, verb, selected[0], subjects)])
    if selected:
        return query.answer([selected[0].result(ContextResult)])
    found = await with_catalogue(query.reader, query.host, partial(_for_task, query, verb, question))
    return query.answer([found or ContextResult(query=verb.task, status="pending")])


async def _as_selector(query: Query, task: str) -> list[Selected]:
    """Empty where the task is to be read as words: it names nothing, or is a plain word that several symbols bear."""
    if not _SELECTOR.fullmatch(task) or len(task) > limits.SELECTOR_CHARACTERS:
        return []
    try:
        selected = await select(query.reader, task)
    except UsageError:
        # What looks like a path outside the root may be a URL, such as /api/orders.
        if (os.path.isabs(task) and os.path.exists(task)) or _ID.fullmatch(task):
            raise
        return []
    match selected[0].status:
        case "ambiguous" if task.isalpha() and task.islower():
            return []
        case "not_found" if not _ID.fullmatch(task):
            return []
        case _:
            return selected


async def _around(query: Query, verb: Context, selected: Selected, subjects: list[Entity]) -> ContextResult:
    near = await callees_around(query.reader, query.graph, subjects, verb.depth) + await callers_around(
        query.reader, query.graph, subjects, verb.depth
    )
    members = [
        Candidate(one, "member", 0.7)
        for subject in subjects
        for one in _members(subject)
        if query.scope.admits_symbol(one)
    ]
    candidates = [*(Candidate(one, "named", 1) for one in subjects), *members, *_in_turn(_neighbours(near))]
    return await _result(query, verb, selected if len(subjects) == 1 else Selected(verb.task, "ok"), candidates, near)


def _members(subject: Entity) -> list[Entity]:
    if subject.is_callable:
        return []
    own = (one for one in subject.document.entities() if one.qualifier == subject.declaration.qualified)
    return [one for one in own if one.is_callable or one.is_type or one.kind == "property"]


async def _for_task(query: Query, verb: Context, question: Question, catalogue: Catalogue) -> ContextResult:
    anchors = [anchor for anchor in anchors_in(query.reader, question) if query.scope.admits_symbol(anchor.entity)]
    hits, weak, _ = await found_for(query.reader, query.host, catalogue, question)
    matches = [
        Candidate(entity, "test" if catalogue.is_test(hit.entry) else "match", 1 / rank)
        for rank, hit in enumerate(hits[:_MATCHES], 1)
        if (entity := query.snapshot.entity(hit.entry.id)) and (not entity.is_file or rank == 1)
    ]
    best = [*(Candidate(entity, "named", 1, line) for entity, line in anchors), *matches[:_MATCHES_BEFORE_NEIGHBOURS]]
    leads = list(dict.fromkeys(one.entity for one in best if one.entity.is_callable))[:_LEADS]
    near = await callees_around(query.reader, query.graph, leads, verb.depth)
    near += await callers_around(query.reader, query.graph, [one for one in leads if _is_rare(query, one)], verb.depth)
    known = {one.entity for one in best}
    others = [one._replace(worth=one.worth / _MATCHES) for one in _neighbours(near) if one.entity not in known]
    alike = (query.snapshot.entity(hit.entry.id) for hit in hits if catalogue.is_test(hit.entry))
    tests = [one for one in others if one.role == "test"][:_TESTS]
    if not tests and (test := next((one for one in alike if one and one.is_callable), None)):
        tests = [Candidate(test, "test", 0.3 / _MATCHES)]
    code = _in_turn(one for one in others if one.role != "test")[:_NEIGHBOURS]
    candidates = [*best, *tests, *matches, *code]
    return await _result(query, verb, Selected(verb.task, "ok"), candidates, near, weak=weak and not anchors)


def _is_rare(query: Query, entity: Entity) -> bool:
    """A few of the callers of a name that is everywhere say little about a task, and take long to bind."""
    return len(query.snapshot.holding(entity.name)) <= _FILES_WORTH_BINDING


def _neighbours(near: Iterable[Step]) -> list[Candidate]:
    def candidate(one: Step) -> Candidate:
        is_caller = one.reached == one.edge.dependent
        role: ContextRole = "test" if one.reached.is_test else "caller" if is_caller else "callee"
        doubt = (role == "test") + (one.edge.confidence == "possible")
        return Candidate(one.reached, role, 0.5 ** (one.depth + doubt), one.edge.written.place.line if is_caller else 0)

    return _distinct(map(candidate, nearest_first(near)))


def _in_turn(candidates: Iterable[Candidate]) -> list[Candidate]:
    """A callee, a caller and a test take turns, so that a budget leaves some of each."""
    turns: dict[ContextRole, int] = {}
    places: dict[Candidate, int] = {}
    for one in candidates:
        places[one] = turns[one.role] = turns.get(one.role, 0) + 1
    return sorted(places, key=places.__getitem__)


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    first: dict[Entity, Candidate] = {}
    for one in candidates:
        first.setdefault(one.entity, one)
    return list(first.values())


async def _result(
    query: Query,
    verb: Context,
    selected: Selected,
    candidates: Sequence[Candidate],
    near: Sequence[Step],
    *,
    weak: bool = False,
) -> ContextResult:
    every = _distinct(candidates)
    shown = paged(verb, every)
    places = {one.entity: place for place, one in enumerate(shown)}
    calling = (one for one in places if one.is_callable or one.kind == "property")
    among = (edge for own in (await query.graph.outgoing(calling, among=places)).values() for edge in own.edges)
    edges = [step.edge for step in near] + [edge for edge in among if edge.dependent != edge.target]
    drawn = surest(edge for edge in edges if edge.dependent in places and edge.target in places)
    drawn.sort(key=lambda edge: (places[edge.dependent], places[edge.target]))
    return selected.result(
        ContextResult,
        symbols=tuple([_row(one) async for one in paced(shown)]),
        edges=tuple(Arrow(caller=e.dependent.id, callee=e.target.id, confidence=e.confidence) for e in drawn),
        total=len(every),
        weak=weak,
    )


def _row(candidate: Candidate) -> ContextSymbol:
    """The front packs these into the budget."""
    entity, (first, last) = candidate.entity, _wanted_lines(candidate)
    start, end = _lines(entity)
    return entity.row(
        ContextSymbol,
        role=candidate.role,
        source=entity.document.lines(first, last),
        first_line=first,
        cut_lines=end - start - (last - first),
        worth=candidate.worth,
        focus=candidate.line,
    )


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
