"""What a dotted path in a string names, as in `patch("shop.orders.total")`. No server reads those."""

from bridge.base.facts import Import
from bridge.index.document import Entity
from bridge.languages.imports import files_of_module, imported_names, submodule_of
from bridge.languages.language import ImportedName
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.reader import Reader


class DottedPaths:
    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy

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

    def behind(self, path: str, one: ImportedName) -> list[Entity]:
        """What an import of a file brings in."""
        return self._behind(path, one, one.member, set())

    async def members(self, owner: Entity, name: str) -> list[Entity]:
        """Of a module or a class."""
        if owner.is_file:
            return self._in_module(owner.path, name, set())
        if not owner.is_type:
            return []
        await self._hierarchy.load([owner])
        order = self._hierarchy.order(owner)
        assigned = [member for one in order for member in self._hierarchy.members(one, name)]
        return self._hierarchy.look_up(order, name) or assigned

    def _in_module(self, path: str, name: str, seen: set[tuple[str, str]]) -> list[Entity]:
        """Where branches import a name from several modules, it is all of those."""
        if (path, name) in seen:
            return []
        seen.add((path, name))
        document = self._reader.document(path)
        language = self._reader.languages[document.language]
        if own := document.members("", name) or language.added_exports(document, name):
            return own
        names = imported_names(self._reader.snapshot, path)
        imports = (one for one in names.get(name) or names.get("*", ()) if document.enclosing(one.offset).is_file)
        found = [each for one in imports for each in self._behind(path, one, one.member.replace("*", name), seen)]
        return found or (self._submodule(path, ".", name) if language.has_submodules(path) else [])

    def _behind(self, path: str, one: ImportedName, member: str, seen: set[tuple[str, str]]) -> list[Entity]:
        files = files_of_module(self._reader.snapshot, path, one.module)[:1]
        if not member:
            return [self._reader.document(file).module for file in files]
        found = [each for file in files for each in self._in_module(file, member, seen)]
        return found or self._submodule(path, one.module, member)

    def _submodule(self, path: str, module: str, name: str) -> list[Entity]:
        files = submodule_of(self._reader.snapshot, path, Import(module, 0, name))
        return [self._reader.document(file).module for file in files[:1]]
