"""`signature`: the patch that changes a function's parameters, its family's, and the calls."""

import re
from collections.abc import Sequence

from bridge.base.errors import UsageError
from bridge.base.facts import Part
from bridge.base.records import Answer, Unseen
from bridge.base.results.changes import PatchResult
from bridge.base.verbs import Signature, listed
from bridge.features.common.query import Query
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.family import check_source, declarations_of, family_of, shared_sites
from bridge.features.common.refactoring.imports import EveryImport
from bridge.features.common.refactoring.outcome import PatchOutcome
from bridge.features.common.refactoring.trial import try_draft
from bridge.features.signature.calls import edit_call, still_fits
from bridge.features.signature.heads import Head, heads_of
from bridge.features.signature.parameters import edit_head
from bridge.features.signature.wishes import Wishes, wishes_of
from bridge.graph.edges import Edge
from bridge.graph.relations import OCCURS
from bridge.graph.unexplained import unexplained
from bridge.index.document import Document, Entity
from bridge.languages.frameworks import habits_of
from bridge.languages.layout import Extent
from bridge.semantics.binding.decorators import registering, reshaping
from bridge.semantics.binding.judge import MISMATCHED
from bridge.semantics.pacing import paced
from bridge.semantics.scope import Scope
from bridge.semantics.texts import text_files, texts_holding

_RUNS_EXAMPLES = re.compile(rb"--doctest-|ext\.doctest|-m doctest|(?:import|from) (?:doctest|sybil)")


async def signature(query: Query, verb: Signature) -> Answer[PatchResult]:
    reader, draft = query.reader, Draft(query.reader)
    one, *others = await query.selection.select(verb.symbol)
    if others:
        raise UsageError(f"{verb.symbol} matches several symbols; change one at a time")
    if not one.entity:
        return query.answer([one.result(PatchResult)])
    target = _function(one.entity)
    family = await family_of(reader, query.hierarchy, query.overrides, target)
    check_source(reader, target, family)
    heads = {each: heads_of(draft, each) for each in declarations_of(query.snapshot, query.hierarchy, family)}
    if not heads[target]:
        raise UsageError(
            f"the parameters of {target.id} cannot be read; signature knows Python, JavaScript, TypeScript, Go and Java"
        )
    wishes = wishes_of(verb, heads[target][0])
    for each, own in heads.items():
        if not own:
            draft.breaks(each.path, each.part.offset, f"must change with {target.id}, and has no parameters of its own")
        for head in own:
            edit_head(draft, head, wishes)
    scope = Scope(query.snapshot, listed(verb.within), listed(verb.exclude), verb.tests)
    found = await query.graph.incoming(family, OCCURS, unseen=True)
    edited, left = await _edit_calls(draft, [use for own in found.values() for use in own.edges], heads, wishes, scope)
    for use in await shared_sites(reader, query.graph, family, edited):
        draft.breaks(*use.written.key, f"also calls {use.target.id}, which keeps its parameters")
    doubted = await _report_left(query, draft, left, heads, wishes, is_passed=bool(edited))
    for member, own in found.items():
        _report_unseen(query, draft, member, own.unseen, wishes)
        for mark in reshaping(reader, member) if edited or wishes.binds_callers else ():
            draft.breaks(member.path, member.part.offset, f"gets its arguments from @{mark}, which may change them")
    _drop_imports(draft)
    outcome = await PatchOutcome.of(query, draft)
    if garbled := outcome.garbled():
        raise UsageError(
            f"{garbled[0]} would not parse with that; give each parameter and argument as it is written in code"
        )
    paths = (use.written.document.path for own in found.values() for use in own.edges if use.kind in ("call", "read"))
    await try_draft(draft, query.servers, paths, [*wishes.renamed, *wishes.renamed.values()])
    unsure = [use.row() for use in (*(use for use in edited if use.through == "sole"), *doubted)]
    also = ", ".join(member.id for member in family[1:])
    result = one.result(PatchResult, also and f"also changed, as they must match: {also}", unsure=tuple(unsure))
    return await outcome.answer(verb, result, family)


def _drop_imports(draft: Draft) -> None:
    """Those that only a dropped parameter or argument used."""
    imports = EveryImport(draft)
    for path in draft.paths:
        layout = draft.layout(path)
        gone = [one for own in draft.splices(path) for one in layout.names_in(Extent(own.start, own.end))]
        kept = " ".join(one.text for one in draft.splices(path))
        imports[path].drop_unused(one.name for one in gone if one.name not in kept)
    imports.write()


def _function(selected: Entity) -> Entity:
    """A class stands for its own constructor."""
    own = [one for one in selected.document.members(selected.declaration.qualified) if one.kind == "constructor"]
    if selected.is_type and len(own) == 1:
        return own[0]
    if not selected.is_callable:
        choice = f"; choose one of {', '.join(one.id for one in own)}" if own else ""
        raise UsageError(f"{selected.id} is a {selected.kind}, not a function{choice}")
    return selected


async def _edit_calls(
    draft: Draft, uses: list[Edge], heads: dict[Entity, list[Head]], wishes: Wishes, scope: Scope
) -> tuple[list[Edge], list[Edge]]:
    """Gives the calls that were changed, and the uses that are not plain calls of it."""
    best: dict[tuple[str, int], Edge] = {}
    for use in sorted(uses, key=lambda one: (one.confidence == "possible", one.confidence != "resolved", one.is_aside)):
        best.setdefault(use.written.key, use)
    edited, left = list[Edge](), list[Edge]()
    async for use in paced(sorted(best.values(), key=lambda one: one.written.key)):
        site, own = use.written, heads[use.target]
        is_relayed = (
            site.call and site.call.open_ended and any(one.takes_anything for one in heads.get(site.caller, ()))
        )
        if (use.kind in ("import", "type", "inherit") and use.is_in_code) or use.reason == MISMATCHED or is_relayed:
            continue
        # A variable that is called may hold other functions too.
        is_named = use.through != "flow" or (site.name == use.target.name and site.receiver)
        if own and use.kind == "call" and use.confidence != "possible" and use.is_in_code and is_named and site.call:
            is_passed = scope.admits_at(site.document, site.offset)
            edited += [use] * edit_call(draft, site, own[0], wishes, is_passed=is_passed)
        else:
            left.append(use)
    return edited, left


async def _report_left(
    query: Query, draft: Draft, left: list[Edge], heads: dict[Entity, list[Head]], wishes: Wishes, *, is_passed: bool
) -> list[Edge]:
    """Gives those that a reader should look at."""
    left = [use for use in left if not _only_names_it(draft, use)]
    guesses = await unexplained(query.reader, query.binder, left)
    sure = [use for use in left if use.confidence != "possible"]
    documents = {path for path, kind in text_files(query.snapshot).items() if kind == "document"}
    examples = {use.written.key for use in (*sure, *guesses) if _is_example(use, documents)}
    unrun = examples if examples and not await _runs_examples(query, documents) else ()
    for use in (*sure, *guesses):
        site, name = use.written, use.target.name
        is_stand_in = use.kind == "write" or site.document.is_prose(site.offset)
        if is_stand_in and site.document.is_test_at(site.offset) and site.document.language:
            if is_passed and _minds_arguments(use):
                draft.breaks(*site.key, f"puts something in the place of {name} that minds its arguments")
        elif site.key not in unrun and not _is_unharmed(draft, use, heads[use.target], wishes):
            how = f"may call {name}" if use.confidence == "possible" else f"hands {name} on"
            draft.breaks(*site.key, f"{how}, and is not in the patch")
    return [use for use in (*sure, *guesses) if wishes.binds_callers or use.kind == "call"]


def _is_example(use: Edge, documents: set[str]) -> bool:
    site = use.written
    is_prompted = site.document.line(site.place.line).lstrip().startswith((">>> ", "... "))
    return site.document.path in documents or (is_prompted and site.document.is_prose(site.offset))


async def _runs_examples(query: Query, documents: set[str]) -> bool:
    """Whether anything is set to run the code in the documentation. Where not, it is only listed."""
    words, snapshot = ("doctest", "sybil"), query.snapshot
    settings = await texts_holding(query.reader, text_files(snapshot).keys() - documents, words)
    code = (query.reader.document(path) for word in words for path in snapshot.holding(word))
    return any(_RUNS_EXAMPLES.search(one.data) for one in (*settings, *code))


def _is_unharmed(draft: Draft, use: Edge, heads: list[Head], wishes: Wishes) -> bool:
    site = use.written
    if site.call and use.is_in_code and heads:
        return still_fits(draft, site, heads[0], wishes)
    if not wishes.only_renames:
        return not wishes.binds_callers
    if not use.is_in_code:
        names = "|".join(map(re.escape, wishes.renamed)).encode()
        return not (wishes.binds_callers and re.search(rb"\b(?:%b)[\"']?\s*[=:]" % names, site.document.data))
    # Whoever is handed it calls it by position, unless it is told the names too.
    around = site.caller.part
    return not (wishes.binds_callers and any(_has_key(draft, site.document, name, around) for name in wishes.renamed))


def _has_key(draft: Draft, document: Document, name: str, part: Part) -> bool:
    layout = draft.layout(document.path)
    places = document.offsets_between(name, part.start, part.end)
    return any(layout.starting("keyword", at) or document.prose_kind(at) == "string" for at in places)


def _report_unseen(query: Query, draft: Draft, member: Entity, ways: Sequence[Unseen], wishes: Wishes) -> None:
    """A framework that is given a function may read its parameters' names. Others call it by position."""
    is_given = any(registering(draft.reader, member)) or member.is_fixture or member.is_test_case
    is_given = is_given or bool(member.is_member and query.callbacks.base_declaring(member, guess=False))
    for way in ways if wishes.binds_callers else ():
        if not wishes.only_renames or is_given or way.reason == "entry_point":
            draft.breaks(member.path, member.part.offset, f"is also called where no patch reaches: {way.detail}")


def _only_names_it(draft: Draft, use: Edge) -> bool:
    """In a list of exports, or to read a member of the function itself."""
    site = use.written
    if not site.document.language:
        return False
    is_listed = draft.layout(site.document.path).covers("export_list", site.offset)
    is_default = re.search(
        rb"(?:export default|module\.exports\s*=)\s*$", site.document.data[max(site.offset - 30, 0) : site.offset]
    )
    return is_listed or bool(is_default) or site.document.data.startswith(b".__", site.offset + len(site.name.encode()))


def _minds_arguments(use: Edge) -> bool:
    """Whether a test's stand-in has parameters of its own, or its calls are compared."""
    site, habits = use.written, habits_of(use.written.document.language)
    part = site.caller.part
    text = site.document.text(
        *((part.start, part.end) if not site.caller.is_file else site.document.line_span(site.place.line))
    )
    rest = site.document.text(site.offset, site.taker.closes) if site.taker else ""
    return use.kind == "write" or bool(re.search(habits.compares_calls, text) or re.search(habits.gives_stand_in, rest))
