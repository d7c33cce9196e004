"""What the code of a batch of symbols calls."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from bridge.binding.hierarchy import Hierarchy
from bridge.binding.judge import Case, Judge
from bridge.binding.binder import Binding, Binder
from bridge.binding.occurrences import Occurrence
from bridge.binding.overrides import Overrides
from bridge.graph.edges import Use
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.languages.stubs import implementation_of
from bridge.model.source import Place

_MOST_GUESSES = 5
_ATTRIBUTE = re.compile(rb"\.([A-Za-z_$][\w$]*)")


@dataclass
class Callees:
    rows: list[tuple[Use, Entity]] = field(default_factory=list[tuple[Use, Entity]])
    """Each call with what it may reach, in source order."""
    external: dict[str, None] = field(default_factory=dict[str, None])
    unbound: dict[str, None] = field(default_factory=dict[str, None])
    """Called names that fit no symbol or too many to list, and callables that are held in variables."""


async def callees_of(query: Query, entities: Iterable[Entity]) -> dict[Entity, Callees]:
    calls = {entity: _calls_in(query, entity) for entity in entities}
    bindings = await query.shared(Binder).bind(call.place for found in calls.values() for call in found)
    bound = {call: _called(query, call, bindings[call.place]) for found in calls.values() for call in found}
    overrides = await query.shared(Overrides).below({s for symbols in bound.values() for s in symbols if s.is_member})
    cases: list[Case] = []
    for call, symbols in bound.items():
        binding = bindings[call.place]
        if binding.gap:
            query.gap(binding.gap)
        guesses = _namesakes(query, call) if binding.gap or binding.unbound else []
        targets = dict.fromkeys([*symbols, *(other for s in symbols for other in overrides.get(s, ())), *guesses])
        cases += [Case(target, call, Binding((target,)) if target in symbols else binding) for target in targets]
    reached: dict[Occurrence, list[tuple[Use, Entity]]] = {call: [] for call in bound}
    for case, use in zip(cases, await query.shared(Judge).decide(cases), strict=True):
        if use and not use.is_aside:
            reached[case.occurrence].append((use, case.target))
    return {entity: _collected(found, reached, bindings) for entity, found in calls.items()}


def _collected(
    calls: list[Occurrence], reached: dict[Occurrence, list[tuple[Use, Entity]]], bindings: dict[Place, Binding]
) -> Callees:
    callees = Callees()
    for call in calls:
        rows = sorted(reached[call], key=lambda row: row[0].rank())
        if sum(use.confidence == "possible" for use, _ in rows) > _MOST_GUESSES:
            rows = [row for row in rows if row[0].confidence != "possible"]
        callees.rows += rows
        if not rows and call.role == "call":
            (callees.external if bindings[call.place].outside else callees.unbound)[call.name] = None
    return callees


def _calls_in(query: Query, entity: Entity) -> list[Occurrence]:
    """Its nested functions and a class's methods count as its code. A file's is only what stands outside those."""
    document = entity.document

    def is_own(offset: int) -> bool:
        return document.enclosing(offset).is_file if entity.is_file else entity.holds(offset)

    found = [
        Occurrence(document, call.offset, call.name, "call") for call in document.facts.calls if is_own(call.offset)
    ]
    for match in _ATTRIBUTE.finditer(document.data, entity.part.start, entity.part.end):
        name, offset = match[1].decode(), match.start(1)
        if query.snapshot.naming("property", name) and is_own(offset) and document.role_at(offset, name) == "read":
            found.append(Occurrence(document, offset, name, "read"))
    return sorted(found, key=lambda occurrence: occurrence.offset)


def _called(query: Query, call: Occurrence, binding: Binding) -> list[Entity]:
    if call.role != "call":
        return [symbol for symbol in binding.symbols if symbol.kind == "property"]
    code = [symbol for symbol in binding.symbols if symbol.is_callable or symbol.is_type]
    # A construction is listed once, as a call of its class.
    hierarchy = query.shared(Hierarchy)
    types = [
        s if s.is_type else hierarchy.owner(s)
        for s in code
        if s.is_type or (s.kind == "constructor" and not call.receiver)
    ]
    return list(dict.fromkeys(filter(None, types)))[:1] or code or [s for s in binding.symbols if not binding.outside]


def _namesakes(query: Query, call: Occurrence) -> list[Entity]:
    snapshot = query.snapshot
    named = snapshot.named(call.name, snapshot.family_of(call.document.path))
    fitting = (e for e in named if (e.is_callable or e.is_type if call.role == "call" else e.kind == "property"))
    visible = (e for e in fitting if not e.declaration.local or e.path == call.document.path)
    return list(dict.fromkeys(implementation_of(snapshot, entity) for entity in visible))
