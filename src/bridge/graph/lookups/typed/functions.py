"""The functions that code hands to templates in a map, as Go's `FuncMap`."""

from collections.abc import Iterator
from functools import partial

from bridge.base.facts.typed import Phrase
from bridge.graph.lookups.typed.renderer import Renderer
from bridge.graph.lookups.typed.shapes import typed_facts
from bridge.graph.lookups.uses import Lookup, Resolved, Use, nearest_to, slip_for
from bridge.index.document import Document, Entity


class FunctionMaps:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._words = renderer.rules.function_maps
        self._types = renderer.types
        self._by_word: dict[str | None, list[tuple[Phrase, Phrase]]] = {}

    def entries_in(self, document: Document) -> list[tuple[Phrase, Phrase]]:
        """Each key with its function."""
        if not any(document.has(word.encode()) for word in sorted(self._words)):
            return []
        facts = typed_facts(document)
        calls = [one for one in facts.calls if one.form == "call" and one.text in self._words]
        handed = [part for call in calls for part in call.parts]
        names = {one.text for one in handed if one.form == "name"}
        maps = [one for one in facts.calls if one.form == "made" and one.of and one.of.text in self._words]
        for typing in facts.declared.values():
            if (typing.type and typing.type.text in self._words) or typing.value in maps:
                names.add(typing.name.text)
        values = [one.value for one in facts.declared.values() if one.value and one.name.text in names]
        made = dict.fromkeys(one for one in (*maps, *handed, *values) if one.form == "made")
        pairs = [entry.parts for one in made for entry in one.parts if entry.form == "pair"]
        pairs += [call.parts for call in calls]
        stores = ((to, value) for to, value in facts.stores if to.form == "item" and to.of and to.of.text in names)
        pairs += [(*to.parts, value) for to, value in stores]
        return [(pair[0], pair[1]) for pair in pairs if len(pair) == 2 and pair[0].form == "text"]

    def _entries(self, word: str | None = None) -> list[tuple[Phrase, Phrase]]:
        """Those of the files that have a word, or else of all."""
        if word not in self._by_word:
            documents = self._renderer.code_holding([word] if word else self._words)
            self._by_word[word] = [entry for one in documents for entry in self.entries_in(one)]
        return self._by_word[word]

    def names_of(self, function: Entity) -> set[str]:
        return {key.text for key, value in self._entries(function.name) if value.text == function.name}

    def declarations(self, document: Document) -> Iterator[Use]:
        """A key that is spelled like its function is renamed with it, as its uses in templates are."""
        for key, value in self.entries_in(document):
            if key.text == value.text:
                yield Use(
                    document, key.offset, key.text, "function", Resolved(partial(self._key, value), declares=True)
                )

    async def _key(self, value: Phrase, use: Use) -> list[Lookup]:
        return [use.means(await self._functions(value))]

    async def _functions(self, value: Phrase) -> list[Entity]:
        if value.form != "name" or not self._renderer.reader.named(value.text, value.path):
            return []
        return list((await self._types.binding(value)).symbols[:1])

    async def function(self, use: Use) -> list[Lookup]:
        renderer = self._renderer
        own = [value for key, value in self._entries(use.name) if key.text == use.name]
        own = [one for one in own if not renderer.snapshot.is_test(one.path)] or own
        builtins = renderer.pages.dialect.builtins.filters
        if own or use.name in builtins:
            # A function without a name is most often a stand-in, until the real one is given for a request.
            found = {function: None for one in own for function in await self._functions(one)}
            return [use.means(found, is_sure=len(found) < 2)]
        if renderer.is_quoted(use.name) or not await self._knows_all(use.document):
            return [use.unknown()]
        names = {*builtins, *(key.text for key, _ in self._entries())}
        return [use.fails(f"no function is named {use.name}", slip_for(use.name, names) or nearest_to(use.name, names))]

    async def _knows_all(self, page: Document) -> bool:
        """Whether the tree's own code parses the template, and gives it no map of a library's."""
        renderer = self._renderer
        if renderer.code_holding(renderer.rules.function_libraries) or not renderer.is_loaded(page):
            return False
        calls = (one for document in renderer.code_holding(self._words) for one in typed_facts(document).calls)
        for given in (one.parts[0] for one in calls if one.text in self._words and len(one.parts) == 1):
            if given.form == "made":
                continue
            typing = await self._types.declaration(given) if given.form in ("name", "call") else None
            value = typing.value if typing else None
            if not typing or (value and value.form == "call" and not await self._types.declaration(value)):
                return False
        return True
