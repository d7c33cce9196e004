"""Every name that a typed language's framework looks up, by file and by the symbol that it may mean."""

import re
from collections.abc import Iterable
from functools import cached_property

from bridge.graph.lookups.typed.controllers import ControllerRenderer
from bridge.graph.lookups.typed.derived import DerivedQueries
from bridge.graph.lookups.typed.executions import ExecutionRenderer
from bridge.graph.lookups.typed.mappers import MapperRenderer
from bridge.graph.lookups.typed.members import spellings_of
from bridge.graph.lookups.typed.pages import TypedPages, typed_dialects_in
from bridge.graph.lookups.typed.renderer import Renderer
from bridge.graph.lookups.uses import Resolved, Use
from bridge.index.document import Document, Entity
from bridge.languages.frameworks.lookups import frameworks_in, name_frameworks
from bridge.semantics.parts import Semantics

_STYLES: dict[str, type[Renderer]] = {
    "executions": ExecutionRenderer,
    "controllers": ControllerRenderer,
    "mappers": MapperRenderer,
}


class TypedNames:
    def __init__(self, semantics: Semantics) -> None:
        self._semantics = semantics
        self._snapshot = semantics.reader.snapshot
        self._uses: dict[Document, list[Use]] = {}

    @cached_property
    def renderers(self) -> list[Renderer]:
        every = (TypedPages(self._semantics.reader, name) for name in typed_dialects_in(self._snapshot))
        return [_STYLES[rules.style](self._semantics, one, rules) for one in every if (rules := one.dialect.typed)]

    @cached_property
    def _queries(self) -> list[DerivedQueries]:
        deriving = ((name, one, one.derived) for name, one in name_frameworks().items() if one.derived)
        used = ((name, rules) for name, one, rules in deriving if one in frameworks_in(self._snapshot, one.family))
        return [DerivedQueries(self._semantics, name, rules) for name, rules in used]

    def renderer_of(self, page: Document) -> Renderer | None:
        return next((one for one in self.renderers if one.pages.is_page(page)), None)

    def _renderers_for(self, path: str) -> list[Renderer]:
        return [one for one in self.renderers if one.family == self._snapshot.family_of(path) and one.pages.paths]

    def uses_in(self, document: Document) -> list[Use]:
        if document not in self._uses:
            renderer = None if document.language else self.renderer_of(document)
            uses = list(renderer.uses_in_page(document)) if renderer else []
            if document.language:
                uses += [use for one in self._renderers_for(document.path) for use in one.uses_in_code(document)]
                uses += [use for one in self._queries for use in one.uses_in(document)]
            self._uses[document] = uses
        return self._uses[document]

    async def uses_of(self, target: Entity) -> list[Use]:
        """At least those that mean it."""
        if target.is_file:
            return [] if target.language else await self._uses_of_page(target.document)
        uses: list[Use] = []
        for renderer in self._renderers_for(target.path):
            aliases = renderer.other_names(target)
            words = spellings_of(target.name, renderer.member_rules) if target.is_member else {target.name}
            words |= {*aliases, target.name[:1].lower() + target.name[1:]} if target.is_type else aliases
            documents = [*await renderer.pages.holding(words), *renderer.code_holding(aliases)]
            every = (use for one in documents for use in self.uses_in(one))
            uses += [use for use in every if not words.isdisjoint(re.split(r"[./-]", use.name))]
        for queries in self._queries if target.kind == "field" else ():
            uses += [use for one in queries.files_with({target.name}) for use in queries.uses_in(one)]
        return list(dict.fromkeys(uses))

    async def _uses_of_page(self, page: Document) -> list[Use]:
        documents: list[Document] = []
        for renderer in (one for one in self.renderers if page.path in one.pages.paths):
            words = renderer.words_for(page)
            documents += [*renderer.code_naming(words), *await renderer.pages.holding(words)]
        return [use for one in dict.fromkeys(documents) for use in self.uses_in(one) if use.kind == "template"]

    async def is_changed_by(self, symbol: Entity, new_name: str) -> bool:
        """Whether a framework takes from its name what it is to do, and would do something else."""
        return any([await one.is_changed_by(symbol, new_name) for one in self._queries])

    def words_declared_in(self, document: Document) -> set[str]:
        """For templates, beside its symbols."""
        return {word for one in self.renderers for word in one.declared_words(document)}

    def words_for(self, page: Document) -> set[str]:
        """What names a template or a section of it has one of these."""
        renderers = (one for one in self.renderers if page.path in one.pages.paths)
        return {word for one in renderers for word in one.words_for(page)}

    async def files_near(self, changed: Iterable[Document], symbols: set[str], others: set[str]) -> list[str]:
        """Those whose names may mean something else after a change to these files, symbols and other names."""
        documents = [one for queries in self._queries for one in queries.files_with(symbols)]
        for renderer in (one for one in self.renderers if one.pages.paths):
            words = {word for name in symbols for word in spellings_of(name, renderer.member_rules)}
            documents += [*await renderer.pages.holding(words | others), *renderer.code_naming(others)]
        paths = [one.path for one in documents]
        # What a file renders gets its data from there.
        for use in (use for one in changed for use in self.uses_in(one) if use.kind == "template"):
            lookups = await use.place.resolve(use) if isinstance(use.place, Resolved) else []
            paths += [file.path for lookup in lookups for file in lookup.found]
        return paths
