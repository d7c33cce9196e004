"""The values of a template's variables, from the code and the templates that render it."""

import posixpath
from collections.abc import Iterator

from bridge.base.facts.expressions import Applied, CodeScope, Defined, Display, Slot
from bridge.base.facts.templates import Bound, Inclusion, Term
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.generic_views import implied_uses
from bridge.graph.lookups.template_files import TemplateFiles, dialects_in, facts_of_template, template_names
from bridge.graph.lookups.uses import InCode
from bridge.graph.lookups.written import arguments_at, last_name
from bridge.index.document import Document, Entity
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.values import (
    OTHER,
    UNKNOWN,
    Application,
    Class,
    Collection,
    Function,
    Instance,
    Module,
    Number,
    Text,
    Value,
    is_mapping,
)
from bridge.semantics.flow.variables import value_of
from bridge.semantics.texts import texts_holding

_MOST_RENDERERS = 40
_VIEW, _CONTEXT_METHOD, _OWN_NAME, _EXTRA = "view", "get_context_data", "context_object_name", "extra_context"


class Several(Value, frozen=True):
    """The records that a generic view lists."""

    each: Value


class TemplateValues:
    """A list of values has the unknown one wherever others may arrive too."""

    def __init__(self, code: CodeNames, files: TemplateFiles) -> None:
        self._code = code
        self._files = files
        self._reader = code.reader
        self._known: dict[tuple[str, str], list[Value]] = {}
        self._path = ""
        """Of some code that renders, which tells flow the language."""

    async def of(self, document: Document, term: Term) -> list[Value]:
        root = term.words[0].text
        values = await (self._bound(document, term.bound) if term.bound else self._variable(document.path, root))
        for word in term.words[1:]:
            values = await self._called(await self._each([self._member(one, word.text) for one in values]))
        return values

    async def _bound(self, document: Document, bound: Bound) -> list[Value]:
        values: list[Value] = await self.of(document, bound.term) if bound.term else [UNKNOWN]
        return await self._each([self._member(one, "") for one in values]) if bound.how == "element" else values

    def _member(self, owner: Value, name: str) -> Cell | Value:
        """With no name, an element."""
        flow = self._code.flow
        if isinstance(owner, Several):
            return owner.each if name in ("", "first", "last") else owner if name in ("all", "object_list") else OTHER
        if isinstance(owner, Text | Number) or owner is OTHER:
            return OTHER
        if is_mapping(owner):
            return flow.item(owner, name or None, self._path) if name not in ("items", "keys", "values") else UNKNOWN
        if isinstance(owner, Instance | Collection) and not name:
            return flow.element(owner, self._path)
        return flow.member(owner, name, self._path) if isinstance(owner, Instance | Class | Module) else UNKNOWN

    async def _called(self, values: list[Value]) -> list[Value]:
        """A template calls what it can, or else is only of use if it does."""
        result = self._code.flow.result
        called = [result(one, Application(None), self._path) if isinstance(one, Function) else one for one in values]
        return await self._each(called)

    async def _each(self, sources: list[Cell | Value]) -> list[Value]:
        cells = [one for one in sources if isinstance(one, Cell)]
        found = await self._code.values(cells) if cells else []
        return list(dict.fromkeys([*(one for one in sources if isinstance(one, Value)), *found]))

    async def _variable(self, path: str, name: str) -> list[Value]:
        if (path, name) not in self._known:
            # A template that includes itself adds nothing to what it is given.
            self._known[path, name] = []
            self._known[path, name] = await self._given(path, name) or await self._everywhere(name) or [UNKNOWN]
        return self._known[path, name]

    async def _given(self, path: str, name: str) -> list[Value]:
        in_code, including = list(self._renderers(path)), await self._includers(path)
        if len(in_code) + len(including) > _MOST_RENDERERS:
            return [UNKNOWN]
        values = [value for place in in_code for value in await self._from_code(place, name)]
        for document, inclusion in including:
            if bound := inclusion.variables.get(name):
                values += await self._bound(document, bound)
            elif not inclusion.is_isolated:
                values += await self._variable(document.path, name)
        return list(dict.fromkeys(values))

    def _renderers(self, path: str) -> Iterator[InCode]:
        named = self._code.uses_with(posixpath.basename(path), "template")
        meant = (use for use in named if path in self._files.found_by(use.name, use.document.path)[0])
        for use in (*meant, *implied_uses(self._code, path)):
            if isinstance(use.place, InCode) and not use.document.is_test_at(use.offset):
                self._path = use.document.path
                yield use.place

    async def _includers(self, path: str) -> list[tuple[Document, Inclusion]]:
        snapshot = self._reader.snapshot
        documents = await texts_holding(self._reader, template_names(snapshot), [posixpath.basename(path)])
        every = ((document, one) for document in documents for one in facts_of_template(snapshot, document).inclusions)
        return [(user, one) for user, one in every if path in self._files.found_by(one.word.text, user.path)[0]]

    async def _from_code(self, place: InCode, name: str) -> list[Value]:
        flow, call = self._code.flow, place.call
        if not call:
            view = flow.sources.entity(place.scope)
            return await self._of_view(view, place, name) if view else [UNKNOWN]
        unit = flow.sources.unit_at(place.scope.path, call.offset)
        decorated = [one for one in (unit.scopes.values() if unit else ()) if call in one.decorators]
        contexts: list[Cell | Value] = [self._result_of(one) for one in decorated]
        direct: list[Cell | Value] = []
        for given in arguments_at(call, place.rule.context):
            slots = call.arguments if given is call else [Slot(given, None, "keys")]
            direct += [flow.value(slot.value) for slot in slots if slot.key == name]
            contexts += [flow.value(slot.value) for slot in slots if slot.spread == "keys"]
        return await self._each([*direct, *await self._items(contexts, name)])

    def _result_of(self, scope: CodeScope) -> Cell:
        return self._code.flow.result(Function(scope.path, scope.body), Application(None), scope.path)

    async def _items(self, contexts: list[Cell | Value], name: str) -> list[Cell | Value]:
        values = (one for one in await self._each(contexts) if not isinstance(one, Text))
        return [self._member(one, name) if is_mapping(one) else UNKNOWN for one in values]

    async def _of_view(self, view: Entity, place: InCode, name: str) -> list[Value]:
        """By the keys that its class writes, and by the names that a generic view gives its records."""
        flow, hierarchy = self._code.flow, self._code.hierarchy
        await hierarchy.load([view])
        order = hierarchy.order(view)
        scopes = filter(None, map(flow.sources.class_scope, reversed(order)))
        attributes = {key: own[-1] for scope in scopes for key, own in scope.assigned.items()}
        methods = (one for up in order for one in hierarchy.members(up, _CONTEXT_METHOD))
        slots = [slot for one in methods for slot in self._slots_in(one)]
        slots += extra.slots if isinstance(extra := attributes.get(_EXTRA), Display) else []
        if written := [slot for slot in slots if name in (slot.key, getattr(slot.key, "value", None))]:
            return await self._each([flow.value(slot.value) for slot in written])
        if name == _VIEW:
            return [Instance(view, is_open=True)]
        is_list = any("List" in base.written.base for up in order for base in hierarchy.bases(up))
        symbols = {key: self._code.symbols(one) for key, one in attributes.items()}
        classes = {key: own[0] for key, own in symbols.items() if own and own[0].is_type}
        views, own_name = dict(place.framework.views), getattr(attributes.get(_OWN_NAME), "value", None)
        if (model := classes.get("model")) and name in (own_name, model.name.lower() + "_list" * is_list):
            views[name] = "model", "many" if is_list else "one"
        attribute, count = views.get(name, ("", ""))
        each = Instance(classes[attribute], is_open=True) if attribute in classes else UNKNOWN
        return [Several(each) if count == "many" else each]

    def _slots_in(self, method: Entity) -> Iterator[Slot]:
        unit = self._code.flow.sources.unit_at(method.path, method.declaration.body)
        if not (unit and (scope := unit.scopes.get(method.declaration.body))):
            return
        yield from (one.slot for own in unit.insertions.values() for one in own)
        for one in (*scope.returns, *(one for own in scope.assigned.values() for one in own)):
            if isinstance(one, Display):
                yield from one.slots
            elif isinstance(one, Applied) and last_name(one.callee) == method.name:
                yield from one.arguments

    async def _everywhere(self, name: str) -> list[Value]:
        """What functions add to the context of every template."""
        snapshot, flow = self._reader.snapshot, self._code.flow
        files = tuple(f"/{file}" for one in dialects_in(snapshot) for file in one.context_files)
        documents = [self._reader.document(path) for path in snapshot.holding(name) if f"/{path}".endswith(files)]
        functions = [one for document in documents for one in document.members("") if one.is_callable]
        registered = (place.value for use, place in self._code.declarations if use.kind == "context")
        functions += [one for value in registered if isinstance(value, Defined) for one in self._code.symbols(value)]
        self._path = self._path or next((one.path for one in functions), "")
        contexts: list[Cell | Value] = [flow.result(value_of(one), Application(None), one.path) for one in functions]
        return await self._each([one for one in await self._items(contexts, name) if isinstance(one, Cell)])
