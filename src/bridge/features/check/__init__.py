"""`check`: what a change has broken, what it did to the public surface, and which tests to run."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import partial

import anyio
from msgspec.structs import replace

from bridge.base import limits
from bridge.base.records import Answer
from bridge.base.results.checking import CheckResult, SurfaceChange
from bridge.base.results.figure import ListEntry
from bridge.base.verbs import REPORT_FORMATS, Check
from bridge.features.check.comparison import Comparison, Finding, Side
from bridge.features.check.compiler import compiler_findings
from bridge.features.check.leftovers import leftover_findings
from bridge.features.check.lost_words import lost_word_findings
from bridge.features.check.migrations import migration_findings
from bridge.features.check.names import lookup_findings
from bridge.features.check.other_files import account_for_other_files
from bridge.features.check.removals import export_findings, import_findings, name_findings
from bridge.features.check.requests import route_changes
from bridge.features.check.responses import field_findings
from bridge.features.check.route_names import unread_name_findings
from bridge.features.check.rows import problems_and_doubts
from bridge.features.check.signatures import call_findings, override_findings
from bridge.features.check.surface import declaration_changes, export_changes
from bridge.features.common.arrange import paged
from bridge.features.common.history.affected import spread_from
from bridge.features.common.history.base import read_base
from bridge.features.common.history.diff import Diff, diff_of
from bridge.features.common.query import Query
from bridge.features.common.sketch import Sketch
from bridge.features.common.testing.commands import short_command
from bridge.features.common.testing.recorded import recorded_for_diff
from bridge.features.common.testing.rows import test_rows
from bridge.graph.walks.ends import unseen_on_the_way
from bridge.graph.walks.spread import Spread
from bridge.index.generated import is_bundled

# The nearest tests only, since this runs after every edit.
_EFFORT = 40
_TEST_DEPTH = 4
_LATE_SECONDS = limits.LATE_SECONDS / 2
_COMMAND_CHARACTERS = 1500


async def check(query: Query, verb: Check) -> Answer[CheckResult]:
    which = verb.diff if isinstance(verb.diff, str) and verb.diff else "HEAD"
    base = await query.git.run(partial(read_base, query.snapshot, query.git.history, which))
    if not base:
        return query.answer([CheckResult(query="check", detail="the change could not be read, so nothing was checked")])
    moved_pages = {old for old, new in base.pages if new and old != new}  # Their old names are checked as names.
    others = [path for path in base.other_files if path not in moved_pages]
    await account_for_other_files(query.reader, query.graph, query.lookups.typed, others)
    earlier = query.earlier(base)
    pairs = [
        (earlier.reader.document(old) if old else None, query.reader.document(new) if new else None)
        for old, new in base.sources
    ]
    written = [pair for pair in pairs if not all(map(is_bundled, filter(None, pair)))]
    if built := len(pairs) - len(written):
        query.caveats.note(f"built or minified files are not checked, and {built} changed")
    pairs = written
    diff = await query.git.run(partial(diff_of, query.reader, pairs)) or Diff()
    diff.other_files = base.other_files
    comparison = Comparison(_side(earlier), _side(query), base, pairs, diff)
    findings, routes, compiled = list[Finding](), list[SurfaceChange](), 0
    of_names = (
        lookup_findings,
        import_findings,
        export_findings,
        name_findings,
        field_findings,
        leftover_findings,
        lost_word_findings,
        unread_name_findings,
    )
    with _until_late(query):
        findings, compiled = await compiler_findings(comparison)
        stranded, routes = await route_changes(comparison)
        findings += stranded
        for find in (call_findings, override_findings, *of_names, migration_findings):
            findings += await find(comparison)
    surface = [*routes, *declaration_changes(comparison), *export_changes(comparison)]
    surface = [row for row in surface if query.scope.admits_path(row.path)]
    surface.sort(key=lambda row: row.change == "added")
    for gap in earlier.caveats.gaps():
        if gap not in query.caveats.gaps():
            query.caveats.add(replace(gap, detail=f"before the change, {gap.detail}"))
    problems, doubts = problems_and_doubts(comparison, findings, query.scope)
    # A report for CI is whole, and so is a page.
    listing = replace(verb, limit=0) if verb.format in (*REPORT_FORMATS, "html") else verb
    first = slice(listing.limit or None)
    result = CheckResult(
        query="check",
        base=base.label,
        problems=paged(listing, problems),
        total=len(problems),
        doubts=tuple(doubts[first]),
        surface=tuple(surface[first]),
        totals={"doubts": len(doubts), "surface": len(surface), "files": len(base.sources), "compiled": compiled},
    )
    result.totals.update({"other_files": len(base.other_files)} if base.other_files else {})
    with _until_late(query):
        if verb.tests != "exclude":
            result = await _with_tests(query, listing if verb.format == "html" else verb, diff, result)
        await query.requests.count_strays_as(earlier.requests)
    form = "text" if verb.format in REPORT_FORMATS else verb.format
    results = [result]
    if form != "text":
        results = await _sketch(query, findings, result).attached(
            query, results, form, f"what broke since {base.label}"
        )
    families = {query.snapshot.family_of(path) for path in (*diff.paths, *(one.document.path for one in findings))}
    return query.answer(
        results, {path for path in query.snapshot.entries if query.snapshot.family_of(path) in families}
    )


@contextmanager
def _until_late(query: Query) -> Generator[None]:
    """Soon after the deadline the work is left, so that there is time to give what was found."""
    with anyio.move_on_at(query.reader.deadline + _LATE_SECONDS) as scope:
        yield
    if scope.cancelled_caught:
        query.caveats.timed_out("the time ran out before all of the change was checked")


def _side(query: Query) -> Side:
    return Side(
        query.reader,
        query.servers,
        query.binder,
        query.hierarchy,
        query.relatives,
        query.callbacks,
        query.graph,
        query.requests,
        query.lookups,
    )


async def _with_tests(query: Query, verb: Check, diff: Diff, result: CheckResult) -> CheckResult:
    async def spread_of(part: Diff) -> Spread:
        spread = Spread(query.dependents, effort=_EFFORT, likeliest=True, is_sample=True)
        await spread_from(part, spread, query.graph, query.dependents, _TEST_DEPTH)
        return spread

    recording = await query.recording()
    with query.caveats.sampling() as cut:
        spread = await spread_of(diff)
        unseen = await unseen_on_the_way(spread, query.dependents)
        seen = await recorded_for_diff(recording, spread, diff, spread_of)
    every = test_rows(query.scope, spread.chains, seen)
    rows = [row for row in every if row.evidence != "ruled_out"]
    shown = rows[: verb.limit or None]
    tests = [test for row in shown if (test := query.snapshot.entity(row.id))]
    command = await short_command(query.snapshot, query.hierarchy, tests, _COMMAND_CHARACTERS if verb.limit else 0)
    totals = result.totals | {"tests": len(rows)}
    totals |= {"ruled_out": len(every) - len(rows)} if len(every) > len(rows) else {}
    unfollowed = len({*spread.hubs, *spread.beyond}) + len(cut) + len(unseen)
    return replace(result, tests=tuple(shown), command=command.text, unfollowed=unfollowed, totals=totals)


def _sketch(query: Query, findings: list[Finding], result: CheckResult) -> Sketch:
    sketch = Sketch()
    for title, rows in (("Problems", result.problems), ("Doubts", result.doubts)):
        sketch.add_list(title, (ListEntry(row.message, f"{row.path}:{row.line}", row.caller) for row in rows))
    sketch.add_tests(result.tests)
    for one in (one for one in findings if query.scope.admits_at(one.document, one.offset)):
        around = one.document.enclosing(one.offset)
        sketch.add_symbol(one.cause, asked=True)
        sketch.add_symbol(around, remark="broken" if one.is_sure else "")
        if around != one.cause:
            confidence = "resolved" if one.is_sure else "possible"
            sketch.link(around.id, one.cause.id, confidence, [one.document.line_of(one.offset)])
    return sketch
