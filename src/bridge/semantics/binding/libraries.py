"""What the dependencies declare. No server is asked about such files, so they are read from disk."""

from collections.abc import Hashable, Set

from bridge.base.facts import Inheritance
from bridge.index.document import Entity
from bridge.index.files.access import read_file
from bridge.languages.language import Language
from bridge.semantics.binding.imports import Imports
from bridge.semantics.binding.occurrences import Occurrence, dotted_name
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_MOST_KEPT = 8
_known: dict[Hashable, Set[bytes]] = {}


class LibraryClasses:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._imports = Imports(reader, through_aliases=True)
        self._lineages: dict[Entity, list[Entity | None]] = {}

    def lineage(self, outside: Entity) -> list[Entity | None]:
        """It and its ancestors, with None for each that was not found."""
        if outside not in self._lineages:
            found: list[Entity | None] = [outside]
            empty = self._reader.languages[outside.language].empty_bases
            for one in filter(None, found):
                for written in one.document.bases_of(one.declaration.qualified):
                    base = self._base(one, written)
                    found += [] if written.base in empty or base in found else [base]
            self._lineages[outside] = found
        return self._lineages[outside]

    def members(self, holder: Entity, name: str) -> list[Entity]:
        """What a module declares or imports under a name, or a type declares or inherits."""
        found = (self._imports.members(one, name) for one in self.lineage(holder) if one)
        return next(filter(None, found), list[Entity]())

    def _base(self, child: Entity, written: Inheritance) -> Entity | None:
        document = child.document
        words = dotted_name(Occurrence(document, written.offset, written.base, "inherit"))
        found = (*self._imports.named(document, words, written.offset), *document.named(written.base))
        return next((one for one in found if one.is_type and one != child), None)


async def installed_names(reader: Reader, language: Language) -> Set[bytes] | None:
    """None if the deadline came first. An installer adds or replaces a folder, which changes the one around it."""
    reader.disk.note_outside(folders := language.installed_folders(reader.snapshot))
    key = language.models, *folders, *map(reader.disk.outside.get, folders)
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
