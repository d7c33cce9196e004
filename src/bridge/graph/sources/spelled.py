"""Names that a library reads from a string or a keyword, where the code around them says whose they are."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from bridge.base.facts import Call
from bridge.base.facts.expressions import Applied, Constant, Display, Expression, Member
from bridge.graph.edges import Edge, EdgeKind
from bridge.graph.relations import FAINT
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem
from bridge.index.quoting import QUOTES
from bridge.languages.frameworks import habits_of
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.dotted import DottedPaths
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.judge import UNLIKELY
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.evaluator import Evaluator
from bridge.semantics.flow.values import UNKNOWN, Class, Instance, Module
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_PATH_BEFORE = re.compile(rb"""["']((?:\w+(?:\.|::?))*)""")
_PATH_AFTER = re.compile(rb"""(?:(?:\.|::?)\w+)*["']""")
_EFFORT = 20_000
_EFFORT_PER_SITE = 150


class _Lookup(NamedTuple):
    """A name that is looked up on an object."""

    edge: Edge
    owners: Cell


class SpelledSource(EdgeSource):
    kinds = frozenset({"string"})

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy
        self._paths = DottedPaths(reader, hierarchy)

    @cached_property
    def _flow(self) -> Evaluator:
        return Evaluator(self._reader, self._binder, self._hierarchy)

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        edges: list[Edge] = []
        async for target in paced(one for one in inquiry.targets if one not in inquiry.crowded):
            lookups: list[_Lookup] = []
            settled = {edge.site.key for edge in known[target] if edge.site and edge.confidence != "possible"}
            async for site in paced(self._sites(target, inquiry)):
                if site.key in settled:
                    continue
                edge = Edge(site.caller, target, self._kind(site), "dispatch", site, "string")
                if self._flow.sources.is_left_out(site.document.path) and self._lookups_around(site):
                    edges.append(edge._replace(confidence="possible"))
                elif owner := self._owner_at(site):
                    lookups.append(_Lookup(edge, self._flow.value(owner)))
                elif target in await self._named_by(site, target):
                    edges.append(edge)
            if lookups:
                await self._flow.solver.solve(_EFFORT + _EFFORT_PER_SITE * len(lookups))
                edges += [edge async for lookup in paced(lookups) if (edge := await self._verdict(lookup))]
                # A cell that was cut stays so.
                del self._flow
        return edges

    def _sites(self, target: Entity, inquiry: Inquiry) -> Iterator[Occurrence]:
        snapshot, scope, name = self._reader.snapshot, inquiry.scope, target.name
        if target.is_file or target.is_title or (target.declaration.local and not target.is_member):
            return
        paths = snapshot.holding(name, snapshot.family_of(target.path))
        for document in (self._reader.document(path) for path in paths if not scope or scope.admits_path(path)):
            sites = (site for offset in document.offsets_of(name) for site in self._spelled(target, document, offset))
            yield from (site for site in sites if not scope or scope.admits_at(document, site.offset))

    def _spelled(self, target: Entity, document: Document, offset: int) -> Iterator[Occurrence]:
        end = offset + len(target.name.encode())
        if _PATH_AFTER.match(document.near(end), end) and document.prose_kind(offset) == "string":
            if _qualifiers(document, offset) is not None:
                yield Occurrence(document, offset, target.name, "read")
        elif target.kind in ("field", "property") and document.near(end).startswith((b"=", b" ="), end):
            yield from _keyword(self._reader, document, offset, target.name)

    def _kind(self, site: Occurrence) -> EdgeKind:
        if not site.document.is_prose(site.offset):
            return site.role
        words = habits_of(site.document.language).stand_ins
        # Like an import, it breaks with the name, but what a test replaces does not run there.
        calls = _calls_before(site, words)
        is_replaced = calls and not site.document.calls_between(calls[0].offset + 1, site.offset)
        return "import" if is_replaced else "string"

    def _lookups_around(self, site: Occurrence) -> list[Call]:
        habits = habits_of(site.document.language)
        return _calls_before(site, habits.lookups | habits.copies | habits.copying_methods)

    def _owner_at(self, site: Occurrence) -> Expression | None:
        """The object in `getattr(order, "total")`, `replace(order, total=0)` or `order._replace(total=0)`."""
        sources, path, habits = self._flow.sources, site.document.path, habits_of(site.document.language)
        for call in self._lookups_around(site) if sources.is_followed(path) else ():
            callee = sources.named_at(path, call.offset)
            if not (callee and (found := callee.call) and found.arguments):
                continue
            if call.name in habits.lookups:
                if any(_is_text_at(slot.value, site) for slot in found.arguments[1:2]):
                    return found.arguments[0].value
            elif _sets(found, site):
                is_method = call.name in habits.copying_methods and isinstance(callee, Member)
                if is_method or not found.arguments[0].key:
                    return callee.of if is_method and isinstance(callee, Member) else found.arguments[0].value
        return None

    async def _verdict(self, lookup: _Lookup) -> Edge | None:
        edge, values = lookup.edge, lookup.owners.values
        for value in values:
            if isinstance(value, Module):
                owner = self._flow.sources.document(value.path).module
                found = (
                    await self._paths.members(owner, edge.target.name)
                    if value.path in self._reader.snapshot.entries
                    else []
                )
            elif isinstance(value, Instance | Class) and not value.type.is_file:
                found = await self._paths.members(value.type, edge.target.name)
                if value.is_open and (own := self._hierarchy.owner(edge.target)):
                    await self._hierarchy.load([own])
                    found = [edge.target] if self._hierarchy.extends(own, value.type) else found
            else:
                continue
            if edge.target in found:
                return edge
        is_open = UNKNOWN in values or not values or lookup.owners.is_partial
        if (is_open and edge.target.is_member) or lookup.owners.is_cut:
            return edge._replace(confidence="possible")
        # It is no row, but explains the occurrence.
        return None if is_open else edge._replace(kind=FAINT, confidence="possible", through="flow", reason=UNLIKELY)

    async def _named_by(self, site: Occurrence, target: Entity) -> list[Entity]:
        document, offset = site.document, site.offset
        if not document.is_prose(offset):
            return await self._in_pattern(site)
        words = [*(_qualifiers(document, offset) or ()), site.name]
        habits = habits_of(document.language)
        if words[1:] and habits.dotted_paths:
            return await self._paths.resolve(document.path, words)
        if not any(document.has(word.encode()) for word in habits.string_words):
            return []
        if document.is_captured("own_member", offset) and (owner := self._hierarchy.type_around(document, offset)):
            return await self._paths.members(owner, site.name)
        return self._by_code_path(site, words) if document.is_captured("code_path", offset) else []

    async def _in_pattern(self, site: Occurrence) -> list[Entity]:
        """`weight` in `case Parcel(weight=0)`."""
        document = site.document
        around = [start for start, end in document.spans_of("class_pattern") if start <= site.offset < end]
        names = (start for start, _ in document.spans_of("pattern_class") if around and start >= around[-1])
        places = [document.place(start) for start in names][:1] if site.role == "read" else []
        classes = [one for binding in (await self._binder.bind(places)).values() for one in binding.symbols]
        return [member for one in classes for member in await self._paths.members(one, site.name)]

    def _by_code_path(self, site: Occurrence, words: list[str]) -> list[Entity]:
        """A path that a macro pastes into the code beside it. It counts where only one symbol fits."""
        document, qualifier = site.document, words[-2] if words[1:] else ""
        if qualifier in self._reader.languages[document.language].class_self_names:
            qualifier = owner.name if (owner := self._hierarchy.type_around(document, site.offset)) else ""
        fitting = [
            one
            for one in self._reader.named(site.name, document.path)
            if one.kind != "field"
            if (qualifier == one.qualifier.rpartition(".")[2] if one.is_member else self._may_lead(qualifier, one))
        ]
        near = [one for one in fitting if one.path == document.path] or fitting
        return near if len(near) == 1 else []

    def _may_lead(self, qualifier: str, one: Entity) -> bool:
        relative = habits_of(one.language).relative_modules
        return qualifier in ("", *relative, one.qualifier.rpartition(".")[2] or module_stem(one.path))


def _qualifiers(document: Document, offset: int) -> list[str] | None:
    """The words before a name in a string that is one path, or None for any other string."""
    start = offset
    while start and document.near(start)[start - 1] in b".:":
        start = document.word_start(start - 1)
    before = _PATH_BEFORE.fullmatch(document.near(offset), max(start - 1, 0), offset)
    return re.findall(r"\w+", before[1].decode()) if before else None


def _calls_before(site: Occurrence, names: Collection[str]) -> list[Call]:
    """Those of some names whose brackets are still open at the site, the nearest first."""
    return [call for call in site.document.calls_around(site.offset) if call.name in names]


def _keyword(reader: Reader, document: Document, offset: int, name: str) -> Iterator[Occurrence]:
    """One in a call that copies an object, or in a pattern."""
    site, habits = Occurrence(document, offset, name, "write"), habits_of(document.language)
    copies = habits.copies | habits.copying_methods
    if any(name in call.keywords for call in _calls_before(site, copies)) and site.is_keyword:
        yield site
    elif reader.languages[document.language].is_pattern_key(document, offset, name):
        yield Occurrence(document, offset, name, "read")


def _is_text_at(expression: Expression, site: Occurrence) -> bool:
    return isinstance(expression, Constant) and expression.offset == site.offset and expression.value == site.name


def _sets(call: Applied, site: Occurrence) -> bool:
    """Whether a site is a keyword of the call, or a key of a mapping that it is given."""
    slots = [*call.arguments, *(s for one in call.arguments if isinstance(one.value, Display) for s in one.value.slots)]
    end, data = site.offset + len(site.name.encode()), site.document.near(site.offset)
    return any(
        slot.key == site.name
        and (start := _start_of(slot.value)) > end
        and not data[end:start].strip(QUOTES + b"=:([ \n")
        for slot in slots
    )


def _start_of(expression: Expression) -> int:
    return min([expression.offset, *map(_start_of, expression.parts()[:1])])
