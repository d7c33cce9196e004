"""The static type of an expression, as far as a template can take it apart."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from bridge.base.facts.typed import Phrase, TypedFacts, Typing
from bridge.index.document import Document, Entity
from bridge.languages.frameworks.typed import MemberRules
from bridge.semantics.binding.binder import Binding
from bridge.semantics.parts import Semantics
from bridge.syntax.typed import extract_typed

Later = Callable[[], Awaitable[list["Shape"]]]
_MOST_TEXTS = 8


@dataclass(eq=False)
class Keys:
    """A map or a model whose keys are known."""

    entries: list[tuple[str, Later]]
    rest: Later | None = None
    """Where any other key is looked for."""
    is_open: bool = False
    """It is likely to have others."""
    owner: str = ""
    """The method whose parameters they are, if it surely has no others."""


class Shape(NamedTuple):
    form: Literal["unknown", "plain", "own", "list", "map", "record", "keyed"]
    """A `plain` one has no member of the tree, and an `own` one is a type of the tree."""
    symbol: Entity | None = None
    element: "Shape | None" = None
    record: Phrase | None = None
    keys: Keys | None = None
    is_open: bool = False
    """The template may get something else in its place, so no member is surely missing."""


ANY, PLAIN = Shape("unknown"), Shape("plain")


def typed_facts(document: Document) -> TypedFacts:
    return document.derived(extract_typed, lambda: extract_typed(document.language, document.path, document.data))


def keyed(entries: Iterable[tuple[str, Later]], *, is_open: bool = False) -> Shape:
    return Shape("keyed", keys=Keys(list(entries), is_open=is_open))


def root_of(phrase: Phrase) -> Phrase:
    while phrase.of and phrase.form != "made":
        phrase = phrase.of
    return phrase


class StaticTypes:
    """A server says where a name is declared, and the declaration says its type."""

    def __init__(self, semantics: Semantics, rules: MemberRules) -> None:
        self.reader = semantics.reader
        self._binder = semantics.binder
        self._rules = rules
        self._bindings: dict[Phrase, Binding] = {}
        self._shapes: dict[Phrase, list[Shape]] = {}
        self._spelling: set[Phrase] = set()

    def typing_of(self, symbol: Entity) -> Typing | None:
        return typed_facts(symbol.document).declared.get(symbol.part.offset)

    async def binding(self, name: Phrase) -> Binding:
        if name not in self._bindings:
            place = self.reader.document(name.path).place(name.offset)
            self._bindings[name] = binding = (await self._binder.bind([place]))[place]
            if binding.gap:
                self.reader.caveats.add(binding.gap)
        return self._bindings[name]

    async def declaration(self, name: Phrase) -> Typing | None:
        binding = await self.binding(name)
        for symbol in binding.symbols:
            return self.typing_of(symbol)
        for place in binding.local:
            document = self.reader.document(place.path)
            return typed_facts(document).declared.get(document.offset(place.line, place.column))
        return None

    async def written(self, written: Phrase | None) -> Shape:
        """Of a type."""
        if not written:
            return ANY
        if written.form == "record":
            return Shape("record", record=written)
        rules, name = self._rules, written.text
        if written.form == "name" and any(one.is_type for one in self.reader.named(name, written.path)):
            for symbol in (one for one in (await self.binding(written)).symbols if one.is_type):
                return Shape("own", symbol)
        is_list, is_map = written.form == "list" or name in rules.lists, written.form == "map" or name in rules.maps
        if is_list or is_map:
            element = await self.written(written.parts[-1] if written.parts else None)
            return Shape("list" if is_list else "map", element=element)
        return PLAIN if name in rules.plain_types else ANY

    async def underlying(self, shape: Shape) -> Shape:
        """What a type of the tree is defined as, if that is no record: `type Feeds []*Feed`."""
        seen: set[Entity] = set()
        while shape.symbol and shape.symbol.kind == "type" and shape.symbol not in seen:
            seen.add(shape.symbol)
            typing = self.typing_of(shape.symbol)
            shape = await self.written(typing.type if typing else None)
        return ANY if shape.symbol in seen else shape

    async def element(self, shape: Shape) -> Shape:
        shape = await self.underlying(shape)
        is_given = shape.form == "list" or self._rules.maps_give_values
        return shape.element if shape.element and is_given else ANY

    async def of(self, phrase: Phrase | None) -> list[Shape]:
        if not phrase:
            return [ANY]
        if phrase not in self._shapes:
            self._shapes[phrase] = [ANY]
            self._shapes[phrase] = await self._of(phrase)
        return self._shapes[phrase]

    async def _of(self, phrase: Phrase) -> list[Shape]:
        match phrase.form:
            case "text":
                return [PLAIN]
            case "either":
                return [shape for part in phrase.parts for shape in await self.of(part)]
            case "item":
                return [await self.element(one) for one in await self.of(phrase.of)]
            case "made":
                shape = await self.written(phrase.of)
                is_map = (await self.underlying(shape)).form == "map"
                return [keyed(self.entries(phrase)) if is_map else shape]
            case "name" | "call":
                return await self._named(phrase)
            case _:
                return [ANY]

    def entries(self, made: Phrase) -> list[tuple[str, Later]]:
        pairs = (one.parts for one in made.parts if one.form == "pair" and len(one.parts) == 2)
        return [(key.text, partial(self.of, value)) for key, value in pairs if key.form == "text"]

    async def _named(self, name: Phrase) -> list[Shape]:
        for symbol in (one for one in (await self.binding(name)).symbols if one.is_type):
            return [Shape("own", symbol)]
        if typing := await self.declaration(name):
            return await self.declared(typing)
        rules = self._rules
        lists = await self.of(name.of) if name.text in rules.unwrapping or name.text in rules.keeping else []
        if lists and all(one.form == "list" for one in lists):
            return lists if name.text in rules.keeping else [await self.element(one) for one in lists]
        return [ANY]

    async def declared(self, typing: Typing | None) -> list[Shape]:
        """Where its type says nothing, as `var` and `any` do, its first value does."""
        shape = await self.written(typing.type) if typing else ANY
        if not typing or (shape is not ANY and not (shape.form == "map" and shape.element is ANY and typing.value)):
            return [shape]
        if typing.each:
            return [await self.element(one) for one in await self.of(typing.each)]
        stores = typed_facts(self.reader.document(typing.name.path)).stores if typing.type else ()
        is_replaced = any(target.form == "name" and target.text == typing.name.text for target, _ in stores)
        return [shape] if is_replaced else await self.of(typing.value)

    def may_be_text(self, phrase: Phrase) -> bool:
        """Whether it is worth asking what it spells."""
        if phrase.form in ("either", "joined"):
            return any(one.form == "text" or (one.form == "name" and self.may_be_text(one)) for one in phrase.parts)
        if phrase.form != "name":
            return phrase.form == "text"
        named = self.reader.named(phrase.text, phrase.path)
        typings = [self.typing_of(one) for one in named if one.kind in ("constant", "variable")]
        own = typed_facts(self.reader.document(phrase.path)).declared.values()
        typings += [one for one in own if one.name.text == phrase.text]
        return any(one and one.value and one.value.form in ("text", "joined") for one in typings)

    async def texts(self, phrase: Phrase | None) -> list[str]:
        """What a string may spell. Empty if that is not known."""
        if not phrase or phrase in self._spelling or len(self._spelling) > _MOST_TEXTS:
            return []
        self._spelling.add(phrase)
        try:
            return await self._texts(phrase)
        finally:
            self._spelling.remove(phrase)

    async def _texts(self, phrase: Phrase) -> list[str]:
        if phrase.form == "text":
            return [phrase.text]
        if phrase.form == "name" and self.may_be_text(phrase) and (typing := await self.declaration(phrase)):
            stores = typed_facts(self.reader.document(typing.name.path)).stores
            is_replaced = any(target.text == phrase.text for target, _ in stores)
            return [] if is_replaced else await self.texts(typing.value)
        parts = [await self.texts(one) for one in phrase.parts] if phrase.form in ("either", "joined") else []
        if phrase.form == "joined" and len(parts) == 2:
            return [head + tail for head in parts[0] for tail in parts[1]][:_MOST_TEXTS]
        return [text for own in parts for text in own]
