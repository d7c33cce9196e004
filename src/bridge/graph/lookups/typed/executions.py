"""Templates that code parses into sets and executes by name, as Go does."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from bridge.base.facts.templates import ROOT, Inclusion
from bridge.base.facts.typed import Phrase
from bridge.graph.lookups.typed.functions import FunctionMaps
from bridge.graph.lookups.typed.pages import TypedPages, stem_of
from bridge.graph.lookups.typed.renderer import MOST_GIVERS, Renderer
from bridge.graph.lookups.typed.sets import TemplateSets
from bridge.graph.lookups.typed.shapes import ANY, Later, Shape, keyed, root_of, typed_facts
from bridge.graph.lookups.uses import Lookup, Resolved, Use, nearest_to, slip_for
from bridge.index.document import Document, Entity
from bridge.semantics.parts import Semantics
from bridge.syntax.templates.rendering import TypedRendering

_NAME = re.compile(r"[\w./@+-]+")


class Execution(NamedTuple):
    call: Phrase
    name: Phrase | None
    """None where it executes the first template of its set."""
    data: Phrase | None
    is_key: bool = False
    """The name picks a set from a map, and so means what the application says."""
    is_doubtful: bool = False
    """It may execute another template of the same name."""


class _Executed(NamedTuple):
    path: str
    section: str


class ExecutionRenderer(Renderer):
    def __init__(self, semantics: Semantics, pages: TypedPages, rules: TypedRendering) -> None:
        super().__init__(semantics, pages, rules)
        self._functions = FunctionMaps(self)
        self._sets = TemplateSets(self)
        names = "|".join(sorted({*rules.executing, *rules.executing_first}))
        self._executing = re.compile(f"^(?:{names})$|{rules.wrappers}")
        self._in_file: dict[Document, list[Execution]] = {}
        self._found: dict[Execution, list[_Executed]] = {}

    def words_for(self, page: Document) -> set[str]:
        sections = self.pages.facts(page).sections
        return {stem_of(page.path), *sections, *self.rules.loading, *self.rules.executing_first}

    def declared_words(self, document: Document) -> set[str]:
        return {key.text for key, _ in self._functions.entries_in(document)}

    def other_names(self, symbol: Entity) -> set[str]:
        return self._functions.names_of(symbol)

    def uses_in_code(self, document: Document) -> Iterator[Use]:
        yield from self._functions.declarations(document)
        yield from self._sets.loadings(document)
        for one in self._executions(document):
            word = _spelled(one.name) if one.name else one.call
            yield Use(document, word.offset, word.text, "template", Resolved(partial(self._execution, one)))

    def other_uses(self, page: Document) -> Iterator[Use]:
        facts = self.pages.facts(page)
        for word in (one.word for one in facts.helpers):
            yield Use(page, word.offset, word.text, "function", Resolved(self._functions.function))
        for word in (one.word for one in facts.inclusions):
            yield Use(page, word.offset, word.text, "template", Resolved(self._inclusion))

    def _executions(self, document: Document) -> list[Execution]:
        if document not in self._in_file:
            self._in_file[document] = list(self._written(document))
        return self._in_file[document]

    def _written(self, document: Document) -> Iterator[Execution]:
        rules = self.rules
        # Only a file that has such a call is parsed, and an edit that adds none spoils nothing.
        if not document.probe(_has_call, self._executing):
            return
        calls = [one for one in typed_facts(document).calls if one.form == "call" and self._executing.search(one.text)]
        # In `page("home").Execute(w, data)` and `pages["home"].Execute(w, data)` the data is for that page.
        onward = {one.of: one.parts[-1] for one in calls if one.of and one.parts[1:]}
        for call in calls:
            parts, holder = call.parts, call.of
            if holder and holder.form == "item" and holder in onward and self.types.may_be_text(holder.parts[0]):
                yield Execution(call, holder.parts[0], onward[holder], is_key=True)
            if call.text in rules.executing_first:
                yield from [Execution(call, None, parts[1])] if len(parts) == 2 and holder else []
                continue
            places = [rules.executing[call.text]] if call.text in rules.executing else range(len(parts))
            for at in (at for at in places if at < len(parts) and self.types.may_be_text(parts[at])):
                yield Execution(call, parts[at], next(iter(parts[at + 1 :]), onward.get(call)))

    async def _is_direct(self, execution: Execution) -> bool:
        """Whether a library gets the name and the data as they are. A wrapper may change both."""
        call = execution.call
        if execution.is_key or not execution.data or (execution.name and call.text not in self.rules.executing):
            return False
        return not (self.reader.named(call.text, call.path) and (await self.types.binding(call)).symbols)

    async def _executed(self, execution: Execution) -> list[_Executed]:
        """Several, if they have one name and its set is not known."""
        if execution not in self._found:
            self._found[execution] = await self._find(execution)
        return self._found[execution]

    async def _find(self, execution: Execution) -> list[_Executed]:
        if not execution.name:
            name, paths = await self._sets.first_of(execution.call.of)
            found = await self._named(name) if name else []
            return [one for one in found if one.path in paths]
        names = [one for one in await self.types.texts(execution.name) if _NAME.fullmatch(one)]
        if await self._is_direct(execution):
            found = [one for name in names for one in await self._named(name)]
            paths = await self._sets.files_of(execution.call.of) if found[1:] else []
            return [one for one in found if one.path in paths] or found
        files = [_Executed(path, "") for name in names for path in self._files(name, by_stem=True)]
        return files or [one for name in names for one in await self._named(name)]

    async def _named(self, name: str) -> list[_Executed]:
        defining = [one for one in await self.pages.holding([name]) if name in self.pages.facts(one).sections]
        return [_Executed(one.path, name) for one in defining] or [_Executed(path, "") for path in self._files(name)]

    def _files(self, name: str, *, by_stem: bool = False) -> list[str]:
        ending = re.compile(rf"(?:^|/){re.escape(name.removeprefix('./'))}" + (r"(?:\.\w+)*$" if by_stem else "$"))
        return [path for path in self.pages.paths if name.removeprefix("./") in path and ending.search(path)]

    async def _execution(self, execution: Execution, use: Use) -> list[Lookup]:
        if found := await self._executed(execution):
            files = [self.reader.document(one.path).module for one in found]
            # Among a wrapper's several strings, a word that a file is named after may be anything.
            is_alone = sum(one.form == "text" for one in execution.call.parts) < 2
            return [use.means(files, is_sure=not files[1:] and (is_alone or "." in use.name))]
        names = [one for one in await self.types.texts(execution.name) if _NAME.fullmatch(one)]
        if len(names) != 1 or use.document.is_test_at(use.offset):
            return [use.unknown()]
        if await self._is_direct(execution):
            return [await self._missing_template(use, names[0], is_needed=True)]
        is_a_files = names[0].endswith(self.pages.dialect.suffixes)
        return [await self._missing_template(use, names[0], is_needed=False) if is_a_files else use.unknown()]

    async def _inclusion(self, use: Use) -> list[Lookup]:
        found = await self._named(use.name)
        others = [self.reader.document(one.path).module for one in found if one.path != use.document.path]
        if found:
            # Each page may define the same name for one layout, and which is meant rests on the set.
            return [use.means(others, is_sure=len(found) == 1)]
        return [await self._missing_template(use, use.name, is_needed=self.is_loaded(use.document))]

    async def _missing_template(self, use: Use, name: str, *, is_needed: bool) -> Lookup:
        making = re.compile(rb'(?:New\(|(?:define|block)\s+\\?)"%b\\?"' % re.escape(name.encode()))
        is_a_file = any(path.endswith(f"/{name}") or path == name for path in self.snapshot.under(""))
        if is_a_file or any(one.matches(making) for one in self.code_holding([name])):
            return use.unknown()
        names = {section for one in await self.pages.holding(["{{"]) for section in self.pages.facts(one).sections}
        names |= {"/".join(path.split("/")[-1 - name.count("/") :]) for path in self.pages.paths}
        why = f"no template is named {name}"
        if slip := slip_for(name, names):
            return use.fails(why, slip)
        # Code may give a template any name, as it parses it.
        is_named_by_code = use.document.language or self.is_quoted(name) or any(stem_of(one) == name for one in names)
        return use.fails(why, nearest_to(name, names), is_sure=not is_named_by_code) if is_needed else use.unknown()

    async def givers(self, page: Document, section: str) -> list[Shape]:
        executing, about = await self._executions_of(page, section)
        includers = await self._includers(page, section)
        if len(executing) + len(includers) > MOST_GIVERS:
            return [ANY]
        # Where many files define one name, a call that also names this file is the one that means it.
        if any(one.is_doubtful for one in executing):
            executing = [one for one in about if any(one.call is other.call for other in executing)] or executing
        shapes = [shape for one in executing for shape in await self._data(one)]
        for includer, inclusion in includers:
            if about and await self._hands_on_all(includer, inclusion, frozenset()):
                # A layout hands on what each of its pages is executed with, of which only this page's counts here.
                shapes += [shape for one in about for shape in await self._data(one)]
            else:
                shapes += await self.value(includer, inclusion.variables[ROOT])
                shapes += [ANY] * (len(await self._named(inclusion.word.text)) > 1)
        return shapes

    async def _executions_of(self, page: Document, section: str) -> tuple[list[Execution], list[Execution]]:
        """Those that execute the section, and those that name its file."""
        executing, about = list[Execution](), list[Execution]()
        # A call that does not name the file may still have it in its set.
        naming = self.code_naming({stem_of(page.path), section} - {""})
        documents = dict.fromkeys([*naming, *self.code_holding({*self.rules.executing, *self.rules.executing_first})])
        for document in (one for one in documents if not one.test):
            for execution in self._executions(document):
                found = await self._executed(execution)
                own = execution._replace(is_doubtful=len(found) > 1)
                if _Executed(page.path, section) in found:
                    executing.append(own)
                if _Executed(page.path, "") in found:
                    about.append(own)
                elif found and page.path in await self._sets.files_of(execution.call.of, by_name=True):
                    about.append(execution)
        return executing, about

    async def _includers(self, page: Document, section: str) -> list[tuple[Document, Inclusion]]:
        def is_its_name(name: str) -> bool:
            return name == section if section else f"/{page.path}".endswith(f"/{name}")

        documents = await self.pages.holding([section or posixpath.basename(page.path)])
        every = ((document, one) for document in documents for one in self.pages.facts(document).inclusions)
        return [(document, one) for document, one in every if is_its_name(one.word.text)]

    async def _hands_on_all(self, page: Document, inclusion: Inclusion, seen: frozenset[tuple[str, str]]) -> bool:
        """Whether it passes the very data that code executed a template with."""
        bound = inclusion.variables[ROOT]
        if bound.how != "given" or (key := (page.path, bound.template)) in seen:
            return bound.how == "given"
        includers = await self._includers(page, bound.template)
        return all([await self._hands_on_all(one, own, seen | {key}) for one, own in includers])

    async def _data(self, execution: Execution) -> list[Shape]:
        if execution.is_doubtful:
            return [*await self._data(execution._replace(is_doubtful=False)), ANY]
        is_direct, stored = await self._is_direct(execution), list(self._stored(execution))
        shapes = await self.types.of(execution.data)
        if stored and not any(one.form in ("own", "record") for one in shapes):
            entries = [entry for one in shapes if one.keys for entry in one.keys.entries]
            return [keyed([*entries, *stored])]
        return [one if is_direct or one.form not in ("own", "record") else one._replace(is_open=True) for one in shapes]

    def _stored(self, execution: Execution) -> Iterator[tuple[str, Later]]:
        """What its function puts under a key: into the data, or else into something that the call is given."""
        call = execution.call
        document = self.reader.document(call.path)
        holders = [execution.data] if execution.data else [*filter(None, [call.of]), *call.parts]
        roots = {root_of(one).text for one in holders} - {""}
        facts, function = typed_facts(document), document.enclosing(call.offset)
        entries = [(to.of, *to.parts, value) for to, value in facts.stores if to.form == "item"]
        entries += [(one.of, *one.parts) for one in facts.calls if one.text in self.rules.storing]
        for holder, key, value in (one for one in entries if len(one) == 3):
            is_here = key and key.form == "text" and key.offset < call.offset and function.holds(key.offset)
            if key and holder and is_here and root_of(holder).text in roots:
                yield key.text, partial(self.types.of, value)


def _has_call(document: Document, name: re.Pattern[str]) -> bool:
    return any(map(name.search, {one.name for one in document.module.calls()}))


def _spelled(name: Phrase) -> Phrase:
    while name.form in ("joined", "either") and name.parts:
        name = name.parts[-1]
    return name
