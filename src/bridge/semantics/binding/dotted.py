"""What a dotted path in a string names, as in `patch("shop.orders.total")`. No server reads those."""

from bridge.index.document import Entity
from bridge.languages.imports import files_of_module
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.imports import Imports
from bridge.semantics.reader import Reader


class DottedPaths:
    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._imports = Imports(reader)

    async def resolve(self, path: str, words: list[str]) -> list[Entity]:
        """`path` is of the file with the string. The words start with a module's full name."""
        for length in range(len(words) - 1, 0, -1):
            if files := files_of_module(self._reader.snapshot, path, ".".join(words[:length])):
                return await self.along([self._reader.document(files[0]).module], words[length:])
        return []

    async def along(self, found: list[Entity], words: list[str]) -> list[Entity]:
        """The members of members that the words name."""
        for word in words:
            found = [member for owner in found for member in await self.members(owner, word)]
        return list(dict.fromkeys(found))

    async def members(self, owner: Entity, name: str) -> list[Entity]:
        """Of a module or a class."""
        if owner.is_file:
            return self._imports.members(owner, name)
        if not owner.is_type:
            return []
        await self._hierarchy.load([owner])
        order = self._hierarchy.order(owner)
        assigned = [member for one in order for member in self._hierarchy.members(one, name)]
        return self._hierarchy.look_up(order, name) or assigned
