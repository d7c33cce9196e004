"""The ancestors of a dependency's class. No server is asked about such files, so imports are followed on disk."""

import os
from collections.abc import Iterator

from bridge.binding.binder import Binder
from bridge.binding.occurrences import Occurrence
from bridge.index.document import Document, Entity
from bridge.index.modules import PACKAGE_FILES, components
from bridge.model.facts import Import
from bridge.reading.reader import Reader


class LibraryClasses:
    def __init__(self, reader: Reader, binder: Binder) -> None:
        self._reader = reader
        self._binder = binder
        self._lineages: dict[Entity, list[Entity | None]] = {}

    def lineage(self, outside: Entity) -> list[Entity | None]:
        """It and its ancestors, with None for each that was not found."""
        if outside not in self._lineages:
            found: list[Entity | None] = [outside]
            empty = self._reader.languages[outside.language].empty_bases
            for one in filter(None, found):
                for written in one.document.bases_of(one.declaration.qualified):
                    receiver = Occurrence(one.document, written.offset, written.base, "inherit").receiver
                    base = self._find(one.document, written.base, receiver.word if receiver else "", {one.id})
                    found += [] if written.base in empty or base in found else [base]
            self._lineages[outside] = found
        return self._lineages[outside]

    def _find(self, document: Document, name: str, module: str, seen: set[str]) -> Entity | None:
        own = (one for one in document.named(name) if one.is_type and one.id not in seen)
        if (found := None if module else next(own, None)) or document.path in seen:
            return found
        seen.add(document.path)
        word = module or name
        word = next((one.target for one in document.facts.aliases if one.name == word), word)
        for one in document.facts.imports:
            if one.name in (word, "*") or (module and not one.name):
                for other in self._modules(document, one, is_inside=bool(module) and one.name == word):
                    if found := self._find(other, name if module else word, "", seen):
                        return found
        return next((one for one in document.named(name) if one.is_type and one.id not in seen), None)

    def _modules(self, document: Document, one: Import, *, is_inside: bool) -> Iterator[Document]:
        language = self._reader.languages[document.language]
        module = language.submodule(one.module, one.name) or one.module if is_inside else one.module
        folder = os.path.dirname(self._reader.snapshot.roots.absolute(document.path))
        if "/" in module:
            path, depth = module.removesuffix(".js"), int(module.startswith("."))
        else:
            path, depth = "/".join(components(module)), len(module) - len(module.lstrip("."))
        starts = [os.path.join(folder, *[".."] * (depth - 1))] if depth else _folders_from(folder)
        suffixes = (*language.stub_suffixes, os.path.splitext(document.path)[1])
        endings = [f"{inner}{suffix}" for inner in ("", *(f"/{name}" for name in PACKAGE_FILES)) for suffix in suffixes]
        files = (os.path.normpath(os.path.join(start, path)) + ending for start in starts for ending in endings)
        if (file := next(filter(os.path.isfile, files), None)) and (found := self._binder.dependency_document(file)):
            yield found


def _folders_from(folder: str) -> list[str]:
    """The outermost first, since a package's own modules may be named like other packages."""
    above = os.path.dirname(folder)
    return [*_folders_from(above), folder] if above != folder else []
