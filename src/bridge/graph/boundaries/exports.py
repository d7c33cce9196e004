"""Which symbols a convention exports, and under which names."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from bridge.graph.boundaries.spelling import spelled, unmangled_jni
from bridge.index.document import Document, Entity, without_suffix
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.syntax.exports import Convention, Mark, conventions, marks_in


class Export(NamedTuple):
    entity: Entity
    name: str
    owner: str = ""
    """The exported name of the type that it is a member of."""
    form: str = ""
    """`constructor`, `inline` for a lambda in the entity's code, or `read` or `write` for one half of a property."""
    is_renamed: bool = False
    is_sure: bool = True


@per_snapshot
def conventions_in(snapshot: Snapshot) -> list[Convention]:
    """Those of which the tree shows a sign."""

    def is_used(convention: Convention) -> bool:
        family = {snapshot.config.family_of(each) for each in convention.languages}
        signed = convention.users if convention.user_signs else family
        holders = (path for sign in convention.signs for path in snapshot.holding(sign))
        is_signed = any(snapshot.family_of(path) in signed for path in holders)
        return is_signed and any(snapshot.family_of(path) in family for path in snapshot.entries)

    return list(filter(is_used, conventions()))


class ExportTable:
    """Of one convention. Nothing is parsed until `load`."""

    def __init__(self, reader: Reader, convention: Convention) -> None:
        self.convention = convention
        self.modules: set[str] = set()
        """The names under which other languages import the exports."""
        self._reader = reader
        self._by_entity: dict[Entity, list[Export]] = {}
        self._by_name: dict[str, list[Export]] = {}
        self._by_last_word: dict[str, list[Entity]] = {}
        self._is_loaded = False

    async def load(self) -> "ExportTable":
        if self._is_loaded:
            return self
        found = [export async for document in paced(self._documents()) for export in self._exports_in(document)]
        types = {each.entity.name: each.name for each in found if each.entity.is_type}
        for each in found:
            owner = types.get(each.owner, each.owner)
            is_constructor = each.form == "constructor" and not each.entity.is_type
            export = each._replace(name=owner, owner="") if is_constructor else each._replace(owner=owner)
            self._by_entity.setdefault(export.entity, []).append(export)
            self._by_name.setdefault(export.name, []).append(export)
            for word in {last_word(export.name), export.entity.name}:
                self._by_last_word.setdefault(word, []).append(export.entity)
        self._is_loaded = True
        return self

    def marked(self, one: Entity) -> list[Export]:
        return self._by_entity.get(one, [])

    def of(self, one: Entity) -> list[Export]:
        is_plain = one.kind == "function" and not (one.qualifier or one.declaration.local or one.declaration.stub)
        is_offered = self.convention.every_function and is_plain and one.language in self.convention.languages
        return self.marked(one) or [Export(one, one.name)] * is_offered

    def named(self, name: str) -> list[Export]:
        return self._by_name.get(name, [])

    def with_word(self, word: str) -> Iterator[Entity]:
        """Those that code may reach with this word, as a name or as the end of one in a string."""
        yield from self._by_last_word.get(word, ())
        if self.convention.every_function:
            family = self._reader.snapshot.config.family_of(self.convention.languages[0])
            yield from filter(self.of, self._reader.snapshot.named(word, family))

    def _documents(self) -> Iterator[Document]:
        snapshot, convention = self._reader.snapshot, self.convention
        words = convention.words or (() if convention.every_function else convention.signs)
        for path in sorted({path for word in words for path in snapshot.holding(word)}):
            if snapshot.language_of(path) in convention.languages:
                document = self._reader.document(path)
                if document.matches(re.compile(convention.hint.encode())):
                    yield document

    def _exports_in(self, document: Document) -> Iterator[Export]:
        snapshot = self._reader.snapshot
        key = document.path, snapshot.entries[document.path].digest, self.convention.file
        read = partial(marks_in, self.convention, document.language, document.path, document.data)
        heads: dict[Entity, list[Mark]] = {}
        for mark in snapshot.cache.reading(key, read):
            if mark.role == "module" and mark.name:
                self.modules.add(mark.name)
            elif mark.role == "inline":
                yield Export(document.enclosing(mark.span[0]), mark.name, form="inline", is_renamed=True)
            elif mark.role == "exported":
                yield from self._referred(document, mark)
            elif (one := next(document.around(mark.span[0]), None)) and mark.span[0] <= one.part.offset:
                heads.setdefault(one, []).append(mark)
        for one, marks in heads.items():
            roles = {mark.role for mark in marks}
            if "module" in roles:
                self.modules.add(self._declared(one, marks).name)
            elif "export" in roles:
                yield self._declared(one, marks)

    def _declared(self, one: Entity, marks: Sequence[Mark]) -> Export:
        if self.convention.spelling == "jni":
            owner, name = unmangled_jni(one.name)
            return Export(one, name, owner)
        properties = {key: value or "" for mark in marks for key, value in mark.properties.items()}
        given = next((mark.name for mark in marks if mark.name), "")
        bare = one.name.removeprefix(properties.get("prefix", ""))
        name = given or (bare if one.is_type or one.kind == "constant" else spelled(self.convention.spelling, bare))
        return Export(one, name, _owner_of(one), properties.get("form", ""), bool(given))

    def _referred(self, document: Document, mark: Mark) -> Iterator[Export]:
        """A binding file names its symbols inside macros and templates, where a server without the headers is lost."""
        written = re.findall(r"\w+", document.text(*mark.span).partition("<")[0])
        named = self._reader.named(written[-1], document.path) if written else ()
        ending = "." + ".".join(written)
        fitting = [one for one in named if f".{without_suffix(one.declaration.qualified)}".endswith(ending)]
        fitting = [one for one in fitting if one.kind != "constructor" and (len(written) > 1 or one.kind != "method")]
        defined = [one for one in fitting if not one.declaration.stub] or fitting
        defined = [one for one in defined if one.path == document.path] or defined
        form = mark.properties.get("form") or ""
        yield from (Export(one, mark.name, _owner_of(one), form, True, len(defined) == 1) for one in defined)


def last_word(name: str) -> str:
    return (re.findall(r"\w+", name) or [""])[-1]


def _owner_of(one: Entity) -> str:
    return without_suffix(one.qualifier).rpartition(".")[2] if one.is_member else ""
