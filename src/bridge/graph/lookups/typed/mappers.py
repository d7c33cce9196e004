"""Templates whose sections are the methods of an interface, as MyBatis's statements are."""

import re
from collections.abc import Iterator
from functools import partial

from bridge.base.facts.templates import Inclusion, Section, Word
from bridge.base.facts.typed import Typing
from bridge.graph.lookups.typed.renderer import Renderer
from bridge.graph.lookups.typed.shapes import ANY, Keys, Later, Shape, typed_facts
from bridge.graph.lookups.uses import Lookup, Resolved, Use, nearest_to, slip_for
from bridge.index.document import Document, Entity


def _full_name(symbol: Entity) -> str:
    return f"{symbol.document.package}.{symbol.declaration.qualified}".removeprefix(".")


def _last_word(word: Word) -> Word:
    name = re.split(r"[.$]", word.text)[-1]
    return Word(name, word.offset + len(word.text.encode()) - len(name.encode()))


class MapperRenderer(Renderer):
    def words_for(self, page: Document) -> set[str]:
        namespace = self.pages.facts(page).namespace
        return {_last_word(namespace).text} if namespace else set()

    def class_named(self, name: str, user: str) -> Entity | None:
        """By its full name, or by an alias, which is its own name in any case."""
        *package, last = re.split(r"[.$]", name)
        spellings = dict.fromkeys([last, last[:1].upper() + last[1:]] if not package else [last])
        types = [one for own in spellings for one in self.snapshot.named(own, self.family) if one.is_type]
        if package:
            types = [one for one in types if _full_name(one) == name.replace("$", ".")]
        elif name.lower() in self.rules.aliases:
            return None
        return types[0] if len(types) == 1 else None

    def uses_in_code(self, document: Document) -> Iterator[Use]:
        for mapper in (one for one in document.entities() if one.kind == "interface"):
            for method in document.members(mapper.declaration.qualified):
                is_abstract = method.is_callable and method.declaration.body >= method.part.end
                if is_abstract and not any(re.search(self.rules.statement_marks, one) for one in method.marks):
                    resolved = Resolved(partial(self._statement_of, mapper))
                    yield Use(document, method.part.offset, method.name, "template", resolved)

    def other_uses(self, page: Document) -> Iterator[Use]:
        facts = self.pages.facts(page)
        # The namespace of a reference names an interface too.
        namespaces = [*filter(None, [facts.namespace]), *(one.word for one in facts.inclusions if one.word.text)]
        for word in (*namespaces, *facts.classes):
            last, declares = _last_word(word), word in namespaces
            yield Use(page, last.offset, last.text, "class", Resolved(partial(self._class, word.text), declares))
        for word in (one.word for one in facts.declared if one.is_statement):
            yield Use(page, word.offset, word.text, "function", Resolved(self._method_of, declares=True))
        for inclusion in facts.inclusions:
            word, resolved = inclusion.macros[0], Resolved(partial(self._reference, inclusion), declares=True)
            yield Use(page, word.offset, word.text, "macro", resolved)

    async def _class(self, name: str, use: Use) -> list[Lookup]:
        if symbol := self.class_named(name, use.document.path):
            return [use.means([symbol])]
        folder = name.rpartition(".")[0].replace(".", "/")
        inside = [path for path in self.snapshot.under("") if f"/{path.rpartition('/')[0]}".endswith(f"/{folder}")]
        beside = [self.reader.document(path) for path in inside if folder and path in self.snapshot.entries]
        names = {one for document in beside for one in document.member_names("")}
        # Without a package it may be any alias, and a namespace need not be an interface.
        if not names or use.name in names:
            return [use.unknown()]
        slip = slip_for(use.name, names)
        is_namespace = isinstance(use.place, Resolved) and use.place.declares
        if is_namespace and not slip:
            return [use.unknown()]
        return [use.fails(f"no class is named {name}", slip or nearest_to(use.name, names), is_sure=bool(slip))]

    async def _pages_of(self, namespace: str) -> list[Document]:
        pages = await self.pages.holding([namespace.rpartition(".")[2]])
        return [one for one in pages if (own := self.pages.facts(one).namespace) and own.text == namespace]

    def _statements(self, page: Document) -> dict[str, Section]:
        return {one.word.text: one for one in self.pages.facts(page).declared if one.is_statement}

    async def _statement_of(self, mapper: Entity, use: Use) -> list[Lookup]:
        if not (pages := await self._pages_of(_full_name(mapper))):
            return [use.unknown()]
        if having := [one.module for one in pages if use.name in self._statements(one)]:
            return [use.means(having)]
        # The mapper of an interface that extends this one may have it, and a library's base may bring it.
        heirs = (await self.hierarchy.descendants([mapper]))[mapper]
        if heirs or any(self.pages.facts(one).error for one in pages):
            return [use.unknown()]
        names = {name for one in pages for name in self._statements(one)}
        slip = slip_for(use.name, names)
        is_sure = bool(slip) or not mapper.document.bases_of(mapper.declaration.qualified)
        why = f"{pages[0].module.name} has no statement {use.name}"
        return [use.fails(why, slip or nearest_to(use.name, names), is_sure=is_sure)]

    async def _methods(self, page: Document, name: str) -> list[Entity]:
        namespace = self.pages.facts(page).namespace
        if not (namespace and "." in namespace.text and (mapper := self.class_named(namespace.text, page.path))):
            return []
        if not (found := mapper.document.members(mapper.declaration.qualified, name)):
            await self.hierarchy.load([mapper])
            found = self.hierarchy.look_up(self.hierarchy.order(mapper), name)
        return [one for one in found if one.is_callable and one.declaration.body >= one.part.end]

    async def _method_of(self, use: Use) -> list[Lookup]:
        """A statement needs none: code may ask for it by its name."""
        return [use.means(await self._methods(use.document, use.name))]

    async def _reference(self, inclusion: Inclusion, use: Use) -> list[Lookup]:
        own = self.pages.facts(use.document).namespace
        namespace = inclusion.word.text or (own.text if own else "")
        pages = await self._pages_of(namespace)
        having = [one for one in pages if use.name in self.pages.facts(one).sections]
        methods = await self._methods((having or pages or [use.document])[0], use.name)
        if having or methods:
            return [use.means(methods)]
        # An annotation may declare it, and a library may make it.
        is_broken = any(self.pages.facts(one).error for one in pages)
        if not pages or is_broken or self.is_quoted(use.name) or re.search(self.pages.dialect.implied, use.name):
            return [use.unknown()]
        names = {name for one in pages for name in self.pages.facts(one).sections}
        return [use.fails(f"{pages[0].module.name} has nothing named {use.name}", nearest_to(use.name, names))]

    async def givers(self, page: Document, section: str) -> list[Shape]:
        if statement := self._statements(page).get(section):
            shapes = [await self._parameters(one) for one in await self._methods(page, section)]
            written = self.class_named(statement.given, page.path) if statement.given else None
            return shapes or [Shape("own", written) if written else ANY]
        own = self.pages.facts(page).namespace
        shapes: list[Shape] = []
        for includer in await self.pages.holding([section]):
            home = self.pages.facts(includer).namespace
            for one in self.pages.facts(includer).inclusions:
                namespace = one.word.text or (home.text if home else "")
                if own and namespace == own.text and one.macros[0].text == section:
                    shapes.append(self.handed_on(includer, one))
        return shapes

    async def _parameters(self, method: Entity) -> Shape:
        """One without a mark is the data itself. Otherwise each is a key."""
        declared, typing = typed_facts(method.document).declared, self.types.typing_of(method)
        parameters = [one for name in (typing.parameters if typing else ()) if (one := declared.get(name.offset))]
        marked = [await self._marked_name(one) for one in parameters]
        entries: list[tuple[str, Later]] = []
        for number, (one, name) in enumerate(zip(parameters, marked, strict=True)):
            names = [name] if name else [one.name.text, f"arg{number}"]
            entries += [(key, partial(self.types.declared, one)) for key in (*names, f"param{number + 1}")]
        is_variadic = bool(method.declaration.parameters and method.declaration.parameters.variadic)
        if len(parameters) == 1 and marked == [None] and not is_variadic:
            shape = await self.types.written(parameters[0].type)
            if shape.form != "list":
                return shape
            entries += [(key, entries[0][1]) for key in sorted(self.rules.list_names)]
        is_whole = bool(parameters) and all(marked) and not is_variadic
        return Shape("keyed", keys=Keys(entries, is_open=not is_whole, owner=method.name))

    async def _marked_name(self, parameter: Typing) -> str | None:
        """Empty if its mark has a name that is not known."""
        for mark in (one for one in parameter.marks if one.text == self.rules.parameter_mark and one.parts):
            given = mark.parts[0].parts[-1] if mark.parts[0].form == "pair" else mark.parts[0]
            return next(iter(await self.types.texts(given)), "")
        return None
