"""What the code of a batch of symbols calls."""

import re
from collections.abc import Collection, Sequence

from bridge.graph.source import OpenCall
from bridge.index.document import Entity
from bridge.languages.stubs import implementation_of
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.imported import ImportedNames
from bridge.semantics.binding.judge import Case
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.binding.overrides import Overrides
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_ATTRIBUTE = re.compile(rb"\.([A-Za-z_$][\w$]*)")


class CallFinder:
    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy, overrides: Overrides) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy
        self._overrides = overrides
        self._imported = ImportedNames(reader, hierarchy)

    async def cases(
        self, callers: Sequence[Entity], among: Collection[Entity] | None
    ) -> tuple[list[tuple[Entity, Case]], list[OpenCall]]:
        """Each call with each symbol that it may reach. With `among`, only calls of those names go to a server."""
        names = None if among is None else {one.name for one in among}
        calls = [
            (caller, call)
            async for caller in paced(callers)
            for call in self._calls_in(caller)
            if names is None or call.name in names
        ]
        replies = await self._binder.bind(call.place for _, call in calls)
        bindings = await self._imported.amend({call: replies[call.place] async for _, call in paced(calls)})
        bound = {call: self._called(call, bindings[call]) async for _, call in paced(calls)}
        overrides = await self._overrides.below({s for symbols in bound.values() for s in symbols if s.is_member})
        cases: list[tuple[Entity, Case]] = []
        async for caller, call in paced(calls):
            symbols, binding = bound[call], bindings[call]
            if binding.gap:
                self._reader.caveats.add(binding.gap)
            guesses = self._namesakes(call) if binding.gap or binding.unbound else []
            for target in dict.fromkeys([*symbols, *(o for s in symbols for o in overrides.get(s, ())), *guesses]):
                if among is None or target in among:
                    cases.append((caller, Case(target, call, Binding((target,)) if target in symbols else binding)))
        return cases, [OpenCall(one, c, bool(bindings[c].outside)) for one, c in calls if c.role == "call"]

    def _calls_in(self, entity: Entity) -> list[Occurrence]:
        document = entity.document

        def is_own(offset: int) -> bool:
            return document.enclosing(offset).is_file if entity.is_file else entity.holds(offset)

        found = [Occurrence(document, call.offset, call.name, "call") for call in entity.calls() if is_own(call.offset)]
        for match in _ATTRIBUTE.finditer(
            document.near(entity.part.start, entity.part.end), entity.part.start, entity.part.end
        ):
            name, offset = match[1].decode(), match.start(1)
            if (
                self._reader.snapshot.naming("property", name)
                and is_own(offset)
                and document.role_at(offset, name) == "read"
            ):
                found.append(Occurrence(document, offset, name, "read"))
        return sorted(found, key=lambda occurrence: occurrence.offset)

    def _called(self, call: Occurrence, binding: Binding) -> list[Entity]:
        if call.role != "call":
            return [symbol for symbol in binding.symbols if symbol.kind == "property"]
        code = [symbol for symbol in binding.symbols if symbol.is_callable or symbol.is_type]
        # A construction is listed once, as a call of its class.
        hierarchy = self._hierarchy
        types = [
            s if s.is_type else hierarchy.owner(s)
            for s in code
            if s.is_type or (s.kind == "constructor" and not call.receiver)
        ]
        return (
            list(dict.fromkeys(filter(None, types)))[:1] or code or [s for s in binding.symbols if not binding.outside]
        )

    def _namesakes(self, call: Occurrence) -> list[Entity]:
        snapshot = self._reader.snapshot
        named = self._reader.named(call.name, call.document.path)
        fitting = (e for e in named if (e.is_callable or e.is_type if call.role == "call" else e.kind == "property"))
        visible = (e for e in fitting if not e.declaration.local or e.path == call.document.path)
        return list(dict.fromkeys(implementation_of(snapshot, entity) for entity in visible))
