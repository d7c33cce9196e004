"""`rename`: a patch from the server's rename and our own sites, and the places that a reader must decide on."""

from bridge.base.errors import UsageError
from bridge.base.records import Answer, Site
from bridge.base.results.changes import RenameResult
from bridge.base.source import Place
from bridge.base.verbs import Rename
from bridge.features.common.mentions import mentions_of
from bridge.features.common.query import Query
from bridge.features.common.refactoring.draft import Draft, report_break
from bridge.features.common.refactoring.family import declarations_of, family_of, shared_sites
from bridge.features.common.refactoring.outcome import PatchOutcome
from bridge.features.common.refactoring.trial import try_draft
from bridge.features.rename.looked_up import report_new_meanings
from bridge.features.rename.plan import RenamePlan, plan_rename
from bridge.features.rename.refusals import check_name, report_outside
from bridge.features.rename.sites import topmost, uses_of
from bridge.graph.lookups.route_names import PREFIX
from bridge.index.quoting import quotable_names
from bridge.semantics.pacing import paced


async def rename(query: Query, verb: Rename) -> Answer[RenameResult]:
    reader, hierarchy, new_name = query.reader, query.hierarchy, verb.new_name
    one, *others = await query.selection.select(verb.symbol)
    if others:
        raise UsageError(f"{verb.symbol} matches several symbols; rename one at a time")
    if not (target := one.entity):
        return query.answer([one.result(RenameResult)])
    family = await family_of(reader, hierarchy, query.overrides, target)
    check_name(reader, hierarchy, target, family, new_name)
    if target.kind == "route":
        name = target.declaration.qualified.removeprefix(PREFIX).removesuffix(target.name) + new_name
        if (await query.lookups.routes.named()).known.get(name):
            raise UsageError(f"{name} is taken by another route; choose another name")
    uses = await uses_of(reader, query.graph, family)
    await report_outside(reader, query.callbacks, family, uses, new_name)
    declarations = declarations_of(query.snapshot, hierarchy, family)
    start = await topmost(hierarchy, query.overrides, family)
    plan = await plan_rename(reader, query.servers, query.binder, declarations, start, uses, new_name)
    for use in await shared_sites(reader, query.graph, family, plan.edited):
        report_break(reader, use.written.place, f"also uses {use.target.id}, which keeps the old name")
    await report_new_meanings(reader, query.lookups, target, plan.edited, new_name)
    draft = Draft(reader)
    draft.add_edits(edit for own in plan.edits.values() for edit in own)
    mentions, everyday = await mentions_of(reader, quotable_names([target]))
    unsure = await _unsure(plan, mentions)
    if (file := reader.languages[target.language].file_after_rename(target, new_name)) == target.path:
        doubted = (use.written.document.path for use in plan.left)
        await try_draft(draft, query.servers, doubted, (target.name, new_name))
    else:
        draft.moved[target.path] = file
        query.caveats.note("a patch that moves a file is not checked for new errors: build it to be sure")
    also = ", ".join(member.id for member in family[1:])
    result = one.result(
        RenameResult, also and f"also renamed, as they must share its name: {also}", unsure=unsure, everyday=everyday
    )
    return await (await PatchOutcome.of(query, draft)).answer(verb, result, family)


async def _unsure(plan: RenamePlan, mentions: list[Site]) -> tuple[Site, ...]:
    mentioned = {Place(site.path, site.line, site.column): site for site in mentions}
    uses = [*(use for use in plan.edited if use.through == "sole"), *plan.left]
    rows = [use.row() async for use in paced(uses) if use.written.place not in mentioned]
    return *rows, *(site for place, site in mentioned.items() if not plan.spans.hold(place))
