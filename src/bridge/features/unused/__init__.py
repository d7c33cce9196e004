"""`unused`: what nothing reaches, and what only tests do."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from bridge.base.errors import UsageError
from bridge.base.records import Answer, Confidence
from bridge.base.results.upkeep import UnusedResult, UnusedSymbol
from bridge.base.verbs import Unused, listed
from bridge.features.common.arrange import arrange
from bridge.features.common.history.base import read_base
from bridge.features.common.query import Query
from bridge.features.unused.liveness import Liveness
from bridge.features.unused.ran import files_that_were_read
from bridge.features.unused.survey import Survey
from bridge.features.unused.templates import dead_templates
from bridge.index.document import Entity
from bridge.semantics.pacing import paced
from bridge.semantics.scope import named_scope

_Rows = list[UnusedSymbol]


async def unused(query: Query, verb: Unused) -> Answer[UnusedResult]:
    if verb.tests == "only":
        raise UsageError("unused does not judge test code; leave out --tests, and see only_tests in the answer")
    place = named_scope(query.snapshot, listed(verb.paths))

    def is_wanted(one: Entity) -> bool:
        return place.admits_path(one.path) and query.scope.admits_path(one.path)

    dead, tested, checked = await _rows(query, is_wanted)
    if verb.diff:
        dead, tested = await _newly(query, "HEAD" if verb.diff is True else verb.diff, is_wanted, dead, tested)
    for rows in (dead, tested):
        rows.sort(key=lambda row: (row.confidence == "possible", row.path, row.line))
    symbols, only_tests = await arrange(query.git, verb, [dead, tested])
    result = UnusedResult(
        query=" ".join(listed(verb.paths)) or ".",
        symbols=symbols.rows,
        total=len(symbols.every),
        counts=dict(Counter[Confidence](row.confidence for row in symbols.every)),
        only_tests=only_tests.rows,
        only_tests_total=len(only_tests.every),
        checked=checked,
    )
    return query.answer([result])


async def _newly(
    query: Query, which: str, is_wanted: Callable[[Entity], bool], dead: _Rows, tested: _Rows
) -> tuple[_Rows, _Rows]:
    """Without those that were as unused before the change."""
    if not (base := await query.git.run(partial(read_base, query.snapshot, query.git.history, which))):
        return [], []
    earlier = query.earlier(base)
    old_dead, old_tested, _ = await _rows(earlier, is_wanted)
    query.caveats.take(earlier.caveats)
    moved = {old: new for old, new in (*base.sources, *base.pages) if old and new}

    def ids(rows: _Rows) -> set[str]:
        return {moved.get(row.path, row.path) + row.id.removeprefix(row.path) for row in rows}

    was_dead, was_tested = ids(old_dead), ids(old_tested)
    return [row for row in dead if row.id not in was_dead], [
        row for row in tested if row.id not in was_dead | was_tested
    ]


async def _rows(query: Query, is_wanted: Callable[[Entity], bool]) -> tuple[_Rows, _Rows, int]:
    """What nothing reaches, what only tests do, and how many symbols were judged."""
    survey = Survey(query.reader, query.graph, query.hierarchy)
    recording = await query.recording()
    reach = await survey.run(is_wanted, recording)
    judged = [one for one in survey.symbols.values() if is_wanted(one)]
    # What a file that was not read, or a server that failed, would have shown is not known.
    doubt = "the answer has gaps" if any(query.caveats.gaps()) else ""
    # This hides rows, and casts no doubt on those that are listed.
    if survey.untold:
        detail = f"{survey.untold} symbols were not told from their namesakes, and count as used"
        query.caveats.gap("too_wide", detail, "name a folder")
    users = await _dead_users(survey, reach)
    dead: _Rows = []
    tested: _Rows = []
    async for one in paced(judged):
        if reach.is_live(one.id) or one.id in survey.implied:
            continue
        if reason := reach.doubts.get(one.id) or doubt:
            row = one.row(UnusedSymbol, confidence="possible", reason=reason)
        else:
            user = users.get(one.id) if one.id not in reach.by else None
            row = one.row(UnusedSymbol, confidence="resolved", reason=f"only {user} uses it" if user else "")
        (tested if one.id in reach.tested else dead).append(row)
    templates = await dead_templates(query.reader, query.graph, reach, survey.symbols, is_wanted)
    for path in files_that_were_read(recording).intersection(one.path for one in templates):
        del templates[query.reader.document(path).module]
    for one, own in templates.items():
        reason = own or doubt
        dead.append(one.row(UnusedSymbol, confidence="possible" if reason else "resolved", reason=reason))
    return dead, tested, len(judged)


async def _dead_users(survey: Survey, reach: Liveness) -> dict[object, str]:
    """For each symbol that dead code names: that code, in words."""
    web, users = survey.web, dict[object, list[str]]()
    async for one in paced(one for one in survey.symbols.values() if one.id not in reach.by):
        for used in {each for node in web.uses.get(one.id, ()) for each in web.named.get(node, [node])} - {one.id}:
            users.setdefault(used, []).append(one.declaration.qualified)
    return {used: f"dead code ({', '.join(names[:2])}{', …' * bool(names[2:])})" for used, names in users.items()}
