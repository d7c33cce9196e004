"""The names that one query finds in code, and what the expressions around them stand for."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from bridge.base.facts.expressions import CodeUnit, Defined, Expression
from bridge.graph.lookups.uses import InCode, Use
from bridge.graph.lookups.written import WrittenUses, dotted_words
from bridge.index.document import Document, Entity
from bridge.languages.frameworks.lookups import NameFramework, NameKind, frameworks_in, name_frameworks
from bridge.semantics.binding.imports import Imports
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.evaluator import Evaluator
from bridge.semantics.flow.values import UNKNOWN, Value
from bridge.semantics.parts import Semantics

_EFFORT = 4000


class CodeNames:
    def __init__(self, semantics: Semantics) -> None:
        self.reader = semantics.reader
        self.snapshot = semantics.reader.snapshot
        self.hierarchy = semantics.hierarchy
        self._semantics = semantics
        self._imports = Imports(self.reader, through_aliases=True)
        self._uses: dict[CodeUnit, list[Use]] = {}

    @cached_property
    def flow(self) -> Evaluator:
        return Evaluator(self.reader, self._semantics.binder, self.hierarchy)

    def frameworks(self, path: str) -> list[NameFramework]:
        return frameworks_in(self.snapshot, self.snapshot.family_of(path))

    def uses_around(self, document: Document, offsets: Iterable[int]) -> list[Use]:
        """All those of the functions that hold the offsets, declarations included."""
        frameworks, sources = self.frameworks(document.path), self.flow.sources
        if not (frameworks and sources.is_followed(document.path)):
            return []
        units = dict.fromkeys(filter(None, (sources.unit_at(document.path, offset) for offset in offsets)))
        for unit in (one for one in units if one not in self._uses):
            written = WrittenUses(self.snapshot, document, unit)
            self._uses[unit] = [use for framework in frameworks for use in written.by(framework)]
        return [use for unit in units for use in self._uses[unit]]

    def uses_with(self, text: str, kind: NameKind) -> Iterator[Use]:
        """In any file, those that have a word or a phrase."""
        for document in map(self.reader.document, self.snapshot.holding(text)):
            offsets = [at for at in document.offsets_of(text) if document.prose_kind(at) != "comment"]
            yield from (one for one in self.uses_around(document, offsets) if one.kind == kind and text in one.name)

    @cached_property
    def declarations(self) -> list[tuple[Use, InCode]]:
        """The tags, filters and functions that code registers."""
        return self.declarations_in(None)

    def declarations_in(self, among: Collection[str] | None) -> list[tuple[Use, InCode]]:
        found: dict[tuple[str, int], tuple[Use, InCode]] = {}
        for framework in (one for one in name_frameworks().values() if one in frameworks_in(self.snapshot, one.family)):
            rules = [rule for rule in framework.rules if rule.declares]
            words = {word for rule in rules for word in (*rule.calls, *rule.items)}
            paths = {path for word in framework.declaring_words for path in self.snapshot.holding(word)}
            for document in map(self.reader.document, sorted(paths if among is None else paths.intersection(among))):
                for use in self.uses_around(document, sorted(at for at, _ in document.offsets_of_each(words))):
                    if isinstance(use.place, InCode) and use.place.rule.declares:
                        found[document.path, use.offset] = use, use.place
        return list(found.values())

    def symbols(self, expression: Expression | None) -> list[Entity]:
        """What a dotted name or a definition means, the likeliest first."""
        if isinstance(expression, Defined):
            return list(filter(None, [self.flow.sources.entity(expression.inner)]))
        if not (expression and (words := dotted_words(expression))):
            return []
        return self._imports.named(self.reader.document(expression.scope.path), words, expression.offset)

    def member_names(self, one: Entity) -> set[str]:
        """With those of its bases in the tree."""
        return {name for up in self.hierarchy.order(one) for name in up.document.member_names(up.declaration.qualified)}

    async def values(self, cells: Collection[Cell]) -> list[Value]:
        """With the unknown value if some may be missing."""
        await self.flow.solver.solve(_EFFORT)
        is_cut = any(cell.is_cut for cell in cells)
        found: list[Value] = [*(value for cell in cells for value in cell.values), *[UNKNOWN] * is_cut]
        return list(dict.fromkeys(found))
