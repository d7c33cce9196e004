"""Templates that a controller names as its view and fills through a model, as in Spring with Thymeleaf."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from bridge.base.facts.templates import Inclusion
from bridge.base.facts.typed import Phrase, Typing
from bridge.graph.lookups.typed.members import decapitalized
from bridge.graph.lookups.typed.messages import MessageKeys, keys_in
from bridge.graph.lookups.typed.pages import nearest_of, stem_of
from bridge.graph.lookups.typed.renderer import MOST_GIVERS, Renderer
from bridge.graph.lookups.typed.shapes import Later, Shape, keyed, typed_facts
from bridge.graph.lookups.uses import Lookup, Resolved, Use, nearest_to, slip_for
from bridge.index.document import Document, Entity

_VIEW = re.compile(r"/?(?P<file>[\w./-]+)\s*(?:::\s*(?P<part>[\w-]+).*)?")


class NamedView(NamedTuple):
    name: Phrase
    method: Entity
    is_needed: bool
    """The framework surely takes it for the name of a view."""


class ControllerRenderer(Renderer):
    def words_for(self, page: Document) -> set[str]:
        return {stem_of(page.path)}

    def declared_words(self, document: Document) -> set[str]:
        return keys_in(document) if re.search(self.rules.catalogues, document.path) else set()

    def uses_in_code(self, document: Document) -> Iterator[Use]:
        for view in self._views(document):
            word = view.name.parts[-1] if view.name.form == "joined" else view.name
            yield Use(document, word.offset, word.text, "template", Resolved(partial(self._view, view)))

    def other_uses(self, page: Document) -> Iterator[Use]:
        facts, keys = self.pages.facts(page), MessageKeys(self.reader, self.rules.catalogues)
        for word in facts.messages:
            yield Use(page, word.offset, word.text, "translation", Resolved(keys.message))
        for one in facts.inclusions:
            if one.word.text:
                yield Use(page, one.word.offset, one.word.text, "template", Resolved(self._included))
            for word in one.macros:
                yield Use(page, word.offset, word.text, "macro", Resolved(partial(self._fragment, one)))

    def _views(self, document: Document) -> Iterator[NamedView]:
        rules = self.rules
        if not any(document.has(word.encode()) for word in sorted(rules.controllers | rules.naming)):
            return
        facts, found = typed_facts(document), list[tuple[Phrase, bool]]()
        for value in facts.returned:
            method = document.enclosing(value.offset)
            marks = [*method.marks, *(method.parent.marks if method.parent else ())]
            if rules.controllers.intersection(marks) and rules.not_views.isdisjoint(marks):
                found.append((value, any(re.search(rules.handlers, mark) for mark in method.marks)))
        for call in facts.calls:
            name = call.of.text if call.form == "made" and call.of else call.text
            found += [(call.parts[0], True)] if name in rules.naming and call.parts else []
        for value, is_needed in found:
            for one in value.parts if value.form == "either" else [value]:
                if self.types.may_be_text(one):
                    yield NamedView(one, document.enclosing(one.offset), is_needed)

    def _names(self, path: str) -> list[str]:
        """Below each folder that is searched, without the suffix."""
        parts = posixpath.splitext(path)[0].split("/")
        return ["/".join(parts[at + 1 :]) for at, part in enumerate(parts[:-1]) if part in self.pages.dialect.folders]

    def _files(self, name: str, user: str) -> list[str]:
        name = posixpath.splitext(name)[0] if name.endswith(self.pages.dialect.suffixes) else name
        name = name.lstrip("/")
        paths = [path for path in self.pages.paths if name in path and name in self._names(path)]
        return nearest_of(paths, user)

    async def _rendered(self, view: NamedView) -> list[re.Match[str]]:
        """A name with a prefix, as `redirect:`, is no file's."""
        return [found for one in await self.types.texts(view.name) if (found := _VIEW.fullmatch(one))]

    async def _view(self, view: NamedView, use: Use) -> list[Lookup]:
        for name in await self._rendered(view):
            lookup = self._template(use, name["file"], is_needed=view.is_needed and not use.document.test)
            if name["part"] and lookup.found and (fault := self._lacks(lookup.found, name["part"], use)):
                return [fault]
            return [lookup]
        return [use.unknown()]

    async def _included(self, use: Use) -> list[Lookup]:
        is_variable = use.name in self.pages.facts(use.document).defined
        return [self._template(use, use.name, is_needed=not is_variable)]

    def _template(self, use: Use, name: str, *, is_needed: bool) -> Lookup:
        if paths := self._files(name, use.document.path):
            return use.means((self.reader.document(path).module for path in paths), is_sure=not paths[1:])
        name = name.lstrip("/")
        # Another prefix or another engine may find it, and so may a bean of that name.
        elsewhere = re.compile(rf"(?:^|/){re.escape(name)}(?:\.\w+)?$")
        others = [one for one in self.snapshot.under("") if one not in self.snapshot.entries and elsewhere.search(one)]
        names = {one for path in self.pages.paths for one in self._names(path)}
        if others or not (is_needed and names) or self.snapshot.named(name, self.family):
            return use.unknown()
        slip, folder = slip_for(name, names), posixpath.dirname(name)
        is_ours = bool(folder) and any(one.startswith(f"{folder}/") for one in names)
        return use.fails(f"no template is named {name}", slip or nearest_to(name, names), is_sure=bool(slip) or is_ours)

    async def _fragment(self, inclusion: Inclusion, use: Use) -> list[Lookup]:
        files = [self.reader.document(path).module for path in self._included_paths(use.document, inclusion)]
        return [self._lacks(tuple(files), use.name, use) or use.means((), is_sure=bool(files))]

    def _lacks(self, files: tuple[Entity, ...], name: str, use: Use) -> Lookup | None:
        """The name may also select elements by their tag or their `th:ref`."""
        selecting = re.compile(
            rb"""<%b\b|(?:fragment|ref)\s*=\s*["']?\s*%b(?![\w-])""" % ((re.escape(name.encode()),) * 2)
        )
        if not files or any(selecting.search(one.document.data) for one in files):
            return None
        names = {section for one in files for section in self.pages.facts(one.document).sections}
        return use.fails(f"{files[0].name} has no fragment {name}", nearest_to(name, names))

    def _included_paths(self, page: Document, inclusion: Inclusion) -> list[str]:
        return self._files(inclusion.word.text, page.path) if inclusion.word.text else [page.path]

    async def givers(self, page: Document, section: str) -> list[Shape]:
        stem, sections = stem_of(page.path), self.pages.facts(page).sections
        methods: dict[Entity, None] = {}
        for view in (view for one in self.code_naming([stem]) if not one.test for view in self._views(one)):
            if any(page.path in self._files(name["file"], view.name.path) for name in await self._rendered(view)):
                methods[view.method] = None
        shapes = [keyed(self._model(method)) for method in methods]
        for includer in dict.fromkeys([page, *await self.pages.holding([stem])]):
            for one in self.pages.facts(includer).inclusions:
                part = next((word.text for word in one.macros if word.text in sections), None)
                if part in (None, section) and page.path in self._included_paths(includer, one):
                    shapes.append(self.handed_on(includer, one, sections[part].parameters if part else ()))
        return shapes if 0 < len(shapes) <= MOST_GIVERS else [keyed((), is_open=True)]

    def _model(self, method: Entity) -> list[tuple[str, Later]]:
        """What a method adds itself, and else what its class does, whose helpers and callers fill one model."""
        document, owner = method.document, method.parent or method
        every = [(at, key, later) for at, key, later in self._attributes(document) if owner.holds(at)]
        own = {key for at, key, _ in every if method.holds(at)}
        return [(key, later) for at, key, later in every if method.holds(at) or key not in own]

    def _attributes(self, document: Document) -> Iterator[tuple[int, str, Later]]:
        facts = typed_facts(document)
        variables = {one.name.offset: one for one in facts.declared.values()}
        for call in facts.calls:
            is_view = call.form == "made" and call.of and call.of.text in self.rules.naming
            parts = call.parts[1:] if is_view else call.parts
            if len(parts) == 2 and parts[0].form == "text" and (is_view or call.text in self.rules.storing):
                yield call.offset, parts[0].text, partial(self.types.of, parts[1])
            elif len(parts) == 1 and call.text in self.rules.storing:
                earlier = [one for at, one in sorted(variables.items()) if at < call.offset]
                typings = [one for one in earlier if one.name.text == parts[0].text]
                written = parts[0].of if parts[0].form == "made" else typings[-1].type if typings else None
                yield call.offset, _name_for(written), partial(self.types.of, parts[0])
        for typing in facts.declared.values():
            function = document.declared_at(typing.name.offset)
            is_handler = function and any(re.search(self.rules.handlers, mark) for mark in function.marks)
            parameters = [facts.declared.get(one.offset) for one in typing.parameters] if is_handler else []
            is_giver = function and any(mark.text == self.rules.attribute_mark for mark in typing.marks)
            for one in filter(None, [*parameters, typing if is_giver else None]):
                yield one.name.offset, self._attribute_name(one), partial(self.types.declared, one)

    def _attribute_name(self, typing: Typing) -> str:
        for mark in typing.marks:
            if mark.text == self.rules.attribute_mark:
                texts = (one.parts[-1] if one.form == "pair" else one for one in mark.parts)
                return next((one.text for one in texts if one.form == "text"), _name_for(typing.type))
            if mark.text in self.rules.exposing:
                return typing.name.text
        return _name_for(typing.type)


def _name_for(written: Phrase | None) -> str:
    """What Spring calls an attribute that has no name: `owner`, `ownerList`."""
    if not written:
        return ""
    return f"{decapitalized(written.parts[-1].text)}List" if written.parts else decapitalized(written.text)
