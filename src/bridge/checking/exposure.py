"""Which files a change can make the compiler object to.

A file's verdict depends on other files only through the declarations that it names. So a change spreads by name: from a
declaration that differs to the files that hold its name, and on from each declaration there whose type rests on it.
"""

from collections.abc import Iterator

from bridge.checking.comparison import Comparison
from bridge.history.diff import imported_names
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem
from bridge.reading.pacing import paced

# In a larger tree, a change is not taken to spread through inferred results, or from a method to its whole class.
_SMALL_TREE_FILES = 500


class Exposure:
    def __init__(self, comparison: Comparison) -> None:
        self.paths: dict[str, Entity] = {}
        """The nearest first, each with the change that reached it."""
        self.names: dict[tuple[str, str], Entity] = {}
        """By family and name, the change that may have altered what the name stands for."""
        self._comparison = comparison
        self._reader = reader = comparison.now.reader
        self._is_small = len(reader.snapshot.entries) <= _SMALL_TREE_FILES
        self._waiting: list[tuple[str, str]] = []

    async def trace(self) -> None:
        reader = self._reader
        self.paths = {new: reader.document(new).module for _, new in self._comparison.base.sources if new}
        async for name, cause in paced(self._changed_names()):
            self._add(name, cause)
        async for family, name in paced(self._waiting):
            cause = self.names[family, name]
            async for path in paced(reader.snapshot.holding(name, family)):
                document = reader.document(path)
                # A module's name stands in a string where it is imported.
                offsets = [at for at in document.offsets_of(name) if _is_code(document, at)]
                if offsets:
                    self.paths.setdefault(path, cause)
                for carried in {carried for offset in offsets for carried in self._carriers(document, offset)}:
                    self._add(carried, cause)

    def _add(self, name: str, cause: Entity) -> None:
        if name and (key := (self._reader.snapshot.family_of(cause.path), name)) not in self.names:
            self.names[key] = cause
            self._waiting.append(key)

    def _changed_names(self) -> Iterator[tuple[str, Entity]]:
        comparison = self._comparison
        for old, new in comparison.diff.differences:
            is_same = old and new and old is not new and old.id == new.id and self._face(old) == self._face(new)
            for one in () if is_same else filter(None, (old, new)):
                yield from ((name, one) for name in self._names_of(one))
        for old, new in comparison.base.sources:
            before, now = old and comparison.before.reader.document(old), new and self._reader.document(new)
            if old != new:
                yield from ((module_stem(one.path), one.module) for one in (before, now) if one)
            if before:
                for name, module, _ in imported_names(before) - (imported_names(now) if now else set()):
                    # What a star brought in cannot be told from this file, so its importers stand for it.
                    yield module_stem(before.path) if name in ("*", module) else name, before.module

    def _face(self, one: Entity) -> list[bytes]:
        """As much of its text as other files' types can rest on."""
        spans = [(part.start, part.end) for part in one.declaration.parts]
        if one.is_callable and not self._shows_body(one):
            spans[0] = one.part.start, one.declaration.body
        assigned = (e for e in one.document.members(one.qualifier) if e.kind == "field" and one.holds(e.part.offset))
        spans += [(e.part.start, e.part.end) for e in assigned] if one.is_callable and one.qualifier else []
        return [b" ".join(one.document.data[start:end].split()) for start, end in spans]

    def _shows_body(self, function: Entity) -> bool:
        language = self._reader.languages[function.language]
        return (self._is_small or not language.checks_arity) and language.infers_result(function)

    def _names_of(self, one: Entity) -> Iterator[str]:
        """Those under which other code meets the symbol."""
        language = self._reader.languages[one.language]
        if one.is_file:
            yield module_stem(one.path)
        if one.is_file or one.is_test_case or (one.declaration.local and not one.is_member):
            return
        is_unnamed = one.kind == "constructor" or language.is_special(one)
        if not is_unnamed:
            yield one.name
        if one.is_callable and one.qualifier:
            fields = one.document.members(one.qualifier)
            yield from (field.name for field in fields if field.kind == "field" and one.holds(field.part.offset))
        # A class is built from its fields, and may no longer fit an interface.
        if one.is_member and (is_unnamed or self._is_small or language.structural or one.kind == "field"):
            yield one.qualifier.rpartition(".")[2].partition("~")[0]

    def _carriers(self, document: Document, offset: int) -> Iterator[str]:
        """The names whose types rest on what is written at an offset."""
        line = document.line_of(offset)
        for alias in document.facts.aliases:
            is_default = "default" in (alias.name, alias.target) and document.line_of(alias.offset) == line
            if alias.target_offset == offset or is_default:
                yield module_stem(document.path) if alias.name == "default" else alias.name
        if document.declared_at(offset):
            return
        for one in document.around(offset):
            if one.is_callable and offset >= one.declaration.body and not self._shows_body(one):
                return
            if not one.declaration.local or one.is_member:
                yield from self._names_of(one)
                return


def _is_code(document: Document, offset: int) -> bool:
    return not document.prose_kind(offset) or any(one.module_offset >= offset for one in document.facts.imports[-1:])
