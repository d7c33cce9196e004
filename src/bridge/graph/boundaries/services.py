"""Which methods serve which RPC."""

import re
from collections.abc import Iterable

from bridge.base.records import Confidence
from bridge.graph.boundaries.schemas import CodeGenerator, generated_as, generators, hints_of, likeliest, schema_files
from bridge.graph.boundaries.spelling import any_word
from bridge.index.document import Entity
from bridge.index.generated import is_generated
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class Services:
    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._snapshot = reader.snapshot
        self._hierarchy = hierarchy
        self._served: dict[Entity, dict[Entity, Confidence]] = {}

    def is_in_schema(self, one: Entity) -> bool:
        return self._reader.languages[one.language].is_schema and not one.is_file

    async def servers(self, rpc: Entity) -> dict[Entity, Confidence]:
        """Of an RPC its methods, and of a service their types. Production code comes first."""
        if not self.is_in_schema(rpc):
            return {}
        found: dict[Entity, Confidence] = {}
        if rpc.kind == "interface":
            for member in rpc.document.members(rpc.declaration.qualified):
                for one, confidence in (await self.servers(member)).items():
                    if (owner := self._hierarchy.owner(one)) and found.get(owner) != "dispatch":
                        found[owner] = confidence
            return found
        for family, generator in generators().items() if rpc.kind == "method" else ():
            for one in (one for name in generator.names_of(rpc) for one in self._snapshot.named(name, family)):
                if confidence := (await self.served_by(one)).get(rpc):
                    found[one] = confidence
        # A gateway calls the type that extends gRPC's own server.
        order = sorted(found, key=lambda one: (found[one] == "possible", one.is_test, not self._names_base(one, rpc)))
        return {one: found[one] for one in order}

    async def served_by(self, method: Entity) -> dict[Entity, Confidence]:
        if method not in self._served:
            self._served[method] = await self._find_served(method)
        return self._served[method]

    async def served_by_each(self, methods: Iterable[Entity]) -> dict[Entity, dict[Entity, Confidence]]:
        if not schema_files(self._snapshot):
            return {}
        return {one: served async for one in paced(methods) if (served := await self.served_by(one))}

    async def _find_served(self, method: Entity) -> dict[Entity, Confidence]:
        family = self._snapshot.family_of(method.path)
        rpcs = [one for one in generated_as(self._snapshot, method.name, family) if one.kind == "method"]
        if not rpcs or method.is_type or is_generated(method.document):
            return {}
        generator, owner = generators()[family], self._hierarchy.owner(method)
        if owner and owner.kind == "interface":
            return {}
        await self._hierarchy.load([owner])
        found: dict[Entity, Confidence] = {}
        for rpc in rpcs:
            if self._names_base(method, rpc) or self._is_registered(method, rpc, generator):
                found[rpc] = "dispatch"
            elif generator.by_shape and owner and _has_signature(method, rpc, generator):
                siblings = rpc.document.members(rpc.qualifier)
                is_whole = all(self._hierarchy.members(owner, generator.names_of(one)[0]) for one in siblings)
                if is_whole or not self._serves_by_name(method, rpcs):
                    found[rpc] = "dispatch" if is_whole else "possible"
        hints = hints_of(method.document)
        twins = {rpc: [one for one in found if one.qualifier == rpc.qualifier] for rpc in found}
        return {rpc: confidence for rpc, confidence in found.items() if rpc in likeliest(twins[rpc], hints)}

    def _serves_by_name(self, method: Entity, rpcs: list[Entity]) -> bool:
        return any(self._names_base(method, rpc) for rpc in rpcs)

    def _names_base(self, method: Entity, rpc: Entity) -> bool:
        base = any_word(generators()[self._snapshot.family_of(method.path)].servers, rpc.qualifier)
        owner = self._hierarchy.owner(method)
        for one in self._hierarchy.order(owner) if owner else filter(None, [method.parent]):
            head = f"{one.declaration.signature} {one.document.line(one.declaration.line)}".replace(one.name, "", 1)
            bases = (each.base for each in one.document.bases_of(one.declaration.qualified))
            if any(map(base.fullmatch, bases)) or any(found != one.name for found in base.findall(head)):
                return True
        return False

    def _is_registered(self, method: Entity, rpc: Entity, generator: CodeGenerator) -> bool:
        if not generator.registrars:
            return False
        call = next(method.document.calls_around(method.part.start), None)
        head = call.name + method.document.text(call.opens, method.part.start) if call else ""
        return bool(any_word(generator.registrars, rpc.qualifier).match(head))


def _has_signature(method: Entity, rpc: Entity, generator: CodeGenerator) -> bool:
    """It takes the request and gives the response, or takes the stream that is named after the RPC."""
    written = method.document.text(method.part.offset + len(method.name), method.declaration.body)
    messages = re.findall(r"(\w+)\s*\)", rpc.declaration.signature)
    fits = set(messages) <= set(re.findall(r"\w+", written)) or f"{rpc.qualifier}_{rpc.name}Server" in written
    return fits and generator.client_parameter not in written
