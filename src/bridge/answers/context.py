"""`context`: what to read for a task, or around a symbol."""

import math
import os
import re
from collections.abc import Iterable, Sequence
from functools import partial

from bridge.query.arrange import paged
from bridge.search.anchors import anchors_in
from bridge.query.budgets import check_budget
from bridge.search.catalogue import Catalogue
from bridge.search.upkeep import with_catalogue
from bridge.graph.neighbours import (
    Link,
    Neighbour,
    callees_around,
    callers_around,
    links_among,
    nearest_first,
    surest,
)
from bridge.search.packing import Candidate, fitting, packed
from bridge.search.question import Question, question_of
from bridge.answers.search import found_for
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.reading.selectors import Selected, entities_of, select
from bridge.model import limits
from bridge.model.discovery import ContextResult, ContextRole
from bridge.model.errors import UsageError
from bridge.model.records import Answer
from bridge.model.tokens import estimate
from bridge.verbs import Context

_LEAST_BUDGET = 200
_PAGE_TOKENS = 60
_HEADING_CHARACTERS = 140
_MATCHES = 16
_MATCHES_BEFORE_NEIGHBOURS = 10
_TESTS = 3
_NEIGHBOURS = 4
_LEADS = 2
_FILES_WORTH_BINDING = 60
_SELECTOR = re.compile(r"\S+(?: in \S+)?")
_ID = re.compile(r"\S+\.\w+::\S+")


async def context(query: Query, verb: Context) -> Answer[ContextResult]:
    check_budget(verb, _LEAST_BUDGET)
    question = question_of(verb.task)
    selected = _as_selector(query, verb.task.strip())
    if subjects := entities_of(selected):
        return query.answer([await _around(query, verb, selected[0], subjects)])
    if selected:
        return query.answer([selected[0].result(ContextResult)])
    found = await with_catalogue(query, partial(_for_task, query, verb, question))
    return query.answer([found or ContextResult(query=verb.task, status="pending")])


def _as_selector(query: Query, task: str) -> list[Selected]:
    """Empty where the task is to be read as words: it names nothing, or is a plain word that several symbols bear."""
    if not _SELECTOR.fullmatch(task) or len(task) > limits.SELECTOR_CHARACTERS:
        return []
    try:
        selected = select(query, task)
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
    near = await callees_around(query, subjects, verb.depth) + await callers_around(query, subjects, verb.depth)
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
    anchors = [anchor for anchor in anchors_in(query, question) if query.scope.admits_symbol(anchor.entity)]
    hits, weak, _ = await found_for(query, catalogue, question)
    matches = [
        Candidate(entity, "test" if catalogue.is_test(hit.entry) else "match", 1 / rank)
        for rank, hit in enumerate(hits[:_MATCHES], 1)
        if (entity := query.snapshot.entity(hit.entry.id)) and (not entity.is_file or rank == 1)
    ]
    best = [*(Candidate(entity, "named", 1, line) for entity, line in anchors), *matches[:_MATCHES_BEFORE_NEIGHBOURS]]
    leads = list(dict.fromkeys(one.entity for one in best if one.entity.is_callable))[:_LEADS]
    near = await callees_around(query, leads, verb.depth)
    near += await callers_around(query, [one for one in leads if _is_rare(query, one)], verb.depth)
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


def _neighbours(near: Iterable[Neighbour]) -> list[Candidate]:
    def candidate(one: Neighbour) -> Candidate:
        role: ContextRole = "test" if one.entity.is_test else "caller" if one.is_caller else "callee"
        doubt = (role == "test") + (one.link.confidence == "possible")
        return Candidate(one.entity, role, 0.5 ** (one.depth + doubt), one.line if one.is_caller else 0)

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
    near: Sequence[Neighbour],
    *,
    weak: bool = False,
) -> ContextResult:
    every = _distinct(candidates)
    shown = fitting(paged(verb, every), _room(query, verb, selected))
    entities = {one.entity: place for place, one in enumerate(shown)}
    links = [one.link for one in near if one.link.caller in entities and one.link.callee in entities]
    links = surest(links + await links_among(query, entities, entities))

    def place(link: Link) -> tuple[int, int]:
        return entities[link.caller], entities[link.callee]

    # Binding may have added gaps and notes, which take room too.
    symbols, edges = packed(shown, sorted(links, key=place), _room(query, verb, selected))
    return selected.result(ContextResult, symbols=symbols, edges=edges, total=len(every), weak=weak)


def _room(query: Query, verb: Context, selected: Selected) -> float:
    """The tokens that the first line, the gaps and the notes leave."""
    if not verb.budget:
        return math.inf
    envelope = query.envelope()
    subject = selected.entity.id if selected.entity else verb.task[:_HEADING_CHARACTERS]
    gaps = (f"gap: {gap.language}: {gap.detail}; fix: {gap.fix}" for gap in envelope["gaps"])
    lines = [subject, envelope["root"], *gaps, *(f"note: {note}" for note in envelope["notes"])]
    taken = _PAGE_TOKENS + estimate("\n".join(lines))
    if verb.budget < (least := math.ceil(taken) + _PAGE_TOKENS):
        raise UsageError(f"a budget of {verb.budget} tokens is too small for this answer; give at least {least}")
    return verb.budget - taken
