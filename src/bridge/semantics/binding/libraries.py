"""What the dependencies declare. No server is asked about such files, so they are read from disk."""

import os
from collections.abc import Hashable, Iterator, Set

from bridge.base.facts import Import
from bridge.index.document import Document, Entity
from bridge.index.files.access import read_file, signatures
from bridge.index.modules import PACKAGE_FILES, components
from bridge.languages.language import Language
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_MOST_KEPT = 8
_known: dict[Hashable, Set[bytes]] = {}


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


async def installed_names(reader: Reader, language: Language) -> Set[bytes] | None:
    """None if the deadline came first. An installer adds or replaces a folder, which changes the one around it."""
    folders = language.installed_folders(reader.snapshot)
    key = language.models, *folders, *signatures(folders)
    if key not in _known:
        names: set[bytes] = set()
        async for path in paced(path for folder in folders for path in language.library_files(folder)):
            if reader.overdue:
                reader.caveats.timed_out("the names that the dependencies declare were not all read in time")
                return None
            try:
                names.update(language.declared_names(read_file(path)))
            except OSError:  # A broken link or a huge generated file declares nothing that code here calls.
                continue
        if len(_known) >= _MOST_KEPT:
            del _known[next(iter(_known))]
        _known[key] = names
    return _known[key]
