"""`context`: what to read for a task, or around a symbol."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from bridge.base import limits
from bridge.base.errors import UsageError
from bridge.base.records import Answer
from bridge.base.results.discovery import Arrow, ContextResult, ContextRole
from bridge.base.verbs import Context
from bridge.features.common.arrange import paged
from bridge.features.common.query import Query
from bridge.features.common.search.anchors import anchors_in
from bridge.features.common.search.catalogue import Catalogue
from bridge.features.common.search.hits import found_for
from bridge.features.common.search.question import Question, question_of
from bridge.features.common.search.ranking import Hit, Scorer
from bridge.features.common.search.upkeep import with_catalogue
from bridge.features.context.candidates import Candidate, distinct, key_lines
from bridge.features.context.paths import Paths, paths_for
from bridge.graph.edges import Edge
from bridge.graph.walks.levels import Step
from bridge.graph.walks.neighbours import callees_around, callers_around, nearest_first, surest
from bridge.index.document import Entity
from bridge.index.generated import is_produced
from bridge.semantics.pacing import paced
from bridge.semantics.selectors import Selected, entities_of

_MATCHES = 16
_MATCHES_BEFORE_NEIGHBOURS = 10
_TESTS = 3
_NEIGHBOURS = 4
_LEADS = 2
_MATCHES_BESIDE_PATHS = 6
_WORTH_BESIDE_PATHS = 0.6
_FILES_WORTH_BINDING = 60
_SELECTOR = re.compile(r"\S+(?: in \S+)?")
_MIGRATION = re.compile(r"(?:^|/)(?:migrations?|migrate|alembic)/(?:versions/|.*\d{3})", re.IGNORECASE)
_ID = re.compile(r"\S+\.\w+::\S+")


async def context(query: Query, verb: Context) -> Answer[ContextResult]:
    question = question_of(verb.task)
    selected = await _as_selector(query, verb.task.strip())
    if subjects := entities_of(selected):
        return query.answer([await _around(query, verb, selected[0], subjects)])
    if selected:
        return query.answer([selected[0].result(ContextResult)])
    found = await with_catalogue(query.reader, query.host, partial(_for_task, query, verb, question))
    guessing = (
        {edge.caller.partition("::")[0] for edge in found.edges if edge.confidence == "possible"} if found else ()
    )
    return query.answer([found or ContextResult(query=verb.task, status="pending")], guessing)


async def _as_selector(query: Query, task: str) -> list[Selected]:
    """Empty where the task is to be read as words: it names nothing, or is a plain word that several symbols bear."""
    if not _SELECTOR.fullmatch(task) or len(task) > limits.SELECTOR_CHARACTERS:
        return []
    try:
        selected = await query.selection.declared(task)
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
    whole = selected if len(subjects) == 1 else Selected(verb.task, "ok")
    return await _result(query, verb, whole, candidates, [step.edge for step in near])


def _members(subject: Entity) -> list[Entity]:
    if subject.is_callable:
        return []
    own = (one for one in subject.document.entities() if one.qualifier == subject.declaration.qualified)
    return [one for one in own if one.is_callable or one.is_type or one.kind == "property"]


async def _for_task(query: Query, verb: Context, question: Question, catalogue: Catalogue) -> ContextResult:
    anchors = [anchor for anchor in anchors_in(query.reader, question) if query.scope.admits_symbol(anchor.entity)]
    named = [Candidate(entity, "named", 1, line) for entity, line in anchors]
    found = await found_for(query.reader, query.host, catalogue, question)
    matches = _matches(query, question, catalogue, found.hits)
    # A traceback or a line says better than any entry point where to look.
    is_placed = any(one.line for one in named)
    paths = Paths([], []) if is_placed else await paths_for(query, question, found)
    tests = _alike_test(query, catalogue, found.hits)
    if paths.candidates:
        candidates, edges = _along(paths, named, matches, tests), paths.edges
    else:
        candidates, edges = await _beside(query, verb, named, matches, tests)
    selected, weak = Selected(verb.task, "ok"), found.weak and not anchors
    return await _result(query, verb, selected, candidates, edges, found.scorer, weak=weak)


def _matches(query: Query, question: Question, catalogue: Catalogue, hits: Sequence[Hit]) -> list[Candidate]:
    """Without generated code, and without migrations unless the task speaks of them."""
    is_about_migrations = "migrat" in question.words
    kept = (
        (entity, catalogue.is_test(hit.entry))
        for rank, hit in enumerate(hits, 1)
        if is_about_migrations or not _MIGRATION.search(hit.entry.path)
        if (entity := query.snapshot.entity(hit.entry.id)) and (not entity.is_file or rank == 1)
        if not is_produced(entity.document)
    )
    ranked = enumerate(islice(kept, _MATCHES), 1)
    return [Candidate(entity, "test" if is_test else "match", 1 / rank) for rank, (entity, is_test) in ranked]


def _alike_test(query: Query, catalogue: Catalogue, hits: Sequence[Hit]) -> list[Candidate]:
    alike = (query.snapshot.entity(hit.entry.id) for hit in hits if catalogue.is_test(hit.entry))
    return [Candidate(one, "test", 0.3 / _MATCHES) for one in islice((o for o in alike if o and o.is_callable), 1)]


def _along(paths: Paths, named: list[Candidate], matches: list[Candidate], tests: list[Candidate]) -> list[Candidate]:
    """What the task names comes first, and stays on its path. The best matches off the paths compete with the steps."""
    steps = {one.entity: one for one in paths.candidates}
    first = [steps.get(one.entity, one)._replace(role="named", worth=1) for one in named]
    entries = [one for one in paths.candidates if one.role == "entry"]
    if not paths.is_sure:
        best = [one for one in matches if one.role == "match"][:_LEADS]
        first += (steps.get(one.entity, one)._replace(worth=one.worth) for one in best)
    off = (one for one in matches[:_MATCHES_BESIDE_PATHS] if one.entity not in steps)
    others = [one._replace(worth=one.worth * (_WORTH_BESIDE_PATHS if paths.is_sure else 1)) for one in off]
    others += [one._replace(worth=_WORTH_BESIDE_PATHS / _MATCHES_BESIDE_PATHS) for one in tests]
    return [*first, *entries, *sorted([*paths.candidates, *others], key=lambda one: -one.worth)]


async def _beside(
    query: Query, verb: Context, named: list[Candidate], matches: list[Candidate], alike: list[Candidate]
) -> tuple[list[Candidate], list[Edge]]:
    """The best matches, with the tests and the neighbours of the first few."""
    best = [*named, *matches[:_MATCHES_BEFORE_NEIGHBOURS]]
    leads = list(dict.fromkeys(one.entity for one in best if one.entity.is_callable))[:_LEADS]
    near = await callees_around(query.reader, query.graph, leads, verb.depth)
    near += await callers_around(query.reader, query.graph, [one for one in leads if _is_rare(query, one)], verb.depth)
    known = {one.entity for one in best}
    others = [one._replace(worth=one.worth / _MATCHES) for one in _neighbours(near) if one.entity not in known]
    tests = [one for one in others if one.role == "test"][:_TESTS] or alike
    code = _in_turn(one for one in others if one.role != "test")[:_NEIGHBOURS]
    return [*best, *tests, *matches, *code], [step.edge for step in near]


def _is_rare(query: Query, entity: Entity) -> bool:
    """A few of the callers of a name that is everywhere say little about a task, and take long to bind."""
    return len(query.snapshot.holding(entity.name)) <= _FILES_WORTH_BINDING


def _neighbours(near: Iterable[Step]) -> list[Candidate]:
    def candidate(one: Step) -> Candidate:
        is_caller = one.reached == one.edge.dependent
        role: ContextRole = "test" if one.reached.is_test else "caller" if is_caller else "callee"
        doubt = (role == "test") + (one.edge.confidence == "possible")
        return Candidate(one.reached, role, 0.5 ** (one.depth + doubt), one.edge.written.place.line if is_caller else 0)

    return distinct(candidate(one) for one in nearest_first(near) if not is_produced(one.reached.document))


def _in_turn(candidates: Iterable[Candidate]) -> list[Candidate]:
    """A callee, a caller and a test take turns, so that a budget leaves some of each."""
    turns: dict[ContextRole, int] = {}
    places: dict[Candidate, int] = {}
    for one in candidates:
        places[one] = turns[one.role] = turns.get(one.role, 0) + 1
    return sorted(places, key=places.__getitem__)


async def _result(
    query: Query,
    verb: Context,
    selected: Selected,
    candidates: Sequence[Candidate],
    known: Sequence[Edge],
    scorer: Scorer | None = None,
    *,
    weak: bool = False,
) -> ContextResult:
    every = distinct(candidates)
    shown = paged(verb, every)
    places = {one.entity: place for place, one in enumerate(shown)}
    # Beside paths, the calls of a stray match are not worth starting its language's server for.
    unplaced = () if any(one.place for one in shown) else places
    calling = (one for one in unplaced if one.is_callable or one.kind == "property")
    among = (edge for own in (await query.graph.outgoing(calling, among=places)).values() for edge in own.edges)
    edges = [*known, *(edge for edge in among if edge.dependent != edge.target)]
    drawn = surest(edge for edge in edges if edge.dependent in places and edge.target in places)
    drawn.sort(key=lambda edge: (places[edge.dependent], places[edge.target]))
    return selected.result(
        ContextResult,
        symbols=tuple([one.row(key_lines(one, scorer)) async for one in paced(shown)]),
        edges=tuple(Arrow(caller=e.dependent.id, callee=e.target.id, confidence=e.confidence) for e in drawn),
        total=len(every),
        weak=weak,
    )
