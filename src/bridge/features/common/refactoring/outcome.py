"""From a draft to the answer: the checks that every patch passes, and what `apply` needs."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from bridge.base.records import Answer
from bridge.base.results.changes import PatchResult
from bridge.base.verbs import Patching
from bridge.features.common.mentions import PROSE
from bridge.features.common.query import Query
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.patch import PatchedFile, changes_of, patch_of
from bridge.features.common.testing.commands import command_for
from bridge.graph.walks.spread import Spread
from bridge.index.document import Entity
from bridge.index.earlier import earlier_snapshot
from bridge.semantics.caveats import Caveats
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope
from bridge.semantics.selectors import Selected

PatchT = TypeVar("PatchT", bound=PatchResult)
_EFFORT = 100
_DEPTH = 6
_MOST_TEST_FILES = 30


def unresolved(query: Query, selected: Sequence[Selected]) -> Answer[PatchResult] | None:
    """A patch is for all that was named or for none."""
    failed = [one.result(PatchResult) for one in selected if one.status != "ok"]
    return query.answer(failed) if failed else None


class PatchOutcome:
    def __init__(self, query: Query, draft: Draft, changes: list[PatchedFile], after: Query) -> None:
        self._query = query
        self._draft = draft
        self._changes = changes
        self._after = after
        self.tree = Draft(after.reader)
        """The files as the change leaves them."""

    @classmethod
    async def of(cls, query: Query, draft: Draft) -> "PatchOutcome":
        changes = await query.git.run(partial(changes_of, draft)) or []
        snapshot = query.snapshot
        files: dict[str, bytes | None] = {one.path: None for one in changes}
        for one in (one for one in changes if one.path not in draft.deleted):
            files[one.target] = (
                one.new if one.new is not None else draft.text(one.path) if one.path in snapshot.entries else b""
            )
        sources = {path: raw for path, raw in files.items() if snapshot.language_of(path)}
        others = {path: raw for path, raw in files.items() if path not in sources}
        later = await query.git.run(partial(earlier_snapshot, snapshot, sources, others)) or snapshot
        reader = Reader(later, Scope(later), Caveats(), query.reader.deadline)
        return cls(query, draft, changes, Query(reader, query.servers.seeing(draft.overlay(), None), query.host))

    def garbled(self) -> list[str]:
        """The files that were sound and would no longer parse."""
        draft, entries = self._draft, self.tree.snapshot.entries
        paths = (one for one in self._changes if one.new and one.target in entries)
        return [
            one.target
            for one in paths
            if self.tree.document(one.target).facts.has_errors and not draft.document(one.path).facts.has_errors
        ]

    async def answer(self, verb: Patching[Answer[PatchT]], result: PatchT, changed: Sequence[Entity]) -> Answer[PatchT]:
        query, draft = self._query, self._draft
        for path in self.garbled():
            query.caveats.gap("would_break", f"{path} would no longer parse", "apply the patch, then mend that file")
        _report_joined(draft)
        patch = await query.git.run(partial(patch_of, draft, self._changes)) or ""
        counts = {one.target: 0 if one.new is None else len(draft.splices(one.path)) for one in self._changes}
        is_to_write = verb.apply and not any(query.caveats.gaps())
        result = replace(
            result,
            patch=patch,
            total=sum(counts.values()),
            files=len(counts),
            edits=counts,
            moved={path: to for path, to in draft.moved.items() if path not in draft.deleted},
            deleted=sorted(draft.deleted),
            command=await self._command(changed) if is_to_write else "",
            writes=[one.write() for one in self._changes] if is_to_write else UNSET,
        )
        return query.answer(
            [result], {*draft.paths, *(site.path for site in result.unsure if site.reason not in PROSE)}
        )

    async def _command(self, changed: Sequence[Entity]) -> str:
        """It runs the files of the tests that are edited or that lead to the change, the likeliest first."""
        query, draft, later = self._query, self._draft, self._after.snapshot
        # What this walk leaves out is no gap in the patch.
        apart = Query(Reader(query.snapshot, query.scope, Caveats(), query.reader.deadline), query.servers, query.host)
        spread = Spread(apart.dependents, effort=_EFFORT, likeliest=True, is_sample=True)
        starts = [one for each in changed for one in (each, *apart.dependents.members(each)) if not one.is_file]
        await spread.run(await apart.dependents.running_any(starts), _DEPTH)
        chains = sorted((one for one in spread.chains.values() if one.entity.is_test_case), key=lambda one: one.cost)
        paths = _existing(
            map(draft.path_after, [*filter(query.snapshot.is_test, draft.paths), *(one.entity.path for one in chains)]),
            later.entries,
        )
        tests = [
            one for path in paths[:_MOST_TEST_FILES] for one in later.document(path).entities() if one.is_test_case
        ]
        if paths[_MOST_TEST_FILES:] or spread.hubs or spread.beyond or apart.reader.overdue:
            query.caveats.note("the command runs the nearest tests; tests --diff lists all")
        return (await command_for(later, self._after.hierarchy, tests, whole_files=True)).text


def _report_joined(draft: Draft) -> None:
    for path in (one for one in draft.with_cuts() if draft.editor(one).hoists_imports):
        layout = draft.layout(path)
        for own in (one for one in layout.spans("open_ended") if not draft.is_cut(path, one.start)):
            following = next((one for one in layout.statements if one.start >= own.end), None)
            if following and draft.is_cut(path, following.start):
                draft.breaks(path, own.start, "has no semicolon, and would run on into the line after what goes")


def _existing(paths: Iterable[str], entries: Collection[str]) -> list[str]:
    return [path for path in dict.fromkeys(paths) if path in entries]
