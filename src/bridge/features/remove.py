"""`remove`: the patch that deletes symbols, their imports and exports, and what only they used."""

from bridge.base.errors import UsageError
from bridge.base.records import Answer
from bridge.base.results.changes import PatchResult
from bridge.base.verbs import Remove
from bridge.features.common.mentions import mentions_of
from bridge.features.common.query import Query
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.exports import unlist, write_lists
from bridge.features.common.refactoring.family import check_source
from bridge.features.common.refactoring.imports import EveryImport
from bridge.features.common.refactoring.outcome import PatchOutcome, unresolved
from bridge.features.common.refactoring.startup import Startup
from bridge.features.common.refactoring.trial import try_draft
from bridge.graph.edges import Edge
from bridge.graph.merge import Incoming
from bridge.graph.outside import named_outside
from bridge.graph.relations import OCCURS
from bridge.graph.unexplained import unexplained
from bridge.index.document import Entity
from bridge.index.quoting import quotable_names
from bridge.languages.layout import Extent
from bridge.languages.stubs import stubs_of
from bridge.semantics.binding.decorators import registering
from bridge.semantics.selectors import entities_of


async def remove(query: Query, verb: Remove) -> Answer[PatchResult]:
    selected = await query.selection.select(verb.symbols)
    if refused := unresolved(query, selected):
        return refused
    removal, targets = _Removal(query), entities_of(selected)
    for one in targets:
        removal.check(one)
    await removal.delete(targets)
    helpers = await removal.delete_helpers()
    left = await removal.report_uses(targets)
    removal.finish()
    doubted = (use.written.document.path for own in removal.found.values() for use in own.edges)
    await try_draft(removal.draft, query.servers, doubted, ())
    mentions, everyday = await mentions_of(query.reader, quotable_names(targets))
    places = {use.written.place for use in left}
    staying = (
        one
        for one in mentions
        if (one.path, one.line, one.column) not in places and not removal.is_gone(one.path, one.line, one.column)
    )
    also = ", ".join(one.id for one in helpers)
    unsure = (*(use.row() for use in left), *staying)
    result = selected[0].result(
        PatchResult, also and f"also removed, as nothing else uses them: {also}", unsure=unsure, everyday=everyday
    )
    outcome = await PatchOutcome.of(query, removal.draft)
    Startup(removal.draft, outcome.tree).report()
    return await outcome.answer(verb, result, targets)


class _Removal:
    def __init__(self, query: Query) -> None:
        self._query = query
        self._reader = query.reader
        self.draft = Draft(query.reader)
        self._imports = EveryImport(self.draft)
        self.found: dict[Entity, Incoming] = {}
        self._extents: list[tuple[str, Extent]] = []

    def check(self, one: Entity) -> None:
        check_source(self._reader, one, [one])
        if one.is_file or one.kind == "route":
            what = "file" if one.is_file else "name of a route"
            raise UsageError(f"{one.id} is a {what}; remove takes the symbols that code declares")
        if one.is_assigned:
            raise UsageError(f"{one.id} has no declaration of its own; `references` lists the assignments that make it")

    async def delete(self, symbols: list[Entity]) -> None:
        self.found |= await self._query.graph.incoming(symbols, OCCURS, unseen=True)
        for one in (each for own in symbols for each in (own, *stubs_of(self._query.snapshot, own))):
            for extent in self._statements(one):
                self.draft.cut(one.path, self.draft.layout(one.path).with_comments(extent))
                self._extents.append((one.path, extent))

    def _statements(self, one: Entity) -> list[Extent]:
        """Its declarations, with the word that opens each and the sign that ends it."""
        layout, found = self.draft.layout(one.path), list[Extent]()
        for part in one.declaration.parts:
            around = (
                own
                for kind in ("statement", "inner_statement")
                for own in layout.spans(kind)
                if own.start <= part.start and part.end <= own.end
            )
            statement = min(around, key=lambda own: own.end - own.start, default=None)
            others = (
                []
                if not statement
                else [
                    own
                    for own in one.document.entities()
                    if statement.holds(own.part.offset) and not one.holds(own.part.offset)
                ]
            )
            is_own = statement and not any(own.holds(part.offset) for own in others)
            is_grouped = others and is_own and not layout.lines_of(Extent(part.start, part.end), b",;")
            if is_grouped:
                raise UsageError(f"{one.id} is declared together with {others[0].id}; remove it by hand")
            whole = statement if statement and is_own and not others else Extent(part.start, part.end)
            found.append(layout.lines_of(whole, b",;") or whole)
            if not (one.is_callable or one.is_type) and self._acts(one, whole):
                self.draft.breaks(one.path, part.offset, f"makes {one.name} by a call, which may have a side effect")
            if any(own.holds(part.offset) for own in layout.spans("counted")):
                cause = f"has {one.name} where it counts without being named, by its place or in stored data"
                self.draft.breaks(one.path, part.offset, cause)
        return found

    def _acts(self, one: Entity, extent: Extent) -> bool:
        layout = self.draft.layout(one.path)
        return not one.is_member and any(
            not layout.covers("later", own.start) for own in layout.spans("effect", extent)
        )

    def _remaining(self, found: Incoming) -> list[Edge]:
        return [
            use for use in found.edges if not (use.written.document.language and self.draft.is_cut(*use.written.key))
        ]

    async def delete_helpers(self) -> list[Entity]:
        """The private symbols that only the deleted code names, and so on."""
        helpers: list[Entity] = []
        for path, extent in self._extents:
            document = self.draft.document(path)
            named = (one for one in document.entities() if one not in self.found and self._is_private(one))
            wanted = [
                one
                for one in named
                if any(document.offsets_between(one.name, *extent)) and not self.draft.is_cut(path, one.part.offset)
            ]
            for one, found in (await self._query.graph.incoming(wanted, OCCURS, unseen=True)).items():
                uses = [
                    use
                    for use in self._remaining(found)
                    if not one.holds(use.written.offset) or use.written.document.path != path
                ]
                is_used = any(use.confidence != "possible" for use in uses) or await unexplained(
                    self._reader, self._query.binder, uses
                )
                if found.edges and not (is_used or found.unseen or await self._is_in_family(one)):
                    await self.delete([one])
                    helpers.append(one)
        return helpers

    def _is_private(self, one: Entity) -> bool:
        language = self._reader.languages[one.language]
        if one.outer_function or one.is_assigned or language.is_public(one) or any(registering(self._reader, one)):
            return False
        alone = all(self.draft.layout(one.path).statement_at(part.offset) for part in one.declaration.parts)
        is_shared = any(
            own.declaration.line == one.declaration.line for own in one.document.members(one.qualifier) if own != one
        )
        return (
            alone
            and not is_shared
            and (
                one.is_callable
                or one.is_type
                or not (one.is_member or self._acts(one, Extent(one.part.start, one.part.end)))
            )
        )

    async def _is_in_family(self, one: Entity) -> bool:
        return one.is_member and len(await self._query.overrides.family([one])) > 1

    async def report_uses(self, targets: list[Entity]) -> list[Edge]:
        """Takes out the imports and exports, and gives the other uses."""
        draft, left = self.draft, list[Edge]()
        for target in targets:
            found = self.found[target]
            uses = [use for use in self._remaining(found) if not self._drop_name(use)]
            guesses = await unexplained(self._reader, self._query.binder, uses)
            for use in (*(one for one in uses if one.confidence != "possible"), *guesses):
                draft.breaks(*use.written.key, f"{'may use' if use.confidence == 'possible' else 'uses'} {target.name}")
                left.append(use)
            outside = (
                []
                if target.is_test_case
                else [*found.unseen, await named_outside(self._reader, self._query.callbacks, target, is_used=False)]
            )
            for way in filter(None, outside):
                draft.breaks(target.path, target.part.offset, f"may still reach {target.name}: {way.detail}")
            above = (await self._query.overrides.above([target]))[target] if target.is_member else ()
            for base in (
                one for one in above if one not in targets and "abstract" in f"{one.marks} {one.declaration.signature}"
            ):
                draft.breaks(target.path, target.part.offset, f"must have {target.name}, since {base.id} is abstract")
            if not target.qualifier:
                unlist(draft, target.path, {target.name})
        return left

    def _drop_name(self, use: Edge) -> bool:
        """If the site only imports or exports it."""
        path, offset = use.written.key
        if not use.written.document.language or use.confidence == "possible":
            return False
        if item := next((one for one in self.draft.imports(path) if one.extent.holds(offset)), None):
            self._imports[path].dropped.add(item)
            unlist(self.draft, path, {item.wanted.local})
            return True
        layout = self.draft.layout(path)
        listed = (one for own in layout.spans("export_list") for one in layout.outermost("element", own))
        return any(one.holds(offset) and self.draft.editor(path).listed_name(layout.text(one)) for one in listed)

    def finish(self) -> None:
        write_lists(self.draft)
        for path, extent in self._extents:
            layout = self.draft.layout(path)
            names = [*layout.names_in(extent), *self.draft.editor(path).implied_names(layout, extent)]
            self._imports[path].drop_unused(one.name for one in names)
        self._imports.write()

    def is_gone(self, path: str, line: int, column: int) -> bool:
        return self.draft.touches(path, self.draft.document(path).offset(line, column))
