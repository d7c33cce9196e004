"""Queries that a framework derives from the names of a repository's methods, as Spring Data does."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from bridge.graph.lookups.typed.members import capitalized, decapitalized
from bridge.graph.lookups.typed.shapes import Shape, StaticTypes
from bridge.graph.lookups.uses import Lookup, Resolved, Use, nearest_to
from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks.lookups import name_frameworks
from bridge.languages.frameworks.typed import DerivedRules, member_rules
from bridge.semantics.parts import Semantics
from bridge.semantics.texts import texts_holding, texts_of_kinds

_Span = tuple[int, int]


def criteria_of(name: str, rules: DerivedRules) -> list[_Span] | None:
    """Where each path of properties stands in a method's name. None if it is not a query's."""
    if not (subject := re.match(rules.subject, name)):
        return None
    ordering = re.compile(rules.ordering).search(name, subject.end())
    spans = _split(name, (subject.end(), ordering.start() if ordering else len(name)), rules.joining)
    endings = [rules.ending] * len(spans)
    if ordering:
        spans += _split(name, (ordering.end(), len(name)), rules.between_orders)
        endings += [rules.direction] * (len(spans) - len(endings))
    found: list[_Span] = []
    for (start, end), ending in zip(spans, endings, strict=True):
        tail = re.compile(f"(?:{ending})$").search(name, start + 1, end)
        found += [(start, tail.start() if tail else end)] if start < end else []
    return found


def _split(name: str, span: _Span, between: str) -> list[_Span]:
    cuts = [(span[0], span[0]), *(one.span() for one in re.compile(between).finditer(name, *span)), (span[1], span[1])]
    return [(before[1], after[0]) for before, after in pairwise(cuts)]


@per_snapshot
def _repositories(snapshot: Snapshot, framework: str) -> dict[str, list[str]]:
    """By file, the interfaces that extend one of the framework's, going by names."""
    rules = name_frameworks()[framework].derived
    bases = sorted(rules.bases) if rules else []
    found: dict[str, list[str]] = {}
    for base in bases:
        for heir in snapshot.heirs(base):
            if heir.kind == "interface" and heir.declaration.qualified not in found.get(heir.path, ()):
                found.setdefault(heir.path, []).append(heir.declaration.qualified)
                bases += [heir.name] * (heir.name not in bases)
    return found


class DerivedQueries:
    def __init__(self, semantics: Semantics, framework: str, rules: DerivedRules) -> None:
        self._reader = semantics.reader
        self._hierarchy = semantics.hierarchy
        self._framework = framework
        self._rules = rules
        self._members = member_rules()[rules.members]
        self._types = StaticTypes(semantics, self._members)

    def _methods(self, document: Document) -> Iterator[Entity]:
        rules = self._rules
        for repository in _repositories(self._reader.snapshot, self._framework).get(document.path, ()):
            for method in document.members(repository):
                is_abstract = method.is_callable and method.declaration.body >= method.part.end
                is_written = method.name in rules.reserved or not rules.query_marks.isdisjoint(method.marks)
                if is_abstract and not is_written and criteria_of(method.name, rules):
                    yield method

    def uses_in(self, document: Document) -> Iterator[Use]:
        for method in self._methods(document):
            yield Use(document, method.part.offset, method.name, "query", Resolved(partial(self._query, method)))

    def files_with(self, fields: set[str]) -> list[Document]:
        """Those with a query that may use a field of one of these names."""
        parts = {capitalized(one) for one in fields}
        documents = map(self._reader.document, _repositories(self._reader.snapshot, self._framework) if parts else ())
        return [one for one in documents if any(part in each.name for each in self._methods(one) for part in parts)]

    async def is_changed_by(self, method: Entity, new_name: str) -> bool:
        """Whether it is a query that would be another under the new name."""
        if method not in self._methods(method.document):
            return False
        old, new = (re.match(self._rules.subject, one) for one in (method.name, new_name))
        if not (old and new) or await self._is_declared_elsewhere(method):
            return True
        meanings = [re.findall(self._rules.meaningful, one[0]) for one in (old, new)]
        return method.name[old.end() :] != new_name[new.end() :] or meanings[0] != meanings[1]

    async def _record(self, repository: Entity, seen: frozenset[Entity] = frozenset()) -> Entity | None:
        """The first type that it gives a repository which it extends."""
        typing = self._types.typing_of(repository)
        for base in typing.bases if typing and repository not in seen else ():
            own = (await self._types.written(base)).symbol
            is_repository = own.path in _repositories(self._reader.snapshot, self._framework) if own else None
            if not (is_repository or (not own and base.text in self._rules.bases)):
                continue
            if base.parts:
                return (await self._types.written(base.parts[0])).symbol
            return await self._record(own, seen | {repository}) if own else None
        return None

    async def _is_declared_elsewhere(self, method: Entity) -> bool:
        """By a named query, or by the class that implements a part of the repository."""
        reader, owner = self._reader, method.parent.name if method.parent else ""
        if any(one.qualifier.startswith(f"{owner}Impl") for one in reader.named(method.name, method.path)):
            return True
        named = re.compile(rb"""(?:["']|^)[A-Z]\w*\.%b\b""" % method.name.encode(), re.MULTILINE)
        texts = await texts_holding(reader, texts_of_kinds(reader.snapshot, ("xml", "settings")), [method.name])
        documents = [*map(reader.document, reader.snapshot.holding(method.name)), *texts]
        return any(one.matches(named) for one in documents)

    async def _query(self, method: Entity, use: Use) -> list[Lookup]:
        record = await self._record(method.parent) if method.parent else None
        if not record or await self._is_declared_elsewhere(method):
            return []
        lookups: list[Lookup] = []
        for start, end in criteria_of(method.name, self._rules) or ():
            owner: Entity | None = record
            for piece in re.compile(r"_*[^_]+").finditer(method.name, start, end):
                text = piece[0].lstrip("_")
                part = use.part(piece.end() - len(text), text)
                steps = await self._path(owner, part) if owner else [(part.unknown(), None)]
                lookups += [lookup for lookup, _ in steps or [(await self._missing(owner, part), None)]]
                owner = steps[-1][1] if steps else None
        return lookups

    async def _path(self, owner: Entity, part: Use) -> list[tuple[Lookup, Entity | None]]:
        """The longest head that is a field, and the rest on that field's type. Each with the class that it leads to."""
        cuts = [len(part.name), *(one.start() for one in reversed(list(re.finditer(r"(?<=.)[A-Z]", part.name))))]
        await self._hierarchy.load([owner])
        for cut in cuts:
            head, rest = part.part(0, part.name[:cut]), part.part(cut, part.name[cut:])
            if not (field := self._field(owner, head.name)):
                continue
            shape = await self._held_by(field)
            step = head.means([field]), shape.symbol
            if not rest.name:
                return [step]
            if shape.symbol and (steps := await self._path(shape.symbol, rest)):
                return [step, *steps]
            if shape.form == "unknown" or (shape.symbol and not self._is_whole(shape.symbol)):
                return [step, (rest.unknown(), None)]
        return []

    def _field(self, owner: Entity, name: str) -> Entity | None:
        order, members = self._hierarchy.order(owner), self._hierarchy.members
        named = (one for own in (decapitalized(name), name) for up in order for one in members(up, own))
        return next((one for one in named if one.kind == "field"), None)

    async def _held_by(self, field: Entity) -> Shape:
        typing = self._types.typing_of(field)
        shape = await self._types.written(typing.type if typing else None)
        return shape.element or shape

    def _is_whole(self, record: Entity) -> bool:
        bases = self._hierarchy.foreign_bases(record)
        return record.kind == "class" and all(one.written.base in self._members.plain_bases for one in bases)

    async def _missing(self, owner: Entity | None, part: Use) -> Lookup:
        """A property may also be a getter without a field, where the record's accessors are mapped."""
        order = self._hierarchy.order(owner) if owner else []
        members = [one for up in order for one in up.document.members(up.declaration.qualified)]
        getters = [one for one in members if any(one.name == prefix + part.name for prefix in self._members.getters)]
        if not owner or getters or not self._is_whole(owner):
            return part.unknown()
        name, fields = decapitalized(part.name), {one.name for one in members if one.kind == "field"}
        return part.fails(f"{owner.name} has no field {name}", nearest_to(name, fields))
