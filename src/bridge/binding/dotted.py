"""What a dotted path in a string names, as in `patch("shop.orders.total")`. No server reads those."""

from bridge.binding.hierarchy import Hierarchy
from bridge.index.document import Entity
from bridge.languages.imports import files_of_module, submodule_of
from bridge.model.facts import Import
from bridge.reading.reader import Reader

_MOST_HOPS = 6


class DottedPaths:
    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy

    async def resolve(self, path: str, words: list[str]) -> list[Entity]:
        """`path` is of the file with the string. The words start with a module's full name."""
        for length in range(len(words) - 1, 0, -1):
            if files := files_of_module(self._reader.snapshot, path, ".".join(words[:length])):
                found = [self._reader.document(files[0]).module]
                for word in words[length:]:
                    found = await self.members(found[0], word) if found else []
                return found
        return []

    async def members(self, owner: Entity, name: str) -> list[Entity]:
        """Of a module or a class."""
        if owner.is_file:
            return self._in_module(owner.path, name, _MOST_HOPS)
        if not owner.is_type:
            return []
        await self._hierarchy.load([owner])
        order = self._hierarchy.order(owner)
        assigned = [member for one in order for member in self._hierarchy.members(one, name)]
        return self._hierarchy.look_up(order, name) or assigned

    def _in_module(self, path: str, name: str, hops: int) -> list[Entity]:
        snapshot, document = self._reader.snapshot, self._reader.document(path)
        if (own := document.members("", name)) or not hops:
            return own
        for one in (one for one in document.facts.imports if one.name in (name, "*")):
            files = [file for file in files_of_module(snapshot, path, one.module)[:1] if file != path]
            if found := [each for file in files for each in self._in_module(file, name, hops - 1)]:
                return found
            if inner := submodule_of(snapshot, path, Import(one.module, 0, name)):
                return [self._reader.document(inner[0]).module]
        return []
