"""In which files a change can make the compiler say something else.

A file's verdict depends on other files only through the declarations that it names. So a change spreads by name: from a
declaration that differs to the files that hold its name, and on from each declaration there whose type rests on it.
"""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from bridge.index.assignments import assigned_between
from bridge.index.document import Document, Entity
from bridge.index.generated import is_bundled
from bridge.index.modules import module_stem
from bridge.semantics.changes.versions import Difference, import_rows
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_TYPED_COMMENT = re.compile(rb"(?:@\w+ *\{|@(?:template|import) |# *type:(?! *ignore)|/// *<reference).*")

Versions = tuple[Document | None, Document | None]
"""A file as it was and as it is."""


class _Touched(NamedTuple):
    name: str
    is_deep: bool
    """What it gives has another type. If not, only what it takes differs, and a call of it passes nothing on."""


class Exposure:
    def __init__(self, reader: Reader, without_inference: Collection[str], *, of_bindings: bool = False) -> None:
        """`of_bindings` is for any name that may now mean something else, and not just for what may now be an error."""
        self.paths: dict[str, Entity] = {}
        """The nearest first, each with the change that reached it."""
        self.names: dict[tuple[str, str], Entity] = {}
        """By family and name, the change that may have altered what the name stands for."""
        self.is_in_comments = False
        """It has reached a type that a comment gives, from where it is not followed."""
        self._reader = reader
        self._without_inference = without_inference
        self._of_bindings = of_bindings
        self._waiting: list[tuple[str, _Touched, str]] = []
        """With a path, only that file is looked at again."""
        self._homes: dict[tuple[str, _Touched], set[str]] = {}
        """The files in which a name was seen to change."""

    async def trace(self, files: Sequence[Versions], differences: Iterable[Difference], most: float = math.inf) -> None:
        """It stops once it has reached more than `most` files."""
        reader = self._reader
        self.paths = {new.path: new.module for _, new in files if new}
        async for touched, cause in paced(self._changes(files, differences)):
            self._add(touched, cause, cause.path)
        async for family, touched, only in paced(self._waiting):
            name = touched.name
            if len(self.paths) > most:
                return
            cause = self.names[family, name]
            async for path in paced([only] if only else reader.snapshot.holding(name, family)):
                if path not in reader.snapshot.entries or (
                    is_bundled(document := reader.document(path)) and not self._of_bindings
                ):
                    continue
                self.is_in_comments |= self._of_bindings and any(
                    name.encode() in line for line, _ in typed_comments(document)
                )
                is_home = path in self._homes[family, touched]
                if not (offsets := self._uses(document, name, is_home=is_home)):
                    continue
                self.paths.setdefault(path, cause)
                # Most test files serve no other, and their names are those of many.
                if not document.test or self._is_imported(document):
                    for carrier in self._passed_on(document, touched, offsets):
                        self._add(carrier, cause, path)

    def _uses(self, document: Document, name: str, *, is_home: bool) -> tuple[int, ...]:
        """Where a name reaches a file. Edit after edit meets the same names, so the file keeps it."""

        def read() -> tuple[int, ...]:
            offsets = self._reaching(document, name, [at for at in document.offsets_of(name) if _is_code(document, at)])
            is_shadowed = not is_home and self._has_its_own(document, name)
            return tuple(at for at in offsets if not is_shadowed or document.data.endswith(b".", 0, at))

        return document.derived((Exposure, name, is_home), read)

    def _passed_on(self, document: Document, touched: _Touched, offsets: tuple[int, ...]) -> Sequence[_Touched]:
        def read() -> Sequence[_Touched]:
            name, is_deep = touched
            return [
                *dict.fromkeys(one for at in offsets for one in self._carriers(document, at, name, is_deep=is_deep))
            ]

        key = Exposure, touched, offsets, self._of_bindings, frozenset(self._without_inference)
        return document.derived(key, read)

    def _reaching(self, document: Document, name: str, offsets: list[int]) -> list[int]:
        """Where a file must import what it names, a bare name that it neither imports nor declares is a local's."""
        if not self._reader.languages[document.language].sealed_builtins:
            return offsets
        is_global = any(not one.is_member for one in document.named(name))
        is_global = is_global or any(one.name == "*" for one in document.facts.imports)
        is_global = is_global or any(alias.name == name for alias in document.facts.aliases)
        if is_global or any(document.role_at(offset, name) == "import" for offset in offsets):
            return offsets
        in_class = (at for at in offsets if document.enclosing(at).is_type or document.declared_at(at))
        return sorted({*in_class, *(at for at in offsets if document.data[at - 1 : at] == b".")})

    def _has_its_own(self, document: Document, name: str) -> bool:
        """Whether a module declares a function or a variable of this name, and imports none."""
        language = self._reader.languages[document.language]
        is_module = language.sealed_builtins or (language.default_exports and b"export " in document.data)
        own = [one for one in document.named(name) if one.kind in ("function", "variable", "constant")]
        is_imported = any(one.name in (name, "*") for one in document.facts.imports)
        return (
            is_module
            and any(not one.qualifier for one in own)
            and len(own) == len(document.named(name))
            and not is_imported
        )

    def _is_imported(self, document: Document) -> bool:
        holders = self._reader.snapshot.holding(module_stem(document.path))
        return self._reader.languages[document.language].typed or any(path != document.path for path in holders)

    def _add(self, touched: _Touched, cause: Entity, home: str) -> None:
        touched = touched._replace(is_deep=touched.is_deep or self._of_bindings)
        family = self._reader.snapshot.family_of(cause.path)
        if touched.name and home not in (homes := self._homes.setdefault((family, touched), set())):
            self._waiting.append((family, touched, home if homes else ""))
            self.names.setdefault((family, touched.name), cause)
            homes.add(home)

    def _changes(
        self, files: Sequence[Versions], differences: Iterable[Difference]
    ) -> Iterator[tuple[_Touched, Entity]]:
        for old, new in differences:
            yield from ((touched, one) for one in (old, new) if one for touched in self._set_by(one))
            is_deep = bool(old and new)
            if old and new and old is not new and old.id == new.id:
                if self._face(old) == self._face(new):
                    continue
                is_deep = not self._gives_the_same(old, new)
            for one in filter(None, (old, new)):
                yield from ((touched, one) for touched in self._names_of(one, is_deep=is_deep))
                yield from ((_Touched(name, is_deep=True), one) for name in _reassigned(old, new))
                if self._may_reshape_owner(one):
                    yield _Touched(_owner_name(one), is_deep=True), one
        for before, now in files:
            for one in (one for one in (before, now) if one and (before and before.path) != (now and now.path)):
                yield _Touched(module_stem(one.path), is_deep=False), one.module
            if before:
                old, new = import_rows(before), import_rows(now) if now else set[tuple[str, str, str]]()
                for name, _, _ in sorted(old ^ new if self._of_bindings else old - new):
                    # What a star brought in cannot be told from this file, so its importers stand for it.
                    yield _Touched(module_stem(before.path) if name == "*" else name, is_deep=False), before.module

    def _set_by(self, function: Entity) -> list[_Touched]:
        """The members and globals that it assigns to. Their types may rest on any line of its body."""
        if not (self._of_bindings and _has_body(function)):
            return []
        document, parameters = function.document, function.declaration.parameters
        language = self._reader.languages[function.language]
        own = {*language.self_names, *(parameters.names[:1] if parameters and function.is_member else ())}
        has_globals = document.data.find(b"global ", function.part.start, function.part.end) >= 0

        def reaches_out(at: int) -> bool:
            if not document.data.endswith(b".", 0, at):
                return has_globals
            return language.hooks.keys_are_members or document.word_at(document.word_start(at - 1)) in own

        offsets = (at for part in function.declaration.parts for at in assigned_between(document, part.start, part.end))
        return [_Touched(document.word_at(at), is_deep=True) for at in offsets if reaches_out(at)]

    def _face(self, one: Entity) -> list[bytes]:
        """As much of its text as other files' types can rest on."""
        spans = [(part.start, part.end) for part in one.declaration.parts]
        if _has_body(one) and not self._shows_body(one):
            spans[0] = one.part.start, one.declaration.body
        spans += [(field.part.start, field.part.end) for field in _assigned_in(one)]
        face = [b" ".join(one.document.data[start:end].split()) for start, end in spans]
        # It makes a generator of a function.
        return [*face, b"yield"] if one.document.data.find(b"yield", one.declaration.body, one.part.end) >= 0 else face

    def _gives_the_same(self, old: Entity, new: Entity) -> bool:
        """Whether only the parameters of a function differ."""

        def rest(one: Entity) -> tuple[bytes, bytes, list[bytes]]:
            end = one.part.end if self._shows_body(one) else one.declaration.body
            data = one.document.data
            return data[one.part.start : one.part.offset], data[one.declaration.result : end], self._face(one)[1:]

        return old.is_callable and new.is_callable and rest(old) == rest(new)

    def _may_reshape_owner(self, member: Entity) -> bool:
        """Whether its class may no longer fit an interface, or an operator, that it never names."""
        if not member.is_member or member.is_assigned or member.kind == "constructor":
            return False
        language = self._reader.languages[member.language]
        if language.is_special(member) or language.structural:
            return True
        owners = filter(None, (one.parent for one in (member, *self._reader.named(member.name, member.path))))
        bases = {owner: [one.base for one in owner.document.bases_of(owner.declaration.qualified)] for owner in owners}
        return any(language.is_shape(*each) for each in bases.items())

    def _shows_body(self, function: Entity) -> bool:
        language = self._reader.languages[function.language]
        return function.language not in self._without_inference and language.infers_result(function)

    def _names_of(self, one: Entity, *, is_deep: bool) -> Iterator[_Touched]:
        """Those under which other code meets the symbol."""
        if one.is_file:
            yield _Touched(module_stem(one.path), is_deep=False)
        if one.is_file or one.is_test_case or (one.declaration.local and not one.is_member):
            return
        is_unnamed = one.kind == "constructor" or self._reader.languages[one.language].is_special(one)
        if not is_unnamed:
            yield _Touched(one.name, is_deep)
        # A class may be built from its fields.
        if one.is_member and (is_unnamed or (one.kind == "field" and not one.is_assigned)):
            yield _Touched(_owner_name(one), is_deep=False)

    def _carriers(self, document: Document, offset: int, name: str, *, is_deep: bool) -> Iterator[_Touched]:
        """The names whose types rest on what is written at an offset."""
        line, role = document.line_of(offset), document.role_at(offset, name)
        for alias in document.facts.aliases:
            is_default = "default" in (alias.name, alias.target) and document.line_of(alias.offset) == line
            if alias.target_offset == offset or is_default:
                yield _Touched(module_stem(document.path) if alias.name == "default" else alias.name, is_deep)
        if role == "declaration" or not (is_deep or role in ("inherit", "read")):
            return
        for one in document.around(offset):
            is_in_body = _has_body(one) and offset >= one.declaration.body
            yield from self._set_by(one)
            if (is_in_body and not self._shows_body(one)) or (one.is_callable and not is_deep):
                return
            if not one.declaration.local or one.is_member:
                is_parameter = one.is_callable and one.part.offset < offset < one.declaration.result
                for field in _fields_from(one, offset) if is_parameter else ():
                    yield _Touched(field.name, is_deep)
                yield from self._names_of(one, is_deep=is_deep and not is_parameter)
                return


def typed_comments(document: Document) -> list[tuple[bytes, str]]:
    """The lines of comments that give types, each with the next symbol that is declared."""

    def read() -> list[tuple[bytes, str]]:
        found = [one for one in _TYPED_COMMENT.finditer(document.data) if document.is_prose(one.start())]
        every = document.entities() if found else []
        return [(one[0], next((each.id for each in every if each.part.offset > one.start()), "")) for one in found]

    return document.derived(typed_comments, read)


def _has_body(one: Entity) -> bool:
    return one.is_callable or one.kind == "property"


def _assigned_in(one: Entity) -> list[Entity]:
    """The fields that a method declares by assigning to them."""
    members = one.document.members(one.qualifier) if one.is_callable and one.qualifier else []
    return [field for field in members if field.kind == "field" and one.holds(field.part.offset)]


def _fields_from(function: Entity, offset: int) -> list[Entity]:
    """Those that it assigns from a parameter which is written on the line of an offset."""
    document, parameters = function.document, function.declaration.parameters
    line = document.line(document.line_of(offset))
    names = (
        [
            name
            for name in (*parameters.names[parameters.takes_receiver :], *parameters.keyword_only)
            if name and name in line
        ]
        if parameters
        else []
    )
    return [
        one
        for one in _assigned_in(function)
        if any(name in document.text(one.part.start, one.part.end) for name in names)
    ]


def _reassigned(old: Entity | None, new: Entity | None) -> list[str]:
    """The fields that a method assigns in another way, or from a parameter that is declared in another way."""

    def sources(one: Entity | None) -> set[tuple[str, str]]:
        if not one or not (fields := _assigned_in(one)):
            return set()
        document = one.document
        head = range(document.line_of(one.part.offset), document.line_of(one.declaration.result) + 1)
        passed = {(field.name, document.line(n)) for n in head for field in _fields_from(one, document.line_span(n)[0])}
        return passed | {(field.name, document.text(field.part.start, field.part.end)) for field in fields}

    return sorted({name for name, _ in sources(old) ^ sources(new)})


def _owner_name(member: Entity) -> str:
    return member.qualifier.rpartition(".")[2].partition("~")[0]


def _is_code(document: Document, offset: int) -> bool:
    """A module's name stands in a string where it is imported."""
    return not document.prose_kind(offset) or any(one.module_offset >= offset for one in document.facts.imports[-1:])
