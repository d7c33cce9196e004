"""Follows a name through imports to what it stands for, with no server: in the tree, and in its dependencies."""

import os
from collections.abc import Iterator, Sequence

from bridge.index.assignments import assigned_at
from bridge.index.document import Document, Entity
from bridge.index.modules import PACKAGE_FILES, components
from bridge.languages.imports import DEFAULT, files_of_module, imported_names
from bridge.languages.language import ImportedName
from bridge.semantics.reader import Reader

Seen = frozenset[tuple[str, str]]


class Imports:
    def __init__(self, reader: Reader, *, through_aliases: bool = False) -> None:
        """With `through_aliases`, a variable that only holds another name stands for that: `router = api.router`."""
        self._reader = reader
        self._through_aliases = through_aliases

    def named(
        self, document: Document, words: Sequence[str], offset: int = 0, seen: Seen = frozenset()
    ) -> list[Entity]:
        """What a dotted name at an offset may mean, the likeliest first. Nothing that is inherited is found."""
        found = self._global(document, words[0], offset, seen) if words else [document.module]
        for word in words[1:]:
            found = [member for owner in found for member in self.members(owner, word, seen)]
        return list(dict.fromkeys(found))

    def members(self, owner: Entity, name: str, seen: Seen = frozenset()) -> list[Entity]:
        document = owner.document
        if not owner.is_file:
            return document.members(owner.declaration.qualified, name)
        found = self._global(document, name, 0, seen)
        has_submodules = self._reader.languages[document.language].has_submodules(document.path)
        return found or (self._submodule(document, ".", name) if has_submodules else [])

    def behind(self, document: Document, one: ImportedName, seen: Seen = frozenset()) -> list[Entity]:
        """What an import brings in."""
        modules = self.module(document, one.module)
        member = DEFAULT if one.is_value else one.member
        found = [each for module in modules if member for each in self.members(module, member, seen)]
        # CommonJS has no default apart from the module itself.
        if member in ("", DEFAULT):
            return [*found, *modules]
        return found or self._submodule(document, one.module, member)

    def module(self, importer: Document, module: str) -> list[Entity]:
        """The likeliest file, if there is one."""
        reader = self._reader
        if importer.path in reader.snapshot.entries:
            return [
                reader.document(path).module for path in files_of_module(reader.snapshot, importer.path, module)[:1]
            ]
        file = next(filter(os.path.isfile, self._files_beside(importer, module)), None)
        return [found.module] if file and (found := reader.dependency(file)) else []

    def _global(self, document: Document, name: str, offset: int, seen: Seen) -> list[Entity]:
        """Where branches import a name from several modules, it is all of those."""
        if (document.path, name) in seen:
            return []
        seen |= {(document.path, name)}
        own = document.members("", name) or self._reader.languages[document.language].added_exports(document, name)
        if own and not self._through_aliases:
            return own
        if imported := self._imported(document, name, offset, seen, starred=not own):
            return [*imported, *own] if document.alias_at(own[0].part.offset if own else -1) else [*own, *imported]
        words = next(([one.target] for one in document.facts.aliases if one.name == name), None)
        if own and (value := assigned_at(document, own[0].part.offset)) and value.is_attribute:
            words = document.text(value.start, value.end).split(".")
        return [*(self.named(document, words, 0, seen) if words else ()), *own]

    def _imported(self, document: Document, name: str, offset: int, seen: Seen, *, starred: bool) -> list[Entity]:
        names = imported_names(self._reader.snapshot, document)
        found: list[Entity] = []
        for one in names.get(name) or (names.get("*", ()) if starred else ()):
            if (around := document.enclosing(one.offset)).is_file or around.holds(offset):
                found += self.behind(document, one._replace(member=one.member.replace("*", name)), seen)
        return found

    def _submodule(self, importer: Document, module: str, name: str) -> list[Entity]:
        inner = self._reader.languages[importer.language].submodule(module, name)
        return self.module(importer, inner) if inner else []

    def _files_beside(self, importer: Document, module: str) -> Iterator[str]:
        """Where a file of a dependency may have a module from."""
        folder = os.path.dirname(self._reader.snapshot.roots.absolute(importer.path))
        if "/" in module:
            path, depth = os.path.splitext(module)[0] if module.endswith("js") else module, int(module[0] == ".")
        else:
            path, depth = "/".join(components(module)), len(module) - len(module.lstrip("."))
        starts = [os.path.join(folder, *[".."] * (depth - 1))] if depth else _folders_from(folder)
        suffixes = (os.path.splitext(importer.path)[1], *self._reader.languages[importer.language].stub_suffixes)
        # A stub's imports mean stubs, and a source's sources.
        suffixes = sorted(suffixes, key=lambda suffix: (not importer.path.endswith(suffix), -len(suffix)))
        endings = [f"{inner}{suffix}" for inner in ("", *(f"/{name}" for name in PACKAGE_FILES)) for suffix in suffixes]
        return (os.path.normpath(os.path.join(start, path)) + ending for start in starts for ending in endings)


def _folders_from(folder: str) -> list[str]:
    """The outermost first, since a package's own modules may be named like other packages."""
    above = os.path.dirname(folder)
    return [*_folders_from(above), folder] if above != folder else []
